"""Distances, kernels and thresholders, against brute force and hand arithmetic."""

import re

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

K = 6


def between(x, metric, **options):
    return cdist(x, x, metric, **options)


DISTANCES = {
    "euclidean": lambda x: between(x, "euclidean"),
    "squared_euclidean": lambda x: between(x, "sqeuclidean"),
    "manhattan": lambda x: between(x, "cityblock"),
    "cosine": lambda x: between(x, "cosine"),
    "pearson": lambda x: between(x, "correlation"),
    "spearman": lambda x: between(rankdata(x, axis=0), "correlation"),
    "spearman, ranks: row": lambda x: between(rankdata(x, axis=1), "correlation"),
    "hellinger": lambda x: between(np.sqrt(x / x.sum(1, keepdims=True) / 2), "euclidean"),
    "mahalanobis": lambda x: between(x, "mahalanobis", VI=np.linalg.inv(np.cov(x.T, ddof=0))),
}


def radius(d, neighbour):
    return np.sort(d, axis=1)[:, neighbour]


def automatic(d, reach):
    return max(np.median(radius(d, 10)), radius(d, 10).max() / reach)


KERNELS = {
    "inverse": lambda d: 1 / d,
    "inverse, power: 2.5": lambda d: d**-2.5,
    "gaussian": lambda d: np.exp(-0.5 * (d / automatic(d, 4)) ** 2),
    "exponential": lambda d: np.exp(-d / automatic(d, 8)),
    "cauchy": lambda d: 1 / (1 + (d / automatic(d, 50)) ** 2),
    "local_gaussian": lambda d: np.exp(-(d**2) / np.outer(radius(d, 7), radius(d, 7))),
    "linear, bandwidth: 100": lambda d: 1 - d / 100,
    "constant": np.ones_like,
}


def midway(values, share):
    """A cut that no value lies on."""
    levels = np.unique(values.round(10))
    at = int(share * (len(levels) - 1))
    return float(levels[at : at + 2].mean())


def thresholders(d, w):
    """Each thresholder's keys, with the weights that it should keep."""
    n = len(d)
    apart = ~np.eye(n, dtype=bool)
    w = np.where(apart, w, 0)
    chosen = np.zeros_like(w)
    for i in range(n):
        best = np.lexsort((d[i], -w[i], ~apart[i]))[:K]
        chosen[i, best] = w[i, best]
    pairs = w[np.triu_indices(n, 1)]
    above, within = midway(pairs, 0.93), midway(d[apart], 0.04)
    top = np.sort(pairs)[-round(0.05 * len(pairs))]
    return {
        f"top_k, k: {K}": np.maximum(chosen, chosen.T),
        f"top_k, k: {K}, symmetry: mutual": np.minimum(chosen, chosen.T),
        f"top_k, k: {K}, symmetry: mean": (chosen + chosen.T) / 2,
        f"top_k, k: {K}, symmetry: none": chosen,
        f"cutoff, above: {above!r}": w * (w >= above),
        f"cutoff, within: {within!r}": w * (d <= within),
        "quantile, quantile: 0.95": w * (w >= top),
    }


def weights(links, n, directed=False):
    w = np.zeros((n, n))
    ends = [[int(id[1:]) for id in links[end]] for end in ("from", "to")]
    w[ends[0], ends[1]] = links.numbers("weight")
    return w if directed else w + w.T


def network(wardflow, rows, threshold, kernel="inverse", distance="euclidean", status=0):
    wardflow.write_table("data.csv", rows)
    return wardflow.steps(
        f"""
        data: {{use: read.table, path: data.csv}}
        distance: {{use: distance.{distance}, data: data}}
        similarity: {{use: kernel.{kernel}, distance: distance}}
        graph: {{use: threshold.{threshold}, similarity: similarity}}
        """,
        "links.csv: graph",
        status=status,
    )


