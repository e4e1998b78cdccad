"""Agreement with spdep, gstat, esda, mgwr and GWR4 on the classic data sets."""

import numpy as np
import pytest
from conftest import Table

# From tests/oracles/spatial.R and spatial.py.
MORAN_Z = [5.589382675, 5.630312788]
GEARY = [0.5405282027, -4.743061501, -4.636274756]
LOCAL_I = [0.7368184906, 0.5287770133, 0.09385074166, 0.004820966628]
LOCAL_P = [0.3483432685, 0.3243004162, 0.472499029, 0.9468505291]
GI_STAR = [-1.432779654, -1.340008097, -0.771998681, -0.1317333645]
JOINS = [38, 30.10204082, 1.800248604, 54, 27.69387755, 6.16297337, 26, 60.20408163, -6.628139992]
CORRELOGRAM = [0.5001885572, 0.1449343697, -0.152257156]
OLS = [
    68.6189611,
    4.735486134,
    14.49037314,
    9.210889989e-19,
    -1.597310834,
    0.3341307618,
    -4.780496191,
    1.828959507e-05,
    -0.2739314782,
    0.1031986838,
    -2.654408643,
    0.01087450491,
]
RESIDUAL_MORAN = [0.2221094066, -0.03341833458, 2.839318935]
OLS_EFFECTS = [
    -0.9775939635,
    0.326770458,
    -2.991684039,
    0.004534084194,
    -0.160203721,
    0.0925180955,
    -1.731593372,
    0.09035284928,
]
PAIRS = [57, 299, 419, 457, 547, 533, 574, 564, 589, 543, 500, 477, 452, 457, 415]
GAMMA = [37362.95614, 153563.8989, 144112.312]
DISTANCE = [79.29243746, 796.1836489, 1543.202482]
SPH = [24802.84891, 134746.6202, 831.0167079, 2223257.296]
EXP = [9486.244263, 163285.2535, 381.7058183, 1791465.866]
GAU = [38053.64091, 111497.0633, 333.2889761, 3729202.641]
IDW = [633.6863941, 473.9685579, 499.1114039]
IDW_NEAREST = [711.231423, 465.8064355, 500.4546623]
LEFT_OUT_RMSE = [278.2733789]
BALTIMORE = [0.5130549258, 11.53153429, 11.3854524]
BALTIMORE_LOCAL_I = [-0.1003062581, 5.718926083, 12.45765267, 7.826059756]
BALTIMORE_FOLDED_P = [0.01329999976, 0.00138999999, 9.999999747e-06, 9.999999747e-06]
MGWR_SE = [2.345563642, 0.02055489186, 0.1124355455, 0.04691058102]
MGWR_CONDITION = [14.82988498, 16.75504891, 15.25793222]
MGWR_CV = [147, 17.97182472]


def near(expected, rel=1e-8):
    return pytest.approx(np.array(expected), rel=rel)


@pytest.fixture
def classic(real_data):
    return real_data / "classic"


def on_shapes(wardflow, shapes, key, weights, step, result="s", **settings):
    steps = f"""
        d: {{use: read.shapes, path: unset, id: {key}}}
        w: {{use: read.weights, path: unset}}
        s: {{data: d, graph: w, use: {step}}}
    """
    run = wardflow.steps(steps, f"s.csv: {result}", d__path=shapes, w__path=weights, **settings)
    return run.table("s.csv")


@pytest.fixture
def columbus(wardflow, real_data):
    folder = real_data / "classic" / "columbus"
    return lambda step, gal="columbus.gal", **more: on_shapes(
        wardflow, folder / "columbus.shp", "POLYID", folder / gal, step, **more
    )


def test_a_path_of_four_has_the_textbook_moran(wardflow):
    wardflow.write("d.csv", "id,v\na,1\nb,2\nc,3\nd,4\n")
    wardflow.write("p.csv", "i,j\na,b\nb,c\nc,d\n")
    settings = {"data": "d.csv", "neighbours": "p.csv", "variable": "v"}
    run = wardflow.run("autocorrelation", "--no-report", **settings)
    assert run.table("moran.csv").numbers("i", "expected")[0] == near([0.4, -1 / 3])
    assert run.table("lisa.csv").numbers("i") == near([0.6, 0.2, 0.2, 0.6])
    assert run.table("lisa.csv")["quadrant"] == ["LL", "LL", "HH", "HH"]
    binary = wardflow.run("autocorrelation", "--no-report", style="binary", **settings)
    assert binary.table("moran.csv").numbers("i") == near([1 / 3])


def test_columbus_moran_and_geary(columbus):
    moran = columbus("autocorrelation.moran, variables: CRIME")
    assert moran.numbers("i", "z", "z_normal")[0] == near([0.500188557, *MORAN_Z])
    other = columbus("autocorrelation.moran, variables: CRIME", "columbus_spdata.gal")
    assert other.numbers("i") == near([0.485770914])
    geary = columbus("autocorrelation.geary, variables: CRIME")
    assert geary.numbers("c", "z", "z_normal")[0] == near(GEARY)


def test_columbus_local_statistics(columbus):
    lisa = columbus("autocorrelation.lisa, variable: CRIME, permutations: 0")
    assert lisa.numbers("i")[:4] == near(LOCAL_I)
    assert lisa.numbers("p")[:4] == near(LOCAL_P)
    assert columbus("autocorrelation.getis_ord, variable: CRIME").numbers("z")[:4] == near(GI_STAR)


