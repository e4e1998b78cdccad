"""Sweeps, and the comparison of runs."""

import re
import shutil

import numpy as np
import pytest
from conftest import Table
from test_workflow_files import HEAD


def test_a_grid_reads_once_and_searches_once_for_each_standardiser(wardflow, city):
    uses = ["standardise.zscore", "standardise.range", "standardise.rank"]
    grid = ["--sweep=k=5,8,10,20", "--sweep=scaled.use=" + ",".join(uses)]
    sweep = wardflow.run("diffusion-map", "--no-cache", *grid, data=city / "census.csv")
    assert len(re.findall(r"\] census ", sweep.stderr)) == 1
    assert sweep.stderr.count("searched for neighbours") == 3
    table = sweep.table("comparison.csv")
    assert table["variant"] == [f"k={k},scaled.use={use}" for k in (5, 8, 10, 20) for use in uses]

    alone = wardflow.run("diffusion-map", data=city / "census.csv", k=8, scaled__use=uses[1])
    for name in ("eigenvectors.csv", "eigenvalues.csv", "correlations.csv"):
        assert (sweep.out / table["variant"][4] / name).read_bytes() == (
            alone.out / name
        ).read_bytes()
    assert (
        table["eigenvalues: ev1 eigenvalue"][4] == alone.table("eigenvalues.csv")["eigenvalue"][0]
    )
    assert table["variant"][4].replace(",", ", ") in (sweep.out / "report.html").read_text()


BLOCK = """
sweep:
  similarity:
    - {use: kernel.inverse}
    - {use: kernel.gaussian, bandwidth: 4}
  k: [10, 12]
"""


def test_a_sweep_block_lists_whole_alternative_steps(wardflow, city):
    wardflow.write("w.yaml", HEAD + BLOCK)
    sweep = wardflow.run("w.yaml", data=city / "census.csv")
    names = sweep.table("comparison.csv")["variant"]
    assert len(names) == 4 and names[3] == "similarity=kernel.gaussian_bandwidth=4,k=12"
    steps = {step["name"]: step for step in sweep.record(names[3])["steps"]}
    assert steps["similarity"]["params"]["bandwidth"] == ["4"]
    assert (
        len(
            wardflow.run("w.yaml", data=city / "census.csv", k=9).table("comparison.csv")["variant"]
        )
        == 2
    )
    assert wardflow("verify", sweep.out).stdout.count("byte for byte") == 4


def test_a_variant_that_fails_is_reported_without_stopping_the_rest(wardflow, city):
    sweep = wardflow.run("diffusion-map", "--sweep=k=1,10,5000", data=city / "census.csv", status=1)
    table = sweep.table("comparison.csv")
    assert table["status"] == ["failed", "done", "failed"] and "split" in table["note"][0]
    assert sorted(path.name for path in sweep.out.iterdir() if path.is_dir()) == ["k=10"]


def test_a_later_sweep_clears_the_variants_of_an_earlier_one(wardflow, city):
    for values in ("8,9", "9,10"):
        wardflow("run", "diffusion-map", f"--set=data={city}/census.csv", f"--sweep=k={values}")
    assert sorted(p.name for p in (wardflow.folder / "out").iterdir() if p.is_dir()) == [
        "k=10",
        "k=9",
    ]


KERNELS = "--sweep=similarity.use=kernel.constant,kernel.gaussian"


def test_a_setting_may_serve_only_some_variants(wardflow, city):
    sweep = wardflow.run(
        "diffusion-map", KERNELS, data=city / "census.csv", similarity__bandwidth=8
    )
    steps = sweep.record("similarity.use=kernel.gaussian")["steps"]
    assert [s["params"]["bandwidth"] for s in steps if s["name"] == "similarity"] == [["8"]]
    assert "dropped 'bandwidth', which kernel.constant does not take" in sweep.stderr
    methods = "--sweep=method=dbscan,hdbscan"
    sweep = wardflow.run(
        "density-clusters", methods, data=city / "areas.csv", coordinates="x,y", eps=400
    )
    assert sweep.table("comparison.csv")["status"] == ["done", "done"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sweep=k=5,0"], "at least 1"),
        (["--sweep=kk=5,6"], "did you mean"),
        (["--sweep=k=5,6", "--set=k=7"], "both set and swept"),
        (["--sweep=k=5,6", "--set=boundaries_id=area"], "no effect"),
        ([KERNELS, "--set=similarity.power=2", "--set=similarity.bandwidth=8"], "no effect"),
        (
            [f"--sweep={name}=" + ",".join(map(str, range(1, 99))) for name in ("k", "dimensions")],
            "at most 2,000",
        ),
    ],
)
def test_a_wrong_sweep_is_refused_before_any_work(wardflow, city, options, message):
    refused = wardflow.run("diffusion-map", *options, data=city / "census.csv", status=2)
    assert message in refused.stderr and not refused.out.exists()


