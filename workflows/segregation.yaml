wardflow: 1
title: Segregation
about: >
  How unevenly groups are spread, at which scales, and because of which places, by the multilevel
  index of dissimilarity of Harris (2017).

params:
  data: {type: file, help: "Counts, one row an area. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  y: {type: text, help: "The column of the group of interest."}
  x: {type: text, help: "The column of the group that it is compared with."}
  groups: {type: list, help: "Groups to compare in every pair, beside or in place of y and x."}
  total: {type: text, help: "The column of everyone. Asks for the index that chance would give."}
  expected: {type: flag, help: "Ask for that index with no total; y + x stands in."}
  replicates: {default: 100, help: "Simulations of chance."}
  seed: {default: 1, help: "Seeds the simulations."}
  levels: {type: list, help: "Columns of the nested places that the areas lie in, in any order."}
  repeated: {choices: [stop, separate], help: "What to do about a label under two parents."}
  sum_by: {type: text, help: "A column of larger areas to sum the counts up to first."}
  omit: {type: list, help: "Places to leave out, as NAME or LEVEL:NAME."}
  places: {type: list, help: "Places whose effect on the index is wanted."}
  boundaries: {type: file, help: "Polygons of the table's areas, for maps."}
  boundaries_id: {type: text, help: "Their id field, where the choice is not plain."}

steps:
  census:    {use: read.table, path: $data, id: $id}
  summed:    {use: table.aggregate, when: $sum_by, data: census, by: $sum_by, keep: $levels}
  hierarchy: {use: segregation.hierarchy, when: $levels, data: &all {first: [summed, census]},
              levels: $levels, repeated: $repeated}
  rest:      {use: segregation.omit, when: $omit, data: *all, hierarchy: hierarchy, places: $omit}

  index:     {use: segregation.index, when: &two {first: [$y, $x]}, y: $y, x: $x,
              data: &counts {first: [rest, summed, census]},
              total: $total, expected: $expected, replicates: $replicates, seed: $seed}
  impacts:   {use: segregation.impacts, when: *two, data: *counts, y: $y, x: $x, hierarchy: hierarchy}
  baseline:  {use: segregation.multilevel, when: [*two, $omit], data: *all, y: $y, x: $x,
              hierarchy: hierarchy}
  fit:       {use: segregation.multilevel, when: *two, data: *counts, y: $y, x: $x,
              hierarchy: hierarchy, baseline: baseline}
  effect:    {use: segregation.effect, when: $places, data: *counts, y: $y, x: $x,
              hierarchy: hierarchy, residuals: fit.residuals, places: $places}

  pairs:     {use: segregation.pairs, when: $groups, data: *counts, groups: $groups, total: $total}
  theil:     {use: segregation.theil, data: *counts, groups: {first: [$groups, [$y, $x]]},
              hierarchy: hierarchy}

  shapes:       {use: read.shapes, when: $boundaries, path: $boundaries, id: $boundaries_id}
  maps:         {use: figure.map, when: $boundaries, shapes: shapes, lookup: census, by: $sum_by,
                 data: {first: [fit.residuals, index.differences]}, palette: diverging,
                 title: "Scaled residuals",
                 caption: "Above zero, an area holds a greater share of y than of x."}
  variance:     {use: figure.bar, data: fit.levels, columns: [pvariance, holdback],
                 free_scales: true, x_label: Per cent, title: "The scales of segregation"}
  caterpillars: {use: figure.caterpillar, intervals: fit.intervals, levels: fit.levels,
                 title: "Residuals at each level",
                 caption: "Two places differ significantly if their intervals do not overlap."}
  heatmap:      {use: figure.heatmap, data: pairs.dissimilarity, palette: sequential,
                 title: "Dissimilarity of each pair of groups"}

results:
  index: index
  levels: fit.levels
  residuals: fit.residuals

outputs:
  index.csv: index
  levels.csv: fit.levels
  impacts.csv: impacts
  intervals.csv: fit.intervals
  residuals.csv: fit.residuals
  effect.csv: effect
  pairs.csv: pairs.dissimilarity
  interaction.csv: pairs.interaction
  theil.csv: theil
  levels.png: variance
  caterpillars.png: caterpillars
  residuals.png: maps
  pairs.png: heatmap

report:
  The index: [index]
  Scales: [variance, fit.levels]
  Residuals: [caterpillars, maps]
  The places of greatest impact: [impacts.leading]
  The effect of the named places: [effect]
  Every pair of groups: [heatmap]
  Interaction of each row's group with each column's: [pairs.interaction]
  Theil's H: [theil]
