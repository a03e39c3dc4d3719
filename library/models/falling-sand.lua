SCRIPT_TYPE = "GRID"
TITLE = "Falling sand"
DESCRIPTION = "Sand heaps up and sinks, and water finds its level. Draw walls, sand and water as it runs."

local params = parameters {
  { "flow", 0.6, min = 0, max = 1, step = 0.05, label = "Flow of the taps" },
}

-- Whatever has a higher number sinks through what has a lower one, up to SAND.
local AIR, WATER, SAND, WALL, SAND_TAP, WATER_TAP = 0, 1, 2, 3, 4, 5
TAGS = {
  {AIR, "Air", "#10141c"},
  {WATER, "Water", "#3b9df8"},
  {SAND, "Sand", "#f2c46d"},
  {WALL, "Wall", "#7c879c"},
  {SAND_TAP, "Sand tap", "#c2711d"},
  {WATER_TAP, "Water tap", "#bae6fd"},
}
WORLD_SIZE = {96, 64}
WORLD_TICK = 25

local get, set = grids.get_current, grids.set_current
local RUN = 8 -- cells that water can flow in a step
local POURS = { [SAND_TAP] = SAND, [WATER_TAP] = WATER }

-- Swaps the stuff at (x, y) with what is at (x + dx, y + dy), if that is lighter.
local function move(x, y, stuff, dx, dy)
  local other = get(x + dx, y + dy)
  if other < AIR or other >= stuff then return false end
  set(x, y, other)
  set(x + dx, y + dy, stuff)
  return true
end

local function fall(x, y, stuff)
  if move(x, y, stuff, 0, -1) then return end
  local side = chance(0.5) and 1 or -1
  if get(x + side, y) ~= WALL and move(x, y, stuff, side, -1) then return end
  if stuff ~= WATER then return end
  -- Water runs on sideways, until it finds a place to fall.
  local run = 0
  while math.abs(run) < RUN and get(x + run + side, y) == AIR and get(x + run, y - 1) ~= AIR do run = run + side end
  move(x, y, stuff, run, 0)
end

-- From the bottom up, so that nothing falls twice, and either way along a row, so that nothing drifts.
function world_step()
  local last = grids.get_width() - 1
  for y = 0, grids.get_height() - 1 do
    local forwards = chance(0.5)
    for i = 0, last do
      local x = forwards and i or last - i
      local stuff = get(x, y)
      if stuff == WATER or stuff == SAND then
        fall(x, y, stuff)
      elseif POURS[stuff] and get(x, y - 1) == AIR and chance(params.flow) then
        set(x, y - 1, POURS[stuff])
      end
    end
  end
end

-- Two taps over a funnel, and a roof below it.
function WORLD_START(x, y, width, height)
  local across = math.abs(x - width // 2)
  if y == height - 1 and math.abs(across - width // 7) <= 1 then return x < width // 2 and SAND_TAP or WATER_TAP end
  if across > 2 and across < width // 5 and (y - height // 2 - across) // 2 == 0 then return WALL end
  if across < width // 8 and (y - height // 3 + across // 2) // 2 == 0 then return WALL end
end
