"""Figures, judged by their pixels."""

import base64
import colorsys
import json
import re
import shutil
import struct
import subprocess
import xml.etree.ElementTree as ET
import zlib

import numpy as np
import pytest
from scipy import ndimage

RED, BLUE, WHITE, GREY, GREEN = 0xB2182B, 0x2166AC, 0xF7F7F7, 0xB3B3B3, 0x00FF00
FIRST, SECOND, PALEST, DARKEST = 0x0072B2, 0xE69F00, 0xEDF8B1, 0x0C2C84


def pixels(path):
    """A PNG file's colours as 0xRRGGBB."""
    data, chunks = path.read_bytes()[8:], {}
    while data:
        (size,) = struct.unpack(">I", data[:4])
        assert struct.pack(">I", zlib.crc32(data[4 : 8 + size])) == data[8 + size : 12 + size]
        chunks[data[4:8]], data = data[8 : 8 + size], data[12 + size :]
    width, height = struct.unpack(">II", chunks[b"IHDR"][:8])
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, -1)
    assert set(rows[:, 0]) == {2}, "only the Up filter is decoded here"
    return rows[:, 1:].cumsum(0, dtype=np.uint8).reshape(height, width, -1)[..., :3] @ [
        1 << 16,
        1 << 8,
        1,
    ]


def patch(image, colour):
    """The largest run of one colour, leaving out legends: its x, y, width, height and area."""
    labels, count = ndimage.label(image == colour)
    assert count, f"nothing is #{colour:06x}"
    y, x = np.nonzero(labels == 1 + np.bincount(labels.ravel())[1:].argmax())
    return {"x": x.mean(), "y": y.mean(), "width": np.ptp(x), "height": np.ptp(y), "area": len(x)}


def square(x, y, side=1.0):
    return [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]


def write_shapes(wardflow, polygons, name="shapes.geojson"):
    features = [
        {
            "type": "Feature",
            "properties": {"id": key},
            "geometry": {"type": "MultiPolygon", "coordinates": parts},
        }
        for key, parts in polygons.items()
    ]
    wardflow.write(name, json.dumps({"type": "FeatureCollection", "features": features}))


def in_a_row(wardflow, ids):
    write_shapes(wardflow, {key: [[square(i, 0)]] for i, key in enumerate(ids)})


def draw(wardflow, use, table, keys="", *options, more="", status=0):
    wardflow.write("data.csv", table)
    steps = f"data: {{use: read.table, path: data.csv, id: id}}\n{more}\n"
    if use == "map" and "coordinates" not in keys:
        steps += "shapes: {use: read.shapes, path: shapes.geojson, id: id}\n"
        keys = f"shapes: shapes, {keys}"
    steps += f"it: {{use: figure.{use}, data: data, {keys}}}"
    run = wardflow.steps(steps, "it.png: it\nit.svg: it\nit.pdf: it", *options, status=status)
    run.image = pixels(run.out / "it.png") if status == 0 else None
    return run


def test_a_map_matches_by_id_and_runs_from_red_through_white_to_blue(wardflow):
    in_a_row(wardflow, "cab")
    image = draw(wardflow, "map", "id,v\nb,2\nc,-2\na,0\n").image
    red, white, blue = (patch(image, colour)["x"] for colour in (RED, WHITE, BLUE))
    assert red < white < blue
    assert white - red == pytest.approx(blue - white, abs=2)


def test_areas_without_data_are_grey_and_both_kinds_of_mismatch_are_counted(wardflow):
    in_a_row(wardflow, "abc")
    run = draw(wardflow, "map", "id,v\na,-1\nc,1\ny,0\nz,0\n")
    assert patch(run.image, GREY)["area"] == pytest.approx(patch(run.image, RED)["area"], rel=0.02)
    assert "drew in grey 1 area with no data: b" in run.stderr
    assert "could not draw 2 areas with no boundary: y, z" in run.stderr


@pytest.mark.parametrize(("with_data", "shown"), [(10, True), (2, False)])
def test_the_map_fits_its_data_unless_few_shapes_lack_any(wardflow, with_data, shown):
    in_a_row(wardflow, "abcdefghijk")
    table = "id,v\n" + "".join(f"{key},x\n" for key in "abcdefghij"[:with_data])
    image = draw(wardflow, "map", table).image
    share = (image[:-100] == GREY).sum() / (image[:-100] == FIRST).sum() * with_data
    assert share == pytest.approx(1 if shown else 0, abs=0.05)


