wardflow: 1
title: The effect of the areal unit
about: >
  Repeats one analysis of the same people at three scales. Whatever differs between the columns
  comes from the choice of areas alone. The defaults are for output areas, LSOAs and MSOAs of 2021.

params:
  data: {type: file, help: "Counts for the smallest areas."}
  lookup: {type: file, help: "Each one's larger areas and coordinates."}
  denominators: {type: file, default: rates.csv, help: "The totals that make y and x percentages."}
  y: {default: ts0540008, help: "The response. By default, households renting from the council."}
  x: {default: ts0450002, help: "The predictor. By default, households with no car."}
  medium: {default: LSOA21CD, help: "The lookup's column of middle-sized areas."}
  large: {default: MSOA21CD, help: "Its column of large areas."}
  coordinates: {type: list, default: [easting, northing], help: "Its coordinates."}

steps:
  counts: {use: read.table, path: $data}
  lookup: {use: read.table, path: $lookup}
  totals: {use: read.table, path: $denominators}
  small:  {use: ./one-scale.yaml, counts: counts, lookup: lookup, denominators: totals, y: $y, x: $x,
           coordinates: $coordinates}
  medium: {use: ./one-scale.yaml, counts: counts, lookup: lookup, denominators: totals, y: $y, x: $x,
           coordinates: $coordinates, level: $medium}
  large:  {use: ./one-scale.yaml, counts: counts, lookup: lookup, denominators: totals, y: $y, x: $x,
           coordinates: $coordinates, level: $large}
  first:  {use: table.rename, data: small.measures, names: [value = small]}
  second: {use: table.rename, data: medium.measures, names: [value = medium]}
  third:  {use: table.rename, data: large.measures, names: [value = large]}
  scales: {use: table.join, tables: [first, second, third]}

outputs:
  scales.csv: scales

report:
  The same people at three scales: [scales, small.plot, medium.plot, large.plot]
