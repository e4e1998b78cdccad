"""Agreement between classifications. scikit-learn's value is from tests/oracles/cluster.py."""

import shutil

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

STEPS = """
a: {use: read.table, path: a.csv}
b: {use: read.table, path: b.csv}
both: {use: compare.classes, a: a, b: b, a_columns: [kind]}
"""
OUTPUTS = "\n".join(f"{name}.csv: both.{name}" for name in ("summary", "crosstab", "moved"))


def compare(wardflow, a, b, **settings):
    for name, codes in (("a", a), ("b", b)):
        lines = "".join(f"a{i:03},{str(code).strip()}\n" for i, code in enumerate(codes))
        wardflow.write(f"{name}.csv", "id,kind\n" + lines)
    return wardflow.steps(STEPS, OUTPUTS, **settings)


def summary(run):
    table = run.table("summary.csv")
    return dict(zip(table["measure"], table.numbers("value")))


def test_one_area_that_moved_is_found_whatever_the_codes(wardflow):
    run = compare(wardflow, "xxxyyy", "qqpppp")
    # 4 pairs together in both, 6 in a and 7 in b, of 15: (4 - 2.8) / (6.5 - 2.8).
    assert summary(run) == pytest.approx({"adjusted_rand": 12 / 37, "moved": 1, "agreement": 5 / 6})
    assert run.table("moved.csv") == {"id": ["a002"], "level": ["kind"], "a": ["x"], "b": ["p"]}
    crosstab = run.table("crosstab.csv")
    assert [*map("".join, zip(crosstab["a"], crosstab["b"], crosstab["areas"]))] == [
        "xp1",
        "xq2",
        "yp3",
    ]


def test_the_adjusted_rand_index_matches_scikit_learn(wardflow, city):
    for name in ("a.csv", "b.csv"):
        shutil.copy(city / "areas.csv", wardflow.folder / name)
    run = wardflow.steps(STEPS, OUTPUTS, both__a_columns="ward", both__b_columns="district")
    assert summary(run)["adjusted_rand"] == pytest.approx(0.10058990089664936, rel=1e-12)


@pytest.mark.parametrize(("rows", "columns"), [(5, 5), (30, 12), (12, 30), (150, 150)])
def test_the_matching_keeps_as_many_areas_as_any(wardflow, rows, columns):
    rng = np.random.default_rng(rows)
    a, b = rng.integers(rows, size=900), rng.integers(columns, size=900)
    counts = np.zeros((rows, columns))
    np.add.at(counts, (a, b), 1)
    kept = counts[linear_sum_assignment(counts, maximize=True)].sum()
    assert summary(compare(wardflow, a, b))["moved"] == 900 - kept


def test_noise_matches_only_noise(wardflow):
    assert compare(wardflow, "xx  y", "pp q ").table("moved.csv")["id"] == ["a003", "a004"]


def test_an_area_that_b_lacks_stops_the_step_unless_dropped(wardflow):
    assert "a003" in compare(wardflow, "xxyy", "ppq", status=1).stderr
    run = compare(wardflow, "xxyy", "ppq", both__unmatched="drop")
    assert "a003" in run.stderr
    assert summary(run)["adjusted_rand"] == 1
