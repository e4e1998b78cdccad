wardflow: 1
title: The steps that each operation's example builds on

steps:
  census:     {use: read.table, path: city/census.csv}
  areas:      {use: read.table, path: city/areas.csv}
  boundaries: {use: read.shapes, path: city/boundaries.geojson}
  centres:    {use: points.locate, data: areas, coordinates: [x, y]}
  touching:   {use: weights.contiguity, shapes: boundaries}
  scaled:     {use: standardise.zscore, data: census}
  distance:   {use: distance.euclidean, data: scaled}
  similarity: {use: kernel.inverse, distance: distance}
  network:    {use: threshold.top_k, similarity: similarity}
  laplacian:  {use: laplacian.random_walk, graph: network}
  spectrum:   {use: eigen.arpack, laplacian: laplacian}
  eigenvalue_chart: {use: figure.line, data: spectrum.values, y: eigenvalue}

outputs:
  eigenvalues.csv: spectrum.values
