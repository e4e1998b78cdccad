"""DBSCAN, HDBSCAN and k-distances, against their definitions and against scikit-learn."""

import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
from conftest import Table, measures_memory
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

# Narrow points go by the k-d tree; wide ones, and Manhattan distances, by neighbour lists.
every_route = pytest.mark.parametrize(
    ("width", "metric"), [(2, "euclidean"), (7, "euclidean"), (30, "euclidean"), (3, "manhattan")]
)
with_and_without_ties = pytest.mark.parametrize("ties", [False, True])
PEAK_KILOBYTES = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(wardflow, x, *options, **settings):
    wardflow.write_table("data.csv", x)
    inputs = {"data": "data.csv", "columns": "x*"}
    return wardflow.run("density-clusters", "--no-report", *options, **inputs | settings)


def clusters(*arguments, **settings):
    return run(*arguments, **settings).table("classes.csv")


def groups(labels, noise=""):
    labels = np.array(list(labels))
    return {frozenset(np.flatnonzero(labels == c).tolist()) for c in set(labels) - {noise}}


def blobs(width, metric, ties, n=160):
    rng = np.random.default_rng(width)
    blob = rng.integers(0, 6, n)
    spread = np.array([1, 1, 1.5, 2, 3, 9])[blob, None]
    x = rng.normal(0, 7, (6, width))[blob] + spread * rng.normal(size=(n, width))
    x = x.round() if ties else x
    return x, cdist(x, x, {"manhattan": "cityblock"}.get(metric, metric))


def parts(linked, members):
    labels = connected_components(linked[np.ix_(members, members)], directed=False)[1]
    return [members[labels == label] for label in range(labels.max() + 1)]


def plain_branch(reach, members, appears, smallest, leaves):
    """Lowers the level one distinct distance at a time. Returns (members, stability, children)."""
    stability, left = 0, members
    with np.errstate(divide="ignore"):
        for level in np.unique(reach[np.ix_(members, members)])[::-1]:
            large = [part for part in parts(reach < level, left) if len(part) >= smallest]
            going = np.setdiff1d(left, large[0]) if len(large) == 1 else left
            stability += len(going) * (1 / level - 1 / appears) if len(going) else 0
            leaves[going] = level
            if len(large) != 1:
                break
            left = large[0]
    return (
        members,
        stability,
        [plain_branch(reach, part, level, smallest, leaves) for part in large],
    )


def plain_outliers(branch, leaves, scores):
    """Each point against the densest point of the last branch that holds it."""
    members, _, children = branch
    scores[members] = 1 - leaves[members].min() / leaves[members]
    for child in children:
        plain_outliers(child, leaves, scores)
    return scores


def plain_choice(branches, selection):
    chosen, total = set(), 0
    for members, stability, children in branches:
        below, worth = plain_choice(children, selection)
        whole = not children or (selection != "leaf" and stability >= worth)
        chosen |= {frozenset(members.tolist())} if whole else below
        total += stability if whole else worth
    return chosen, total


@every_route
@with_and_without_ties
@pytest.mark.parametrize("min_points", [1, 6])
def test_hdbscan_follows_its_definition(wardflow, width, metric, ties, min_points):
    x, distance = blobs(width, metric, ties, 50)
    core, leaves = np.sort(distance)[:, min_points - 1], np.zeros(len(x))
    reach = np.maximum(distance, np.maximum.outer(core, core))
    root = plain_branch(reach, np.arange(len(x)), np.inf, 4, leaves)
    settings = {
        "unlike__use": f"distance.{metric}",
        "min_points": min_points,
        "min_cluster_size": 4,
    }
    for selection in ("excess_of_mass", "leaf"):
        found = clusters(wardflow, x, selection=selection, **settings)
        assert groups(found["cluster"]) == plain_choice(root[2], selection)[0] != set()
        np.testing.assert_allclose(found.numbers("leaves"), leaves, rtol=1e-12)
    if leaves.min() > 0:
        outliers = plain_outliers(root, leaves, np.zeros(len(x)))
        np.testing.assert_allclose(found.numbers("outlier"), outliers, atol=1e-12)


