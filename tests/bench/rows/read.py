"""Each reader and writer beside polars, pyogrio or libpysal. Our times are the step alone."""

import json
from functools import cache, partial

import inputs
import libpysal
import numpy as np
import pandas as pd
import polars as pl
import pyogrio
from harness import DATA, NATIONAL_PARTS, SCRATCH, Row, job, made, steps, timed

BRISTOL = DATA / "bristol" / "oa21_counts.csv"
CITY_MAP = DATA / "bristol" / "oa11_boundaries.geojson"
NATIONAL_MAP = DATA / "ew-2011-oa" / "boundaries.geojson.gz"


def ours(path, use, *outputs, more=()):
    return steps([f"it: {{use: read.{use}}}", *more], outputs, "--no-cache", it__path=path)


def read_table(name, path, peer, target=None, against="polars"):
    seconds, table = timed(peer)
    run = ours(path, "table", "numbers.npy: it")
    numbers = np.load(run.out / "numbers.npy", mmap_mode="r")
    assert np.array_equal(numbers, table.select(pl.selectors.numeric()).to_numpy())
    return Row(name, run.step("it"), against, seconds, target, run.megabytes)


def very_wide(path):
    counts = pl.DataFrame(np.random.default_rng(1).poisson(40, (750, 20_000)))
    counts.insert_column(0, pl.Series("id", [f"a{i}" for i in range(750)])).write_csv(path)


def long_decimals(path):
    """As R and pandas write them, with ids in no order."""
    rng = np.random.default_rng(1)
    ids = pl.Series("id", [f"E{i:08}" for i in rng.permutation(188_880)])
    pl.DataFrame(rng.normal(size=(len(ids), 20))).insert_column(0, ids).write_csv(path)


@job("read-csv")
def read_csv():
    for name, path, target in [
        ("Reading CSV, 3,646 x 337", BRISTOL, None),
        ("Reading CSV, 188,880 x 337", inputs.national(), 2),
        ("Reading CSV of decimals, 188,880 x 61", inputs.national_60(), None),
        ("Reading CSV of 17 digits, shuffled, 188,880 x 21", made("long.csv", long_decimals), None),
        ("Reading CSV, 750 x 20,001", made("very_wide.csv", very_wide), None),
    ]:
        yield read_table(name, path, lambda path=path: pl.read_csv(path), target)


@job("read-gzip")
def read_gzip():
    def peer():
        first, second = map(pl.read_csv, NATIONAL_PARTS)
        return first.join(second, on=inputs.ID, maintain_order="left")

    city = DATA / "liverpool" / "oa21_counts.csv.gz"
    yield read_table("Reading gzipped CSV, 1,624 x 337", city, lambda: pl.read_csv(city))
    parts = ",".join(map(str, NATIONAL_PARTS))
    yield read_table("Two gzipped parts joined, 188,880 x 337", parts, peer)


@job("read-other")
def read_other():
    for table in pl.read_csv(inputs.national_60(), n_rows=3646), pl.read_csv(inputs.national_60()):
        array = table.drop(inputs.ID).to_numpy(order="c")
        path = made(f"{len(array)}.npy", lambda path, array=array: np.save(path, array))
        name = f"Reading .npy into columns, {len(array):,} x 60"
        yield read_table(
            name, path, lambda path=path: pl.DataFrame(np.load(path)), None, "NumPy + polars"
        )


@job("read-workbooks")
def read_workbooks():
    # The peer gives up on an ods of the larger size.
    for extension, rows in ("xlsx", 3646), ("xlsx", 35_672), ("ods", 3646):
        frame = as_pandas(pl.read_csv(inputs.national_60(), n_rows=rows))
        book = made(f"{rows}.{extension}", partial(pyogrio.write_dataframe, frame, layer="a"))
        seconds, frame = timed(partial(pyogrio.read_dataframe, book))
        run = ours(book, "table", "numbers.npy: it")
        assert np.array_equal(np.load(run.out / "numbers.npy"), frame.drop(columns=inputs.ID))
        name = f"Reading {extension}, {rows:,} x 61"
        yield Row(name, run.step("it"), "pyogrio", seconds, None, run.megabytes)


@job("read-model")
def read_model():
    """A model of ranks keeps each variable's whole distribution."""

    def read(path):
        model = json.loads(path.read_bytes())
        columns = model["stages"][0]["tables"]["fitted"][0]["columns"]
        return model, [np.array(column["numbers"], float) for column in columns]

    def first_rows(path):
        pl.read_csv(inputs.national_60(), n_rows=35_672).write_csv(path)

    for path, use in (BRISTOL, "zscore"), (made("first_35672_60.csv", first_rows), "rank"):
        fit = f"fit: {{use: standardise.{use}, data: it}}"
        run = ours(path, "table", "a.json: fit.model", more=[fit])
        saved = (run.out / "a.json").rename(SCRATCH / "model.json")
        reading, (model, _) = timed(partial(read, saved))
        writing, _ = timed(
            lambda model=model: (SCRATCH / "peer.json").write_text(json.dumps(model))
        )
        what = f"a model of `standardise.{use}`, {saved.stat().st_size / 1e6:.2g} MB"
        yield Row(f"Writing {what}", run.step("a.json"), "Python's json", writing)
        run = ours(saved, "model", "a.json: it")
        assert read(run.out / "a.json")[0] == model
        yield Row(f"Reading {what}", run.step("it"), "json + NumPy", reading, None, run.megabytes)


def as_pandas(table):
    return pd.DataFrame({column.name: column.to_numpy() for column in table})


@cache
def read_map(path):
    return timed(
        lambda: pyogrio.read_dataframe(f"/vsigzip/{path}" if path.suffix == ".gz" else path)
    )


