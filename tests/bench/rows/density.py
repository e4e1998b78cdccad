"""HDBSCAN against the hdbscan package, and DBSCAN against scikit-learn."""

import numpy as np
import polars as pl
from harness import DATA, SCRATCH, THREADS, Row, job, made, timed, wardflow
from hdbscan import HDBSCAN
from inputs import ID, national_60
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

BRISTOL, NATION = DATA / "bristol" / "oa21_areas.csv", DATA / "ew-2021-oa" / "centroids.csv.gz"
PLACE = ["easting", "northing"]


def clusters(data, **settings):
    run = wardflow("density-clusters", "--no-report", data=data, **settings)
    return run, pl.read_csv(run.out / "classes.csv", infer_schema_length=None)


def against_hdbscan(data, columns, target=None):
    """Both sides read, build the exact tree, and write clusters, strengths and outlier scores."""

    def peer():
        table = pl.read_csv(data)
        fit = HDBSCAN(5, 4, approx_min_span_tree=False, core_dist_n_jobs=THREADS)
        fit.fit(table.select(columns).to_numpy().astype(float))
        found = {
            "cluster": fit.labels_,
            "strength": fit.probabilities_,
            "outlier": fit.outlier_scores_,
        }
        pl.DataFrame({ID: table[ID]} | found).write_csv(SCRATCH / "peer.csv")
        return fit.labels_

    run, ours = clusters(
        data, **{"coordinates" if columns == PLACE else "columns": ",".join(columns)}
    )
    seconds, theirs = timed(peer)
    # Merges of equal height settle a few points differently.
    labels = ours["cluster"].fill_null(-1).to_numpy()
    both = (labels >= 0) & (theirs >= 0)
    assert np.mean((labels < 0) == (theirs < 0)) > 0.97
    assert adjusted_rand_score(labels[both], theirs[both]) > 0.99
    title = f"HDBSCAN, {ours.height:,} x {len(columns)}"
    return Row(title, run.seconds, "hdbscan", seconds, target, run.megabytes)


@job("hdbscan")
def hdbscan():
    yield against_hdbscan(BRISTOL, PLACE)
    yield against_hdbscan(NATION, PLACE, 5)


@job("wide-hdbscan")
def wide():
    table = pl.read_csv(national_60(), n_rows=10_000)
    yield against_hdbscan(made("first_10000_60.csv", table.write_csv), table.columns[1:])
    run, _ = clusters(national_60(), columns="*")
    yield Row("HDBSCAN, 188,880 x 60", run.seconds, megabytes=run.megabytes)


def against_scikit_learn(data, eps, target=None):
    run, ours = clusters(data, coordinates=",".join(PLACE), method="dbscan", eps=eps)
    x = pl.read_csv(data).select(PLACE).to_numpy().astype(float)
    seconds, fit = min(
        (
            timed(lambda jobs=jobs: DBSCAN(eps, min_samples=5, n_jobs=jobs).fit(x))
            for jobs in {1, THREADS}
        ),
        key=lambda timing: timing[0],
    )
    cores = np.flatnonzero(ours["kind"] == "core")
    np.testing.assert_array_equal(cores, fit.core_sample_indices_)
    np.testing.assert_array_equal(ours["kind"] == "noise", fit.labels_ < 0)
    assert adjusted_rand_score(ours["cluster"].to_numpy()[cores], fit.labels_[cores]) == 1
    title = f"DBSCAN, {len(x):,} points, eps {eps:,} m (the step)"
    return Row(title, run.step("dbscan"), "scikit-learn", seconds, target, run.megabytes)


@job("dbscan")
def dbscan():
    yield against_scikit_learn(BRISTOL, 300)
    yield against_scikit_learn(NATION, 300, 2)
    yield against_scikit_learn(NATION, 2000, 2)
