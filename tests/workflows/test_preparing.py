"""Table operations and parts/variables, against hand arithmetic and NumPy."""

import csv

import numpy as np
import pytest

COUNTS = """
    area,people,young,old,density,note
    c,200,50,150,1.5,x
    a,0,0,0,0.25,y
    d,40,10,20,3,x
    b,400,300,100,2,z
"""
LOOKUP = """
    area,ward,town,code
    a,W2,North,7
    b,W1,North,7
    c,W2,North,7
    d,W3,South,8
    e,W3,South,8
"""


@pytest.fixture
def step(wardflow):
    """Runs one step, `it`, after reading data.csv and other.csv; gives the run and its rows."""

    def run(keys, data=COUNTS, other=LOOKUP, result="it", status=0):
        wardflow.write("data.csv", data)
        wardflow.write("other.csv", other)
        steps = f"""
            data: {{use: read.table, path: data.csv}}
            other: {{use: read.table, path: other.csv}}
            it: {{{keys}}}
        """
        done = wardflow.steps(steps, f"it.csv: {result}", status=status)
        done.rows = [] if status else (done.out / "it.csv").read_text().splitlines()
        return done

    return run


DENOMINATORS = "variable,denominator\nold,people\ndensity,\nyoung,people\n"
PERCENTAGES = "use: table.percentages, data: data, denominators: other"


def test_percentages_use_their_own_totals_and_pass_rates_through(step):
    assert step(PERCENTAGES, other=DENOMINATORS).rows == [
        "area,old,density,young",
        "c,75,1.5,25",
        "a,0,0.25,0",
        "d,50,3,25",
        "b,25,2,75",
    ]


def test_a_count_over_a_total_of_zero_stops_unless_a_policy_is_given(step):
    tables = {"data": COUNTS.replace("a,0,0,0", "a,0,0,3"), "other": DENOMINATORS}
    assert "'old' is not 0 though" in step(PERCENTAGES, **tables, status=1).stderr
    for policy, row in (("zero", "a,0,0.25,0"), ("missing", "a,,0.25,0")):
        done = step(f"{PERCENTAGES}, zero_total: {policy}", **tables)
        assert done.rows[2] == row
        assert "1 area: a" in done.stderr


def test_a_misspelt_denominator_is_named(step):
    done = step(PERCENTAGES, other=DENOMINATORS.replace("people", "peeple"), status=1)
    assert "did you mean 'people'" in done.stderr


def test_counts_are_refused_unless_taken_as_given(step):
    part = "use: parts/variables, data: data"
    assert "units=as_given" in step(part, status=1).stderr
    assert step(f"{part}, units: as_given").rows[0] == "area,people,young,old,density"
    assert step(part, data="area,x,y\na,100,3\nb,20,4\n").rows[1] == "a,100,3"
    assert step(part, data="area,x,y,z\na,900,3.5,0\nb,20,4,0.5\n").rows[1] == "a,900,3.5,0"


def test_columns_and_exclude_narrow_the_denominators(step):
    part = "use: parts/variables, data: data, denominators: other.csv"
    other = DENOMINATORS + "absent,people\n"
    done = step(f"{part}, exclude: [absent, people, d*]", other=other)
    assert done.rows[:2] == ["area,old,young", "c,75,25"]
    assert step(f"{part}, columns: [young, o*]", other=other).rows[0] == "area,young,old"
    assert "no column 'absent'" in step(part, other=other, status=1).stderr
    assert "do not list 'people'" in step(f"{part}, columns: people", other=other, status=1).stderr


@pytest.mark.parametrize(
    ("keys", "areas"),
    [
        ("lookup: other, column: ward, keep: [W2, W3]", "cad"),
        ("lookup: other, column: town, drop: [N*]", "d"),
        ("lookup: other, column: code, keep: [7]", "cab"),
        ("column: people, at_least: 40, at_most: 200", "cd"),
        ("drop: [a]", "cdb"),
    ],
)
def test_a_filter_keeps_the_inputs_order(step, keys, areas):
    done = step(f"use: table.filter, data: data, {keys}")
    assert "".join(row[0] for row in done.rows[1:]) == areas


def test_a_filter_value_that_no_area_has_is_an_error(step):
    keys = "use: table.filter, data: data, lookup: other, column: town, keep: [North, Soutj]"
    assert "did you mean 'South'" in step(keys, status=1).stderr


