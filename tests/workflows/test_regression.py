"""Least squares and geographically weighted regression, against plain NumPy."""

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

COLUMNS = ["east", "north", "a", "b", "y", "g", "h"]


def sample(n=120):
    rng = np.random.default_rng(1)
    east, north = rng.uniform(0, 1000, (2, n))
    a, b = rng.normal(50, 5, (2, n))
    y = 3 + np.sin(east / 200) * (a - 50) + 0.5 * b + rng.normal(size=n)
    return np.array([east, north, a, b, y, rng.integers(9, size=n), rng.integers(4, size=n)]).T


def ols(wardflow, rows, keys, status=0):
    wardflow.write_table("d.csv", rows, COLUMNS)
    steps = (
        f"d: {{use: read.table, path: d.csv}}\nr: {{use: regression.ols, data: d, y: y, {keys}}}"
    )
    return wardflow.steps(steps, "r.csv: r\ns.csv: r.summary", status=status)


def dummies(labels):
    return labels[:, None] == np.unique(labels)


@pytest.mark.parametrize("errors", ["errors: classical", "errors: robust", "cluster: g"])
@pytest.mark.parametrize("effects", ["", "h", "g, h"])
def test_errors_agree_with_the_dummy_variable_sandwich(wardflow, errors, effects):
    rows = sample()
    groups = [dummies(rows[:, COLUMNS.index(name)]) for name in effects.replace(",", "").split()]
    x, y, n = np.column_stack([rows[:, 2:4], np.ones(len(rows)), *groups]), rows[:, 4], len(rows)
    inverse, freedom = np.linalg.pinv(x), n - np.linalg.matrix_rank(x)
    e = y - x @ inverse @ y
    variance = (inverse**2).sum(1) * (e @ e) / freedom
    if "robust" in errors:
        variance = ((inverse * e) ** 2).sum(1) * n / freedom
    if "cluster" in errors:
        factor = 9 / 8 * (n - 1) / (freedom + 8 * ("g" in effects))
        variance, freedom = (((inverse * e) @ dummies(rows[:, 5])) ** 2).sum(1) * factor, 8
    estimate, se = (inverse @ y)[:2], np.sqrt(variance[:2])
    table = ols(
        wardflow, rows, f"x: [a, b], {errors}" + f", effects: [{effects}]" * bool(effects)
    ).table("r.csv")
    expected = np.array([estimate, se, 2 * stats.t.sf(abs(estimate / se), freedom)]).T
    assert table.numbers("estimate", "se", "p")[-2:] == pytest.approx(expected, rel=1e-8)


def test_collinear_predictors_are_named(wardflow):
    rows = sample()
    rows[:, 1] = 100 - rows[:, 2] - rows[:, 3]
    assert "'north' is collinear with 'a'" in (
        message := ols(wardflow, rows, "x: [a, east, b, north]", 1).stderr
    )
    assert "'b'" in message
    assert "'east'" not in message
    assert (
        "'g' is collinear with the fixed effects of g"
        in ols(wardflow, rows, "x: [a, g], effects: g", 1).stderr
    )
    rows[:, 2] = 0.1
    assert "'a' is constant" in ols(wardflow, rows, "x: a", 1).stderr


def gwr(wardflow, rows, *options, **settings):
    settings = {
        "data": wardflow.write_table("d.csv", rows, COLUMNS),
        "y": "y",
        "x": "a,b",
        "coordinates": "east,north",
    } | settings
    return wardflow.run("gwr", *options or ["--no-report"], **settings)


def plain_gwr(rows, bandwidth, kernel="bisquare", fixed=False):
    n, d = len(rows), cdist(rows[:, :2], rows[:, :2])
    u = d / (bandwidth if fixed else np.sort(d)[:, [int(bandwidth) - 1]] * 1.0000001)
    w = np.exp(-u * u / 2) if kernel == "gaussian" else np.maximum(1 - u * u, 0) ** 2
    x, y = np.column_stack([np.ones(n), rows[:, 2:4]]), rows[:, 4]
    weighted = x.T * w[:, None]
    c = np.linalg.solve(weighted @ x, weighted)
    hat = np.einsum("ij,ijk->ik", x, c)
    rss, trace = np.sum((y - hat @ y) ** 2), np.trace(hat)
    return c @ y, n * np.log(2 * np.pi * rss / n) + n * (n + trace) / (n - 2 - trace)


