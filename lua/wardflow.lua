-- The library that scripts see as `wf`. Columns, matrices and graphs are in C, in plugins/lua.
local core = ...
local load, next, sort = load, next, table.sort
local MOST_ARGUMENTS = 100
local wf = {finding = core.finding, fail = core.fail}

local function refuse(message, ...) error(message:format(...), 0) end
local function is_array(value) return getmetatable(value) == "array" end

local function listed(values)
  local list = {}
  for i = 1, #values do list[i] = values[i] end
  return list
end

-- A number as the shortest text that reads back the same; a list with commas.
local function spell(value)
  if type(value) == "table" then
    local items = {}
    for i, item in ipairs(value) do items[i] = spell(item):gsub(",", "\\,") end
    return table.concat(items, ",")
  end
  if type(value) ~= "number" then return value ~= nil and tostring(value) or nil end
  local short = ("%.15g"):format(value)
  return tonumber(short) == value and short or ("%.17g"):format(value)
end

-- Columns ---------------------------------------------------------------------------------------

function wf.ids(list, heading) return core.ids(listed(list), heading or "id") end

local function ids_of(rows)
  local ids = (type(rows) == "userdata" or getmetatable(rows) == "table") and rows:ids()
  return ids or refuse("expected a value that has ids, or wf.ids{...}, not %s", tostring(rows))
end

function wf.column(rows, cells)
  if cells == nil then return is_array(rows) and rows or core.column(rows) end
  local ids, list = ids_of(rows), {}
  if is_array(cells) then return core.align(cells, ids) end
  local count = #ids
  if type(cells) == "function" then
    for i = 1, count do list[i] = cells(i, ids[i]) end
  elseif type(cells) ~= "table" then
    for i = 1, count do list[i] = cells end
  elseif type(next(cells)) == "string" then
    for i = 1, count do list[i] = cells[ids[i]] end
  else
    for i in next, cells do
      if math.type(i) ~= "integer" or i < 1 or i > count then
        refuse("the list has an item %s, but there are %d rows", tostring(i), count)
      end
    end
    list = cells
  end
  return core.column(list, ids)
end

-- Tables ----------------------------------------------------------------------------------------

local Table, methods, PARTS = {__metatable = "table"}, {}, {}

local function wrap(kind, ids, names, columns)
  local place = {}
  for j, name in ipairs(names) do place[name] = j end
  local parts = {kind = kind, ids = ids, names = names, columns = columns, place = place}
  return setmetatable({[PARTS] = parts}, Table)
end

function wf.table(rows) return wrap("table", ids_of(rows), {}, {}) end

function methods:type() return self[PARTS].kind end
function methods:ids() return self[PARTS].ids end
function methods:names() return listed(self[PARTS].names) end
function methods:has(name) return self[PARTS].place[name] ~= nil end

function methods:column(name)
  local parts = self[PARTS]
  return parts.columns[parts.place[name] or name]
    or name == parts.ids:heading() and parts.ids
    or refuse("no column '%s'%s", tostring(name), core.suggest(tostring(name), parts.names))
end

function methods:row(id)
  local parts, row = self[PARTS], {}
  for j, name in ipairs(parts.names) do row[name] = parts.columns[j]:at(id) end
  return row
end

function methods:with(name, cells)
  local parts = self[PARTS]
  if type(name) ~= "string" or cells == nil then refuse("with needs a name and the column's cells") end
  if name == parts.ids:heading() then refuse("'%s' is the heading of the ids", name) end
  local names, columns = listed(parts.names), listed(parts.columns)
  local j = parts.place[name] or #names + 1
  names[j], columns[j] = name, wf.column(parts.ids, cells)
  return wrap("table", parts.ids, names, columns)
end

function methods:select(names)
  local columns = {}
  for j, name in ipairs(names) do columns[j] = methods.column(self, name) end
  return wrap("table", self[PARTS].ids, listed(names), columns)
end

