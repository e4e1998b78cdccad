"""k-means and Ward's method. Values from scikit-learn and R are from tests/oracles/cluster.py."""

import numpy as np
import pytest
from conftest import Table
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist

READ = "data: {use: read.table, path: data.csv}\n"
WEIGHTS = "mass: {use: read.table, path: mass.csv}\n"
WARD = "tree: {use: cluster.ward, data: data}\nschedule: {use: cluster.schedule, tree: tree}\n"


def numbered(codes):
    return np.unique(codes, return_inverse=True)[1]


def same_partition(a, b):
    return len(set(zip(a, b))) == len(set(a)) == len(set(b))


def centres_of(x, label, weight):
    mass = np.bincount(label, weight)
    return np.array([np.bincount(label, weight * column) for column in x.T]).T / mass[:, None], mass


def within(x, label, weight=None):
    weight = np.ones(len(x)) if weight is None else weight
    return weight @ ((x - centres_of(x, label, weight)[0][label]) ** 2).sum(1)


def assert_no_move_helps(x, label, weight):
    centres, mass = centres_of(x, label, weight)
    squared, rows = cdist(x, centres, "sqeuclidean"), np.arange(len(x))
    joining = squared * mass / (mass + weight[:, None])
    joining[rows, label] = np.inf
    free = np.bincount(label)[label] > 1
    leaving = (squared[rows, label] * mass[label])[free] / (mass[label] - weight)[free]
    assert np.all(joining.min(1)[free] >= leaving * (1 - 1e-9))


def kmeans(wardflow, keys, *options, before="", **more):
    steps = READ + before + f"fit: {{use: cluster.kmeans, data: data, {keys}}}"
    return wardflow.steps(steps, "classes.csv: fit\nstarts.csv: fit.starts", *options, **more)


def from_centres(wardflow, centres, keys, before=""):
    wardflow.write_table("centres.csv", centres)
    before += "centres: {use: read.table, path: centres.csv}\n"
    run = kmeans(wardflow, f"centres: centres, {keys}", before=before)
    return numbered(run.table("classes.csv")["class"]), run.table("starts.csv").numbers("within")[0]


@pytest.fixture
def scaled(wardflow, city):
    census = Table(city / "census.csv")
    x = census.numbers(*list(census)[1:])
    wardflow.write_table("mass.csv", x[:, 1])
    x = (x - x.mean(0)) / x.std(0)
    wardflow.write_table("data.csv", x)
    return x


def awkward(kind, rows=700, width=7):
    rng = np.random.default_rng(3)
    x = rng.normal(size=(rows, width))
    if kind == "outlier":
        x[5] = 1e7  # the rest then share one point of the grid
    return {"offset": x + 1e6, "tiny": x * 1e-30, "skewed": x**5}.get(kind, x)


KINDS = ["plain", "outlier", "offset", "tiny", "skewed"]


def test_hartigan_moves_a_point_that_lloyd_leaves(wardflow):
    wardflow.write_table("data.csv", [0, 2, 3.5])
    assert from_centres(wardflow, [1, 3.5], "method: lloyd")[1] == pytest.approx(2, 1e-14)
    assert from_centres(wardflow, [1, 3.5], "method: hartigan")[1] == pytest.approx(1.125, 1e-14)


@pytest.mark.parametrize(
    ("k", "weights", "expected", "largest"),
    [
        (6, "", 9050.83098203572, 251),
        (6, ", weights: mass", 1174209.1137467618, 254),
        (40, "", 5632.940979066187, 53),
    ],
)
def test_lloyd_matches_scikit_learn_and_hartigan_is_no_worse(
    wardflow, scaled, k, weights, expected, largest
):
    label, lloyd = from_centres(wardflow, scaled[:k], "method: lloyd" + weights, WEIGHTS)
    assert lloyd == pytest.approx(expected, rel=1e-12)
    assert np.bincount(label).max() == largest
    assert from_centres(wardflow, scaled[:k], "method: hartigan" + weights, WEIGHTS)[1] <= lloyd


@pytest.mark.parametrize("k", [5, 20])
@pytest.mark.parametrize("kind", KINDS)
def test_the_bounds_change_no_step_of_lloyds_method(wardflow, kind, k):
    x = awkward(kind, rows=1500)
    wardflow.write_table("data.csv", x)
    label, before = cdist(x, x[:k]).argmin(1), None
    while not np.array_equal(label, before):
        before, label = label, cdist(x, centres_of(x, label, np.ones(len(x)))[0]).argmin(1)
    assert same_partition(from_centres(wardflow, x[:k], "method: lloyd")[0], label)


