"""k-means against scikit-learn, and Ward's method against fastcluster."""

import re

import fastcluster
import inputs
import numpy as np
import polars as pl
from harness import SCRATCH, Row, job, made, timed, wardflow
from sklearn.cluster import KMeans

WORKFLOW = """wardflow: 1
params: {{data: {{type: file}}}}
steps:
  census: {{use: read.table, path: $data}}
  scaled: {{use: standardise.range, data: census}}
  {}
outputs: {{{}}}
"""
KMEANS = WORKFLOW.format(
    "fit: {use: cluster.kmeans, data: scaled, k: 8, starts: 100}", "classes.csv: fit"
)
WARD = WORKFLOW.format(
    "tree: {use: cluster.ward, data: scaled}\n  merges: {use: cluster.schedule, tree: tree}",
    "schedule.csv: merges",
)


def run_text(text, data, **settings):
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / "cluster.yaml").write_text(text)
    return wardflow(SCRATCH / "cluster.yaml", "--no-report", data=data, **settings)


def sample(rows):
    def write(path):
        pl.read_csv(inputs.national_60()).sample(rows, seed=1).write_csv(path)

    return made(f"national_60_{rows}.csv", write)


def scaled(path):
    x = pl.read_csv(path).drop(inputs.ID).to_numpy(order="c")
    return (x - x.min(0)) / np.ptp(x, axis=0)


def sum_of_squares(x, label):
    return sum(x[label == c].var(0).sum() * np.sum(label == c) for c in np.unique(label))


def kmeans_rows(size, data, target=None):
    peer = KMeans(8, n_init=100, tol=0, max_iter=10_000, algorithm="elkan", random_state=1)
    seconds, _ = timed(lambda: peer.fit(scaled(data)))
    for init in ["sampled", "plus_plus"] if target else ["sampled"]:
        run = run_text(KMEANS, data, fit__init=init)
        label = pl.read_csv(run.out / "classes.csv")["class"].to_numpy()
        ours = sum_of_squares(scaled(data), label)
        # The two sides draw different starts, so either may be the luckier by a little.
        assert ours <= peer.inertia_ * 1.001, (ours, peer.inertia_)
        print(f"<!-- sums of squares: ours {ours:.3f}, scikit-learn's {peer.inertia_:.3f} -->")
        name = f"k-means, k=8, 100 starts, {size}"
        name, goal = (name, target) if init == "sampled" else (f"{name}, init: {init}", None)
        yield Row(name, run.seconds, "scikit-learn (Elkan)", seconds, goal, run.megabytes)


@job("kmeans")
def kmeans():
    yield from kmeans_rows("4,000 x 60", sample(4000))
    yield from kmeans_rows("188,880 x 60", inputs.national_60(), 10)


def ons_wards_row(name, data, target=None):
    def condense():
        x = scaled(data)
        label = np.random.default_rng(1).permutation(len(x)) % 1000
        centres = np.array([x[label == c].mean(0) for c in range(1000)])
        return KMeans(1000, init=centres, n_init=1, algorithm="elkan").fit(x).inertia_

    run = wardflow("ons-wards", "--no-report", data=data)
    seconds, inertia = timed(condense)
    found = re.search(r"passes: sum of squares ([\d.]+)", (run.out / "run.json").read_text())
    assert float(found[1]) <= inertia
    return Row(name, run.seconds, "scikit-learn's k=1000 alone", seconds, target, run.megabytes)


@job("ons-wards")
def ons_wards():
    yield ons_wards_row("ons-wards, 10,000 x 60", sample(10_000))
    yield ons_wards_row("ons-wards, 188,880 x 60", inputs.national_60(), 4)


def ward_row(name, data, target=None):
    run = run_text(WARD, data)
    seconds, tree = timed(lambda: fastcluster.linkage_vector(scaled(data), "ward"))
    np.testing.assert_allclose(pl.read_csv(run.out / "schedule.csv")["height"], tree[:, 2], 1e-9)
    return Row(name, run.seconds, "fastcluster", seconds, target, run.megabytes)


@job("ward")
def ward():
    yield ward_row("Ward, 4,000 x 60", sample(4000))
    yield ward_row("Ward, 20,000 x 60", sample(20_000), 8)
    data = inputs.national_60()
    run, x = run_text(WARD, data), scaled(data)
    cumulative = pl.read_csv(run.out / "schedule.csv")["cumulative"]
    np.testing.assert_allclose(cumulative[-1], x.var(0).sum() * len(x), 1e-9)
    assert run.megabytes < 1000
    yield Row("Ward, 188,880 x 60", run.seconds, megabytes=run.megabytes)
