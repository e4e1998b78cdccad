"""Lua steps beside the C operations, or the polars and NumPy lines, that do the same."""

import numpy as np
import polars as pl
from harness import DATA, ROOT, Row, job, steps, timed, wardflow
from inputs import national
from scipy.spatial.distance import cdist
from scipy.special import entr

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
    data = DATA / "bristol" / "oa21_counts.csv"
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


def table_steps(size, data):
    """The operations written in Lua, and a hook, on the columns of one census table."""
    table = pl.read_csv(data, infer_schema_length=None).select("^ts004.*$")
    x, (a, b) = table.to_numpy().astype(float), table.columns[:2]
    share = (pl.col(b) / pl.col(a)).alias("share")
    cases = {
        "table.derive": (f"name: share, expr: {b} / {a}", lambda: table.with_columns(share)),
        "table.where": (f"expr: {b} > 30", lambda: table.filter(pl.col(b) > 30)),
        "table.diversity": ("", lambda: diversity(x)),
        "standardise.pareto": ("", lambda: (x - x.mean(axis=0)) / np.sqrt(x.std(axis=0))),
    }
    hook = f"assert(data.{a}:sum() == {table[a].sum()})"
    lines = [
        "t: {use: read.table}",
        f"few: {{use: table.select, data: t, columns: [ts004*], after: '{hook}'}}",
        *(f"s{n}: {{use: {use}, data: few, {cases[use][0]}}}" for n, use in enumerate(cases)),
    ]
    run = steps(lines, [f"s{n}.npy: s{n}" for n in range(len(cases))], t__path=data)
    for n, (use, (_, peer)) in enumerate(cases.items()):
        seconds, expected = timed(peer)
        name = "polars" if isinstance(expected, pl.DataFrame) else "NumPy"
        np.testing.assert_allclose(np.load(run.out / f"s{n}.npy"), np.asarray(expected), atol=1e-9)
        yield Row(f"`{use}` (Lua), {size}", run.step(f"s{n}"), name, seconds)
    yield Row(f"A hook that checks a sum, {size}", run.step("few.after"))


@job("lua-steps")
def both_sizes():
    yield from table_steps("Bristol", DATA / "bristol" / "oa21_counts.csv")
    yield from table_steps("188,880 areas", national())


@job("lua-pairs")
def pairs():
    data = ROOT / "examples" / "city" / "census.csv"
    lines = [
        "t: {use: read.table}",
        "d: {use: distance.bray_curtis, data: t}",
        "s: {use: kernel.bisquare, distance: d, bandwidth: 1}",
        "n: {use: threshold.top_k, similarity: s, k: 10}",
    ]
    run = steps(lines, ["n.csv: n"], t__path=data)
    x = pl.read_csv(data).drop("area").to_numpy().astype(float)
    seconds, nearest = timed(lambda: np.partition(cdist(x, x, "braycurtis"), 10)[:, :11])
    weights = pl.read_csv(run.out / "n.csv")["weight"]
    np.testing.assert_allclose(weights.min(), (1 - nearest.max() ** 2) ** 2)
    title = "`distance.bray_curtis` and `kernel.bisquare` (Lua), 10 neighbours in the city"
    yield Row(title, run.step("d") + run.step("s") + run.step("n"), "SciPy cdist", seconds)
