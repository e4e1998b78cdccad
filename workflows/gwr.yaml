wardflow: 1
title: Geographically weighted regression
about: >
  Fits one regression for the whole map, then one around each area, to show where a relationship
  changes (Fotheringham, Brunsdon and Charlton 2002).

params:
  data: {type: file, help: "One row an area. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  y: {type: text, help: "The response."}
  x: {type: list, help: "The predictors, as names or patterns."}
  coordinates: {type: list, help: "Two columns, east then north. By default, the boundaries' centroids."}
  system: {type: text, help: "What the coordinates are, where that is not plain: plane or degrees."}
  boundaries: {type: file, help: "Polygons or points of the areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}
  missing: {type: text, help: "drop_areas leaves out areas with a missing value. By default, stop."}
  unmatched: {type: text, help: "drop leaves out areas that the boundaries lack. By default, stop."}
  bandwidth: {type: number, help: "Neighbours, the area itself included; or a distance, if fixed. By default, searched for."}
  fixed: {type: flag, help: "Make the bandwidth one distance everywhere."}
  kernel: {choices: [bisquare, gaussian], default: bisquare, help: "How weight falls with distance."}
  criterion: {choices: [aicc, cv], default: aicc, help: "What the search minimises."}
  largest: {type: number, help: "The widest bandwidth to try."}
  study: {type: file, help: "A table of the areas to report. The rest are a buffer, and only inform."}

steps:
  census:   {use: read.table, path: $data, id: $id}
  shapes:   {use: read.shapes, path: $boundaries, id: $boundaries_id, when: $boundaries}
  inside:   {use: read.table, path: $study, when: $study}
  used:     {use: table.select, data: census, columns: [$y, $x, $coordinates], when: $missing}
  complete: {use: table.missing, data: used, policy: $missing}
  points:   {use: points.locate, data: {first: [complete, census]}, coordinates: $coordinates,
             shapes: shapes, system: $system, unmatched: $unmatched}
  global:   {use: regression.ols, data: points.data, y: $y, x: $x}
  local:    {use: regression.gwr, points: points, y: $y, x: $x, bandwidth: $bandwidth, fixed: $fixed,
             kernel: $kernel, criterion: $criterion, largest: $largest, study: inside}
  search:   {use: figure.line, data: local.search, x: bandwidth, y: score, log_x: true,
             title: The search for a bandwidth, when: {bandwidth: ~}}
  maps:     {use: figure.map, shapes: {first: [shapes, points]}, data: local, palette: diverging,
             title: Local coefficients}
  strength: {use: figure.map, shapes: {first: [shapes, points]}, data: local.local, columns: [t_*],
             palette: diverging, title: Local t values,
             caption: "These do not allow for the number of fits, so ask for well beyond 2."}
  quality:  {use: figure.map, shapes: {first: [shapes, points]}, data: local.local,
             columns: [r_squared, condition], palette: sequential, title: How far to trust each fit,
             caption: "Above a condition number of about 30, the predictors are hard to tell apart."}

results:
  coefficients: local
  local: local.local
  fit: local.fit

outputs:
  coefficients.csv: local
  fit.csv: local.fit
  local.csv: local.local
  global.csv: global
  coefficients.png: maps

report:
  One regression for the whole map: [global, global.summary]
  Local regressions: [local.fit, search, maps, strength, quality]
