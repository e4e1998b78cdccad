"""The shipped workflows around the diffusion map: ranks, choosing k, transfer and robustness."""

import numpy as np
import pytest
from scipy import optimize, special, stats
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

BRISTOL, CAMDEN = "bristol/oa21_counts.csv", "camden-2011/oa11_all_tables.csv.gz"


def eigenvalues(run):
    return run.table("eigenvalues.csv").numbers("eigenvalue")


@pytest.mark.parametrize(
    ("file", "links", "expected"),
    [
        (BRISTOL, "30,612", [0.0263930413, 0.0374712279, 0.0528677346, 0.0795073002, 0.0820129151]),
        (CAMDEN, "6,224", [0.0229144984, 0.0807426266, 0.0974363193, 0.1282938665, 0.1442724555]),
    ],
)
def test_eigenvalues_by_ranks_are_the_known_ones(wardflow, real_data, file, links, expected):
    run = wardflow.run("diffusion-map-ranks", "--no-report", data=real_data / file)
    assert eigenvalues(run)[:5] == pytest.approx(expected, abs=1e-9)
    assert f"{links} links" in run.stdout + run.stderr


def test_bristol_unsymmetrised(wardflow, real_data):
    run = wardflow.run(
        "diffusion-map-ranks", "--no-report", data=real_data / BRISTOL, network__symmetry="none"
    )
    assert eigenvalues(run)[:3] == pytest.approx(
        [0.00044065494, 0.0039776045, 0.012814596], abs=1e-9
    )


def test_a_narrow_gaussian_solves_despite_bristols_remote_areas(wardflow, real_data):
    narrow = {"similarity__use": "kernel.gaussian", "similarity__bandwidth": 8}
    run = wardflow.run("diffusion-map", "--no-report", data=real_data / BRISTOL, **narrow)
    assert run.table("eigenvalues.csv").numbers("residual").max() < 1e-8


def test_three_links_connect_bristol(wardflow, real_data):
    assert (
        "k = 3,"
        in wardflow.run("diffusion-map", "--no-report", data=real_data / BRISTOL, k="auto").stderr
    )


def test_camdens_first_vector_follows_social_renting(wardflow, real_data):
    table = wardflow.run("diffusion-map", "--no-report", data=real_data / CAMDEN).table(
        "correlations.csv"
    )
    r = table.numbers("ev1")
    assert np.nanmax(r) == pytest.approx(0.901, abs=5e-4)
    assert r[table["variable"].index("QS403EW0006")] == np.nanmax(r)


def test_the_rank_study_names_variables_and_regions_on_any_thread_count(wardflow, city):
    labels = wardflow.write("labels.csv", "code,label\nsocial_rented,Rents from a council\n")
    settings = {
        "data": city / "census.csv",
        "denominators": city / "denominators.csv",
        "labels": labels,
        "lookup": city / "areas.csv",
        "region": "district",
        "orient": "social_rented",
        "boundaries": city / "boundaries.geojson",
        "dimensions": 2,
    }
    one, two = (
        wardflow.run("diffusion-map-ranks", "--no-cache", "-j", n, **settings) for n in (1, 2)
    )
    for path in one.out.glob("*.csv"):
        assert path.read_bytes() == (two.out / path.name).read_bytes()
    r = one.table("correlations.csv")
    assert r.numbers("ev1")[r["label"].index("Rents from a council")] > 0.5
    local, v = one.table("localisation.csv"), one.table("eigenvectors.csv").numbers("ev1")
    district = np.loadtxt(city / "areas.csv", str, delimiter=",", skiprows=1, usecols=2)
    inside = v[district == local["region"][0]]
    assert local.numbers("lipr")[0] == pytest.approx((inside**4).sum() / (inside**2).sum())


@pytest.mark.parametrize(
    "swap",
    [
        {"distance__use": "distance.mahalanobis", "similarity__use": "kernel.gaussian"},
        {"similarity__use": "kernel.local_gaussian", "laplacian__use": "laplacian.symmetric"},
        {"network__symmetry": "mutual", "network__split": "largest"},
        {"network__use": "threshold.quantile", "network__quantile": 0.97, "network__split": "join"},
        {"spectrum__use": "embedding.pca", "spectrum__data": "scaled"},
    ],
)
def test_parts_swap_from_the_command_line(wardflow, city, swap):
    plain, swapped = (
        wardflow.run("diffusion-map", data=city / "census.csv", **s) for s in ({}, swap)
    )
    assert np.abs(eigenvalues(swapped) - eigenvalues(plain)).max() > 1e-4
    assert np.abs(swapped.table("correlations.csv").numbers("ev1")).max() > 0.5


