"""The smaller spatial operations, each as one step beside NumPy or SciPy; and their growth."""

import numpy as np
import polars as pl
from harness import DATA, THREADS, Row, growth, job, made, steps, timed
from inputs import ID
from rows.spatial import COORDINATES, NATION, PREDICTORS, RATES, city_rates, rates
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import ndtr
from scipy.stats import false_discovery_control

DRAWS = 99
GRAPHS = ("links", "second", "paths", "queen")  # too long to write, so they are summarised
LINKED = "data: rates, graph: links"
COUNCIL = f"{LINKED}, variable: council"


class Map:
    """What a peer starts from: areas in id order, none of them islands."""

    def __init__(self, data, pairs):
        self.pairs, self.table = pairs, pl.read_csv(data)
        self.x, self.xy = (
            self.table.select(c).to_numpy() * 1.0 for c in (RATES.keys(), COORDINATES)
        )
        self.y, self.n, self.w = self.x[:, 0].copy(), self.table.height, self.read_links()
        self.z = (self.y - self.y.mean()) / self.y.std()
        self.ends = sparse.triu(self.w).nonzero()
        self.rng = np.random.default_rng(1)

    def read_links(self):
        codes = pl.Enum(self.table[ID])
        ends = pl.read_csv(self.pairs).select(pl.all().cast(codes).to_physical()).to_numpy().T
        once = sparse.csr_array((np.ones(ends.shape[1]), ends), shape=(self.table.height,) * 2)
        return once + once.T

    def within(self, order):
        reach = step = self.w + sparse.eye_array(self.n)
        for _ in range(order - 1):
            reach = reach @ step
        return reach.sign()

    def count_within(self, order):
        return (self.within(order).nnz - self.n) / 2

    def groups(self, name):
        return self.table[name].rank("dense").to_numpy().astype(int) - 1


def by_rows(w):
    return sparse.diags_array(1 / np.maximum(w.sum(1), 1)) @ w


def geary(m):
    i, j = m.ends
    weight = 1 / m.w.sum(1)[i] + 1 / m.w.sum(1)[j]
    draws = (m.rng.permutation(m.z) if d else m.z for d in range(DRAWS + 1))
    return [weight @ (z[i] - z[j]) ** 2 * (m.n - 1) / (2 * m.n**2) for z in draws][0]


def getis_ord(m):
    k = m.w.sum(1) + 1
    z = (m.w @ m.z + m.z) / np.sqrt((m.n * k - k * k) / (m.n - 1))
    false_discovery_control(2 * ndtr(-np.abs(z)))
    return z


def joins(m):
    (i, j), labels = m.ends, m.groups("band").astype(np.uint8)
    draws = (m.rng.permutation(labels) if d else labels for d in range(DRAWS + 1))
    return [np.bincount((own := c[i])[own == c[j]]) for c in draws][0]


def correlogram(m):
    first, second = m.within(1), m.within(2)
    rings = map(by_rows, (m.w, second - first))
    return [m.z @ (w @ m.z) / w.sum() for w in rings]


def morrill(m):
    (i, j), y, x = m.ends, m.y, m.x[:, 1]
    with np.errstate(invalid="ignore"):
        share = y / (y + x)
    return np.abs(y / y.sum() - x / x.sum()).sum() / 2 - np.nanmean(np.abs(share[i] - share[j]))


def ols(m):
    effect, cluster = m.groups("band"), m.groups("LSOA21CD")
    y, *x = (c - (np.bincount(effect, c) / np.bincount(effect))[effect] for c in m.x.T)
    x = np.array(x).T
    bread = np.linalg.inv(x.T @ x)
    residual = y - x @ (bread @ (x.T @ y))
    scores = np.array([np.bincount(cluster, c * residual) for c in x.T])
    factor = (1 + 1 / cluster.max()) * (m.n - 1) / (m.n - 4 - effect.max())
    return np.sqrt(factor * np.diag(bread @ scores @ scores.T @ bread))


def idw_nearest(m):
    distance, row = KDTree(m.xy).query(m.xy, range(2, 14), workers=THREADS)
    weight = np.maximum(distance, 1e-9) ** -2
    return (weight * m.y[row]).sum(1) / weight.sum(1)


