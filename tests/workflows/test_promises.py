"""What holds for every shipped workflow: the same answer, however it is run."""

import csv
import random

import pytest

CITY = {"boundaries": "{city}/boundaries.geojson"}
SHARES = CITY | {"denominators": "{city}/denominators.csv"}
WORKFLOWS = {
    "diffusion-map": SHARES,
    "diffusion-map-ranks": {"lookup": "{city}/areas.csv", "region": "district"},
    "diffusion-transfer": {"target": "{city}/census.csv"},
    "diffusion-choose-k": {},
    "diffusion-robustness": {"without": "social_rented"},
    "ons-wards": SHARES | {"initial": 100},
    "ons-districts": SHARES,
    "oac": SHARES | {"starts": 4, "clusters": "4,2"},
    "segregation": {
        "y": "students",
        "x": "retired",
        "total": "residents",
        "levels": "ward,district",
    },
    "autocorrelation": CITY | {"variable": "students"},
    "interpolation": {"variable": "students", "coordinates": "x,y", "spacing": 1000},
    "gwr": {"y": "students", "x": "degree,no_car", "coordinates": "x,y"},
    "regions": SHARES | {"count": 6},
    "density-clusters": {"coordinates": "x,y"},
}


def write_city(wardflow, city, name, seed=None):
    """The census with the areas' places beside it, in shuffled order if there is a seed."""
    with open(city / "census.csv") as census, open(city / "areas.csv") as areas:
        header, *rows = (a + b[1:5] for a, b in zip(csv.reader(census), csv.reader(areas)))
    if seed:
        random.Random(seed).shuffle(rows)
    wardflow.write(name, "".join(",".join(row) + "\n" for row in [header, *rows]))
    return [row[0] for row in rows]


def tables(run):
    return {path.name: path.read_text() for path in run.out.glob("*.csv")}


@pytest.mark.parametrize("workflow", WORKFLOWS)
def test_threads_the_cache_and_row_order_change_no_result(wardflow, city, workflow):
    settings = {key: str(value).format(city=city) for key, value in WORKFLOWS[workflow].items()}
    write_city(wardflow, city, "plain.csv")
    shuffled_ids = write_city(wardflow, city, "shuffled.csv", seed=1)

    cold = wardflow.run(workflow, "--threads=1", data="plain.csv", **settings)
    warm = wardflow.run(workflow, "--no-report", data="plain.csv", **settings)
    assert tables(cold) and tables(warm) == tables(cold)
    assert "byte for byte" in wardflow("verify", cold.out, "--threads=3").stdout

    shuffled = wardflow.run(workflow, "--no-report", data="shuffled.csv", **settings)
    for name, text in tables(shuffled).items():
        assert sorted(text.splitlines()) == sorted(tables(cold)[name].splitlines()), name
        ids = shuffled.table(name).get("area", [])
        if len(ids) == len(shuffled_ids) and workflow != "diffusion-transfer":
            assert ids == shuffled_ids, name


def test_a_diffusion_map_does_not_depend_on_units_or_column_order(wardflow, city):
    plain = wardflow.run("diffusion-map", "--no-report", data=city / "census.csv")
    with open(city / "census.csv") as file:
        _, *rows = csv.reader(file)
    changed = [
        [float(x) * 10 ** (j % 9 - 4) + 100 for j, x in enumerate(row[:0:-1])] for row in rows
    ]
    wardflow.write_table("changed.csv", changed)
    other = wardflow.run("diffusion-map", "--no-report", data="changed.csv")
    first, second = (run.table("eigenvectors.csv").numbers("ev1", "ev2") for run in (plain, other))
    assert second == pytest.approx(first, abs=1e-7)
