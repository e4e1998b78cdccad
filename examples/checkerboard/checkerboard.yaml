wardflow: 1
title: Checkerboards
about: >
  Four patterns of complete segregation, after Harris (2017). The index of dissimilarity is 1 for
  all of them, while the variance moves up the levels as the squares grow. Each of the last three
  has one stray cell, as in the paper.

steps:
  cells:  {use: read.table, path: cells.csv, id: cell}
  board:  {use: read.shapes, path: cells.geojson, id: cell}
  blocks: {use: segregation.hierarchy, data: cells, levels: [2x2, 4x4, 8x8]}

  index_1: {use: segregation.index, data: cells, y: white_1, x: black_1}
  index_2: {use: segregation.index, data: cells, y: white_2, x: black_2}
  index_4: {use: segregation.index, data: cells, y: white_4, x: black_4}
  index_8: {use: segregation.index, data: cells, y: white_8, x: black_8}

  fit_1: {use: segregation.multilevel, data: cells, y: white_1, x: black_1, hierarchy: blocks}
  fit_2: {use: segregation.multilevel, data: cells, y: white_2, x: black_2, hierarchy: blocks}
  fit_4: {use: segregation.multilevel, data: cells, y: white_4, x: black_4, hierarchy: blocks}
  fit_8: {use: segregation.multilevel, data: cells, y: white_8, x: black_8, hierarchy: blocks}

  patterns: {use: figure.map, shapes: board, data: cells, columns: black_*, across: 4,
             palette: categorical, colours: ["1=#222222", "0=#f0f0f0"],
             title: "Squares of 1, 2, 4 and 8 cells a side"}

outputs:
  patterns.png: patterns
  index-1.csv: index_1
  index-2.csv: index_2
  index-4.csv: index_4
  index-8.csv: index_8
  levels-1.csv: fit_1.levels
  levels-2.csv: fit_2.levels
  levels-4.csv: fit_4.levels
  levels-8.csv: fit_8.levels

report:
  The patterns: [patterns]
  Single cells: [index_1, fit_1.levels]
  Squares of 2 x 2: [index_2, fit_2.levels]
  Squares of 4 x 4: [index_4, fit_4.levels]
  Squares of 8 x 8: [index_8, fit_8.levels]
