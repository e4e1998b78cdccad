wardflow: 1
title: Density clusters
about: >
  Finds where points crowd together, and leaves the rest as noise, by HDBSCAN (Campello and others
  2015) or DBSCAN (Ester and others 1996).

params:
  data: {type: file, help: "One row a point or an area. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  coordinates: {type: list, help: "Two columns, such as x,y or lon,lat. By default, the boundaries' centroids."}
  system: {type: text, help: "What the coordinates are, where that is not plain: plane or degrees."}
  columns: {type: list, help: "Or cluster by these columns as they are, such as ev*. Coordinates then serve the map."}
  method: {choices: [hdbscan, dbscan], default: hdbscan, help: "How the clusters are found."}
  eps: {type: number, help: "For dbscan: the radius, in metres for longitude and latitude. See the k-distance plot of an hdbscan run."}
  min_points: {default: 5, help: "The points, itself included, that make a point's surroundings dense."}
  min_cluster_size: {default: 5, help: "For hdbscan: the fewest points in a cluster."}
  selection: {choices: [excess_of_mass, leaf], default: excess_of_mass, help: "For hdbscan: the most stable branches, or the tips of the tree."}
  boundaries: {type: file, help: "Polygons or points of the areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}
  unmatched: {type: text, help: "drop leaves out areas that the boundaries lack. By default, stop."}

steps:
  census:  {use: read.table, path: $data, id: $id}
  shapes:  {use: read.shapes, path: $boundaries, id: $boundaries_id, when: $boundaries}
  placed:  {use: points.locate, data: census, coordinates: $coordinates, system: $system, when: $coordinates}
  centred: {use: points.locate, data: census, shapes: shapes, system: $system, unmatched: $unmatched,
            when: {columns: ~}}
  chosen:  {use: table.variables, data: census, columns: $columns, units: as_given, when: $columns}
  unlike:  {use: distance.euclidean, data: chosen}
  apart:   {use: distance.geodesic, shapes: {first: [placed, centred]}}
  dbscan:  {use: density.dbscan, distance: {first: [unlike, apart]}, min_points: $min_points, eps: $eps,
            when: {method: dbscan}}
  hdbscan: {use: density.hdbscan, distance: {first: [unlike, apart]}, min_points: $min_points,
            min_cluster_size: $min_cluster_size, selection: $selection, when: {method: hdbscan}}
  reach:   {use: density.k_distance, distance: {first: [unlike, apart]}, min_points: $min_points}
  curve:   {use: figure.line, data: reach, x: percent, y: eps, log_y: true, title: k-distance,
            x_label: Percentage of points that are cores,
            caption: "A good eps for DBSCAN lies where the curve turns upwards, as clusters give way to noise."}
  marked:  {use: figure.line, data: reach, x: percent, y: eps, log_y: true, title: k-distance, y_lines: $eps,
            x_label: Percentage of points that are cores, when: {method: dbscan},
            caption: "The dashed line is this run's eps. A good one lies where the curve turns upwards."}
  icicles: {use: figure.condensed_tree, branches: hdbscan.branches, areas: hdbscan.areas, title: Condensed tree,
            caption: "Going down, the density asked for rises. Branches lose points to noise, and part."}
  filled:  {use: figure.map, shapes: shapes, data: {first: [dbscan, hdbscan]}, missing: Noise,
            title: Density clusters, when: $boundaries}
  dotted:  {use: figure.map, shapes: placed, data: {first: [dbscan, hdbscan]}, missing: Noise,
            title: Density clusters, when: $coordinates}
  scores:  {use: figure.histogram, data: hdbscan.areas, columns: [strength, outlier]}

results:
  classes: {first: [dbscan, hdbscan]}
  areas: {first: [dbscan.areas, hdbscan.areas]}

outputs:
  classes.csv: {first: [dbscan.areas, hdbscan.areas]}
  tree.csv: hdbscan.branches
  classes.png: {first: [filled, dotted]}
  tree.png: icicles
  k_distance.png: {first: [marked, curve]}

report:
  The clusters: [{first: [filled, dotted]}]
  How they were chosen: [icicles, scores]
  Choosing eps: [{first: [marked, curve]}]
