"""Laplacians and eigensolvers, against dense algebra in SciPy and closed forms."""

import numpy as np
import pytest
from scipy import linalg
from test_networks import weights

ITERATIVE = ["subspace", "arpack", "arnoldi"]
SOLVERS = [*ITERATIVE, "dense"]


def spectrum(wardflow, rows, solver, laplacian="random_walk", threshold="top_k", **options):
    wardflow.write_table("data.csv", rows)
    return wardflow.steps(
        f"""
        data: {{use: read.table, path: data.csv}}
        distance: {{use: distance.euclidean, data: data}}
        similarity: {{use: kernel.{options.pop("kernel", "inverse")}, distance: distance}}
        graph: {{use: threshold.{threshold}, similarity: similarity}}
        laplacian: {{use: laplacian.{laplacian}, graph: graph}}
        spectrum: {{use: eigen.{solver}, laplacian: laplacian}}
        """,
        "links.csv: graph\nvectors.csv: spectrum.vectors\nvalues.csv: spectrum.values",
        **options,
    )


def values_of(run):
    return run.table("values.csv").numbers("eigenvalue")


def vectors_of(run):
    table = run.table("vectors.csv")
    return np.column_stack([table.numbers(name) for name in list(table)[1:]])


def cloud(n=300):
    return np.random.default_rng(5).normal(size=(n, 4))


def ring(n):
    angle = 2 * np.pi * np.arange(n) / n
    return np.column_stack([np.cos(angle), np.sin(angle)])


LAPLACIANS = {
    "random_walk": lambda w, d: np.eye(len(w)) - w / d[:, None],
    "by_columns": lambda w, d: np.eye(len(w)) - w / d,
    "symmetric": lambda w, d: np.eye(len(w)) - w / np.sqrt(np.outer(d, d)),
    "unnormalised": lambda w, d: np.diag(d) - w,
}


@pytest.mark.parametrize("symmetry", ["union", "none"])
@pytest.mark.parametrize(
    ("laplacian", "alpha"), [*((name, 0) for name in LAPLACIANS), ("random_walk", 0.7)]
)
@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_and_laplacian_agrees_with_scipy(wardflow, solver, laplacian, alpha, symmetry):
    x = cloud()
    run = spectrum(
        wardflow, x, solver, f"{laplacian}, alpha: {alpha}", f"top_k, symmetry: {symmetry}"
    )
    w = weights(run.table("links.csv"), len(x), directed=symmetry == "none")
    w /= np.outer(w.sum(1), w.sum(1)) ** alpha
    values, vectors = linalg.eig(LAPLACIANS[laplacian](w, w.sum(1)))
    first = np.lexsort((values.imag, values.real))[1:11]
    assert values_of(run) == pytest.approx(values[first].real, abs=1e-9)
    assert run.table("values.csv").numbers("residual").max() < 1e-8
    for found, c in zip(vectors_of(run).T, first, strict=True):
        span = linalg.orth(np.column_stack([vectors[:, c].real, vectors[:, c].imag]))
        assert np.linalg.norm(span.T @ found) == pytest.approx(1, abs=1e-9)
        assert found[np.abs(found).argmax()] > 0


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("laplacian", "first"), [("random_walk", [2, 1, -1, -2]), ("by_columns", [1, 1, -1, -1])]
)
def test_a_path_of_four(wardflow, solver, laplacian, first):
    run = spectrum(wardflow, [0, 1, 2, 3], solver, laplacian, "top_k, k: 1")
    assert values_of(run) == pytest.approx([0.5, 1.5, 2])
    assert vectors_of(run)[:, 0] == pytest.approx(first / np.linalg.norm(first))
    assert "only 3 informative eigenvectors" in run.stderr


@pytest.mark.parametrize("solver", SOLVERS)
def test_two_areas_have_one_vector(wardflow, solver):
    assert values_of(spectrum(wardflow, [0, 1], solver, threshold="top_k, k: 1")) == pytest.approx(
        [2]
    )


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("n", [12, 101, 150, 250, 400, 700])
def test_a_rings_eigenvalues_are_all_found_twice_and_flagged(wardflow, solver, n):
    run = spectrum(
        wardflow, ring(n), f"{solver}, count: 5", threshold="top_k, k: 2", kernel="constant"
    )
    assert values_of(run) == pytest.approx(
        1 - np.cos(2 * np.pi * np.array([1, 1, 2, 2, 3]) / n), abs=1e-11
    )
    assert np.linalg.svd(vectors_of(run))[1].min() > 0.01
    assert "ev1 and ev2, ev3 and ev4, ev5 and ev6" in run.stderr


@pytest.mark.parametrize("solver", ITERATIVE)
def test_a_cubes_ninefold_eigenvalue_is_found_nine_times(wardflow, solver):
    corners = (np.arange(512)[:, None] >> np.arange(9)) & 1
    run = spectrum(wardflow, corners, f"{solver}, count: 12", threshold="top_k, k: 9")
    assert values_of(run) == pytest.approx([2 / 9] * 9 + [4 / 9] * 3, abs=1e-11)
    assert ("eigen.arpack took over" in run.stderr) == (solver == "subspace")  # 4 / 9 is 36-fold
    assert np.linalg.svd(vectors_of(run))[1].min() > 0.01


