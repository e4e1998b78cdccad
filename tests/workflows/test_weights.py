"""Spatial weights, and where areas are."""

import json

import numpy as np
import pytest


def box(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]


GRID = {
    "a": [box(0, 0, 1, 1)],
    "b": [box(1, 0, 2, 1)],
    "c": [box(0, 1, 1, 2)],
    "d": [box(1, 1, 2, 2)],
}


def write_polygons(wardflow, polygons, crs="EPSG:27700"):
    features = [
        {
            "type": "Feature",
            "properties": {"id": name},
            "geometry": {"type": "Polygon", "coordinates": rings},
        }
        for name, rings in polygons.items()
    ]
    system = {"type": "name", "properties": {"name": crs}}
    wardflow.write(
        "s.geojson", json.dumps({"type": "FeatureCollection", "crs": system, "features": features})
    )
    return "s: {use: read.shapes, path: s.geojson, id: id}\n"


def links(wardflow, steps, source="w", **settings):
    table = wardflow.steps(steps, f"w.csv: {source}", **settings).table("w.csv")
    pairs = map("".join, zip(table["from"], table["to"], strict=True))
    return dict(zip(pairs, table.numbers("weight").tolist(), strict=True))


def touching(wardflow, polygons, keys="", **options):
    steps = write_polygons(wardflow, polygons, **options)
    return set(links(wardflow, steps + f"w: {{use: weights.contiguity, shapes: s, {keys}}}"))


def reading(wardflow, name, text, keys=""):
    wardflow.write(name, text)
    return f"r: {{use: read.weights, path: {name}, {keys}}}\n"


def test_a_grid_has_four_rook_and_two_bishop_pairs(wardflow):
    assert touching(wardflow, GRID, "rule: rook") == {"ab", "ac", "bd", "cd"}
    assert touching(wardflow, GRID, "rule: bishop") == {"ad", "bc"}
    assert len(touching(wardflow, GRID)) == 6


def test_bricks_touch_without_sharing_a_vertex(wardflow):
    wall = {"a": [box(0, 0, 2, 1)], "b": [box(2, 0, 4, 1)], "c": [box(1, 1, 3, 2)]}
    assert touching(wardflow, wall, "rule: rook") == {"ab", "ac", "bc"}


def test_a_tip_on_a_side_is_no_shared_length_but_an_overlap_is(wardflow):
    shapes = {
        "a": [box(0, 0, 2, 1)],
        "b": [[(1, 1), (2, 2), (0, 2), (1, 1)]],
        "c": [box(1.9, -1, 3, 0.5)],
    }
    assert touching(wardflow, shapes, "rule: bishop") == {"ab"}
    assert touching(wardflow, shapes, "rule: rook") == {"ac"}


def test_a_hole_touches_what_fills_it_and_rings_are_not_joined(wardflow):
    shapes = {
        "a": [box(0, 0, 9, 9), box(4, 4, 8, 8)],
        "b": [box(4, 4, 8, 8)],
        "c": [box(1, 1.5, 2, 2.5)],
    }
    assert touching(wardflow, shapes) == {"ab"}


def test_snap_closes_gaps_and_keeps_corners_as_corners(wardflow):
    apart = {k: [box(r[0][0], r[0][1], r[2][0] - 0.01, r[2][1] - 0.01)] for k, (r,) in GRID.items()}
    assert touching(wardflow, apart) == set()
    assert touching(wardflow, apart, "snap: 0.05, rule: rook") == {"ab", "ac", "bd", "cd"}
    assert touching(wardflow, apart, "snap: 0.05, rule: bishop") == {"ad", "bc"}


def test_snap_is_in_metres_on_degrees(wardflow):
    # 0.0001 degrees of longitude are 5.6 m at 60 north.
    pair = {"a": [box(0, 60, 0.01, 60.01)], "b": [box(0.0101, 60, 0.02, 60.01)]}
    assert touching(wardflow, pair, "snap: 6", crs="OGC:CRS84") == {"ab"}
    assert touching(wardflow, pair, "snap: 5", crs="OGC:CRS84") == set()


