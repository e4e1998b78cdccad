"""Harris (2017), Fitting a multilevel index of segregation in R, from top to bottom."""

import csv
import gzip

import pytest
from numpy.testing import assert_allclose

IMPACTS = ["pcntID", "pcntN", "impact", "scldMean", "scldSD", "scldMin", "scldMax", "pNYgtrNX"]
EFFECT = ["dissimilarity", "id1", "id2", "id3", "r_squared_with_offset"]
OUTLIERS = "Tower Hamlets,Newham,E02001113"


def assert_prints(values, printed):
    """Each value rounds to its printed figure."""
    digits = [len(figure.partition(".")[2]) for figure in printed.split()]
    assert [f"{v:.{d}f}" for v, d in zip(values, digits, strict=True)] == printed.split()


def assert_leading_impacts(done, level, printed):
    table = done.table("impacts.csv")
    first = table["level"].index(level)
    assert table["place"][first : first + 3] == list(printed)
    for row, figures in zip(table.numbers(*IMPACTS)[first:], printed.values(), strict=False):
        assert_prints(row, figures)


def assert_expected(done, printed, percent):
    """The paper's mean of 100 replicates and ours each have an error of sd / 10."""
    index = done.table("index.csv")
    observed, mean, sd, share = index.numbers(
        "dissimilarity", "expected", "expected_sd", "expected_percent"
    )[0]
    assert 0 < sd < 0.001
    error = 0.0005 + 0.4 * sd
    assert mean == pytest.approx(printed, abs=error)
    # The paper divides figures that are already rounded.
    assert share == pytest.approx(percent, abs=0.05 + 100 * error / observed)


def test_the_paper_from_top_to_bottom(wardflow, real_data):
    areas = real_data / "mlid" / "ethnicities.csv.gz"

    def run(**settings):
        groups = {"y": "Bangladeshi", "x": "WhiteBrit"}
        return wardflow.run("segregation", "--no-report", data=areas, **groups, **settings)

    # Fitting and exploring the standard index, and finding its expected value.
    done = run(total="Persons", levels="LAD,RGN")
    assert_prints(done.table("index.csv").numbers("dissimilarity", "areas")[0], "0.852 181408")
    districts = {
        "Tower Hamlets": "10.58 0.41 2566 7.91 6.85 -0.13 30.78 44.5",
        "Newham": "4.82 0.45 1080 3.33 2.41 -0.17 16.57 35.8",
        "Oldham": "2.18 0.39 555 1.51 4.97 -0.33 37.50 7.9",
    }
    regions = {
        "London": "29.70 13.81 215 0.54 2.01 -0.43 30.78 2.9",
        "West Midlands": "10.97 9.88 111 0.03 0.94 -0.69 24.06 1.7",
        "North West": "12.02 12.87 93 -0.05 1.12 -1.01 37.50 0.5",
    }
    assert_leading_impacts(done, "LAD", districts)
    assert_leading_impacts(done, "RGN", regions)
    assert_expected(done, 0.251, 29.5)

    # Aggregating the data: every row that the paper prints is in the package's own aggregate.
    summed = wardflow.steps(
        """
        areas: {use: read.table, id: OA}
        summed: {use: table.aggregate, data: areas, by: LSOA}
        """,
        "summed.csv: summed",
        areas__path=areas,
    ).table("summed.csv")
    with gzip.open(real_data / "mlid" / "aggdata.csv.gz", "rt") as file:
        published = {row["LSOA"]: row for row in csv.DictReader(file)}
    rows = [dict(zip(summed, row, strict=True)) for row in zip(*summed.values(), strict=True)]
    assert {row["LSOA"]: row for row in rows} == published
    people = summed.numbers("Bangladeshi", "WhiteBrit", "Persons").sum(axis=0)
    assert_prints(100 * people[:2] / people[2], "0.8 80.5")

    lsoas = {"sum_by": "LSOA", "levels": "MSOA,LAD,RGN"}
    done = run(**lsoas, total="Persons", places="Tower Hamlets,Newham")
    assert_prints(done.table("index.csv").numbers("dissimilarity"), "0.772")
    assert_expected(done, 0.11, 14.2)
    districts = {
        "Tower Hamlets": "11.68 0.41 2818 9.18 5.64 0.19 24.48 49.3",
        "Newham": "5.33 0.47 1128 3.68 1.80 0.01 10.26 40.2",
        "Oldham": "2.34 0.41 576 1.70 4.86 -0.34 35.93 8.5",
    }
    regions = {
        "London": "30.29 13.91 218 0.63 2.02 -0.28 24.48 3.0",
        "West Midlands": "11.18 10.03 111 0.04 0.94 -0.43 18.06 2.0",
        "North West": "12.21 12.94 94 -0.05 1.10 -0.50 35.93 0.4",
    }
    assert_leading_impacts(done, "LAD", districts)
    assert_leading_impacts(done, "RGN", regions)

    # Fitting a multilevel index. The intervals are those that the R package plots in figure 2.
    fit, intervals = done.table("levels.csv"), done.table("intervals.csv")
    assert fit["level"] == ["Base", "MSOA", "LAD", "RGN"]
    assert_prints(fit.numbers("pvariance"), "25.41 32.42 35.92 6.25")
    assert_prints(fit.numbers("holdback"), "-7.44 -9.02 -5.09 -14.96")
    assert intervals["place"][0] == "E02001113"
    plotted = dict(
        zip(intervals["place"], intervals.numbers("residual", "lower", "upper"), strict=True)
    )
    assert_prints(plotted["Tower Hamlets"], "8.507 8.321 8.693")
    assert_prints(plotted["Newham"], "3.141 2.961 3.320")
    assert_prints(plotted["London"], "0.552 0.424 0.679")

    # The effect of particular places.
    effect = done.table("effect.csv")
    assert_prints(effect.numbers(*EFFECT, "impact")[0], "0.772 0.703 0.131 0.365 0.381 1918")
    assert_prints(effect.numbers("r_squared"), "0.346")
    before, id1, id2 = effect.numbers(*EFFECT[:3])[0]
    assert_prints([100 * id1 / before, 100 * id2 / before], "91.1 17")
    effect = run(**lsoas, places=OUTLIERS).table("effect.csv")
    assert_prints(effect.numbers(*EFFECT)[0], "0.772 0.697 0.139 0.373 0.45")
    before, impact, r_squared = effect.numbers("dissimilarity", "impact", "r_squared")[0]
    assert_prints([impact * before / 0.772, impact, r_squared], "1996 1997.4 0.418")

    # Refitting. The paper subtracts rounded percentages.
    done = run(**lsoas, omit=OUTLIERS)
    fit = done.table("levels.csv")
    assert_prints(done.table("index.csv").numbers("dissimilarity"), "0.733")
    assert_prints(fit.numbers("pvariance"), "37.36 46.59 11.62 4.44")
    assert_prints(fit.numbers("holdback"), "-10.87 -14.11 -4.21 -16.05")
    change = fit.numbers("pvariance").round(2) - fit.numbers("pvariance_before").round(2)
    assert_prints(change, "11.95 14.17 -24.30 -1.81")
    assert_allclose(fit.numbers("pvariance_change"), change, atol=0.01)