@every_route
@with_and_without_ties
@pytest.mark.parametrize(("min_points", "share"), [(1, 0.02), (5, 0.03), (25, 0.12)])
def test_dbscan_follows_its_definition(wardflow, width, metric, ties, min_points, share):
    x, distance = blobs(width, metric, ties, 700)
    eps = float(np.quantile(distance, share, method="lower")) + (0 if ties else 1e-9)
    core = (distance <= eps).sum(1) >= min_points
    labels = np.full(len(x), -1)
    for label, part in enumerate(parts(distance <= eps, np.flatnonzero(core))):
        labels[part] = label
    to_cores = np.where(core, distance, np.inf)
    labels = np.where(to_cores.min(1) <= eps, labels[to_cores.argmin(1)], -1)
    settings = {"unlike__use": f"distance.{metric}", "min_points": min_points, "eps": eps}
    found = clusters(wardflow, x, method="dbscan", **settings)
    assert found["kind"] == np.select([core, labels >= 0], ["core", "border"], "noise").tolist()
    assert groups(found["cluster"]) == groups(labels, -1)


def peer_points():
    """Those of tests/oracles/density.py, which printed the answers below."""
    rng = np.random.RandomState(3)
    shapes = [((0, 0), 0.3, 12), ((1.3, 0), 0.3, 12), ((9, 5), 1, 14), ((4, 4), 5, 10)]
    return np.vstack([rng.normal(centre, spread, (size, 2)) for centre, spread, size in shapes])


@pytest.mark.parametrize("grain", [1, 1000])
def test_lists_and_the_tree_agree_on_many_touching_blobs(wardflow, grain):
    rng = np.random.default_rng(grain)
    blob = rng.integers(0, 80, 6000)
    x = rng.normal(0, 12, (80, 4))[blob] + rng.uniform(1, 3, (80, 1))[blob] * rng.normal(
        size=(6000, 4)
    )
    x = (grain * x).round()
    wide = np.tile(x / 2, 4)  # exactly the same distances
    assert clusters(wardflow, wide) == clusters(wardflow, x)


def test_lists_and_the_tree_agree_on_large_basins(wardflow):
    x = np.random.default_rng(1).normal(0, 1000, (9000, 4)).round()
    x[:, 0] += np.repeat([0, 4500, 30_000], 3000)
    assert clusters(wardflow, np.tile(x / 2, 4)) == clusters(wardflow, x)


def test_dbscan_equals_scikit_learns(wardflow):
    found = clusters(wardflow, peer_points(), method="dbscan", eps=0.9, min_points=4)
    cores = "".join(".c"[kind == "core"] for kind in found["kind"])
    assert cores == "cccccccccccccccccccccccc.cc...c...c..c.........."
    assert groups(found["cluster"]) == groups(
        "aaaaaaaaaaaaaaaaaaaaaaaa.bb...bb..b.bb..........", "."
    )


def test_hdbscan_equals_scikit_learns_and_its_outlier_scores_hdbscans(wardflow):
    found = clusters(wardflow, peer_points(), min_points=2, min_cluster_size=4)
    assert groups(found["cluster"]) == groups(
        "deeeee.eeeedddd.ddddddddbccaaaccbacbccb.........", "."
    )
    strength = [0.45831313, 0, 1, 1, 1, 1, 0.64932873, 0]
    outlier = [0.54168687, 0, 0, 0, 0, 0.35067127]  # of points in the tips of the tree
    np.testing.assert_allclose(found.numbers("strength")[::6], strength, atol=1e-8)
    np.testing.assert_allclose(
        found.numbers("outlier")[[0, 12, 18, 24, 30, 36]], outlier, atol=1e-8
    )


def test_the_radius_is_inclusive_and_a_point_counts_itself(wardflow):
    found = clusters(wardflow, [0, 1, 2, 10], method="dbscan", eps=1, min_points=3)
    assert found["cluster"] == ["1", "1", "1", ""]
    assert found["kind"] == ["border", "core", "border", "noise"]


