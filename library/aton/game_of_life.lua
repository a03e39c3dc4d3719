SCRIPT_TYPE = "CA"
TITLE = "Game of Life"
DESCRIPTION = "Conway's B3/S23: born with three neighbours, surviving with two or three."

STATES_NUM = 2
TAGS = { {0, "Dead", "#10141c"}, {1, "Alive", "#5eead4"} }
NEIGHBORS_POS = { {-1, 1}, {0, 1}, {1, 1}, {-1, 0}, {1, 0}, {-1, -1}, {0, -1}, {1, -1} }

function get_next_state(neighbors, state)
  local alive = 0
  for _, neighbor in ipairs(neighbors) do alive = alive + neighbor end
  if alive == 3 or (alive == 2 and state == 1) then return 1 end
  return 0
end

WORLD_SIZE = {256, 160}
WORLD_START = 0.3
