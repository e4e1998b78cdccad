"""Lua steps beside the C operations, or the polars, NumPy and Python lines, that do the same."""

import math
from functools import partial

import numpy as np
import polars as pl
from harness import DATA, ROOT, SCRATCH, Row, job, steps, timed, wardflow
from inputs import ID, national
from polars.testing import assert_frame_equal
from scipy.spatial.distance import pdist, squareform
from scipy.special import entr

BRISTOL = DATA / "bristol" / "oa21_counts.csv"
CAUCHY = {"similarity__use": "kernel.cauchy", "similarity__bandwidth": 1}
KERNEL = {"similarity__use": "kernel.lua", "similarity__expr": "1/(1+d*d)"}
DECREASING = KERNEL | {"similarity__decreasing": "true"}
ZSCORE = {"scaled__use": "standardise.lua", "scaled__expr": "(x - mean) / sd"}


def beside_c(title, data, in_c, in_lua, target=None):
    runs, eigenvalues = [], []
    for settings in (in_c, in_lua):
        runs.append(wardflow("diffusion-map", data=data, **settings))
        eigenvalues.append(pl.read_csv(runs[-1].out / "eigenvalues.csv")["eigenvalue"].to_numpy())
    np.testing.assert_allclose(*eigenvalues, rtol=1e-8)
    return Row(title, runs[1].seconds, "the same in C", runs[0].seconds, target, runs[1].megabytes)


@job("lua-bristol")
def bristol():
    data = BRISTOL
    yield beside_c("Diffusion map, Bristol, decreasing Lua kernel", data, CAUCHY, DECREASING)
    yield beside_c("Diffusion map, Bristol, Lua kernel on all pairs", data, CAUCHY, KERNEL)
    yield beside_c("Diffusion map, Bristol, Lua standardiser", data, {}, ZSCORE)


@job("lua-national")
def nation():
    title = "Diffusion map, 188,880 x 334, decreasing Lua kernel"
    yield beside_c(title, national(), CAUCHY, DECREASING, target=1 / 1.2)


def diversity(x):
    p = x / x.sum(axis=1, keepdims=True)
    entropy = entr(p).sum(axis=1)
    return np.c_[entropy, entropy / np.log(x.shape[1]), 1 - (p * p).sum(axis=1)]


def pareto(x):
    return (x - x.mean(axis=0)) / np.sqrt(x.std(axis=0))


ALL, SOME = "ts0040001", "ts0040002"
GROUPS = pl.col("^ts004.*$")
READ = ["t: {use: read.table}", "few: {use: table.select, data: t, columns: [ts004*]}"]
ON_GROUPS = {"table.diversity": diversity, "standardise.pareto": pareto}
ON_ROWS = {
    "table.derive": (
        f"name: share, expr: {SOME} / {ALL}",
        lambda table: table.with_columns(share=pl.col(SOME) / pl.col(ALL)),
    ),
    "table.where": (f"expr: {SOME} > 300", lambda table: table.filter(pl.col(SOME) > 300)),
}
THEIRS = SCRATCH / "theirs.csv"


def whole_job(title, run, peer, *ways):
    """For a step that takes the peer a millisecond. The peer's time is that of its best way."""
    seconds = min(timed(way)[0] for way in ways)
    ours, theirs = pl.read_csv(run.out / "s.csv"), pl.read_csv(THEIRS)
    theirs.columns = ours.columns
    assert_frame_equal(ours, theirs, check_dtypes=False)
    return Row(f"Read, {title}, write", run.seconds, peer, seconds, megabytes=run.megabytes)


def row_job(use, size, data):
    keys, change = ON_ROWS[use]
    run = steps([READ[0], f"s: {{use: {use}, data: t, {keys}}}"], ["s.csv: s"], t__path=data)
    return whole_job(
        f"`{use}` (Lua) on {size}",
        run,
        "polars",
        lambda: change(pl.read_csv(data)).write_csv(THEIRS),
        lambda: change(pl.scan_csv(data)).sink_csv(THEIRS),
    )


