wardflow: 1
title: Areas classified by their diffusion coordinates
about: >
  k-means on the first eigenvectors of the made-up city's diffusion map. The classes are then
  described in the census's own variables.

params:
  k: {default: 4, help: "The number of classes."}

steps:
  census:    {use: read.table, path: city/census.csv}
  percent:   {use: parts/variables, data: census, denominators: city/denominators.csv}
  map:       {use: diffusion-map, data: city/census.csv, denominators: city/denominators.csv, dimensions: 3}
  types:     {use: cluster.kmeans, data: map.vectors, k: $k}
  described: {use: parts/class-report, data: map.vectors, values: percent, classes: types,
              boundaries: city/boundaries.geojson}

outputs:
  classes.csv: described.areas
  portraits.csv: described.portraits
  classes.png: described.map

report:
  The classes: [described.map, described.portraits, described.bars]
