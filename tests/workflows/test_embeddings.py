"""What is done with vectors: PCA, orienting, describing, localising and comparing."""

import numpy as np
import pytest
from scipy.linalg import subspace_angles

EV = ["ev1", "ev2", "ev3"]


def apply(wardflow, step, *results, status=0, **tables):
    """Runs one step on tables named a, b and so on, which are (rows, columns) or CSV text."""
    for name, table in tables.items():
        if isinstance(table, str):
            wardflow.write(f"{name}.csv", table)
        else:
            wardflow.write_table(f"{name}.csv", *table)
    steps = [f"{name}: {{use: read.table, path: {name}.csv}}" for name in tables]
    outputs = [f"{result}.csv: step.{result}" for result in results]
    return wardflow.steps(
        "\n".join([*steps, f"step: {{use: {step}}}"]), "\n".join(outputs), status=status
    )


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def test_pca_is_the_singular_value_decomposition(wardflow):
    x = normal(900, 5) @ normal(5, 5, seed=1) + 1e6
    run = apply(
        wardflow, "embedding.pca, data: a, count: 3", "vectors", "values", "loadings", a=(x,)
    )
    _, s, axes = np.linalg.svd(x - x.mean(0), full_matrices=False)
    axes = np.array([axis * np.sign(axis[np.abs(axis).argmax()]) for axis in axes[:3]]).T
    assert run.table("loadings.csv").numbers(*EV) == pytest.approx(axes, abs=1e-9)
    assert run.table("vectors.csv").numbers(*EV) == pytest.approx((x - x.mean(0)) @ axes, abs=1e-7)
    assert run.table("values.csv").numbers("eigenvalue") == pytest.approx(s[:3] ** 2 / 900)
    assert run.table("values.csv").numbers("share") == pytest.approx(s[:3] ** 2 / (s**2).sum())


def test_correlations_are_pearsons(wardflow):
    x, v = normal(2500, 11), normal(2500, 3, seed=1)
    run = apply(
        wardflow, "embedding.correlate, data: a, vectors: b", "correlations", a=(x,), b=(v, EV)
    )
    expected = np.corrcoef(x.T, v.T)[:11, 11:]
    assert run.table("correlations.csv").numbers(*EV) == pytest.approx(expected, abs=1e-12)


def test_a_vector_is_turned_to_rise_with_a_variable(wardflow):
    v = normal(20, 3)
    step = "embedding.orient, vectors: a, data: b, by: [x1, x2]"
    run = apply(wardflow, step, "vectors", a=(v, EV), b=(v * [-2, 3, -1],))
    assert (run.table("vectors.csv").numbers(*EV) == v * [-1, 1, 1]).all()


def test_the_extremes_are_listed_by_label(wardflow):
    r = "variable,ev1,label\np,0.2,Poor\nq,0.9,\nr,-0.5,Rich\ns,,Flat\nt,0.1,Tall\n"
    step = "embedding.describe, correlations: a, count: 2"
    extremes = apply(wardflow, step, "extremes", a=r).table("extremes.csv")
    assert extremes["label"] == ["q", "Poor", "Rich"]
    assert extremes["side"] == ["most", "most", "least"]


LOCALISE = "embedding.localise, vectors: a, lookup: b, region: city"
SPIKE_AND_FLAT = ([[2, 1], [0, 1], [0, -1], [0, 1]], EV[:2])


def test_participation_ratios_by_hand(wardflow):
    lookup = "id,city\na003,Y\na000,X\na001,Y\na002,Y\n"
    run = apply(wardflow, LOCALISE, "regions", "ipr", a=SPIKE_AND_FLAT, b=lookup)
    assert run.table("ipr.csv").numbers("ipr") == pytest.approx([1, 1 / 4])
    regions = run.table("regions.csv")
    assert list(regions)[:3] == ["vector", "region", "lipr"]
    assert regions["region"] == ["X", "Y", "X", "Y"]
    assert regions.numbers("lipr") == pytest.approx([1, 0, 1 / 4, 1 / 4])
    assert regions.numbers("sum_v2") == pytest.approx([1, 0, 1 / 4, 3 / 4])


def test_an_area_with_no_region_stops_unless_it_may_be_dropped(wardflow):
    tables = {"a": SPIKE_AND_FLAT, "b": "id,city\na000,X\na001,X\na002,X\n"}
    assert "a003" in apply(wardflow, LOCALISE, "regions", status=1, **tables).stderr
    run = apply(wardflow, LOCALISE + ", unmatched: drop", "regions", **tables)
    assert run.table("regions.csv")["areas"] == ["3", "3"]


def compare(wardflow, a, b, status=0):
    step = "compare.vectors, a: a, b: b"
    return apply(wardflow, step, "summary", "pairs", "aligned", a=(a, EV), b=(b, EV), status=status)


def test_vectors_are_matched_whatever_their_sign_and_order(wardflow):
    a = normal(50, 3)
    run = compare(wardflow, a, a[:, [2, 0, 1]] * [1, -1, 1])
    pairs = run.table("pairs.csv")
    assert pairs["match"] == ["ev2", "ev3", "ev1"]
    assert pairs["sign"] == ["-1", "1", "1"]
    assert pairs.numbers("correlation") == pytest.approx(1)
    assert pairs.numbers("subspace_angle")[2] == 0
    assert (run.table("aligned.csv").numbers(*EV) == a).all()


def test_vectors_are_compared_on_the_areas_that_both_have(wardflow):
    a = normal(60, 3)
    b = a[:50] + normal(50, 3, seed=1) / 2
    run = compare(wardflow, a, b)
    a, b = a[:50] - a[:50].mean(0), b - b.mean(0)
    angles = [np.degrees(subspace_angles(a[:, :j], b[:, :j]).max()) for j in (1, 2, 3)]
    assert run.table("pairs.csv").numbers("subspace_angle") == pytest.approx(angles)
    summary = dict(
        zip(
            run.table("summary.csv")["measure"],
            run.table("summary.csv").numbers("value"),
            strict=True,
        )
    )
    assert summary["mean_correlation"] == pytest.approx(np.corrcoef(a.T, b.T).diagonal(3).mean())
    assert (summary["areas"], summary["only_in_a"], summary["only_in_b"]) == (50, 10, 0)
    assert "left out 10 areas that only the first has: a050" in run.stderr
