"""The diffusion map's variants: ranks, a locally scaled kernel, the eigensolver, transfer, and reading the vectors."""

import json

import numpy as np
import polars as pl
from harness import DATA, SCRATCH, Row, growth, job, steps, timed, wardflow
from inputs import ID, national, national_60, tenfold_60
from rows.diffusion import SEARCH_SECONDS, peer_neighbours
from scipy import sparse
from scipy.optimize import fminbound
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh
from scipy.spatial import KDTree
from scipy.special import zeta
from scipy.stats import rankdata, zscore
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

BRISTOL = DATA / "bristol" / "oa21_counts.csv"
K, SAMPLED = 10, 100

NETWORKS = """
wardflow: 1
params: {data: {type: file}}
steps:
  map: {use: %s, data: $data}
  nearest: {use: threshold.top_k, similarity: map.similarity, k: 7, symmetry: none, split: keep}
outputs:
  %s
"""


def read(path):
    table = pl.read_csv(path, infer_schema_length=None).sort(ID)
    return table[ID].to_numpy(), table.drop(ID).to_numpy().astype(float)


def varying(x):
    return x[:, np.ptp(x, axis=0) > 0]


def unit_ranks(x):
    z = zscore(rankdata(varying(x), axis=0), axis=1)
    return z / np.sqrt(z.shape[1])


def links(workflow, path, ids, step="map.graph", **settings):
    """The weights behind the last run, taken from its cache."""
    file = SCRATCH / "links.yaml"
    file.write_text(NETWORKS % (workflow, f"links.csv: {step}"))
    run = wardflow(file, "--no-report", warm=True, data=path, **settings)
    table = pl.read_csv(run.out / "links.csv")
    ends = tuple(np.searchsorted(ids, table[end].to_numpy()) for end in ("from", "to"))
    w = sparse.csr_array((table["weight"].to_numpy(), ends), shape=(len(ids), len(ids)))
    return w + w.T if step == "map.graph" else w


def check_strongest(w, similarities):
    """Some areas' K strongest links, by brute force, are in the graph with the right weights."""
    for i in np.random.default_rng(0).choice(w.shape[0], SAMPLED, replace=False):
        row = similarities(i)
        row[i] = -np.inf
        best = np.argpartition(row, -K)[-K:]
        np.testing.assert_allclose(w[[i]].toarray()[0, best], row[best], rtol=1e-8)


def peer_eigenvalues(w):
    root = sparse.diags_array(w.sum(axis=1) ** -0.5)
    return 1 - eigsh(root @ w @ root, K + 1, which="LA", tol=1e-10)[0][-2::-1]


def eigenvalues(run):
    return pl.read_csv(run.out / "eigenvalues.csv")["eigenvalue"].to_numpy()


@job("ranks-bristol")
def ranks_bristol():
    def peer():
        w = NearestNeighbors(n_neighbors=K).fit(unit_ranks(read(BRISTOL)[1]))
        w = sparse.csr_array(w.kneighbors_graph(mode="distance"))
        w.data = 1 - w.data**2 / 2
        return peer_eigenvalues(w.maximum(w.T))

    seconds, expected = timed(peer)
    run = wardflow("diffusion-map-ranks", "--no-report", data=BRISTOL)
    np.testing.assert_allclose(eigenvalues(run), expected, atol=1e-9)
    yield Row(
        "Rank workflow, Bristol", run.seconds, "scikit-learn + SciPy", seconds, 2, run.megabytes
    )


@job("ranks-national")
def ranks_national():
    plain = wardflow("diffusion-map", data=national())
    run = wardflow("diffusion-map-ranks", data=national())
    ids, x = read(national())
    z = unit_ranks(x)
    check_strongest(links("diffusion-map-ranks", national(), ids), lambda i: z @ z[i])
    yield Row(
        "Rank workflow, the nation",
        run.seconds,
        "our diffusion-map",
        plain.seconds,
        1 / 1.5,
        run.megabytes,
    )


@job("local-kernel")
def local_kernel():
    local = "kernel.local_gaussian"
    run = wardflow("diffusion-map", data=national(), similarity__use=local)
    ids, x = read(national())
    z = zscore(varying(x))
    scale = (
        (links("diffusion-map", national(), ids, "nearest").power(-1)).max(axis=1).toarray().ravel()
    )
    w, squares = links("diffusion-map", national(), ids, map__similarity__use=local), (z**2).sum(1)
    check_strongest(w, lambda i: np.exp((2 * (z @ z[i]) - squares - squares[i]) / scale / scale[i]))
    seconds = SEARCH_SECONDS.get((national(), K)) or timed(lambda: peer_neighbours(z, K))[0]
    yield Row(
        "Locally scaled kernel, the nation",
        run.seconds,
        "faiss's plain search alone",
        seconds,
        1,
        run.megabytes,
    )