@pytest.mark.parametrize(
    ("kind", "k", "init"),
    [(kind, 30, "plus_plus") for kind in KINDS] + [("plain", k, "partition") for k in (3, 1100)],
)
@pytest.mark.parametrize("spread", [0, 2])
def test_no_single_move_helps_at_the_end_and_no_class_is_empty(wardflow, kind, k, init, spread):
    x = awkward(kind, max(700, 2 * k))
    weight = np.exp(spread * np.random.default_rng(1).normal(size=len(x)))
    wardflow.write_table("data.csv", x)
    wardflow.write_table("mass.csv", weight)
    run = kmeans(wardflow, f"k: {k}, starts: 2, init: {init}, weights: mass", before=WEIGHTS)
    label = numbered(run.table("classes.csv")["class"])
    assert label.max() + 1 == k
    assert_no_move_helps(x, label, weight)
    best = run.table("starts.csv").numbers("within").min()
    assert best == pytest.approx(within(x, label, weight), rel=1e-9)


@pytest.mark.parametrize(("kind", "k"), [(kind, 3) for kind in KINDS] + [("plain", 10)])
def test_a_sampled_start_settles_on_all_the_areas(wardflow, kind, k):
    x = awkward(kind, rows=1100 * k, width=4)
    weight = np.exp(2 * np.random.default_rng(1).normal(size=len(x)))
    wardflow.write_table("data.csv", x)
    wardflow.write_table("mass.csv", weight)
    keys = f"k: {k}, starts: 5, weights: mass"
    one, three = (
        kmeans(wardflow, keys, f"--threads={n}", "--no-cache", before=WEIGHTS) for n in (1, 3)
    )
    assert one.table("starts.csv") == three.table("starts.csv")
    label = numbered(one.table("classes.csv")["class"])
    assert_no_move_helps(x, label, weight)
    best = one.table("starts.csv").numbers("within").min()
    assert best == pytest.approx(within(x, label, weight), rel=1e-9)


@pytest.mark.parametrize(("few_at", "blur"), [(60, 0.1), (0.01, 0)], ids=["far", "all else copies"])
def test_every_sampled_start_finds_a_cluster_of_two_areas(wardflow, few_at, blur):
    x = np.tile([-1.0, 1.0], 4000) + blur * np.random.default_rng(1).normal(size=8000)
    x[[1000, 5000]] = few_at
    wardflow.write_table("data.csv", x)
    run = kmeans(wardflow, "k: 3, starts: 20")
    assert run.table("classes.csv")["class"].count("3") == 2
    assert "reached by 20 of 20 starts" in run.stderr + run.stdout


def test_a_sampled_start_needs_fewer_passes_for_as_good_a_fit(wardflow):
    wardflow.write_table("data.csv", np.random.default_rng(1).random((20_000, 2)) * [4, 1])
    sampled, whole = (
        kmeans(wardflow, f"k: 4, starts: 20, init: {init}").table("starts.csv")
        for init in ("sampled", "plus_plus")
    )
    assert sampled.numbers("within").min() == pytest.approx(whole.numbers("within").min(), 1e-6)
    assert sampled.numbers("passes").mean() < 0.8 * whole.numbers("passes").mean()


def test_a_centre_that_wins_no_area_takes_the_farthest(wardflow):
    wardflow.write_table("data.csv", [0, 1, 2, 10])
    label, total = from_centres(wardflow, [1, 500], "method: lloyd")
    assert (label.tolist(), total) == ([0, 0, 0, 1], pytest.approx(2))


def test_classes_are_numbered_by_size_then_smallest_id(wardflow):
    wardflow.write_table("data.csv", [50, 0, 0, 20, 20, 20, 50])
    run = kmeans(wardflow, "k: 3, starts: 7")
    assert run.table("classes.csv")["class"] == list("2331112")
    assert "reached by 7 of 7 starts" in run.stderr + run.stdout


@pytest.mark.parametrize("keys", ["k: 7, starts: 9", "k: 60, starts: 1, init: partition"])
def test_threads_and_row_order_change_nothing(wardflow, scaled, keys):
    one = kmeans(wardflow, keys, "--threads=1", "--no-cache")
    header, *lines = (wardflow.folder / "data.csv").read_text().splitlines(keepends=True)
    wardflow.write("data.csv", header + "".join(reversed(lines)))
    three = kmeans(wardflow, keys, "--threads=3", "--no-cache")
    assert one.table("starts.csv") == three.table("starts.csv")
    assert one.table("classes.csv")["class"] == three.table("classes.csv")["class"][::-1]


