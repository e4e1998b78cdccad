wardflow: 1
title: Profiles, diagnostics and figures of classes
about: >
  Describes any classes. Distances are measured in `data`, and profiles drawn from `values`, the
  same variables in their own units. The map is absent without boundaries.

inputs:
  data: matrix
  values: table
  classes: classes
  weights: table

params:
  similar: {type: integer, help: "List this many most similar areas for each area."}
  boundaries: {type: file, help: "Polygons or points of the areas, for maps."}
  boundaries_id: {type: text, help: "Their id column, where the choice is not plain."}

steps:
  fit:        {use: classes.diagnose, data: data, classes: classes, weights: weights}
  profiles:   {use: classes.profile, data: values, classes: classes, weights: weights}
  portraits:  {use: classes.portrait, profiles: profiles}
  silhouette: {use: classes.silhouette, data: data, classes: classes}
  peers:      {use: classes.similar, data: data, count: $similar, when: $similar}
  shapes:     {use: read.shapes, path: $boundaries, id: $boundaries_id, when: $boundaries}
  legend:     {use: classes.titles, classes: classes}
  map:        {use: figure.map, shapes: shapes, data: legend, palette: categorical, when: $boundaries}
  radar:      {use: figure.radar, profiles: profiles, width: 640,
               caption: "Standard deviations from the mean of all areas, which is the dark ring."}
  bars:       {use: figure.profile, profiles: profiles, width: 640,
               caption: "Each class's highest and lowest variables."}

results:
  areas: fit.areas
  sizes: fit.classes
  levels: fit.levels
  profiles: profiles
  portraits: portraits
  silhouettes: silhouette
  similar: peers
  map: map
  radar: radar
  bars: bars
