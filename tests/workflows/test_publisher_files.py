"""Census files as published. The totals come from tests/oracles/publisher_totals.py."""

import numpy as np
import pytest
from reading import read, refusal

ACS = {"dash": "missing", "censored": "bound"}
FIRST_RESULTS = "ons_2021_first_results.xlsx"

FILES = [
    ("nomis_bulk_2011_qs405ew_lad.csv", {}, "geography code", 348, 69_604_405),
    ("nomis_bulk_2021_ts007_ltla.csv", {}, "geography code", 331, 178_792_824),
    ("nomis_query_ks301uk.csv", {"level": "lowest"}, "country", 4, 167_294_621),
    ("nomis_query_age_2011.csv", {"level": "lowest"}, "country", 4, 126_364_356),
    ("nomis_query_2011_lad.xlsx", {}, "local authority", 406, 63_182_178),
    ("ons_2021_long_london_lsoa_age.csv", {}, "Lower layer", 4994, 8_799_746),
    ("ons_2021_long_regions_age.csv", {}, "Regions Code", 10, 59_597_541),
    (FIRST_RESULTS, {"sheet": "P01", "level": "district"}, "Area code", 331, 119_194_700),
    (FIRST_RESULTS, {"sheet": "P02", "level": "district"}, "Area code", 331, 119_197_000),
    (FIRST_RESULTS, {"sheet": "P03", "level": "lowest"}, "Area code", 331, 119_210_800),
    (FIRST_RESULTS, {"sheet": "P04", "level": "district"}, "Area code", 331, 567_331),
    (FIRST_RESULTS, {"sheet": "H01", "level": "district"}, "Area code", 331, 24_783_500),
    ("nisra_2021_ms-a01.xlsx", {}, "Geography code", 11, 1_903_175),
    ("scotland_2011_ks101sc_council.csv", {}, "id", 32, 23_721_626.19),
    ("scotland_2011_industry_oa.csv.gz", {"dash": "zero"}, "output_area", 46_351, 5_033_790),
    ("scotland_2011_qs501sc_council_long.csv", {}, "Scottish Council", 32, 8_758_144),
    ("acs_2020_b19013_nyc_block_groups.csv", ACS, "GEO_ID", 6807, 646_288_374),
    ("acs_2020_b19013_zcta.csv.gz", ACS, "GEO_ID", 33_120, 2_328_542_660),
]


@pytest.mark.parametrize(("name", "options", "key", "areas", "total"), FILES)
def test_each_file_gives_its_total(wardflow, real_data, name, options, key, areas, total):
    run = read(wardflow, real_data / "publisher-files" / name, **options)
    first, *others = run.data
    assert first.startswith(key)
    assert len(run.data[first]) == areas
    numbers = [n for n in others if n != "date" and "".join(run.data[n]).replace(".", "").isdigit()]
    assert np.nansum(run.data.numbers(*numbers)) == pytest.approx(total, abs=1e-3)


def test_no_file_is_left_untested(real_data):
    assert {p.name for p in (real_data / "publisher-files").iterdir()} == {f[0] for f in FILES}


@pytest.mark.parametrize(
    ("name", "options", "advice"),
    [
        ("acs_2020_b19013_zcta.csv.gz", {}, "dash=missing"),
        ("acs_2020_b19013_zcta.csv.gz", {"dash": "missing"}, "censored=bound"),
        ("scotland_2011_industry_oa.csv.gz", {}, "dash=zero"),
        ("nomis_query_ks301uk.csv", {}, "(United Kingdom, Great Britain, England and Wales)"),
        (FIRST_RESULTS, {}, "P01, P02, P03, P04, H01"),
        (FIRST_RESULTS, {"sheet": "P01"}, "level=district"),
    ],
)
def test_an_ambiguous_file_names_its_option(wardflow, real_data, name, options, advice):
    assert advice in refusal(wardflow, real_data / "publisher-files" / name, **options)


def test_separate_tables_join_to_the_published_whole(wardflow, real_data):
    camden = real_data / "camden-2011"
    joined = read(wardflow, camden / "tables" / "*.csv").data
    whole = read(wardflow, camden / "oa11_all_tables.csv.gz").data
    assert joined.pop("GeographyCode") == whole["OA11CD"]
    assert len(joined) > 80
    assert all(cells == whole[name] for name, cells in joined.items())


def test_the_two_header_rows_of_the_acs_are_names_and_labels(wardflow):
    run = read(
        wardflow,
        '\ufeff"GEO_ID","NAME","B01_001E","B01_001M",\n'
        '"Geography","Geographic Area Name","Estimate!!Income","Margin of Error!!Income",\n'
        '"1400000US01","Tract 1, Ada","250,000+","***",\n'
        '"1400000US02","Tract 2, Ada","-","**",\n'
        '"1400000US03","Tract 3, Ada","2,500-","120",\n',
        **ACS,
    )
    assert run.data["B01_001E"] == ["250000", "", "2500"]
    assert run.data["B01_001M"] == ["", "", "120"]
    shown = wardflow("inspect", "data.csv", "--set=dash=missing", "--set=censored=missing").stdout
    assert "B01_001E (Estimate!!Income)" in shown
