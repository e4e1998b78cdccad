"""The shipped classifications, and assigning areas to what they saved."""

import numpy as np
import pytest
from conftest import Table
from scipy.cluster.hierarchy import linkage

LEVELS = ["supergroup", "group", "subgroup"]


@pytest.fixture
def fit(wardflow, city):
    def run(workflow, *options, **settings):
        given = {"data": city / "census.csv", "denominators": city / "denominators.csv"}
        return wardflow.run(workflow, *(options or ["--no-report"]), **given | settings)

    return run


@pytest.fixture
def percentages(city):
    census, totals = Table(city / "census.csv"), Table(city / "denominators.csv")
    return 100 * census.numbers(*totals["variable"]) / census.numbers(*totals["denominator"])


def unit_range(x):
    return (x - x.min(0)) / np.ptp(x, axis=0)


def interdecile(x):
    low, middle, high = np.percentile(x, [10, 50, 90], axis=0)
    return (x - middle) / (high - low)


@pytest.mark.parametrize(
    ("workflow", "settings", "counts", "scale"),
    [
        ("ons-wards", {"initial": 100}, [9, 17, 26], unit_range),
        ("ons-districts", {}, [8, 13, 24], interdecile),
        ("oac", {"starts": 5}, [8, 24, 72], lambda x: unit_range(np.arcsinh(x))),
    ],
)
def test_each_recipe_and_its_saved_model(
    wardflow, city, fit, percentages, workflow, settings, counts, scale
):
    run = fit(workflow, **settings)
    classes = run.table("classes.csv")
    assert list(classes)[:5] == ["area", *LEVELS, "distance"]
    assert [len(set(classes[level])) for level in LEVELS] == counts
    x, code = scale(percentages), np.array(classes["subgroup"])
    centres = np.array([x[code == own].mean(0) for own in code])
    np.testing.assert_allclose(
        classes.numbers("distance"), np.linalg.norm(x - centres, axis=1), 0, 1e-9
    )
    first = percentages[np.array(classes["supergroup"]) == "1"].mean(0)
    np.testing.assert_allclose(run.table("profiles.csv").numbers("mean")[: len(first)], first)

    again = wardflow.run(
        "classify", "--no-report", data=city / "census.csv", model=run.out / "model.json"
    )
    assert again.table("classes.csv") == classes
    assert again.table("profiles.csv") == run.table("profiles.csv")
    assert "outside" not in again.stderr


def test_with_few_areas_ward_starts_from_the_areas(fit, percentages):
    heights = fit("ons-wards").table("schedule.csv").numbers("height")
    np.testing.assert_allclose(heights, linkage(unit_range(percentages), "ward")[:, 2], 1e-9)


def test_the_schedule_of_small_classes_is_weighted_by_size(fit, percentages):
    run = fit("ons-wards", initial=50)
    within = float((run.stdout + run.stderr).partition("sum of squares ")[2].split()[0])
    schedule = run.table("schedule.csv")
    assert schedule.numbers("clusters").tolist() == list(range(49, 0, -1))
    total = unit_range(percentages).var(0).sum() * len(percentages)
    assert within + schedule.numbers("cumulative")[-1] == pytest.approx(total, rel=1e-7)


def test_unused_levels_are_left_out(fit):
    assert list(fit("oac", clusters=4, starts=2).table("classes.csv"))[1:3] == [
        "supergroup",
        "distance",
    ]


def test_a_sample_is_classified_and_the_rest_allocated(fit):
    run = fit("ons-districts", sample=200, levels="3,6")
    assert len(run.table("schedule.csv")["clusters"]) == 199
    classes = run.table("classes.csv")
    assert len(classes["area"]) == 812
    assert np.all(classes.numbers("distance") <= classes.numbers("second_distance"))


def test_a_rerun_takes_the_codes_and_names_of_the_first(wardflow, fit):
    names = wardflow.write("names.csv", "class,code,name\n1,3,Suburbs\n3,1,Students\n")
    first = fit("oac", clusters="3,2", names=names)
    second = fit("oac", clusters="3,2", seed=2, align=first.out / "classes.csv")
    for column in ("group", "supergroup_name"):
        assert second.table("classes.csv")[column] == first.table("classes.csv")[column]
    assert second.table("agreement.csv")["adjusted_rand"] == ["1", "1"]
    assert "Students" in (second.out / "model.json").read_text()


def test_a_new_census_needs_every_variable_under_some_name(wardflow, city, fit):
    run = fit("oac", clusters=4, starts=5, screen=0.9, keep="owned")
    assert "dropped" in run.table("variables.csv")["decision"]
    text = (city / "census.csv").read_text().replace(",owned,", ",owner_occupied,")
    given = {"data": wardflow.write("new.csv", text), "model": run.out / "model.json"}
    assert "'owned'" in wardflow.run("classify", status=1, **given).stderr
    crosswalk = wardflow.write("crosswalk.csv", "new,old\nowner_occupied,owned\n")
    again = wardflow.run("classify", "--no-report", crosswalk=crosswalk, **given)
    assert again.table("classes.csv") == run.table("classes.csv")


def test_mistakes_get_a_message_that_names_the_cause(wardflow, city, fit):
    assert "levels must increase" in fit("ons-wards", levels="9,9,26", status=2).stderr
    assert "4 levels" in fit("oac", clusters="2,2,2,2", status=2).stderr
    assert "900 classes from 812 distinct areas" in fit("oac", clusters=900, status=1).stderr
    totals = wardflow.write("totals.csv", "variable,denominator\nowned,dwellings\n")
    assert "'dwellings'" in fit("oac", denominators=totals, status=1).stderr
    assert "counts" in wardflow.run("oac", data=city / "census.csv", status=1).stderr


@pytest.mark.parametrize(
    ("workflow", "settings"), [("ons-wards", {}), ("oac", {"starts": 3, "reruns": 2})]
)
def test_the_report_and_the_map(city, fit, workflow, settings):
    run = fit(workflow, "--quiet", boundaries=city / "boundaries.geojson", similar=2, **settings)
    assert (run.out / "classes.png").read_bytes().startswith(b"\x89PNG")
    report = (run.out / "report.html").read_text()
    assert "How many classes" in report
    assert run.table("portraits.csv")["portrait"][0] in report
    assert len(run.table("similar.csv")["similar2"]) == 812


def test_diffusion_coordinates_find_the_planted_students(wardflow, city):
    classes = wardflow.run(city.parent / "diffusion-classes.yaml").table("classes.csv")
    code = np.array(classes["class"])
    planted = Table(city / "areas.csv").numbers("planted_students")
    assert np.sum(planted > 0.6) > 10
    assert set(code[planted > 0.6]).isdisjoint(code[planted < 0.1])


def test_the_rerun_of_the_2011_classification_reports_its_agreement(wardflow, city, real_data):
    data = real_data / "oac-2011" / "leicester_60_variables.csv"
    run = wardflow.run(city.parent / "oac-2011" / "leicester.yaml", data=data)
    same = np.mean(np.array(run.table("classes.csv")["supergroup"]) == Table(data)["supgrpcode"])
    assert run.table("agreement.csv").numbers("agreement")[0] == pytest.approx(same)
    assert same > 2 / 7