@pytest.mark.parametrize("kernel", ["bisquare", "gaussian"])
@pytest.mark.parametrize("fixed", [False, True])
def test_the_search_finds_the_least_aicc(wardflow, kernel, fixed):
    rows = sample()
    run = gwr(wardflow, rows, kernel=kernel, fixed=str(fixed).lower())
    bandwidth, aicc = run.table("fit.csv").numbers("bandwidth", "aicc")[0]
    coefficients, expected = plain_gwr(rows, bandwidth, kernel, fixed)
    assert run.table("coefficients.csv").numbers("intercept", "a", "b") == pytest.approx(
        coefficients, abs=1e-7
    )
    assert aicc == pytest.approx(expected)
    others = (
        np.geomspace(200 if kernel == "bisquare" else 70, 2000, 60) if fixed else range(10, 121)
    )
    assert aicc <= min(plain_gwr(rows, other, kernel, fixed)[1] for other in others) + 1e-6


def test_clumped_points_and_threads_change_nothing(wardflow):
    rows = sample(700)
    rows[:600, :2] = rows[:600, :2] / 1e4 + 500
    rows[:20, :2] = rows[20, :2]
    run = gwr(wardflow, rows, bandwidth=650)
    assert run.table("coefficients.csv").numbers("intercept", "a", "b") == pytest.approx(
        plain_gwr(rows, 650)[0], abs=1e-7
    )
    assert "at the same place as another" in run.stderr
    one, many = (gwr(wardflow, rows, f"--threads={t}", "--no-cache", "--no-report") for t in (1, 3))
    assert one.table("local.csv") == many.table("local.csv")


def test_a_singular_fit_is_named_and_the_search_avoids_it(wardflow):
    rows = sample()
    rows[:, 3] = rows[:, 0] > 500
    message = gwr(wardflow, rows, bandwidth=12, status=1).stderr
    assert "the local fit for 'a" in message
    assert "'b' is constant" in message
    assert "lower bound" in gwr(wardflow, rows).stderr


def test_an_optimum_on_the_upper_bound_is_noted(wardflow):
    rows = sample()
    rows[:, 4] = rows[:, 2] + np.random.default_rng(5).normal(size=len(rows))
    assert "upper bound of the search" in gwr(wardflow, rows, largest=30).stderr


def test_a_buffer_informs_but_is_not_reported(wardflow):
    wardflow.write("study.csv", "id,name\na002,x\na003,y\n")
    whole = gwr(wardflow, sample()).table("coefficients.csv")
    part = gwr(wardflow, sample(), "--quiet", study="study.csv")
    assert part.table("coefficients.csv") == {name: cells[2:4] for name, cells in whole.items()}
    assert (part.out / "coefficients.png").exists()


def test_degrees_give_the_fit_of_their_metres(wardflow):
    rows = sample()
    flat = gwr(wardflow, rows, fixed="true", bandwidth=400).table("fit.csv").numbers("aicc")
    rows[:, :2] = [0, 60] + rows[:, :2] / [55_800, 111_412]  # metres in a degree, at 60 north
    curved = gwr(wardflow, rows, fixed="true", bandwidth=400, system="degrees").table("fit.csv")
    assert curved.numbers("aicc") == pytest.approx(flat, rel=1e-4)


def test_areas_with_a_missing_predictor_can_be_dropped(wardflow):
    rows = sample()
    rows[-1, 2] = rows[0, 5] = np.nan
    run = gwr(wardflow, rows, bandwidth=40, missing="drop_areas")
    assert run.table("fit.csv").numbers("aicc")[0] == pytest.approx(plain_gwr(rows[:-1], 40)[1])
