"""The segregation workflow against hand arithmetic, lme4 1.1.31 and PySAL's segregation 2.5.4."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from hierarchies import CASES, hierarchy, levels
from numpy.testing import assert_allclose
from scipy import optimize, stats

# From tests/oracles/segregation_peers.py.
LME4 = {
    "unbalanced": {
        "variance": [7.632017e-08, 1.01532e-07, 6.693604e-08, 5.501846e-08],
        "holdback": [-9.817092, -26.39376, -21.39455, -12.80636],
        "residual": [0.5618412, 0.929775, 0.08996274, -0.3406687],
        "sd": [0.2468735, 0.2553186, 0.1935777],
    },
    "zero_in_the_middle": {
        "variance": [1.742758e-05, 0, 2.819726e-05],
        "holdback": [-21.60355, 0, -38.04455],
        "residual": [0.2268768, 0, 0.3670792],
        "sd": [0, 0.5274029],
    },
    "one_level": {
        "variance": [1.772892e-06, 5.627254e-07],
        "holdback": [-51.61405, -16.73607],
        "residual": [-0.5477513, 0.24875],
        "sd": [0.1958774],
    },
    "deep": {
        "variance": [
            1.209353e-06,
            5.691591e-07,
            4.172761e-07,
            9.642213e-07,
            6.443125e-21,
            3.148987e-06,
        ],
        "holdback": [-4.687275, -3.582968, -3.36444, -9.593458, -9.992007e-14, -41.74387],
        "residual": [
            -0.1354663,
            -0.001638635,
            -0.001201357,
            -0.04850222,
            -4.543416e-16,
            -0.6156496,
        ],
        "sd": [0.2364749, 0.2179126, 0.2123164, 3.175632e-08, 0.1503652],
    },
}
PYSAL = {
    "dissimilarity": 0.33420637502229417,
    "gini": 0.45426998772958904,
    "isolation": 0.4029988358668208,
    "interaction": 0.5970011641331792,
    "isolation_among_all": 0.38061815259627213,
    "theil": [0.15109898713757253, 0.13925596592941822, 0.09713507101705718, 0.03387426651188817],
}

EIGHT = """
    area,y,x,district,region
    a,30,5,North,Upper
    b,20,5,North,Upper
    c,15,10,East,Upper
    d,15,10,East,Upper
    e,10,10,South,Lower
    f,5,20,South,Lower
    g,5,15,West,Lower
    h,0,25,West,Lower
