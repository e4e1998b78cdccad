"""Maps beside GeoPandas, charts beside Matplotlib, and what the report costs."""

import subprocess
from functools import partial

import geopandas
import hdbscan
import inputs
import numpy as np
import polars as pl
from harness import DATA, ROOT, SCRATCH, Row, growth, job, made, timed, wardflow
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.image import imread
from scipy.cluster import hierarchy

NATION = DATA / "ew-2011-oa" / "boundaries.geojson.gz"
ETHNICITIES = DATA / "mlid" / "ethnicities.csv.gz"
PALE, DARK, BLUE = "#edf8b1", "#0c2c84", "#0072b2"
READ = "data: {use: read.table, path: $data}"
FORMATS = ("png", "svg", "pdf")

MAP = """
wardflow: 1
params: {data: {type: file}, boundaries: {type: file}}
steps:
  data: {use: read.table, path: $data, id: OA}
  shapes: {use: read.shapes, path: $boundaries, id: OA11CD}
  map: {use: figure.map, shapes: shapes, data: data, columns: WhiteBrit, steps: 2}
outputs: {map.%s: map}
"""


def workflow(text):
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / "figure.yaml").write_text(text)
    return SCRATCH / "figure.yaml"


def inches(path):
    height, width, _ = imread(path).shape
    return width / 200, height / 200


def dark_share(path):
    """Of the mapped land, above the legend."""
    image = imread(path)[:-170, :, :3]
    land = image.min(axis=2) < 0.8
    return (image[land][:, 0] < 0.45).mean()


def map_rows(name, data, boundaries, target, more_formats=()):
    ours = wardflow(workflow(MAP % "png"), data=data, boundaries=boundaries)

    def read():
        source = f"/vsigzip/{boundaries}" if boundaries.suffix == ".gz" else boundaries
        table = pl.read_csv(data, columns=["OA", "WhiteBrit"])
        shapes = geopandas.read_file(source, columns=["OA11CD"])
        shapes["value"] = shapes["OA11CD"].map(dict(table.iter_rows()))
        return shapes

    size = inches(ours.out / "map.png")

    def draw(extension="png"):
        figure = Figure(size, 200)
        norm = BoundaryNorm(np.quantile(shapes["value"], [0, 0.5, 1]), 2)
        axes = figure.add_axes((0.02, 0.14, 0.96, 0.84))
        shapes.plot("value", ax=axes, cmap=ListedColormap([PALE, DARK]), norm=norm, linewidth=0)
        axes.set_axis_off()
        figure.savefig(SCRATCH / f"peer.{extension}")

    reading, shapes = timed(read)
    drawing, _ = timed(draw)
    assert abs(dark_share(ours.out / "map.png") - dark_share(SCRATCH / "peer.png")) < 0.06
    yield Row(
        f"PNG of {name}", ours.seconds, "GeoPandas", reading + drawing, target, ours.megabytes
    )
    seconds = ours.step("map") + ours.step("map.png")
    yield Row(f"PNG of {name} (drawing alone)", seconds, "GeoPandas", drawing, target)
    for extension in more_formats:
        ours = wardflow(workflow(MAP % extension), data=data, boundaries=boundaries)
        seconds = reading + timed(lambda extension=extension: draw(extension), 2)[0]
        yield Row(f"{extension.upper()} of {name}", ours.seconds, "GeoPandas", seconds, target)


@job("figure-map")
def maps():
    bristol = DATA / "bristol"
    data, boundaries = bristol / "oa11_ethnicities.csv", bristol / "oa11_boundaries.geojson"
    yield from map_rows("3,490 polygons", data, boundaries, 2, ("svg", "pdf"))
    yield from map_rows("181,408 polygons", ETHNICITIES, NATION, 5)


