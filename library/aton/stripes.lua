SCRIPT_TYPE = "GRID"
TITLE = "Stripes"
DESCRIPTION = "The smallest grid script: a pen moves diagonally, and wraps around the edges."

TAGS = { {0, "Blank", "#10141c"}, {1, "Drawn", "#c084fc"} }
WORLD_SIZE = {66, 42}

local x, y = 0, 0

function world_step()
  grids.set_current(x, y, 1)
  x = (x + 1) % grids.get_width()
  y = (y + 1) % grids.get_height()
end
