wardflow: 1
title: Spatial weights
about: >
  Links the areas of a table by the first of these that is given: a file of neighbours, a distance
  band, a number of nearest areas, touching boundaries, or else the 8 nearest by coordinates.
  Set decay.use to another kernel for weights that fall with distance.

inputs:
  data: table

params:
  boundaries: {type: file, help: "Polygons or points of the areas."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}
  contiguity: {choices: [queen, rook, bishop], default: queen, help: "The contact that makes polygons neighbours."}
  snap: {type: number, help: "Boundaries this close touch."}
  neighbours: {type: file, help: "A GAL or GWT file, or a table of id pairs, each linking both ways."}
  within: {type: number, help: "Link the areas within this distance."}
  nearest: {type: integer, help: "Link each area to this many nearest."}
  coordinates: {type: list, help: "Two columns of the data. By default, the boundaries' centroids."}
  system: {type: text, help: "What the coordinates are, where that is not plain: plane or degrees."}
  order: {type: integer, help: "Also link neighbours of neighbours, up to this order."}
  islands: {type: text, help: "What to do with an area with no links: stop, drop or nearest. By default, keep it."}
  unmatched: {type: text, help: "drop leaves out areas that the boundaries or neighbours lack. By default, stop."}

steps:
  shapes:   {use: read.shapes, path: $boundaries, id: $boundaries_id, when: $boundaries}
  listed:   {use: read.weights, path: $neighbours, data: data, when: $neighbours}
  touching: {use: weights.contiguity, shapes: shapes, rule: $contiguity, snap: $snap, when: {nearest: ~}}
  placed:   {use: points.locate, data: data, coordinates: $coordinates, system: $system, when: $coordinates}
  centred:  {use: points.locate, data: data, shapes: shapes, system: $system, unmatched: $unmatched,
             when: $boundaries}
  distance: {use: distance.geodesic, shapes: {first: [placed, centred]}}
  decay:    {use: kernel.constant, distance: distance}
  band:     {use: threshold.cutoff, similarity: decay, within: $within, split: keep, when: $within}
  closest:  {use: threshold.top_k, similarity: decay, k: {first: [$nearest, 8]}, symmetry: none, split: keep}
  matched:  {use: weights.match, graph: {first: [listed, band, touching, closest]}, data: data,
             unmatched: $unmatched}
  wider:    {use: weights.order, graph: matched, order: $order, cumulative: true, when: $order}
  attached: {use: weights.standardise, graph: {first: [wider, matched]}, style: none, islands: nearest,
             distance: distance, when: {islands: nearest}}
  treated:  {use: weights.standardise, graph: {first: [wider, matched]}, style: none, islands: $islands,
             when: $islands}
  rest:     {use: weights.match, graph: treated, data: matched.data, unmatched: drop, when: {islands: drop}}

results:
  graph: {first: [attached, treated, wider, matched]}
  data: {first: [rest.data, matched.data]}
  shapes: shapes
  points: {first: [placed, centred]}
