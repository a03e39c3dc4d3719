SCRIPT_TYPE = "CA"
TITLE = "Seeds"
DESCRIPTION = "B2/S: every cell dies at once, yet a few sparks set the whole world alight."

STATES_NUM = 2
TAGS = { {0, "Dead", "#10141c"}, {1, "Alive", "#fbbf24"} }
NEIGHBORS_POS = moore(1)

function get_next_state(neighbors, state)
  local alive = 0
  for _, neighbor in ipairs(neighbors) do alive = alive + neighbor end
  if state == 0 and alive == 2 then return 1 end
  return 0
end

WORLD_SIZE = {256, 160}
WORLD_START = [[
  ..1..1..
  ...11...
  1......1
  .1....1.
  .1....1.
  1......1
  ...11...
  ..1..1..
]]
