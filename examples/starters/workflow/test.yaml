wardflow: 1
title: Test of starter.yaml

steps:
  tested:
    use: ./starter.yaml
    data: areas.csv
    id: area
    scaled.after: |
      -- x is 0, 3, 3 and 9: its mean is 3.75 and its variance 10.6875.
      assert(math.abs(data.x.d - 5.25 / math.sqrt(10.6875)) < 1e-12, "d has the wrong z-score")

outputs:
  scaled.csv: tested