def test_holes_are_left_open_and_every_part_is_filled(wardflow):
    ring = [square(0, 0, 3), square(1, 1)]
    write_shapes(wardflow, {"a": [[square(1, 1)], [square(4, 0, 2)]], "b": [ring]})
    image = draw(wardflow, "map", "id,v\na,-1\nb,1\n").image
    assert (image == RED).sum() / (image == BLUE).sum() == pytest.approx(5 / 8, rel=0.03)


@pytest.mark.parametrize("longitude", [10, 179.5])
def test_a_degree_square_at_sixty_north_is_half_as_wide_as_tall(wardflow, longitude):
    ring = [[(x + 180) % 360 - 180, y] for x, y in square(longitude, 59.5)]
    write_shapes(wardflow, {"a": [[ring]]})
    shape = patch(draw(wardflow, "map", "id,v\na,x\n").image, FIRST)
    assert shape["area"] / shape["height"] ** 2 == pytest.approx(0.5, rel=0.02)


def test_the_scale_bar_is_true(wardflow):
    in_a_row(wardflow, "a")  # 111.2 km a side, so the bar is 20 km
    image = draw(wardflow, "map", "id,v\na,x\n").image
    ratio = patch(image, 0x222222)["width"] / patch(image, FIRST)["width"]
    assert ratio == pytest.approx(20 / 111.2, rel=0.02)


@pytest.mark.parametrize(("breaks", "ratio"), [("quantile", 1), ("equal", 3)])
def test_breaks_share_out_the_areas_or_the_range(wardflow, breaks, ratio):
    in_a_row(wardflow, "abcd")
    image = draw(
        wardflow, "map", "id,v\na,1\nb,2\nc,3\nd,100\n", f"steps: 2, breaks: {breaks}"
    ).image
    top = image[: round(patch(image, PALEST)["y"])]
    assert (top == PALEST).sum() / (top == DARKEST).sum() == pytest.approx(ratio, rel=0.02)


def test_a_large_tie_leaves_the_other_steps_to_the_rest(wardflow):
    in_a_row(wardflow, "abcdefgh")
    table = "id,v\n" + "".join(
        f"{key},{v}\n" for key, v in zip("abcdefgh", "00000012", strict=True)
    )
    image = draw(wardflow, "map", table, "steps: 3").image
    top = image[: round(patch(image, PALEST)["y"])]
    assert (top == PALEST).sum() / (top == DARKEST).sum() == pytest.approx(6, rel=0.03)


def test_a_larger_areas_value_fills_its_members_with_a_fixed_colour(wardflow):
    in_a_row(wardflow, "abc")
    wardflow.write("lookup.csv", "id,ward\na,W2\nb,W1\nc,W2\n")
    image = draw(
        wardflow,
        "map",
        "id,v\nW1,LL\nW2,HH\n",
        'lookup: lookup, by: ward, colours: ["HH=#00ff00", "LL=#b2182b"]',
        more="lookup: {use: read.table, path: lookup.csv, id: id}",
    ).image
    assert (image == GREEN).sum() / (image == RED).sum() == pytest.approx(2, rel=0.02)


def test_zoom_fills_the_map_and_overlays_are_drawn_on_top(wardflow):
    in_a_row(wardflow, "abcde")
    write_shapes(wardflow, {"estate": [[square(4.25, 0.25, 0.5)]]}, "estate.geojson")
    image = draw(
        wardflow,
        "map",
        "id,v\na,-1\nb,0\nc,0\nd,0\ne,1\n",
        "zoom: [e], overlays: [estate]",
        more="estate: {use: read.shapes, path: estate.geojson, id: id}",
    ).image
    around = patch(image, BLUE)
    assert around["width"] > 0.9 * image.shape[1]
    assert around["area"] == pytest.approx(0.75 * around["width"] ** 2, rel=0.02)


def test_points_from_columns_have_north_at_the_top(wardflow):
    table = "id,x,y,v\na,1000,1000,-1\nb,3000,2000,1\n"
    image = draw(wardflow, "map", table, "coordinates: [x, y], columns: v").image[:-120]
    red, blue = patch(image, RED), patch(image, BLUE)
    assert (blue["x"] - red["x"]) / (red["y"] - blue["y"]) == pytest.approx(2, rel=0.01)


