"""What must not change a spatial result: row and column order, threads, the cache and units."""

import random

import numpy as np
import pytest

COUNT = 2500  # more lines and areas than one thread takes at once
STEPS = """
    data: {use: read.table, path: data.csv, id: id}
    rates: {use: table.select, data: data, columns: [u, v]}
    links: {use: read.weights, path: links.csv, data: data}
    points: {use: points.locate, data: data, coordinates: [x, y], system: plane}
    apart: {use: distance.geodesic, shapes: points}
    second: {use: weights.order, graph: links, order: 2}
    paths: {use: weights.paths, graph: links, within: 2.5}
    lag: {use: weights.lag, data: rates, graph: paths}
    moran: {use: autocorrelation.moran, data: rates, graph: second}
    geary: {use: autocorrelation.geary, data: rates, graph: links}
    lisa: {use: autocorrelation.lisa, data: rates, graph: links, variable: v}
    spots: {use: autocorrelation.getis_ord, data: rates, graph: links, variable: u}
    rings: {use: autocorrelation.correlogram, data: rates, graph: links, variable: u, orders: 2}
    bins: {use: interpolation.variogram, points: points, variable: u}
    idw: {use: interpolation.idw, points: points, variable: u, nearest: 8}
    ols: {use: regression.ols, data: rates, y: u, x: v, errors: robust, graph: links}
    gwr: {use: regression.gwr, points: points, y: u, x: v, largest: 200}
    scaled: {use: standardise.zscore, data: rates}
    skater: {use: regions.skater, data: scaled, graph: links, count: 12, min_areas: 20}
    ward: {use: regions.ward, data: scaled, graph: links, count: 12}
    refined: {use: regions.refine, data: scaled, graph: links, classes: skater}
    joins: {use: autocorrelation.joins, data: ward, graph: links}
    hdbscan: {use: density.hdbscan, distance: apart}
"""
# Each result, with a column that has no units.
RESULTS = {
    "lag": None,
    "moran": "i",
    "geary": "c",
    "lisa": "p",
    "spots": "z",
    "rings": "z",
    "bins": "pairs",
    "idw": None,
    "ols": "t",
    "gwr": None,
    "gwr.local": "t_v",
    "refined": "region",
    "joins": "z",
    "hdbscan": "cluster",
}


def analyse(wardflow, *options, shuffled=False, scale=1):
    """Each result's columns, by the first. The map is a jittered lattice."""
    rng, side = np.random.default_rng(1), int(COUNT**0.5)
    y, x = np.divmod(np.arange(COUNT), side) + rng.uniform(-0.5, 0.5, (2, COUNT))
    v = rng.normal(10, 1, COUNT)
    u = v * (2 + np.sin(x / 5)) + rng.normal(size=COUNT)
    columns = {"x": x * scale, "y": y * scale, "u": u * scale, "v": v / scale}
    pairs = [(i, i + 1) for i in range(COUNT) if (i + 1) % side]
    pairs += [(i, i + side) for i in range(COUNT - side)]
    links = [(f"a{i}", f"a{j}", w) for (i, j), w in zip(pairs, rng.uniform(0.5, 2, len(pairs)))]
    names, rows = list(columns), range(COUNT)
    if shuffled:
        shuffler = random.Random(2)
        names, rows = ["v", "x", "u", "y"][::-1], shuffler.sample(rows, COUNT)
        links = [(j, i, w) for i, j, w in shuffler.sample(links, len(links))]
    lines = [["id", *names], *([f"a{i}", *(columns[c][i] for c in names)] for i in rows)]
    for name, table in ("data.csv", lines), ("links.csv", [("from", "to", "weight"), *links]):
        wardflow.write(name, "".join(",".join(map(str, line)) + "\n" for line in table))
    outputs = "\n".join(f"{name}.csv: {name}" for name in RESULTS)
    run = wardflow.steps(STEPS, outputs, "--no-report", *options)
    return {name: run.table(f"{name}.csv") for name in RESULTS}


def rows_of(table):
    return sorted(zip(*(table[name] for name in sorted(table)), strict=True))


def test_order_threads_and_the_cache_change_nothing(wardflow):
    cold = analyse(wardflow, "--threads=1")
    assert analyse(wardflow) == cold
    assert analyse(wardflow, "--threads=3", "--no-cache") == cold
    shuffled = analyse(wardflow, "--no-cache", shuffled=True)
    for name in RESULTS:
        assert rows_of(shuffled[name]) == rows_of(cold[name]), name


def test_units_change_no_test_and_no_class(wardflow):
    plain, rescaled = analyse(wardflow), analyse(wardflow, scale=1609.344)
    for name, column in RESULTS.items():
        if column:
            expected = pytest.approx(plain[name].numbers(column), rel=1e-6, abs=1e-9, nan_ok=True)
            assert rescaled[name].numbers(column) == expected, name
