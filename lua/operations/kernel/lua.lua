local weigh

local function compile(args)
  weigh = wf.expression(args.expr, "d")
end

return {
  summary = "Similarity as a Lua expression of the distance d.",
  details = "The functions of `math` may be written with or without `math.`.",
  example = "custom: {use: kernel.lua, distance: distance, expr: 1 / (1 + d * d), decreasing: true}",
  params = {
    {"expr", "text", "The similarity at distance d."},
    {"decreasing", "flag",
      "A promise that it never rises with d, so only the nearest pairs are weighed. Spot-checked."},
  },
  check = compile,
  prepare = compile,
  decreasing = function(args) return args.decreasing end,
  kernel = function(d) return (weigh(d)) end,
}