def test_bars_are_as_long_as_their_values(wardflow):
    image = draw(wardflow, "bar", "id,u\na,3\nb,1\n").image
    lengths = (image == FIRST).sum(1)
    lengths = lengths[lengths > 0]
    assert lengths[2] / lengths[-2] == pytest.approx(3, rel=0.02)


def test_the_scale_bar_is_true_in_web_mercator(wardflow):
    in_a_row(wardflow, "a")
    shapes = json.loads((wardflow.folder / "shapes.geojson").read_text())
    shapes["crs"] = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}
    # At 60 degrees north, this square is 10 km a side, so the bar is 2 km.
    shapes["features"][0]["geometry"]["coordinates"] = [[square(0, 8_399_738 - 10_000, 20_000)]]
    wardflow.write("shapes.geojson", json.dumps(shapes))
    run = draw(wardflow, "map", "id,v\na,x\n")
    ratio = patch(run.image, 0x222222)["width"] / patch(run.image, FIRST)["width"]
    assert ratio == pytest.approx(0.2, rel=0.02) and ">2 km<" in (run.out / "it.svg").read_text()


def test_rounded_values_fall_in_their_own_bins(wardflow):
    table = "id,u\n" + "".join(f"a{i},{i % 10 / 10}\n" for i in range(100))
    heights = (draw(wardflow, "histogram", table).image == FIRST).sum(0)
    assert ndimage.label(heights)[1] == 10 and len(set(heights[heights > 0])) == 1


def test_a_histograms_bars_are_as_tall_as_their_counts(wardflow):
    image = draw(wardflow, "histogram", "id,u\na,0\nb,0.1\nc,0.2\nd,1\ne,\n", "bins: 2").image
    heights = (image == FIRST).sum(0)
    heights = heights[heights > 0]
    assert heights[5] / heights[-5] == pytest.approx(3, rel=0.02)


@pytest.mark.parametrize("transpose", [False, True])
def test_a_heat_map_keeps_the_tables_layout(wardflow, transpose):
    image = draw(
        wardflow, "heatmap", "id,u,v\nb,0,1\na,-1,0\n", f"transpose: {str(transpose).lower()}"
    ).image
    red, blue = patch(image, RED), patch(image, BLUE)
    assert (blue["x"] > red["x"], blue["y"] < red["y"]) == (not transpose, not transpose)


def test_a_log_axis_spaces_decades_evenly_and_says_what_it_left_out(wardflow):
    table = "id,x,y,kind\na,1,1,p\nb,10,1,q\nc,100,1,r\nd,0,1,r\n"
    run = draw(wardflow, "scatter", table, "x: x, y: y, colour: kind, log_x: true")
    one, ten, hundred = (patch(run.image[:-200], c)["x"] for c in (FIRST, SECOND, 0x009E73))
    assert ten - one == pytest.approx(hundred - ten, abs=1.5)
    assert "left out 1 point" in run.stderr


def test_a_column_splits_lines(wardflow):
    table = "id,x,y,kind\na,2,1,low\nb,1,2,high\nc,1,1,low\nd,2,2,high\n"
    image = draw(wardflow, "line", table, "x: x, y: y, colour: kind").image
    high, low = patch(image, FIRST), patch(image, SECOND)
    assert high["y"] < low["y"]
    assert min(high["width"], low["width"]) > 0.7 * image.shape[1]
    assert max(high["height"], low["height"]) < 20


def test_a_crowd_darkens_a_lone_point_shows_and_threads_change_no_byte(wardflow):
    cloud = np.vstack([np.random.default_rng(1).normal(size=(200_000, 2)), [20, 20]])
    table = wardflow.write_table("cloud.csv", cloud).read_text()
    one, two = (draw(wardflow, "scatter", table, "x: x1, y: x2", "--threads", n) for n in (1, 2))
    blueness = (one.image & 0xFF) - (one.image >> 16)
    assert (blueness[:100, -150:] > 30).any()
    assert np.ptp((one.image & 0xFF)[blueness > 40]) > 120
    for name in ("it.png", "it.svg", "it.pdf"):
        assert (one.out / name).read_bytes() == (two.out / name).read_bytes()
        assert (one.out / name).stat().st_size < 1e6


def test_a_long_line_keeps_its_one_spike(wardflow):
    y = np.zeros(50_000)
    y[31_337] = 1
    table = wardflow.write_table("line.csv", np.c_[np.arange(len(y)), y]).read_text()
    run = draw(wardflow, "line", table, "x: x1, y: x2")
    assert patch(run.image, FIRST)["height"] > 0.7 * run.image.shape[0]
    assert (run.out / "it.svg").stat().st_size < 1e5