def drawn(lines, formats, data, report=""):
    """Times a workflow whose step `it` is a figure."""
    outputs = ", ".join(f"it.{extension}: it" for extension in formats)
    text = [
        "wardflow: 1",
        "params: {data: {type: file}}",
        f"outputs: {{{outputs}}}",
        report,
        "steps:",
    ]
    return wardflow(workflow("\n".join(text + [f"  {line}" for line in lines])), data=data)


def save(plot, size, formats, **axes):
    figure = Figure(size, 200)
    plot(figure.add_subplot(**axes))
    for extension in formats:
        figure.savefig(SCRATCH / f"peer.{extension}", dpi=200 if extension == "png" else 300)


def ink(path):
    return (imread(path)[..., :3].min(axis=2) < 0.8).mean()


def check_ink(run):
    """Both pictures have marks over much the same share of the page."""
    assert 0.25 < ink(run.out / "it.png") / ink(SCRATCH / "peer.png") < 4


def cloud(axes, x, y):
    axes.plot(x, y, ".", color=BLUE, markersize=1 if len(x) > 1e4 else 3, rasterized=len(x) > 2000)


@job("figure-scatter")
def scatter():
    """The whole process, for each format."""
    columns = ["OA", "Persons", "WhiteBrit"]
    nation = made("cloud.csv", lambda p: pl.read_csv(ETHNICITIES, columns=columns).write_csv(p))
    for path in (DATA / "bristol" / "oa11_ethnicities.csv", nation):
        lines = [
            READ,
            "it: {use: figure.scatter, data: data, x: Persons, y: WhiteBrit}",
        ]

        def plot(axes, path=path):
            cloud(axes, *pl.read_csv(path, columns=columns[1:]))

        for extension in FORMATS:
            run = drawn(lines, [extension], path)
            seconds, _ = timed(partial(save, plot, (7, 4.9), [extension]))
            if extension == "png":
                check_ink(run)
            name = f"{extension.upper()} scatter plot of {pl.read_csv(path).height:,} points"
            yield Row(name, run.seconds, "Matplotlib", seconds, 2, run.megabytes)


def bars(axes, labels, values):
    axes.barh([str(label) for label in labels], values, color=BLUE)


def extremes(table, axes):
    ends = pl.concat([table.top_k(20, by="x"), table.bottom_k(20, by="x")])
    bars(axes, ends["id"], ends["x"])


# Each operation's keys, and the same chart in Matplotlib.
TABLE_CHARTS = [
    ("scatter", "x: x, y: y", lambda t, axes: cloud(axes, t["x"], t["y"])),
    ("line", "x: x, y: y", lambda t, axes: axes.plot(*t["x", "y"].sort("x"), color=BLUE)),
    ("histogram", "columns: x, bins: 40", lambda t, axes: axes.hist(t["x"], 40, color=BLUE)),
    ("bar", "columns: x, extremes: 20", extremes),
    (
        "heatmap",
        "columns: v*",
        lambda t, axes: axes.imshow(t[:, 3:], "YlGnBu", aspect="auto", interpolation="nearest"),
    ),
]


def chart_row(name, run, plot, **axes):
    """Our time includes loading libraries and fonts, and the peer's does not."""
    ours = sum(run.step(step) for step in ("it", *(f"it.{e}" for e in FORMATS)))
    seconds, _ = timed(partial(save, plot, inches(run.out / "it.png"), FORMATS, **axes), 2)
    assert ink(run.out / "it.png") > 0.01
    return Row(f"{name} (drawing PNG, SVG and PDF)", ours, "Matplotlib", seconds, 2)


@job("figure-charts")
def charts():
    nation = pl.read_csv(inputs.national_60())
    nation.columns = ["id", "x", "y", *(f"v{j}" for j in range(58))]
    SCRATCH.mkdir(parents=True, exist_ok=True)
    for rows, grid in ((nation[::200, :3], nation[:20, :9]), (nation[:, :3], nation[:4000])):
        for use, keys, plot in TABLE_CHARTS:
            table = grid if use == "heatmap" else rows
            table.write_csv(SCRATCH / "chart.csv")
            lines = [READ, f"it: {{use: figure.{use}, data: data, {keys}}}"]
            run = drawn(lines, FORMATS, SCRATCH / "chart.csv")
            yield chart_row(f"figure.{use}, {table.height:,} rows", run, partial(plot, table))
            check_ink(run)