def test_columbus_joins_and_correlogram(columbus):
    joins = columbus("autocorrelation.joins, column: CP")
    assert joins.numbers("joins", "expected", "z").ravel() == near(JOINS)
    orders = columbus("autocorrelation.correlogram, variable: CRIME, orders: 3")
    assert orders.numbers("i") == near(CORRELOGRAM)


def test_columbus_least_squares(columbus):
    step, columns = "regression.ols, y: CRIME, x: [INC, HOVAL]", ("estimate", "se", "t", "p")
    assert columbus(step).numbers(*columns).ravel() == near(OLS)
    assert columbus(step, result="s.summary").numbers("value")[-4:-1] == near(RESIDUAL_MORAN)
    assert columbus(step + ", effects: [CP, EW]").numbers(*columns).ravel() == near(OLS_EFFECTS)


def test_baltimore_with_one_way_weights(wardflow, classic):
    files = classic / "baltim" / "baltim.shp", "STATION", classic / "baltim" / "baltim_k4.gwt"
    moran = on_shapes(wardflow, *files, "autocorrelation.moran, variables: PRICE")
    assert moran.numbers("i", "z", "z_normal")[0] == near(BALTIMORE)
    step = "autocorrelation.lisa, variable: PRICE, divisor: n-1, sides: folded, permutations: 99999"
    lisa = on_shapes(wardflow, *files, step)
    assert lisa.numbers("i")[:4] == near(BALTIMORE_LOCAL_I)
    assert lisa.numbers("p")[:4] == pytest.approx(BALTIMORE_FOLDED_P, abs=0.008)


def test_meuse(wardflow, classic):
    files = {"data": classic / "meuse" / "meuse.csv", "at": classic / "meuse" / "meuse_grid.csv"}
    settings = files | {"variable": "zinc", "coordinates": "x,y", "extras": "true"}
    run = wardflow.run("interpolation", "--no-report", **settings)
    bins, models = run.table("variogram.csv"), run.table("models.csv")
    assert bins.numbers("pairs").tolist() == PAIRS
    assert bins.numbers("gamma")[[0, 7, 14]] == near(GAMMA)
    assert bins.numbers("distance")[[0, 7, 14]] == near(DISTANCE)
    fits = models.numbers("nugget", "partial_sill", "range", "error")
    assert fits[:2] == near([SPH, EXP], 2e-3)
    assert all(fits[:, 3] <= np.array([SPH, EXP, GAU])[:, 3] * (1 + 1e-9))
    assert run.table("predictions.csv").numbers("prediction")[[0, 999, 3102]] == near(IDW)
    assert run.table("errors.csv").numbers("value")[:1] == near(LEFT_OUT_RMSE)
    run = wardflow.run("interpolation", "--no-report", power=1.5, nearest=7, **settings)
    assert run.table("predictions.csv").numbers("prediction")[[0, 999, 3102]] == near(IDW_NEAREST)


TERMS = ["intercept", "PctRural", "PctPov", "PctBlack"]


def georgia(wardflow, classic, **settings):
    model = {"id": "AreaKey", "y": "PctBach", "x": ",".join(TERMS[1:]), "coordinates": "X,Y"}
    data = classic / "georgia" / "GData_utm.csv"
    return wardflow.run("gwr", "--no-report", data=data, **model, **settings)


@pytest.mark.parametrize(
    ("files", "kernel", "fixed", "bandwidth", "aicc"),
    [
        ("BS_NN", "bisquare", "false", 90, 896.462831),
        ("GS_NN", "gaussian", "false", 49, 896.184041),
        ("BS_F", "bisquare", "true", 209267.689, 894.982602),
        ("GS_F", "gaussian", "true", 87308.298, 895.290158),
    ],
)
def test_georgia_matches_gwr4(wardflow, real_data, files, kernel, fixed, bandwidth, aicc):
    classic = real_data / "classic"
    run = georgia(wardflow, classic, kernel=kernel, fixed=fixed, bandwidth=bandwidth)
    assert run.table("fit.csv").numbers("aicc")[0] == pytest.approx(aicc, abs=1e-5)
    theirs = Table(classic / "georgia" / f"georgia_{files}_listwise.csv")
    pairs = [("local.csv", "r_squared", "localR2"), ("local.csv", "influence", "influence")]
    for term in TERMS:
        named = term.replace("intercept", "Intercept")
        pairs += [("coefficients.csv", term, f"est_{named}")]
        pairs += [("local.csv", f"{kind}_{term}", f"{kind}_{named}") for kind in ("se", "t")]
    for file, ours, name in pairs:
        assert run.table(file).numbers(ours) == pytest.approx(theirs.numbers(f" {name}"), abs=2e-5)
    searched = georgia(wardflow, classic, kernel=kernel, fixed=fixed).table("fit.csv")
    assert searched.numbers("aicc")[0] <= aicc + 1e-6


def test_georgia_matches_mgwr(wardflow, classic):
    run = georgia(wardflow, classic, local__variance="mgwr")
    assert run.table("fit.csv").numbers("bandwidth", "aicc")[0] == pytest.approx(
        [93, 896.350], abs=1e-3
    )
    local = run.table("local.csv")
    assert local.numbers(*(f"se_{term}" for term in TERMS))[0] == near(MGWR_SE, 1e-6)
    assert local.numbers("condition")[:3] == near(MGWR_CONDITION, 1e-6)
    crossed = georgia(wardflow, classic, criterion="cv").table("fit.csv")
    assert crossed.numbers("bandwidth", "cv")[0] == near(MGWR_CV, 1e-6)
