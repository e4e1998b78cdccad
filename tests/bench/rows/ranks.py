"""The diffusion map's variants: ranks, a locally scaled kernel, the eigensolver and transfer."""

import numpy as np
import polars as pl
from harness import DATA, SCRATCH, Row, job, timed, wardflow
from inputs import ID, national
from rows.diffusion import SEARCH_SECONDS, peer_neighbours
from scipy import sparse
from scipy.sparse.linalg import eigsh
from scipy.stats import rankdata, zscore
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
        "Rank workflow, Bristol", run.seconds, "scikit-learn + SciPy", seconds, None, run.megabytes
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
        yield Row(f"Ten eigenvectors (the step alone), {place}", ours, "SciPy eigsh", seconds)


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
        )