def test_two_runs_are_compared_and_their_different_variables_named(wardflow, city):
    a = wardflow.run("diffusion-map", data=city / "census.csv", dimensions=2)
    b = wardflow.run("diffusion-map", data=city / "census.csv", dimensions=2, exclude="students")
    compared = wardflow("compare", a.out, b.out, "--out=both")
    assert "used different variables, without students" in compared.stdout
    table = Table(wardflow.folder / "both/comparison.csv")
    x, y = (run.table("eigenvectors.csv").numbers("ev1") for run in (a, b))
    r = abs(np.corrcoef(x, y)[0, 1])
    details = [Table(path) for path in (wardflow.folder / "both").glob("eigenvectors-*.csv")]
    assert any(
        abs(abs(float(cells[0])) - r) < 1e-9
        for t in details
        for name, cells in t.items()
        if "correlation" in name
    )
    assert table["variables"] == [str(int(table["variables"][1]) + 1), table["variables"][1]]


def test_runs_on_different_areas_say_so(wardflow, city):
    wardflow.write("part.csv", "".join((city / "census.csv").read_text().splitlines(True)[:700]))
    a, b = (wardflow.run("diffusion-map", data=data) for data in (city / "census.csv", "part.csv"))
    assert re.search(r"note: .*area", wardflow("compare", a.out, b.out).stdout)


def test_classes_are_compared_by_the_adjusted_rand_index(wardflow, city):
    given = {"data": city / "census.csv", "denominators": city / "denominators.csv", "starts": 3}
    a, b = (wardflow.run("oac", "--no-report", clusters=count, **given) for count in (3, 4))
    wardflow("compare", a.out, b.out, "--out=both")
    x, y = (run.table("classes.csv").numbers("supergroup").astype(int) for run in (a, b))
    cross = np.histogram2d(x, y, bins=(3, 4))[0]
    both, rows, columns, total = (
        (n * (n - 1) / 2).sum() for n in (cross, cross.sum(1), cross.sum(0), cross.sum())
    )
    expected = (both - rows * columns / total) / ((rows + columns) / 2 - rows * columns / total)
    table = Table(wardflow.folder / "both/comparison.csv")
    index = next(name for name in table if re.search("rand|ari", name.removeprefix("vari"), re.I))
    assert table.numbers(index) == pytest.approx([1, expected])
    assert len(list((wardflow.folder / "both").glob("classes-*.csv"))) >= 2


CLASSES = """
    t: {use: read.table, path: census.csv}
    s: {use: read.shapes, path: boundaries.geojson}
    c: {use: cluster.kmeans, data: t, k: 3, starts: 1}
"""


@pytest.fixture
def compared(wardflow, city):
    for name in ("census.csv", "boundaries.geojson"):
        shutil.copy(city / name, wardflow.folder)
    return lambda outputs: wardflow.steps(CLASSES, outputs, "--sweep=c.k=3,4", "--no-report")


@pytest.mark.parametrize("kind", ["json", "xlsx", "geojson", "gpkg"])
def test_every_format_that_keeps_its_ids_is_compared(compared, kind):
    expected = compared("c.csv: c").table("comparison.csv")
    output = f"c.{kind}: " + ("{from: c, shapes: s}" if kind[0] == "g" else "c")
    assert any(name.startswith("c: ") for name in expected)
    assert compared(output).table("comparison.csv") == expected
    assert compared(output + "\nc.csv: c").table("comparison.csv") == expected


def test_a_file_that_cannot_be_compared_is_named(wardflow, city):
    steps = "m: {use: diffusion-map, data: census.csv, dimensions: 2}"
    shutil.copy(city / "census.csv", wardflow.folder)
    run = wardflow.steps(steps, "v.npy: m.vectors", "--sweep=m.k=10,12", "--no-report")
    assert "v.npy not compared" in run.table("comparison.csv")["note"][0]


def test_an_edited_result_is_not_compared_as_the_runs_own(wardflow, compared):
    first, second = sorted(path.parent for path in compared("c.csv: c").out.glob("*/c.csv"))
    shutil.copy(first / "c.csv", second)
    assert "has changed" in wardflow("compare", first, second, status=1).stderr
