wardflow: 1
title: The variables of an analysis
about: >
  Chooses variables, makes them percentages and deals with missing values. Without denominators it
  stops on a table of counts; a method that takes counts as they are passes units: as_given.

inputs:
  data: table

params:
  columns: {type: list, help: "The variables to use, as names or patterns. By default, all numbers."}
  exclude: {type: list, help: "Variables to leave out."}
  denominators: {type: file, help: "A table of variable, denominator that chooses the variables and makes them percentages."}
  units: {type: text, help: "as_given takes counts as they are."}
  missing: {type: text, help: "What to do about missing values: drop_areas, drop_variables, mean, median or zero. By default, stop."}

steps:
  totals:   {use: read.table, path: $denominators, id: variable, when: $denominators}
  chosen:   {use: table.variables, data: data, denominators: totals, columns: $columns, exclude: $exclude, units: $units}
  complete: {use: table.missing, data: chosen, policy: $missing, when: $missing}
  fitted:   {use: model.chain, models: [chosen.model, complete.model]}

results:
  data: {first: [complete, chosen]}
  model: fitted
