"""The multilevel index against lme4, and the simpler indices against NumPy."""

import json
import subprocess

import numpy as np
import polars as pl
from harness import DATA, ROOT, Row, growth, job, made, timed, wardflow
from scipy.special import entr

AREAS, LSOAS = DATA / "mlid" / "ethnicities.csv.gz", DATA / "mlid" / "aggdata.csv.gz"
BRISTOL = DATA / "bristol" / "oa11_ethnicities.csv"
Y, X, TOTAL = "Bangladeshi", "WhiteBrit", "Persons"


def against_lme4(name, data, levels, target=None):
    """Our whole process, against the call to lmer alone."""
    run = wardflow("segregation", "--no-report", data=data, y=Y, x=X, levels=levels)
    script = ROOT / "tests" / "oracles" / "segregation_lme4.R"
    peer = json.loads(subprocess.check_output(["Rscript", script, data, Y, X, levels, "quick"]))
    ours, variance = pl.read_csv(run.out / "levels.csv"), np.array(peer["variance"])
    np.testing.assert_allclose(ours["pvariance"], 100 * variance / variance.sum(), atol=0.05)
    np.testing.assert_allclose(ours["holdback"], peer["holdback"], atol=0.05)
    return Row(name, run.seconds, "lme4's fit alone", peer["seconds"][0], target, run.megabytes)


@job("segregation")
def multilevel():
    yield against_lme4("Multilevel index, four levels, 3,490 areas", BRISTOL, "LSOA,MSOA,LAD")
    yield against_lme4("Multilevel index, four levels, 34,753 areas", LSOAS, "MSOA,LAD,RGN")
    yield against_lme4(
        "Multilevel index, five levels, 181,408 areas", AREAS, "LSOA,MSOA,LAD,RGN", 20
    )


def dissimilarity(y, x):
    return np.abs(y / y.sum() - x / x.sum()).sum() / 2


@job("segregation-expected")
def expected():
    def simulate():
        y, x, total = pl.read_csv(AREAS).select(Y, X, TOTAL).to_numpy().T
        random, people, indices = np.random.default_rng(1), total.sum(), []
        for _ in range(100):
            residents = random.binomial(people, total / people)
            indices.append(
                dissimilarity(*(random.binomial(residents, g.sum() / people) for g in (y, x)))
            )
        return np.mean(indices)

    run = wardflow("segregation", "--no-report", data=AREAS, y=Y, x=X, total=TOTAL)
    seconds, mean = timed(simulate)
    assert abs(pl.read_csv(run.out / "index.csv")["expected"][0] - mean) < 3e-4
    yield Row(
        "Expected index, 100 replicates, 181,408 areas",
        run.seconds,
        "NumPy",
        seconds,
        megabytes=run.megabytes,
    )


@job("segregation-pairs")
def pairs():
    groups = pl.read_csv(AREAS).select(pl.selectors.numeric()).drop(TOTAL).columns

    def compare():
        counts = pl.read_csv(AREAS).select(groups).to_numpy().T
        shares, people = counts / counts.sum(axis=1, keepdims=True), counts.sum(axis=0)
        index = np.zeros((len(groups), len(groups)))
        for g in range(1, len(groups)):
            index[g, :g] = np.abs(shares[:g] - shares[g]).sum(axis=1) / 2
        mix = counts / people
        entropy = entr(counts.sum(axis=1) / people.sum()).sum()
        theil = 1 - people @ entr(mix).sum(axis=0) / people.sum() / entropy
        return theil, index + index.T, shares @ mix.T

    run = wardflow("segregation", "--no-report", data=AREAS, groups=",".join(groups))
    seconds, (theil, *tables) = timed(compare)
    np.testing.assert_allclose(pl.read_csv(run.out / "theil.csv")["between"], theil)
    for name, table in zip(["pairs.csv", "interaction.csv"], tables, strict=True):
        np.testing.assert_allclose(pl.read_csv(run.out / name).drop("group"), table, atol=1e-10)
    yield Row(
        "Every pair and Theil's H, 14 groups, 181,408 areas",
        run.seconds,
        "polars and NumPy",
        seconds,
        megabytes=run.megabytes,
    )


def indices(table):
    y, x = table.select(Y, X).to_numpy().T.astype(float)
    order = np.argsort(y / np.maximum(y + x, 1))
    ys, xs = y[order] / y.sum(), x[order] / x.sum()
    return (
        dissimilarity(y, x),
        ys @ xs.cumsum() - xs @ ys.cumsum(),
        y @ (y / np.maximum(y + x, 1)) / y.sum(),
    )


def impacts(table, levels):
    e, size = pl.col("e"), pl.col("e").abs()
    table = table.with_columns(e=pl.col(Y) / pl.sum(Y) - pl.col(X) / pl.sum(X))
    measures = {"size": size.mean(), "areas": pl.len(), "more": (pl.col(Y) > pl.col(X)).mean()}
    measures |= {"mean": e.mean(), "sd": e.std(), "min": e.min(), "max": e.max()}
    places = [
        table.group_by(level).agg(**measures).sort("size", descending=True) for level in levels
    ]
    return 100 * pl.concat(p["size"] for p in places) / table["e"].abs().mean()


def steps_of(size, data, levels):
    table = pl.read_csv(data)
    omitted, named = (str(table[levels[0]][row]) for row in (0, -1))
    settings = {"data": data, "y": Y, "x": X, "levels": ",".join(levels), "places": named}
    run = wardflow("segregation", "--no-report", **settings)
    seconds, theirs = timed(lambda: indices(table))
    ours = pl.read_csv(run.out / "index.csv").select("dissimilarity", "gini", "isolation").row(0)
    np.testing.assert_allclose(ours, theirs, 1e-9)
    yield Row(
        f"Dissimilarity, Gini and isolation, {size} (the step)", run.step("index"), "NumPy", seconds
    )
    seconds, theirs = timed(lambda: impacts(table, levels))
    np.testing.assert_allclose(pl.read_csv(run.out / "impacts.csv")["impact"], theirs, 1e-9)
    ours = run.step("hierarchy") + run.step("impacts")
    yield Row(f"Levels and impacts, {size} (the steps)", ours, "polars", seconds)
    run = wardflow("segregation", "--no-report", omit=omitted, **settings)
    yield Row(
        f"Omitting a place, and another's effect, {size} (the steps)",
        run.step("rest") + run.step("effect"),
    )


@job("segregation-steps")
def single_steps():
    yield from steps_of("3,490 areas", BRISTOL, ["LSOA", "MSOA", "LAD"])
    yield from steps_of("181,408 areas", AREAS, ["LSOA", "MSOA", "LAD", "RGN"])


@job("growth/segregation")
def grown():
    def run(copies):
        def write(path):
            table, places = pl.read_csv(AREAS), pl.col("OA", "LSOA", "MSOA", "LAD", "RGN")
            pl.concat(table.with_columns(places + f"_{c}") for c in range(copies)).write_csv(path)

        settings = {"y": Y, "x": X, "levels": "LSOA,MSOA,LAD,RGN", "places": "Newham_0"}
        data = made(f"ethnicities_{copies}.csv", write)
        done = wardflow("segregation", "--no-report", data=data, groups="Blk*,Other*", **settings)
        return done, pl.read_csv(done.out / "levels.csv")["pvariance"]

    (usual, shares), (tenfold, same) = run(1), run(10)
    np.testing.assert_allclose(same, shares, atol=0.01)
    yield growth("Segregation, five levels, 1,814,080 areas", usual, tenfold)
