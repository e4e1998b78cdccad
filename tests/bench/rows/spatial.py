"""Contiguity, Moran and LISA, the variogram, and geographically weighted regression."""

import subprocess
import warnings

import numpy as np
import polars as pl
from harness import DATA, THREADS, Row, job, made, steps, timed, wardflow
from inputs import ID, read_national

NATION, BRISTOL = DATA / "ew-2021-oa", DATA / "bristol"
RATES = {
    "council": ("ts0540008", "ts0540001"),
    "no_car": ("ts0450002", "ts0450001"),
    "students": ("ts0620010", "ts0620001"),
    "routine": ("ts0620008", "ts0620001"),
}
PREDICTORS = list(RATES)[1:]
COORDINATES = ["easting", "northing"]
GSTAT = """
    suppressMessages(library(gstat))
    took <- system.time(bins <- variogram(council ~ 1, ~ easting + northing, read.csv(commandArgs(TRUE))))
    cat(took[["elapsed"]], bins$np, sprintf("%.17g", bins$gamma))
"""


def rates(name, choose=lambda table: table):
    def write(path):
        shares = {k: 100 * pl.col(count) / pl.col(total) for k, (count, total) in RATES.items()}
        places = pl.read_csv(NATION / "centroids.csv.gz").select(ID, *COORDINATES)
        table = read_national().select(ID, **shares).with_columns(pl.col(*RATES).round(4))
        choose(table.join(places, on=ID, maintain_order="left")).write_csv(path)

    return made(f"rates_{name}.csv", write)


def city_rates(name):
    ids = pl.read_csv(DATA / name / "oa21_areas.csv").select(ID)
    return rates(name, lambda table: table.join(ids, on=ID, how="semi"))


@job("contiguity")
def contiguity():
    import geopandas
    import shapely
    from libpysal.weights import Queen

    national = DATA / "ew-2011-oa" / "boundaries.geojson.gz"
    for path, target in (BRISTOL / "oa11_boundaries.geojson", None), (national, 20):
        lines = [
            "shapes: {use: read.shapes, path: unset, id: OA11CD}",
            "queen: {use: weights.contiguity, shapes: shapes}",
            "edge: {use: weights.edge, shapes: shapes}",
            "centres: {use: points.locate, shapes: shapes}",
        ]
        run = steps(
            lines,
            ["pairs.csv: queen", "edge.csv: edge", "xy.csv: centres.coordinates"],
            shapes__path=path,
        )
        shapes = geopandas.read_file(f"/vsigzip/{path}" if path == national else path)
        shapes = shapes.set_index("OA11CD")
        seconds, peer = timed(
            lambda shapes=shapes: Queen.from_dataframe(
                shapes, use_index=True, silence_warnings=True
            )
        )
        ours = set(pl.read_csv(run.out / "pairs.csv").select("from", "to").iter_rows())
        theirs = {(a, b) for a, others in peer.neighbors.items() for b in others if a < b}
        assert theirs <= ours
        assert len(ours) < 1.01 * len(theirs)
        name = f"Queen contiguity, {len(shapes):,} polygons (the step)"
        yield Row(name, run.step("queen"), "libpysal", seconds, target)
        seconds, centres = timed(lambda s=shapes: shapely.centroid(s.geometry.to_numpy()))
        ours = pl.read_csv(run.out / "xy.csv").drop("OA11CD").to_numpy()
        assert np.mean(np.abs(ours - shapely.get_coordinates(centres)) < 1e-7) > 0.999
        yield Row(
            name.replace("Queen contiguity", "Centroids"), run.step("centres"), "Shapely", seconds
        )
        assert 0 < (pl.read_csv(run.out / "edge.csv")["edge"] == "edge").mean() < 0.2
        yield Row(name.replace("Queen contiguity", "Edge areas"), run.step("edge"))


def esda_lisa(data, neighbours):
    import esda
    from libpysal.weights import WSP
    from scipy import sparse

    np.row_stack = np.vstack  # esda's parallel path still calls it, and NumPy has dropped it
    table, pairs = pl.read_csv(data), pl.read_csv(neighbours)
    linked = table.filter(pl.col(ID).is_in(pl.concat(pairs.get_columns()).implode())).sort(ID)
    ends = [linked[ID].search_sorted(column).to_numpy() for column in pairs.get_columns()]
    links = sparse.csr_matrix((np.ones(pairs.height), ends), shape=(linked.height,) * 2)
    weights, y = WSP(links + links.T).to_W(silence_warnings=True), linked["council"].to_numpy()
    local = esda.Moran_Local(y, weights, n_jobs=THREADS, keep_simulations=False, seed=1)
    return esda.Moran(y, weights), local


