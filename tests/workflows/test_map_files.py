"""Reading and writing shapes. GDAL's own ogr2ogr makes and checks the files."""

import gzip
import json
import resource
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from reading import read, refusal, zipped


def square(x, y, side):
    return [[x, y], [x, y + side], [x + side, y + side], [x + side, y], [x, y]]


SHAPES = {
    "007": [[square(0, 50, 3), square(1, 51, 1)[::-1]]],
    "002": [[square(4, 50, 0.123456789012)], [square(6, 50, 1)]],
}


def collection(shapes=SHAPES, kind="MultiPolygon", **members):
    features = [
        {
            "geometry": {"coordinates": parts, "type": kind},
            "properties": {"code": code, "name": 'Môn "A"', "share": 0.1 + i / 8},
            "type": "Feature",
        }
        for i, (code, parts) in enumerate(shapes.items())
    ]
    return json.dumps({"type": "FeatureCollection", "features": features} | members)


def ogr2ogr(wardflow, *arguments):
    subprocess.run(["ogr2ogr", *arguments], cwd=wardflow.folder, check=True, capture_output=True)


def copied(wardflow, name, output="out.geojson", **keys):
    keys = {f"shapes__{key}": value for key, value in keys.items()}
    return wardflow.steps(
        f"shapes: {{use: read.shapes, path: {name}}}", f"{output}: shapes", **keys
    )


def features_of(path):
    return {f["properties"]["code"]: f for f in json.loads(path.read_text("utf-8"))["features"]}


@pytest.fixture
def folder(wardflow):
    wardflow.write("in.geojson", collection())
    return wardflow.folder


@pytest.mark.parametrize("name", ["in.geojson", "a.shp", "a.gpkg", "a.fgb", "a.geojsonl"])
def test_each_format_gives_the_same_shapes_and_table(wardflow, folder, name):
    if name != "in.geojson":
        ogr2ogr(
            wardflow,
            name,
            "in.geojson",
            "-lco",
            "ENCODING=UTF-8",
            "-lco",
            "COORDINATE_PRECISION=15",
        )
    features = features_of(copied(wardflow, name).out / "out.geojson")
    for code, parts in SHAPES.items():
        found = features[code]["geometry"]["coordinates"]
        assert [[sorted(ring[1:]) for ring in part] for part in found] == [
            [sorted(ring[1:]) for ring in part] for part in parts
        ]
    assert features["002"]["properties"] == {"code": "002", "name": 'Môn "A"', "share": 0.225}
    assert sorted(read(wardflow, Path(name)).data["share"]) == ["0.1", "0.225"]


def test_packed_maps_are_read(wardflow, folder):
    ogr2ogr(wardflow, "a.shp", "in.geojson")
    parts = {f"maps/{path.name}": path.read_bytes() for path in folder.glob("a.*")}
    for packed in zipped(parts), gzip.compress(collection().encode()):
        assert read(wardflow, packed, use="shapes").data["name"] == ['Môn "A"'] * 2
    del parts["maps/a.dbf"]
    assert "needs maps/a.dbf beside it" in refusal(wardflow, zipped(parts), use="shapes")


def test_a_geopackage_keeps_its_system_and_geojson_is_converted(wardflow):
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32631"}}
    wardflow.write("in.geojson", collection({"a1": [500000, 0]}, "Point", crs=crs))
    point = features_of(copied(wardflow, "in.geojson").out / "out.geojson")["a1"]["geometry"]
    assert point["coordinates"] == pytest.approx([3, 0])  # the middle of UTM zone 31
    package = sqlite3.connect(copied(wardflow, "in.geojson", "a.gpkg").out / "a.gpkg")
    assert package.execute("select srs_id, min_x from gpkg_contents").fetchall() == [(32631, 5e5)]


def named(name):
    return {"type": "name", "properties": {"name": name}}


