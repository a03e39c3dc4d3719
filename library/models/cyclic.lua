SCRIPT_TYPE = "CA"
TITLE = "Cyclic automaton"
DESCRIPTION = "Each colour is eaten by the next, round a circle. Noise turns into droplets, then spirals."

local params = parameters {
  { "colors", 14, min = 3, max = 16, label = "Colours", restart = true },
}

STATES_NUM = params.colors
NEIGHBORS_POS = von_neumann(1)
SYMMETRY = "permute"

function get_next_state(neighbors, state)
  local eater = (state + 1) % STATES_NUM
  for _, neighbor in ipairs(neighbors) do
    if neighbor == eater then return eater end
  end
  return state
end

-- Red, green and blue are waves, so the last colour runs smoothly into the first.
TAGS = {}
for state = 0, STATES_NUM - 1 do
  local function wave(middle, swing, shift)
    return math.floor(middle - swing * math.cos(2 * math.pi * (state / STATES_NUM + shift)))
  end
  local color = string.format("#%02x%02x%02x", wave(135, 118, 0.08), wave(120, 100, -0.03), wave(125, 70, -0.17))
  table.insert(TAGS, {state, "Colour " .. state, color})
end

WORLD_SIZE = {320, 200}
WORLD_START = 1 - 1 / STATES_NUM
