wardflow: 1
title: One of each kind of figure

steps:
  census:     {use: read.table, path: city/census.csv}
  areas:      {use: read.table, path: city/areas.csv}
  boundaries: {use: read.shapes, path: city/boundaries.geojson}
  analysis:   {use: diffusion-map, data: city/census.csv, denominators: city/denominators.csv}

  demo:       {use: figure.map, shapes: boundaries, data: analysis.vectors, columns: [ev1, ev2],
               beside: analysis.correlations, beside_label: Correlation}
  students:   {use: figure.map, shapes: boundaries, data: census, columns: students, breaks: equal,
               lookup: areas, zoom: [Northwest], title: Students in the north-west, width: 252}
  districts:  {use: figure.map, data: areas, coordinates: [x, y], columns: district, width: 252}
  cloud:      {use: figure.scatter, data: census, x: social_rented, y: no_car, colour: students,
               trend: true}
  scree:      {use: figure.line, data: analysis.values, y: eigenvalue, log_y: true}
  follows:    {use: figure.bar, data: analysis.correlations, columns: [ev1, ev2], extremes: 5}
  spread:     {use: figure.histogram, data: census, columns: [students, owned]}
  grid:       {use: figure.heatmap, data: analysis.correlations}

outputs:
  demo.png: {from: demo, dpi: 100}
  students.pdf: students
  cloud.svg: cloud

report:
  Maps: [demo, students, districts]
  Charts: [cloud, scree, follows, spread, grid]