def test_edge_areas_are_those_with_exposed_boundary(wardflow):
    cells = {f"c{x}{y}": [box(x, y, x + 1, y + 1)] for x in range(3) for y in range(3)}
    steps = write_polygons(wardflow, cells) + "e: {use: weights.edge, shapes: s}"
    edge = wardflow.steps(steps, "e.csv: e").table("e.csv")
    assert edge.numbers("exposed").tolist() == [0.5, 0.25, 0.5, 0.25, 0, 0.25, 0.5, 0.25, 0.5]
    assert [i for i, e in zip(edge["id"], edge["edge"], strict=True) if e == "interior"] == ["c11"]


PATH = "from,to\na,b\nb,c\nc,d\n"


def test_higher_orders_go_by_the_shortest_route(wardflow):
    steps = (
        reading(wardflow, "p.csv", PATH + "a,c\n") + "w: {use: weights.order, graph: r, order: 2}"
    )
    assert set(links(wardflow, steps)) == {"ad", "bd"}
    assert len(links(wardflow, steps, w__cumulative="true")) == 6


def test_paths_add_costs_through_nodes_that_are_not_areas(wardflow, city):
    wardflow.write("d.csv", "id,x\nM0001,1\nM0002,1\nM0003,1\nM0004,1\n")
    roads = (city.parent / "spatial" / "roads.csv").read_text()
    steps = reading(wardflow, "r.csv", roads, "weight: minutes") + (
        "d: {use: read.table, path: d.csv}\nw: {use: weights.paths, graph: r, data: d, within: 8.5}"
    )
    costs = {
        "M0001M0002": 4,
        "M0001M0003": 7.5,
        "M0002M0003": 3.5,
        "M0002M0004": 8.5,
        "M0003M0004": 5,
    }
    assert links(wardflow, steps, "w.costs") == costs
    assert links(wardflow, steps) == pytest.approx({k: 1 / v for k, v in costs.items()})


def test_flows_in_both_directions_need_a_rule(wardflow):
    steps = reading(wardflow, "f.csv", "home,work,n\na,b,3\nb,a,5\na,a,9\n", "weight: n")
    assert "two weights, 3 and 5" in wardflow.steps(steps, "w.csv: r", status=1).stderr
    assert links(wardflow, steps, "r", r__repeated="sum") == {"ab": 8}
    assert links(wardflow, steps, "r", r__directed="true") == {"ab": 3, "ba": 5}


def test_standardisations(wardflow):
    steps = reading(wardflow, "p.csv", "from,to,weight\na,b,1\nb,c,3\n")
    steps += "w: {use: weights.standardise, graph: r}"
    assert links(wardflow, steps) == {"ab": 1, "ba": 0.25, "bc": 0.75, "cb": 1}
    assert links(wardflow, steps, w__style="binary") == {"ab": 1, "bc": 1}
    assert links(wardflow, steps, w__style="symmetric") == pytest.approx(
        {"ab": 0.5, "bc": 0.75**0.5}
    )


ISLAND = "id,x,y\na,0,0\nb,1000,0\nc,2000,0\nd,3000,0\ne,9000,0\n"


def test_an_area_in_no_pair_is_an_island_with_a_policy(wardflow):
    wardflow.write("d.csv", ISLAND)
    steps = reading(wardflow, "p.csv", PATH, "data: d") + (
        "d: {use: read.table, path: d.csv}\n"
        "at: {use: points.locate, data: d, coordinates: [x, y]}\n"
        "apart: {use: distance.geodesic, shapes: at}\n"
        "w: {use: weights.standardise, graph: r, style: none, distance: apart}\n"
        "s: {use: weights.summary, graph: w}\n"
        "l: {use: weights.lag, graph: r, data: d}"
    )
    run = wardflow.steps(steps, "s.csv: s\nl.csv: l")
    assert "1 island with no neighbours (e)" in run.stderr
    assert run.table("s.csv").numbers("value").tolist() == [5, 3, 0, 1, 2, 0, 1.2, 2]
    assert run.table("l.csv")["x_lag"] == ["1000", "1000", "2000", "2000", ""]
    assert "de" in links(wardflow, steps, w__islands="nearest")
    assert wardflow.steps(steps, "s.csv: s", w__islands="drop").table("s.csv")["value"][0] == "4"
    assert "(e)" in wardflow.steps(steps, "s.csv: s", w__islands="stop", status=1).stderr


