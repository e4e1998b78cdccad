wardflow: 1
title: Figures of a transferred map

inputs:
  transfer: table

params:
  boundaries: {type: file, help: "Polygons or points of the areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}

steps:
  shapes:    {use: read.shapes, path: $boundaries, id: $boundaries_id, when: $boundaries}
  maps:      {use: figure.map, shapes: shapes, data: transfer, columns: [ev*], palette: diverging,
              title: Transferred eigenvectors, when: $boundaries}
  fit:       {use: figure.map, shapes: shapes, data: transfer, columns: distance, palette: sequential,
              when: $boundaries, caption: "Where the distance is large, the reference has no area like this one."}
  distances: {use: figure.histogram, data: transfer, columns: distance,
              caption: "The distance from each area to its match, in the reference's standard deviations."}

results:
  maps: maps
  fit: fit
  distances: distances