@pytest.mark.parametrize("distance", DISTANCES)
def test_every_kernel_and_thresholder_agrees_with_brute_force(wardflow, distance):
    # Ranks within short rows tie so often that rounding would decide the neighbours.
    rng, n, width = np.random.default_rng(3), 150, 400 if "row" in distance else 7
    x = rng.gamma(2, size=(n, width)) / 3
    if "row" in distance:
        x = x.round(1)
    wardflow.write_table("data.csv", x)
    d = DISTANCES[distance](x)
    steps = ["data: {use: read.table, path: data.csv}"]
    steps.append(f"distance: {{use: distance.{distance}, data: data}}")
    expected = {}
    for a, (kernel, weigh) in enumerate(KERNELS.items()):
        steps.append(f"k{a}: {{use: kernel.{kernel}, distance: distance}}")
        with np.errstate(divide="ignore", invalid="ignore"):
            kept = thresholders(d, weigh(d))
        for b, (keys, w) in enumerate(kept.items()):
            steps.append(f"g{a}{b}: {{use: threshold.{keys}, similarity: k{a}, split: keep}}")
            expected[f"g{a}{b}"] = (f"{kernel}; {keys}", w)
    run = wardflow.steps("\n".join(steps), "\n".join(f"{g}.csv: {g}" for g in expected))
    for name, (keys, w) in expected.items():
        found = weights(run.table(f"{name}.csv"), n, directed="none" in keys)
        np.testing.assert_allclose(found, w, rtol=1e-8, err_msg=keys)


@pytest.mark.parametrize(("width", "within"), [(2, 0.05), (8, 0.9)])
def test_a_distance_band_finds_every_pair_in_crowded_and_empty_places(wardflow, width, within):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2500, width)) * rng.choice([0.3, 1], size=(2500, 1))
    run = network(wardflow, x, f"cutoff, within: {within}, split: keep", "constant")
    found = np.argwhere(np.triu(weights(run.table("links.csv"), len(x))))
    assert set(map(tuple, found.tolist())) == cKDTree(x).query_pairs(within)


def test_cut_offs_include_the_boundary(wardflow):
    for cut in ("within: 2", "above: 0.5"):
        links = network(wardflow, [0, 2, 4], f"cutoff, {cut}").table("links.csv")
        assert list(zip(links["from"], links["to"], strict=True)) == [
            ("a000", "a001"),
            ("a001", "a002"),
        ]


@pytest.mark.parametrize("within", [0, 1, 2])
def test_a_wide_cut_off_keeps_pairs_that_are_exactly_on_the_boundary(wardflow, within):
    x = np.random.default_rng(0).integers(2, size=(900, 14))
    run = network(wardflow, x, f"cutoff, within: {within}, split: keep", "constant")
    found = np.triu(weights(run.table("links.csv"), len(x)))
    np.testing.assert_array_equal(found, np.triu(cdist(x, x, "sqeuclidean") <= within**2, 1))


@pytest.mark.parametrize("threshold", ["cutoff, within: 1e9", "quantile, quantile: 0"])
def test_links_that_would_not_fit_are_refused_with_an_estimate(wardflow, threshold):
    run = network(wardflow, np.arange(200_000), threshold, status=1)
    estimate = int(re.search(r"about ([\d,]+) links", run.stderr)[1].replace(",", ""))
    assert estimate == pytest.approx(2e10, rel=0.01)


TWO_GROUPS = [0, 1, 2, 100, 101, 102]


def test_a_split_graph_names_its_pieces_and_the_k_that_connects_it(wardflow):
    run = network(wardflow, TWO_GROUPS, "top_k, k: 2", status=1)
    assert "3 areas (a000, a001, a002); 3 areas (a003, a004, a005)" in run.stderr
    assert "smallest k that connects it is 3" in run.stderr


def test_k_auto_takes_the_smallest_that_connects(wardflow):
    assert "k = 3" in network(wardflow, TWO_GROUPS, "top_k, k: auto").stderr
    x = np.random.default_rng(1).normal(size=(120, 3))
    ranks = rankdata(cdist(x, x), axis=1) - 1
    smallest = int(minimum_spanning_tree(np.maximum(ranks, ranks.T)).max())
    assert f"k = {smallest}," in network(wardflow, x, "top_k, k: auto, symmetry: mutual").stderr


