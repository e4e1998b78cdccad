wardflow: 1
title: The 2011 Output Area Classification, rerun on Leicester
about: >
  Runs the published recipe on one city's 60 variables, and measures its agreement with the published
  classes. Those were fitted to the whole United Kingdom, so they cannot be found again exactly.
  Variables and classes: Gale, Singleton, Bates and Longley (2016), Open Government Licence.

params:
  data: {type: file, help: "The 60 variables, their totals, and supgrpcode, grpcode and subgrpcode."}
  clusters: {type: list, default: [7, 2, 2], help: "Leicester has seven of the eight supergroups."}

steps:
  published: {use: read.table, path: $data, id: OA11CD}
  rerun:     {use: oac, data: $data, id: OA11CD, denominators: denominators.csv, clusters: $clusters}
  aligned:   {use: classes.align, classes: rerun, to: published, columns: [supgrpcode, grpcode, subgrpcode]}
  agreement: {use: compare.classes, a: aligned, b: published, b_columns: [supgrpcode, grpcode, subgrpcode]}
  crosstab:  {use: figure.heatmap, data: agreement.grid, title: Areas by supergroup,
              x_label: Published, y_label: Rerun}

outputs:
  classes.csv: aligned
  agreement.csv: agreement.levels
  crosstab.csv: agreement.crosstab
  crosstab.png: crosstab

report:
  Agreement with the published classes: [agreement.levels, crosstab, agreement.matches]
