"""Prints the values that tests/workflows/test_density.py freezes. Needs scikit-learn and hdbscan."""

import hdbscan
import numpy as np
from sklearn.cluster import DBSCAN, HDBSCAN

rng = np.random.RandomState(3)
blobs = [((0, 0), 0.3, 12), ((1.3, 0), 0.3, 12), ((9, 5), 1, 14), ((4, 4), 5, 10)]
points = np.vstack([rng.normal(centre, spread, (size, 2)) for centre, spread, size in blobs])


def spelt(labels):
    return "".join("." if label < 0 else "abcdefghij"[label] for label in labels)


scan = DBSCAN(eps=0.9, min_samples=4).fit(points)
print("cores", "".join(".c"[i in scan.core_sample_indices_] for i in range(len(points))))
print("dbscan", spelt(scan.labels_))
# With min_samples=2 no two merges tie.

fit = HDBSCAN(4, 2, copy=True).fit(points)
print("hdbscan", spelt(fit.labels_), fit.probabilities_[::6].round(8).tolist())
# hdbscan's min_samples leaves the point itself out.
fit = hdbscan.HDBSCAN(4, 1, algorithm="generic").fit(points)
print("outlier", fit.outlier_scores_[[0, 12, 18, 24, 30, 36]].round(8).tolist())
