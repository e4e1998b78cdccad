wardflow: 1
title: Classes, labelled and saved
about: >
  Aligns and names classes, and ends a model with their centres. If they were fitted to a sample,
  allocates every area to them.

inputs:
  data: matrix
  fitted: matrix
  classes: classes
  scaling: model
  weights: table

params:
  rule: {choices: [lowest, top_down], help: "How the model assigns an area."}
  sample: {type: integer, help: "Given if `fitted` is only a sample of `data`."}
  align: {type: file, help: "An earlier classification, whose codes and names to take."}
  align_columns: {type: list, help: "Its columns of codes, if they are not named as the levels are."}
  names: {type: file, help: "A table of class, name."}

steps:
  earlier:   {use: read.table, path: $align, when: $align}
  aligned:   {use: classes.align, classes: classes, to: earlier, columns: $align_columns}
  words:     {use: read.table, path: $names, id: class, when: $names}
  named:     {use: classes.name, classes: {first: [aligned, classes]}, names: words}
  centres:   {use: classes.model, data: fitted, classes: {first: [named, aligned, classes]},
              rule: $rule, weights: weights}
  whole:     {use: model.chain, models: [scaling, centres]}
  allocated: {use: model.apply, model: centres, data: data, when: $sample}
  compared:  {use: compare.classes, a: {first: [allocated.classes, named, aligned]}, b: earlier,
              b_columns: $align_columns, unmatched: drop}

results:
  classes: {first: [allocated.classes, named, aligned, classes]}
  fitted: {first: [named, aligned, classes]}
  allocated: allocated.data
  model: whole
  agreement: compared.levels
  crosstab: compared.grid
  moved: compared.moved
