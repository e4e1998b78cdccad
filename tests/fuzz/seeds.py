"""Small sound inputs for each fuzz target, most of them written by the program itself."""

import gzip
import io
import json
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
CITY = ROOT / "examples" / "city"

WORKFLOW = """\
wardflow: 1
params: {k: {type: integer, default: 3}, how: {choices: [a, b], default: a}}
steps:
  census: {use: read.table, path: small.csv}
  shapes: {use: read.shapes, path: small.geojson}
  map: {use: diffusion-map, data: small.csv, k: $k, dimensions: 2}
  scaled: {use: standardise.zscore, data: map.variables, when: {how: a}}
  ranked: {use: standardise.rank, data: {first: [scaled, census]}}
  means: {use: cluster.kmeans, data: census, k: 2}
  saved: {use: classes.model, data: census, classes: means}
  fit: {use: embedding.fit, reference: map.variables, vectors: map.vectors}
  ward: {use: cluster.ward, data: census}
  cut: {use: cluster.cut, tree: ward, levels: 2}
  kept: {use: variables.screen, data: census}
  quotient: {use: standardise.location_quotient, data: census}
  all: {use: model.chain, models: [kept.model, quotient.model, ranked.model, saved]}
outputs: {values.csv: map.values, v.npy: map.vectors, links.gal: map.graph, links.gwt: map.graph,
          links.csv: map.graph, scaled.json: scaled.model, by_rank.json: ranked.model,
          saved.json: saved, fit.json: fit, all.json: all, cut.csv: cut,
          map.geojson: {from: census, shapes: shapes}}
"""
TABLES = [
    "2,041|1\n3,050|2\n",
    'Census 2021\nTable 1\n\narea,"kind ""a""",count\na,x,"1,200"\nb,y,-\nc,z,<5\n\nSource: us\n',
    "area;kind;count\r\na;x;1,5\r\na;y;2,5e3\r\nb;x;250.000+\r\nb;y;-999\r\n",
    "area,kind,count\na,x,1\na,y,2\nb,x,3\nb,y,4\nc,x,5\nc,y,6\n",
    "code\tall\tper cent\nE00000001\t1\t5%\nE00000002\t2\t..\nE01000001\t3\tNA\nE05000001\t3\t1\n",
    "id|a|b\n01|1|2\n02|3|4\n03|5|6\n04|7|8\nTotal|16|20\n",
    ",Age,,Sex\narea,young,old,male\ncafé,£1,2,3\nb,4,5,6\n",
]
LINKS = ["3\na 1\nb\nb 2\na c\nc 0\n\n", "0 3 map area\na b 1.5\nb a 2\nc a 1e-3\n", "a,b\nb,c\n"]
XLSX = [
    '<R><Relationship Id="a" Target="a.xml"/><Relationship Type="/sharedStrings" Target="s.xml"/>'
    '<Relationship Type="/styles" Target="/xl/t.xml"/></R>',
    '<w><workbookPr date1904="1"/><sheet name="A" r:id="a"/><sheet name="B"/></w>',
    '<w><row r="2"><c r="B2" t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="str"><v>on</v></c></row>'
    '<row><c r="B3" t="inlineStr"><is><t>a1</t></is></c><c><v>1.5</v></c><c s="1"><v>9.5</v></c>'
    '</row><row r="5"><c/><c t="str"><v>a2</v></c><c t="b"><v>1</v></c></row></w>',
    "<s><si><t>id</t></si><si><r><t>x_x000A_</t></r><rPh><t>y</t></rPh></si></s>",
    '<s><numFmt numFmtId="164" formatCode="[Red]\\a&quot;b&quot;d"/><xf/><xf numFmtId="164"/></s>',
]
ODS = (
    '<d><table name="A"><table-row><table-cell><p>id</p></table-cell><table-cell><p>x<s c="2"/>y'
    "</p><p><tab/>z</p></table-cell><table-cell><p>w</p></table-cell></table-row>"
    '<table-row number-rows-repeated="2"><covered-table-cell/></table-row><table-row><table-cell>'
    '<annotation><p>n</p></annotation><p>a1</p></table-cell><table-cell value="1.5" '
    'number-columns-repeated="2"/></table-row></table></d>'
)


def arrays():
    for kind in ("<f8", ">f4", "<i2", "|u1", "|b1"):
        for array in (np.arange(4), np.arange(6).reshape(2, 3).T):
            np.save(file := io.BytesIO(), array.astype(kind))
            yield file.getvalue()


def maps(features):
    def feature(number, kind, coordinates):
        cells = {"code": f"é{number}\U0001f600\n", "n": -1.5e30, "on": True, "no": None, "l": [{}]}
        geometry = {"type": kind, "coordinates": coordinates}
        return {"type": "Feature", "id": number, "properties": cells, "geometry": geometry}

    ring = [[0, 0], [4, 0, 9], [4, 4], [0, 0]]
    areas = [feature(1, "MultiPolygon", [[ring, ring], [ring]]), feature(2, "Polygon", [])]
    points = [feature(1, "Point", [1, 2]), feature(2, "MultiPoint", ring)]
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}
    for some in (features[:2], areas, points):
        yield json.dumps({"type": "FeatureCollection", "crs": crs, "features": some})
        yield "".join(f"\x1e{json.dumps(one)}\n" for one in some)


def make(program, folder):
    """Each target's seeds, as text or bytes. The folder is scratch."""

    def files(pattern, under=folder):
        return [path.read_bytes() for path in sorted(under.glob(pattern))]

    def run(out, *options):
        command = [program, "run", "seeds.yaml", "--cache-dir=cache", "--no-report", "--out", out]
        done = subprocess.run([*command, *options], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    rows = (CITY / "census.csv").read_text().splitlines()[1:9]
    # The columns are those that fuzz_model.c applies a model to.
    small = "area,people,kids,teens,residents\n"
    small += "".join(",".join(row.split(",")[:5]) + "\n" for row in rows)
    features = json.loads((CITY / "boundaries.geojson").read_text())["features"][:8]
    (folder / "small.csv").write_text(small)
    (folder / "small.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    (folder / "seeds.yaml").write_text(WORKFLOW)
    run("out")
    run("swept", "--sweep", "k=3,4")
    encoded = [TABLES[-1].encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")]
    checksum = 16
    return {
        "cache": [entry[:-checksum] for entry in files("cache/entries/*.[0-9n]*")],
        "delimited": [small, gzip.compress(small.encode(), mtime=0), *TABLES, *encoded],
        "geojson": [*maps(features), *files("out/*.geojson")],
        "model": files("out/[!r]*.json")
        + files("model.json", CITY)
        + files("tests/**/model*.json", ROOT),
        "npy": [*arrays(), *files("out/*.npy")],
        "published": TABLES + files("out/*.csv"),
        "record": [json.dumps(json.loads(record)) for record in files("*/run.json")],
        "weights": LINKS + files("out/links.*"),
        "workbook": ["\0".join(XLSX), ODS],
        "workflow": [WORKFLOW, WORKFLOW + "sweep: {k: [3, 4], scaled.use: [standardise.mad]}\n"]
        + files("out/workflow.yaml")
        + files("workflows/**/*.yaml", ROOT)
        + files("examples/*.yaml", ROOT),
    }
