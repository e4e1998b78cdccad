wardflow: 1
title: The schedule and dendrogram of a tree

inputs:
  tree: tree

params:
  levels: {type: list, help: "The numbers of classes that were chosen, to mark."}

steps:
  schedule:   {use: cluster.schedule, tree: tree}
  chart:      {use: figure.line, data: schedule.last, x: clusters, y: increase, log_y: true,
               x_lines: $levels, x_label: Clusters left by the merge, y_label: Increase in the sum of squares,
               caption: "The agglomeration schedule. A good cut lies at the foot of a step."}
  dendrogram: {use: figure.dendrogram, tree: tree, cuts: $levels,
               caption: "The last merges, and the cuts. Sizes are those before refinement."}

results:
  schedule: schedule
  cuts: schedule.cuts
  chart: chart
  dendrogram: dendrogram