def test_what_does_not_match_is_listed(wardflow):
    wardflow.write("d.csv", ISLAND)
    steps = reading(wardflow, "p.csv", PATH + "d,typo\n", "data: d") + (
        "d: {use: read.table, path: d.csv}\nw: {use: weights.match, graph: r, data: d}"
    )
    assert "1 area of the data: e" in wardflow.steps(steps, "w.csv: w", status=1).stderr
    run = wardflow.steps(steps, "d.csv: w.data", w__unmatched="drop")
    assert run.table("d.csv")["id"] == list("abcd")
    assert "with no data: typo" in run.stderr


def test_gal_and_gwt_are_written_as_they_are_read(wardflow):
    gal, gwt = "0 3 areas code\n01 1\n02\n02 1\n01\n03 0\n\n", "0 2 areas code\na b 0.1\nb a 2\n"
    for name, text in ("w.gal", gal), ("w.gwt", gwt):
        run = wardflow.steps(reading(wardflow, name, text, "values: keep"), f"{name}: r")
        assert (run.out / name).read_text() == text


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nb,c\nc,d\n",
        '"";"i";"j"\r\n"1";"a";"b"\r\n"2";"c";"b"\r\n"3";"c";"d"\r\n',
        "i j\na  b\nb c\n\nc d\nb a",
    ],
)
def test_pairs_are_read_in_their_common_forms(wardflow, text):
    assert links(wardflow, reading(wardflow, "p.csv", text), "r") == {"ab": 1, "bc": 1, "cd": 1}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.csv", "from;to;weight\na;b;1,5\nb;c;1.250\nc;d;0,25\n"),
        ("p.csv", 'from,to,weight\na,b,1.5\nb,c,"1,250"\nc,d,0.25\n'),
        ("p.csv", "Ends,,Flow\nfrom,to,weight\na,b,1.5\nb,c,1250\nc,d,0.25\n"),
        ("p.gwt", "4\na b 1,5\nb  c   1250\nc d 0,25\n"),
    ],
)
def test_weights_may_be_written_as_in_any_table(wardflow, name, text):
    steps = reading(wardflow, name, text, "values: keep")
    assert links(wardflow, steps, "r") == {"ab": 1.5, "bc": 1250, "cd": 0.25}


def test_a_weight_that_reads_two_ways_needs_its_decimal_mark(wardflow):
    steps = reading(wardflow, "p.csv", "from;to;weight\na;b;1,234\nb;c;2\n")
    assert "decimal=comma" in wardflow.steps(steps, "w.csv: r", status=1).stderr
    assert links(wardflow, steps, "r", r__decimal="comma") == {"ab": 1.234, "bc": 2}
    assert links(wardflow, steps, "r", r__decimal="point") == {"ab": 1234, "bc": 2}


def test_distances_in_a_gwt_file_are_not_taken_for_weights(wardflow):
    steps = reading(wardflow, "d.gwt", "3\na b 120\nb a 120\nb c 480\nc b 480\n")
    assert "or distances" in wardflow.steps(steps, "w.csv: r", status=1).stderr
    assert links(wardflow, steps, "r", r__values="ignore") == {"ab": 1, "bc": 1}
    shares = reading(wardflow, "s.gwt", "3\na b 1\nb a 0.2\nb c 0.8\nc b 1\n")
    assert links(wardflow, shares, "r") == {"ab": 1, "ba": 0.2, "bc": 0.8, "cb": 1}


