"""The shipped diffusion map against answers from SciPy and scikit-learn."""

import numpy as np
import pytest

BRISTOL = "bristol/oa21_counts.csv"
KNOWN = {
    "bristol": (
        [BRISTOL],
        "31,504",
        [0.0424402562, 0.0522918583, 0.0571684369, 0.0734126877, 0.0886088044],
    ),
    "england-and-wales": (
        ["ew-2021-oa/counts_part1.csv.gz", "ew-2021-oa/counts_part2.csv.gz"],
        "1,688,715",
        [0.0115486880, 0.0131665860, 0.0132391745, 0.0144759662, 0.0152497173],
    ),
    "camden": (
        ["camden-2011/oa11_all_tables.csv.gz"],
        "6,836",
        [0.0484690169, 0.1421657763, 0.1682957146, 0.1768770064, 0.2056313580],
    ),
}


def results(run):
    return {path.name: path.read_bytes() for path in run.out.glob("*.csv")}


@pytest.mark.parametrize("place", KNOWN)
def test_eigenvalues_are_the_known_ones_on_any_thread_count(wardflow, real_data, place):
    files, links, expected = KNOWN[place]
    data = ",".join(str(real_data / file) for file in files)
    one, two = (wardflow.run("diffusion-map", "--no-cache", "-j", n, data=data) for n in (1, 2))
    values = one.table("eigenvalues.csv")
    assert values.numbers("eigenvalue")[:5] == pytest.approx(expected, abs=1e-9)
    assert values.numbers("residual").max() < 1e-9
    assert f"{links} links" in one.stdout + one.stderr
    assert results(one) == results(two)


def test_bristols_first_vector_peaks_where_scipys_does(wardflow, real_data):
    vectors = wardflow.run("diffusion-map", data=real_data / BRISTOL).table("eigenvectors.csv")
    first = vectors.numbers("ev1")
    assert vectors["OA21CD"][first.argmax()] == "E00075248"
    assert first.max() == pytest.approx(0.1018481362, abs=1e-9)


def test_the_made_up_citys_planted_patterns_are_found(wardflow, city):
    run = wardflow.run("diffusion-map", data=city / "census.csv")
    correlations = run.table("correlations.csv")
    r = np.abs(correlations.numbers("ev1", "ev2", "ev3"))
    for planted in ("students", "social_rented"):
        assert r[correlations["variable"].index(planted)].max() > 0.8