@job("eigenvectors")
def eigenvectors():
    for place, path in (("Bristol", BRISTOL), ("the nation", national())):
        run = wardflow("diffusion-map", "--no-report", data=path)
        ours, found = run.step("spectrum"), eigenvalues(run)
        w = links("diffusion-map", path, read(path)[0])
        seconds, expected = timed(lambda w=w: peer_eigenvalues(w))
        np.testing.assert_allclose(found, expected, atol=1e-9)
        yield Row(f"Ten eigenvectors (the step alone), {place}", ours, "SciPy eigsh", seconds, 2)


@job("transfer")
def transfer():
    ids, reference = read(BRISTOL)
    used = np.ptp(reference, axis=0) > 0

    def peer(target):
        mean, sd = reference[:, used].mean(0), reference[:, used].std(0)
        search = NearestNeighbors(n_neighbors=1).fit((reference[:, used] - mean) / sd)
        return ids[search.kneighbors((target[:, used] - mean) / sd)[1][:, 0]]

    for place, path in (
        ("Liverpool", DATA / "liverpool" / "oa21_counts.csv.gz"),
        ("the nation", national()),
    ):
        run = wardflow("diffusion-transfer", "--no-report", data=BRISTOL, target=path)
        target = read(path)[1]
        seconds, expected = timed(lambda target=target: peer(target))
        assert (
            pl.read_csv(run.out / "transfer.csv").sort(ID)["match"].to_numpy() == expected
        ).all()
        yield Row(
            f"Transfer (the step alone), Bristol to {place}",
            run.step("transfer"),
            "scikit-learn",
            seconds,
            2,
        )


READING = """
wardflow: 1
params: {data: {type: file}, by: {type: list}, lookup: {type: file}, region: {type: text}}
steps:
  data: {use: read.table, path: $data}
  scaled: {use: standardise.zscore, data: data}
  pca: {use: embedding.pca, data: scaled}
  correlate: {use: embedding.correlate, data: data, vectors: pca}
  orient: {use: embedding.orient, vectors: pca, data: data, by: $by}
  describe: {use: embedding.describe, correlations: correlate}
  lookup: {use: read.table, path: $lookup, when: $lookup}
  localise: {use: embedding.localise, vectors: pca, lookup: lookup, region: $region}
  turned: {use: embedding.correlate, data: pca, vectors: orient}
  plane: {use: table.select, data: pca, columns: [ev1, ev2]}
  apart: {use: distance.euclidean, data: plane}
  alike: {use: kernel.constant, distance: apart}
  by_k: {use: degrees.by_k, similarity: alike, to: 10}
outputs:
  pca.csv: pca.values
  correlate.csv: correlate
  orient.csv: turned
  describe.csv: describe
  localise.csv: localise
  by_k.csv: by_k
"""


def read_vectors(path, **region):
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / "reading.yaml").write_text(READING)
    by = ",".join(pl.read_csv(path, n_rows=1).columns[1:4])
    return wardflow(SCRATCH / "reading.yaml", "--no-report", data=path, by=by, **region)


def pearson(x, v):
    x, v = x - x.mean(0), v - v.mean(0)
    with np.errstate(invalid="ignore"):
        return x.T @ v / np.sqrt(np.outer(np.einsum("ij,ij->j", x, x), np.einsum("ij,ij->j", v, v)))


def peer_orient(x, v):
    turned = v[:, :3] * np.sign([np.corrcoef(x[:, c], v[:, c])[0, 1] for c in range(3)])
    return np.sign(turned[0] / v[0, :3])


def peer_describe(r):
    order = np.sort(np.nan_to_num(r), axis=0)
    ends = np.vstack([order[:-6:-1].clip(0), order[:5].clip(None, 0)]).T
    return ends[ends != 0]


def peer_localise(regions, v):
    of = regions.rank("dense").to_numpy() - 1
    squares = (v / np.linalg.norm(v, axis=0)).T ** 2
    return np.concatenate([np.bincount(of, s * s) / np.bincount(of, s) for s in squares])


