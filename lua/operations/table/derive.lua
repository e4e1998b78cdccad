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
    local data, cells = args.data, {}
    local evaluate, missing, first = wf.by_row(data, args.expr), 0, nil
    for i = 1, #data do
      local value = evaluate(i)
      if value ~= nil and (type(value) ~= "number" or value - value == 0) then -- finite
        cells[i] = value
      else
        missing, first = missing + 1, first or data:ids()[i]
      end
    end
    if first then
      wf.note(("'%s' has no value in %d of %d rows, first in '%s'"):format(args.name, missing, #data, first))
    end
    return data:with(args.name, cells)
  end,
}
