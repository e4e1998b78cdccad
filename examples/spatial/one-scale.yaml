wardflow: 1
title: One analysis at one scale
about: Sums counts up to larger areas, makes them rates, and regresses one rate on another.

inputs:
  counts: table
  lookup: table
  denominators: table

params:
  level: {type: text, help: "The lookup's column of larger areas. By default, the areas stay as they are."}
  y: {type: text, help: "The response."}
  x: {type: text, help: "The predictor."}
  coordinates: {type: list, help: "Two columns of the lookup."}

steps:
  summed:  {use: table.aggregate, data: counts, lookup: lookup, by: $level, when: $level}
  centres: {use: table.aggregate, data: lookup, by: $level, method: mean, when: $level}
  rates:   {use: table.percentages, data: {first: [summed, counts]}, denominators: denominators}
  weights: {use: parts/weights, data: {first: [centres, lookup]}, coordinates: $coordinates, nearest: 6}
  linear:  {use: regression.ols, data: rates, y: $y, x: $x, graph: weights.graph}
  slope:   {use: table.select, data: linear, columns: estimate}
  terms:   {use: table.rename, data: slope, names: [estimate = value]}
  stacked: {use: table.stack, tables: [linear.summary, terms]}
  plot:    {use: figure.scatter, data: rates, x: $x, y: $y, trend: true, title: $level}

results:
  measures: stacked
  plot: plot
