"""Steps on uneven weights, one-way or not, over more areas than one chunk, against SciPy."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

AREAS = 5000


@pytest.fixture(params=[False, True], ids=["undirected", "directed"])
def linked(request, wardflow):
    """The data, the weights, and a function that runs one step on them."""
    rng = np.random.default_rng(1)
    x = rng.integers(0, 9, (AREAS, 6)).astype(float)
    wardflow.write_table("d.csv", x)
    i = np.tile(np.arange(AREAS), 4)
    j = (i + np.repeat([1, 7, 30, -7 if request.param else 99], AREAS)) % AREAS
    weight = rng.integers(1, 9, len(i)) / 4
    rows = (f"a{a:04},a{b:04},{c}\n" for a, b, c in zip(i, j, weight, strict=True))
    wardflow.write("w.csv", "from,to,w\n" + "".join(rows))
    w = sparse.csr_matrix((weight, (i, j)))

    def run(step, result="s"):
        steps = f"""
            d: {{use: read.table, path: d.csv, id: id}}
            w: {{use: read.weights, path: w.csv, weight: w, directed: {str(request.param).lower()}}}
            s: {{use: {step}, graph: w}}
        """
        return wardflow.steps(steps, f"s.csv: {result}").table("s.csv")

    return x, w if request.param else w + w.T, run


def by_rows(w):
    return sparse.diags(1 / np.ravel(w.sum(1))) @ w


@pytest.mark.parametrize("style", ["row", "none"])
def test_lags_and_morans_i(linked, style):
    x, w, run = linked
    w = by_rows(w) if style == "row" else w
    lags = run(f"weights.lag, data: d, style: {style}")
    np.testing.assert_allclose(lags.numbers(*(f"x{c}_lag" for c in range(1, 7))), w @ x)
    z = (x - x.mean(0)) / x.std(0)
    moran = run(f"autocorrelation.moran, data: d, permutations: 0, style: {style}")
    np.testing.assert_allclose(moran.numbers("i"), (z * (w @ z)).sum(0) / w.sum())


def test_morrill_leaves_out_areas_with_nobody(linked):
    x, w, run = linked
    (i, j), (a, b) = w.nonzero(), x.T[:2]
    share = a / np.where(a + b > 0, a + b, np.nan)
    expected = np.abs(a / a.sum() - b / b.sum()).sum() / 2, np.nanmean(np.abs(share[i] - share[j]))
    summary = run("autocorrelation.morrill, data: d, y: x1, x: x2")
    np.testing.assert_allclose(summary.numbers("value")[:2], expected)


def test_paths_are_the_cheapest_and_may_cost_exactly_the_limit(linked):
    _, w, run = linked
    table = run("weights.paths, within: 2", "s.costs")
    ends = [[int(name[1:]) for name in table[end]] for end in ("from", "to")]
    ours = sparse.csr_matrix((table.numbers("weight"), ends), shape=w.shape)
    if (w != w.T).nnz == 0:
        ours = ours.maximum(ours.T)
    sources = np.arange(0, AREAS, 50)
    theirs = dijkstra(w, indices=sources, limit=2.1)
    assert np.array_equal(ours[sources].toarray(), np.nan_to_num(theirs, posinf=0))
    assert ours.max() == 2