@job("lisa")
def lisa():
    esda_lisa(city_rates("bristol"), BRISTOL / "oa21_neighbours.csv")  # compiles
    for data, neighbours, target in (
        (city_rates("bristol"), BRISTOL / "oa21_neighbours.csv", None),
        (rates("national"), NATION / "neighbours.csv.gz", 20),
    ):
        run = wardflow(
            "autocorrelation", "--no-report", data=data, neighbours=neighbours, variable="council"
        )
        seconds, (moran, local) = timed(lambda d=data, n=neighbours: esda_lisa(d, n))
        areas = pl.read_csv(run.out / "lisa.csv")
        ours = areas.drop_nulls("i").sort(ID)
        assert np.isclose(pl.read_csv(run.out / "moran.csv")["i"][0], moran.I)
        assert np.allclose(ours["i"] * (1 - 1 / ours.height), local.Is)
        assert np.mean(np.abs(ours["p"].to_numpy() / 2 - local.p_sim)) < 0.02
        name = f"Moran and LISA, {areas.height:,} areas"
        yield Row(name, run.seconds, "esda", seconds, target, run.megabytes)


@job("variogram")
def variogram():
    sample = rates("40000", lambda table: table.sample(40_000, seed=1))
    place = made("one_place.csv", lambda path: path.write_text("easting,northing\n358000,173000\n"))
    for data, target in (city_rates("bristol"), None), (sample, 10):
        settings = {"variable": "council", "coordinates": ",".join(COORDINATES), "at": place}
        run = wardflow("interpolation", "--no-report", data=data, **settings)
        ours = pl.read_csv(run.out / "variogram.csv")
        # gstat's own cutoff is 0.33333 of the diagonal, not quite a third.
        script = GSTAT.replace("read.csv(", f"cutoff = {ours['to'][-1]!r}, data = read.csv(")
        printed = subprocess.check_output(["Rscript", "-e", script, data], text=True)
        seconds, *numbers = map(float, printed.split())
        assert np.allclose(numbers, [*ours["pairs"], *ours["gamma"]], rtol=1e-7)
        name = f"Variogram and its models, {pl.read_csv(data).height:,} points"
        yield Row(name, run.seconds, "gstat", seconds, target, run.megabytes)


def mgwr_fit(data):
    from mgwr.gwr import GWR
    from mgwr.sel_bw import Sel_BW

    table = pl.read_csv(data)
    model = [
        table.select(names).to_numpy().astype(float)
        for names in (COORDINATES, "council", PREDICTORS)
    ]
    with warnings.catch_warnings(action="ignore"):
        bandwidth = Sel_BW(*model, n_jobs=THREADS).search()
        return bandwidth, GWR(*model, bandwidth, n_jobs=THREADS).fit()


@job("gwr")
def gwr():
    def ours(data, **settings):
        model = {"y": "council", "x": ",".join(PREDICTORS), "coordinates": ",".join(COORDINATES)}
        return wardflow("gwr", "--no-report", data=data, **model, **settings)

    seconds, (bandwidth, peer) = timed(lambda: mgwr_fit(city_rates("bristol")))
    same = ours(city_rates("bristol"), bandwidth=int(bandwidth))
    assert np.allclose(pl.read_csv(same.out / "coefficients.csv").drop(ID).to_numpy(), peer.params)
    run = ours(city_rates("bristol"))
    assert pl.read_csv(run.out / "fit.csv")["aicc"][0] <= peer.aicc + 1e-6
    yield Row("GWR, search and fit, 3,646 x 4", run.seconds, "mgwr", seconds, 30, run.megabytes)
    run = ours(rates("national"))
    assert pl.read_csv(run.out / "coefficients.csv").drop_nulls().height == 188_880
    assert run.megabytes < 2000
    yield Row("GWR, search and fit, 188,880 x 4", run.seconds, megabytes=run.megabytes)
