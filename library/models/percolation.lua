SCRIPT_TYPE = "CA"
TITLE = "Percolation"
DESCRIPTION = "Water seeps down through open sites. It gets through once about 59.27% of them are open."

local params = parameters {
  { "p", 0.6, min = 0, max = 1, step = 0.001, label = "Share of open sites", restart = true },
}

local ROCK, OPEN, WET, SPRING, DRAIN, REACHED = 0, 1, 2, 3, 4, 5
STATES_NUM = 6
TAGS = {
  {ROCK, "Rock", "#10141c"},
  {OPEN, "Open", "#3a4558"},
  {WET, "Wet", "#38bdf8"},
  {SPRING, "Spring", "#e0f2fe"},
  {DRAIN, "Drain", "#92602a"},
  {REACHED, "Reached", "#fde047"},
}
NEIGHBORS_POS = von_neumann(1)
SYMMETRY = "permute"

function get_next_state(neighbors, state)
  for _, neighbor in ipairs(neighbors) do
    if state == OPEN and (neighbor == WET or neighbor == SPRING) then return WET end
    if state == DRAIN and (neighbor == WET or neighbor == REACHED) then return REACHED end
  end
  return state
end

-- A square of sites, between a row of springs and a row of drains.
WORLD_SIZE = {128, 130}
WORLD_EDGES = "dead"

function WORLD_START(x, y, width, height)
  if y == height - 1 then return SPRING end
  if y == 0 then return DRAIN end
  return chance(params.p) and OPEN or ROCK
end
