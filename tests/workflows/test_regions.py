"""SKATER, REDCAP, constrained Ward and the border pass, against plain references."""

import functools
import itertools
import random

import numpy as np
import pytest
from conftest import ROOT, Table
from scipy.cluster import hierarchy
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist

METHODS = {
    "skater": {},
    "average": {"method": "redcap", "linkage": "average"},
    "complete": {"method": "redcap", "linkage": "complete"},
    "redcap-ward": {"method": "redcap"},
    "ward": {"method": "ward"},
}
every_method = pytest.mark.parametrize("method", METHODS)


def random_map(seed, n, width=3):
    rng = np.random.default_rng(seed)
    places = rng.random((n, 2))
    triangles = np.sort(Delaunay(places).simplices).tolist()
    links = sorted({pair for corners in triangles for pair in itertools.combinations(corners, 2)})
    return np.sin(5 * places @ rng.normal(size=(2, width))) + rng.normal(0, 0.5, (n, width)), links


def path(n):
    return [(i, i + 1) for i in range(n - 1)]


def run(wardflow, x, links, *options, **settings):
    wardflow.write_table("data.csv", x)
    wardflow.write("links.csv", "from,to\n" + "".join(f"a{i:03},a{j:03}\n" for i, j in links))
    inputs = {"data": "data.csv", "neighbours": "links.csv", "units": "as_given"}
    return wardflow.run("regions", "--no-report", *options, **inputs | settings)


def regions(*arguments, **settings):
    return run(*arguments, **settings).table("classes.csv").numbers("region")


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels)}


def pieces(n, links):
    ends = np.array(links, int).reshape(-1, 2).T
    return connected_components(coo_matrix((np.ones(len(links)), ends), (n, n)), directed=False)[1]


def connected(labels, links):
    inside = [(i, j) for i, j in links if labels[i] == labels[j]]
    return groups(pieces(len(labels), inside)) == groups(labels)


def zscores(x):
    return (x - x.mean(0)) / x.std(0)


def squares(x):
    return ((x - x.mean(0)) ** 2).sum()


def within(z, labels):
    return sum(squares(z[labels == label]) for label in set(labels))


def plain_forest(z, links, method):
    """Every merge looks afresh at all pairs of adjoining clusters."""
    squared, forest = cdist(z, z, "sqeuclidean"), []
    members = {i: frozenset([i]) for i in range(len(z))}

    @functools.cache
    def cost(first, second):
        a, b = list(first), list(second)
        if method.endswith("ward"):
            return round(squares(z[a + b]) - squares(z[a]) - squares(z[b]), 9)
        across = squared[np.ix_(a, b)]
        return {"skater": 0, "average": across.mean().round(9), "complete": across.max()}[method]

    while crossing := [(i, j) for i, j in links if members[i] is not members[j]]:
        i, j = min(crossing, key=lambda k: (cost(members[k[0]], members[k[1]]), squared[k]))
        forest.append((i, j))
        merged = members[i] | members[j]
        members |= dict.fromkeys(merged, merged)
    return forest


def plain_regions(z, links, method, count, mass=None, floor=0):
    """Every cut tries all the links that are left."""
    forest = plain_forest(z, links, method)
    while len(z) - len(forest) < count:
        cuts = {
            link: pieces(len(z), [other for other in forest if other != link]) for link in forest
        }
        allowed = [link for link in forest if np.bincount(cuts[link], mass).min() >= floor]
        latest = method == "ward"
        forest.remove(allowed[-1] if latest else min(allowed, key=lambda k: within(z, cuts[k])))
    return pieces(len(z), forest)


@every_method
@pytest.mark.parametrize(("n", "width"), [(60, 1), (250, 3), (40, 19)])
def test_regions_match_a_plain_reference(wardflow, method, n, width):
    x, links = random_map(1, n, width)
    found = regions(wardflow, x, links, count=7, **METHODS[method])
    assert groups(found) == groups(plain_regions(zscores(x), links, method, 7))


@every_method
def test_floors_of_areas_and_of_people_match_the_reference(wardflow, method):
    x, links = random_map(4, 50)
    found = regions(wardflow, x, links, count=4, min_areas=6, **METHODS[method])
    assert groups(found) == groups(plain_regions(zscores(x), links, method, 4, floor=6))
    people = np.random.default_rng(4).integers(0, 5, 50) * 100
    floor = {"min_population": 1200, "population": "x4", "exclude": "x4"}
    found = regions(wardflow, np.c_[x, people], links, count=4, **floor, **METHODS[method])
    assert groups(found) == groups(plain_regions(zscores(x), links, method, 4, people, 1200))


