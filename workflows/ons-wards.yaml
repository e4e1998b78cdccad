wardflow: 1
title: ONS classification of wards
about: >
  Range standardisation, k-means into many small classes, Ward's method on those, and k-means again
  on the lowest level: the recipe of the Office for National Statistics for the 2001 census.

params:
  data: {type: file, help: "One row an area, one column a variable. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  labels: {type: file, help: "A table that gives the variables readable names."}
  columns: {type: list, help: "The variables to use, as names or patterns. By default, all numbers."}
  exclude: {type: list, help: "Variables to leave out."}
  denominators: {type: file, help: "A table of variable, denominator that chooses the variables and makes them percentages."}
  units: {type: text, help: "as_given takes counts as they are."}
  missing: {type: text, help: "What to do about missing values: drop_areas, drop_variables, mean, median or zero. By default, stop."}
  screen: {type: number, help: "Drop variables until no two have a correlation this strong."}
  keep: {type: list, help: "Variables that screening must keep."}
  domains: {type: file, help: "A table of variable, domain. Screening keeps at least one of each domain."}
  weights: {type: file, help: "A table of ids and one column of weights, such as population."}
  levels: {type: list, default: [9, 17, 26], help: "The number of supergroups, groups and subgroups."}
  initial: {default: 1000, help: "The small classes that Ward's method starts from."}
  sample: {type: integer, help: "Classify only this many areas, then allocate all to those classes."}
  seed: {default: 1, help: "Fixes all that is drawn at random."}
  align: {type: file, help: "An earlier classes.csv, or a published one, whose codes and names to take."}
  align_columns: {type: list, help: "Its columns of codes, if not supergroup, group and subgroup."}
  names: {type: file, help: "A table of class, name."}
  similar: {type: integer, help: "List this many most similar areas for each area."}
  boundaries: {type: file, help: "Polygons or points of the areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}

steps:
  census:    {use: read.table, path: $data, id: $id, labels: $labels}
  mass:      {use: read.table, path: $weights, when: $weights}
  variables: {use: parts/screened-variables, data: census, columns: $columns, exclude: $exclude,
              denominators: $denominators, units: $units, missing: $missing, screen: $screen,
              keep: $keep, domains: $domains}
  scaled:    {use: standardise.range, data: variables}
  drawn:     {use: table.sample, data: scaled, size: $sample, seed: $seed, when: $sample}
  small:     {use: cluster.condense, data: {first: [drawn, scaled]}, count: $initial, weights: mass,
              seed: $seed}
  tree:      {use: cluster.ward, data: {first: [drawn, scaled]}, start: small, weights: mass}
  cut:       {use: cluster.cut, tree: tree, levels: $levels}
  refined:   {use: cluster.refine, data: {first: [drawn, scaled]}, classes: cut, weights: mass}
  merges:    {use: parts/tree-report, tree: tree, levels: $levels}
  scaling:   {use: model.chain, models: [variables.model, scaled.model]}
  saved:     {use: parts/saved-classes, data: scaled, fitted: {first: [drawn, scaled]}, classes: refined,
              scaling: scaling, weights: mass, rule: lowest, sample: $sample, align: $align,
              align_columns: $align_columns, names: $names}
  described: {use: parts/class-report, data: scaled, values: variables, classes: saved, weights: mass,
              similar: $similar, boundaries: $boundaries, boundaries_id: $boundaries_id}

results:
  classes: saved
  model: saved.model
  profiles: described.profiles

outputs:
  classes.csv: {first: [saved.allocated, described.areas]}
  schedule.csv: merges.schedule
  cuts.csv: merges.cuts
  profiles.csv: described.profiles
  portraits.csv: described.portraits
  sizes.csv: described.sizes
  levels.csv: described.levels
  model.json: saved.model
  variables.csv: variables.record
  agreement.csv: saved.agreement
  moved.csv: saved.moved
  similar.csv: described.similar
  classes.png: described.map
  radar.png: described.radar

report:
  The classes: [described.map, described.levels, described.portraits]
  Profiles: [described.radar, described.bars]
  How many classes: [merges.chart, merges.cuts, merges.dendrogram]
  Fit: [described.sizes, described.silhouettes]
  Agreement with the earlier classes: [saved.agreement, saved.crosstab]
  Variables: [variables.record, variables.summary, variables.pairs]
