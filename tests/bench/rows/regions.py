"""SKATER against spopt, and constrained Ward against scikit-learn."""

import numpy as np
import polars as pl
from harness import DATA, Row, job, made, timed, wardflow
from inputs import ID, national_60
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

NATIONAL_PAIRS = DATA / "ew-2021-oa" / "neighbours.csv.gz"


def city(name):
    """A city's rows of the 60 national variables, and its pairs of neighbours."""

    def write(path):
        areas = pl.read_csv(DATA / name / "oa21_areas.csv", columns=[ID])
        pl.read_csv(national_60()).join(areas, on=ID, how="semi").write_csv(path)

    own = DATA / name / "oa21_neighbours.csv"
    return made(f"{name}_60.csv", write), own if own.exists() else NATIONAL_PAIRS


def load(data, pairs):
    table = pl.read_csv(data)
    row = {area: i for i, area in enumerate(table[ID])}
    links = [(row[a], row[b]) for a, b in pl.read_csv(pairs).iter_rows() if a in row and b in row]
    graph = coo_matrix((np.ones(len(links)), np.array(links).T), (len(row),) * 2)
    x = table.drop(ID).to_numpy()
    return (x - x.mean(0)) / x.std(0), (graph + graph.T).tocsr()


def regions(data, pairs, count, **settings):
    run = wardflow("regions", "--no-report", data=data, neighbours=pairs, count=count, **settings)
    return run, pl.read_csv(run.out / "classes.csv")["region"].to_numpy()


def squared_distances(x, y):
    """spopt calls this for every region of every trial cut, so it must not check its input."""
    return cdist(x, x if y is None else y, "sqeuclidean")


def against_spopt(name, count, target=None):
    import pandas as pd
    from libpysal.weights import W
    from spopt.region import Skater

    inputs = city(name)
    run, ours = regions(*inputs, count)
    z, graph = load(*inputs)
    squared = {"dissimilarity": squared_distances}
    frame, names = pd.DataFrame(z), list(range(z.shape[1]))
    peer = Skater(
        frame, W.from_sparse(graph), names, count, islands="ignore", spanning_forest_kwds=squared
    )
    seconds, _ = timed(peer.solve)
    assert adjusted_rand_score(ours, peer.labels_) == 1
    title = f"SKATER, {count} regions, {len(z):,} x 60 (the step)"
    return Row(title, run.step("skater"), "spopt", seconds, target, run.megabytes)


@job("skater-small")
def skater_small():
    yield against_spopt("trafford", 5)


@job("skater")
def skater():
    yield against_spopt("bristol", 20, 1000)


@job("ward-regions")
def ward():
    inputs = city("bristol")
    run, ours = regions(*inputs, 20, method="ward")
    z, graph = load(*inputs)
    seconds, labels = timed(lambda: AgglomerativeClustering(20, connectivity=graph).fit_predict(z))
    assert adjusted_rand_score(ours, labels) == 1
    title = "Constrained Ward, 20 regions, 3,646 x 60 (the step)"
    yield Row(title, run.step("ward"), "scikit-learn", seconds, megabytes=run.megabytes)


METHODS = {
    "SKATER": {},
    "Constrained Ward": {"method": "ward"},
    "REDCAP, average linkage": {"method": "redcap", "linkage": "average"},
    "SKATER and the border pass": {"refine": "true"},
}


def alone(data, pairs, methods):
    graph = load(data, pairs)[1].tocoo()
    for title, settings in methods.items():
        run, labels = regions(data, pairs, 50, **settings)
        inside = labels[graph.row] == labels[graph.col]
        links = coo_matrix(
            (graph.data[inside], (graph.row[inside], graph.col[inside])), graph.shape
        )
        assert connected_components(links)[0] == labels.max() == 50
        assert run.megabytes < 1000
        yield Row(
            f"{title}, 50 regions, {len(labels):,} x 60", run.seconds, megabytes=run.megabytes
        )


@job("regions-city")
def one_city():
    complete = {"REDCAP, complete linkage": {"method": "redcap", "linkage": "complete"}}
    yield from alone(*city("liverpool"), METHODS | complete)


@job("regions-nation")
def nation():
    yield from alone(national_60(), NATIONAL_PAIRS, METHODS)
