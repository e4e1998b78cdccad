wardflow: 1
title: Diffusion map without chosen columns
about: >
  The check of Barter and Gross's figure 3: does a vector merely repeat one column? Makes the map
  with and without it, and shows both beside the column's own map.

params:
  data: {type: file, help: "One row an area, one column a variable. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  columns: {type: list, help: "The variables to use, as names or patterns. By default, all numbers."}
  exclude: {type: list, help: "Variables to leave out."}
  denominators: {type: file, help: "A table of variable, denominator that chooses the variables and makes them percentages."}
  missing: {type: text, help: "What to do about missing values: drop_areas, drop_variables, mean, median or zero. By default, stop."}
  k: {default: 10, help: "Links that each area keeps."}
  dimensions: {default: 10, help: "Eigenvectors to find."}
  without: {type: list, help: "The variables to leave out of the second map, as names or patterns."}
  show: {type: list, default: [ev1, ev2], help: "The vectors to draw."}
  boundaries: {type: file, help: "Polygons or points of the areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}

steps:
  full:      {use: diffusion-map, data: $data, id: $id, columns: $columns, exclude: $exclude,
              denominators: $denominators, missing: $missing, k: $k, dimensions: $dimensions}
  reduced:   {use: diffusion-map, data: $data, id: $id, columns: $columns, exclude: [$exclude, $without],
              denominators: $denominators, missing: $missing, k: $k, dimensions: $dimensions}
  left_out:  {use: table.select, data: full.variables, columns: $without}
  agreement: {use: compare.vectors, a: full.vectors, b: reduced.vectors}
  before:    {use: embedding.correlate, data: left_out, vectors: full.vectors}
  after:     {use: embedding.correlate, data: left_out, vectors: agreement.aligned}
  shapes:    {use: read.shapes, path: $boundaries, id: $boundaries_id, when: $boundaries}
  with:      {use: figure.map, shapes: shapes, data: full.vectors, columns: $show, palette: diverging,
              title: With every variable, when: $boundaries}
  without:   {use: figure.map, shapes: shapes, data: agreement.aligned, columns: $show, palette: diverging,
              title: Without the chosen variables, when: $boundaries,
              caption: "Each vector has the name and sign of its match above."}
  own:       {use: figure.map, shapes: shapes, data: left_out, palette: sequential, breaks: continuous,
              title: The chosen variables themselves, when: $boundaries}
  bars:      {use: figure.bar, data: agreement.pairs, columns: correlation,
              caption: "Each vector's correlation with its match in the map without the chosen variables."}

outputs:
  agreement.csv: agreement.pairs
  summary.csv: agreement.summary
  eigenvectors.csv: full.vectors
  eigenvectors_without.csv: agreement.aligned
  correlations.csv: before
  correlations_without.csv: after
  with.png: with
  without.png: without
  left_out.png: own

report:
  The maps: [with, without, own]
  How well the vectors agree: [bars, agreement.pairs]
  Correlations with the chosen variables, before and after: [before, after]
