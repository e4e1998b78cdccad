"""Global and local autocorrelation, against enumeration and plain NumPy."""

import itertools

import numpy as np
import pytest
from conftest import Table


def analyse(wardflow, values, pairs, *options, **settings):
    data = wardflow.write_table("d.csv", values)
    ids = [line.partition(",")[0] for line in data.read_text().splitlines()[1:]]
    wardflow.write("p.csv", "i,j\n" + "".join(f"{ids[i]},{ids[j]}\n" for i, j in pairs))
    settings = {"data": data, "neighbours": "p.csv", "variable": "x1"} | settings
    return wardflow.run("autocorrelation", "--no-report", *options, **settings)


def lattice(side):
    cell = np.arange(side * side).reshape(side, side)
    return [
        *zip(cell[:-1].flat, cell[1:].flat, strict=True),
        *zip(cell[:, :-1].flat, cell[:, 1:].flat, strict=True),
    ]


def row_weights(pairs, n):
    w = np.zeros((n, n))
    w[tuple(zip(*pairs, strict=True))] = 1
    w += w.T
    return w / w.sum(1, keepdims=True)


def two_sided(draws, observed):
    return min(1, 2 * min(np.mean(draws >= observed - 1e-9), np.mean(draws <= observed + 1e-9)))


SMALL, SMALL_PAIRS = (
    np.array([1, 1, 2, 5, 3, 9, 4.0]),
    [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (5, 6), (3, 5)],
)


def test_global_tests_agree_with_every_arrangement(wardflow):
    run = analyse(wardflow, SMALL, SMALL_PAIRS, permutations=199999, extras="true")
    z, w = (SMALL - SMALL.mean()) / SMALL.std(), row_weights(SMALL_PAIRS, 7)
    every = np.array(list(itertools.permutations(z)))
    moran = np.einsum("pi,ij,pj->p", every, w, every) / 7
    geary = ((every[:, :, None] - every[:, None]) ** 2 * w).sum((1, 2)) * 6 / (2 * 7 * 7)
    for file, column, draws in ("moran.csv", "i", moran), ("geary.csv", "c", geary):
        value, expected, score, p = run.table(file).numbers(column, "expected", "z", "p")[0]
        assert [value, expected, score] == pytest.approx(
            [draws[0], draws.mean(), (draws[0] - draws.mean()) / draws.std()]
        )
        assert p == pytest.approx(two_sided(draws, draws[0]), abs=0.007)


def test_local_p_agrees_with_every_conditional_arrangement(wardflow):
    p = analyse(wardflow, SMALL, SMALL_PAIRS, permutations=199999).table("lisa.csv").numbers("p")
    w = row_weights(SMALL_PAIRS, 7)
    for i in range(7):
        lags = np.array(list(itertools.permutations(np.delete(SMALL, i)))) @ np.delete(w[i], i)
        assert p[i] == pytest.approx(two_sided(lags, lags[0]), abs=0.008)


def test_noise_is_flagged_one_time_in_twenty_and_not_after_control(wardflow):
    noise = np.random.default_rng(1).normal(size=10_000)
    run = analyse(wardflow, noise, lattice(100))
    p, adjusted = run.table("lisa.csv").numbers("p", "p_fdr").T
    assert np.mean(p <= 0.05) == pytest.approx(0.05, abs=0.01)
    order = np.argsort(p)
    stepped = np.minimum.accumulate((p[order] * len(p) / np.arange(1, len(p) + 1))[::-1])[::-1]
    assert adjusted[order] == pytest.approx(stepped)
    assert set(run.table("lisa.csv")["cluster"]) == {"Not significant"}
    folded = analyse(wardflow, noise, lattice(100), lisa__sides="folded").table("lisa.csv")
    assert np.mean(folded.numbers("p") <= 0.05) == pytest.approx(0.1, abs=0.015)


def test_one_small_cluster_on_a_large_map_is_found_by_default(wardflow):
    values = np.random.default_rng(3).normal(size=(100, 100))
    values[40:44, 60:64] += 4
    run = analyse(wardflow, values.ravel(), lattice(100), extras="true")
    for name, column, label in ("lisa.csv", "cluster", "HH"), ("getis_ord.csv", "spot", "Hot"):
        found = np.reshape(run.table(name)[column], (100, 100)) == label
        assert found[41:43, 61:63].all()
        assert found[39:45, 59:65].sum() >= found.sum() - 2
    plain = analyse(wardflow, values.ravel(), lattice(100), lisa__control="none")
    assert plain.table("lisa.csv").numbers("p").min() == 0.002


def test_hundreds_of_variables_get_even_p_values_on_noise(wardflow):
    noise = np.random.default_rng(2).normal(size=(100, 400))
    noise[:, 7] = 0.1
    run = analyse(wardflow, noise, lattice(10), variables="x*")
    p = run.table("moran.csv").numbers("p")
    assert len(p) == 399
    assert "1 constant variable: x8" in run.stderr
    assert np.sort(p) == pytest.approx(np.linspace(0, 1, 399), abs=0.08)


