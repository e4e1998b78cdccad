wardflow: 1
title: Variogram and interpolation
about: >
  Measures how values differ with distance, fits the usual variogram models, and predicts at other
  places by inverse-distance weighting.

params:
  data: {type: file, help: "One row a point or an area. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  variable: {type: text, help: "The column to study."}
  coordinates: {type: list, help: "Two columns, east then north. By default, the boundaries' centroids."}
  system: {type: text, help: "What the coordinates are, where that is not plain: plane or degrees."}
  boundaries: {type: file, help: "Polygons or points of the areas."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}
  missing: {type: text, help: "drop_areas leaves out areas with a missing value. By default, stop."}
  unmatched: {type: text, help: "drop leaves out areas that the boundaries lack. By default, stop."}
  at: {type: file, help: "A table of places, with the same coordinate columns. By default, a grid."}
  at_coordinates: {type: list, help: "Its coordinate columns, if they have other names."}
  spacing: {type: number, help: "Of the grid. By default, a hundredth of its longer side."}
  bins: {type: integer, help: "Bins of the variogram. By default, 15."}
  cutoff: {type: number, help: "Where they end. By default, a third of the bounding box's diagonal."}
  edges: {type: list, help: "Or the edges of the bins."}
  power: {default: 2.0, help: "How fast weight falls with distance."}
  nearest: {type: integer, help: "Predict from only this many points. By default, all."}
  extras: {type: flag, help: "Also write each point's leave-one-out prediction, and the errors."}

steps:
  census:    {use: read.table, path: $data, id: $id}
  shapes:    {use: read.shapes, path: $boundaries, id: $boundaries_id, when: $boundaries}
  used:      {use: table.select, data: census, columns: [$variable, $coordinates], when: $missing}
  complete:  {use: table.missing, data: used, policy: $missing}
  points:    {use: points.locate, data: {first: [complete, census]}, coordinates: $coordinates,
              shapes: shapes, system: $system, unmatched: $unmatched}
  variogram: {use: interpolation.variogram, points: points, variable: $variable, bins: $bins,
              cutoff: $cutoff, edges: $edges}
  models:    {use: interpolation.fit, variogram: variogram}
  targets:   {use: read.table, path: $at, when: $at}
  places:    {use: points.locate, data: targets, coordinates: {first: [$at_coordinates, $coordinates]},
              like: points, when: $at}
  grid:      {use: points.grid, shapes: points, spacing: $spacing, when: {at: ~}}
  idw:       {use: interpolation.idw, points: points, variable: $variable, at: {first: [places, grid]},
              power: $power, nearest: $nearest}
  placed:    {use: table.join, tables: [places.coordinates, grid.coordinates, idw]}
  left_out:  {use: interpolation.idw, points: points, variable: $variable, power: $power, nearest: $nearest}
  plot:
    use: figure.scatter
    data: variogram
    x: distance
    y: gamma
    curve: models.curves
    curve_y: [spherical, exponential, gaussian]
    from_zero: true
    x_label: Distance
    y_label: Semivariance
    title: Variogram
    caption: Where the curve levels off, values are no more alike than any two on the map.
  observed:  {use: figure.map, shapes: {first: [shapes, points]}, data: points.data, columns: $variable}
  surface:   {use: figure.map, shapes: {first: [places, grid.cells]}, data: idw, breaks: continuous,
              title: Predictions}
  accuracy:  {use: figure.scatter, data: left_out, x: observed, y: prediction, diagonal: true,
              title: Each point predicted from the others}

results:
  predictions: idw
  variogram: variogram
  models: models

outputs:
  variogram.csv: variogram
  models.csv: models
  predictions.csv: placed
  leave_one_out.csv: {from: left_out, when: $extras}
  errors.csv: {from: left_out.summary, when: $extras}
  variogram.png: plot
  predictions.png: surface

report:
  How values differ with distance: [observed, plot, models]
  Predictions: [surface]
  Leave-one-out error: [accuracy, left_out.summary]
