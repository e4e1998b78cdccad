"""Preparing tables: whole runs from file to file, and each operation as a step by itself."""

import inputs
import numpy as np
import polars as pl
from harness import DATA, SCRATCH, Row, growth, job, steps, timed
from inputs import ID
from scipy import stats

BRISTOL = DATA / "bristol" / "oa21_counts.csv"
LOOKUP = DATA / "ew-2021-oa" / "lookup.csv.gz"
X = pl.exclude(ID)
READ = "census: {use: read.table}"
BY_NUMPY = ("row_rank", "boxcox", "location_quotient", "correlate")


def read(path):
    return pl.read_csv(path, infer_schema_length=10_000)


def saved(name, table):
    SCRATCH.mkdir(parents=True, exist_ok=True)
    table.write_csv(SCRATCH / name)
    return name


def whole_run(name, data, lines, peer, extension="npy", **settings):
    """The last of the steps is `it`; peer(table) gives the same as a data frame."""
    run = steps([READ, *lines], [f"it.{extension}: it"], census__path=data, **settings)
    theirs = SCRATCH / f"peer.{extension}"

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


def robust(table, spread):
    return table.with_columns(
        (X - X.median()) / pl.when(spread > 0).then(spread).otherwise(X.max() - X.min())
    )


def interdecile(table):
    return robust(table, X.quantile(0.9, "linear") - X.quantile(0.1, "linear"))


def zscore(table):
    return table.with_columns((X - X.mean()) / X.std(0))


def rank(table):
    return table.with_columns(X.rank())


@job("prepare-standardise")
def standardise():
    for size, data in (("3,646 x 336", BRISTOL), ("188,880 x 60", inputs.national_60())):
        for peer in (zscore, interdecile, rank):
            step = f"it: {{use: standardise.{peer.__name__}, data: census}}"
            name = f"Standardise by {peer.__name__}, {size}"
            yield whole_run(name, data, [step], lambda table, peer=peer: peer(varying(table)))


@job("prepare-sum-up")
def sum_up():
    def peer(table):
        joined = table.join(read(LOOKUP).select(ID, "MSOA21CD"), on=ID, maintain_order="left")
        return joined.group_by("MSOA21CD", maintain_order=True).agg(pl.selectors.integer().sum())

    lines = [
        "lookup: {use: read.table}",
        "it: {use: table.aggregate, data: census, lookup: lookup, by: MSOA21CD}",
    ]
    for size, data in (("3,646", BRISTOL), ("188,880", inputs.national())):
        name = f"Sum up to MSOAs, {size} x 336"
        yield whole_run(name, data, lines, peer, "csv", lookup__path=LOOKUP)


@job("prepare-percentages")
def percentages():
    totals = read(DATA / "ew-2021-oa" / "variables.csv").drop_nulls("table_total")
    totals = totals.select(variable="code", denominator="table_total").gather_every(5)
    shares = [(pl.col(x) * 100 / pl.col(total)).fill_nan(0) for x, total in totals.iter_rows()]
    lines = [
        f"it: {{use: parts/variables, data: census, denominators: {saved('totals.csv', totals)}}}"
    ]
    for size, data in (("3,646", BRISTOL), ("188,880", inputs.national())):
        name = f"Percentages written as CSV, {size} x {totals.height}"
        yield whole_run(name, data, lines, lambda table: table.select(ID, *shares), "csv")


def by_numpy(function):
    """The peer that gives the table's numbers to a function of an array."""
    return lambda table: pl.DataFrame(function(table.drop(ID).to_numpy())).insert_column(
        0, table[ID]
    )


def boxcox(x):
    shifted = x + np.where(x.min(0) > 0, 0, 1 - x.min(0))
    powers = [np.clip(stats.boxcox_normmax(c, method="mle"), -5, 5) for c in shifted.T]
    return np.expm1(np.log(shifted) * powers) / powers


def describe(table):
    measures = (X.mean(), X.std(0), X.min().cast(float), X.max().cast(float), X.skew())
    columns = pl.concat(table.select(measure) for measure in measures)
    return columns.transpose(include_header=True)


def correlate(table):
    r = np.corrcoef(table.drop(ID).to_numpy(), rowvar=False)
    return pl.DataFrame(r).insert_column(0, pl.Series(ID, table.columns[1:]))


