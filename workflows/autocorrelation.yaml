wardflow: 1
title: Spatial autocorrelation
about: >
  Tests whether neighbouring areas are alike in a variable, by Moran's I, and finds where its high
  and low values cluster, by Anselin's (1995) local indicators.

params:
  data: {type: file, help: "One row an area. Several files are joined by id."}
  id: {type: text, help: "The id column, where the choice is not plain."}
  variable: {type: text, help: "The column to study."}
  variables: {type: list, help: "Columns to give a global Moran's I, as names or patterns. By default, that one."}
  denominators: {type: file, help: "A table of variable, denominator that makes the variables percentages."}
  boundaries: {type: file, help: "Polygons of the areas, for neighbours and for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}
  contiguity: {choices: [queen, rook, bishop], default: queen, help: "The contact that makes polygons neighbours."}
  snap: {type: number, help: "Boundaries this close touch."}
  neighbours: {type: file, help: "Or a GAL or GWT file, or a table of id pairs, each linking both ways."}
  nearest: {type: integer, help: "Or link each area to this many nearest."}
  within: {type: number, help: "Or link the areas within this distance."}
  coordinates: {type: list, help: "Two columns, for those distances. By default, the boundaries' centroids."}
  system: {type: text, help: "What the coordinates are, where that is not plain: plane or degrees."}
  order: {type: integer, help: "Also link neighbours of neighbours, up to this order."}
  style: {choices: [row, binary, symmetric, none], default: row, help: "How to scale the weights."}
  islands: {type: text, help: "What to do with an area with no links: stop, drop or nearest. By default, keep an empty row."}
  missing: {type: text, help: "drop_areas leaves out areas with a missing value. By default, stop."}
  unmatched: {type: text, help: "drop leaves out areas that the boundaries or neighbours lack. By default, stop."}
  study: {type: file, help: "A table of the areas to report. The rest are a buffer, and only inform."}
  permutations: {default: 999, help: "Random arrangements to compare with."}
  seed: {default: 1, help: "Chooses the arrangements."}
  extras: {type: flag, help: "Also write Geary's C, Gi*, the correlogram, the weights and the edge areas."}

steps:
  census:  {use: read.table, path: $data, id: $id}
  totals:  {use: read.table, path: $denominators, when: $denominators}
  inside:  {use: read.table, path: $study, when: $study}
  percent: {use: table.percentages, data: census, denominators: totals}
  chosen:  {use: table.select, data: {first: [percent, census]}, columns: [$variable, $variables]}
  places:  {use: table.select, data: census, columns: $coordinates, when: $coordinates}
  used:    {use: table.join, tables: [chosen, places]}
  whole:   {use: table.missing, data: used, policy: $missing, when: $missing}
  weights: {use: parts/weights, data: {first: [whole, used]},
            boundaries: $boundaries, boundaries_id: $boundaries_id,
            contiguity: $contiguity, snap: $snap, neighbours: $neighbours, nearest: $nearest,
            within: $within, coordinates: $coordinates, system: $system, order: $order,
            islands: $islands, unmatched: $unmatched}
  links:   {use: weights.summary, graph: weights.graph}
  edge:    {use: weights.edge, shapes: weights.shapes, study: {first: [inside, weights.data]}, snap: $snap,
            when: {nearest: ~, within: ~, neighbours: ~}}
  moran:   {use: autocorrelation.moran, data: weights.data, graph: weights.graph,
            variables: {first: [$variables, $variable]}, style: $style, permutations: $permutations,
            seed: $seed}
  lisa:    {use: autocorrelation.lisa, data: weights.data, graph: weights.graph,
            variable: $variable, study: inside, style: $style, permutations: $permutations, seed: $seed}
  geary:   {use: autocorrelation.geary, data: weights.data, graph: weights.graph,
            variables: {first: [$variables, $variable]}, style: $style, permutations: $permutations,
            seed: $seed, when: $extras}
  spots:   {use: autocorrelation.getis_ord, data: weights.data, graph: weights.graph,
            variable: $variable, study: inside, permutations: $permutations, seed: $seed, when: $extras}
  reach:   {use: autocorrelation.correlogram, data: weights.data, graph: weights.graph,
            variable: $variable, permutations: 0, when: $extras}
  scatter:
    use: figure.scatter
    data: lisa
    x: value
    y: lag
    colour: cluster
    colours: ["HH=#d7191c", "LL=#2c7bb6", "HL=#fdae61", "LH=#abd9e9", "Not significant=#bbbbbb"]
    trend: true
    x_lines: 0
    y_lines: 0
    x_label: The area's z-score
    y_label: Spatial lag of the z-score
    title: Moran scatter plot
    caption: With row-standardised weights, the slope of the line is Moran's I.
  clusters:
    use: figure.map
    shapes: weights.shapes
    data: lisa
    columns: cluster
    colours: ["HH=#d7191c", "LL=#2c7bb6", "HL=#fdae61", "LH=#abd9e9", "Not significant=#f4f4f4"]
    missing: Not tested
    title: Local clusters
    caption: >
      HH is a high area among high neighbours, and LL a low one among low. HL and LH stand out from
      their neighbours. Significance allows for the number of tests.
    when: $boundaries
  values:      {use: figure.map, shapes: weights.shapes, data: weights.data,
                columns: $variable, when: $boundaries}
  edge_map:    {use: figure.map, shapes: weights.shapes, data: edge, columns: edge, title: The edge of the study region,
                colours: ["edge=#fdae61", "interior=#f4f4f4"],
                caption: "An area on the edge may have neighbours that the data lack."}
  correlogram: {use: figure.line, data: reach, y: i, y_lines: 0, y_label: "Moran's I", title: Correlogram}

results:
  moran: moran
  lisa: lisa

outputs:
  moran.csv: moran
  lisa.csv: lisa
  geary.csv: geary
  getis_ord.csv: spots
  correlogram.csv: reach
  weights.gwt: {from: weights.graph, when: $extras}
  edge.csv: {from: edge, when: $extras}
  moran.png: scatter
  clusters.png: clusters

report:
  Are neighbours alike?: [values, moran, scatter, geary, correlogram]
  Where are the clusters?: [clusters]
  The weights: [links, edge_map]
