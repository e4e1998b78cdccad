"""Preparing and writing, against polars. Both sides read a CSV file and write the result."""

import inputs
import numpy as np
import polars as pl
from harness import DATA, SCRATCH, Row, job, timed, wardflow
from inputs import ID

BRISTOL = DATA / "bristol" / "oa21_counts.csv"
LOOKUP = DATA / "ew-2021-oa" / "lookup.csv.gz"
VARIABLES = pl.exclude(ID)


def read(path):
    return pl.read_csv(path, infer_schema_length=10_000)


def compare(name, data, steps, peer, extension="npy"):
    """The last of the steps is `it`; peer(table) gives the same as a data frame."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    workflow, theirs = SCRATCH / "prepare.yaml", SCRATCH / f"peer.{extension}"
    lines = "".join(f"  {step}\n" for step in ["census: {use: read.table}", *steps])
    workflow.write_text(f"wardflow: 1\nsteps:\n{lines}outputs:\n  it.{extension}: it\n")
    paths = {"lookup__path": LOOKUP} if "lookup:" in lines else {}
    run = wardflow(workflow, "--no-report", census__path=data, **paths)

    def work():
        table = peer(read(data))
        if extension == "npy":
            np.save(theirs, table.drop(ID).to_numpy())
        else:
            table.write_csv(theirs)

    def numbers(path):
        return np.load(path) if extension == "npy" else read(path).select(pl.selectors.numeric())

    seconds, _ = timed(work)
    np.testing.assert_allclose(numbers(run.out / f"it.{extension}"), numbers(theirs), 1e-9, 1e-9)
    return Row(name, run.seconds, "polars", seconds, megabytes=run.megabytes)


def varying(table):
    return table.select(column for column in table if (column != column[0]).any())


def interdecile(table):
    low, high = (VARIABLES.quantile(p, "linear") for p in (0.1, 0.9))
    spread = pl.when(high > low).then(high - low).otherwise(VARIABLES.max() - VARIABLES.min())
    return varying(table).with_columns((VARIABLES - VARIABLES.median()) / spread)


def zscore(table):
    return varying(table).with_columns((VARIABLES - VARIABLES.mean()) / VARIABLES.std(0))


def rank(table):
    return varying(table).with_columns(VARIABLES.rank())


@job("prepare-standardise")
def standardise():
    for size, data in (("3,646 x 336", BRISTOL), ("188,880 x 60", inputs.national_60())):
        for peer in (zscore, interdecile, rank):
            step = f"it: {{use: standardise.{peer.__name__}, data: census}}"
            yield compare(f"Standardise by {peer.__name__}, {size}", data, [step], peer)


@job("prepare-sum-up")
def sum_up():
    def peer(table):
        joined = table.join(read(LOOKUP).select(ID, "MSOA21CD"), on=ID, maintain_order="left")
        return joined.group_by("MSOA21CD", maintain_order=True).agg(VARIABLES.sum())

    steps = [
        "lookup: {use: read.table}",
        "it: {use: table.aggregate, data: census, lookup: lookup, by: MSOA21CD}",
    ]
    for size, data in (("3,646", BRISTOL), ("188,880", inputs.national())):
        yield compare(f"Sum up to MSOAs, {size} x 336", data, steps, peer, "csv")


@job("prepare-percentages")
def percentages():
    totals = read(DATA / "ew-2021-oa" / "variables.csv").drop_nulls("table_total")
    totals = totals.select(variable="code", denominator="table_total").gather_every(5)
    SCRATCH.mkdir(parents=True, exist_ok=True)
    totals.write_csv(SCRATCH / "totals.csv")
    shares = [(pl.col(x) * 100 / pl.col(total)).fill_nan(0) for x, total in totals.iter_rows()]
    steps = ["it: {use: parts/variables, data: census, denominators: totals.csv}"]
    for size, data in (("3,646", BRISTOL), ("188,880", inputs.national())):
        name = f"Percentages written as CSV, {size} x {totals.height}"
        yield compare(name, data, steps, lambda table: table.select(ID, *shares), "csv")
