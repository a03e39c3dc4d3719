SCRIPT_TYPE = "CA"
TITLE = "Traffic"
DESCRIPTION = "Red cars drive right and blue cars down. They sort themselves into bands, or jam."

local EMPTY, RED, BLUE = 0, 1, 2
STATES_NUM = 3
TAGS = { {EMPTY, "Empty", "#10141c"}, {RED, "Red", "#fb6f6f"}, {BLUE, "Blue", "#60a5fa"} }
NEIGHBORS_POS = { {0, 1}, {1, 0}, {0, -1}, {-1, 0}, {-1, -1} }

function get_next_state(neighbors, state)
  local above, right, below, left, lower_left = table.unpack(neighbors)
  if state == RED then return right == EMPTY and EMPTY or RED end
  -- Red has the right of way.
  if state == BLUE then return (below == EMPTY and lower_left ~= RED) and EMPTY or BLUE end
  if left == RED then return RED end
  return above == BLUE and BLUE or EMPTY
end

WORLD_SIZE = {256, 160}
WORLD_START = 0.26
