"""What must not change an embedding's results, or a figure's bytes."""

import numpy as np
import pytest

STEPS = """
    data: {use: read.table, path: data.csv, id: id}
    x: {use: table.select, data: data, columns: [x*]}
    sorted: {use: table.select, data: data, columns: [x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10]}
    scaled: {use: standardise.zscore, data: sorted}
    pca: {use: embedding.pca, data: scaled, count: 7}
    signed: {use: embedding.orient, vectors: pca, data: x, by: [x3, x4]}
    r: {use: embedding.correlate, data: x, vectors: signed}
    ends: {use: embedding.describe, correlations: r, count: 3}
    where: {use: embedding.localise, vectors: pca, lookup: data, region: region}
    moved: {use: embedding.transfer, data: x, reference: sorted, vectors: signed}
    apart: {use: distance.euclidean, data: scaled}
    alike: {use: kernel.inverse, distance: apart}
    degrees: {use: degrees.by_k, similarity: alike, to: 5}
    cloud: {use: figure.scatter, data: signed, x: ev1, y: ev2, colour: ev3, width: 200}
"""
TABLES = ["signed", "r", "ends", "where", "moved", "degrees"]
PICTURES = ["cloud.png", "cloud.svg", "cloud.pdf"]
ROWS, WIDTH = 2100, 11


def analyse(wardflow, *options, seed=None, scale=1, shift=0):
    """With a seed, the rows and columns are shuffled."""
    rng = np.random.default_rng(1)
    x = rng.normal(size=(ROWS, WIDTH)) @ rng.normal(size=(WIDTH, WIDTH)) * scale + shift
    cells = np.array(
        [["id", "region", *(f"x{j}" for j in range(WIDTH))]]
        + [[f"a{i:04}", f"r{i % 7}", *map(repr, row.tolist())] for i, row in enumerate(x)]
    )
    if seed:
        rng = np.random.default_rng(seed)
        cells = cells[np.r_[0, 1 + rng.permutation(ROWS)]][:, rng.permutation(WIDTH + 2)]
    wardflow.write("data.csv", "".join(",".join(row) + "\n" for row in cells))
    outputs = [f"{name}.csv: {name}" for name in TABLES] + [f"{name}: cloud" for name in PICTURES]
    run = wardflow.steps(STEPS, "\n".join(outputs), *options)
    run.x = x
    return run


def contents(run):
    tables = [sorted((run.out / f"{name}.csv").read_text().splitlines()) for name in TABLES]
    return tables + [(run.out / name).read_bytes() for name in PICTURES]


def test_threads_and_the_cache_change_no_byte(wardflow):
    cold = contents(analyse(wardflow, "--threads", 1))
    assert contents(analyse(wardflow)) == cold
    assert contents(analyse(wardflow, "--threads", 3, "--no-cache")) == cold


def test_the_order_of_rows_and_columns_changes_no_byte(wardflow):
    assert contents(analyse(wardflow, seed=2)) == contents(analyse(wardflow))


@pytest.mark.parametrize(
    ("scale", "shift"), [(1, 0), (1e-200, 0), (np.logspace(-3, 200, WIDTH), 50)]
)
def test_correlations_and_their_extremes_are_numpys_in_any_units(wardflow, scale, shift):
    plain, run = analyse(wardflow), analyse(wardflow, scale=scale, shift=shift)
    names = [f"ev{c + 1}" for c in range(7)]
    r = np.corrcoef(plain.x.T, plain.table("signed.csv").numbers(*names).T)[:WIDTH, WIDTH:]
    assert run.table("r.csv").numbers(*names) == pytest.approx(r, abs=1e-9)
    order = np.sort(r, axis=0)
    ends = np.vstack([order[:-4:-1].clip(0), order[:3].clip(None, 0)]).T
    assert run.table("ends.csv").numbers("correlation") == pytest.approx(ends[ends != 0], abs=1e-9)


def test_a_variable_with_missing_values_has_no_correlation_and_is_named(wardflow):
    wardflow.write("data.csv", "id,v,gappy,flat\na,1,1,5\nb,2,,5\nc,4,3,5\n")
    steps = """
        data: {use: read.table, path: data.csv, id: id}
        v: {use: table.select, data: data, columns: v}
        r: {use: embedding.correlate, data: data, vectors: v}
    """
    run = wardflow.steps(steps, "r.csv: r")
    assert run.table("r.csv").numbers("v") == pytest.approx([1, np.nan, np.nan], nan_ok=True)
    assert "1 variable with missing values: gappy" in run.stderr


def test_a_transferred_map_takes_labels(wardflow):
    data = wardflow.write_table("data.csv", np.random.default_rng(1).normal(size=(60, 3)))
    labels = wardflow.write("labels.csv", "variable,label\nx1,Renting\nx2,Students\nx3,Cars\n")
    run = wardflow.run("diffusion-transfer", data=data, target=data, labels=labels, dimensions=2)
    assert run.table("variables.csv")["label"] == ["Renting", "Students", "Cars"]
