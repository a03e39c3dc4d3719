SCRIPT_TYPE = "GRID"
TITLE = "Growth"
DESCRIPTION = "A seed grows into a maze. This is not Conway's Life: cells change in place, in three passes."

local params = parameters {
  { "shape", "diamond", choices = {"diamond", "square", "cross", "drawn"}, label = "Seed", restart = true },
}

TAGS = { {0, "Empty", "#ffffff"}, {1, "Live", "#000000"} }
WORLD_SIZE = {100, 100}
WORLD_TICK = 150
WORLD_WAITS = true
WORLD_ALTERNATIVE = { "B3/S23", "Run this seed under true Life" }

-- Each mark is a block of 2 × 2 cells; x is burnt out from the start.
local SEEDS = {
  diamond = { ".o.", "oxo", ".o." },
  square = { "oo", "oo" },
  cross = { "o.o", ".o.", "o.o" },
  drawn = {},
}

local function seed_mark(x, y, width, height)
  local rows = SEEDS[params.shape]
  local row = rows[(y - height // 2 + #rows) // 2 + 1]
  local column = (x - width // 2 + #rows) // 2 + 1
  return row and column >= 1 and row:sub(column, column)
end

function WORLD_START(x, y, width, height)
  return seed_mark(x, y, width, height) == "o" and 1 or 0
end

local UNTOUCHED, BURNT = 0, -1 -- any positive value is live
local width, height = grids.get_width(), grids.get_height()
local values = {} -- values[y][x], with a rim of nil around the grid
local left, right, bottom, top = width, -1, height, -1 -- the working box
local stamp = 2

local function read_seed()
  local as_chosen = true -- a seed that was changed or loaded has no burnt block
  for y = 0, height - 1 do
    for x = 0, width - 1 do as_chosen = as_chosen and grids.get_current(x, y) == WORLD_START(x, y, width, height) end
  end
  for y = -1, height do values[y] = {} end
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      values[y][x] = as_chosen and seed_mark(x, y, width, height) == "x" and BURNT or UNTOUCHED
      if grids.get_current(x, y) > 0 then
        values[y][x] = 1
        left, right, bottom, top = math.min(left, x), math.max(right, x), math.min(bottom, y), math.max(top, y)
      end
    end
  end
end

-- Row by row from the top, left to right. The order matters, since cells change in place.
local function pass(visit)
  for y = top, bottom, -1 do
    for x = left, right do visit(x, y, values[y][x]) end
  end
end

local function live_neighbors(x, y)
  local count = values[y][x] > 0 and -1 or 0
  for j = y - 1, y + 1 do
    for i = x - 1, x + 1 do
      if (values[j][i] or 0) > 0 then count = count + 1 end
    end
  end
  return count
end

local function spread(x, y, value)
  if value <= 0 or value >= stamp then return end
  for j = y - 1, y + 1 do
    for i = x - 1, x + 1 do
      if values[j][i] == UNTOUCHED then values[j][i] = stamp end
    end
  end
end

local function burn(x, y, value)
  if value <= 0 or value >= stamp then return end
  local count = live_neighbors(x, y)
  if count ~= 2 and count ~= 3 then values[y][x] = BURNT end
end

local function revive(x, y, value)
  if value == BURNT and live_neighbors(x, y) == 3 then values[y][x] = 1 end
end

local function draw(x, y, value)
  if value then grids.set_current(x, y, value > 0 and 1 or 0) end
end

function world_setup()
  game.status(params.shape == "drawn" and "Draw a seed, then start" or "Ready to start")
end

function world_step()
  if stamp == 2 then read_seed() end
  if left > right then return game.finish("There is no seed: draw one, or choose a shape") end
  game.lock(true)
  game.status("Growing")
  pass(spread)
  pass(burn)
  pass(revive)
  stamp, left, right, bottom, top = stamp + 1, left - 1, right + 1, bottom - 1, top + 1
  pass(draw)
  if left < 0 or bottom < 0 or right >= width or top >= height then
    game.status("")
    game.finish("The growth has reached the edge")
  end
end
