"""Maps beside GeoPandas, charts beside Matplotlib, and what the report costs."""

import subprocess

import geopandas
import inputs
import numpy as np
import polars as pl
from harness import DATA, ROOT, SCRATCH, Row, job, made, timed, wardflow
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.image import imread

NATION = DATA / "ew-2011-oa" / "boundaries.geojson.gz"
ETHNICITIES = DATA / "mlid" / "ethnicities.csv.gz"
PALE, DARK = "#edf8b1", "#0c2c84"

MAP = """
wardflow: 1
params: {data: {type: file}, boundaries: {type: file}}
steps:
  data: {use: read.table, path: $data, id: OA}
  shapes: {use: read.shapes, path: $boundaries, id: OA11CD}
  map: {use: figure.map, shapes: shapes, data: data, columns: WhiteBrit, steps: 2}
outputs: {map.png: map}
"""

SCATTER = """
wardflow: 1
params: {data: {type: file}}
steps:
  data: {use: read.table, path: $data, id: OA}
  cloud: {use: figure.scatter, data: data, x: Persons, y: WhiteBrit}
outputs: {cloud.png: cloud}
"""


def workflow(text):
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / "figure.yaml").write_text(text)
    return SCRATCH / "figure.yaml"


def canvas_like(path):
    height, width, _ = imread(path).shape
    return Figure(figsize=(width / 200, height / 200), dpi=200)


def dark_share(path):
    """Of the mapped land, above the legend."""
    image = imread(path)[:-170, :, :3]
    land = image.min(axis=2) < 0.8
    return (image[land][:, 0] < 0.45).mean()


def map_rows(name, data, boundaries, target):
    ours = wardflow(workflow(MAP), data=data, boundaries=boundaries)

    def read():
        source = f"/vsigzip/{boundaries}" if boundaries.suffix == ".gz" else boundaries
        table = pl.read_csv(data, columns=["OA", "WhiteBrit"])
        shapes = geopandas.read_file(source, columns=["OA11CD"])
        shapes["value"] = shapes["OA11CD"].map(dict(table.iter_rows()))
        return shapes

    def draw():
        figure = canvas_like(ours.out / "map.png")
        norm = BoundaryNorm(np.quantile(shapes["value"], [0, 0.5, 1]), 2)
        axes = figure.add_axes((0.02, 0.14, 0.96, 0.84))
        shapes.plot("value", ax=axes, cmap=ListedColormap([PALE, DARK]), norm=norm, linewidth=0)
        axes.set_axis_off()
        figure.savefig(SCRATCH / "peer.png")

    reading, shapes = timed(read)
    drawing, _ = timed(draw)
    assert abs(dark_share(ours.out / "map.png") - dark_share(SCRATCH / "peer.png")) < 0.06
    yield Row(
        f"PNG of {name}", ours.seconds, "GeoPandas", reading + drawing, target, ours.megabytes
    )
    seconds = ours.step("map") + ours.step("map.png")
    yield Row(f"PNG of {name} (drawing alone)", seconds, "GeoPandas", drawing, target)


@job("figure-map")
def maps():
    bristol = DATA / "bristol"
    data, boundaries = bristol / "oa11_ethnicities.csv", bristol / "oa11_boundaries.geojson"
    yield from map_rows("3,490 polygons", data, boundaries, None)
    yield from map_rows("181,408 polygons", ETHNICITIES, NATION, 5)


@job("figure-scatter")
def scatter():
    columns = ["OA", "Persons", "WhiteBrit"]
    data = made("cloud.csv", lambda path: pl.read_csv(ETHNICITIES, columns=columns).write_csv(path))
    ours = wardflow(workflow(SCATTER), data=data)

    def peer():
        table = pl.read_csv(data)
        figure = canvas_like(ours.out / "cloud.png")
        figure.subplots().plot(table["Persons"], table["WhiteBrit"], ".", markersize=1, alpha=0.3)
        figure.savefig(SCRATCH / "peer.png")

    seconds, _ = timed(peer)
    for path in (ours.out / "cloud.png", SCRATCH / "peer.png"):
        image = imread(path)
        assert 0.005 < (image[..., 2] - image[..., 0] > 0.1).mean() < 0.05
    yield Row(
        "Scatter plot of 181,408 points", ours.seconds, "Matplotlib", seconds, None, ours.megabytes
    )


@job("report-cost")
def cost():
    """Adding under 10% is a ratio above 1 / 1.1."""
    bristol = DATA / "bristol" / "oa21_counts.csv"
    for name, data, target in [
        ("Bristol", bristol, None),
        ("national", inputs.national(), 1 / 1.1),
    ]:
        bare = wardflow("diffusion-map", "--no-report", data=data)
        whole = wardflow("diffusion-map", data=data)
        assert "<figure>" in (whole.out / "report.html").read_text()
        yield Row(
            f"Diffusion map with its report, {name}",
            whole.seconds,
            "--no-report",
            bare.seconds,
            target,
        )


@job("report-national")
def national():

    run = wardflow("diffusion-map", data=ETHNICITIES, id="OA", boundaries=NATION, k=20)
    megabytes = (run.out / "report.html").stat().st_size / 1e6
    assert megabytes < 40
    script = ROOT / "tests" / "workflows" / "browser.py"
    line = ["/usr/bin/python3", "-B", script, run.out / "report.html", "E00000001"]
    seconds = float(subprocess.run(line, capture_output=True, check=True).stdout)
    yield Row(f"Opening the national report ({megabytes:.0f} MB)", seconds, "the limit", 5, 1)
