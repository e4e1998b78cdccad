wardflow: 1
title: Choosing k for a diffusion map
about: >
  For each k, from one neighbour search: whether the network is connected, and how well its degrees
  fit a power law, which is how the national study chose k.

params:
  data: {type: file, help: "One row an area, one column a variable. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  columns: {type: list, help: "The variables to use, as names or patterns. By default, all numbers."}
  exclude: {type: list, help: "Variables to leave out."}
  denominators: {type: file, help: "A table of variable, denominator that chooses the variables and makes them percentages."}
  missing: {type: text, help: "What to do about missing values: drop_areas, drop_variables, mean, median or zero. By default, stop."}
  from: {default: 1, help: "The smallest k to try."}
  to: {default: 20, help: "The largest k to try."}
  ranks: {type: flag, default: false, help: "Use the similarity of diffusion-map-ranks, not that of diffusion-map."}

steps:
  map:        {use: diffusion-map, data: $data, id: $id, columns: $columns, exclude: $exclude,
               denominators: $denominators, missing: $missing}
  ranked:     {use: diffusion-map-ranks, data: $data, id: $id, columns: $columns, exclude: $exclude,
               denominators: $denominators, missing: $missing, when: $ranks}
  choices:    {use: degrees.by_k, similarity: {first: [ranked.similarity, map.similarity]}, from: $from, to: $to}
  components: {use: figure.line, data: choices, x: k, y: components, log_y: true,
               caption: "A diffusion map needs the network in one piece."}
  fit:        {use: figure.line, data: choices, x: k, y: ks, from_zero: true, y_label: KS distance,
               title: Distance of the degrees from a power law,
               caption: "The lower, the closer the tail of the degrees is to a power law."}
  tails:      {use: figure.line, data: choices.distribution, x: degree, y: share_at_least, colour: k,
               log_x: true, log_y: true, y_label: Share of areas with at least this degree,
               title: Degrees for each k, caption: "A power law would be a straight line."}

outputs:
  choices.csv: choices
  degrees.csv: choices.distribution
  choices.png: fit
  degrees.png: tails

report:
  Each k: [components, fit, choices]
  Degrees: [tails]