def group_job(use, size, data):
    def peer():
        table = pl.scan_csv(data).select(ID, GROUPS).collect()
        found = ON_GROUPS[use](table.drop(ID).to_numpy().astype(float))
        table.select(ID).hstack(pl.DataFrame(found)).write_csv(THEIRS)

    run = steps([*READ, f"s: {{use: {use}, data: few}}"], ["s.csv: s"], t__path=data)
    return whole_job(f"`{use}` on 15 columns of {size}", run, "polars and NumPy", peer)


def national_steps():
    table = pl.scan_csv(national()).select(GROUPS).collect()
    x = table.to_numpy().astype(float)
    lines = [
        *READ,
        *(f"s{n}: {{use: {use}, data: few}}" for n, use in enumerate(ON_GROUPS)),
        "own: {use: table.derive, data: few, name: y}",
    ]
    hook = f"assert(data.{ALL}:sum() == {table[ALL].sum()})"
    expr = f"{SOME} > 300 and log({SOME}) or sqrt({ALL})"
    outputs = ["s0.npy: s0", "s1.npy: s1", "own.npy: own"]
    run = steps(lines, outputs, t__path=national(), few__after=hook, own__expr=expr)
    for n, (use, peer) in enumerate(ON_GROUPS.items()):
        seconds, expected = timed(partial(peer, x))
        np.testing.assert_allclose(np.load(run.out / f"s{n}.npy"), expected, atol=1e-9)
        yield Row(f"`{use}`, 188,880 x 15", run.step(f"s{n}"), "NumPy", seconds)

    def own(some, whole):
        return math.log(some) if some > 300 else math.sqrt(whole)

    seconds, expected = timed(lambda: pl.Series(map(own, table[SOME], table[ALL])))
    np.testing.assert_allclose(np.load(run.out / "own.npy")[:, -1], expected)
    title = "A Lua function of each row, 188,880 areas"
    yield Row(title, run.step("own"), "the same function in Python", seconds)
    yield Row("A hook that checks a sum, 188,880 areas", run.step("few.after"))


@job("lua-steps")
def table_steps():
    yield from (group_job(use, "Bristol", BRISTOL) for use in ON_GROUPS)
    for size, data in [("Bristol", BRISTOL), ("188,880 x 336", national())]:
        yield from (row_job(use, size, data) for use in ON_ROWS)
    yield from national_steps()


def nearest_ten(title, data, use, peer, metric):
    lines = [
        "t: {use: read.table}",
        "d: {use: distance.euclidean, data: t}",
        "s: {use: kernel.bisquare, distance: d, bandwidth: 10000}",
        "n: {use: threshold.top_k, similarity: s, k: 10, split: keep}",
    ]
    run = steps(lines, ["n.csv: n"], t__path=data, d__use=use)
    x = np.ascontiguousarray(pl.read_csv(data)[:, 1:].to_numpy(), float)
    seconds, nearest = timed(lambda: np.partition(squareform(pdist(x, metric)), 10)[:, :11])
    weakest = pl.read_csv(run.out / "n.csv")["weight"].min()
    np.testing.assert_allclose(1e4 * np.sqrt(1 - np.sqrt(weakest)), nearest.max(), rtol=1e-5)
    return Row(title, run.step("d") + run.step("s") + run.step("n"), peer, seconds)


@job("lua-pairs")
def pairs():
    city = ROOT / "examples" / "city" / "census.csv"
    for size, data in [("812 x 30", city), ("Bristol", BRISTOL)]:
        title = f"`distance.bray_curtis` and `kernel.bisquare` (Lua), 10 neighbours, {size}"
        yield nearest_ten(title, data, "distance.bray_curtis", "SciPy pdist", "braycurtis")
    yield nearest_ten(
        "A Lua function of each pair, 10 neighbours, 812 x 30",
        city,
        ROOT / "examples" / "lua" / "chebyshev.lua",
        "the same function in Python, through SciPy pdist",
        lambda a, b: abs(a - b).max(),
    )