def grid(m, cells):
    low, high = m.xy.min(0), m.xy.max(0)
    side = (high - low).max() / cells
    counts = np.ceil((high - low) / side - 1e-9)
    axes = (mid + side * (np.arange(c) - (c - 1) / 2) for mid, c in zip((low + high) / 2, counts))
    return np.stack(np.meshgrid(*axes), -1).reshape(-1, 2)


def idw_all(m):
    weights = (1 / cdist([place], m.xy, "sqeuclidean")[0] for place in grid(m, 25))
    return [weight @ m.y / weight.sum() for weight in weights]


def links(table):
    return table["value"][1]


# Step: its title, its keys, the peer, and the part of our result that must equal the peer's.
STEPS = {
    "links": (
        "Reading id pairs",
        "read.weights, path: unset, data: census",
        lambda m: m.read_links().nnz / 2,
        links,
    ),
    "scaled": (
        "Row-standardising",
        "weights.standardise, graph: links",
        lambda m: by_rows(m.w).sum(),
        lambda t: t["weight"].sum(),
    ),
    "counted": (
        "Summary of weights",
        "weights.summary, graph: links",
        lambda m: connected_components(m.w, directed=False)[0],
        lambda t: t["value"][4],
    ),
    "lag": (
        "Matching, and 4 spatial lags",
        f"weights.lag, {LINKED}",
        lambda m: by_rows(m.w) @ m.x,
        lambda t: t.drop(ID),
    ),
    "second": (
        "Neighbours to order 2",
        "weights.order, graph: links, order: 2, cumulative: true",
        lambda m: m.count_within(2),
        links,
    ),
    "paths": (
        "Paths of cost 3",
        "weights.paths, graph: links, within: 3",
        lambda m: m.count_within(3),
        links,
    ),
    "geary": (
        f"Geary's C, {DRAWS} permutations",
        f"autocorrelation.geary, {LINKED}, variables: council, permutations: {DRAWS}",
        geary,
        lambda t: t["c"],
    ),
    "spots": (
        "Gi*, normal test",
        f"autocorrelation.getis_ord, {COUNCIL}, permutations: 0",
        getis_ord,
        lambda t: t["z"],
    ),
    "joins": (
        f"Joins of 20 classes, {DRAWS} permutations",
        f"autocorrelation.joins, data: census, graph: links, column: band, permutations: {DRAWS}",
        joins,
        lambda t: t["joins"][:-1],
    ),
    "rings": (
        "Correlogram to order 2",
        f"autocorrelation.correlogram, {COUNCIL}, orders: 2, permutations: 0",
        correlogram,
        lambda t: t["i"],
    ),
    "morrill": (
        "Morrill's index",
        f"autocorrelation.morrill, {LINKED}, y: council, x: no_car",
        morrill,
        lambda t: t["value"][2],
    ),
    "ols": (
        "Least squares, fixed effects, clustered",
        f"regression.ols, data: census, y: council, x: {PREDICTORS}, effects: band, cluster: LSOA21CD",
        ols,
        lambda t: t["se"],
    ),
    "near": (
        "Interpolation from the 12 nearest",
        "interpolation.idw, points: points, variable: council, nearest: 12",
        idw_nearest,
        lambda t: t["prediction"],
    ),
    "far": (
        "Interpolation on a grid 25 wide",
        "interpolation.idw, points: points, variable: council, at: grid",
        idw_all,
        lambda t: t["prediction"],
    ),
    "reach": (
        "k-distances",
        "density.k_distance, distance: apart",
        lambda m: np.sort(KDTree(m.xy).query(m.xy, [5], workers=THREADS)[0].ravel())[-1],
        lambda t: t["eps"][-1],
    ),
}


def run_steps(data, pairs, chosen, written):
    lines = {
        "census": f"read.table, path: unset, id: {ID}",
        "links": STEPS["links"][1],
        "rates": f"table.select, data: census, columns: {list(RATES)}",
        "points": f"points.locate, data: census, coordinates: {COORDINATES}",
        "apart": "distance.geodesic, shapes: points",
        "grid": "points.grid, shapes: points, cells: 25",
    } | chosen
    lines = [f"{name}: {{use: {keys}}}" for name, keys in lines.items()]
    lines += [
        f"{name}_size: {{use: weights.summary, graph: {name}}}"
        for name in written
        if name in GRAPHS
    ]
    outputs = [f"{name}.csv: {name}{'_size' if name in GRAPHS else ''}" for name in written]
    return steps(lines, outputs, census__path=data, links__path=pairs)


