wardflow: 1
title: Test of kernel.starter
plugins: [starter]

steps:
  areas:      {use: read.table, path: areas.csv, id: area}
  distance:   {use: distance.euclidean, data: areas}
  similarity: {use: kernel.starter, distance: distance, scale: 5}
  network:
    use: threshold.top_k
    similarity: similarity
    k: 1
    after: |
      -- The areas a and b are 5 apart.
      assert(graph:weight("a", "b") == 0.5, "the similarity should be one half")
