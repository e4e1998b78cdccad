"""What should change no classification, comparison or index of segregation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

CLASSES = """
data: {use: read.table, path: data.csv}
types: {use: cluster.top_down, data: data, k: [3, 2], starts: 3}
tree: {use: cluster.ward, data: data}
rough: {use: cluster.cut, tree: tree, levels: [3, 6]}
refined: {use: cluster.refine, data: data, classes: rough}
fit: {use: classes.diagnose, data: data, classes: types}
widths: {use: classes.silhouette, data: data, classes: types, sample: 700}
saved: {use: classes.model, data: data, classes: types, rule: top_down}
again: {use: model.apply, model: saved, data: data}
agreement: {use: compare.classes, a: types, b: refined}
aligned: {use: classes.align, classes: refined, to: types}
"""
SEGREGATION = """
data: {use: read.table, path: data.csv}
nested: {use: segregation.hierarchy, data: data, levels: [x5, x6]}
index: {use: segregation.index, data: data, y: x1, x: x2}
fit: {use: segregation.multilevel, data: data, y: x1, x: x2, hierarchy: nested}
impacts: {use: segregation.impacts, data: data, y: x1, x: x2, hierarchy: nested}
pairs: {use: segregation.pairs, data: data, groups: [x1, x2, x3, x4]}
theil: {use: segregation.theil, data: data, groups: [x1, x2, x3, x4], hierarchy: nested}
"""
AREAS = 3500  # enough for sampled starts, and for several chunks


def blobs(rng):
    return rng.normal(size=(AREAS, 6)) + 3 * rng.normal(size=(6, 6))[rng.integers(6, size=AREAS)]


def counts(rng):
    ward = rng.integers(60, size=AREAS)
    mean = rng.gamma(3, 9, (60, 4))[ward] * rng.gamma(3, 1, (10, 4))[ward // 6]
    return np.c_[rng.poisson(mean), ward, ward // 6]


# Steps, data, and for each result the columns that units must not change.
FAMILIES = {
    "classes": (
        CLASSES,
        blobs,
        {
            "fit": ["group", "second"],
            "again": ["group", "second"],
            "aligned": ["group"],
            "widths.areas": ["supergroup", "group"],
            "agreement": ["value"],
        },
    ),
    "segregation": (
        SEGREGATION,
        counts,
        {
            "index": ["dissimilarity", "gini", "isolation"],
            "fit": ["pvariance", "holdback"],
            "impacts": ["place", "impact"],
            "pairs": ["x1", "x4"],
            "pairs.interaction": ["x1", "x4"],
            "theil": ["between"],
        },
    ),
}


@pytest.fixture(params=FAMILIES)
def family(request, wardflow):
    steps, make, results = FAMILIES[request.param]

    def run(*options):
        done = wardflow.steps(steps, "\n".join(f"{r}.csv: {r}" for r in results), *options)
        return {result: done.table(f"{result}.csv") for result in results}

    run.data, run.unitless = make(np.random.default_rng(5)), results
    wardflow.write_table("data.csv", run.data)
    return run


def assert_alike(family, one, other):
    for result, columns in family.unitless.items():
        for name in columns:
            if one[result][name] != other[result][name]:
                assert_allclose(one[result].numbers(name), other[result].numbers(name), 1e-5, 1e-7)


def test_threads_the_cache_and_row_order_change_no_byte(wardflow, family):
    def rows(results):
        return {name: sorted(zip(*table.values())) for name, table in results.items()}

    cold = family("--threads=1")
    assert family("--threads=1") == cold
    header, *lines = (wardflow.folder / "data.csv").read_text().splitlines(keepends=True)
    wardflow.write("data.csv", header + "".join(np.random.default_rng(1).permutation(lines)))
    assert rows(family("--threads=3", "--no-cache")) == rows(cold)


def test_the_order_of_columns_changes_nothing(wardflow, family):
    before, order = family(), [4, 2, 5, 0, 3, 1]
    wardflow.write_table("data.csv", family.data[:, order], [f"x{j + 1}" for j in order])
    assert_alike(family, before, family())


@pytest.mark.parametrize("unit", [1e-3, 37.5])
def test_a_common_unit_changes_nothing(wardflow, family, unit):
    before, labels = family(), 2 * ("theil" in family.unitless)
    wardflow.write_table("data.csv", family.data * ([unit] * (6 - labels) + [1] * labels))
    assert_alike(family, before, family())


def test_groups_spread_alike_have_no_segregation_at_all(wardflow):
    data = counts(np.random.default_rng(2))
    data[:, :4] = data[:, :1] * [1, 3, 7, 40]
    wardflow.write_table("data.csv", data)
    run = wardflow.steps(SEGREGATION, "pairs.csv: pairs\ntheil.csv: theil")
    assert not run.table("theil.csv").numbers("between").any()
    assert not run.table("pairs.csv").numbers("x1", "x2", "x3", "x4").any()


def test_a_total_among_the_groups_is_refused(wardflow):
    data = counts(np.random.default_rng(2))[:, :3]
    wardflow.write_table("data.csv", np.c_[data, data.sum(1)])
    run = wardflow.run("segregation", data="data.csv", groups="x*", status=1)
    assert "'x4' is the sum of the other groups" in run.stderr


def test_distances_keep_their_digits_between_far_tight_clusters(wardflow):
    rng, label = np.random.default_rng(1), np.arange(600) % 4
    x = rng.normal(size=(600, 3)) + np.array([0, 3, 1e8, 1e8 + 3])[label, None]
    wardflow.write_table("data.csv", x)
    wardflow.write_table("labels.csv", label, ["class"])
    run = wardflow.steps(
        """
        data: {use: read.table, path: data.csv}
        labels: {use: read.table, path: labels.csv}
        types: {use: classes.from_table, data: labels, columns: [class]}
        widths: {use: classes.silhouette, data: data, classes: types}
        saved: {use: classes.model, data: data, classes: types}
        again: {use: model.apply, model: saved, data: data}
        """,
        "widths.csv: widths.areas\nagain.csv: again",
    )
    sums = np.linalg.norm(x[:, None] - x, axis=2) @ np.eye(4)[label]
    inside, outside = sums[np.arange(600), label] / 149, sums[np.arange(600), label ^ 1] / 150
    widths = (outside - inside) / np.maximum(inside, outside)
    assert_allclose(run.table("widths.csv").numbers("class"), widths, atol=1e-12)
    centres = np.array([x[label == c].mean(0) for c in range(4)])
    order = np.linalg.norm(x[:, None] - centres, axis=2).argsort(1)
    assert np.array_equal(run.table("again.csv").numbers("class", "second"), order[:, :2])
