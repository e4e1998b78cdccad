wardflow: 1
title: A saved diffusion map, applied to other areas
about: Colours areas from the model.json that diffusion-transfer saved, fitting nothing anew.

params:
  model: {type: file, help: "The saved map."}
  data: {type: file, help: "The areas to colour, with variables like the reference's."}
  id: {type: text, help: "Its id column, where the choice is not plain."}
  crosswalk: {type: file, help: "Two columns that pair the target's variable names with the reference's."}
  method: {choices: [nearest, nystrom], default: nearest, help: "Copy from the nearest reference area, or extend smoothly from several."}
  boundaries: {type: file, help: "Polygons or points of the target's areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}
  missing: {type: text, help: "What to do about missing values: drop_areas, drop_variables, mean, median or zero. By default, stop."}

steps:
  model:    {use: read.model, path: $model}
  target:   {use: read.table, path: $data, id: $id}
  names:    {use: read.table, path: $crosswalk, when: $crosswalk}
  transfer: {use: embedding.transfer, data: target, model: model, crosswalk: names, missing: $missing,
             method: $method}
  figures:  {use: parts/transfer-figures, transfer: transfer, boundaries: $boundaries, boundaries_id: $boundaries_id}

outputs:
  transfer.csv: transfer
  variables.csv: transfer.variables
  transfer.png: figures.maps

report:
  The target in the reference's colours: [figures.maps]
  How close the matches are: [figures.fit, figures.distances]
