"""Each distance, kernel, threshold, Laplacian and eigensolver, as steps."""

import inputs
import numpy as np
import polars as pl
from harness import Row, growth, job, made, steps, timed
from rows.diffusion import peer_neighbours
from scipy import linalg, sparse
from scipy.sparse.linalg import eigs, eigsh
from scipy.stats import rankdata, zscore
from sklearn.metrics import euclidean_distances
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

K = 10
START = ["census: {use: read.table}", "scaled: {use: standardise.zscore, data: census}"]
PLAIN = ["apart: {use: distance.euclidean, data: scaled}"]
PLAIN += ["alike: {use: kernel.inverse, distance: apart}"]


def by_faiss(transform, finish):
    def search(x):
        distances, rows = peer_neighbours(transform(x), K)
        return finish(distances), rows

    return "faiss", search


def by_city_block(x):
    return NearestNeighbors(n_neighbors=K, metric="manhattan", n_jobs=-1).fit(x).kneighbors()


def whitened(x):
    variances, axes = np.linalg.eigh(np.cov(x.T, bias=True))
    real = variances > 1e-9 * variances[-1]  # percentages that add up to 100 leave only rounding
    return (x - x.mean(0)) @ (axes[:, real] / np.sqrt(variances[real]))


def centred_units(x):
    return normalize(x - x.mean(1, keepdims=True))


def half_square(d):
    return d * d / 2


# A distance, its peer, a kernel, and that kernel's formula.
RECIPES = [
    ("cosine", by_faiss(normalize, half_square), "cauchy, bandwidth: 1", lambda d: 1 / (1 + d * d)),
    ("pearson", by_faiss(centred_units, half_square), "linear", lambda d: 1 - d),
    (
        "spearman",
        by_faiss(lambda x: centred_units(rankdata(x, axis=0)), half_square),
        "exponential, bandwidth: 1",
        lambda d: np.exp(-d),
    ),
    (
        "hellinger",
        by_faiss(lambda x: np.sqrt(normalize(x, "l1") / 2), lambda d: d),
        "gaussian, bandwidth: 1",
        lambda d: np.exp(-half_square(d)),
    ),
    ("mahalanobis", by_faiss(whitened, lambda d: d), "constant", np.ones_like),
    ("squared_euclidean", by_faiss(lambda x: x, np.square), "inverse", lambda d: 1 / d),
    ("manhattan", ("scikit-learn", by_city_block), "inverse", lambda d: 1 / d),
]


def union(weights, rows):
    n = len(rows)
    chosen = sparse.csr_array((weights.ravel(), rows.ravel(), np.arange(n + 1) * K), (n, n))
    return chosen.maximum(chosen.T)


def link_row(title, path, lines, peer, work):
    """Times the steps `apart`, `alike` and `links` against work(), which gives the same graph."""
    run = steps(START + lines, ["links.csv: links"], census__path=path)
    seconds, graph = timed(work)
    weights = pl.read_csv(run.out / "links.csv")["weight"]
    ours, theirs = (len(weights), weights.sum()), (graph.nnz / 2, graph.sum() / 2)
    np.testing.assert_allclose(ours, theirs, rtol=1e-3, err_msg=title)
    return Row(title, sum(map(run.step, ("apart", "alike", "links"))), peer, seconds)


def recipe_rows(size, path, x):
    for distance, (peer, search), kernel, formula in RECIPES:

        def work(search=search, formula=formula):
            distances, rows = search(x)
            return union(formula(distances), rows)

        lines = [
            f"apart: {{use: distance.{distance}, data: census}}",
            f"alike: {{distance: apart, use: kernel.{kernel}}}",
            "links: {use: threshold.top_k, similarity: alike, split: keep}",
        ]
        title = f"Links by {distance} and {kernel.split(',')[0]}, {size} (the steps)"
        yield link_row(title, path, lines, peer, work)


