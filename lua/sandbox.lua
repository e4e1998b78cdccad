-- Removes the parts of standard Lua that reach outside or outlast the limits, and replaces those
-- whose results differ from run to run. os, io, debug, package and coroutine are never loaded.
for _, name in ipairs{"dofile", "loadfile", "load", "collectgarbage", "xpcall", "warn"} do
  _G[name] = nil
end
_G.string.dump = nil

local next, pairs, type, error, rawget = next, pairs, type, error, rawget
local sort, move, set_metatable, to_string = table.sort, table.move, setmetatable, tostring

local TYPE_ORDER = {number = 1, string = 2, boolean = 3}

local function precedes(a, b)
  local first, second = type(a), type(b)
  if first ~= second then return TYPE_ORDER[first] < TYPE_ORDER[second] end
  if first == "boolean" then return b and not a end
  return a < b
end

local function check_key(key)
  if not TYPE_ORDER[type(key)] then
    error("only keys that are numbers, text or booleans can be visited in a repeatable order", 0)
  end
end

function _G.pairs(t)
  local own, state, first = pairs(t)
  if own ~= next then return own, state, first end -- it has __pairs
  if type(t) ~= "table" then error("pairs needs a Lua table, not a " .. type(t), 0) end
  local keys, at = {}, 0
  for key in next, t do
    check_key(key)
    keys[#keys + 1] = key
  end
  sort(keys, precedes)
  return function()
    repeat at = at + 1 until keys[at] == nil or rawget(t, keys[at]) ~= nil
    return keys[at], rawget(t, keys[at])
  end
end

function _G.next(t, after)
  local best
  for key in next, t do
    check_key(key)
    if (after == nil or precedes(after, key)) and (best == nil or precedes(key, best)) then
      best = key
    end
  end
  return best, rawget(t, best)
end

local function ascending(a, b) return a < b end

-- A stable merge sort. Lua's own takes pivots from the clock, so its ties do not repeat.
function _G.table.sort(list, less)
  less = less or ascending
  local count, width, from, to = #list, 1, move(list, 1, #list, 1, {}), {}
  while width < count do
    for start = 1, count, 2 * width do
      local middle, stop = math.min(start + width, count + 1), math.min(start + 2 * width, count + 1)
      local i, j = start, middle
      for k = start, stop - 1 do
        if j < stop and (i == middle or less(from[j], from[i])) then
          to[k], j = from[j], j + 1
        else
          to[k], i = from[i], i + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, list)
end

-- Finalisers run where no limit can interrupt them, and weak tables show when memory is collected.
function _G.setmetatable(t, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
    error("__gc and __mode are not available to scripts", 0)
  end
  return set_metatable(t, meta)
end

-- Without addresses.
function _G.tostring(value)
  local text = to_string(value)
  return type(value) == "string" and text or (text:gsub(": 0x%x+$", ""))
end