def test_summing_up_carries_the_coarser_levels(step):
    done = step(
        "use: table.aggregate, data: data, lookup: other, by: ward, keep: [code], method: sum"
    )
    assert done.rows == [
        "ward,town,code,people,young,old,density",
        "W2,North,7,200,50,150,1.75",
        "W3,South,8,40,10,20,3",
        "W1,North,7,400,300,100,2",
    ]
    assert "varies within groups: note" in done.stderr


def test_rates_are_not_added_up_unasked(step):
    data = "area,ward,people,rate\na,W,1,0.5\nb,W,2,0.5\n"
    done = step("use: table.aggregate, data: data, by: ward", data=data)
    assert done.rows == ["ward,people", "W,3"]
    assert "left out 1 column with fractions (rate)" in done.stderr
    done = step(
        "use: table.aggregate, data: data, by: ward", data="area,ward,x\na,W,0.5\n", status=1
    )
    assert "set method to sum" in done.stderr


def test_summing_up_by_label_columns(step):
    done = step("use: table.aggregate, data: data, by: note, method: mean")
    assert done.rows[:2] == ["note,people,young,old,density", "x,120,30,85,2.25"]
    data = "area,town,ward,n\na,N,Central,1\nb,S,Central,2\nc,N,Central,4\n"
    assert step("use: table.aggregate, data: data, by: [town, ward]", data=data).rows[1:] == [
        "N / Central,N,Central,5",
        "S / Central,S,Central,2",
    ]
    done = step("use: table.aggregate, data: data, by: ward, keep: town", data=data, status=1)
    assert "'Central' has more than one 'town'" in done.stderr


@pytest.mark.parametrize("row", ["", "    c,,North,7\n"])
def test_an_area_that_the_lookup_does_not_place_stops_unless_dropped(step, row):
    keys = "use: table.aggregate, data: data, lookup: other, by: ward"
    other = LOOKUP.replace("    c,W2,North,7\n", row)
    assert ": c; set unmatched to drop" in step(keys, other=other, status=1).stderr
    done = step(f"{keys}, unmatched: drop", other=other)
    assert "dropped 1 area" in done.stderr
    assert sum(done.table("it.csv").numbers("people")) == 440


def test_a_join_reports_ids_that_did_not_match_on_either_side(step):
    keys, other = "use: table.join, tables: [data, other]", "area,extra\nb,1\ne,2\nc,3\n"
    assert "2 ids of table 1: a, d" in step(keys, other=other, status=1).stderr
    assert step(f"{keys}, unmatched: drop", other=other).table("it.csv")["extra"] == ["3", "1"]
    kept = step(f"{keys}, unmatched: keep", other=other)
    assert kept.table("it.csv")["extra"] == ["3", "", "", "1"]
    assert "1 id of table 2: e" in kept.stderr
    misses = step(f"{keys}, unmatched: drop", other=other, result="it.unmatched")
    assert misses.rows == ["id,found_in,missing_from", "a,1,2", "d,1,2", "e,2,1"]


def test_a_join_keeps_a_shared_column_once_only_if_it_agrees(step):
    keys, data = "use: table.join, tables: [data, other]", "area,x,y\na,1,2\nb,3,4\n"
    assert step(keys, data=data, other="area,x,z\nb,3,6\na,1,5\n").rows[1] == "a,1,2,5"
    assert "column 'x'" in step(keys, data=data, other="area,x\na,3\nb,1\n", status=1).stderr


def test_stacking_matches_columns_by_name(step):
    keys, data = "use: table.stack, tables: [data, other]", "area,x,y\nc,1,2\na,3,4\n"
    other = "area,y,z,x\nb,5,6,7\n"
    assert "some table lacks: z" in step(keys, data, other, status=1).stderr
    assert step(f"{keys}, unmatched: drop", data, other).rows[1:] == ["c,1,2", "a,3,4", "b,7,5"]
    assert step(f"{keys}, unmatched: keep", data, other).rows[2:] == ["a,3,4,", "b,7,5,6"]
    assert "'a' is repeated" in step(keys, data, "area,x,y\na,5,6\n", status=1).stderr


