"""Each threaded loop, on enough data to be cut into chunks. ThreadSanitizer watches these."""

import gzip
import shutil
import subprocess
import sys

import numpy as np
import pytest
from test_examples import run_every_example

SIDE = 76  # about 4,500 areas


@pytest.fixture(scope="module")
def large_examples(tmp_path_factory, request):
    examples = tmp_path_factory.mktemp("large") / "examples"
    shutil.copytree(request.path.parents[2] / "examples", examples)
    script = f"import generate; generate.SIDE = {SIDE}; generate.main()"
    subprocess.run([sys.executable, "-Bc", script], cwd=examples / "city", check=True)
    return examples


@pytest.fixture
def wardflow(wardflow, large_examples):
    shutil.copytree(large_examples, wardflow.folder / "examples")
    return wardflow


def test_every_example_on_a_larger_city(wardflow):
    # The dense solver is one slow call to LAPACK.
    run_every_example(wardflow, "--threads=2", "--no-report", without=["eigen.dense"])


def test_reading_large_files_side_by_side(wardflow):
    cells = np.random.default_rng(1).integers(100, 999, (6000, 100))
    np.save(wardflow.folder / "t.npy", cells)
    for name in "ab":
        text = wardflow.write_table("t.csv", cells, [f"{name}{j}" for j in range(100)]).read_bytes()
        (wardflow.folder / f"{name}.csv.gz").write_bytes(gzip.compress(text, 1))
    steps = """
        text: {use: read.table, path: [a.csv.gz, b.csv.gz]}
        array: {use: read.table, path: t.npy}
    """
    run = wardflow.steps(steps, "{text.npy: text, array.npy: array}", "--threads=2")
    assert np.array_equal(np.load(run.out / "text.npy"), np.hstack([cells, cells]))
    assert np.array_equal(np.load(run.out / "array.npy"), cells)


OTHER_ROUTES = """\
  narrow: {use: table.select, data: areas, columns: [x, y]}
  flat: {use: distance.euclidean, data: narrow}
  near: {use: kernel.inverse, distance: flat}
  by_tree: {use: threshold.top_k, similarity: near}
  in_range: {use: threshold.cutoff, similarity: near, within: 200, split: keep}
  by_tiles: {use: threshold.cutoff, similarity: similarity, within: 2, split: keep}
  blocks: {use: distance.manhattan, data: narrow}
  by_prim: {use: density.hdbscan, distance: blocks}
  one_start: {use: cluster.kmeans, data: scaled, k: 4, starts: 1}
  complete: {use: regions.redcap, data: narrow, graph: touching, count: 4, linkage: complete}
  product: {use: ./product.lua, data: scaled}
  polygons: {use: figure.map, data: areas, shapes: boundaries, columns: planted_students}
  dots: {use: figure.map, data: areas, coordinates: [x, y], columns: planted_students}
outputs:
  polygons.png: polygons
  dots.png: dots
  product.csv: product
  by_prim.csv: by_prim
  one_start.csv: one_start
  complete.csv: complete
  by_tree.gwt: by_tree
  in_range.gwt: in_range
"""
PRODUCT = """
return {
  summary = "Multiplies the data by its cross-products.",
  ports = {{"data", "matrix", "The data."}},
  results = {{"product", "matrix", "The product."}},
  run = function(a) return a.data:times(a.data:transposed():times(a.data)) end,
}
"""


def test_routes_that_no_example_takes_give_the_same_bytes_on_one_thread(wardflow):
    basics = (wardflow.folder / "examples" / "basics.yaml").read_text()
    wardflow.write("examples/product.lua", PRODUCT)
    report = "report: {Maps: [polygons, dots]}\n"
    wardflow.write("examples/w.yaml", basics.replace("outputs:\n", OTHER_ROUTES) + report)
    run = wardflow.run("examples/w.yaml", "--threads=2")
    assert "byte for byte" in wardflow("verify", run.out, "--threads=1").stdout
