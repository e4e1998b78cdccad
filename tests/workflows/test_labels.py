"""A labels table gives variables readable names in the outputs, and changes no result."""

import zipfile

import pytest

LABELS = {"students": "Full-time students", "owned": "Owns <outright>, or with a loan"}


@pytest.fixture
def labels(wardflow):
    rows = "".join(f'{name},"{label}"\n' for name, label in LABELS.items())
    return wardflow.write("labels.csv", "variable,label\n" + rows)


def labelled(table):
    return {name: label for name, label in zip(table["variable"], table["label"]) if label}


@pytest.mark.parametrize(
    ("workflow", "settings"),
    [("oac", {"clusters": 3, "starts": 2}), ("ons-wards", {}), ("ons-districts", {})],
)
def test_labels_reach_the_profiles_through_percentages(wardflow, city, labels, workflow, settings):
    given = {"data": city / "census.csv", "denominators": city / "denominators.csv"} | settings
    run = wardflow.run(workflow, "--no-report", labels=labels, **given)
    assert labelled(run.table("profiles.csv")) == LABELS
    plain = wardflow.run(workflow, "--no-report", **given)
    assert run.table("classes.csv") == plain.table("classes.csv")


def test_a_saved_classification_takes_labels(wardflow, city, labels):
    data, totals = city / "census.csv", city / "denominators.csv"
    fitted = wardflow.run("oac", "--no-report", data=data, denominators=totals, clusters=3)
    run = wardflow.run("classify", data=data, model=fitted.out / "model.json", labels=labels)
    assert labelled(run.table("profiles.csv")) == LABELS
    page = (run.out / "report.html").read_text()
    assert "Full-time students" in page
    assert "<outright>" not in page


def test_edited_labels_are_not_served_from_the_cache(wardflow, city, labels):
    given = {"data": city / "census.csv", "labels": labels}
    first = wardflow.run("diffusion-map", "--no-report", **given)
    assert labelled(first.table("correlations.csv")) == LABELS
    labels.write_text("variable,label\nstudents,Learners\n")
    second = wardflow.run("diffusion-map", "--no-report", **given)
    assert labelled(second.table("correlations.csv")) == {"students": "Learners"}


def test_columns_are_headed_by_labels_only_on_request(wardflow, labels):
    wardflow.write("data.csv", "id,students,other\na,1,2\nb,3,5\n")
    run = wardflow.steps(
        "census: {use: read.table, path: data.csv, labels: labels.csv}",
        """
        names.csv: census
        labels.csv: {from: census, headings: labels}
        book.xlsx: census
        """,
    )
    assert list(run.table("names.csv")) == ["id", "students", "other"]
    assert list(run.table("labels.csv")) == ["id", "Full-time students", "other"]
    with zipfile.ZipFile(run.out / "book.xlsx") as book:
        assert any(b"Full-time students" in book.read(part) for part in book.namelist())
