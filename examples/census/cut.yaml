wardflow: 1
title: Cut a place out of national tables

params:
  data: {type: file, help: "The national tables, which are joined by id."}
  lookup: {type: file, help: "A table that places each area."}
  column: {type: text, default: LAD21CD, help: "The lookup's column to choose by."}
  keep: {type: list, help: "The values of that column to keep."}

steps:
  census: {use: read.table, path: $data}
  lookup: {use: read.table, path: $lookup}
  place:  {use: table.filter, data: census, lookup: lookup, column: $column, keep: $keep}

outputs:
  counts.csv: place
