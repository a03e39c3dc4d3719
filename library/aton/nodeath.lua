SCRIPT_TYPE = "CA"
TITLE = "Life without death"
DESCRIPTION = "B3/S012345678: nothing dies, so a speck grows into coral that shoots out ladders."

STATES_NUM = 2
TAGS = { {0, "Dead", "#10141c"}, {1, "Alive", "#fb7185"} }
NEIGHBORS_POS = moore(1)

function get_next_state(neighbors, state)
  local alive = 0
  for _, neighbor in ipairs(neighbors) do alive = alive + neighbor end
  if state == 1 or alive == 3 then return 1 end
  return 0
end

WORLD_SIZE = {256, 160}

-- A ragged speck in the middle.
function WORLD_START(x, y, width, height)
  if (x - width // 2) ^ 2 + (y - height // 2) ^ 2 < 50 and chance(0.4) then return 1 end
end