def test_a_heat_map_of_many_cells_puts_each_in_its_place(wardflow):
    cells = np.zeros((100, 60))
    cells[:50, :15], cells[50:, 30:] = -1, 1
    image = draw(wardflow, "heatmap", wardflow.write_table("grid.csv", cells).read_text()).image
    red, blue = patch(image, RED), patch(image, BLUE)
    assert blue["area"] / red["area"] == pytest.approx(2, rel=0.02)
    assert red["x"] < blue["x"]
    assert red["y"] < blue["y"]


def test_an_overlay_of_many_points_is_still_an_outline(wardflow):
    in_a_row(wardflow, "a")
    turn = np.linspace(0, 2 * np.pi, 60_000)
    ring = (0.5 + 0.25 * np.c_[np.cos(turn), np.sin(turn)]).round(9).tolist()
    write_shapes(wardflow, {"estate": [[ring]]}, "estate.geojson")
    more = "estate: {use: read.shapes, path: estate.geojson, id: id}"
    image = draw(wardflow, "map", "id,v\na,x\n", "overlays: [estate]", more=more).image
    outside = patch(image, FIRST)
    assert outside["area"] / outside["width"] ** 2 == pytest.approx(1 - np.pi / 16, rel=0.02)


def svg_words(run):
    return [element.text for element in ET.parse(run.out / "it.svg").iterfind(".//{*}text")]


def test_long_names_lose_whole_words_and_any_script_survives(wardflow):
    long = "First " + "middle " * 40 + "last"
    words = svg_words(draw(wardflow, "bar", f"id,v\n{long},1\n東京 Ελλάδα\x01!,2\n"))
    assert "東京 Ελλάδα !" in words
    assert any(re.fullmatch("First( middle)+…(middle )+last", word) for word in words)


def test_an_svg_holds_the_pixels_that_the_png_shows(wardflow):
    table = wardflow.write_table("grid.csv", np.kron([[-1, 1]], np.ones((100, 30)))).read_text()
    (image,) = ET.parse(draw(wardflow, "heatmap", table).out / "it.svg").iterfind(".//{*}image")
    file = base64.b64decode(image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2])
    (wardflow.folder / "inner.png").write_bytes(file)
    inner = pixels(wardflow.folder / "inner.png")
    assert (inner[0, 0], inner[-1, -1]) == (RED, BLUE)
    assert inner.shape[1] == pytest.approx(float(image.get("width")) * 300 / 72, abs=0.1)


def poppler(program, *arguments):
    if not shutil.which(program):
        pytest.skip("Poppler is not installed")
    done = subprocess.run([program, *arguments], capture_output=True, check=True)
    assert not done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("use", "rows", "keys"),
    [
        ("line", 9, "x: x1, y: x2, y_lines: [0], title: Bold"),
        ("scatter", 3000, "x: x1, y: x2, colour: x1"),
        ("heatmap", 3000, ""),
        ("bar", 9, ""),
    ],
)
def test_a_pdf_looks_like_the_png(wardflow, use, rows, keys):
    cells = np.sort(np.random.default_rng(1).normal(size=(rows, 2)), axis=0)
    run = draw(wardflow, use, wardflow.write_table("t.csv", cells).read_text(), keys)
    height, width = run.image.shape
    size = ("-W", str(width), "-H", str(height))
    ppm = poppler("pdftoppm", "-r", "200", *size, run.out / "it.pdf")
    printed = np.frombuffer(ppm[-3 * width * height :], np.uint8).reshape(height, width, 3)
    painted = run.image[..., None] >> [16, 8, 0] & 255
    assert abs(ndimage.uniform_filter(painted - printed, (15, 15, 1))).max() < 45


def test_a_pdf_embeds_its_fonts_and_its_words_can_be_copied(wardflow):
    pdf = draw(wardflow, "bar", "id,v\nŁódź (office),1\nΕλλάδα,2\n", "title: Towns").out / "it.pdf"
    assert {"Łódź (office)", "Ελλάδα", "Towns"} <= set(
        poppler("pdftotext", pdf, "-").decode().split("\n")
    )
    assert poppler("pdffonts", pdf).count(b"yes yes yes") == 2