def test_five_levels_on_all_output_areas_match_the_r_package(wardflow, real_data):
    done = wardflow.run(
        "segregation",
        "--no-report",
        data=real_data / "mlid" / "ethnicities.csv.gz",
        y="Bangladeshi",
        x="WhiteBrit",
        levels="RGN,LSOA,LAD,MSOA",
    )
    assert_prints(done.table("index.csv").numbers("dissimilarity"), "0.85221195")
    assert_prints(done.table("levels.csv").numbers("pvariance"), "28.48 13.77 26.55 26.82 4.39")
    assert_prints(done.table("levels.csv").numbers("holdback"), "-12.16 -3.14 -4.66 -1.72 -12.32")


def test_caterpillars_keep_the_tails_and_the_breaks_and_name_lone_places(wardflow):
    def picture(residuals, **renamed):
        rows = [
            f"{k},ward,{renamed.get(f'w{k}', f'w{k}')},{r},{r - 1},{r + 1}\n"
            for k, r in enumerate(residuals)
        ]
        wardflow.write("intervals.csv", "id,level,place,residual,lower,upper\n" + "".join(rows))
        done = wardflow.steps(
            """
            intervals: {use: read.table, path: intervals.csv, id: id}
            ranked: {use: figure.caterpillar, intervals: intervals}
            """,
            "ranked.svg: ranked",
        )
        return (done.out / "ranked.svg").read_text()

    # Ranks 51 to 80 each fall by 1/2, and the others by 1/64. Only the first stands alone.
    residuals = [40] + [20 - k / 64 - min(max(k - 49, 0), 30) / 2 for k in range(1, 200)]
    drawn = picture(residuals)
    for rank, shown in [
        (10, True),
        (11, False),
        (50, False),
        (51, True),
        (80, True),
        (190, False),
        (191, True),
    ]:
        nudged = [r + (k + 1 == rank) / 128 for k, r in enumerate(residuals)]
        assert (picture(nudged) != drawn) == shown
    assert picture(residuals, w0="Alone") != drawn
    assert picture(residuals, w1="Overlapping") == drawn
