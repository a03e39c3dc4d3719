SCRIPT_TYPE = "CA"
TITLE = "Greenberg-Hastings"
DESCRIPTION = "An excitable medium, like heart muscle: the ends of a broken wave curl into spirals."

local RESTING, REFRACTORY, EXCITED = 0, 1, 2
STATES_NUM = 3
TAGS = { {RESTING, "Resting", "#10141c"}, {REFRACTORY, "Refractory", "#7e2a6d"}, {EXCITED, "Excited", "#ff9e7a"} }
NEIGHBORS_POS = von_neumann(1)

function get_next_state(neighbors, state)
  if state == EXCITED then return REFRACTORY end
  if state == REFRACTORY then return RESTING end
  for _, neighbor in ipairs(neighbors) do
    if neighbor == EXCITED then return EXCITED end
  end
  return RESTING
end

WORLD_SIZE = {128, 80}

-- A piece of a wave, with the cells behind it still refractory.
function WORLD_START(x, y, width, height)
  if math.abs(x - width // 2) > width // 5 then return RESTING end
  if y == height // 2 then return EXCITED end
  if y == height // 2 - 1 then return REFRACTORY end
end
