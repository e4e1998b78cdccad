return {
  summary = "Shrinks the variables that vary most, but less than a z-score does.",
  formula = "(x - mean) / sqrt(sd), where sd divides by n",
  example = "gentler: {use: standardise.pareto, data: census}",
  statistics = {"mean", "sd"},
  fit = function(x) return {mean = x:mean(), sd = x:sd()} end,
  apply = function(x, fitted) return (x - fitted.mean) / math.sqrt(fitted.sd) end,
}
