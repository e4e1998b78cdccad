"""What the writers make, read back by other libraries."""

import csv
import json
import resource
import signal
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "-2+3", '=T("a,b")']
ORDINARY = ["-5", "-1.5e3", "E0001", "007", "a-b", "x=y", 'say "no", twice', "a\tb", "Môn\nCymru"]
MARKUP = "<r><t>a</t></r></is><f>1+1</f><is><r></r>"


def write(wardflow, rows, outputs, more="", **options):
    with open(wardflow.folder / "data.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    steps = f"data: {{use: read.table, path: data.csv, id: id}}\n{more}"
    return wardflow.steps(steps, outputs, **options)


def delimited(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def sheet(path, number=1):
    """A sheet's rows, as text and floats, checking that no cell is a formula."""
    with zipfile.ZipFile(path) as book:
        root = ElementTree.fromstring(book.read(f"xl/worksheets/sheet{number}.xml"))
    assert root.find(".//{*}f") is None
    return [
        [(str if cell.get("t") else float)("".join(cell.itertext())) for cell in row]
        for row in root.findall(".//{*}row")
    ]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_text_never_becomes_a_formula_and_other_text_is_unchanged(wardflow, name):
    texts = FORMULAS + ORDINARY + ["a;=1+1"]
    run = write(wardflow, [["id", "=text", "n"], *([t, t, -2.5] for t in texts)], f"{name}: data")
    expected = [f"'{text}" for text in FORMULAS] + ORDINARY + ["a;'=1+1"]
    assert delimited(run.out / name) == [["id", "'=text", "n"], *([t, t, "-2.5"] for t in expected)]
    assert "15 cells" in run.stderr


def test_a_workbook_and_json_keep_all_text_as_it_is(wardflow):
    rows = [["id", "=text", "n"], *([t, t, -2.5] for t in [*FORMULAS, *ORDINARY, MARKUP])]
    run = write(wardflow, rows, "out.xlsx: data\nout.json: data")
    assert sheet(run.out / "out.xlsx") == rows
    records = json.loads((run.out / "out.json").read_text(encoding="utf-8"))
    assert records == [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def test_numbers_read_back_exactly_and_in_the_inputs_order(wardflow):
    random = np.random.default_rng(2)
    x = random.normal(size=(3000, 30)) * 10.0 ** random.integers(-30, 30, (3000, 30))
    x[5, 7] = np.nan
    rows = [
        [f"a{3000 - i}", *("" if v != v else v for v in row)] for i, row in enumerate(x.tolist())
    ]
    names = [f"x{j}" for j in range(30)]
    run = write(
        wardflow, [["id", *names], *rows], "x.csv: data\nx.npy: data\nx.xlsx: data\nx.json: data"
    )
    records = json.loads((run.out / "x.json").read_text())
    assert sheet(run.out / "x.xlsx")[1:] == [[cell for cell in row if cell != ""] for row in rows]
    assert records[5]["x7"] is None
    np.testing.assert_array_equal(run.table("x.csv").numbers(*names), x)
    np.testing.assert_array_equal(np.load(run.out / "x.npy"), x)
    np.testing.assert_array_equal(np.array([[r[n] for n in names] for r in records], float), x)


def test_a_workbook_has_a_sheet_for_each_table_and_repeats_its_bytes(wardflow):
    outputs = "out.xlsx: {from: [data, scaled.fitted], sheets: [Data, Fitted]}"
    more = "scaled: {use: standardise.range, data: data}"
    one, two = (write(wardflow, [["id", "x"], ["b", 4], ["a", 2]], outputs, more) for _ in "12")
    assert sheet(one.out / "out.xlsx", 2) == [["variable", "min", "max"], ["x", 2, 4]]
    assert (one.out / "out.xlsx").read_bytes() == (two.out / "out.xlsx").read_bytes()
    bad = write(wardflow, [["id", "x"], ["a", 2]], "o.xlsx: {from: data, sheets: [a/b]}", status=2)
    assert "sheet 'a/b'" in bad.stderr


def test_a_table_too_wide_for_a_sheet_is_refused(wardflow):
    wardflow.write_table("wide.csv", np.ones((2, 16384)))
    run = wardflow.steps("data: {use: read.table, path: wide.csv}", "out.xlsx: data", status=1)
    assert "16,384 columns" in run.stderr


def test_a_graph_is_written_as_pairs_of_ids(wardflow):
    more = (
        "distance: {use: distance.euclidean, data: data}\n"
        "similarity: {use: kernel.inverse, distance: distance}\n"
        "network: {use: threshold.top_k, similarity: similarity, k: 1}"
    )
    run = write(wardflow, [["id", "x"], ["a", 0], ["b", 2], ["c", 6]], "g.csv: network", more)
    assert (run.out / "g.csv").read_text() == "from,to,weight\na,b,0.5\nb,c,0.25\n"


@pytest.mark.parametrize("extension", ["csv", "json", "npy", "xlsx"])
def test_a_write_that_fails_part_way_leaves_no_output(wardflow, extension):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    wardflow.write_table("data.csv", np.random.default_rng(1).random((1000, 10)))
    steps = "steps: {data: {use: read.table, path: data.csv}}"
    wardflow.write("w.yaml", f"wardflow: 1\n{steps}\noutputs: {{big.{extension}: data}}\n")
    options = ("--out", "out", "--no-cache", "--no-report")
    done = wardflow("run", "w.yaml", *options, status=1, preexec_fn=limit_file_size)
    assert f"cannot write big.{extension}" in done.stderr
    assert not list(wardflow.folder.glob("out/*big*"))
