-- A general step from a matrix to classes.
return {
  summary = "Classes each area by the variable in which it stands highest.",
  ports = {{"data", "matrix", "Standardised variables."}},
  results = {{"classes", "classes", "The name of each area's highest variable."}},
  run = function(args)
    local names = args.data:names()
    return wf.table(args.data):with("highest", function(i)
      local row, best = args.data:row(i), 1
      for j = 2, #row do
        if row[j] > row[best] then best = j end
      end
      return names[best]
    end)
  end,
}