@pytest.mark.parametrize(
    ("crs", "system"),
    [
        (named("EPSG:27700"), "British National Grid"),
        (named("urn:ogc:def:crs:EPSG:6.6:27700"), "British National Grid"),
        (named("http://www.opengis.net/def/crs/EPSG/0/27700"), "British National Grid"),
        (named("urn:ogc:def:crs,crs:EPSG::27700,crs:EPSG::5701"), "British National Grid"),
        ({"type": "EPSG", "properties": {"code": 27700}}, "British National Grid"),
        (named("urn:ogc:def:crs:ESRI::102003"), "Albers"),
        (named("urn:ogc:def:crs:OGC:1.3:CRS84"), "WGS 84"),
        (None, "WGS 84"),
    ],
)
def test_geojson_may_name_its_system_for_the_collection_or_each_geometry(wardflow, crs, system):
    whole = collection({"a1": [5, 50]}, "Point", crs=crs)
    each = collection({"a1": [5, 50]}, "Point").replace('"coo', f'"crs": {json.dumps(crs)}, "coo')
    for text in whole, each:
        wardflow.write("in.geojson", text)
        package = sqlite3.connect(copied(wardflow, "in.geojson", "a.gpkg").out / "a.gpkg")
        query = "select srs_name from gpkg_contents join gpkg_spatial_ref_sys using (srs_id)"
        assert system in package.execute(query).fetchone()[0]


@pytest.mark.parametrize(
    "crs",
    [
        named("urn:ogc:def:crs:IGNF::LAMB93"),
        named('PROJCS["a",SPHEROID["b",AUTHORITY["EPSG","4326"]]]'),
        named("EPSG:1"),
        {"type": "link", "properties": {"href": "grid.prj"}},
    ],
)
def test_a_system_that_is_not_known_must_be_given(wardflow, crs):
    text = collection({"a1": [5, 50]}, "Point", crs=crs)
    assert "set crs to its EPSG code" in refusal(wardflow, text, use="shapes")
    assert read(wardflow, text, use="shapes", crs=2154).data["code"] == ["a1"]


@pytest.mark.parametrize(
    ("options", "sql"),
    [
        (["-dim", "XYZM"], ""),
        (["-dim", "XYZ", "-a_srs", "EPSG:4258"], ""),
        (["-nlt", "MULTISURFACE"], ""),
        ([], "alter table a rename to b; create view a as select * from b"),
        ([], "update gpkg_spatial_ref_sys set definition = 'undefined'"),
    ],
)
def test_any_geopackage_gives_the_same_shapes(wardflow, folder, options, sql):
    ogr2ogr(wardflow, "a.gpkg", "in.geojson", "-nln", "a", "-lco", "SPATIAL_INDEX=NO", *options)
    package = sqlite3.connect(folder / "a.gpkg")
    package.executescript(sql)
    package.close()
    run = copied(wardflow, "a.gpkg", id="code")
    for code, feature in features_of(run.out / "out.geojson").items():
        assert feature["properties"]["name"] == 'Môn "A"'
        for part, given in zip(feature["geometry"]["coordinates"], SHAPES[code], strict=True):
            assert np.allclose(part, given, rtol=0, atol=1e-12)


def test_a_missing_system_is_noted_and_can_be_given(wardflow):
    wardflow.write("in.geojson", collection({"a1": [500000, 0]}, "Point"))
    assert "has no coordinate system" in copied(wardflow, "in.geojson").stderr
    point = features_of(copied(wardflow, "in.geojson", crs=32631).out / "out.geojson")["a1"]
    assert point["geometry"]["coordinates"] == pytest.approx([3, 0])


def test_results_are_joined_to_shapes_by_id(wardflow, folder):
    wardflow.write("data.csv", "code,fid,X,x,geom\n999,1,2,3,p\n002,1,,0.30000000000000004,q\n")
    steps = """
        data: {use: read.table, path: data.csv, id: code}
        shapes: {use: read.shapes, path: in.geojson}
    """
    outputs = "a.gpkg: {from: data, shapes: shapes}\nb.geojson: {from: data, shapes: shapes}"
    run, again = (wardflow.steps(steps, outputs) for _ in range(2))
    assert "wrote 1 area with no shape: 999" in run.stderr
    assert "left out 1 shape with no data: 007" in run.stderr
    rows = sqlite3.connect(run.out / "a.gpkg").execute("select code, X, x_2, geom from a")
    assert rows.fetchall() == [("999", 2, 3, "p"), ("002", None, 0.1 + 0.2, "q")]
    ogr2ogr(wardflow, "back.geojson", run.out / "a.gpkg")
    for path in folder / "back.geojson", run.out / "b.geojson":
        features = features_of(path)
        assert features["999"]["geometry"] is None
        assert np.allclose(features["002"]["geometry"]["coordinates"], SHAPES["002"], atol=1e-14)
    assert (run.out / "a.gpkg").read_bytes() == (again.out / "a.gpkg").read_bytes()
    wardflow.write("data.csv", "code,x\nq,1\n")
    assert "no id of the data" in wardflow.steps(steps, outputs, status=1).stderr