def test_a_border_point_joins_its_nearest_core(wardflow):
    x = [-2, -2, 0, 3.9, 7, 9, 9]
    found = clusters(wardflow, x, method="dbscan", eps=4, min_points=4)
    assert found["cluster"] == list("2221111")


@pytest.mark.parametrize("width", [1, 20])
def test_k_distances_are_core_distances(wardflow, width):
    wardflow.write_table("data.csv", np.c_[[0, 1, 3, 7, 15], np.zeros((5, width - 1))])
    done = wardflow.steps(
        """
        data: {use: read.table, path: data.csv}
        apart: {use: distance.euclidean, data: data}
        reach: {use: density.k_distance, distance: apart, min_points: 3}
        """,
        "areas.csv: reach.areas\ncurve.csv: reach.curve",
    )
    assert done.table("areas.csv").numbers("k_distance").tolist() == [3, 2, 3, 6, 12]
    curve = done.table("curve.csv").numbers("percent", "eps").T.tolist()
    assert curve == [[20, 40, 60, 80, 100], [2, 3, 3, 6, 12]]


def test_merges_of_equal_height_are_one_event(wardflow):
    # The point at 4 is as far from one group as from the other, so it belongs to neither.
    done = run(wardflow, [0, 1, 2, 4, 6, 7, 8], min_points=1, min_cluster_size=3)
    assert done.table("classes.csv")["cluster"] == ["1", "1", "1", "", "2", "2", "2"]
    assert done.table("tree.csv") == {
        "branch": ["1", "2", "3"],
        "parent": ["", "1", "1"],
        "size": ["7", "3", "3"],
        "appears": ["", "2", "2"],
        "ends": ["2", "1", "1"],
        "stability": ["3.5", "1.5", "1.5"],
        "cluster": ["", "1", "2"],
    }


def test_points_at_one_place_do_not_make_outliers_of_their_neighbours(wardflow):
    found = clusters(wardflow, [0, 0, 0, 1, 3, 50, 50, 50], min_points=2, min_cluster_size=3)
    assert found["cluster"] == list("11111222")
    assert found.numbers("strength").tolist() == [1, 1, 1, 1, 0.5, 1, 1, 1]
    assert found.numbers("outlier").tolist() == [0, 0, 0, 0, 0.5, 0, 0, 0]


def test_degrees_are_measured_in_metres_across_the_180th_meridian(wardflow):
    # At 60 degrees north, 0.001 degrees are 55.8 m eastwards and 111.4 m northwards.
    places = [(179.9995, 60), (-179.9995, 60), (179.9995, 60.001)]
    inputs = {
        "data": wardflow.write_table("d.csv", places, ["lon", "lat"]),
        "coordinates": "lon,lat",
    }
    for eps, expected in [(55, ["", "", ""]), (56, ["1", "1", ""]), (112, ["1", "1", "1"])]:
        done = wardflow.run("density-clusters", method="dbscan", eps=eps, min_points=2, **inputs)
        assert done.table("classes.csv")["cluster"] == expected


@pytest.mark.parametrize("width", [2, 14])
@pytest.mark.parametrize("method", ["hdbscan", "dbscan"])
def test_row_order_and_threads_change_nothing(wardflow, width, method):
    x = np.random.default_rng(1).integers(0, 70 if width == 2 else 2, (4000, width))
    settings = {"method": method} | ({"eps": 1} if method == "dbscan" else {})
    first = run(wardflow, x, "--threads=1", **settings)
    header, *rows = (wardflow.folder / "data.csv").read_text().splitlines(keepends=True)
    wardflow.write("shuffled.csv", header + "".join(random.Random(1).sample(rows, len(rows))))
    again = run(wardflow, x, "--threads=3", "--no-cache", data="shuffled.csv", **settings)
    assert len(set(first.table("classes.csv")["cluster"])) > 2
    for file in first.out.glob("*.csv"):
        lines = [sorted((done.out / file.name).read_text().splitlines()) for done in (first, again)]
        assert lines[0] == lines[1]


