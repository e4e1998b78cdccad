"""Choosing variables, and describing classes. Silhouettes are from tests/oracles/cluster.py."""

import shutil

import numpy as np
import pytest
from conftest import Table
from scipy.stats import skew

READ = """data: {use: read.table, path: data.csv}
codes: {use: read.table, path: codes.csv}
types: {use: classes.from_table, data: codes, columns: [top, low]}
"""


def write_codes(wardflow, codes, name="codes.csv"):
    lines = "".join(f"a{i:03},{code[:1]},{code}\n" for i, code in enumerate(codes))
    wardflow.write(name, "id,top,low\n" + lines)


@pytest.fixture
def small(wardflow):
    """Five areas in classes, and one in none."""
    wardflow.write_table("data.csv", [0, 2, 7, 20, 22, 9])
    write_codes(wardflow, ["1a", "1a", "1b", "2a", "2a", ""])


def test_diagnostics_by_hand(wardflow, small):
    step = "fit: {use: classes.diagnose, data: data, classes: types}"
    run = wardflow.steps(READ + step, "a.csv: fit\nc.csv: fit.classes\nl.csv: fit.levels")
    areas, classes, levels = (run.table(f"{name}.csv") for name in "acl")
    np.testing.assert_allclose(areas.numbers("distance"), [1, 1, 0, 1, 1, np.nan])
    assert areas["second"] == ["1b", "1b", "1a", "1b", "1b", "1b"]
    np.testing.assert_allclose(areas.numbers("second_distance"), [7, 5, 6, 13, 15, 2])
    assert classes["class"] == ["1", "2", "1a", "1b", "2a"]
    expected = [[3, 26, 4], [2, 2, 1], [2, 2, 1], [1, 0, 0], [2, 2, 1]]
    np.testing.assert_allclose(classes.numbers("areas", "within", "max_distance"), expected)
    np.testing.assert_allclose(levels.numbers("within", "between"), [[28, 388.8], [4, 412.8]])


def test_profiles_and_portraits_by_hand(wardflow, small):
    steps = """profiles: {use: classes.profile, data: data, classes: types}
words: {use: classes.portrait, profiles: profiles}"""
    run = wardflow.steps(READ + steps, "profiles.csv: profiles\nwords.csv: words")
    row = run.table("profiles.csv").numbers("mean", "index", "parent_index", "z", "parent_z")[3]
    sd = np.std([0, 2, 7, 20, 22, 9])
    np.testing.assert_allclose(row, [7, 70, 700 / 3, -3 / sd, 4 / sd])
    assert run.table("words.csv")["portrait"][1::2] == [
        "High: x1 (21.0 against 10.0).",
        "Low: x1 (7.0 against 10.0). Above its parent: x1 (7.00 against 3.00).",
    ]


def test_weights_count_in_profiles(wardflow, small):
    wardflow.write_table("mass.csv", [3, 1, 1, 1, 1, 3])
    steps = """mass: {use: read.table, path: mass.csv}
profiles: {use: classes.profile, data: data, classes: types, weights: mass}"""
    profiles = wardflow.steps(READ + steps, "p.csv: profiles").table("p.csv")
    sd = np.std([0, 0, 0, 2, 7, 20, 22, 9, 9, 9])
    np.testing.assert_allclose(
        profiles.numbers("mean", "overall_mean", "z")[2], [0.5, 7.8, -7.3 / sd]
    )


def test_areas_that_are_all_noise_can_still_be_reported(wardflow):
    wardflow.write_table("data.csv", [0, 2, 7])
    write_codes(wardflow, ["", "", ""])
    step = "all: {use: parts/class-report, data: data, values: data, classes: types}"
    outputs = "a.csv: all.areas\np.csv: all.portraits\ns.csv: all.silhouettes\nr.png: all.radar"
    run = wardflow.steps(READ + step, outputs)
    assert run.table("a.csv")["distance"] == ["", "", ""]
    assert run.table("p.csv")["portrait"] == []


def test_silhouettes_match_scikit_learn(wardflow, city):
    shutil.copytree(city, wardflow.folder / "city")
    steps = """census: {use: read.table, path: city/census.csv}
areas: {use: read.table, path: city/areas.csv}
scaled: {use: standardise.zscore, data: census}
places: {use: classes.from_table, data: areas, columns: [district, ward]}
fit: {use: classes.silhouette, data: scaled, classes: places}"""
    widths = wardflow.steps(steps, "w.csv: fit.areas").table("w.csv").numbers("district", "ward")
    np.testing.assert_allclose(widths.mean(0), [-0.04799444769338824, -0.19288467990469255], 1e-10)
    run = wardflow.steps(steps, "w.csv: fit.areas", fit__sample=300)
    assert len(run.table("w.csv")["area"]) == 300
    assert "a sample of 300 areas" in run.stderr


def test_the_most_similar_areas(wardflow, small):
    step = "peers: {use: classes.similar, data: data, count: 2}"
    peers = wardflow.steps(READ + step, "p.csv: peers").table("p.csv")
    assert [column[2] for column in peers.values()] == ["a002", "a005", "2", "a001", "5"]


def test_columns_that_do_not_nest_are_refused(wardflow, small):
    run = wardflow.steps(READ, "c.csv: types", types__columns="low,top", status=1)
    assert "top '1' lies in more than one low" in run.stderr


