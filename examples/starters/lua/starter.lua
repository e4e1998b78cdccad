-- A kernel. For a standardiser, a distance or a general step, see lua.md in the manual.
return {
  summary = "Similarity that halves at a given distance.",
  formula = "scale / (scale + d)",
  params = {
    {"scale", "number", "The distance at which it is one half.", default = 1, above = 0},
  },
  decreasing = true, -- leave this out if it ever rises with distance
  kernel = function(d, args)
    return args.scale / (args.scale + d)
  end,
}