def test_renaming_can_swap_names_and_never_merges_them(step):
    keys = "use: table.rename, data: data"
    done = step(f"{keys}, names: [young = old, old = young], id: code")
    assert done.rows[:2] == ["code,people,old,young,density,note", "c,200,50,150,1.5,x"]
    assert "named 'old'" in step(f"{keys}, names: [young = old]", status=1).stderr
    done = step(f"{keys}, crosswalk: other", other="was,now\nold,aged\ngone,away\n")
    assert done.rows[0] == "area,people,young,aged,density,note"
    assert "crosswalk: gone" in done.stderr
    backwards = step(f"{keys}, crosswalk: other", other="now,was\naged,old\n")
    assert backwards.rows[0] == done.rows[0] and "backwards" in backwards.stderr


def test_sums_take_patterns_and_earlier_sums(step):
    done = step("use: table.sum, data: data, sums: [all = young + ol* + old, twice = all + people]")
    assert done.table("it.csv")["all"] == ["200", "0", "30", "400"]
    assert done.table("it.csv")["twice"] == ["400", "0", "70", "800"]
    assert "holds text" in step("use: table.sum, data: data, sums: [s = note]", status=1).stderr


GAPS = "area,x,y\na,1,5\nb,,6\nc,2,7\nd,9,8\n"


@pytest.mark.parametrize(
    ("policy", "row", "said"),
    [
        ("drop_areas", "c,2,7", "dropped 1 area with missing values: b"),
        ("drop_variables", "b,6", "dropped 1 variable with missing values: x"),
        ("mean", "b,4,6", "filled 'x' with 4 in 1 area: b"),
        ("median", "b,2,6", "filled 'x' with 2"),
        ("zero", "b,0,6", "filled 'x' with 0"),
    ],
)
def test_each_policy_for_missing_values_says_what_it_did(step, policy, row, said):
    done = step(f"use: parts/variables, data: data, missing: {policy}", data=GAPS)
    assert done.rows[2] == row
    assert said in done.stderr


@pytest.mark.parametrize("use", ["table.missing", "standardise.range"])
def test_by_default_a_missing_value_names_its_area_and_variable(step, use):
    assert "area 'b' has no value for 'x'" in step(f"use: {use}, data: data", GAPS, status=1).stderr


def test_one_district_of_bristol_summed_up_and_made_percentages(wardflow, real_data):
    with open(real_data / "ew-2021-oa" / "variables.csv", encoding="utf-8") as file:
        totals = {row["code"]: row["table_total"] for row in csv.DictReader(file)}
    lines = "".join(f"{name},{total}\n" for name, total in totals.items() if total)
    wardflow.write("totals.csv", "variable,denominator\n" + lines)
    steps = """
        census: {use: read.table}
        areas: {use: read.table}
        city: {use: table.filter, data: census, lookup: areas, column: LAD21CD, keep: [E06000023]}
        msoas: {use: table.aggregate, data: city, lookup: areas, by: MSOA21CD}
        percent: {use: parts/variables, data: msoas, denominators: totals.csv}
    """
    paths = [real_data / "bristol" / name for name in ("oa21_counts.csv", "oa21_areas.csv")]
    run = wardflow.steps(steps, "p.csv: percent", census__path=paths[0], areas__path=paths[1])
    found = run.table("p.csv")
    census, areas = (type(found)(path) for path in paths)
    assert census["OA21CD"] == areas["OA21CD"]
    inside = np.array(areas["LAD21CD"]) == "E06000023"
    assert set(found["MSOA21CD"]) == set(np.array(areas["MSOA21CD"])[inside])
    member = np.array(found["MSOA21CD"])[:, None] == np.array(areas["MSOA21CD"])
    shares = {name: total for name, total in totals.items() if total}
    counts, of = member @ census.numbers(*shares), member @ census.numbers(*shares.values())
    assert found.numbers(*shares) == pytest.approx(100 * counts / np.where(of, of, 1))


def test_gaps_do_not_make_a_shared_column_differ(step):
    join = "use: table.join, tables: [data, other], unmatched: keep"
    rows = step(join, other="area,people,note,more\nc,200,x,1\nb,400,z,2\n").rows
    assert rows[:3] == [
        "area,people,young,old,density,note,more",
        "c,200,50,150,1.5,x,1",
        "a,0,0,0,0.25,y,",
    ]
    assert "different values" in step(join, other="area,people\nc,201\nb,400\n", status=1).stderr


