wardflow: 1
title: Regions
about: >
  Divides a map into connected regions of similar areas, by SKATER (Assuncao and others 2006),
  REDCAP (Guo 2008) or Ward's method among adjoining clusters.

params:
  data: {type: file, help: "One row an area, one column a variable. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  labels: {type: file, help: "A table that gives the variables readable names."}
  columns: {type: list, help: "The variables to use, as names or patterns. By default, all numbers."}
  exclude: {type: list, help: "Variables to leave out."}
  denominators: {type: file, help: "A table of variable, denominator that chooses the variables and makes them percentages."}
  units: {type: text, help: "as_given takes counts as they are."}
  missing: {type: text, help: "What to do about missing values: drop_areas, drop_variables, mean, median or zero. By default, stop."}
  boundaries: {type: file, help: "Polygons of the areas, for neighbours and for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}
  contiguity: {choices: [queen, rook], default: queen, help: "The contact that makes polygons neighbours."}
  snap: {type: number, help: "Boundaries this close touch."}
  neighbours: {type: file, help: "Or a GAL or GWT file, or a table of id pairs, each linking both ways."}
  coordinates: {type: list, help: "Two columns, to place islands; with nothing else, each area adjoins its 8 nearest."}
  system: {type: text, help: "What the coordinates are, where that is not plain: plane or degrees."}
  islands: {type: text, help: "What to do with an area with no links: stop, drop or nearest. By default, it is a region."}
  unmatched: {type: text, help: "drop leaves out areas that the boundaries or neighbours lack. By default, stop."}
  count: {type: integer, help: "The number of regions. Each separate piece of the map takes one."}
  method: {choices: [skater, redcap, ward], default: skater, help: "How the regions are found."}
  linkage: {type: text, help: "For redcap: average, complete or ward. By default, ward."}
  min_areas: {type: integer, help: "The fewest areas in a region."}
  min_population: {type: number, help: "Or the fewest people."}
  population: {type: text, help: "The column of the data that counts those people."}
  refine: {type: flag, help: "Then move border areas while that lowers the sum of squares."}

steps:
  census:    {use: read.table, path: $data, id: $id, labels: $labels}
  weights:   {use: parts/weights, data: census, boundaries: $boundaries, boundaries_id: $boundaries_id,
              contiguity: $contiguity, snap: $snap, neighbours: $neighbours, coordinates: $coordinates,
              system: $system, islands: $islands, unmatched: $unmatched,
              listed.values: keep, listed.repeated: largest}
  unplaced:  {use: table.select, data: weights.data, exclude: $coordinates, when: $coordinates}
  variables: {use: parts/variables, data: {first: [unplaced, weights.data]}, columns: $columns,
              exclude: $exclude, denominators: $denominators, units: $units, missing: $missing}
  scaled:    {use: standardise.zscore, data: variables}
  skater:    {use: regions.skater, data: scaled, graph: weights.graph, count: $count, min_areas: $min_areas,
              min_population: $min_population, people: census, population: $population, when: {method: skater}}
  redcap:    {use: regions.redcap, data: scaled, graph: weights.graph, count: $count, min_areas: $min_areas,
              min_population: $min_population, people: census, population: $population, linkage: $linkage,
              when: {method: redcap}}
  ward:      {use: regions.ward, data: scaled, graph: weights.graph, count: $count, min_areas: $min_areas,
              min_population: $min_population, people: census, population: $population, when: {method: ward}}
  refined:   {use: regions.refine, data: scaled, graph: weights.graph, classes: {first: [skater, redcap, ward]},
              min_areas: $min_areas, min_population: $min_population, people: census,
              population: $population, when: $refine}
  described: {use: parts/class-report, data: scaled, values: variables,
              classes: {first: [refined, skater, redcap, ward]}}
  map:       {use: figure.map, shapes: weights.shapes, data: {first: [refined, skater, redcap, ward]},
              title: Regions, when: $boundaries}
  links:     {use: weights.summary, graph: weights.graph}

results:
  classes: {first: [refined, skater, redcap, ward]}
  profiles: described.profiles

outputs:
  classes.csv: {first: [refined, skater, redcap, ward]}
  profiles.csv: described.profiles
  sizes.csv: described.sizes
  fit.csv: described.levels
  classes.png: map

report:
  The regions: [map, described.levels, described.portraits]
  Profiles: [described.bars]
  Fit: [described.sizes]
  The links: [links]
