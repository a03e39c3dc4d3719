SCRIPT_TYPE = "GRID"
TITLE = "Sandpile"
DESCRIPTION = "Grains pour onto one cell. A cell with four gives one to each side, and a fractal grows."

local params = parameters {
  { "grains", 16000, min = 0, max = 100000, step = 1, label = "Grains in all", restart = true },
  { "pour", 20, min = 1, max = 100, label = "Grains a step" },
}

-- A cell's state is its height.
TAGS = { {0, "No grains", "#10141c"}, {1, "One", "#2f6fd0"}, {2, "Two", "#fcd34d"}, {3, "Three", "#b8325e"} }
WORLD_SIZE = {101, 101}

local width, height = grids.get_width(), grids.get_height()
local poured = 0

-- While sand moves, heights can pass 255, so they are kept here, by y * stride + x. The spare column between
-- rows belongs to no cell: like the rows above and below the grid, it swallows what falls off the edge.
local stride, heights = width + 1, {}
local unstable, changed = {}, {}

local function add(cell, grains)
  local before = heights[cell]
  if not before then return end
  heights[cell], changed[cell] = before + grains, true
  if before < 4 and before + grains >= 4 then unstable[#unstable + 1] = cell end
end

-- The order of the topplings makes no difference to where the sand ends up.
local function settle()
  while #unstable > 0 do
    local toppling = unstable
    unstable = {}
    for _, cell in ipairs(toppling) do
      local share = heights[cell] // 4
      heights[cell] = heights[cell] % 4
      add(cell - 1, share)
      add(cell + 1, share)
      add(cell - stride, share)
      add(cell + stride, share)
    end
  end
  for cell in pairs(changed) do grids.set_current(cell % stride, cell // stride, heights[cell]) end
  changed = {}
end

-- Sand that was drawn or loaded before the first step joins the pile.
local function read_grid()
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      local grains = grids.get_current(x, y)
      heights[y * stride + x] = 0
      if grains > 0 then add(y * stride + x, grains) end
    end
  end
  game.lock(true)
end

function world_step()
  if poured == 0 then read_grid() end
  local grains = math.max(0, math.min(params.pour, params.grains - poured))
  add(height // 2 * stride + width // 2, grains)
  settle()
  poured = poured + grains
  game.status(poured .. " grains poured")
  if poured >= params.grains then game.finish("The pile has settled") end
end