-- A column is cut down when it is first asked for; a result takes the rest from the whole ones.
function methods:filter(keep)
  local parts = self[PARTS]
  local whole, rows = parts.columns, core.positions(parts.ids):filter(wf.column(parts.ids, keep))
  local function cut(columns, j)
    if whole[j] then columns[j] = whole[j]:take(rows) end
    return rawget(columns, j)
  end
  local columns = setmetatable({}, {__index = cut, __len = function() return #parts.names end})
  local kept = wrap(parts.kind, rows:ids(), parts.names, columns)
  kept[PARTS].whole, kept[PARTS].rows = whole, rows
  return kept
end

function methods:matrix()
  local names, columns = {}, {}
  for name, column in pairs(self) do
    if column:type() == "numbers" then names[#names + 1], columns[#columns + 1] = name, column end
  end
  return core.stack(columns, self[PARTS].ids, wf.ids(names, "variable"))
end

Table.__index = core.keep_line(function(self, key)
  if type(key) == "number" then return key ~= #self + 1 and methods.row(self, key) or nil end
  return methods[key] or methods.column(self, key)
end)

function Table.__newindex() refuse("a table cannot be changed; make a new one with t:with(name, cells)") end
function Table:__len() return #self[PARTS].ids end
function Table:__tostring() return ("%s of %d x %d"):format(self:type(), #self, #self[PARTS].names) end

function Table:__pairs()
  local parts, j = self[PARTS], 0
  return function()
    j = j + 1
    return parts.names[j], parts.columns[j]
  end
end

-- A column of labels as positions in a sorted list of codes.
local function coded(labels)
  local codes, place = {}, {}
  for i = 1, #labels do
    local label = labels[i]
    if label ~= nil and label == label and not place[label] then
      codes[#codes + 1], place[label] = label, true
    end
  end
  sort(codes, labels:type() == "text" and core.id_precedes or nil)
  for c, label in ipairs(codes) do place[label], codes[c] = c, spell(label) end
  return wf.column(labels, function(i) return place[labels[i]] end), codes
end

-- A result that is to be a table, a matrix or classes: its ids, names, columns and codes, and
-- perhaps the positions to take from those columns.
local function unwrap(value, name, kind)
  if is_array(value) and value:type() == "matrix" then
    local names, columns = listed(value:names() or {}), {}
    for j = 1, #names do columns[j] = value:column(j) end
    value = wrap("table", ids_of(value), names, columns)
  elseif is_array(value) then
    value = wf.table(value):with(kind == "classes" and "class" or name, value)
  elseif getmetatable(value) ~= "table" then
    refuse("the result '%s' must be a %s, not %s; see wf.table", name, kind, tostring(value))
  end
  local parts, columns, codes = value[PARTS], {}, {}
  local rows = kind ~= "classes" and parts.rows or nil
  for j, column in ipairs(rows and parts.whole or parts.columns) do
    columns[j] = column
    if kind == "classes" then columns[j], codes[j] = coded(column) end
  end
  return parts.ids, parts.names, columns, codes, rows
end

-- Graphs ----------------------------------------------------------------------------------------

function wf.graph(rows, from, to, weight, options)
  from, to, weight = wf.column(from), wf.column(to), weight or 1
  weight = type(weight) == "number" and from * 0 + weight or wf.column(weight)
  return core.graph(ids_of(rows), from, to, weight, options and options.directed)
end

-- Code and messages -----------------------------------------------------------------------------

-- A misspelt name is an error rather than nil. Those in `declared` may be nil.
local function strict(scope, declared)
  local may_be_nil = {}
  for _, name in ipairs(declared) do may_be_nil[name], scope[name] = true, nil end
  return setmetatable(scope, {
    __index = function(_, name)
      if may_be_nil[name] then return nil end
      local known = listed(declared)
      for other in next, scope do known[#known + 1] = type(other) == "string" and other or nil end
      sort(known)
      refuse("unknown name '%s'%s", tostring(name), core.suggest(tostring(name), known))
    end,
  })
end

-- Code as a function, and the scope in which to set its variables. `math` may be left off.
function wf.compile(code, title, variables)
  local scope = {}
  for _, source in ipairs{math, _G} do
    for name, value in next, source do scope[name] = value end
  end
  local compiled, problem = load(code, "=" .. title, "t", strict(scope, variables or {}))
  return compiled or wf.fail(problem), scope
end

function wf.expression(text, argument, variables)
  return wf.compile(("local %s = ...; return "):format(argument) .. text, "expr", variables)
end

-- The column that an expression of a table's rows gives. A value that is not finite, or not of the
-- usual type, "number" or "boolean", is left missing and given to other(position, value).
function wf.by_row(data, text, usual, other)
  local ids, columns, place = data:ids(), {}, {0}
  if not data:has("id") then columns.id = ids end
  local function column_named(name)
    columns[name] = columns[name] or data:column(name)
    return columns[name]
  end
  local function cell(_, name) return column_named(name)[place[1]] end
  local function is_column(name) return name == "id" or name == ids:heading() or data:has(name) end

  -- The columns that the text names are its function's arguments, as far as Lua allows.
  local names, arguments, seen = {}, {}, {row = true, _ENV = true}
  for word in text:gmatch("[%a_][%w_]*") do
    if not seen[word] and #names < MOST_ARGUMENTS and is_column(word) and load("local " .. word) then
      names[#names + 1], arguments[#names + 1] = word, column_named(word)
    end
    seen[word] = true
  end
  local code = ("local row = ...; return function(%s) return "):format(table.concat(names, ", "))
  local make, scope = wf.compile(code .. text .. "\nend", "expr", {"id", table.unpack(data:names())})
  local unknown = getmetatable(scope).__index
  setmetatable(scope, {__index = function(_, name) return (is_column(name) and cell or unknown)(_, name) end})
  local evaluate = make(setmetatable({}, {__index = cell}))
  usual, other = usual or "number", other or function() end
  return core.each_row(evaluate, place, ids, usual, other, table.unpack(arguments))
end

function wf.note(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  core.note(table.concat(words, " "))
end

for _, functions in ipairs{wf, methods} do
  for name, body in next, functions do functions[name] = core.keep_line(body) end
end
_G.wf, _G.print = wf, wf.note
strict(_G, {})

return {wrap = wrap, unwrap = unwrap, spell = spell}
