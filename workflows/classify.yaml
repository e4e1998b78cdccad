wardflow: 1
title: Areas assigned to a saved classification
about: >
  Passes new areas, or a new census, through the denominators, scaling and centres that ons-wards,
  ons-districts or oac saved. Nothing is fitted anew.

params:
  data: {type: file, help: "One row an area, one column a variable. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  labels: {type: file, help: "A table that gives the variables readable names."}
  model: {type: file, help: "The model.json of an earlier run."}
  crosswalk: {type: file, help: "A table of two columns: each variable's name in the data and in the model."}
  units: {type: text, help: "as_given lets what looks like counts into a model that was fitted to rates."}
  similar: {type: integer, help: "List this many most similar areas for each area."}
  boundaries: {type: file, help: "Polygons or points of the areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}

steps:
  census:    {use: read.table, path: $data, id: $id, labels: $labels}
  pairs:     {use: read.table, path: $crosswalk, when: $crosswalk}
  renamed:   {use: table.rename, data: census, crosswalk: pairs, when: $crosswalk}
  saved:     {use: read.model, path: $model}
  assigned:  {use: model.apply, model: saved, data: {first: [renamed, census]}, units: $units}
  described: {use: parts/class-report, data: assigned.input, values: assigned.variables,
              classes: assigned.classes, similar: $similar, boundaries: $boundaries,
              boundaries_id: $boundaries_id}

results:
  classes: assigned.classes
  profiles: described.profiles

outputs:
  classes.csv: assigned.data
  profiles.csv: described.profiles
  portraits.csv: described.portraits
  sizes.csv: described.sizes
  levels.csv: described.levels
  similar.csv: described.similar
  classes.png: described.map
  radar.png: described.radar

report:
  The classes: [described.map, described.levels, described.portraits]
  Profiles: [described.radar, described.bars]
  Fit: [described.sizes, described.silhouettes]
