return {
  summary = "Similarity that falls smoothly to nothing at the bandwidth.",
  formula = "(1 - (d / bandwidth)^2)^2, and 0 beyond the bandwidth",
  example = "compact: {use: kernel.bisquare, distance: distance, bandwidth: 20}",
  params = {{"bandwidth", "number", "The distance at which it reaches 0.", above = 0}},
  decreasing = true,
  kernel = function(d, args)
    return d < args.bandwidth and (1 - (d / args.bandwidth) ^ 2) ^ 2 or 0
  end,
}