def operations(table):
    """Each one's further keys and its peer. Those with no peer are timed alone."""
    first, second, third = table.columns[2:5]
    middle = table[first].median()
    low, high = table.filter(pl.col(first) <= middle), table.filter(pl.col(first) > middle)
    others, few = (
        table.select(ID, other=first).reverse()[::2],
        table.select(ID, first, second, third),
    )
    gappy = table.with_columns(pl.when(X.ne(X.max())).then(X))
    made = {"low": low, "high": high, "others": others, "few": few, "gappy": gappy}
    made["weights"] = pl.DataFrame({"variable": [first], "weight": [2]})
    return made, {
        "standardise.zscore": ("", zscore),
        "standardise.range": ("", lambda t: t.with_columns((X - X.min()) / (X.max() - X.min()))),
        "standardise.interdecile": ("", interdecile),
        "standardise.mad": ("", lambda t: robust(t, (X - X.median()).abs().median())),
        "standardise.rank": ("", rank),
        "standardise.row_rank": ("", by_numpy(lambda x: stats.rankdata(x, axis=1))),
        "standardise.log1p": ("", lambda t: t.with_columns(X.log1p())),
        "standardise.asinh": ("", lambda t: t.with_columns(X.arcsinh())),
        "standardise.boxcox": ("data: few", lambda _: by_numpy(boxcox)(few)),
        "standardise.winsorise": (
            "",
            lambda t: t.with_columns(
                X.cast(float).clip(X.quantile(0.01, "linear"), X.quantile(0.99, "linear"))
            ),
        ),
        "standardise.location_quotient": (
            "",
            by_numpy(lambda x: x / x.sum(1, keepdims=True) / (x.sum(0) / x.sum())),
        ),
        "standardise.weight": (
            "weights: weights, others: 3",
            lambda t: t.with_columns(X * 3).with_columns(t[first] * 2),
        ),
        "table.filter": (
            f"column: {first}, at_most: {middle}",
            lambda t: t.filter(pl.col(first) <= middle),
        ),
        "table.join": (
            "tables: [census, others], unmatched: drop",
            lambda t: t.join(others, on=ID),
        ),
        "table.stack": ("tables: [low, high]", lambda _: pl.concat([low, high]).sort(ID)),
        "table.sum": ("sums: [all = *]", lambda t: t.with_columns(all=pl.sum_horizontal(X))),
        "table.missing": (
            "data: gappy, policy: mean",
            lambda _: gappy.with_columns(X.fill_null(X.mean())),
        ),
        "table.select": (f"columns: [{second}, {third}]", lambda t: t.select(ID, second, third)),
        "table.rename": (f"names: [{first} = new]", lambda t: t.rename({first: "new"})),
        "table.sample": (f"size: {table.height // 2}", None),
        "variables.describe": ("", describe),
        "variables.correlate": ("", correlate),
        "variables.screen": ("", None),
    }


def step_line(use, keys):
    data = "" if "data:" in keys or "tables:" in keys else "data: census"
    return f"{use.split('.')[1]}: {{{', '.join(filter(None, ['use: ' + use, data, keys]))}}}"


@job("prepare-steps")
def each_step():
    for table in (
        varying(read(DATA / "liverpool" / "oa21_counts.csv.gz")),
        read(inputs.national_60()),
    ):
        made, all_operations = operations(table)
        made["census"] = table
        lines = [f"{n}: {{use: read.table, path: {saved(n + '.csv', t)}}}" for n, t in made.items()]
        outputs = []
        # A sample of each result is taken at once, so that its memory is freed for the next step.
        for use, (keys, _) in all_operations.items():
            name = use.split(".")[1]
            lines += [step_line(use, keys)]
            lines += [f"{name}_rows: {{use: table.sample, data: {name}, size: 300}}"]
            outputs += [f"{name}.csv: {name}_rows"]
        run = steps(lines, outputs, "--no-cache")
        for use, (keys, peer) in all_operations.items():
            name, seconds = use.split(".")[1], None
            if peer:
                seconds, theirs = timed(lambda peer=peer, table=table: peer(table), repeats=2)
                ours = read(run.out / f"{name}.csv")
                key, rest = ours.columns[0], theirs.rename({theirs.columns[0]: ours.columns[0]})
                rest = ours.select(key).join(rest, on=key, maintain_order="left")
                within = 1e-4 if name == "boxcox" else 1e-9
                np.testing.assert_allclose(
                    ours.drop(key), rest.drop(key), within, 1e-9, err_msg=use
                )
            size = f"{table.height:,} x {3 if 'few' in keys else table.width - 1}"
            against = "NumPy, SciPy" if name in BY_NUMPY else "polars" if peer else ""
            yield Row(f"{use}, {size} (the step)", run.step(name), against, seconds)


@job("growth/prepare")
def tenfold():
    """The larger file's ids are out of order, so it is also sorted."""
    lines = [READ, step_line("standardise.zscore", ""), step_line("table.sample", "size: 1000")]
    lines += ["few: {use: table.select, data: census, columns: [ts00*]}"]
    lines += [step_line(f"standardise.{name}", "data: few") for name in ("rank", "interdecile")]
    outputs = ["z.csv: zscore.fitted", "s.csv: sample", "r.npy: rank", "i.csv: interdecile"]
    runs = []
    for data in inputs.national_60(), inputs.tenfold_60():
        runs.append(steps(lines, outputs, "--no-cache", census__path=data))
        ranks = np.load(runs[-1].out / "r.npy")
        assert np.allclose(ranks.mean(0), (len(ranks) + 1) / 2)
    yield growth("Reading, standardising and writing, 1,888,800 x 60", *runs)
