"""Variograms and inverse-distance weighting."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist


def interpolate(wardflow, rows, *options, columns=("x", "y", "v"), **settings):
    data = wardflow.write_table("d.csv", rows, columns)
    settings = {"data": data, "variable": "v", "coordinates": ",".join(columns[:2])} | settings
    return wardflow.run("interpolation", *options or ["--no-report"], **settings)


def haversine(a, b):
    (lon, lat), (lon2, lat2) = np.radians(a), np.radians(b)
    half = (
        np.sin((lat2 - lat) / 2) ** 2 + np.cos(lat) * np.cos(lat2) * np.sin((lon2 - lon) / 2) ** 2
    )
    return 2 * 6371008.8 * np.arcsin(np.sqrt(half))


def test_bins_are_closed_on_the_right(wardflow):
    run = interpolate(wardflow, [[0, 0, 1], [1, 0, 2], [2, 0, 4], [3, 0, 7]], edges="0,1,2,3")
    assert run.table("variogram.csv").numbers("pairs", "gamma") == pytest.approx(
        np.array([[3, 7 / 3], [2, 8.5], [1, 18]])
    )


def test_the_variogram_counts_every_pair_once_on_any_threads(wardflow):
    rows = np.random.default_rng(1).uniform(0, 1000, (1500, 3)).round()
    run = interpolate(wardflow, rows)
    d, squares = pdist(rows[:, :2]), pdist(rows[:, 2:], "sqeuclidean")
    edges = np.linspace(0, np.hypot(*np.ptp(rows[:, :2], axis=0)) / 3, 16)
    which = np.maximum(np.searchsorted(edges, d) - 1, 0)
    pairs, lengths, sums = (np.bincount(which, w)[:15] for w in (None, d, squares))
    expected = np.array([edges[:-1], edges[1:], lengths / pairs, pairs, sums / pairs / 2]).T
    assert run.table("variogram.csv").numbers(
        "from", "to", "distance", "pairs", "gamma"
    ) == pytest.approx(expected, rel=1e-11)
    assert interpolate(wardflow, rows, "--threads=1", "--no-cache").table(
        "variogram.csv"
    ) == run.table("variogram.csv")


def test_degrees_give_metres(wardflow):
    rows = np.random.default_rng(2).uniform([-3, 59, 0], [-1, 60, 9], (200, 3))
    wardflow.write("at.csv", "lon,lat\n-2,59.5\n")
    run = interpolate(wardflow, rows, columns=("lon", "lat", "v"), at="at.csv", edges="0,1e6")
    assert run.table("variogram.csv").numbers("distance")[0] == pytest.approx(
        pdist(rows[:, :2], haversine).mean(), rel=0.005
    )
    w = haversine(rows[:, :2].T, [-2, 59.5]) ** -2
    assert run.table("predictions.csv").numbers("prediction")[0] == pytest.approx(
        w @ rows[:, 2] / w.sum(), rel=0.002
    )


def test_idw_is_exact_at_the_data(wardflow):
    wardflow.write("at.csv", "place,x,y\np,1,0\nq,3,0\n")
    run = interpolate(wardflow, [[0, 0, 10], [3, 0, 40]], at="at.csv")
    assert run.table("predictions.csv").numbers("prediction") == pytest.approx([16, 40])


def test_coincident_points_give_their_mean(wardflow):
    wardflow.write("at.csv", "place,x,y\np,0,0\n")
    run = interpolate(wardflow, [[0, 0, 10], [0, 0, 20], [3, 0, 40]], at="at.csv")
    assert run.table("predictions.csv")["prediction"] == ["15"]
    assert "a001 = a000" in run.stderr


@pytest.mark.parametrize("power", [2, 3.5])
def test_the_grid_and_leaving_one_out(wardflow, power):
    rows = np.random.default_rng(3).uniform(0, 1000, (700, 3))
    run = interpolate(wardflow, rows, spacing=100, power=power, extras="true")
    grid = run.table("predictions.csv").numbers("x", "y", "prediction")
    assert grid[[1, 10], :2] - grid[0, :2] == pytest.approx(np.eye(2) * 100)
    w = cdist(grid[:, :2], rows[:, :2]) ** -power
    assert grid[:, 2] == pytest.approx(w @ rows[:, 2] / w.sum(1))
    w = (cdist(rows[:, :2], rows[:, :2]) + np.diag([np.inf] * 700)) ** -power
    misses = rows[:, 2] - w @ rows[:, 2] / w.sum(1)
    assert run.table("leave_one_out.csv").numbers("residual") == pytest.approx(misses)
    assert run.table("errors.csv").numbers("value")[0] == pytest.approx(np.sqrt(np.mean(misses**2)))


def test_each_model_is_recovered_from_its_own_curve(wardflow):
    u = np.arange(1, 16) / 6
    shapes = [np.where(u < 1, 1.5 * u - 0.5 * u**3, 1), 1 - np.exp(-u), 1 - np.exp(-u * u)]
    for row, shape in enumerate(shapes):
        wardflow.write_table(
            "v.csv", np.array([u * 60, u * 0 + 50, 2 + 5 * shape]).T, ["distance", "pairs", "gamma"]
        )
        run = wardflow.steps(
            "v: {use: read.table, path: v.csv}\nf: {use: interpolation.fit, variogram: v}",
            "f.csv: f",
        )
        assert run.table("f.csv").numbers("nugget", "partial_sill", "range")[row] == pytest.approx(
            [2, 5, 60]
        )


def test_a_constant_variable_and_a_huge_grid_are_refused(wardflow):
    assert "'v' is constant" in interpolate(wardflow, [[0, 0, 1], [5, 5, 1]], status=1).stderr
    assert (
        "widen the spacing"
        in interpolate(wardflow, [[0, 0, 1], [5, 5, 2]], spacing=1e-4, status=1).stderr
    )
