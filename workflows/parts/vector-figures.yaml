wardflow: 1
title: Figures of eigenvectors
about: >
  Draws each vector's map beside the variables that it follows most and least, or without
  boundaries the variables alone. The maps result is absent without boundaries.

inputs:
  vectors: table
  correlations: table

params:
  boundaries: {type: file, help: "Polygons or points of the areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}

steps:
  shapes: {use: read.shapes, path: $boundaries, id: $boundaries_id, when: $boundaries}
  maps:   {use: figure.map, shapes: shapes, data: vectors, columns: [ev*], palette: diverging,
           title: Eigenvectors, when: $boundaries}
  meanings:
    use: figure.map
    when: $boundaries
    shapes: shapes
    data: vectors
    columns: [ev*]
    palette: diverging
    beside: correlations
    beside_label: Correlation
    width: 540
    caption: >
      Each vector's map, beside the variables that it follows most and least. Blue areas are high in
      the variables with blue bars. A vector's sign is arbitrary.
  variables:
    use: figure.bar
    data: correlations
    extremes: 4
    width: 540
    caption: >
      The variables that each vector follows most and least, by their correlation with it. A vector's
      sign is arbitrary. Give boundaries to see maps.

results:
  meanings: {first: [meanings, variables]}
  maps: maps
  shapes: shapes
