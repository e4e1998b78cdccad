return {
  summary = "Adds or replaces a column, worked out by a Lua expression of each row.",
  details = "Columns go by their names, or as `row[\"any name\"]`; `id` is the row's id. "
    .. "True and false become 1 and 0. What is nil or not finite is missing, and is noted.",
  example = "crowding: {use: table.derive, data: census, name: size, expr: residents / households}",
  ports = {{"data", "table", "One row an area."}},
  params = {{"name", "text", "The column to make."}, {"expr", "text", "Its value in one row."}},
  results = {{"data", "table", "The table with that column."}},
  check = function(args) wf.expression(args.expr, "row") end,
  run = function(args)
    local data, missing, first, cells, text = args.data, 0, nil, nil, nil
    local numbers = wf.by_row(data, args.expr, "number", function(i, value)
      if value == nil or type(value) == "number" then
        missing, first = missing + 1, first or data:ids()[i]
      else -- text or a boolean
        cells = cells or {}
        cells[i], text = value, text or type(value) == "string" and i
      end
    end)
    for i = 1, cells and #data or 0 do
      if numbers[i] == numbers[i] then cells[i] = numbers[i] end
      if text and cells[i] ~= nil and type(cells[i]) ~= "string" then
        local ids = data:ids()
        wf.fail(("expr gives text for '%s' but %s for '%s'; a column is all text or all numbers")
          :format(ids[text], tostring(cells[i]), ids[i]))
      end
    end
    if first then
      wf.note(("'%s' has no value in %d of %d rows, first in '%s'"):format(args.name, missing, #data, first))
    end
    return data:with(args.name, cells or numbers)
  end,
}
