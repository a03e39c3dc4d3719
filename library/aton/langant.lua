SCRIPT_TYPE = "CA"
TITLE = "Langton's ant"
DESCRIPTION = "Right on empty, left on full: after 10,000 steps of chaos, the ant builds a highway."

-- An ant's state is ON_EMPTY or ON_FULL, plus where it faces: 0 up, 1 right, 2 down, 3 left.
local EMPTY, FULL, ON_EMPTY, ON_FULL = 0, 1, 2, 6
STATES_NUM = 10
TAGS = { {EMPTY, "Empty", "#10141c"}, {FULL, "Full", "#a3e635"} }
for i, way in ipairs { "up", "right", "down", "left" } do
  table.insert(TAGS, {ON_EMPTY + i - 1, "Ant on empty, facing " .. way, "#f43f5e"})
  table.insert(TAGS, {ON_FULL + i - 1, "Ant on full, facing " .. way, "#fda4af"})
end
NEIGHBORS_POS = { {0, 1}, {1, 0}, {0, -1}, {-1, 0} }

-- Where the ant in each state steps next.
local heading = {}
for facing = 0, 3 do
  heading[ON_EMPTY + facing] = (facing + 1) % 4
  heading[ON_FULL + facing] = (facing - 1) % 4
end

function get_next_state(neighbors, state)
  if state >= ON_FULL then return EMPTY end
  if state >= ON_EMPTY then return FULL end
  for side = 1, 4 do
    local inwards = (side + 1) % 4
    if heading[neighbors[side]] == inwards then return (state == FULL and ON_FULL or ON_EMPTY) + inwards end
  end
  return state
end

WORLD_SIZE = {160, 100}
WORLD_START = "2"