def test_fewer_areas_than_k_plus_one_is_an_error(wardflow):
    data = wardflow.write_table("few.csv", np.arange(20).reshape(10, 2) ** 2)
    run = wardflow.run("diffusion-map", data=data, status=1)
    assert "k = 10 needs at least 11 areas" in run.stderr


def test_the_largest_component_can_be_kept(wardflow):
    run = network(wardflow, [0, 1, 50, 51, 52.5], "top_k, k: 1, split: largest")
    assert run.table("links.csv")["from"] == ["a002", "a003"]
    assert "dropped 2 areas outside the largest component: a000, a001" in run.stderr


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_components_are_joined_by_their_minimum_spanning_tree(wardflow, distance):
    x = np.random.default_rng(2).normal(size=(300, 3))
    d = DISTANCES[distance](x)
    run = network(wardflow, x, "top_k, k: 1, symmetry: mutual, split: join", distance=distance)
    w = weights(run.table("links.csv"), len(x))
    assert connected_components(w)[0] == 1
    np.testing.assert_allclose(
        np.sort(1 / w[np.triu(w) > 0]), np.sort(minimum_spanning_tree(d).data)
    )


def test_duplicates_link_to_each_other_at_the_smallest_positive_distance(wardflow):
    run = network(wardflow, [0, 0, 5], "top_k, k: 1")
    assert weights(run.table("links.csv"), 3).tolist() == [[0, 0.2, 0.2], [0.2, 0, 0], [0.2, 0, 0]]
    assert "a000 = a001" in run.stderr


@pytest.mark.parametrize("distance", ["cosine", "pearson", "hellinger"])
def test_rows_in_proportion_count_as_identical(wardflow, distance):
    rows = [[1, 2, 7], [3, 6, 21], [5, 1, 1], [2, 9, 3]]
    assert "a000 = a001" in network(wardflow, rows, "top_k, k: 2", distance=distance).stderr


def test_large_neighbours_are_still_one_apart(wardflow):
    assert network(wardflow, [10000, 10001], "top_k, k: 1").table("links.csv")["weight"] == ["1"]


@pytest.mark.parametrize(
    ("ranks", "expected"), [("column", [-0.3273, 0.3273, -1]), ("row", [1, 1, 1])]
)
def test_rank_correlations_by_column_and_by_row(wardflow, ranks, expected):
    rows = [[1, 30, 200], [2, 10, 400], [3, 40, 100], [4, 20, 300]]
    run = network(
        wardflow, rows, "top_k, k: 3", "linear, bandwidth: 4", f"spearman, ranks: {ranks}"
    )
    r = 1 - 4 * (1 - weights(run.table("links.csv"), 4)[0, 1:])
    assert r == pytest.approx(expected, abs=1e-4)


def test_mahalanobis_ignores_units_and_redundant_columns(wardflow):
    x = np.random.default_rng(4).normal(size=(40, 3))
    padded = np.column_stack([x * [1e-6, 1, 1e6], x[:, 0] + x[:, 1], np.ones(40)])
    run = network(wardflow, padded, "top_k, k: 39", distance="mahalanobis")
    w = weights(run.table("links.csv"), 40)
    np.testing.assert_allclose(1 / w[0, 1:], DISTANCES["mahalanobis"](x)[0, 1:], rtol=1e-9)
    assert "only 3 independent directions" in run.stderr


@pytest.mark.parametrize(
    ("rows", "kernel", "distance", "message"),
    [
        (
            [[0, 1], [0, 5]],
            "linear",
            "euclidean",
            "'a000' and 'a001', at distance 4, has the weight -3",
        ),
        ([[1, 1], [1, 1]], "inverse", "euclidean", "every kept link joins identical areas"),
        ([[1, 2], [0, 0]], "inverse", "cosine", "area 'a001' is zero in every variable"),
        ([[1, 2], [3, 3]], "inverse", "pearson", "area 'a001' has the same value"),
        ([[1, 2], [3, -1]], "inverse", "hellinger", "area 'a001' has a negative value"),
    ],
)
def test_what_cannot_be_weighed_is_named(wardflow, rows, kernel, distance, message):
    assert message in network(wardflow, rows, "top_k, k: 1", kernel, distance, status=1).stderr
