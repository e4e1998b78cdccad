wardflow: 1
title: The variables of a classification
about: >
  As parts/variables, and then with `screen` drops those that repeat others.

inputs:
  data: table

params:
  columns: {type: list, help: "The variables to use, as names or patterns. By default, all numbers."}
  exclude: {type: list, help: "Variables to leave out."}
  denominators: {type: file, help: "A table of variable, denominator that chooses the variables and makes them percentages."}
  units: {type: text, help: "as_given takes counts as they are."}
  missing: {type: text, help: "What to do about missing values."}
  screen: {type: number, help: "Drop variables until no two have a correlation this strong."}
  keep: {type: list, help: "Variables that screening must keep."}
  domains: {type: file, help: "A table of variable, domain. Screening keeps at least one of each domain."}

steps:
  candidates: {use: parts/variables, data: data, columns: $columns, exclude: $exclude,
               denominators: $denominators, units: $units, missing: $missing}
  domains:    {use: read.table, path: $domains, id: variable, when: $domains}
  screened:   {use: variables.screen, data: candidates, threshold: $screen, keep: $keep,
               domains: domains, when: $screen}
  fitted:     {use: model.chain, models: [candidates.model, screened.model]}
  summary:    {use: variables.describe, data: {first: [screened, candidates]}}
  overlap:    {use: variables.correlate, data: {first: [screened, candidates]}}

results:
  data: {first: [screened, candidates]}
  model: fitted
  record: screened.record
  summary: summary
  pairs: overlap.pairs
