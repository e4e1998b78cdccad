"""read.table: a file gives the result of the clean file, or an error that names the cause."""

import csv
import gzip
import io
import subprocess
from pathlib import Path

import numpy as np
import pytest
from reading import read, refusal, workbook, zipped

ROWS = [
    ["area", "name", "people", "share"],
    ["W03", "Ynys Môn", 1250, 12.5],
    ["W01", "Bristol, City of", 1234567, 0.75],
    ["W02", "St John’s", 987, -8.25],
    ["W04", 'The "Old" Town', 4512, 45],
]


def saved(rows=ROWS, number=str, **dialect):
    text = io.StringIO()
    cells = [[cell if isinstance(cell, str) else number(cell) for cell in row] for row in rows]
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(cells)
    return text.getvalue()


def grouped(thousands, decimal):
    return lambda x: f"{x:,}".translate({ord(","): thousands, ord("."): decimal})


CLEAN = saved()
PREAMBLE = [[], ["Table 1"], ["Date :", "2011"], []]
NOTES = [[], ["", "Counts are rounded."], ["Source: ONS"]]

FORMS = {
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "separator line": "sep=;\n" + saved(delimiter=";"),
    "decimal commas": saved(delimiter=";", number=grouped("", ",")),
    "quoted decimal commas": saved(number=grouped("", ",")),
    "thousands": saved(number=grouped(",", ".")),
    "German thousands": saved(delimiter=";", number=grouped(".", ",")),
    "French thousands": saved(delimiter=";", number=grouped("\u202f", ",")),
    "Swiss thousands": saved(number=grouped("'", ".")),
    "percent signs": saved(number=lambda x: f"{x}%"),
    "pounds": saved(number=lambda x: f"£{x}"),
    "minus signs": CLEAN.replace("-", "−"),
    "exponents": saved(number=lambda x: f"{x:.8E}"),
    "spaces": saved(number=lambda x: f"  {x} "),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": saved(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": saved(lineterminator="\r\n"),
    "bare CR": saved(lineterminator="\r"),
    "no last line break": CLEAN.rstrip(),
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "empty first column": saved([["", *row] for row in ROWS]),
    "titles and notes": saved(PREAMBLE + ROWS + NOTES),
    "padded titles": saved([(row + [""] * 4)[:4] for row in PREAMBLE + ROWS + NOTES]),
    "title with commas": "People, by area, 2021, final\n" + CLEAN + "Source: ONS, 2021\n",
    "units": saved([ROWS[0], ["", "", "persons", "%"], *ROWS[1:]]),
    "total": saved([*ROWS, ["Total", "", 1241316, 12.5]]),
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip in two members": b"".join(gzip.compress(p.encode()) for p in (CLEAN[:9], CLEAN[9:])),
    "zip": zipped({"a/data.csv": CLEAN, "README.txt": "Read me", "__MACOSX/a/._data.csv": "x"}),
    "workbook": workbook(Cover=[["About"], ["Year", 2021]], Data=PREAMBLE + ROWS + NOTES),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_way_of_saving_gives_the_clean_table(wardflow, form):
    assert read(wardflow, FORMS[form]).text == CLEAN


@pytest.mark.parametrize("form", ["bare CR", "gzip", "workbook"])
def test_standard_input_is_read(wardflow, form):
    contents = FORMS[form].encode() if isinstance(FORMS[form], str) else FORMS[form]
    read(wardflow, "id,x\na,1\n")
    line = [wardflow.program, "run", "read.yaml", "--set=data=-", "--out=piped"]
    subprocess.run(line, cwd=wardflow.folder, env=wardflow.env, input=contents, check=True)
    assert (wardflow.folder / "piped" / "table.csv").read_text("utf-8") == CLEAN


def test_line_breaks_stay_in_cells_and_count_as_lines(wardflow):
    text = 'id,"Aged\r\n4",note\r\na,1,"one\r\ntwo"\r\nb,2,5" pipe\r\n'
    assert read(wardflow, text).data == {
        "id": ["a", "b"],
        "Aged 4": ["1", "2"],
        "note": ["one\ntwo", '5" pipe'],
    }
    assert "data.csv:6:" in refusal(wardflow, text + "c,3O,\r\n")


def test_settings_above_two_columns_are_not_the_header(wardflow):
    text = "Title\n\ndate,2011\nrural urban,Total\n\narea,people\n\nLeeds,7\nYork,2\n"
    assert read(wardflow, text).text == "area,people\nLeeds,7\nYork,2\n"


def test_years_are_headings(wardflow):
    assert list(read(wardflow, "area,2011,2021\nE1,5,6\nE2,7,9\n").data) == ["area", "2011", "2021"]


def test_the_header_can_be_placed_joined_or_absent(wardflow):
    text = "area,Owned,,Rented,\n,number,%,number,%\na,1,2,3,4\nb,5,6,7,8\n"
    names = ["area", "Owned: number", "Owned: %", "Rented: number", "Rented: %"]
    assert list(read(wardflow, text, header=1, header_rows=2).data) == names
    assert list(read(wardflow, text, header_rows=2).data) == names
    assert read(wardflow, "a,b\nid,x\nq,1\n", header=2).text == "id,x\nq,1\n"
    assert read(wardflow, "E1,5,6\nE2,7,9\n", header=0).text == "x1,x2,x3\nE1,5,6\nE2,7,9\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,Owned\na,1\nb,1O7\n", "data.csv:3: column 'Owned' holds '1O7', which is not a number"),
        ("id,x\na,one\nb,two\nc,3\n", "data.csv:2: column 'x' holds 'one'"),
        ("id,a,b\n\nE1,no,no\n\nE2,1,2\n\nE3,3,4\n", "data.csv:3: column 'a' holds 'no'"),
        ("id,x\na,1\nb,inf\n", "holds 'inf'"),
        ("id,x\na,1\nb,0x10\n", "holds '0x10'"),
        ("id,x\na,1\nb,1e999\n", "holds '1e999'"),
        ("id,x\na,1\nb,2\na,3\n", "data.csv:4: the id 'a' is repeated; it is also on line 2"),
        ("id,x\na,1\n,2\nc,3\n", "data.csv:3: the row has no id"),
        ("id,x\na,1\nb,7\n,3\n", "the last row has no id"),
        ("id,x,y\na,1,2\nb,1\nc,1,2\n", "data.csv:3: the row has 2 cells, but the header has 3"),
        ("id,x,y\nE1,1,2\nE2,1,2\nE3", "data.csv:4: the row has 1 cell,"),
        ("id,x\na,1\nb,1,234\nc,1\n", "data.csv:3: the row has 3 cells, but the header has 2"),
        ('id,x\na,1\n"b,2\nc,3\n', "data.csv:3: a cell opens with a quotation mark"),
        ('id,n,x\na,"p,1\nb,q,2\nc,"r,3\n', "data.csv:2: a cell opens with a quotation mark"),
        ("id,x,x\na,1,2\n", "two columns are named 'x'"),
        ("E1,5,6\nE2,7,9\n", "header=0"),
        ("id,x\n", "no rows of data"),
        ("\n\n", "the file is empty"),
        ('id,x\na,"1,234"\nb,"5,678"\n', "decimal=point"),
        ("id;x\na;1.234\nb;5.678\n", "decimal=comma"),
        ('id,x\na,"1,234"\nb,"5,678"\nc,"1,23"\n', "decimal=point"),
        ("id,x\na,-\nb,2\n", "dash=zero or dash=missing"),
        ("id,x\na,<5\nb,20\n", "censored=bound"),
        ("people,homes\n307,11\n52,9\n", "set id=people, or id=none"),
        ("id,x\na,\0\n", "NUL bytes"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged or cut short"),
        (FORMS["zip"][:-40], "damaged or cut short"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "sheet=NAME; it has a.csv, b.csv"),
        (workbook(A=ROWS, B=ROWS), "sheet=NAME: there are A, B"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "packed",
)
def test_bad_input_is_named(wardflow, text, message):
    assert message in refusal(wardflow, text)


@pytest.mark.parametrize(
    ("cell", "options", "value"),
    [
        ("1,234", {"decimal": "point"}, "1234"),
        ("1,234", {"decimal": "comma"}, "1.234"),
        ("-", {"dash": "zero"}, "0"),
        ("-", {"dash": "missing"}, ""),
        ("<5", {"censored": "bound"}, "5"),
        ("<5", {"censored": "missing"}, ""),
        ("-999", {"missing": "-999,c"}, ""),
        ("c", {"missing": "-999,c"}, ""),
        ("NA", {}, ""),
        ("-666666666", {}, ""),
        ("12,34,567", {}, "1234567"),
        ("1,230", {}, "1230"),
        ("1O7", {"text": "x"}, "1O7"),
    ],
)
def test_options_settle_a_cell(wardflow, cell, options, value):
    table = read(wardflow, f'id,x\na,"{cell}"\nb,7\n', **options).data
    assert table["x"] == [value, "7"]


def test_other_encodings_sheets_and_members_are_named(wardflow):
    text = "id,x\nŁódź,1\n"
    assert read(wardflow, text.encode("iso-8859-2"), encoding="ISO-8859-2").text == text
    assert read(wardflow, workbook(A=ROWS[:3], B=ROWS), sheet="B").text == CLEAN
    archive = zipped({"ts001-oa.csv": CLEAN, "ts001-lsoa.csv": text})
    assert read(wardflow, archive, sheet="*-oa.csv").text == CLEAN


def variables_of(wardflow, text):
    (wardflow.folder / "data.csv").write_text(text)
    lines = wardflow("inspect", "data.csv").stdout.split("First rows\n")[1].splitlines()
    kinds = {line[:40].strip(): line[41:].split()[0] for line in lines}
    return [name for name, kind in kinds.items() if kind != "text"]


@pytest.mark.parametrize(
    ("text", "id_then_variables"),
    [
        ("place,x\n00123,1\n10124,2\n", ["place", "x"]),
        ("AreaKey,x\n13001,1\n13003,2\n", ["AreaKey", "x"]),
        ("id,x\n13001.0,1\n13003.0,2\n", ["id", "x"]),
        ("x,GEOID\n1,13001\n2,13003\n", ["GEOID", "x"]),
        ("OBJECTID,OA21CD,LAD code,x\n1,E01,7,1\n2,E02,7,2\n", ["OA21CD", "x"]),
        (
            "date,geography,geography code,x\n2021,Ayr,E01,1\n2021,Ely,E02,2\n",
            ["geography code", "x"],
        ),
        ('"","area","x"\n"1","a",5\n"2","b",6\n', ["area", "x"]),
        ("station,x\n" + "".join(f"{i},{i % 3}\n" for i in range(1, 12)), ["station", "x"]),
        ("town,ward,x\nAyr,W1,1\nEly,W1,2\nRye,W2,3\nUsk,W2,4\nWem,W3,5\n", ["town", "x"]),
        ("x,y,soil\n181,333,Ah\n185,334,W\n", ["row", "x", "y"]),
        ("area,paid,valid\na,1,0\nb,012,1\n", ["area", "paid", "valid"]),
    ],
)
def test_codes_are_never_variables(wardflow, text, id_then_variables):
    assert variables_of(wardflow, text) == id_then_variables


def test_ids_keep_their_zeros(wardflow):
    assert read(wardflow, 'id,x\n00123,1\n="0123",2\n123,4\n').data["id"] == [
        "00123",
        "0123",
        "123",
    ]


def many_rows(cell, separator=","):
    """Too many for every row to be in the sample from which types are first judged."""
    rows = [[f"a{i}", cell if i == 20_001 else i % 1000, 5] for i in range(30_000)]
    return saved([["id", "x", "y"], *rows], delimiter=separator)


def test_one_odd_cell_among_many_is_found(wardflow):
    assert "data.csv:20003: column 'x' holds '1O7'" in refusal(wardflow, many_rows("1O7"))
    assert "data.csv:20003: column 'x' holds '1.234'" in refusal(wardflow, many_rows("1.234", ";"))
    assert read(wardflow, many_rows("1,5", ";")).data["x"][20_001] == "1.5"


def test_percent_signs_on_only_some_numbers_stop_until_they_are_explained(wardflow):
    text = "id,x,y\na,5%,1\nb,0.07,2\nc,12%,3\nd,0,4\n"
    assert "data.csv:3: column 'x' holds '0.07', but some" in refusal(wardflow, text)
    assert read(wardflow, text, percent="fraction").data["x"] == ["0.05", "0.07", "0.12", "0"]
    assert read(wardflow, text, percent="points").data["x"] == ["5", "0.07", "12", "0"]
    assert read(wardflow, text.replace("0.07", "7%")).data["x"] == ["5", "7", "12", "0"]
    assert "data.csv:20003: column 'x' holds '5%'" in refusal(wardflow, many_rows("5%"))


def test_numbers_of_every_length_are_exact(wardflow):
    rng = np.random.default_rng(1)
    counts = rng.integers(0, 10 ** rng.integers(1, 16, (700, 3)))
    numbers = np.hstack(
        [counts, rng.normal(size=(700, 2)) * 10.0 ** rng.integers(-20, 20, (700, 2))]
    )
    rows = [[f"a{i * 37 % 700}", *counts[i], *numbers[i, 3:]] for i in range(700)]
    table = read(wardflow, saved([["id", *"pqrst"], *rows])).data
    assert np.array_equal(table.numbers(*"pqrst"), numbers)


def test_short_decimals_are_correctly_rounded(wardflow):
    rng = np.random.default_rng(2)
    cells = [f"{rng.random() * 10 ** (i % 9):.{1 + i // 9 % 8}f}" for i in range(2000)]
    table = read(
        wardflow, saved([["id", "x", "y"], *([f"a{i}", x, 1] for i, x in enumerate(cells))])
    )
    assert table.data.numbers("x").tolist() == [float(cell) for cell in cells]


def test_twenty_thousand_columns_load(wardflow):
    numbers = np.random.default_rng(1).integers(0, 500, (12, 20_000))
    names = [f"v{j}" for j in range(20_000)]
    text = saved([["id", *names], *([f"a{i}", *row] for i, row in enumerate(numbers))])
    assert read(wardflow, text).text == text


def test_input_past_a_limit_is_refused(wardflow):
    wide = ",".join(f"v{j}" for j in range(100_001)) + "\n" + "1," * 100_001
    assert "limit of 100,000 columns" in refusal(wardflow, wide)
    assert "limit of 1 MiB" in refusal(wardflow, "id,x\na," + "q" * (2**20 + 1))
    big = b"\n" * (65 << 20)
    assert "limit of 64 MiB" in refusal(wardflow, gzip.compress(big))
    assert "limit of 64 MiB" in refusal(wardflow, zipped({"a.csv": big}))


COUNCILS = "Ayr,500,240,1.5\nFife,700,310,2.5\nMoray,200,90,3.5\n"


def test_a_total_row_is_left_out_and_named(wardflow):
    text = "area,people,homes,density\nScotland,1400,640,2.1\n" + COUNCILS
    run = read(wardflow, text)
    assert run.data["area"] == ["Ayr", "Fife", "Moray"]
    assert "left out the row 'Scotland'" in run.stderr
    assert read(wardflow, text, totals="keep").text == text
    blank = "area,people,homes,density\n" + COUNCILS + ",1400,640,\n"
    assert read(wardflow, blank).text == run.text


@pytest.mark.parametrize("numbers", [[1, 2, 3], [2**i for i in range(20)], [0, 0, 0, 0, 0, 5, 5]])
def test_a_row_that_adds_up_by_chance_stays(wardflow, numbers):
    text = "id,x,y\n" + "".join(f"a{i},{x},{2 * x}\n" for i, x in enumerate(numbers))
    assert read(wardflow, text).text == text


def test_an_area_with_no_values_is_not_a_footnote(wardflow):
    assert read(wardflow, "id,x,y\nEast Fife,1,2\nWest Fife,,\n").data["x"] == ["1", ""]


@pytest.mark.parametrize(
    ("ids", "level", "kept"),
    [
        ("E12000001 E06000001 E10000003 E07000008", "district", "E06000001 E07000008"),
        ("E12000001 E06000001 E10000003 E07000008", "county", "E06000001 E10000003"),
        ("E01000001 E00000001 W00000001", "lowest", "E00000001 W00000001"),
        ("0400000US36 0500000US36005 0500000US36047", "050*", "0500000US36005 0500000US36047"),
        ("E01000001 E00000001", "all", "E01000001 E00000001"),
    ],
)
def test_mixed_levels_stop_until_one_is_chosen(wardflow, ids, level, kept):
    text = "code,x\n" + "".join(f"{code},7\n" for code in ids.split())
    assert "mix levels of geography" in refusal(wardflow, text)
    assert read(wardflow, text, level=level).data["code"] == kept.split()


def test_subtotals_are_found_by_their_sums(wardflow):
    text = (
        "area,a,b,c\nNorth,900,600,70\nAyr,200,100,10\nEly,300,400,20\nRye,400,100,40\n"
        "South,800,500,90\nBath,100,300,60\nLooe,700,200,30\n"
    )
    assert "sums of others (North, South)" in refusal(wardflow, text)
    kept = read(wardflow, text, level="lowest").data["area"]
    assert kept == ["Ayr", "Ely", "Rye", "Bath", "Looe"]


LONG = (
    "Areas Code,Areas,Sex Code,Sex,Age,Observation\n"
    "E2,Ely,1,F,old,1\nE2,Ely,2,M,old,2\nE2,Ely,1,F,young,3\nE1,Ayr,2,M,old,5\nE1,Ayr,1,F,old,4\n"
)


def test_a_long_table_is_made_wide(wardflow):
    wide = "Areas Code,Areas,F: old,M: old,F: young\nE2,Ely,1,2,3\nE1,Ayr,4,5,\n"
    assert read(wardflow, LONG).text == wide
    assert "data.csv:7: 'E1' has 'F: old' twice" in refusal(wardflow, LONG + "E1,Ayr,1,F,old,9\n")
    assert len(read(wardflow, LONG, id="none").data["row"]) == 5
    by_year = "id,year,n,error\na,2011,1,9\na,2021,2,9\nb,2011,3,9\nb,2021,4,9\n"
    assert read(wardflow, by_year, pivot="year", values="n").text == "id,2011,2021\na,1,2\nb,3,4\n"


def test_files_are_joined_by_id(wardflow):
    head = "date,geography,geography code,Total,"
    wardflow.write("ts1.csv", head + "Owned\n2021,Ayr,E1,9,1\n2021,Ely,E2,8,2\n")
    wardflow.write("ts2.csv", head + "Cars\n2021,Ely,E2,7,4\n2021,Ayr,E1,9,3\n")
    assert read(wardflow, Path("ts*.csv")).text == (
        "geography code,date,geography,Total,Owned,ts2: Total,Cars\n"
        "E1,2021,Ayr,9,1,9,3\nE2,2021,Ely,8,2,7,4\n"
    )
    wardflow.write("ts3.csv", "code,Vans\nE2,5\n")
    assert "no match in ts3.csv for 1 id: E1" in refusal(wardflow, Path("ts*.csv"))
    assert read(wardflow, Path("ts*.csv"), unmatched="drop").data["Vans"] == ["5"]


def test_a_short_variable_that_happens_to_count_up_is_not_taken_as_the_id(wardflow):
    assert "could be ids or a variable" in refusal(wardflow, "a,b\n1,30\n2,10\n3,40\n4,20\n")


def test_groups_that_follow_the_variables_are_not_the_id(wardflow):
    text = "y,x,district\n30,5,A\n20,5,A\n15,10,B\n15,10,B\n"
    assert read(wardflow, text).data["row"] == ["1", "2", "3", "4"]
    panel = "year,code,y,x\n2011,E1,3,5\n2021,E1,2,5\n2011,E2,1,4\n2021,E2,6,4\n"
    assert "'E1' is repeated" in refusal(wardflow, panel)


def test_labels_follow_variables_into_the_outputs(wardflow, city):
    wardflow.write("labels.csv", "table,code,description\nt1,students,Full-time students\n")
    run = wardflow.run("diffusion-map", data=city / "census.csv", census__labels="labels.csv")
    table = run.table("correlations.csv")
    assert table["label"][table["variable"].index("students")] == "Full-time students"
    assert "has no label for residents" in run.stderr


def as_npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["<f8", ">f8", "<f4", "<i8", ">i2", "i1", "<u4", "?"])
@pytest.mark.parametrize("order", "CF")
def test_numpy_arrays_are_read(wardflow, kind, order):
    array = np.array([[-3, 0, 2], [100, 7, -128]]).astype(kind, order=order)
    assert np.array_equal(read(wardflow, as_npy(array)).data.numbers("x1", "x2", "x3"), array)