def linked_areas(name, data, pairs):
    """The areas that have neighbours, with their LSOA and one of 20 bands; and their pairs."""
    plain = made(f"pairs_{name}.csv", lambda path: pl.read_csv(pairs).write_csv(path))

    def write(path):
        ids = pl.concat(pl.read_csv(plain).get_columns()).implode()
        table = pl.read_csv(data).filter(pl.col(ID).is_in(ids))
        table = table.join(pl.read_csv(NATION / "lookup.csv.gz").select(ID, "LSOA21CD"), on=ID)
        band = (pl.col("students").rank("ordinal") - 1) * 20 // pl.len()
        table.with_columns(band=band).sort(ID).write_csv(path)

    return made(f"linked_{name}.csv", write), plain


def nation():
    return linked_areas("national", rates("national"), NATION / "neighbours.csv.gz")


@job("spatial-steps")
def small_operations():
    city = linked_areas(
        "liverpool", city_rates("liverpool"), DATA / "liverpool" / "oa21_neighbours.csv"
    )
    for inputs in city, nation():
        run = run_steps(*inputs, {name: step[1] for name, step in STEPS.items()}, STEPS)
        m = Map(*inputs)
        for name, (title, _, peer, answer) in STEPS.items():
            seconds, theirs = timed(lambda peer=peer, m=m: peer(m), repeats=3)
            same = np.isclose(np.array(answer(pl.read_csv(run.out / f"{name}.csv"))), theirs)
            assert same.mean() > (0.999 if name == "near" else 1 - 1e-9), name  # ties for 12th
            yield Row(
                f"{title}, {m.n:,} areas (the step)", run.step(name), "NumPy and SciPy", seconds
            )


GROWING = {
    "moran": (
        "Moran's I",
        f"autocorrelation.moran, {LINKED}, variables: council, permutations: {DRAWS}",
    ),
    "lisa": ("LISA", f"autocorrelation.lisa, {COUNCIL}"),
    "local": (
        "GWR at 50 neighbours",
        "regression.gwr, points: points, y: council, x: routine, bandwidth: 50",
    ),
    "hdbscan": ("HDBSCAN", "density.hdbscan, distance: apart"),
    "dbscan": ("DBSCAN", "density.dbscan, distance: apart, eps: 300"),
    "skater": ("SKATER", f"regions.skater, {LINKED}, count: 200"),
    "ward": ("Constrained Ward", f"regions.ward, {LINKED}, count: 200"),
    "refined": ("The border pass", f"regions.refine, {LINKED}, classes: skater"),
    "squares": ("A grid", "points.grid, shapes: points, spacing: 1400"),
    "queen": ("Contiguity of its squares", "weights.contiguity, shapes: squares.cells"),
} | {name: STEPS[name][:2] for name in ("links", "lag", "second", "rings", "ols", "near")}


def ten_nations(data, pairs):
    """Ten copies side by side, each with its own ids."""

    def copies(source, *shifted):
        table, codes = pl.read_csv(source), pl.col(pl.String)
        return pl.concat(
            table.with_columns(codes + f"_{copy}", *(pl.col(c) + 600_000 * copy for c in shifted))
            for copy in range(10)
        )

    return (
        made("linked_tenfold.csv", lambda path: copies(data, "easting").write_csv(path)),
        made("pairs_tenfold.csv", lambda path: copies(pairs).write_csv(path)),
    )


@job("growth/spatial")
def tenfold():
    chosen = {name: keys for name, (_, keys) in GROWING.items()}
    written = [name for name in chosen if name != "squares"]
    measured = []
    for inputs in nation(), ten_nations(*nation()):
        run = run_steps(*inputs, chosen, written)
        moran = pl.read_csv(run.out / "moran.csv")["i"][0]
        measured.append((moran, run))
    (moran, usual), (moran_of_copies, large) = measured
    assert np.isclose(moran, moran_of_copies)
    for name, (title, _) in GROWING.items():
        job_name = f"{title}, 1.9 million areas (the step)"
        yield Row(job_name, large.step(name), "10 x our run on a tenth", 10 * usual.step(name))
    yield growth("All those spatial steps in one run", usual, large)
