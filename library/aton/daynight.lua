SCRIPT_TYPE = "CA"
TITLE = "Day and night"
DESCRIPTION = "B3678/S3678: continents whose shores boil away. True Day & Night also survives on 4."

STATES_NUM = 2
TAGS = { {0, "Dead", "#10141c"}, {1, "Alive", "#fde68a"} }
NEIGHBORS_POS = moore(1)

function get_next_state(neighbors, state)
  local alive = 0
  for _, neighbor in ipairs(neighbors) do alive = alive + neighbor end
  if alive == 3 or alive >= 6 then return 1 end
  return 0
end

WORLD_SIZE = {256, 160}
WORLD_START = 0.93