@pytest.mark.parametrize("solver", ["subspace", "arpack"])
def test_a_torus_has_its_eigenvalues_four_times(wardflow, solver):
    side = ring(60)
    torus = [[*a, *b] for a in side for b in side]
    run = spectrum(
        wardflow, torus, f"{solver}, count: 12", threshold="top_k, k: 4", kernel="constant"
    )
    one, two = (1 - np.cos(2 * np.pi * np.array([1, 2]) / 60)) / 2
    assert values_of(run) == pytest.approx(np.repeat([one, 2 * one, two], 4), abs=1e-12)


@pytest.mark.parametrize("solver", ["subspace", "arpack"])
def test_a_complete_graph_has_one_eigenvalue_throughout(wardflow, solver):
    run = spectrum(wardflow, cloud(120), solver, threshold="top_k, k: 119", kernel="constant")
    assert values_of(run) == pytest.approx([120 / 119] * 10)


@pytest.mark.parametrize("count", [1, 11, 12, 40])
def test_a_block_of_any_width_converges_by_itself(wardflow, count):
    x = cloud(900)
    run = spectrum(wardflow, x, f"subspace, count: {count}", "symmetric")
    w = weights(run.table("links.csv"), len(x))
    values, vectors = linalg.eigh(LAPLACIANS["symmetric"](w, w.sum(1)))
    assert "took over" not in run.stderr
    assert values_of(run) == pytest.approx(values[1 : count + 1], abs=1e-13)
    np.testing.assert_allclose(abs(vectors_of(run)), abs(vectors[:, 1 : count + 1]), atol=1e-9)


@pytest.mark.parametrize("solver", ["arpack", "dense"])
def test_complex_pairs_are_reported_as_such(wardflow, solver):
    x = cloud(200)
    run = spectrum(wardflow, x, f"{solver}, count: 40", threshold="top_k, k: 6, symmetry: none")
    w = weights(run.table("links.csv"), len(x), directed=True)
    expected = np.sort_complex(1 - linalg.eigvals(w / w.sum(1)[:, None]))[1:41]
    assert np.abs(expected.imag).max() > 1e-3
    assert run.table("values.csv").numbers("imaginary") == pytest.approx(expected.imag, abs=1e-8)
    assert "complex pairs" in run.stderr


@pytest.mark.parametrize("laplacian", ["random_walk", "unnormalised"])
def test_diffusion_time_shrinks_each_vector_by_its_eigenvalue(wardflow, laplacian):
    now, later = (spectrum(wardflow, cloud(), f"arpack, time: {t}", laplacian) for t in (0, 3))
    step = 1 - values_of(now) if laplacian == "random_walk" else np.exp(-values_of(now))
    np.testing.assert_allclose(vectors_of(later), vectors_of(now) * step**3, rtol=1e-12)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_remote_area_with_tiny_weights_follows_its_neighbours(wardflow, solver):
    x = np.vstack([cloud(), [20, 0, 0, 0]])
    run = spectrum(wardflow, x, solver, kernel="gaussian, bandwidth: 1")
    w, v = weights(run.table("links.csv"), len(x)), vectors_of(run)
    assert w[-1].sum() < 1e-50
    np.testing.assert_allclose(w[-1] @ v / w[-1].sum(), v[-1] * (1 - values_of(run)), atol=1e-9)


@pytest.mark.parametrize("solver", ITERATIVE)
def test_no_convergence_is_an_error(wardflow, solver):
    run = spectrum(
        wardflow, np.arange(5000), f"{solver}, iterations: 1", threshold="top_k, k: 1", status=1
    )
    assert "did not converge" in run.stderr
    assert "raise 'iterations'" in run.stderr


def test_a_laplacian_refuses_a_split_graph(wardflow):
    run = spectrum(
        wardflow, [0, 1, 9, 10], "arpack", threshold="top_k, k: 1, split: keep", status=1
    )
    assert "split into 2 components" in run.stderr


@pytest.mark.parametrize("solver", SOLVERS)
def test_links_too_weak_to_count_are_as_good_as_a_split(wardflow, solver):
    x = np.vstack([cloud(), [[20, 0, 0, 0], [20, 1, 0, 0]]])
    run = spectrum(wardflow, x, solver, kernel="gaussian, bandwidth: 1", status=1)
    assert "widen the kernel" in run.stderr


def test_a_directed_walk_with_two_traps_is_an_error(wardflow):
    rows = [0, 1, 2, 51, 100, 101, 102]
    run = spectrum(wardflow, rows, "arpack", threshold="top_k, k: 2, symmetry: none", status=1)
    assert "make the links symmetric" in run.stderr


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_remote_pair_with_a_vector_of_its_own_spoils_no_other(wardflow, solver):
    x = np.vstack([cloud(), [[14, 0, 0, 0], [14, 11, 0, 0]]])
    run = spectrum(wardflow, x, solver, kernel="gaussian, bandwidth: 1")
    w, v = weights(run.table("links.csv"), len(x)), vectors_of(run)
    assert (v[-2:, 0] ** 2).sum() == pytest.approx(1)
    np.testing.assert_allclose(w @ v / w.sum(1)[:, None], v * (1 - values_of(run)), atol=1e-8)