def test_more_classes_than_distinct_areas_is_refused(wardflow):
    wardflow.write_table("data.csv", [0, -0.0, 1, 1, 2])
    assert "4 classes from 3 distinct areas" in kmeans(wardflow, "k: 4", status=1).stderr
    cut = "cut: {use: cluster.cut, tree: tree, levels: [4]}"
    assert "3 distinct areas" in wardflow.steps(READ + WARD + cut, "c.csv: cut", status=1).stderr


def test_a_weight_of_zero_is_refused(wardflow):
    wardflow.write_table("data.csv", [0, 1, 2])
    wardflow.write_table("mass.csv", [1, 0, 1])
    run = kmeans(wardflow, "k: 2, weights: mass", before=WEIGHTS, status=1)
    assert "'a001' has the weight 0" in run.stderr


def schedule_of(wardflow, x, before="", **settings):
    wardflow.write_table("data.csv", x)
    run = wardflow.steps(READ + before + WARD, "schedule.csv: schedule", **settings)
    return run.table("schedule.csv")


def test_the_schedule_gives_increases_their_sum_and_heights(wardflow):
    schedule = schedule_of(wardflow, [0, 1, 3, 7])
    assert list(schedule) == ["clusters", "increase", "cumulative", "height"]
    expected = [[3, 0.5, 0.5, 1], [2, 4.167, 4.667, 2.887], [1, 24.083, 28.75, 6.940]]
    np.testing.assert_allclose(schedule.numbers(*schedule), expected, atol=5e-4)


def test_ward_merges_light_clusters_first(wardflow):
    wardflow.write_table("mass.csv", [100, 100, 1])
    schedule = schedule_of(wardflow, [0, 3, 7], WEIGHTS, tree__weights="mass")
    assert schedule.numbers("increase")[0] == pytest.approx(15.84, abs=0.005)


@pytest.mark.parametrize("width", [1, 7, 40])
@pytest.mark.parametrize("kind", KINDS)
def test_ward_matches_scipy(wardflow, kind, width):
    x = awkward(kind, width=width)
    heights = schedule_of(wardflow, x).numbers("height")
    expected = linkage(x, "ward")[:, 2]
    np.testing.assert_allclose(heights, expected, rtol=1e-9, atol=1e-8 * (kind == "offset"))


def test_weights_act_as_repeated_areas(wardflow):
    x, repeats = awkward("plain", 200), np.random.default_rng(2).integers(1, 25, 200)
    wardflow.write_table("mass.csv", repeats)
    weighted = schedule_of(wardflow, x, WEIGHTS, tree__weights="mass").numbers("height")
    repeated = schedule_of(wardflow, x.repeat(repeats, 0)).numbers("height")
    np.testing.assert_allclose(weighted, linkage(x.repeat(repeats, 0), "ward")[-199:, 2], 1e-9)
    np.testing.assert_allclose(repeated[-199:], weighted, 1e-9)
    assert not repeated[:-199].any()


def test_ward_and_its_cuts_match_r(wardflow, scaled):
    cut = "cut: {use: cluster.cut, tree: tree, levels: [5, 12, 40]}"
    run = wardflow.steps(READ + WARD + cut, "schedule.csv: schedule\nclasses.csv: cut")
    heights, classes = run.table("schedule.csv").numbers("height"), run.table("classes.csv")
    np.testing.assert_allclose(heights[-3:], [57.9402013854, 102.403602227, 106.935850494], 1e-10)
    assert [classes["supergroup"].count(code) for code in "12345"] == [318, 258, 134, 79, 23]
    assert same_partition(classes["subgroup"], fcluster(linkage(scaled, "ward"), 40, "maxclust"))
    assert all(low.startswith(high) for high, low in zip(classes["group"], classes["subgroup"]))


def test_a_cut_between_tied_merges_gives_the_number_asked_for(wardflow):
    wardflow.write_table("data.csv", [0, 1, 10, 11])
    cut = "cut: {use: cluster.cut, tree: tree, levels: [3]}"
    run = wardflow.steps(READ + WARD + cut, "classes.csv: cut")
    assert len(set(run.table("classes.csv")["supergroup"])) == 3


def test_the_first_suggested_cut_is_the_number_of_planted_clusters(wardflow):
    noise = np.random.default_rng(1).normal(size=(200, 5))
    wardflow.write_table("data.csv", 20 * np.eye(5).repeat(40, 0) + noise)
    cuts = wardflow.steps(READ + WARD, "cuts.csv: schedule.cuts").table("cuts.csv")
    assert cuts["clusters"][0] == "5"