def assert_same_map(path, frame):
    """In the first rows, since the peer is slow to read them all."""
    written = pyogrio.read_dataframe(path, max_features=5000)
    assert written["OA11CD"].equals(frame["OA11CD"][:5000])
    assert np.array_equal(written.get_coordinates(), frame[:5000].get_coordinates())


def write_shapefile(frame, folder):
    folder.mkdir()
    pyogrio.write_dataframe(frame, folder / "map.shp")


@job("read-shapes")
def read_shapes():
    for path in CITY_MAP, NATIONAL_MAP:
        seconds, frame = read_map(path)
        files = {"GeoJSON": (path, seconds)}
        for kind, extension in ("GeoPackage", "gpkg"), ("FlatGeobuf", "fgb"):
            options = {"spatial_index": False} if extension == "fgb" else {}
            copy = made(
                f"map_{len(frame)}.{extension}",
                lambda to, frame=frame, options=options: pyogrio.write_dataframe(
                    frame, to, **options
                ),
            )
            files[kind] = copy, timed(lambda copy=copy: pyogrio.read_dataframe(copy), 2)[0]
        shapefile = made(f"map_{len(frame)}", partial(write_shapefile, frame)) / "map.shp"
        seconds, clockwise = timed(partial(pyogrio.read_dataframe, shapefile), 2)
        files["Shapefile"] = shapefile, seconds
        for kind, (file, theirs) in files.items():
            run = ours(file, "shapes", "a.gpkg: it")
            assert_same_map(run.out / "a.gpkg", clockwise if kind == "Shapefile" else frame)
            name = f"Reading {kind}, {len(frame):,} polygons"
            yield Row(name, run.step("it"), "pyogrio", theirs, None, run.megabytes)


@job("write-tables")
def write_tables():
    formats = {
        "csv": ("polars", lambda t, to: t.write_csv(to), pl.read_csv),
        "tsv": (
            "polars",
            lambda t, to: t.write_csv(to, separator="\t"),
            lambda at: pl.read_csv(at, separator="\t"),
        ),
        "json": (
            "polars",
            lambda t, to: t.write_json(to),
            lambda at: pl.read_json(at, infer_schema_length=None),
        ),
        "npy": (
            "polars + NumPy",
            lambda t, to: np.save(to, t[:, 1:].to_numpy()),
            lambda at: pl.DataFrame(np.load(at)),
        ),
        "xlsx": (
            "pyogrio",
            lambda t, to: pyogrio.write_dataframe(as_pandas(t), to),
            lambda at: pl.DataFrame(pyogrio.read_dataframe(at).to_dict("list")),
        ),
    }
    for what, path in [
        ("counts", DATA / "liverpool" / "oa21_counts.csv.gz"),
        ("17 digits", made("long.csv", long_decimals)),
        ("decimals", inputs.national_60()),
    ]:
        table = pl.read_csv(path, infer_schema_length=10_000)
        # A large workbook would take the peer a minute.
        chosen = [e for e in formats if e != "xlsx" or what == "counts"]
        run = ours(path, "table", *(f"a.{extension}: it" for extension in chosen))
        for extension in chosen:
            peer, write, load = formats[extension]
            to = SCRATCH / f"peer.{extension}"
            seconds, _ = timed(
                lambda write=write, table=table, to=to: (to.unlink(True), write(table, to)), 2
            )
            written = load(run.out / f"a.{extension}")
            written = written if extension == "npy" else written.select(table.columns[1:])
            assert np.array_equal(written, table[:, 1:])
            name = f"Writing .{extension} of {what}, {table.height:,} x {table.width}"
            yield Row(name, run.step(f"a.{extension}"), peer, seconds)


@job("write-maps")
def write_maps():
    for path in CITY_MAP, NATIONAL_MAP:
        frame = read_map(path)[1]
        run = ours(path, "shapes", "a.gpkg: it", "a.geojson: it")
        for extension in "gpkg", "geojson":
            if extension == "gpkg" or path == CITY_MAP:
                assert_same_map(run.out / f"a.{extension}", frame)
            to = SCRATCH / f"peer.{extension}"
            seconds, _ = timed(
                lambda frame=frame, to=to: (to.unlink(True), pyogrio.write_dataframe(frame, to)), 2
            )
            name = f"Writing .{extension}, {len(frame):,} polygons"
            yield Row(name, run.step(f"a.{extension}"), "pyogrio", seconds)


@job("write-weights")
def write_weights():
    def read(path):
        return libpysal.io.open(str(path)).read()

    def write(weights, path):
        file = libpysal.io.open(str(path), "w")
        file.write(weights)
        file.close()

    for path in DATA / "bristol" / "oa21_neighbours.csv", DATA / "ew-2021-oa" / "neighbours.csv.gz":
        run = ours(path, "weights", "a.gal: it", "a.gwt: it")
        reading, weights = timed(lambda run=run: read(run.out / "a.gal"), 2)
        pairs = pl.read_csv(path)
        assert weights.s0 == 2 * pairs.height
        assert all(a in weights.neighbors[b] for a, b in pairs.iter_rows())
        for extension in "gal", "gwt":
            to = SCRATCH / f"peer.{extension}"
            seconds, _ = timed(lambda weights=weights, to=to: write(weights, to), 2)
            name = f"Writing .{extension}, {weights.n:,} areas"
            yield Row(name, run.step(f"a.{extension}"), "libpysal", seconds)
        gal = (run.out / "a.gal").rename(SCRATCH / "ours.gal")
        again = ours(gal, "weights", "a.gal: it")
        assert sorted((again.out / "a.gal").read_text().split()) == sorted(gal.read_text().split())
        yield Row(f"Reading .gal, {weights.n:,} areas", again.step("it"), "libpysal", reading)
