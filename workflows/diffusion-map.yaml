wardflow: 1
title: Diffusion map
about: >
  Finds the few hidden variables that best span a table of areas, by the six steps of
  Barter and Gross (2019).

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
  boundaries: {type: file, help: "Polygons or points of the areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}

steps:
  census:       {use: read.table, path: $data, id: $id, labels: $labels}
  variables:    {use: parts/variables, data: census, columns: $columns, exclude: $exclude,
                 denominators: $denominators, missing: $missing, units: as_given}
  scaled:       {use: standardise.zscore, data: variables}
  distance:     {use: distance.euclidean, data: scaled}
  similarity:   {use: kernel.inverse, distance: distance}
  network:      {use: threshold.top_k, similarity: similarity, k: $k}
  laplacian:    {use: laplacian.random_walk, graph: network}
  spectrum:     {use: eigen.subspace, laplacian: laplacian, count: $dimensions}
  correlations: {use: embedding.correlate, data: variables, vectors: spectrum.vectors}
  figures:      {use: parts/vector-figures, vectors: spectrum.vectors, correlations: correlations,
                 boundaries: $boundaries, boundaries_id: $boundaries_id}
  scree:        {use: figure.line, data: spectrum.values, y: eigenvalue, from_zero: true,
                 caption: "The smaller its eigenvalue, the more of the network a vector spans."}

results:
  vectors: spectrum.vectors
  values: spectrum.values
  correlations: correlations
  graph: network
  variables: variables
  similarity: similarity
  laplacian: laplacian

outputs:
  eigenvectors.csv: spectrum.vectors
  eigenvalues.csv: spectrum.values
  correlations.csv: correlations
  eigenvectors.png: figures.maps

report:
  What each eigenvector follows: [figures.meanings]
  Eigenvalues: [scree, spectrum.values]
