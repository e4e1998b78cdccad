-- A thresholder: a general step from a similarity to a graph.
return {
  summary = "Keeps those of an area's k strongest links that are nearly as strong as its best.",
  ports = {{"similarity", "similarity", "The similarity of every pair."}},
  params = {
    {"k", "integer", "Links that each area considers.", default = 10, at_least = 1},
    {"share", "number", "Of the best link's weight.", default = 0.5, above = 0, at_most = 1},
  },
  results = {{"graph", "graph", "The kept links."}},
  run = function(args)
    local from, to, weight = args.similarity:strongest(args.k)
    local best = weight:take((from - 1) * args.k + 1)
    return wf.graph(args.similarity, from, to, weight * weight:ge(args.share * best))
  end,
}
