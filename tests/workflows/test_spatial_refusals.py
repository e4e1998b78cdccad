"""Input that spatial steps and steps on classes must refuse, with its cause."""

import json

import numpy as np
import pytest

STEPS = """\
t: {use: read.table, path: t.csv, id: id}
p: {use: points.locate, data: t, coordinates: [x, y]}
"""


def run(wardflow, lines, result="s", status=1, areas=12):
    rows = [
        f"a{i},{i * 37 % 11},{i * 5},{i * i % 7},{i + 1}e200,{i // 6 + 0.1},"
        f"{i // 6 + 1},{i // 3 + 1},{'T' * (i > 2)},{'ab'[i % 2]}"
        for i in range(areas)
    ]
    wardflow.write("t.csv", "\n".join(["id,x,y,v,huge,rate,top,low,gappy,distance", *rows]) + "\n")
    return wardflow.steps(STEPS + lines, f"s.csv: {result}", status=status)


def classes(columns):
    return f"c: {{use: classes.from_table, data: t, columns: [{columns}]}}\n"


def chosen(columns):
    return f"d: {{use: table.select, data: t, columns: [{columns}]}}\n"


@pytest.mark.parametrize(
    ("before", "step", "message"),
    [
        (classes("gappy, low"), "classes.align, classes: c, to: t", "'a0' has a low but no gappy"),
        (classes("top, top"), "classes.titles, classes: c", "'top' is listed twice"),
        ("", "compare.classes, a: t, b: t, a_columns: [top, top]", "'top' of a is listed twice"),
        (
            classes("distance") + chosen("v"),
            "classes.diagnose, data: d, classes: c",
            "a level cannot be called 'distance'",
        ),
        (
            classes("top") + chosen("huge"),
            "classes.silhouette, data: d, classes: c",
            "too large to square",
        ),
        (
            "",
            "regression.ols, data: t, y: rate, x: v, effects: top",
            "the fixed effects of top leave nothing of 'rate' to explain",
        ),
        ("", "regression.ols, data: t, y: huge, x: v", "'huge' is too large"),
        ("", "regression.gwr, points: p, y: v, x: huge", "'huge' is too large"),
        ("", "interpolation.idw, points: p, variable: huge", "'huge' is 1e+200 at 'a0'"),
        ("", "interpolation.variogram, points: p, variable: huge", "'huge' is 1e+200 at 'a0'"),
        ("", "points.locate, data: t, coordinates: [huge, y]", "'a0' is at 1e+200, 0"),
    ],
)
def test_the_cause_is_named(wardflow, before, step, message):
    assert message in run(wardflow, f"{before}s: {{use: {step}}}").stderr


def test_one_column_cannot_be_both_coordinates(wardflow):
    step = "s: {use: points.locate, data: t, coordinates: [x, x]}"
    assert "both coordinates are 'x'" in run(wardflow, step, status=2).stderr


def test_a_name_is_not_given_to_classes_of_two_levels(wardflow):
    wardflow.write("n.csv", "class,name\n1,Suburbs\n")
    steps = (
        "n: {use: read.table, path: n.csv, id: class}\ns: {use: classes.name, classes: c, names: n}"
    )
    assert "both a top and a low" in run(wardflow, classes("top, low") + steps).stderr


def test_an_aicc_that_is_not_defined_is_blank(wardflow):
    step = "s: {use: regression.ols, data: t, y: v, x: y}"
    summary = run(wardflow, step, "s.summary", status=0, areas=4).table("s.csv")
    assert np.isnan(summary.numbers("value")[summary["measure"].index("aicc")])


@pytest.mark.parametrize(("code", "status"), [(27700, 0), (3857, 1)])
def test_places_must_be_in_the_system_of_the_data(wardflow, code, status):
    features = [
        {
            "type": "Feature",
            "properties": {"id": f"a{i}", "v": i},
            "geometry": {"type": "Point", "coordinates": [1000 * i, 0]},
        }
        for i in range(3)
    ]
    wardflow.write("s.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    done = wardflow.steps(
        f"""
        p: {{use: read.shapes, path: s.geojson, id: id, crs: 27700}}
        q: {{use: read.shapes, path: s.geojson, id: id, crs: {code}}}
        s: {{use: interpolation.idw, points: p, at: q, variable: v}}
        """,
        "s.csv: s",
        status=status,
    )
    assert ("different coordinate systems" in done.stderr) == bool(status)