def test_with_no_map_the_error_names_each_way_to_give_one(wardflow):
    data = wardflow.write("d.csv", ISLAND)
    done = wardflow.run("regions", data=data, count=2, units="as_given", status=1)
    assert all(f"{name} to " in done.stderr for name in ("boundaries", "neighbours", "coordinates"))
    pairs = wardflow.write("p.csv", PATH)
    done = wardflow.run(
        "regions", data=data, count=2, neighbours=pairs, islands="nearest", status=1
    )
    assert "nearest needs a distance" in done.stderr


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("w.gal", "2\na 1\nb c\n", "w.gal:3: 'a' should have 1 neighbour"),
        ("w.gal", "3\na 1\nb\nb 1\na\n", "promises 3 areas, but there are 2"),
        ("w.gal", "1\na 1\nb\n", "'b' is a neighbour, but has no entry"),
        ("w.gal", "2\na 1\nb\na 1\nb\n", "w.gal:4: 'a' is listed twice"),
        ("w.gwt", "a b 1\n", "w.gwt:1: the first line should be"),
        ("w.gwt", "2\na b -1\n", "w.gwt:2: the weight '-1'"),
        ("w.gwt", '0 3 map area\na b 1.5\nb a "\nc a 1e-3\n', "w.gwt:3: "),
        ("w.csv", "i,j\na,b\nc\n", "w.csv:3: a link needs two ids"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(wardflow, name, text, message):
    assert message in wardflow.steps(reading(wardflow, name, text), "o.csv: r", status=1).stderr


def apart(wardflow, header, rows, **settings):
    wardflow.write_table("d.csv", rows, header.split(","))
    steps = f"""
        d: {{use: read.table, path: d.csv}}
        at: {{use: points.locate, data: d, coordinates: [{header}]}}
        apart: {{use: distance.geodesic, shapes: at}}
        near: {{use: kernel.inverse, distance: apart}}
        w: {{use: threshold.top_k, similarity: near, k: 1}}
    """
    run = wardflow.steps(steps, "w.csv: w", **settings)
    return run.stderr if run.returncode else 1 / run.table("w.csv").numbers("weight")[0]


def test_degrees_give_geodesic_metres(wardflow):
    # Flinders Peak to Buninyong, the standard check of Vincenty's formula.
    ends = np.array([[144.42486789, -37.95103342], [143.92649553, -37.65282114]])
    assert apart(wardflow, "lon,lat", ends) == pytest.approx(54972.271, abs=0.01)
    assert apart(wardflow, "Latitude,Longitude", ends[:, ::-1]) == pytest.approx(
        54972.271, abs=0.01
    )
    across = apart(wardflow, "lon,lat", [[179.5, 0], [-179.5, 0]], apart__earth="sphere")
    assert across == pytest.approx(6371008.8 * np.pi / 180)


def test_degrees_are_never_taken_as_metres(wardflow):
    bristol = [[-2.58, 51.45], [-2.59, 51.45]]
    assert "look like degrees" in apart(wardflow, "x,y", bristol, status=1)
    assert apart(wardflow, "x,y", bristol, at__system="degrees") == pytest.approx(695.1, abs=0.1)
    assert "cannot be taken as a plane" in apart(
        wardflow, "lon,lat", bristol, at__system="plane", status=1
    )
    assert "not a longitude" in apart(wardflow, "lon,lat", [[358000, 172000], [0, 0]], status=1)


def test_a_centroid_allows_for_holes(wardflow):
    steps = write_polygons(wardflow, {"a": [box(0, 0, 4, 4), box(1, 1, 2, 2)]})
    at = wardflow.steps(steps + "p: {use: points.locate, shapes: s}", "p.csv: p.coordinates")
    assert at.table("p.csv").numbers("x", "y")[0] == pytest.approx([(16 * 2 - 1.5) / 15] * 2)


@pytest.mark.parametrize(
    ("shapes", "key", "gal", "rule"),
    [
        ("columbus/columbus.shp", "POLYID", "columbus/columbus.gal", "queen"),
        ("sids2/sids2.shp", "FIPSNO", "sids2/sids2.gal", "rook"),
    ],
)
def test_contiguity_gives_the_published_neighbours(wardflow, real_data, shapes, key, gal, rule):
    steps = f"""
        s: {{use: read.shapes, path: unset, id: {key}}}
        w: {{use: weights.contiguity, shapes: s, rule: {rule}}}
        r: {{use: read.weights, path: unset}}
    """
    paths = {"s__path": real_data / "classic" / shapes, "r__path": real_data / "classic" / gal}
    run = wardflow.steps(steps, "w.csv: w\nr.csv: r", **paths)
    assert run.table("w.csv") == run.table("r.csv")


def test_columns_of_pairs_are_found_by_name_and_others_are_noted(wardflow):
    assert links(
        wardflow, reading(wardflow, "p.csv", "Weight,To,From\n3,b,a\n", "directed: true"), "r"
    ) == {"ab": 3}
    run = wardflow.steps(reading(wardflow, "p.csv", "i,j,trips\na,b,3\n"), "w.csv: r")
    assert "to use another column (trips)" in run.stderr


@pytest.mark.parametrize("degrees", [13, 14, 120])
def test_short_and_long_arcs_are_exact_on_the_sphere(wardflow, degrees):
    metres = apart(wardflow, "lon,lat", [[0, 0], [degrees, 0]], apart__earth="sphere")
    assert metres == pytest.approx(6371008.8 * np.radians(degrees), rel=1e-14)