def test_other_numpy_files_are_refused(wardflow):
    assert read(wardflow, as_npy(np.array([0.5, np.nan]))).data["x1"] == ["0.5", ""]
    for array in np.zeros((2, 2, 2)), np.array(["a"]), np.array([{}]), np.zeros(2, complex):
        assert "must hold real numbers" in refusal(wardflow, as_npy(array))
    assert "cut short" in refusal(wardflow, as_npy(np.zeros((9, 9)))[:-1])


def test_inspect_shows_how_a_file_is_read(wardflow):
    wardflow.write("a.csv", "Title\n\ncode;name;x;same\nE1;\x1b[2JAyr;1,5;7\nE2;Ely;;7\n")
    lines = [" ".join(line.split()) for line in wardflow("inspect", "a.csv").stdout.splitlines()]
    assert lines[1:8] == [
        "Format semicolon-separated text, decimal comma",
        "Header line 3",
        "Id code",
        "Size 2 rows, 2 number columns",
        "Text name",
        "Missing x (1)",
        "Constant x, same",
    ]
    assert lines[-3:] == ["name text [2JAyr Ely", "x number 1.5", "same number 7 7"]
    assert "did you mean 'dash'" in wardflow("inspect", "a.csv", "--set=dsh=zero", status=2).stderr
    assert "no column 'q'" in wardflow("inspect", "a.csv", "--set=id=q", status=1).stderr


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("E01,E02\nE03,E04\n", "E01,E02,1\nE03,E04,1\n"),
        ("7,8\n10,11\n", "7,8,1\n10,11,1\n"),
        ("0,1\n10,11\n", "10,11,1\n"),
        ("id1,id2\nab1,ab2\n", "ab1,ab2,1\n"),
        ('"from" "to" "weight"\n"a" "b c" 2\n', "a,b c,2\n"),
    ],
)
def test_a_list_of_links_keeps_its_first_link_and_loses_its_quotes(wardflow, text, links):
    assert read(wardflow, text, use="weights").text == f"from,to,weight\n{links}"


def test_a_link_with_a_cell_too_many_is_refused(wardflow):
    message = refusal(wardflow, "from,to,weight\na,b,1\nb,c,2,5\n", use="weights")
    assert ":3: the row has 4 cells, but should have 3" in message


def test_an_array_has_neither_ids_nor_labels(wardflow):
    np.save(wardflow.folder / "a.npy", np.eye(3))
    assert "an array has no ids" in refusal(wardflow, wardflow.folder / "a.npy", id="x1")
    assert "no column holds the names" in refusal(wardflow, CLEAN, labels="a.npy")


def test_numbered_rows_do_not_share_a_heading_with_a_column(wardflow):
    assert read(wardflow, "row,a\n7,1\n9,3\n", id="none").text == "row_2,row,a\n1,7,1\n2,9,3\n"


def test_a_link_of_zero_is_dropped_only_when_asked(wardflow):
    text = "from,to,weight\na,b,0\nb,c,2\nc,c,0\n"
    assert "between 'a' and 'b' is 0" in refusal(wardflow, text, use="weights")
    assert read(wardflow, text, use="weights", zeros="drop").text == "from,to,weight\nb,c,2\n"
