"""Prints the totals in tests/workflows/test_publisher_files.py, using only Python's own library.

Each file's layout is spelt out here, so nothing is detected.
Usage: publisher_totals.py FOLDER
"""

import csv
import gzip
import re
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

FOLDER = Path(sys.argv[1])
NATIONS = {"England", "Wales", "Scotland", "Northern Ireland"}


def text(name: str) -> list[list[str]]:
    opener = gzip.open if name.endswith(".gz") else open
    with opener(FOLDER / name, "rt", encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.reader(file) if row]


def sheet(name: str, number: int) -> list[list[str]]:
    book = zipfile.ZipFile(FOLDER / name)
    shared = [
        "".join(s.itertext())
        for s in ElementTree.parse(book.open("xl/sharedStrings.xml")).getroot()
    ]
    rows = ElementTree.parse(book.open(f"xl/worksheets/sheet{number}.xml")).iterfind(".//{*}row")
    cells = [[(c.get("t"), c.findtext("{*}v")) for c in row] for row in rows]
    rows = [[shared[int(v)] if t == "s" else v for t, v in row if v] for row in cells]
    return [row for row in rows if row]


def show(name: str, rows: list[list[str]], columns: slice | list[int], area: int = 0) -> None:
    cells = [
        re.sub(r"[,+*-]", "", cell)
        for row in rows
        for cell in (row[columns] if isinstance(columns, slice) else [row[j] for j in columns])
    ]
    total = sum(float(cell or 0) for cell in cells)
    print(name, len({row[area] for row in rows}), round(total, 2))


def only(rows: list[list[str]], pattern: str, column: int = 0) -> list[list[str]]:
    return [row for row in rows if len(row) > column and re.match(pattern, row[column])]


for name, rows, first, area in [
    ("nomis_bulk_2011_qs405ew_lad.csv", slice(1, None), 4, 2),
    ("nomis_bulk_2021_ts007_ltla.csv", slice(1, None), 3, 2),
    ("ons_2021_long_london_lsoa_age.csv", slice(1, None), 4, 0),
    ("ons_2021_long_regions_age.csv", slice(1, None), 4, 0),
    ("scotland_2011_ks101sc_council.csv", slice(2, None), 1, 0),
    ("scotland_2011_industry_oa.csv.gz", slice(2, None), 1, 0),
    ("scotland_2011_qs501sc_council_long.csv", slice(1, None), 2, 0),
]:
    show(name, text(name)[rows], slice(first, None), area)
for name in ["nomis_query_ks301uk.csv", "nomis_query_age_2011.csv"]:
    show(name, [row for row in text(name) if row[0] in NATIONS], slice(1, None))
show(name := "acs_2020_b19013_nyc_block_groups.csv", text(name)[2:], [2, 3])
show(name := "acs_2020_b19013_zcta.csv.gz", text(name)[1:], [2, 4])
show(name := "nisra_2021_ms-a01.xlsx", only(sheet(name, 2), "N09", 1), [2], 1)
show(name := "nomis_query_2011_lad.xlsx", only(sheet(name, 1), r"\d+$", 2), slice(1, None))
for number in range(4, 9):
    rows = only(sheet(name := "ons_2021_first_results.xlsx", number), "E0[6-9]|W06")
    show(f"{name} {number}", rows, slice(2, None))
