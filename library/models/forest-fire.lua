SCRIPT_TYPE = "CA"
TITLE = "Forest fire"
DESCRIPTION = "Trees grow, lightning strikes, and fires of every size sweep the forest."

local params = parameters {
  { "growth", 0.008, min = 0, max = 0.05, step = 0.0005, label = "Chance that a tree grows" },
  { "lightning", 0.00001, min = 0, max = 0.001, step = 0.000001, label = "Chance of lightning" },
}

local GROUND, TREE, FIRE = 0, 1, 2
STATES_NUM = 3
TAGS = { {GROUND, "Ground", "#10141c"}, {TREE, "Tree", "#1f8a56"}, {FIRE, "Fire", "#ffb02e"} }
NEIGHBORS_POS = von_neumann(1)

function get_next_state(neighbors, state)
  if state == FIRE then return GROUND end
  if state == GROUND then return chance(params.growth) and TREE or GROUND end
  for _, neighbor in ipairs(neighbors) do
    if neighbor == FIRE then return FIRE end
  end
  return chance(params.lightning) and FIRE or TREE
end

WORLD_SIZE = {256, 160}

-- A dense forest, with a camp fire in the middle.
function WORLD_START(x, y, width, height)
  if chance(0.65) then return (x - width // 2) ^ 2 + (y - height // 2) ^ 2 < 9 and FIRE or TREE end
end
