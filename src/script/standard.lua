-- Runs before every script: takes away what reaches outside, and adds what Aton's Lua 5.3 has.
local host = ...
local error, load, rawget, select, setmetatable, tostring, type = error, load, rawget, select, setmetatable, tostring, type
local abs, atan, exp, floor, log, concat = math.abs, math.atan, math.exp, math.floor, math.log, table.concat

-- Rules make many short-lived tables beside few others, so frequent collections would mostly find nothing.
collectgarbage("setpause", 400)
dofile, loadfile, collectgarbage, warn, string.dump = nil

local unset = {}
setmetatable(_G, { __index = function(_, name)
  if type(name) == "string" and not unset[name] then
    unset[name] = true
    host.unset(name)
  end
end })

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

-- Enough for math.randomseed(os.time()). Time passes only by being read, so that a seed always gives the same run.
local readings = 0
local function time()
  readings = readings + 1
  return readings
end
os = { time = time, clock = function() return time() / 1000 end }

chance, math.random, math.randomseed = host.chance, host.random, host.randomseed
moore, von_neumann = host.moore, host.von_neumann

host.params = setmetatable({}, {
  __index = function(_, name) error("there is no parameter " .. tostring(name), 0) end,
})
function parameters(list)
  host.parameters(list)
  return host.params
end

-- Tabulating is quicker with one call for all the states of a cell. Each state gets its own table of neighbours.
local reached, results, settled, unpack, pcall, globals = { 0 }, {}, {}, table.unpack, pcall, _G
host.reached = reached
function host.next_states(states, ...)
  local get_next_state = rawget(globals, "get_next_state")
  for state = 0, states - 1 do
    reached[1] = state
    results[state + 1] = settled[state] or get_next_state({ ... }, state) or 0
  end
  return unpack(results, 1, states)
end

-- Many states have one successor whatever is around them. If the function never looks at a stand-in for its
-- neighbours, that one call settles the state. The raw functions are the only way to look without a metamethod.
local looked, next, rawequal, rawlen, rawset = false, next, rawequal, rawlen, rawset
local function look()
  looked = true
  error("the neighbors are not known yet", 0)
end
local stand_in = setmetatable({}, { __index = look, __newindex = look, __len = look, __pairs = look, __metatable = false })
local function watched(object) return rawequal(object, stand_in) and look() or object end
function _G.next(object, key) return next(watched(object), key) end
function _G.rawget(object, key) return rawget(watched(object), key) end
function _G.rawset(object, key, value) return rawset(watched(object), key, value) end
function _G.rawlen(object) return rawlen(watched(object)) end

function host.settle(state)
  reached[1], looked = state, false
  local ok, result = pcall(rawget(globals, "get_next_state"), stand_in, state)
  if ok and not looked then settled[state] = result or 0 end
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
