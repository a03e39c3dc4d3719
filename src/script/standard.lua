-- Runs before every script: takes away what reaches outside, and adds what Aton's Lua 5.3 has.
local host = ...
local error, load, rawget, select, setmetatable, tostring, type = error, load, rawget, select, setmetatable, tostring, type
local abs, atan, exp, floor, log, concat = math.abs, math.atan, math.exp, math.floor, math.log, table.concat

dofile, loadfile, collectgarbage, warn, string.dump = nil

function _G.load(chunk, name, _, ...) return load(chunk, name, "t", ...) end

-- Finalisers run with the hook turned off.
function _G.setmetatable(object, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then error("__gc is not allowed", 0) end
  if type(object) ~= "table" or (metatable ~= nil and type(metatable) ~= "table") then
    error("setmetatable needs a table, and a table or nil", 0)
  end
  return setmetatable(object, metatable)
end

function print(...)
  local parts = { ... }
  for i = 1, select("#", ...) do parts[i] = tostring(parts[i]) end
  host.print(concat(parts, " "))
end

-- Enough for math.randomseed(os.time()). Time stands still, so that a seed always gives the same run.
os = { time = function() return 0 end, clock = function() return 0.0 end }

chance, math.random, math.randomseed = host.chance, host.random, host.randomseed
moore, von_neumann = host.moore, host.von_neumann

host.params = {}
function parameters(list)
  host.parameters(list)
  return host.params
end

-- Tabulating is quicker with one call for all the states of a cell. Each state gets its own table of neighbours.
local reached, results, unpack, globals = { 0 }, {}, table.unpack, _G
host.reached = reached
function host.next_states(states, ...)
  local get_next_state = rawget(globals, "get_next_state")
  for state = 0, states - 1 do
    reached[1] = state
    results[state + 1] = get_next_state({ ... }, state) or 0
  end
  return unpack(results, 1, states)
end

math.atan2 = atan
function math.pow(x, y) return x ^ y end
function math.log10(x) return log(x, 10) end
function math.cosh(x) return (exp(x) + exp(-x)) / 2 end
function math.sinh(x) return (exp(x) - exp(-x)) / 2 end
function math.tanh(x) return 1 - 2 / (exp(2 * x) + 1) end
function math.ldexp(x, e) return x * 2.0 ^ (e // 2) * 2.0 ^ (e - e // 2) end
function math.frexp(x)
  if x == 0 or x - x ~= 0 then return x + 0.0, 0 end
  local e = floor(log(abs(x), 2))
  while abs(math.ldexp(x, -e)) >= 1 do e = e + 1 end
  return math.ldexp(x, -e), e
end

local WORD = 0xffffffff
local function fold(start, combine)
  return function(...)
    local result, values = start, { ... }
    for i = 1, select("#", ...) do result = combine(result, values[i]) end
    return result & WORD
  end
end
local function field(at, width)
  width = width or 1
  if at < 0 or width < 1 or at + width > 32 then error("trying to access non-existent bits", 0) end
  return (1 << width) - 1
end
local band = fold(WORD, function(a, b) return a & b end)
local function lshift(x, n) return ((x & WORD) << n) & WORD end
local function lrotate(x, n) return lshift(x, n % 32) | lshift(x, n % 32 - 32) end
bit32 = {
  band = band,
  bor = fold(0, function(a, b) return a | b end),
  bxor = fold(0, function(a, b) return a ~ b end),
  bnot = function(x) return ~x & WORD end,
  btest = function(...) return band(...) ~= 0 end,
  lshift = lshift,
  rshift = function(x, n) return lshift(x, -n) end,
  arshift = function(x, n) return lshift(x, -n) | (n > 0 and x & 0x80000000 ~= 0 and ~(WORD >> n) & WORD or 0) end,
  lrotate = lrotate,
  rrotate = function(x, n) return lrotate(x, -n) end,
  extract = function(x, at, width) return (x >> at) & field(at, width) end,
  replace = function(x, bits, at, width)
    local mask = field(at, width)
    return (x & ~(mask << at) | (bits & mask) << at) & WORD
  end,
}
