"""Reading tables beside polars, and boundaries beside pyogrio. Our times are the step alone."""

import inputs
import numpy as np
import polars as pl
import pyogrio
from harness import DATA, NATIONAL_PARTS, SCRATCH, Row, job, made, timed, wardflow

WORKFLOW = """
wardflow: 1
params: {data: {type: file}}
steps: {census: {use: read.%s, path: $data}}
outputs: {%s}
"""


def ours(path, use="table", output="layout.csv: census.layout"):
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / "read.yaml").write_text(WORKFLOW % (use, output))
    return wardflow(SCRATCH / "read.yaml", "--no-report", "--no-cache", data=path)


def compare(name, path, peer, target=None):
    seconds, table = timed(peer)
    numbers = np.load(ours(path, output="numbers.npy: census").out / "numbers.npy", mmap_mode="r")
    assert np.array_equal(numbers, table.select(pl.selectors.numeric()).to_numpy())
    run = ours(path)
    return Row(name, run.step("census"), "polars", seconds, target, run.megabytes)


def very_wide(path):
    counts = np.random.default_rng(1).poisson(40, (750, 20_000))
    pl.DataFrame(counts).insert_column(0, pl.Series("id", [f"a{i}" for i in range(750)])).write_csv(
        path
    )


@job("read-csv")
def read_csv():
    for name, path, target in [
        ("Reading CSV, 3,646 x 337", DATA / "bristol" / "oa21_counts.csv", None),
        ("Reading CSV, 188,880 x 337", inputs.national(), 2),
        ("Reading CSV of decimals, 188,880 x 61", inputs.national_60(), None),
        ("Reading CSV, 750 x 20,001", made("very_wide.csv", very_wide), None),
    ]:
        yield compare(name, path, lambda path=path: pl.read_csv(path), target)


@job("read-gzip")
def read_gzip():
    def peer():
        first, second = map(pl.read_csv, NATIONAL_PARTS)
        return first.join(second, on=inputs.ID, maintain_order="left")

    yield compare(
        "Two gzipped parts joined, 188,880 x 337", ",".join(map(str, NATIONAL_PARTS)), peer
    )


@job("read-shapes")
def read_shapes():
    for path in (
        DATA / "bristol" / "oa11_boundaries.geojson",
        DATA / "ew-2011-oa" / "boundaries.geojson.gz",
    ):
        source = f"/vsigzip/{path}" if path.suffix == ".gz" else path
        seconds, frame = timed(lambda source=source: pyogrio.read_dataframe(source))
        written = pyogrio.read_dataframe(ours(path, "shapes", "a.gpkg: census").out / "a.gpkg")
        assert written["OA11CD"].equals(frame["OA11CD"])
        assert np.array_equal(written.get_coordinates(), frame.get_coordinates())
        run = ours(path, "shapes", "ids.csv: census")
        name = f"Reading GeoJSON, {len(frame):,} polygons"
        yield Row(name, run.step("census"), "pyogrio", seconds, None, run.megabytes)
