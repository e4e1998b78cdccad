-- A kernel that is not decreasing, so every pair is weighed.
return {
  summary = "Similarity that peaks at a given distance.",
  params = {{"peak", "number", "The distance of greatest similarity.", default = 1, above = 0}},
  kernel = function(d, args) return d / args.peak * math.exp(1 - d / args.peak) end,
}
