"""The cells of xlsx and ods files, in each way that the formats let them be stored."""

import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from reading import read, refusal, workbook, zipped

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMES = '<row><c t="str"><v>id</v></c><c t="str"><v>x</v></c></row>'


def xlsx(rows, strings="", styles="", settings="", prolog=""):
    parts = {"worksheet": "/xl/a.xml", "sharedStrings": "s.xml", "styles": "../xl/t.xml"}
    links = (f'<Relationship Id="{k}" Type="{OFFICE}/{k}" Target="{v}"/>' for k, v in parts.items())
    listed = '<x:sheets><x:sheet name="A" r:id="worksheet"/></x:sheets>'
    return zipped(
        {
            "xl/_rels/workbook.xml.rels": f"<Relationships>{''.join(links)}</Relationships>",
            "xl/workbook.xml": f"<x:workbook>{settings}{listed}</x:workbook>",
            "xl/a.xml": f"{prolog}<worksheet><sheetData>{rows}</sheetData></worksheet>",
            "xl/s.xml": f"<sst>{strings}</sst>",
            "xl/t.xml": f"<styleSheet>{styles}</styleSheet>",
        }
    )


def column(*cells):
    return NAMES + "".join(
        f'<row><c t="str"><v>a{i}</v></c>{cell}</row>' for i, cell in enumerate(cells)
    )


def test_text_may_be_shared_rich_inline_or_a_formulas(wardflow):
    strings = (
        "<si><t>Môn &amp; co</t></si>"
        '<si><r><t xml:space="preserve">Bold </t></r>\n<r><t>end</t></r><rPh><t>no</t></rPh></si>'
        "<si><t>a_x0009_b _x005F_x0041_</t></si>"
    )
    cells = [f'<c t="s"><v>{i}</v></c>' for i in (2, 0, 1)] + [
        '<c t="inlineStr"><is><t>say "hi", &#233;</t></is></c>',
        '<c t="str"><f>A1&amp;"z"</f><v>idz</v></c>',
    ]
    found = read(wardflow, xlsx(column(*cells), strings), id="id").data["x"]
    assert found == ["a\tb _x0041_", "Môn & co", "Bold end", 'say "hi", é', "idz"]


def test_numbers_are_as_stored_and_errors_are_not_numbers(wardflow):
    cells = ["<c><f>1/8</f><v>0.125</v></c>", '<c t="n"><v>1E-3</v></c>', '<c t="b"><v>1</v></c>']
    cells += ['<c s="3"/>', '<c t="e"><v>#N/A</v></c>']
    assert read(wardflow, xlsx(column(*cells))).data["x"] == ["0.125", "0.001", "1", "", ""]
    failed = xlsx(column(*cells, '<c t="e"><v>#DIV/0!</v></c>'))
    assert ":7: column 'x' holds '#DIV/0!'" in refusal(wardflow, failed)


def test_a_decimal_comma_applies_to_text_and_not_to_stored_numbers(wardflow):
    book = workbook(A=[["id", "x"], ["a", 1.234], ["b", "2,5"], ["c", "1.234"], ["d", 0.5]])
    assert read(wardflow, book, decimal="comma").data["x"] == ["1.234", "2.5", "1234", "0.5"]


@pytest.mark.parametrize(
    ("settings", "day"), [("", "2021-03-21"), ('<workbookPr date1904="1"/>', "2025-03-22")]
)
def test_dates_are_text(wardflow, settings, day):
    styles = (
        '<numFmts><numFmt numFmtId="164" formatCode="[$-809]dd\\ mmm"/>'
        '<numFmt numFmtId="165" formatCode="[Red]0.0&quot; days&quot;\\h_m"/></numFmts>'
        '<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>'
        '<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs>'
    )
    stored = [(1, 44276), (2, 44276.75), (1, 0.5), (3, 44276), (0, 44276)]
    cells = (f'<c s="{style}"><v>{value}</v></c>' for style, value in stored)
    found = read(wardflow, xlsx(column(*cells), "", styles, settings), id="id", text="x").data["x"]
    assert found == [day, f"{day}T18:00:00", "12:00:00", "44276", "44276"]


def test_cells_and_rows_keep_their_places(wardflow):
    rows = [[], ["Title"], [], [None, "id", "x", "y"], [None, "a", None, 2], [None, "b", 3]]
    assert read(wardflow, workbook(A=rows), header=4).text == "id,x,y\na,,2\nb,3,\n"
    far = NAMES + '<row r="9"><c r="A9" t="str"><v>a</v></c><c r="B9" t="e"><v>1x</v></c></row>'
    far += '<row><c t="str"><v>b</v></c><c><v>1</v></c></row><row r="1048576"><c r="XFD1"/></row>'
    assert ":9: column 'x' holds '1x'" in refusal(wardflow, xlsx(far), header=1)


