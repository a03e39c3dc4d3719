-- The world follows as you type.
SCRIPT_TYPE = "CA"
STATES_NUM = 2
NEIGHBORS_POS = moore(1)

function get_next_state(neighbors, state)
  local alive = 0
  for _, neighbor in ipairs(neighbors) do
    alive = alive + neighbor
  end
  -- Make this 3 a 4, and mazes grow:
  if alive > 3 then return 0 end
  if alive < 2 then return 0 end
  if alive == 3 then return 1 end
  return state
end