def test_new_codes_pass_down_to_children(wardflow, small):
    steps = """words: {use: read.table, path: words.csv, id: class}
named: {use: classes.name, classes: types, names: words}"""
    wardflow.write("words.csv", "class,code,name\n1,7,Town\n1b,,Centre\n9,,Nowhere\n")
    run = wardflow.steps(READ + steps, "c.csv: named")
    named = run.table("c.csv")
    assert named["low"] == ["7a", "7a", "7b", "2a", "2a", ""]
    assert (named["top_name"][2], named["low_name"][2], named["top_name"][3]) == (
        "Town",
        "Centre",
        "",
    )
    assert "names: 9" in run.stderr
    wardflow.write("words.csv", "class,code\n1,2\n")
    assert "both have the code '2'" in wardflow.steps(READ + steps, "c.csv: named", status=1).stderr


def test_alignment_keeps_the_nesting_and_makes_codes_for_new_classes(wardflow):
    write_codes(wardflow, ["1a", "1a", "1b", "1c", "2a", "2a", "3a", "3a"])
    write_codes(wardflow, ["5b", "5b", "5a", "2a", "2a", "2a", "2a"], "old.csv")
    steps = """old: {use: read.table, path: old.csv}
aligned: {use: classes.align, classes: types, to: old}"""
    wardflow.write_table("data.csv", range(8))
    run = wardflow.steps(READ + steps, "c.csv: aligned")
    assert run.table("c.csv")["low"] == ["5b", "5b", "5a", "5c", "2a", "2a", "6a", "6a"]
    assert "7 of 8 areas" in run.stderr


@pytest.mark.parametrize(("rule", "expected"), [("lowest", "1b"), ("top_down", "2a")])
def test_the_two_rules_of_assignment(wardflow, small, rule, expected):
    # 13 is nearer to class 2 (21) than to 1 (3), but nearest of all to 1b (7).
    wardflow.write_table("new.csv", [13, 30, -1])
    steps = f"""saved: {{use: classes.model, data: data, classes: types, rule: {rule}}}
new: {{use: read.table, path: new.csv}}
again: {{use: model.apply, model: saved, data: new}}"""
    run = wardflow.steps(READ + steps, "c.csv: again")
    assert run.table("c.csv")["low"] == [expected, "2a", "1a"]
    assert run.table("c.csv")["top"] == [expected[0], "2", "1"]
    assert "outside the fitted range: 2 values in 2 areas" in run.stderr


def screen(wardflow, **settings):
    a, b, c = np.random.default_rng(1).normal(size=(3, 400))
    columns = {"a": a, "twin": -a + 0.1 * b, "b": b, "flat": 0 * a, "spiky": np.exp(2 * c)}
    wardflow.write_table("data.csv", np.array([*columns.values()]).T, columns)
    wardflow.write("domains.csv", "variable,domain\na,x\nb,x\nflat,x\ntwin,y\nspiky,z\n")
    steps = """data: {use: read.table, path: data.csv}
domains: {use: read.table, path: domains.csv}
few: {use: variables.screen, data: data, skewness: 3}
pairs: {use: variables.correlate, data: data}
summary: {use: variables.describe, data: data}"""
    outputs = "few.csv: few\nrecord.csv: few.record\npairs.csv: pairs.pairs\nsummary.csv: summary"
    run = wardflow.steps(steps, outputs, **settings)
    record = run.table("record.csv")
    return list(run.table("few.csv"))[1:], dict(zip(record["variable"], record["reason"])), run


def test_screening_records_why_each_variable_went(wardflow):
    kept, reasons, run = screen(wardflow, few__keep="twin")
    data = Table(wardflow.folder / "data.csv")
    r, spikiness = np.corrcoef(data.numbers("a", "twin").T)[0, 1], skew(data.numbers("spiky"))
    assert kept == ["twin", "b"]
    assert reasons["a"] == f"r = {r:.3f} with twin"
    assert (reasons["flat"], reasons["spiky"]) == ("constant", f"skewness of {spikiness:.3g}")
    assert run.table("pairs.csv").numbers("r") == pytest.approx([r])
    assert run.table("summary.csv").numbers("skewness")[4] == pytest.approx(spikiness)


def test_screening_keeps_one_variable_of_each_domain(wardflow):
    kept, reasons, _ = screen(wardflow, few__keep="a", few__domains="domains")
    assert kept == ["a", "twin", "b", "spiky"]
    assert reasons["twin"].startswith("stands for its domain, despite r = -0.99")


def test_silhouettes_of_a_sample_are_those_of_its_areas(wardflow):
    rows = np.random.default_rng(1).normal(size=(200, 3))
    wardflow.write_table("d.csv", rows)
    steps = """
        d: {use: read.table, path: d.csv, id: id}
        c: {use: cluster.kmeans, data: d, k: 3, starts: 1}
        some: {use: table.sample, data: d, size: 50}
        a: {use: classes.silhouette, data: d, classes: c, sample: 50}
        b: {use: classes.silhouette, data: some, classes: c}
    """
    run = wardflow.steps(steps, "a.csv: a.areas\nb.csv: b.areas")
    assert len(run.table("a.csv")["id"]) == 50
    assert run.table("a.csv") == run.table("b.csv")