"""


@pytest.fixture
def run(wardflow):
    def on(text=EIGHT, *options, **settings):
        settings = {"data": wardflow.write("areas.csv", text), "y": "y", "x": "x"} | settings
        return wardflow.run("segregation", "--no-report", *options, id="area", **settings)

    return on


def csv_of(**columns):
    rows = zip(itertools.count(), *columns.values())
    return "".join(",".join(map(str, row)) + "\n" for row in [("area", *columns), *rows])


def test_eight_areas_give_the_hand_worked_answers(run):
    done = run(levels="region,district")
    assert done.table("index.csv")["dissimilarity"] == ["0.5"]
    assert done.table("index.csv")["expected"] == [""]
    fit = done.table("levels.csv")
    assert list(fit)[:4] == ["level", "variance", "pvariance", "holdback"]
    assert fit["level"] == ["Base", "district", "region"]
    assert_allclose(fit.numbers("variance"), [0.006875, 0.0046875, 0.0115625], rtol=1e-6)
    assert_allclose(fit.numbers("holdback"), [-11, -15, -38.5], rtol=1e-6)
    e = np.array([25, 15, 5, 5, 0, -15, -10, -25]) / 100
    parts = done.table("residuals.csv").numbers("Base", "district", "region")
    assert_allclose(parts.sum(axis=1), e / np.sqrt(np.mean(e**2)), atol=1e-12)


def test_impacts_follow_their_definitions(run):
    impacts = run(levels="district,region").table("impacts.csv")
    assert impacts["place"] == ["North", "West", "South", "East", "Upper", "Lower"]
    s = np.sqrt(0.185 / 8)
    north = [40, 25, 160, 0.2 / s, np.sqrt(0.005) / s, 0.15 / s, 0.25 / s, 100]
    assert_allclose(impacts.numbers(*list(impacts)[2:])[0], north)


@pytest.mark.parametrize("name", CASES)
def test_unbalanced_hierarchies_match_lme4(run, name):
    done, peer = run(hierarchy(name), levels=",".join(levels(name)[::-1])), LME4[name]
    fit, intervals = done.table("levels.csv"), done.table("intervals.csv")
    assert_allclose(fit.numbers("variance"), peer["variance"], rtol=2e-5, atol=1e-16)
    assert_allclose(fit.numbers("holdback"), peer["holdback"], atol=1e-4)
    residuals = done.table("residuals.csv").numbers("Base", *levels(name))
    assert_allclose(residuals[0], peer["residual"], atol=1e-5)
    rows = [intervals["place"].index(p) for p in hierarchy(name).split()[1].split(",")[5:]]
    lower, upper = intervals.numbers("lower", "upper")[rows].T
    assert_allclose((upper - lower) / np.sqrt(2) / stats.norm.ppf(0.975), peer["sd"], atol=1e-5)
    assert (fit["variance"][1] == "0") == (name == "zero_in_the_middle")


@pytest.mark.parametrize("seed", range(8))
def test_no_variances_are_likelier_on_small_lopsided_hierarchies(run, seed):
    random = np.random.RandomState(seed)
    ward = np.repeat(np.arange(9), random.choice([1, 2, 12], 9))
    district = np.array([0, 0, 0, 0, 0, 1, 1, 2, 3])[ward]
    y = random.poisson(20 * np.exp(random.randn(9)[ward] * random.rand()))
    x = random.poisson(20, len(y))
    done = run(csv_of(y=y, x=x, ward=ward, district=district), levels="ward,district")
    e = y / y.sum() - x / x.sum()
    shared = np.array([np.equal.outer(g, g) for g in (np.arange(len(e)), ward, district)], float)

    def deviance(sd):
        covariance = np.tensordot(sd**2, shared, 1)
        return np.linalg.slogdet(covariance)[1] + e @ np.linalg.solve(covariance, e) / e.var()

    best = min(optimize.minimize(deviance, [1, *s]).fun for s in [(0.1, 0.1), (0.1, 2), (2, 0.1)])
    assert deviance(np.sqrt(done.table("levels.csv").numbers("variance") / e.var())) < best + 1e-7


def test_further_indices_match_pysal(run):
    index = run(hierarchy("unbalanced")).table("index.csv")
    for name in ["dissimilarity", "gini", "isolation", "interaction"]:
        assert index.numbers(name) == pytest.approx(PYSAL[name], rel=1e-12)
    done = run(hierarchy("unbalanced"), total="total", groups="y,x,z", levels="L1,L2,L3")
    among_all = done.table("index.csv").numbers("isolation")
    assert among_all == pytest.approx(PYSAL["isolation_among_all"], rel=1e-12)
    theil, h = done.table("theil.csv"), np.array(PYSAL["theil"])
    assert_allclose(theil.numbers("between"), h, rtol=1e-11)
    assert_allclose(theil.numbers("within"), h[0] - h, atol=1e-12)
    assert_allclose(theil.numbers("own"), -np.diff([*h, 0]), atol=1e-12)
    assert theil.numbers("percent").sum() == pytest.approx(100)


def test_every_pair_needs_no_y_or_x(wardflow):
    data = wardflow.write("areas.csv", csv_of(a=[2, 0, 0], b=[2, 2, 0], c=[0, 6, 0]))
    done = wardflow.run("segregation", data=data, id="area", groups="*")
    assert done.table("pairs.csv")["group"] == ["a", "b", "c"]
    assert_allclose(
        done.table("pairs.csv").numbers(*"abc"), [[0, 0.5, 1], [0.5, 0, 0.5], [1, 0.5, 0]]
    )
    meeting = [[0.5, 0.5, 0], [0.25, 0.375, 0.375], [0, 0.25, 0.75]]
    assert_allclose(done.table("interaction.csv").numbers(*"abc"), meeting)
    assert (done.out / "pairs.png").exists()


@pytest.mark.parametrize(("size", "share"), [(12, 0.2), (300, 0.01), (60, 0.3), (40_000, 0.2)])
def test_the_expected_index_agrees_with_numpys_binomials(run, size, share):
    total = size * np.arange(30) // 10
    y, x = np.round(total * share), np.round(total * 0.6)
    done = run(csv_of(y=y, x=x, total=total), total="total", replicates=20_000)
    random, people = np.random.RandomState(0), total.sum()
    residents = random.binomial(people, total / people, (20_000, 30))
    ys, xs = (random.binomial(residents, group.sum() / people) for group in (y, x))
    index = np.abs(ys / ys.sum(1)[:, None] - xs / xs.sum(1)[:, None]).sum(1) / 2
    mean, sd = done.table("index.csv").numbers("expected", "expected_sd")[0]
    assert mean == pytest.approx(index.mean(), abs=4 * index.std() / 100)
    assert sd == pytest.approx(index.std(), rel=0.03)


def test_without_a_total_the_two_groups_stand_in(run):
    done = run(csv_of(y=[9, 1, 4], x=[3, 8, 5]), expected="true")
    assert "y + x stands in" in done.stderr
    given = run(csv_of(y=[9, 1, 4], x=[3, 8, 5], t=[12, 9, 9]), total="t")
    assert done.table("index.csv") == given.table("index.csv")
    other = run(csv_of(y=[9, 1, 4], x=[3, 8, 5]), expected="true", seed=2)
    assert other.table("index.csv")["expected"] != done.table("index.csv")["expected"]


def test_replicates_that_lose_a_tiny_group_are_left_out(run):
    done = run(csv_of(y=[1, 0, 0], x=[30, 80, 50]), expected="true")
    assert "in which a group had no members" in done.stderr
    assert 0.5 < done.table("index.csv").numbers("expected")[0] < 0.7


def test_threads_and_row_order_change_nothing(run):
    header, *rows = hierarchy("deep").split()
    settings = {"levels": "L1,L2,L3,L4,L5", "total": "total", "places": "p1", "groups": "y,x,z"}
    first = run(hierarchy("deep"), "--threads=1", "--no-cache", **settings)
    second = run("\n".join([header, *rows[::-1]]), "--threads=3", "--no-cache", **settings)
    assert len(list(first.out.glob("*.csv"))) == 9
    for path in first.out.glob("*.csv"):
        ours, theirs = (
            path.read_text().split("\n"),
            (second.out / path.name).read_text().split("\n"),
        )
        assert ours[1:-1] == (theirs[-2:0:-1] if path.name == "residuals.csv" else theirs[1:-1])


def test_the_effect_of_a_district(run):
    done = run(levels="district,region", places="North")
    effect = done.table("effect.csv")
    # North's mean e less its region's residual, shrunk by 0.0046875 / (0.0046875 + 0.006875 / 2).
    own = 0.0046875 / 0.008125 * (0.2 - 0.0925)
    expected = [0.5 - own, 0.2, 0.1, 0.08 / 0.185, 160]
    assert_allclose(effect.numbers("id1", "id2", "id3", "r_squared", "impact")[0], expected, 1e-6)


def test_places_inside_other_places_are_counted_once(run):
    effect = run(levels="district,region", places="North,East,Upper").table("effect.csv")
    assert_allclose(effect.numbers("id2", "r_squared", "impact")[0], [0.25, 0.0625 / 0.185, 100])


def test_areas_can_be_named_without_levels(run):
    done = run(places="h")
    assert_allclose(done.table("effect.csv").numbers("id1", "id2")[0], [0.375, 0.125])
    assert done.table("effect.csv")["id3"] == [""]
    assert "'y' has no members in these places" in done.stderr


def test_omitting_places_is_fitting_without_their_rows(run):
    text = hierarchy("unbalanced")
    rest = "\n".join(r for r in text.split() if not r.endswith(",p3") and not r.startswith("a0,"))
    whole, cut = (run(t, levels="L1,L2,L3").table("levels.csv") for t in (text, rest))
    fit = run(text, levels="L1,L2,L3", omit="p3,a0").table("levels.csv")
    assert fit["variance"] == cut["variance"]
    assert fit["pvariance_before"] == whole["pvariance"]
    change = cut.numbers("pvariance") - whole.numbers("pvariance")
    assert_allclose(fit.numbers("pvariance_change"), change)


def test_summing_up_keeps_the_coarser_levels_even_if_they_are_numbers(run):
    text = EIGHT.replace("Upper", "1").replace("Lower", "2")
    summed = csv_of(y=[50, 30, 15, 5], x=[10, 20, 30, 40], region="1122")
    done, by_hand = run(text, sum_by="district", levels="region"), run(summed, levels="region")
    ours, expected = (d.table("levels.csv").numbers("variance") for d in (done, by_hand))
    assert_allclose(ours, expected, rtol=1e-6)
    assert done.table("residuals.csv")["district"] == ["North", "East", "South", "West"]
    assert done.table("impacts.csv")["place"] == ["1", "2"]


def test_a_name_at_two_levels_must_be_qualified(run):
    text = EIGHT.replace("Upper", "North")
    done = run(text, levels="district,region", places="North", status=1)
    assert "'district:North', 'region:North'" in done.stderr
    for name, part in [("district:North", 0.2), ("region:North", 0.25)]:
        effect = run(text, levels="district,region", places=name).table("effect.csv")
        assert effect.numbers("id2") == pytest.approx(part)


def test_a_label_under_two_parents_can_be_read_as_two_places(run):
    text = EIGHT.replace("South", "North").replace("West", "East")
    done = run(text, levels="district,region", status=1)
    assert "the district 'North' lies in both 'Upper' and 'Lower' of region" in done.stderr
    done = run(text, levels="district,region", repeated="separate")
    assert done.table("levels.csv") == run(levels="district,region").table("levels.csv")
    assert "Lower/East" in done.table("impacts.csv")["place"]


def test_a_few_repeated_labels_leave_the_order_of_levels_free(run):
    text = hierarchy("unbalanced")
    done = run(text.replace(",p1_0,", ",p0_0,"), levels="L3,L1,L2", repeated="separate")
    assert done.table("levels.csv") == run(text, levels="L1,L2,L3").table("levels.csv")


def test_uniform_places_put_all_the_variance_above_the_base(run):
    y = [1, 1, 0, 0, 1, 1, 0, 0]
    text = csv_of(y=y, x=[1 - v for v in y], pair="aabbccdd", half="eeeeffff")
    fit = run(text, levels="pair,half").table("levels.csv")
    assert_allclose(fit.numbers("variance", "holdback"), [[0, 0], [1 / 16, -100], [0, 0]])


def test_equal_shares_give_an_index_of_zero(run):
    done = run(csv_of(y=[1, 2, 3, 5], x=[3, 6, 9, 15], ward="aabb"), levels="ward")
    assert done.table("index.csv")["dissimilarity"] == ["0"]
    assert done.table("levels.csv")["variance"] == ["0", "0"]
    assert "no variance to split" in done.stderr


@pytest.mark.parametrize(
    ("edit", "settings", "message"),
    [
        (("b,20", "b,-20"), {}, "area 'b' has -20 for 'y'; a count cannot be negative"),
        (("b,20", "b,"), {}, "area 'b' has no value for 'y'"),
        (("b,20", "b,1e13"), {}, "the limit is 1e+12"),
        (("5,North", "5,"), {"levels": "district"}, "area 'a' has no 'district'"),
        (("Lower", "Upper"), {"levels": "region"}, "'region' has the single place 'Upper'"),
        (("region", "Base"), {"levels": "Base"}, "rename that level"),
        ((), {"levels": "area"}, "holds just one area"),
        ((), {"levels": "distrct"}, "did you mean 'district'?"),
        ((), {"levels": "district", "places": "Nroth"}, "no place 'Nroth'; did you mean 'North'?"),
        (("West", "West Riding"), {"levels": "district", "omit": "Riding"}, "mean 'West Riding'?"),
        ((), {"places": "North"}, "to name more than areas, give the levels"),
        ((), {"levels": "region", "omit": "Upper,Lower"}, "no area is left"),
        ((), {"omit": "a,b,c,d,e,f,g"}, "the group 'y' has no members"),
        ((), {"total": "x"}, "area 'a' has 30 for 'y' but only 5 for 'x'"),
        ((), {"x": "y"}, "y and x are both 'y'"),
        ((), {"groups": "y"}, "name at least two"),
    ],
)
def test_bad_input_is_named(run, edit, settings, message):
    assert message in run(EIGHT.replace(*edit) if edit else EIGHT, status=1, **settings).stderr


def test_the_checkerboards_differ_only_in_scale(wardflow):
    done = wardflow.run(Path(__file__).parents[2] / "examples/checkerboard/checkerboard.yaml")
    shares = {
        1: [100, 0, 0, 0],
        2: [1.56, 98.44, 0, 0],
        4: [1.56, 0, 98.44, 0],
        8: [1.56, 0, 0, 98.44],
    }
    for side, expected in shares.items():
        assert done.table(f"index-{side}.csv")["dissimilarity"] == ["1"]
        assert_allclose(done.table(f"levels-{side}.csv").numbers("pvariance"), expected, atol=0.005)


@pytest.mark.parametrize(
    "geography", [{"levels": "ward,district"}, {"levels": "district", "sum_by": "ward"}]
)
def test_boundaries_bring_maps(wardflow, city, geography):
    done = wardflow.run(
        "segregation",
        data=f"{city / 'census.csv'},{city / 'areas.csv'}",
        y="born_abroad",
        x="born_here",
        boundaries=city / "boundaries.geojson",
        **geography,
    )
    assert "step 'maps'" not in done.stderr
    impacts, report = done.table("impacts.csv"), (done.out / "report.html").read_text()
    for level in geography["levels"].split(","):
        assert f">{impacts['place'][impacts['level'].index(level)]}<" in report
    for name in ["residuals.png", "caterpillars.png", "levels.png"]:
        assert (done.out / name).read_bytes().startswith(b"\x89PNG")
