wardflow: 1
title: Diffusion map, transferred to other areas
about: >
  Fits a diffusion map to one place, and colours a second by each area's most similar area in the
  first, as Barter and Gross (2019) colour Edinburgh from Bristol. Saves the map for diffusion-apply.

params:
  data: {type: file, help: "One row an area, one column a variable. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  columns: {type: list, help: "The variables to use, as names or patterns. By default, all numbers."}
  exclude: {type: list, help: "Variables to leave out."}
  denominators: {type: file, help: "A table of variable, denominator that chooses the variables and makes them percentages."}
  missing: {type: text, help: "What to do about missing values: drop_areas, drop_variables, mean, median or zero. By default, stop."}
  labels: {type: file, help: "A table that gives the variables readable names."}
  k: {default: 10, help: "Links that each area keeps."}
  dimensions: {default: 10, help: "Eigenvectors to find."}
  orient: {type: list, help: "A variable that ev1 should rise with, then one for ev2, and so on."}
  target: {type: file, help: "The areas to colour, with variables like the reference's. Without them, the map is only saved."}
  target_id: {type: text, help: "Its id column, where the choice is not plain."}
  crosswalk: {type: file, help: "Two columns that pair the target's variable names with the reference's."}
  method: {choices: [nearest, nystrom], default: nearest, help: "Copy from the nearest reference area, or extend smoothly from several."}
  boundaries: {type: file, help: "Polygons or points of the target's areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}

steps:
  map:      {use: diffusion-map, data: $data, id: $id, columns: $columns, exclude: $exclude,
             denominators: $denominators, missing: $missing, labels: $labels, k: $k,
             dimensions: $dimensions}
  oriented: {use: embedding.orient, vectors: map.vectors, data: map.variables, by: $orient, when: $orient}
  totals:   {use: read.table, path: $denominators, id: variable, when: $denominators}
  model:    {use: embedding.fit, reference: map.variables, vectors: {first: [oriented, map.vectors]},
             values: map.values, laplacian: map.laplacian, denominators: totals}
  target:   {use: read.table, path: $target, id: $target_id, when: $target}
  names:    {use: read.table, path: $crosswalk, when: $crosswalk}
  transfer: {use: embedding.transfer, data: target, model: model, crosswalk: names, missing: $missing,
             method: $method}
  figures:  {use: parts/transfer-figures, transfer: transfer, boundaries: $boundaries, boundaries_id: $boundaries_id}

outputs:
  transfer.csv: transfer
  variables.csv: transfer.variables
  eigenvectors.csv: {from: {first: [oriented, map.vectors]}}
  eigenvalues.csv: map.values
  model.json: model
  transfer.png: figures.maps

report:
  The target in the reference's colours: [figures.maps]
  How close the matches are: [figures.fit, figures.distances]
