wardflow: 1
title: k-means beside SKATER
about: >
  One city in the same number of classes, twice. k-means looks only at the variables, so it fits
  them better. SKATER keeps each class in one piece, so fewer neighbours fall in different classes.

params:
  data: {type: file, default: city/census.csv, help: "One row an area."}
  denominators: {type: file, default: city/denominators.csv, help: "A table of variable, denominator."}
  boundaries: {type: file, default: city/boundaries.geojson, help: "Polygons of the areas."}
  count: {default: 8, help: "The number of classes, and of regions."}

steps:
  census:       {use: read.table, path: $data}
  percent:      {use: parts/variables, data: census, denominators: $denominators}
  scaled:       {use: standardise.zscore, data: percent}
  shapes:       {use: read.shapes, path: $boundaries}
  touching:     {use: weights.contiguity, shapes: shapes}
  kmeans:       {use: cluster.kmeans, data: scaled, k: $count, name: kmeans}
  skater:       {use: regions.skater, data: scaled, graph: touching, count: $count}
  kmeans_fit:   {use: classes.diagnose, data: scaled, classes: kmeans}
  skater_fit:   {use: classes.diagnose, data: scaled, classes: skater}
  fit:          {use: table.stack, tables: [kmeans_fit.levels, skater_fit.levels]}
  kmeans_joins: {use: autocorrelation.joins, data: kmeans, graph: touching}
  skater_joins: {use: autocorrelation.joins, data: skater, graph: touching}
  agreement:    {use: compare.classes, a: kmeans, b: skater}
  both:         {use: table.join, tables: [kmeans, skater]}
  kmeans_map:   {use: figure.map, shapes: shapes, data: kmeans, title: k-means}
  skater_map:   {use: figure.map, shapes: shapes, data: skater, title: SKATER}

outputs:
  classes.csv: both
  fit.csv: fit
  kmeans_joins.csv: kmeans_joins
  skater_joins.csv: skater_joins
  kmeans.png: kmeans_map
  skater.png: skater_map

report:
  The classes: [kmeans_map, skater_map, agreement]
  Fit: [fit]
  Spatial coherence of k-means: [kmeans_joins]
  Spatial coherence of SKATER: [skater_joins]