def test_a_layer_is_chosen_by_name(wardflow, folder):
    ogr2ogr(wardflow, "a.gpkg", "in.geojson", "-nln", "wards")
    ogr2ogr(wardflow, "-update", "a.gpkg", "in.geojson", "-nln", "one", "-limit", "1")
    assert "layer=NAME: there are" in refusal(wardflow, Path("a.gpkg"), use="shapes")
    assert read(wardflow, Path("a.gpkg"), use="shapes", layer="one").data["code"] == ["007"]


def test_features_may_differ_in_their_properties(wardflow):
    point = {"type": "Point", "coordinates": [1, 2, 3]}
    features = [
        {"type": "Feature", "id": "a", "properties": {"x": 1, "tags": [1, {}]}, "geometry": point},
        {"type": "Feature", "id": "b", "properties": {"y": 2.5, "x": None}, "geometry": None},
    ]
    text = json.dumps({"properties": {"x": 9}, "features": features}, indent=1)
    run = read(wardflow, text, use="shapes")
    assert (run.data["id"], run.data["x"], run.data["y"]) == (["a", "b"], ["1", ""], ["", "2.5"])
    assert "there is no shape for b" in run.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (collection()[:-30], "cut short"),
        (collection().replace("[6, 50]", "[x, 50]"), "coordinate"),
        (collection().replace("002", "007"), "feature 2: the id '007' is repeated"),
        (collection({"a": square(0, 0, 1)}, "LineString"), "the shapes are lines"),
        (collection(crs=named("EPSG:27700")).replace('"coo', '"crs": "a", "coo'), "different coo"),
        ('{"type": "Topology"}', "TopoJSON"),
        ('{"a":' + "[" * 100_000, "nested more than 64 deep"),
        ("id,x\na,1\n", "is not a GeoJSON"),
        (b"SQLite format 3\0" + b"?" * 2000, "data.csv"),
    ],
    ids=range(9),
)
def test_a_bad_map_is_named(wardflow, text, message):
    assert message in refusal(wardflow, text, use="shapes", id="code")


def test_a_shapefile_cut_short_or_incomplete_is_refused(wardflow, folder):
    ogr2ogr(wardflow, "a.shp", "in.geojson")
    (folder / "a.shp").write_bytes((folder / "a.shp").read_bytes()[:-40])
    assert "a.shp" in refusal(wardflow, Path("a.shp"), use="shapes")
    (folder / "a.dbf").unlink()
    assert "needs a.dbf beside it" in refusal(wardflow, Path("a.shp"), use="shapes")


def test_no_file_leads_to_another(wardflow, folder):
    shared = folder / "shared"
    shared.mkdir()
    ogr2ogr(wardflow, "shared/a.shp", "in.geojson")
    (shared / "a.dbf").rename(folder / "private.dbf")
    (shared / "a.dbf").symlink_to(folder / "private.dbf")
    source = f"<SrcDataSource>{folder}/in.geojson</SrcDataSource>"
    virtual = f'<OGRVRTDataSource><OGRVRTLayer name="in">{source}</OGRVRTLayer></OGRVRTDataSource>'
    for name in "a.vrt", "a.gpkg", "b.dbf":
        (shared / name).write_text(virtual)
    for path, status, message in [
        ("a.shp", 1, "not a link out of it"),
        ("a.vrt", 1, "is not a GeoJSON"),
        ("a.gpkg", 1, "is not a GeoJSON"),
        ("b.dbf", 1, "b.dbf"),
        (f"/vsisubfile/0,{folder}/in.geojson", 2, "outside the workflow's folder"),
    ]:
        steps = f"steps: {{s: {{use: read.shapes, path: '{path}'}}}}"
        wardflow.write("shared/w.yaml", f"wardflow: 1\n{steps}\noutputs: {{a.csv: s}}")
        assert message in wardflow.run("shared/w.yaml", status=status).stderr


def test_gdal_is_loaded_only_when_it_is_needed(wardflow, folder):
    def loads_gdal(*command):
        return "libgdal" in wardflow(*command, env=wardflow.env | {"LD_DEBUG": "files"}).stderr

    for name in "a.gpkg", "a.xlsx":
        ogr2ogr(wardflow, name, "in.geojson")
    wardflow.write("a.csv", "id,x\na,1\n")
    assert loads_gdal("inspect", "a.gpkg")
    for command in (
        ["list"],
        ["help", "write.gpkg"],
        ["check", "diffusion-map"],
        ["inspect", "a.csv"],
        ["inspect", "a.xlsx"],
    ):
        assert not loads_gdal(*command)


