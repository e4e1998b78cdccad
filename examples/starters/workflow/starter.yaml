wardflow: 1
title: starter
about: Puts every variable of a table on one scale.

params:
  data: {type: file, help: "One row an area, one column a variable."}
  id: {type: text, help: "The id column, where the choice is not plain."}

steps:
  census: {use: read.table, path: $data, id: $id}
  scaled: {use: standardise.zscore, data: census}

results:
  data: scaled

outputs:
  scaled.csv: scaled