def test_a_wide_workbook_that_was_written_is_read_back(wardflow):
    numbers = np.random.default_rng(1).normal(size=(5, 2500))
    wardflow.write_table("wide.csv", numbers)
    out = wardflow.steps("t: {use: read.table, path: wide.csv}", "a.xlsx: t\na.csv: t").out
    assert read(wardflow, (out / "a.xlsx").read_bytes()).text == (out / "a.csv").read_text()


def test_a_sheet_is_chosen_in_a_workbook_that_is_an_archives_only_table(wardflow):
    book = workbook(A=[["id", "x"], ["a", 1], ["b", 2]], B=[["id", "x"], ["a", 3], ["b", 4]])
    assert read(wardflow, zipped({"book.xlsx": book}), sheet="B").data["x"] == ["3", "4"]
    assert "there is no 'b.csv'" in refusal(wardflow, zipped({"a.csv": "x\n1\n"}), sheet="b.csv")


def ods(rows):
    table = f'<table:table table:name="A">{rows}</table:table><table:table table:name="Empty"/>'
    return zipped({"content.xml": f"<office:spreadsheet>{table}</office:spreadsheet>"})


def ods_row(*cells, times=1):
    return f'<t:table-row t:number-rows-repeated="{times}">{"".join(cells)}</t:table-row>'


def ods_cell(text="", attributes="", times=1):
    repeated = f't:number-columns-repeated="{times}"'
    return f"<t:table-cell {repeated} {attributes}><x:p>{text}</x:p></t:table-cell>"


def test_ods_cells_may_be_repeated_covered_formatted_and_commented(wardflow):
    note = "<o:annotation><x:p>no</x:p></o:annotation>"
    rows = [
        ods_row(*map(ods_cell, ["id", "name", "x", "y", "on"]), ods_cell(times=16000)),
        ods_row(
            ods_cell("a1"),
            ods_cell(f'A<x:s x:c="2"/><x:span>b</x:span></x:p>{note}<x:p>c'),
            ods_cell("12%", 'o:value-type="percentage" o:value="0.12"', times=2),
            ods_cell("21/03/21", 'o:date-value="2021-03-21"'),
        ),
        ods_row(ods_cell(), times=3),
        ods_row(
            ods_cell("a2"), "<t:covered-table-cell/>", ods_cell("yes", 'o:boolean-value="true"')
        ),
        ods_row(ods_cell(times=1024), times=1_048_000),
    ]
    expected = 'id,name,x,y,on\na1,"A  b\nc",0.12,0.12,2021-03-21\na2,,1,,\n'
    assert read(wardflow, ods("".join(rows))).text == expected
    failed = ods_cell("#DIV/0!", 'o:value="0" calcext:value-type="error"')
    rows.insert(2, ods_row(ods_cell("a3"), ods_cell(), failed))
    assert "column 'x' holds '#DIV/0!'" in refusal(wardflow, ods("".join(rows)))


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_workbooks_that_gdal_writes_are_read(wardflow, city, name):
    command = ["ogr2ogr", name, city / "census.csv", "-oo", "AUTODETECT_TYPE=YES"]
    subprocess.run(command, cwd=wardflow.folder, check=True, capture_output=True)
    assert read(wardflow, Path(name)).text == read(wardflow, city / "census.csv").text


@pytest.mark.parametrize(
    ("book", "message"),
    [
        (xlsx(NAMES[:-3]), "xl/a.xml is not the XML of a workbook"),
        (xlsx(NAMES, prolog='<!DOCTYPE a [<!ENTITY b "c">]>'), "not the XML of a workbook"),
        (xlsx(column('<c t="s"><v>0</v></c>')), "the text of a cell in row 2 is lost"),
        (xlsx(column('<c r="A2"><v>0</v></c>')), "its cells are out of order"),
        (xlsx(NAMES + '<row r="1"/>'), "its rows are out of order"),
        (xlsx(column('<c r="ZZZZ2"><v>0</v></c>')), "limit of 100,000 columns"),
        (xlsx(NAMES + '<row r="9999999"><c><v>1</v></c></row>'), "limit of 64 MiB"),
        (xlsx(""), "no sheet with anything in it"),
        (zipped({"xl/workbook.xml": "<a/>"}), "it lacks xl/_rels/workbook.xml.rels"),
        (ods(ods_row(ods_cell("1", times=10_000), times=10**6)), "limit of 64 MiB"),
        (ods(ods_row(ods_cell('<x:s x:c="999999999"/>'))), "limit of 64 MiB"),
    ],
    ids=range(11),
)
def test_a_bad_workbook_is_named(wardflow, book, message):
    assert message in refusal(wardflow, book)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_changed_byte_in_an_archive_is_caught(wardflow, method):
    path = wardflow.folder / "a.zip"
    with zipfile.ZipFile(path, "w", method, compresslevel=0) as archive:
        archive.writestr("a.csv", "id,x\na,1\nb,2\n")
    assert read(wardflow, path).data["x"] == ["1", "2"]
    assert "damaged" in refusal(wardflow, path.read_bytes().replace(b"b,2", b"b,3"))
