SCRIPT_TYPE = "CA"
TITLE = "Brian's Brain"
DESCRIPTION = "Cells fire beside exactly two others, then rest for a step. Nearly everything flies."

local DEAD, DYING, ALIVE = 0, 1, 2
STATES_NUM = 3
TAGS = { {DEAD, "Dead", "#10141c"}, {DYING, "Dying", "#3b6fe0"}, {ALIVE, "Alive", "#e0f2fe"} }
NEIGHBORS_POS = moore(1)
SYMMETRY = "permute"

function get_next_state(neighbors, state)
  if state == ALIVE then return DYING end
  if state == DYING then return DEAD end
  local alive = 0
  for _, neighbor in ipairs(neighbors) do
    if neighbor == ALIVE then alive = alive + 1 end
  end
  return alive == 2 and ALIVE or DEAD
end

WORLD_SIZE = {256, 160}
WORLD_START = 0.3
