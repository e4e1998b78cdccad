return {
  summary = "Keeps the rows for which a Lua expression is true.",
  details = "Columns go by their names, or as `row[\"any name\"]`; `id` is the row's id. "
    .. "A missing number is neither less than, equal to nor more than any other.",
  example = "large: {use: table.where, data: census, expr: residents >= 250 and students < 100}",
  ports = {{"data", "table", "One row an area."}},
  params = {{"expr", "text", "True for a row to keep."}},
  results = {{"data", "table", "The kept rows."}},
  check = function(args) wf.expression(args.expr, "row") end,
  run = function(args)
    local kept = args.data:filter(wf.by_row(args.data, args.expr, "boolean", function(i, value)
      local id = args.data:ids()[i]
      wf.fail(("expr must be true or false, but for '%s' it is %s"):format(id, tostring(value)))
    end))
    if #kept == 0 then wf.fail("expr is true of no row") end
    if #kept < #args.data then wf.note(("left out %d of %d rows"):format(#args.data - #kept, #args.data)) end
    return kept
  end,
}