def peer_exponent(degrees):
    """Of the tail that is closest to its fitted power law."""
    fits, counts = [], np.bincount(degrees)
    for low in np.flatnonzero(counts)[:-2]:
        tail, x = counts[low:], np.arange(low, len(counts))
        if tail.sum() >= 10:
            mean_log = np.average(np.log(x), weights=tail)
            s = fminbound(
                lambda s, m, low: s * m + np.log(zeta(s, low)), 1, 50, (mean_log, low), 1e-7
            )
            fits.append((abs(np.cumsum(tail / tail.sum() - x**-s / zeta(s, low))).max(), s))
    return min(fits)[1]


def peer_degrees(points):
    near, n = KDTree(points).query(points, K + 1, workers=-1)[1][:, 1:], len(points)
    graphs = (
        sparse.csr_array((np.ones(n * k), near[:, :k].ravel(), np.arange(n + 1) * k), (n, n))
        for k in range(1, K + 1)
    )
    fits = [
        (connected_components(g, connection="weak")[0], peer_exponent(np.diff((g + g.T).indptr)))
        for g in graphs
    ]
    return np.array(fits)


@job("embedding")
def embedding():
    liverpool = DATA / "liverpool"
    yield from embedding_rows(liverpool / "oa21_counts.csv.gz", liverpool / "oa21_areas.csv")
    yield from embedding_rows(national(), DATA / "ew-2021-oa" / "lookup.csv.gz")


def embedding_rows(path, lookup):
    x = read(path)[1]
    run = read_vectors(path, lookup=lookup, region="MSOA21CD")
    z, regions = zscore(varying(x)), pl.read_csv(lookup).sort(ID)["MSOA21CD"]
    pca = PCA(K, svd_solver="covariance_eigh")
    v = np.asfortranarray(pca.fit_transform(z))
    r = pearson(x, v)

    def variances():
        pca.fit_transform(z)
        return pca.explained_variance_ * (1 - 1 / len(x))

    for step, name, peer, column in [
        ("embedding.pca", "scikit-learn", variances, "eigenvalue"),
        ("embedding.correlate", "NumPy", lambda: pearson(x, v)[:, 1], "ev2"),
        ("embedding.orient", "NumPy", lambda: peer_orient(x, v), None),
        ("embedding.describe", "NumPy", lambda: peer_describe(r), "correlation"),
        ("embedding.localise", "polars + NumPy", lambda: peer_localise(regions, v), "lipr"),
        (
            "degrees.by_k",
            "SciPy",
            lambda: peer_degrees(v[:, :2]),
            ["components", "exponent"],
        ),
    ]:
        short = step.partition(".")[2]
        seconds, expected = timed(peer, 3)
        table = pl.read_csv(run.out / f"{short}.csv", infer_schema_length=None)
        found = table[column] if column else np.diag(table[:3, 1:4].to_numpy())
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-9)
        size = "{:,} x {}".format(*x.shape)
        yield Row(f"{step}, {size} (the step)", run.step(short), name, seconds, 2)


@job("embedding-fit")
def embedding_fit():
    """The step only gathers tables, so it is timed with the saving of its model."""
    lines = ["t: {use: read.table}", "v: {use: embedding.pca, data: t}"]
    lines += ["fit: {use: embedding.fit, reference: t, vectors: v}"]
    for path in BRISTOL, national_60():
        run = steps(lines, ["model.json: fit"], t__path=path)
        saved = json.loads((run.out / "model.json").read_text())["stages"][0]["tables"]
        tables = {
            name: pl.DataFrame({c["name"]: c["numbers"] for c in table["columns"]}, strict=False)
            for name, (table,) in saved.items()
        }
        given = pl.read_csv(path, infer_schema_length=10_000).sort(ID)
        np.testing.assert_array_equal(tables["reference"], given.drop(ID))
        whole = given.hstack(tables["vectors"]).select(pl.all().implode())
        seconds, _ = timed(lambda whole=whole: whole.write_json(SCRATCH / "peer.json"))
        name = "embedding.fit, saved as JSON, {:,} x {} (the steps)".format(*given.drop(ID).shape)
        yield Row(name, run.step("fit") + run.step("model.json"), "polars", seconds, 2)


@job("growth/embedding")
def embedding_growth():
    usual, tenfold = (read_vectors(path) for path in (national_60(), tenfold_60()))
    yield growth("Components, their meanings and degrees, 1,888,800 x 60", usual, tenfold)