def test_an_island_is_named_and_left_out_of_n_and_the_mean(wardflow):
    run = analyse(wardflow, [1, 2, 3, 4, 1000], [(0, 1), (1, 2), (2, 3)])
    assert "(a004)" in run.stderr
    assert run.table("moran.csv").numbers("i")[0] == pytest.approx(0.4)
    lisa = run.table("lisa.csv")
    assert lisa.numbers("i") == pytest.approx([0.6, 0.2, 0.2, 0.6, np.nan], nan_ok=True)
    assert lisa["quadrant"][4] == lisa["p"][4] == ""
    dropped = analyse(wardflow, [1, 2, 3, 4, 1000], [(0, 1), (1, 2), (2, 3)], islands="drop")
    assert len(dropped.table("lisa.csv")["id"]) == 4


def test_a_constant_variable_is_refused(wardflow):
    assert "constant variable" in analyse(wardflow, [0.1] * 4, lattice(2), status=1).stderr


def test_a_buffer_informs_but_is_not_reported(wardflow):
    wardflow.write("study.csv", "id,name\na002,x\na003,y\n")
    whole = analyse(wardflow, SMALL, SMALL_PAIRS).table("lisa.csv")
    part = analyse(wardflow, SMALL, SMALL_PAIRS, study="study.csv").table("lisa.csv")
    for column in "id", "i", "p":
        assert part[column] == whole[column][2:4]


def test_threads_and_row_order_change_nothing(wardflow, city):
    header, *rows = (city / "census.csv").read_text().splitlines()
    wardflow.write("reversed.csv", "\n".join([header, *rows[::-1]]))
    settings = {"boundaries": city / "boundaries.geojson", "variable": "students"}
    one = wardflow.run(
        "autocorrelation", "--no-report", "--threads=1", data=city / "census.csv", **settings
    )
    many = wardflow.run("autocorrelation", "--threads=3", data="reversed.csv", **settings)
    assert one.table("moran.csv") == many.table("moran.csv")
    assert one.table("lisa.csv") == {k: v[::-1] for k, v in many.table("lisa.csv").items()}
    assert (many.out / "clusters.png").exists()


@pytest.mark.parametrize(
    "rule",
    [{"nearest": 3}, {"within": 400}, {"within": 400, "weights__decay__use": "kernel.inverse"}],
)
def test_distance_weights(wardflow, rule):
    table = np.random.default_rng(3).uniform(0, 1000, (60, 3))
    d = np.linalg.norm(table[:, None, :2] - table[:, :2], axis=2) + np.diag([np.inf] * 60)
    w = d <= (400 if "within" in rule else np.sort(d)[:, [2]])
    w = w / d if len(rule) > 1 else w
    z = table[:, 2] - table[:, 2].mean()
    settings = {
        "data": wardflow.write_table("d.csv", table),
        "variable": "x3",
        "coordinates": "x1,x2",
    }
    run = wardflow.run("autocorrelation", "--no-report", **settings, **rule)
    assert run.table("moran.csv").numbers("i")[0] == pytest.approx(z @ (w @ z / w.sum(1)) / (z @ z))


def test_joins_and_morrill_on_a_path(wardflow):
    wardflow.write("d.csv", "id,kind,y,x\na,u,10,0\nb,u,10,0\nc,v,0,10\nd,v,0,10\n")
    wardflow.write("p.csv", "i,j\na,b\nb,c\nc,d\n")
    steps = """
        d: {use: read.table, path: d.csv}
        w: {use: read.weights, path: p.csv}
        j: {use: autocorrelation.joins, data: d, graph: w, permutations: 99999}
        m: {use: autocorrelation.morrill, data: d, graph: w, y: y, x: x}
    """
    run = wardflow.steps(steps, "j.csv: j\nm.csv: m")
    assert run.table("j.csv").numbers("joins", "expected").tolist() == [[1, 0.5], [1, 0.5], [1, 2]]
    # Two of the six arrangements have a single unlike join.
    assert run.table("j.csv").numbers("p")[2] == pytest.approx(2 / 3, abs=0.015)
    assert run.table("m.csv").numbers("value") == pytest.approx([1, 1 / 3, 2 / 3])


def test_the_areal_unit_example_sums_before_it_regresses(wardflow, city):
    files = {
        "data": city / "census.csv",
        "lookup": city / "areas.csv",
        "denominators": city / "denominators.csv",
    }
    names = {
        "y": "bad_health",
        "x": "no_car",
        "medium": "ward",
        "large": "district",
        "coordinates": "x,y",
    }
    run = wardflow.run(
        city.parent / "spatial" / "areal-units.yaml",
        "--no-report",
        large__weights__nearest=2,
        **files,
        **names,
    )
    census, ward = Table(files["data"]), Table(files["lookup"])["ward"]
    group = np.unique(ward, return_inverse=True)[1]
    y, residents, x, households = (
        np.bincount(group, census.numbers(c))
        for c in ("bad_health", "residents", "no_car", "households")
    )
    scales = run.table("scales.csv")
    medium = dict(zip(scales["measure"], scales.numbers("medium"), strict=True))
    assert medium["r_squared"] == pytest.approx(
        np.corrcoef(y / residents, x / households)[0, 1] ** 2
    )


def test_a_missing_value_stops_the_run_unless_its_area_is_dropped(wardflow):
    values, pairs = (
        [[1, np.nan], [2, 0], [3, 0], [4, 0], [np.nan, 0]],
        [(0, 1), (1, 2), (2, 3), (3, 4)],
    )
    assert "a004" in analyse(wardflow, values, pairs, status=1).stderr
    run = analyse(wardflow, values, pairs, missing="drop_areas")
    assert run.table("moran.csv").numbers("i")[0] == pytest.approx(0.4)
