"""Prints the values that test_cluster.py and test_classes.py take from scikit-learn and R."""

import subprocess
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

CITY = Path(__file__).resolve().parents[2] / "examples" / "city"

x = np.loadtxt(CITY / "census.csv", delimiter=",", skiprows=1, usecols=range(1, 31))
households = x[:, 1].copy()
x = (x - x.mean(0)) / x.std(0)
for k, weight in [(6, None), (6, households), (40, None)]:
    fit = KMeans(k, init=x[:k], n_init=1, tol=0, algorithm="lloyd").fit(x, sample_weight=weight)
    print("Lloyd", k, weight is not None, repr(fit.inertia_), np.bincount(fit.labels_).max())

ward, district = np.loadtxt(CITY / "areas.csv", str, delimiter=",", skiprows=1, usecols=(1, 2)).T
print("adjusted Rand", repr(adjusted_rand_score(ward, district)))
print("silhouette", repr(silhouette_score(x, district)), repr(silhouette_score(x, ward)))

SCRIPT = f"""
x <- scale(read.csv("{CITY / "census.csv"}")[-1]); x <- x * sqrt(nrow(x) / (nrow(x) - 1))
tree <- hclust(dist(x), "ward.D2")
cat("R", sprintf("%.12g", tail(tree$height, 3)), sort(table(cutree(tree, 5)), TRUE), "\\n")
"""
subprocess.run(["Rscript", "-e", SCRIPT], check=True)
