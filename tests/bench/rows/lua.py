"""Lua steps beside the C operations that do the same."""

import numpy as np
import polars as pl
from harness import DATA, Row, job, wardflow
from inputs import national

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