@measures_memory
@pytest.mark.parametrize("method", [["method=dbscan", "eps=40"], ["min_cluster_size=5000"]])
def test_twelve_tight_blobs_need_little_memory(wardflow, method):
    # Under DBSCAN every point has 15,000 neighbours: lists of them would take 10 GB.
    blob = np.repeat(np.arange(12), 15_000)
    x = np.c_[blob % 4, blob // 4] * 1000 + np.random.default_rng(1).normal(0, 3, (len(blob), 2))
    wardflow.write_table("data.csv", x)
    sets = [f"--set={setting}" for setting in ["data=data.csv", "coordinates=x1,x2", *method]]
    line = [wardflow.program, "run", "density-clusters", "--no-report", "--out=out", *sets]
    done = subprocess.run(
        [sys.executable, "-c", PEAK_KILOBYTES, *line],
        cwd=wardflow.folder,
        env=wardflow.env,
        capture_output=True,
        check=True,
    )
    assert int(done.stdout.split()[-1]) < 1_000_000
    assert (Table(wardflow.folder / "out" / "classes.csv").numbers("cluster") == blob + 1).all()


@pytest.mark.parametrize(
    ("settings", "status", "words"),
    [
        ({"min_points": 9}, 1, "min_points = 9 is more than the data's 6 points"),
        ({"min_cluster_size": 9}, 1, "min_cluster_size = 9 is more than the data's 6 points"),
        ({"method": "dbscan"}, 2, "--set eps="),
        ({"method": "dbscan", "eps": 0.5}, 0, "all are noise; raise eps"),
        ({}, 0, "never part into two groups"),
    ],
)
def test_impossible_and_empty_results_are_explained(wardflow, settings, status, words):
    assert words in run(wardflow, range(6), status=status, **settings).stderr


def test_the_workflow_draws_its_figures_and_report(wardflow, city):
    inputs = {"data": city / "census.csv", "boundaries": city / "boundaries.geojson"}
    done = wardflow.run("density-clusters", **inputs)
    assert list(done.table("classes.csv"))[:2] == ["area", "cluster"]
    for name in ("classes", "tree", "k_distance"):
        assert (done.out / f"{name}.png").stat().st_size > 5_000
    assert "Choosing eps" in (done.out / "report.html").read_text()


def test_clusters_of_eigenvectors_can_be_profiled_compared_and_counted(wardflow, city):
    shutil.copytree(city, wardflow.folder / "city")
    done = wardflow.steps(
        """
        census: {use: read.table, path: city/census.csv}
        shapes: {use: read.shapes, path: city/boundaries.geojson}
        touching: {use: weights.contiguity, shapes: shapes}
        map: {use: diffusion-map, data: city/census.csv, dimensions: 2}
        apart: {use: distance.euclidean, data: map.vectors}
        clumps: {use: density.hdbscan, distance: apart, min_cluster_size: 20}
        types: {use: cluster.kmeans, data: map.vectors, k: 3}
        profiles: {use: classes.profile, data: census, classes: clumps}
        agreement: {use: compare.classes, a: clumps, b: types}
        joins: {use: autocorrelation.joins, data: clumps, graph: touching}
        """,
        "classes.csv: clumps\nprofiles.csv: profiles\nagreement.csv: agreement\njoins.csv: joins",
    )
    codes = set(done.table("classes.csv")["cluster"])
    assert "" in codes
    assert set(done.table("profiles.csv")["class"]) == codes - {""}
    assert done.table("joins.csv").numbers("z")[-1] < -3


def test_the_nations_cores_and_noise_are_scipys(wardflow, real_data):
    path = real_data / "ew-2021-oa" / "centroids.csv.gz"
    inputs = {"data": path, "coordinates": "easting,northing", "method": "dbscan", "eps": 300}
    kind = np.array(
        wardflow.run("density-clusters", "--no-report", **inputs).table("classes.csv")["kind"]
    )
    x = np.loadtxt(path, delimiter=",", skiprows=1, usecols=(3, 4))
    core = cKDTree(x).query_ball_point(x, 300, return_length=True) >= 5
    assert ((kind == "core") == core).all()
    assert ((kind == "noise") == (cKDTree(x[core]).query(x)[0] > 300)).all()
