return {
  summary = "How evenly each area is divided among groups.",
  details = "Each number column is a group. An area with nobody in it has no value.",
  formula = "with p the groups' shares: entropy = -sum p ln p; evenness = entropy / ln(groups); "
    .. "simpson = 1 - sum p^2",
  example = 'tenure: {use: table.select, data: census, columns: [owned, "*_rented"]}\n'
    .. "mix: {use: table.diversity, data: tenure}",
  ports = {{"data", "matrix", "Counts of groups that do not overlap."}},
  results = {{"data", "table", "The columns entropy, evenness and simpson."}},
  run = function(args)
    local groups = args.data:transposed()
    if #groups < 2 then wf.fail("diversity needs at least two groups") end
    if groups:min():min() < 0 then wf.fail("counts must not be negative") end
    local totals = groups:sum()
    local empty = totals:eq(0):sum()
    if empty > 0 then wf.note(("%d of %d areas are empty, and have no value"):format(empty, #totals)) end
    local p = groups / totals
    local entropy = 0 - (p * (p + p:eq(0)):log()):sum()
    return wf.table(args.data)
      :with("entropy", entropy)
      :with("evenness", entropy / math.log(#groups))
      :with("simpson", 1 - (p * p):sum())
  end,
}
