wardflow: 1
title: Diffusion map by ranks
about: >
  The national study of England and Wales: links areas by the correlation of their ranks, then says
  what each eigenvector follows and in which regions it is concentrated.

params:
  data: {type: file, help: "One row an area, one column a variable. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  columns: {type: list, help: "The variables to use, as names or patterns. By default, all numbers."}
  exclude: {type: list, help: "Variables to leave out."}
  denominators: {type: file, help: "A table of variable, denominator that chooses the variables and makes them percentages."}
  missing: {type: text, help: "What to do about missing values: drop_areas, drop_variables, mean, median or zero. By default, stop."}
  k: {default: 10, help: "Links that each area keeps."}
  dimensions: {default: 10, help: "Eigenvectors to find."}
  orient: {type: list, help: "A variable that ev1 should rise with, then one for ev2, and so on."}
  labels: {type: file, help: "A table that gives the variables readable names."}
  lookup: {type: file, help: "A table that places each area in a region."}
  region: {type: text, help: "The lookup's column of regions."}
  boundaries: {type: file, help: "Polygons or points of the areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}

steps:
  census:       {use: read.table, path: $data, id: $id, labels: $labels}
  variables:    {use: parts/variables, data: census, columns: $columns, exclude: $exclude,
                 denominators: $denominators, missing: $missing, units: as_given}
  distance:     {use: distance.spearman, data: variables}
  similarity:   {use: kernel.linear, distance: distance}
  network:      {use: threshold.top_k, similarity: similarity, k: $k}
  laplacian:    {use: laplacian.random_walk, graph: network}
  spectrum:     {use: eigen.subspace, laplacian: laplacian, count: $dimensions}
  oriented:     {use: embedding.orient, vectors: spectrum, data: variables, by: $orient, when: $orient}
  correlations: {use: embedding.correlate, data: variables, vectors: {first: [oriented, spectrum]}}
  extremes:     {use: embedding.describe, correlations: correlations}
  places:       {use: read.table, path: $lookup, when: $lookup}
  localisation: {use: embedding.localise, vectors: spectrum, lookup: places, region: $region}
  figures:      {use: parts/vector-figures, vectors: {first: [oriented, spectrum]},
                 correlations: correlations, boundaries: $boundaries, boundaries_id: $boundaries_id}
  regions:      {use: figure.bar, data: localisation.by_region, extremes: 5, free_scales: true,
                 x_label: LIPR, when: $lookup,
                 caption: "A high LIPR means that a few of the region's areas stand out on the vector."}

results:
  vectors: {first: [oriented, spectrum]}
  values: spectrum.values
  correlations: correlations
  graph: network
  similarity: similarity

outputs:
  eigenvectors.csv: {from: {first: [oriented, spectrum]}}
  eigenvalues.csv: spectrum.values
  correlations.csv: correlations
  extremes.csv: extremes
  ipr.csv: localisation.ipr
  localisation.csv: localisation
  eigenvectors.png: figures.maps

report:
  What each eigenvector follows: [figures.meanings]
  Where each is concentrated: [localisation.ipr, regions]
  Eigenvalues: [spectrum.values]