def power_law(degrees):
    """Clauset, Shalizi and Newman's fit: (KS distance, cut-off, exponent)."""
    fits = []
    for low in np.unique(degrees[degrees > 0])[:-2]:
        tail = degrees[degrees >= low]
        if len(tail) >= 10:
            a = optimize.minimize_scalar(
                lambda a, tail=tail, low=low: (
                    a * np.log(tail).mean() + np.log(special.zeta(a, low))
                ),
                bounds=(1.001, 50),
                options={"xatol": 1e-9},
            ).x
            x = np.arange(low, tail.max() + 1)
            beyond = special.zeta(a, x + 1) / special.zeta(a, low)
            fits.append((np.abs((tail[:, None] > x).mean(0) - beyond).max(), low, a))
    return min(fits)


def log_chances(tail, low, exponent):
    """Of each degree under the power law, the best log-normal and the best exponential."""

    def lognormal(p):
        above = stats.lognorm(np.exp(p[1]), scale=np.exp(p[0])).sf
        return np.log((above(tail - 0.5) - above(tail + 0.5)) / above(low - 0.5))

    best = optimize.minimize(
        lambda p: -lognormal(p).sum(), [np.log(low), -1], method="Nelder-Mead", tol=1e-8
    )
    return (
        -exponent * np.log(tail) - np.log(special.zeta(exponent, low)),
        lognormal(best.x),
        stats.geom(1 / (tail.mean() - low + 1), loc=low - 1).logpmf(tail),
    )


@pytest.mark.parametrize(("symmetry", "combine"), [("union", np.maximum), ("mutual", np.minimum)])
def test_each_k_has_its_components_and_power_law(wardflow, symmetry, combine):
    x = np.random.default_rng(7).normal(size=(700, 25))
    data = wardflow.write_table("data.csv", x)
    run = wardflow.run("diffusion-choose-k", data=data, to=8, choices__symmetry=symmetry)
    table = run.table("choices.csv")
    rank = stats.rankdata(cdist(stats.zscore(x), stats.zscore(x)), axis=1) - 1
    for k in range(1, 9):
        row = {name: table.numbers(name)[k - 1] for name in table}
        chosen = (rank > 0) & (rank <= k)
        linked = combine(chosen, chosen.T)
        count, component = connected_components(linked)
        assert (row["k"], row["links"], row["components"]) == (k, linked.sum() / 2, count)
        assert row["largest_component"] == np.bincount(component).max()
        if symmetry == "mutual" or k not in (3, 8):
            continue
        degrees = linked.sum(1)
        ks, low, exponent = power_law(degrees)
        assert (row["ks"], row["cutoff"], row["exponent"]) == pytest.approx(
            (ks, low, exponent), rel=1e-5
        )
        own, *rivals = log_chances(degrees[degrees >= low], low, exponent)
        for name, gain in zip(("lognormal", "exponential"), own - np.array(rivals), strict=True):
            assert row[f"ratio_{name}"] == pytest.approx(gain.sum(), abs=5e-3)
            if abs(gain.sum()) < 5e-3:  # the best log-normal is the power law, so z is 0 / 0
                continue
            z = gain.sum() / gain.std() / np.sqrt(len(gain))
            assert row[f"p_{name}"] == pytest.approx(2 * stats.norm.sf(abs(z)), abs=1e-3)


@pytest.fixture
def places(wardflow):
    """A reference of four variables, one constant, and a shifted target that lacks the first."""
    rng = np.random.default_rng(8)
    reference = rng.normal(size=(200, 4)) * [1, 1, 100, 0]
    target = rng.normal(0.5, size=(60, 3)) * [1, 100, 1]
    files = {
        "data": wardflow.write_table("reference.csv", reference),
        "target": wardflow.write_table("target.csv", target, ["x2", "x3", "x4"]),
    }
    mean, sd = reference[:, 1:3].mean(0), reference[:, 1:3].std(0)
    return files, target, cdist((target[:, :2] - mean) / sd, (reference[:, 1:3] - mean) / sd)


def test_each_target_area_takes_its_nearest_on_the_references_scale(wardflow, places):
    files, _, d = places
    run = wardflow.run("diffusion-transfer", **files)
    transfer, vectors = run.table("transfer.csv"), run.table("eigenvectors.csv")
    assert list(transfer)[:4] == ["id", "match", "distance", "ev1"]
    assert transfer["match"] == [vectors["id"][j] for j in d.argmin(1)]
    assert transfer.numbers("distance") == pytest.approx(d.min(1))
    assert transfer["ev2"] == [vectors["ev2"][j] for j in d.argmin(1)]
    assert run.table("variables.csv")["variable"] == ["x2", "x3"]
    assert "lacks 1 variable or their denominators: x1" in run.stderr
    assert vectors == wardflow.run("diffusion-map", data=files["data"]).table("eigenvectors.csv")