def test_hebrew_runs_from_right_to_left(wardflow):
    def title(text):
        return draw(wardflow, "bar", "id,v\na,1\n", f'title: "{text}"').image

    forced = "\u202d{}\u202c"  # left to right, whatever the script
    assert (title("אבג") == title(forced.format("גבא"))).all()
    assert (title("אבג") != title(forced.format("אבג"))).any()


def test_a_letter_that_no_font_has_is_noted(wardflow):
    assert (
        "no installed font has, such as U+10FFF0"
        in draw(wardflow, "bar", "id,v\n\U0010fff0,1\n").stderr
    )


def test_only_png_and_pdf_load_cairo(wardflow, city):
    wardflow.env["LD_DEBUG"] = "files"
    plain = wardflow.run("diffusion-map", data=city / "census.csv")
    assert (plain.out / "report.html").read_text().count("<figure>") == 2
    assert "libcairo" not in plain.stderr
    assert "libcairo" in draw(wardflow, "bar", "id,v\na,1\n").stderr


def test_names_stay_text_in_svg(wardflow):
    run = draw(wardflow, "bar", "id,<script>&\n</svg><b>,1\n", 'title: "<i>&amp"')
    tags = {element.tag.partition("}")[2] for element in ET.parse(run.out / "it.svg").iter()}
    assert {"</svg><b>", "<i>&amp", "<script>&"} <= set(svg_words(run))
    assert not tags & {"script", "b", "i"}
    assert (run.out / "it.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    "values", [("5", "5"), ("0", "0"), ("1", ""), ("-1e308", "1e308"), ("0", "1e-320")]
)
@pytest.mark.parametrize("use", ["map", "bar", "histogram", "heatmap", "line", "scatter"])
def test_awkward_numbers_still_draw(wardflow, use, values):
    in_a_row(wardflow, "ab")
    keys = "y: v" if use in ("line", "scatter") else ""
    assert (draw(wardflow, use, "id,v\na,{}\nb,{}\n".format(*values), keys).image != 0xFFFFFF).any()


@pytest.mark.parametrize(
    ("use", "table", "keys", "message"),
    [
        ("map", "id,v\nx,1\n", "", "no id of the data (x) is among those of the boundaries (a)"),
        ("map", "id,v\na,1\n", "zoom: Bath", "cannot zoom to 'Bath'"),
        ("map", "id,v\na,x\n", "palette: diverging", "needs the categorical palette"),
        ("map", "id,v\na,x\n", "colours: [x]", "not a category and its colour"),
        ("scatter", "id,u,v\na,1,x\n", "x: u, y: v", "column 'v' holds text"),
        ("bar", "id,value\na,1\n", "columns: valeu", "did you mean 'value'"),
    ],
)
def test_mistakes_are_named(wardflow, use, table, keys, message):
    in_a_row(wardflow, "a")
    assert message in draw(wardflow, use, table, keys, status=1).stderr


def test_bristols_2021_vectors_are_drawn_on_its_2011_polygons(wardflow, real_data):
    bristol = real_data / "bristol"
    run = wardflow.run(
        "diffusion-map",
        data=bristol / "oa21_counts.csv",
        boundaries=bristol / "oa11_boundaries.geojson",
        dimensions=2,
    )
    assert "91 areas with no data" in run.stderr
    assert "247 areas with no boundary" in run.stderr
    assert patch(pixels(run.out / "eigenvectors.png"), GREY)["area"] > 100


def test_nested_classes_take_shades_of_their_parents_hue(wardflow, city):
    shutil.copytree(city, wardflow.folder / "city")
    steps = """
        classes: {use: oac, data: city/census.csv, denominators: city/denominators.csv,
                  clusters: [2, 2], starts: 2}
        shapes: {use: read.shapes, path: city/boundaries.geojson}
        map: {use: figure.map, shapes: shapes, data: classes.classes, columns: group}
    """
    run = wardflow.steps(steps, "map.png: map")
    colours, counts = np.unique(pixels(run.out / "map.png"), return_counts=True)
    fills = [c for c in colours[counts.argsort()[-5:]] if c != 0xFFFFFF]
    hues = sorted(colorsys.rgb_to_hsv(c >> 16, c >> 8 & 255, c & 255)[0] for c in fills)
    assert hues == pytest.approx([0.115, 0.115, 0.56, 0.56], abs=0.01)  # orange and blue


def test_the_gallery_runs(wardflow, city):
    run = wardflow.run(city.parent / "figures.yaml")
    assert (run.out / "report.html").read_text().count("<figure>") == 8