def test_ward_among_areas_that_all_adjoin_is_scipys_ward(wardflow):
    x, _ = random_map(5, 30)
    run(wardflow, x, list(itertools.combinations(range(30), 2)), count=1)
    done = wardflow.steps(
        """
        data: {use: read.table, path: data.csv}
        links: {use: read.weights, path: links.csv}
        ward: {use: regions.ward, data: data, graph: links, count: 5}
        cut: {use: cluster.cut, tree: ward.tree, levels: [5], names: [region]}
        schedule: {use: cluster.schedule, tree: ward.tree}
        """,
        "ward.csv: ward\ncut.csv: cut\nschedule.csv: schedule",
    )
    tree = hierarchy.ward(x)
    np.testing.assert_allclose(done.table("schedule.csv").numbers("height"), tree[:, 2])
    expected = groups(hierarchy.fcluster(tree, 5, "maxclust"))
    assert groups(done.table("ward.csv").numbers("region")) == expected
    assert done.table("cut.csv") == done.table("ward.csv")


@every_method
def test_the_best_cut_is_passed_over_if_it_would_make_the_count_impossible(wardflow, method):
    x = [0, 0.1, 0.3, 9, 9.1, 9.3]
    found = regions(wardflow, x, path(6), count=3, min_areas=2, **METHODS[method])
    assert found.tolist() == [1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize("seed", range(8))
def test_a_tree_is_refused_only_if_no_cuts_meet_the_floor(wardflow, seed):
    rng = np.random.default_rng(seed)
    links = [(int(rng.integers(max(i - 3, 0), i)), i) for i in range(1, 12)]
    x = np.c_[rng.normal(size=12), rng.integers(0, 6, 12)]
    most = max(
        12 - kept
        for kept in range(6, 12)
        for forest in itertools.combinations(links, kept)
        if np.bincount(pieces(12, forest), x[:, 1]).min() >= 6
    )
    floor = {"min_population": 6, "population": "x2", "columns": "x1"}
    found = regions(wardflow, x, links, count=most, **floor).astype(int)
    assert found.max() == most
    assert np.bincount(found, x[:, 1])[1:].min() >= 6
    refused = run(wardflow, x, links, count=most + 1, status=1, **floor)
    assert "min_population = 6" in refused.stderr


@pytest.mark.parametrize(
    ("links", "settings", "words"),
    [
        (path(4), {"count": 3, "min_areas": 2}, "count = 3 with min_areas = 2 needs 6"),
        (path(4), {"count": 5}, "count = 5 is more than the map's 4 areas"),
        ([(0, 1), (2, 3)], {"count": 1}, "count = 1 is too few"),
        (path(3), {"count": 2, "min_areas": 2}, "cut off from the rest of the map: a003"),
        ([(0, 1), (0, 2), (0, 3)], {"count": 2, "min_areas": 2}, "room for only 1 region"),
        (path(4), {"count": 2, "min_population": 1, "population": "x1"}, "population of -1"),
    ],
)
def test_a_request_that_cannot_be_met_names_the_constraint(wardflow, links, settings, words):
    assert words in run(wardflow, [-1, 2, 4, 8], links, status=1, **settings).stderr


@pytest.mark.parametrize(
    "floor",
    [
        {"min_population": 3},
        {"population": "x1"},
        {"min_areas": 2, "min_population": 3, "population": "x1"},
    ],
)
def test_half_a_floor_or_two_floors_are_refused_before_any_work(wardflow, floor):
    assert "min_population" in run(wardflow, range(4), path(4), count=2, status=2, **floor).stderr


@every_method
def test_pieces_and_islands_count_towards_the_regions(wardflow, method):
    x, links = [0, 1, 9, 10, 5, 5.5, 3], [*path(4), (4, 5)]
    done = run(wardflow, x, links, count=4, **METHODS[method])
    assert done.table("classes.csv")["region"] == list("1122334")
    assert "3 components" in done.stderr
    done = run(wardflow, x, links, count=3, islands="drop", **METHODS[method])
    assert done.table("classes.csv")["region"] == list("112233")


def test_links_that_run_one_way_join_both_ways(wardflow):
    wardflow.write("links.gwt", "0 4 data id\na001 a000 1\na001 a002 7\na003 a002 1\n")
    assert regions(wardflow, [0, 1, 2, 9], [], count=2, neighbours="links.gwt").tolist() == [
        1,
        1,
        1,
        2,
    ]


@every_method
@pytest.mark.parametrize("refine", ["false", "true"])
def test_regions_are_connected_and_ignore_row_order_and_threads(wardflow, method, refine):
    x, links = random_map(6, 900)
    settings = {"count": 25, "min_areas": 12, "refine": refine} | METHODS[method]
    done = run(wardflow, x.round(), links, "--threads=1", **settings)  # rounding makes many ties
    first = done.table("classes.csv")
    labels = first.numbers("region").astype(int)
    assert labels.max() == 25
    assert np.bincount(labels)[1:].min() >= 12
    assert connected(labels, links)

    header, *rows = (wardflow.folder / "data.csv").read_text().splitlines(keepends=True)
    shuffler = random.Random(1)
    wardflow.write("shuffled.csv", header + "".join(shuffler.sample(rows, len(rows))))
    flipped = [(j, i) for i, j in shuffler.sample(links, len(links))]
    again = run(wardflow, x, flipped, "--threads=3", "--no-cache", data="shuffled.csv", **settings)
    assert sorted(zip(*again.table("classes.csv").values())) == list(zip(*first.values()))


@pytest.mark.parametrize("floor", [1, 12])
def test_the_border_pass_ends_when_no_allowed_move_helps(wardflow, floor):
    x, links = random_map(7, 150)
    z = zscores(x)
    start = regions(wardflow, x, links, count=7, min_areas=floor)
    end = regions(wardflow, x, links, count=7, min_areas=floor, refine="true")
    assert within(z, end) < within(z, start)
    assert connected(end, links)
    for i, j in links + [(j, i) for i, j in links]:
        moved = end.copy()
        moved[i] = end[j]
        if within(z, moved) < within(z, end) - 1e-6:
            assert (end == end[i]).sum() == floor or not connected(moved, links)


def test_the_border_pass_refuses_classes_that_are_not_regions(wardflow):
    run(wardflow, [0, 9, 0.5, 9.5], path(4), count=1)
    done = wardflow.steps(
        """
        data: {use: read.table, path: data.csv}
        links: {use: read.weights, path: links.csv}
        types: {use: cluster.kmeans, data: data, k: 2}
        tidied: {use: regions.refine, data: data, graph: links, classes: types}
        """,
        "classes.csv: tidied",
        status=1,
    )
    assert "no path within it joins 'a000' to 'a002'" in done.stderr


def test_the_workflow_draws_its_map_and_report(wardflow, city):
    done = wardflow.run(
        "regions",
        data=city / "census.csv",
        denominators=city / "denominators.csv",
        boundaries=city / "boundaries.geojson",
        count=6,
    )
    assert list(done.table("classes.csv")) == ["area", "region"]
    assert done.table("fit.csv")["classes"] == ["6"]
    assert (done.out / "classes.png").stat().st_size > 10_000
    assert "The regions" in (done.out / "report.html").read_text()


def test_counts_are_refused(wardflow, city):
    inputs = {"data": city / "census.csv", "boundaries": city / "boundaries.geojson"}
    assert "look like counts" in wardflow.run("regions", count=6, status=1, **inputs).stderr


def test_kmeans_fits_better_and_skater_holds_together_better(wardflow):
    done = wardflow.run(ROOT / "examples" / "kmeans-beside-skater.yaml")
    fit = dict(zip(done.table("fit.csv")["level"], done.table("fit.csv").numbers("explained")))
    assert fit["kmeans"] > fit["region"] > 0.2
    mixed = [done.table(f"{name}_joins.csv").numbers("joins")[-1] for name in ("kmeans", "skater")]
    assert mixed[0] > mixed[1]


@every_method
def test_bristols_regions_are_connected_and_hold_enough_people(wardflow, real_data, method):
    counts, pairs = (
        real_data / "bristol" / f"oa21_{name}.csv" for name in ("counts", "neighbours")
    )
    floor = {"min_population": 30_000, "population": "ts0010001", "refine": "true"}
    inputs = {"data": counts, "neighbours": pairs, "columns": "ts06*", "units": "as_given"}
    done = wardflow.run("regions", "--no-report", count=20, **inputs, **floor, **METHODS[method])
    labels, census = done.table("classes.csv").numbers("region").astype(int), Table(counts)
    row = {area: i for i, area in enumerate(census["OA21CD"])}
    assert labels.max() == 20
    assert np.bincount(labels, census.numbers("ts0010001"))[1:].min() >= 30_000
    assert connected(labels, [(row[a], row[b]) for a, b in zip(*Table(pairs).values())])