@job("figure-summaries")
def summaries():
    """These charts summarise a result of any size. Matplotlib draws like marks, and no more."""
    table = pl.read_csv(inputs.national_60())[::100, :21]
    x = table[:, 1:].to_numpy()
    table = table.with_columns(
        ward=pl.int_range(pl.len()) // 10, a=pl.nth(1).round() + 1, b=pl.nth(2).round() + 1
    )
    SCRATCH.mkdir(parents=True, exist_ok=True)
    table.write_csv(SCRATCH / "chart.csv")
    before = [
        READ,
        "x: {use: table.select, data: data, exclude: [ward, a, b]}",
        f"two: {{use: table.select, data: data, columns: {table.columns[1:3]}}}",
        "tree: {use: cluster.ward, data: x}",
        "classes: {use: cluster.kmeans, data: x, k: 4, starts: 1}",
        "profiles: {use: classes.profile, data: x, classes: classes}",
        "elbow: {use: cluster.elbow, data: x, most: 6}",
        "apart: {use: distance.euclidean, data: two}",
        "clumps: {use: density.hdbscan, distance: apart, min_cluster_size: 20}",
        "nested: {use: segregation.hierarchy, data: data, levels: [ward]}",
        "fit: {use: segregation.multilevel, data: data, y: a, x: b, hierarchy: nested}",
    ]
    tree, means = hierarchy.ward(x), x[:, :10].mean(0)
    condensed = hdbscan.HDBSCAN(20).fit(x[:, :2]).condensed_tree_
    turn, wards = np.linspace(0, 2 * np.pi, 20), np.sort(x[:50, 0])
    for use, keys, plot, axes in [
        ("dendrogram", "tree: tree", lambda a: hierarchy.dendrogram(tree, 30, "lastp", ax=a), {}),
        ("profile", "profiles: profiles", lambda a: bars(a, range(40), np.tile(means, 4)), {}),
        ("radar", "profiles: profiles", lambda a: a.fill(turn, x[0], BLUE), {"polar": True}),
        ("clustergram", "flows: elbow.flows", lambda a: a.plot(x[:6, :6], BLUE, lw=5), {}),
        ("caterpillar", "intervals: fit.intervals", lambda a: a.errorbar(range(50), wards, 2), {}),
        (
            "condensed_tree",
            "branches: clumps.branches, areas: clumps.areas",
            lambda a: condensed.plot(axis=a, colorbar=False),
            {},
        ),
    ]:
        lines = [*before, f"it: {{use: figure.{use}, {keys}}}"]
        run = drawn(lines, FORMATS, SCRATCH / "chart.csv")
        yield chart_row(f"figure.{use}", run, plot, **axes)


@job("growth/figure")
def figure_growth():
    def run(path):
        x, y, z = pl.read_csv(path, n_rows=1).columns[1:4]
        lines = [
            READ,
            f"it: {{use: figure.scatter, data: data, x: {x}, y: {y}, colour: {z}}}",
            f"line: {{use: figure.line, data: data, x: {x}, y: {y}}}",
            f"bins: {{use: figure.histogram, data: data, columns: {x}}}",
            f"bars: {{use: figure.bar, data: data, columns: {x}, extremes: 5}}",
            f"map: {{use: figure.map, data: data, coordinates: [{x}, {y}], columns: {z}}}",
        ]
        return drawn(lines, ["png"], path, "report: {All: [line, bins, bars, map]}")

    yield growth(
        "Five charts of 1,888,800 areas", run(inputs.national_60()), run(inputs.tenfold_60())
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
