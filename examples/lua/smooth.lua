-- A general step, on a table and a graph.
return {
  summary = "Moves each area's values towards the weighted mean of its neighbours'.",
  ports = {{"data", "table", "One row an area."}, {"graph", "graph", "Who neighbours whom."}},
  params = {{"share", "number", "How far to move.", default = 0.5, at_least = 0, at_most = 1}},
  results = {{"data", "table", "The smoothed values."}},
  run = function(args)
    local smoothed, degree = args.data, args.graph:degree()
    for name, x in pairs(args.data) do
      if x:type() == "numbers" then
        smoothed = smoothed:with(name, x + args.share * (args.graph:times(x) / degree - x))
      end
    end
    return smoothed
  end,
}
