"""The main job: exact neighbours, the whole diffusion map, and the cache."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import faiss
import inputs
import numpy as np
import polars as pl
import scipy.sparse
import scipy.sparse.linalg
import threadpoolctl
from harness import DATA, SCRATCH, THREADS, Row, job, made, timed, wardflow

PIPELINE = "polars + faiss + SciPy"
SEARCH_SECONDS = {}  # by input and k, so that one run of the benchmark times faiss once for each


def peer_neighbours(matrix, k):
    """(distances, rows) by faiss at its fastest: one thread for each share of the queries."""
    points = np.ascontiguousarray(matrix, np.float32)

    def search(queries):
        faiss.omp_set_num_threads(1)
        return faiss.knn(queries, points, k + 1)

    with threadpoolctl.threadpool_limits(1), ThreadPoolExecutor(THREADS) as pool:
        squares, rows = map(np.vstack, zip(*pool.map(search, np.array_split(points, THREADS))))
    return np.sqrt(squares[:, 1:].astype(float)), rows[:, 1:]


def peer_map(path, k):
    """Writes the same three files. Returns the eigenvalues and the seconds that the search took."""
    table = pl.read_csv(path, infer_schema_length=1000)
    x = table.drop(table.columns[0]).to_numpy().astype(float, copy=False)
    spread = x.std(0)
    z = (x[:, spread > 0] - x.mean(0)[spread > 0]) / spread[spread > 0]
    del x
    search_seconds, (distances, rows) = timed(lambda: peer_neighbours(z, k), repeats=1)
    SEARCH_SECONDS[path, k] = search_seconds
    n, weights = len(z), 1 / np.maximum(distances, distances[distances > 0].min())
    graph = scipy.sparse.csr_array((weights.ravel(), rows.ravel(), np.arange(n + 1) * k), (n, n))
    graph = graph.maximum(graph.T)
    root = scipy.sparse.diags_array(graph.sum(1) ** -0.5)
    values, vectors = scipy.sparse.linalg.eigsh(root @ graph @ root, 11, which="LA", tol=1e-10)
    values, vectors = 1 - values[-2::-1], root @ vectors[:, -2::-1]
    vectors /= np.linalg.norm(vectors, axis=0)
    correlations = z.T @ ((vectors - vectors.mean(0)) / vectors.std(0)) / n
    table[:, :1].hstack(pl.DataFrame(vectors)).write_csv(SCRATCH / "peer_vectors.csv")
    pl.DataFrame(values).write_csv(SCRATCH / "peer_values.csv")
    pl.DataFrame(correlations).write_csv(SCRATCH / "peer_correlations.csv")
    return values, search_seconds


def eigenvalues(run):
    return pl.read_csv(run.out / "eigenvalues.csv")["eigenvalue"].to_numpy()


def side_by_side(name, path, target, k=10):
    """The whole map's row, and the seconds of each side's search."""
    ours = wardflow("diffusion-map", data=path, k=k)
    seconds, (values, search_seconds) = timed(lambda: peer_map(path, k))
    # faiss works in single precision, and gets a few neighbours wrong.
    np.testing.assert_allclose(eigenvalues(ours), values, rtol=2e-3)
    row = Row(f"Diffusion map, {name}", ours.seconds, PIPELINE, seconds, target, ours.megabytes)
    return row, ours.step("network"), search_seconds


@job("diffusion/national")
def national():
    path = inputs.national()
    row, search, faiss_seconds = side_by_side("188,880 x 336", path, 10)
    yield row
    yield Row("Exact 10 neighbours, 188,880 x 334", search, "faiss", faiss_seconds, 20)
    expected = pl.read_csv(SCRATCH / "out" / "eigenvalues.csv")["eigenvalue"].to_numpy()

    for tile, target in (("avx2", 5), ("portable", 2)):
        forced = wardflow("diffusion-map", data=path, env={"WARDFLOW_SIMD": tile})
        assert (eigenvalues(forced) == expected).all()
        yield Row(
            f"Neighbours, {tile} path", forced.step("network"), "faiss", faiss_seconds, target
        )


@job("cache")
def cache():
    def measure():
        run = partial(wardflow, "diffusion-map", data=inputs.national())
        kernel = {"similarity__use": "kernel.gaussian", "similarity__bandwidth": 20}
        return [
            r.seconds for r in (run("--no-cache"), run(), run(warm=True), run(warm=True, **kernel))
        ]

    uncached, cold, again, swapped = np.minimum(measure(), measure())
    yield Row("Unchanged rerun, national", again, "our cold run", cold, 5)
    yield Row("Kernel swapped, national", swapped, "our cold run", cold, 3)
    yield Row("Filling the cache, national", cold, "--no-cache", uncached, 1 / 1.15)


@job("diffusion/cities")
def cities():
    yield side_by_side("Bristol, 3,646 x 336", DATA / "bristol/oa21_counts.csv", 2)[0]
    yield side_by_side(
        "Liverpool, 1,624 x 336, k = 100", DATA / "liverpool/oa21_counts.csv.gz", 2, 100
    )[0]
    yield side_by_side(
        "Camden, 749 x 2,504, k = 5", DATA / "camden-2011/oa11_all_tables.csv.gz", 2, 5
    )[0]


@job("diffusion/shapes")
def other_shapes():
    def percentages(columns):
        return lambda path: pl.read_csv(inputs.national_60())[:50_000, : columns + 1].write_csv(
            path
        )

    def noise(path):
        cells = pl.DataFrame(np.random.default_rng(1).normal(size=(30_000, 200)).round(4))
        cells.insert_column(0, pl.Series("id", [f"a{i}" for i in range(30_000)])).write_csv(path)

    yield side_by_side("50,000 x 60 percentages", made("percentages_60.csv", percentages(60)), 2)[0]
    yield side_by_side("50,000 x 8 percentages", made("percentages_8.csv", percentages(8)), 2)[0]
    yield side_by_side("30,000 x 200 of noise", made("noise.csv", noise), 2)[0]


@job("wide-diffusion")
def wide():
    yield side_by_side("181,408 x 1,450", inputs.national_wide(), 8)[0]
