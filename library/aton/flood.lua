SCRIPT_TYPE = "CA"
TITLE = "Flood"
DESCRIPTION = "Water spreads to the four nearest cells, so each drop grows into a diamond."

STATES_NUM = 2
TAGS = { {0, "Empty", "#10141c"}, {1, "Flooded", "#38bdf8"} }
NEIGHBORS_POS = von_neumann(1)

function get_next_state(neighbors, state)
  for _, neighbor in ipairs(neighbors) do
    if neighbor == 1 then return 1 end
  end
  return state
end

WORLD_SIZE = {384, 240}
WORLD_START = 0.0002
