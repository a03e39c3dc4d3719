SCRIPT_TYPE = "GRID"
TITLE = "Schelling's segregation"
DESCRIPTION = "People move if too few neighbours are like them. A mild wish divides the whole town."

local params = parameters {
  { "wish", 0.5, min = 0, max = 1, step = 0.05, label = "Share of like neighbours wished for" },
  { "vacant", 0.1, min = 0.02, max = 0.5, step = 0.01, label = "Share of empty homes", restart = true },
}

local EMPTY = 0
TAGS = { {EMPTY, "Empty", "#10141c"}, {1, "Teal", "#2dd4bf"}, {2, "Amber", "#f59e0b"} }
WORLD_SIZE = {96, 60}
WORLD_START = 1 - params.vacant
WORLD_TICK = 100

local get, set, AROUND = grids.get_current, grids.set_current, moore(1)

local function is_content(x, y)
  local own, alike, all = get(x, y), 0, 0
  for _, offset in ipairs(AROUND) do
    local other = get(x + offset[1], y + offset[2])
    if other > EMPTY then all = all + 1 end
    if other == own then alike = alike + 1 end
  end
  return alike >= params.wish * all
end

function world_step()
  local vacancies, unhappy = {}, {}
  for y = 0, grids.get_height() - 1 do
    for x = 0, grids.get_width() - 1 do
      if get(x, y) == EMPTY then
        table.insert(vacancies, {x = x, y = y})
      elseif not is_content(x, y) then
        table.insert(unhappy, {x = x, y = y})
      end
    end
  end
  game.status(#unhappy == 0 and "Everyone is content" or #unhappy .. " would like to move")

  -- Some of them find a new home, anywhere, and leave the old one vacant.
  for _, old in ipairs(unhappy) do
    if #vacancies > 0 and chance(0.25) then
      local pick = math.random(#vacancies)
      set(vacancies[pick].x, vacancies[pick].y, get(old.x, old.y))
      set(old.x, old.y, EMPTY)
      vacancies[pick] = old
    end
  end
end