@pytest.mark.parametrize("crosswalk", ["a,b\np,x2\nq,x3\n", "a,b\nx2,p\nx3,q\n"])
def test_a_crosswalk_matches_names_in_either_order(wardflow, places, crosswalk):
    files, target, d = places
    wardflow.write_table("target.csv", target, ["p", "q", "x2"])
    run = wardflow.run(
        "diffusion-transfer", crosswalk=wardflow.write("names.csv", crosswalk), **files
    )
    assert run.table("transfer.csv").numbers("distance") == pytest.approx(d.min(1))
    assert run.table("variables.csv")["in_target"] == ["p", "q"]


def test_a_target_with_nothing_in_common_is_an_error(wardflow, places):
    files, target, _ = places
    wardflow.write_table("target.csv", target, ["p", "q", "r"])
    assert "crosswalk" in wardflow.run("diffusion-transfer", status=1, **files).stderr


@pytest.mark.parametrize(
    ("keys", "kernel"),
    [
        ({}, lambda d: 1 / d),
        ({"transfer__kernel": "gaussian", "transfer__bandwidth": 2}, lambda d: np.exp(-(d**2) / 8)),
    ],
)
def test_nystrom_averages_the_neighbours_and_undoes_one_step(wardflow, places, keys, kernel):
    files, _, d = places
    run = wardflow.run("diffusion-transfer", method="nystrom", **files, **keys)
    w = kernel(d) * (stats.rankdata(d, axis=1) <= 10)
    expected = (
        w @ run.table("eigenvectors.csv").numbers("ev3") / w.sum(1) / (1 - eigenvalues(run)[2])
    )
    assert run.table("transfer.csv").numbers("ev3") == pytest.approx(expected)


def test_nystrom_refuses_vectors_that_are_not_a_random_walks(wardflow, places):
    run = wardflow.run(
        "diffusion-transfer",
        method="nystrom",
        map__laplacian__use="laplacian.unnormalised",
        status=1,
        **places[0],
    )
    assert "laplacian.random_walk" in run.stderr


@pytest.mark.parametrize("method", ["nearest", "nystrom"])
def test_a_saved_map_gives_the_same_transfer_later(wardflow, places, method):
    files = places[0]
    saved = wardflow.run("diffusion-transfer", data=files["data"]).out / "model.json"
    later = wardflow.run("diffusion-apply", model=saved, data=files["target"], method=method)
    now = wardflow.run("diffusion-transfer", method=method, **files)
    assert later.table("transfer.csv") == now.table("transfer.csv")


def test_percentages_match_a_larger_copy_of_each_area_to_itself(wardflow, city):
    header, *rows = (line.split(",") for line in (city / "census.csv").read_text().split())
    doubled = [header[:-1]] + [[row[0], *(str(2 * int(x)) for x in row[1:-1])] for row in rows]
    target = wardflow.write("target.csv", "\n".join(map(",".join, doubled)))
    run = wardflow.run(
        "diffusion-transfer",
        data=city / "census.csv",
        target=target,
        denominators=city / "denominators.csv",
        boundaries=city / "boundaries.geojson",
        dimensions=2,
    )
    transfer = run.table("transfer.csv")
    assert transfer["match"] == transfer["area"]
    assert transfer.numbers("distance").max() == 0
    assert (run.out / "transfer.png").exists()


def test_the_robustness_check_compares_the_maps_with_and_without(wardflow, city):
    settings = {"data": city / "census.csv", "dimensions": 3}
    run = wardflow.run(
        "diffusion-robustness",
        without="social_rented",
        exclude="alone",
        boundaries=city / "boundaries.geojson",
        **settings,
    )
    full, reduced = (
        wardflow.run("diffusion-map", exclude=names, **settings).table("eigenvectors.csv")
        for names in ("alone", "alone,social_rented")
    )
    agreement = run.table("agreement.csv")
    r = np.corrcoef(full.numbers("ev1"), reduced.numbers(agreement["match"][0]))[0, 1]
    assert agreement.numbers("correlation")[0] == pytest.approx(abs(r))
    assert run.table("correlations.csv")["variable"] == ["social_rented"]
    assert {"with.png", "without.png", "left_out.png"} <= {path.name for path in run.out.iterdir()}
