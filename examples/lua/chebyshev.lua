-- A distance. a and b are two areas' rows.
return {
  summary = "The largest difference in any one variable.",
  distance = function(a, b) return (a - b):abs():max() end,
}
