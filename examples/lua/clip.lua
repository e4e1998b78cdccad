-- A standardiser. What fit returns can be applied to another table.
return {
  summary = "Z-scores, held within a bound.",
  params = {{"bound", "number", "In standard deviations.", default = 3, above = 0}},
  statistics = {"mean", "sd"},
  fit = function(x) return {mean = x:mean(), sd = x:sd()} end,
  apply = function(x, fitted, args)
    return ((x - fitted.mean) / fitted.sd):at_least(-args.bound):at_most(args.bound)
  end,
}