def threshold_rows(size, path, z):
    def within(radius):
        search = NearestNeighbors(radius=radius, n_jobs=-1).fit(z)
        return sparse.csr_array(search.radius_neighbors_graph(mode="distance")).power(-1)

    def strongest():
        distances, count = euclidean_distances(z), round(0.002 * len(z) * (len(z) - 1) / 2) * 2
        np.fill_diagonal(distances, np.inf)
        distances[distances > np.partition(distances, count - 1, axis=None)[count - 1]] = 0
        return sparse.csr_array(distances).power(-1)

    for op, key, work in [
        ("cutoff", "within: 4", lambda: within(4)),
        ("quantile", "quantile: 0.998", strongest),
    ]:
        lines = [*PLAIN, f"links: {{use: threshold.{op}, similarity: alike, {key}, split: keep}}"]
        yield link_row(f"threshold.{op}, {size} (the steps)", path, lines, "scikit-learn", work)


def spectrum_rows(size, path, z):
    distances, rows = NearestNeighbors(n_neighbors=K).fit(z).kneighbors()
    w = union(1 / distances, rows)

    def normalised():
        root = sparse.diags_array(w.sum(1) ** -0.5)
        return root @ w @ root

    def lanczos():
        return 1 - eigsh(normalised(), K + 1, which="LA", tol=1e-10)[0]

    def unnormalised():
        return eigsh(sparse.diags_array(w.sum(1)) - w, K + 1, which="SA", tol=1e-10)[0]

    def arnoldi():
        walk = sparse.diags_array(1 / w.sum(1)) @ w
        return 1 - eigs(walk, K + 1, which="LR", tol=1e-10)[0].real

    def dense():
        top = [len(z) - K - 1, len(z) - 1]
        return 1 - linalg.eigh(normalised().toarray(), subset_by_index=top)[0]

    solvers = [("symmetric", "arpack", lanczos), ("unnormalised", "arpack", unnormalised)]
    solvers += [("symmetric", "subspace", lanczos), ("unnormalised", "subspace", unnormalised)]
    solvers += [("by_columns", "arnoldi", arnoldi)]
    solvers += [("random_walk", "dense", dense)] * (len(z) < 5000)
    for laplacian, solver, work in solvers:
        lines = [
            "links: {use: threshold.top_k, similarity: alike}",
            f"walk: {{use: laplacian.{laplacian}, graph: links}}",
            f"spectrum: {{use: eigen.{solver}, laplacian: walk}}",
        ]
        run = steps(START + PLAIN + lines, ["values.csv: spectrum.values"], census__path=path)
        seconds, values = timed(work)
        ours = pl.read_csv(run.out / "values.csv")["eigenvalue"]
        np.testing.assert_allclose(ours, np.sort(values)[1:], atol=1e-8)
        title = f"laplacian.{laplacian} and eigen.{solver}, {size} (the steps)"
        yield Row(title, run.step("walk") + run.step("spectrum"), "SciPy", seconds)


@job("networks")
def networks():
    for step in (120, 12):
        path = made(
            f"every_{step}_60.csv",
            lambda file, step=step: pl.read_csv(inputs.national_60())[::step].write_csv(file),
        )
        x = pl.read_csv(path)[:, 1:].to_numpy(order="c")
        size = "{:,} x {}".format(*x.shape)
        yield from recipe_rows(size, path, x)
        yield from threshold_rows(size, path, zscore(x))
        yield from spectrum_rows(size, path, zscore(x))


@job("growth/networks")
def networks_growth():
    few = ", ".join(pl.read_csv(inputs.national_60(), n_rows=0).columns[1:60:15])
    lines = [
        START[0],
        f"few: {{use: table.select, data: census, columns: [{few}]}}",
        "scaled: {use: standardise.zscore, data: few}",
        *PLAIN,
        "links: {use: threshold.top_k, similarity: alike, split: join}",
    ]
    usual, tenfold = (
        steps(lines, ["links.csv: links"], census__path=path)
        for path in (inputs.national_60(), inputs.tenfold_60())
    )
    yield growth("Ten neighbours' links, 1,888,800 x 4", usual, tenfold)
