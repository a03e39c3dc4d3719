SCRIPT_TYPE = "CA"
TITLE = "Epidemic"
DESCRIPTION = "An SIR model: the ill infect their neighbours, then recover and are immune."

local params = parameters {
  { "infection", 0.08, min = 0, max = 1, step = 0.005, label = "Chance to catch it from each ill neighbour" },
  { "recovery", 0.12, min = 0, max = 1, step = 0.005, label = "Chance to recover" },
  { "waning", 0, min = 0, max = 0.1, step = 0.001, label = "Chance to lose immunity" },
  { "vaccinated", 0, min = 0, max = 1, label = "Share immune at the start", restart = true },
}

local SUSCEPTIBLE, INFECTED, RECOVERED = 0, 1, 2
STATES_NUM = 3
TAGS = {
  {SUSCEPTIBLE, "Susceptible", "#10141c"},
  {INFECTED, "Infected", "#ff6b81"},
  {RECOVERED, "Recovered", "#2b6f8f"},
}
NEIGHBORS_POS = moore(1)
SYMMETRY = "permute"

function get_next_state(neighbors, state)
  if state == INFECTED then return chance(params.recovery) and RECOVERED or INFECTED end
  if state == RECOVERED then return chance(params.waning) and SUSCEPTIBLE or RECOVERED end
  local escape = 1
  for _, neighbor in ipairs(neighbors) do
    if neighbor == INFECTED then escape = escape * (1 - params.infection) end
  end
  return chance(1 - escape) and INFECTED or SUSCEPTIBLE
end

WORLD_SIZE = {256, 160}

-- The outbreak begins with nine cases in the middle.
function WORLD_START(x, y, width, height)
  if math.abs(x - width // 2) <= 1 and math.abs(y - height // 2) <= 1 then return INFECTED end
  if chance(params.vaccinated) then return RECOVERED end
end