@pytest.mark.parametrize(
    ("path", "key", "areas"),
    [
        ("classic/columbus/columbus.shp", "POLYID", 49),
        ("classic/columbus/columbus.gpkg", "POLYID", 49),
        ("classic/baltim/baltim.shp", "STATION", 211),
        ("classic/guerry/Guerry.shp", "CODE_DE", 85),
        ("camden-2011/Camden_oa11.shp", "OA11CD", 749),
        ("trafford/oa21_boundaries.geojson", "area_code", 738),
    ],
)
def test_published_boundaries_are_read_with_their_id(wardflow, real_data, path, key, areas):
    name, ids = next(iter(read(wardflow, real_data / path, use="shapes").data.items()))
    assert (name, len(ids)) == (key, areas)


@pytest.mark.parametrize("count", [1, 51, 3000])
def test_a_geopackage_has_a_sound_index_that_follows_edits(wardflow, count):
    corners = np.random.default_rng(1).random((count, 2)) * 50
    shapes = {f"a{i}": [[square(*corner, 0.1)]] for i, corner in enumerate(corners.tolist())}
    wardflow.write("in.geojson", collection(shapes))
    path = copied(wardflow, "in.geojson", "a.gpkg").out / "a.gpkg"
    validate = [sys.executable, "-m", "osgeo_utils.samples.validate_gpkg", path]
    subprocess.run(validate, check=True)

    def indexed():
        package = sqlite3.connect(path)
        assert package.execute("select rtreecheck('rtree_a_geom')").fetchall() == [("ok",)]
        near = "select code from a, rtree_a_geom where fid = id and minx < 30 and miny < 20"
        return {code for (code,) in package.execute(near)}

    inside = {f"a{i}" for i in np.flatnonzero((corners < [30, 20]).all(axis=1))}
    assert indexed() == inside
    wardflow.write("more.geojson", collection({"new": [[square(1, 1, 1)]]}))
    ogr2ogr(wardflow, "-append", path, "more.geojson", "-nln", "a")
    assert indexed() == inside | {"new"}


def test_several_points_and_a_system_with_no_code_survive_a_geopackage(wardflow):
    points = {"a1": [[1000, 2000], [3000, 4000]], "a2": [[0, 0]]}
    wardflow.write("in.geojson", collection(points, "MultiPoint"))
    ogr2ogr(wardflow, "in.gpkg", "in.geojson", "-a_srs", "+proj=tmerc +lon_0=7 +datum=WGS84")
    path = copied(wardflow, "in.gpkg", "gpkg_out.gpkg").out / "gpkg_out.gpkg"
    ogr2ogr(wardflow, "back.geojson", path)
    back = features_of(wardflow.folder / "back.geojson")
    assert {code: f["geometry"]["coordinates"] for code, f in back.items()} == points
    turned = features_of(copied(wardflow, path.relative_to(wardflow.folder)).out / "out.geojson")
    assert turned["a2"]["geometry"]["coordinates"] == [pytest.approx([7, 0])]


def test_parquet_is_read_where_gdal_has_its_driver(wardflow, folder):
    formats = subprocess.run(["ogr2ogr", "--formats"], capture_output=True, text=True, check=True)
    if "Parquet" not in formats.stdout:
        assert "has no Parquet driver" in refusal(wardflow, b"PAR1\x15" + bytes(100) + b"PAR1")
        return
    ogr2ogr(wardflow, "a.parquet", "in.geojson", "-lco", "POLYGON_ORIENTATION=UNMODIFIED")
    assert read(wardflow, Path("a.parquet")).text == read(wardflow, Path("in.geojson")).text
    features = features_of(copied(wardflow, "a.parquet").out / "out.geojson")
    assert {code: f["geometry"]["coordinates"] for code, f in features.items()} == SHAPES


@pytest.mark.parametrize("name", ["a.gpkg", "a.geojson"])
def test_a_map_that_cannot_be_written_whole_leaves_no_output(wardflow, name):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    wardflow.write("in.geojson", collection({f"a{i}": SHAPES["007"] for i in range(3000)}))
    steps = "steps: {shapes: {use: read.shapes, path: in.geojson}}"
    wardflow.write("w.yaml", f"wardflow: 1\n{steps}\noutputs: {{{name}: shapes}}\n")
    options = ("--out", "out", "--no-cache", "--no-report")
    done = wardflow("run", "w.yaml", *options, status=1, preexec_fn=limit_file_size)
    assert f"cannot write {name}" in done.stderr
    assert not list(wardflow.folder.glob("out/*"))