def test_a_join_refuses_a_column_named_as_the_ids_and_an_empty_result(wardflow):
    for name, text in {"a": "id,x\np,1\nq,2", "b": "code,id\np,7", "c": "id,y\nq,3"}.items():
        wardflow.write(f"{name}.csv", text)
    steps = "a: {use: read.table, path: a.csv}\nb: {use: read.table, path: b.csv, id: code}\n"
    steps += "c: {use: read.table, path: c.csv}\nit: {use: table.join, unmatched: drop, tables: "
    assert "named 'id'" in wardflow.steps(steps + "[a, b]}", "it.csv: it", status=1).stderr
    assert "no id is in all" in wardflow.steps(steps + "[a, b, c]}", "it.csv: it", status=1).stderr


@pytest.mark.parametrize("keys", ["from: was", "to: variable", "from: was, to: variable"])
def test_naming_one_side_of_a_crosswalk_leaves_the_other_column(step, keys):
    keys = f"use: table.rename, data: data, crosswalk: other, {keys}"
    rows = step(keys, other="variable,was\nall,people\nminors,young\n").rows
    assert rows[0] == "area,all,minors,old,density,note"


def test_the_terms_of_a_sum_may_hold_an_equals_sign(step):
    keys = "use: table.sum, data: data, sums: ['all = age<=64 + age>=65']"
    assert step(keys, data="area,age<=64,age>=65\na,1,2\nb,3,4\n").rows[1] == "a,1,2,3"


@pytest.mark.parametrize(
    ("keys", "data", "message"),
    [
        ("aggregate, by: [p, q]", "area,p,q,n\na,x / y,z,1\nb,x,y / z,2", "named 'x / y / z'"),
        ("aggregate, by: p, unmatched: drop", "area,p,n\na,,1\nb,,2", "choose another column"),
        ("diversity", "area,p,q\na,1,2\nb,3,-4", "'q' of area 'b'"),
    ],
)
def test_what_has_no_right_answer_is_refused_by_name(step, keys, data, message):
    assert message in step(f"data: data, use: table.{keys}", data=data, status=1).stderr


def test_rows_with_ids_are_not_stacked_with_rows_that_have_none(wardflow):
    wardflow.write("data.csv", COUNTS)
    steps = "data: {use: read.table, path: data.csv}\nr: {use: variables.correlate, data: data}\n"
    steps += "it: {use: table.stack, tables: [data, r.pairs], unmatched: keep}"
    stderr = wardflow.steps(steps, "it.csv: it", status=1).stderr
    assert "table 2 has no ids, though table 1 has" in stderr


@pytest.mark.parametrize("shape", [(2500, 9), (40, 1100)], ids=["tall", "wide"])
def test_correlations_and_components_match_numpy_on_any_threads(wardflow, shape):
    x = np.random.default_rng(5).gamma(2, 9, shape).round(1) + 1e6
    x[:, 3], x[:, 5] = 7, x[:, 1]
    names = [f"x{j + 1}" for j in range(shape[1])]
    wardflow.write_table("data.csv", x)
    steps = """
        data: {use: read.table, path: data.csv}
        r: {use: variables.correlate, data: data, threshold: 1}
        pca: {use: embedding.pca, data: data, count: 3}
    """
    outputs = "r.npy: r\npairs.csv: r.pairs\nvalues.csv: pca.values"
    one, three = (
        wardflow.steps(steps, outputs, "--no-report", "--no-cache", f"--threads={n}")
        for n in (1, 3)
    )
    for name in ("r.npy", "values.csv"):
        assert (one.out / name).read_bytes() == (three.out / name).read_bytes()
    with np.errstate(invalid="ignore"):
        expected = np.corrcoef(x, rowvar=False)
    np.testing.assert_allclose(np.load(one.out / "r.npy"), expected, atol=1e-12)
    assert (one.table("pairs.csv")["a"], one.table("pairs.csv")["b"]) == ([names[1]], [names[5]])
    variances = np.linalg.svd(x - x.mean(0), compute_uv=False)[:3] ** 2 / len(x)
    assert one.table("values.csv").numbers("eigenvalue") == pytest.approx(variances, 1e-10)