def test_refinement_settles_the_lowest_level_and_keeps_the_tree(wardflow, scaled):
    steps = """cut: {use: cluster.cut, tree: tree, levels: [3, 12]}
refined: {use: cluster.refine, data: data, classes: cut}"""
    run = wardflow.steps(READ + WARD + steps, "before.csv: cut\nafter.csv: refined")
    before, after = run.table("before.csv"), run.table("after.csv")
    assert_no_move_helps(scaled, numbered(after["group"]), np.ones(len(scaled)))
    assert within(scaled, numbered(after["group"])) < within(scaled, numbered(before["group"]))
    families = [np.bincount([int(c[0]) for c in set(t["group"])]) for t in (before, after)]
    assert sorted(families[0]) == sorted(families[1])


def test_top_down_splits_each_parent_by_its_own_k(wardflow, scaled):
    wardflow.write("splits.csv", "class,k\n2,4\n3,1\n")
    steps = """splits: {use: read.table, path: splits.csv, id: class}
fit: {use: cluster.top_down, data: data, k: [3, 2], splits: splits, starts: 5}"""
    classes = wardflow.steps(READ + steps, "classes.csv: fit").table("classes.csv")
    assert sorted(set(classes["group"])) == ["1a", "1b", "2a", "2b", "2c", "2d", "3a"]
    second = np.array(classes["supergroup"]) == "2"
    label = numbered(np.array(classes["group"])[second])
    assert_no_move_helps(scaled[second], label, np.ones(second.sum()))
    wardflow.write("splits.csv", "class,k\n9,4\n")
    assert "class '9'" in wardflow.steps(READ + steps, "classes.csv: fit", status=1).stderr


def test_a_parent_too_small_to_split_is_named(wardflow):
    wardflow.write_table("data.csv", [0, 1, 2, 3, 1000])
    run = wardflow.steps(READ + "fit: {use: cluster.top_down, data: data, k: [2, 2]}", "c.csv: fit")
    assert run.table("c.csv")["group"] == ["1a", "1a", "1b", "1b", "2a"]
    assert "class 2 has only 1 distinct area" in run.stderr


def test_the_elbow_and_its_flows(wardflow):
    wardflow.write_table("data.csv", [0, 1, 3, 7])
    steps = READ + "fit: {use: cluster.elbow, data: data, starts: 20}"
    run = wardflow.steps(steps, "elbow.csv: fit\nflows.csv: fit.flows")
    np.testing.assert_allclose(run.table("elbow.csv").numbers("within"), [28.75, 14 / 3, 0.5, 0])
    first = np.abs(run.table("flows.csv").numbers("from", "to", "areas")[:2])
    np.testing.assert_allclose(
        first[first[:, 2].argsort()], [[0, 4.25, 1], [0, 17 / 12, 3]], 0, 1e-9
    )


@pytest.mark.parametrize(("apart", "stable"), [(30, True), (0, False)])
def test_only_real_clusters_are_stable_across_seeds(wardflow, apart, stable):
    noise = np.random.default_rng(1).normal(size=(300, 6))
    wardflow.write_table("data.csv", apart * np.eye(6).repeat(50, 0) + noise)
    steps = """fit: {use: cluster.kmeans, data: data, k: 6, starts: 3}
again: {use: cluster.stability, data: data, classes: fit, starts: 3}"""
    run = wardflow.steps(READ + steps, "reruns.csv: again\nclasses.csv: again.classes")
    rand = run.table("reruns.csv").numbers("adjusted_rand").mean()
    jaccard = run.table("classes.csv").numbers("jaccard").mean()
    assert (rand, jaccard) == pytest.approx((1, 1)) if stable else max(rand, jaccard) < 0.7


@pytest.mark.parametrize("init", ["plus_plus", "partition"])
@pytest.mark.parametrize("k", [20, 27])
def test_k_means_settles_among_many_copies(wardflow, k, init):
    x = np.random.default_rng(1).integers(3, size=(900, 3)) / 10 + 0.7
    wardflow.write_table("data.csv", x)
    run = kmeans(wardflow, f"k: {k}, starts: 5, init: {init}")
    assert run.table("starts.csv").numbers("passes").max() < 100
    codes = run.table("classes.csv")["class"]
    assert len(set(codes)) == k
    assert len(set(zip(map(tuple, x), codes))) == 27
