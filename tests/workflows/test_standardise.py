"""Standardisers against NumPy and SciPy, and the models that replay them."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

RANDOM = np.random.default_rng(4)
X = np.column_stack([RANDOM.gamma(2, 9, 41), RANDOM.poisson(4, 41) + 1, RANDOM.uniform(1, 2, 41)])
NEW = X[:9] * 1.5
NAMES = ("x1", "x2", "x3")


def spread(x):
    return np.quantile(x, 0.9, axis=0) - np.quantile(x, 0.1, axis=0)


def ranks_among(x, fitted):
    return ((fitted < x[:, None]).sum(1) + (fitted <= x[:, None]).sum(1) + 1) / 2


def boxcox(x, fitted):
    powers = [stats.boxcox_normmax(column, method="mle") for column in fitted.T]
    return (x**powers - 1) / powers


# What each gives for x, once it is fitted to f.
EXPECTED = {
    "zscore": lambda x, f: (x - f.mean(0)) / f.std(0),
    "range": lambda x, f: (x - f.min(0)) / np.ptp(f, 0),
    "interdecile": lambda x, f: (x - np.median(f, 0)) / spread(f),
    "mad": lambda x, f: (x - np.median(f, 0)) / stats.median_abs_deviation(f),
    "rank": lambda x, f: stats.rankdata(x, axis=0) if x is f else ranks_among(x, f),
    "row_rank": lambda x, _: stats.rankdata(x, axis=1),
    "log1p": lambda x, _: np.log1p(x),
    "asinh": lambda x, _: np.arcsinh(x),
    "boxcox": boxcox,
    "winsorise": lambda x, f: np.clip(x, *np.quantile(f, [0.01, 0.99], axis=0)),
    "location_quotient": lambda x, f: x / x.sum(1, keepdims=True) / (f.sum(0) / f.sum()),
}


def scale(wardflow, keys, rows, more="", status=0):
    wardflow.write_table("data.csv", rows)
    steps = "data: {use: read.table, path: data.csv}\n"
    steps += f"it: {{use: standardise.{keys}, data: data}}\n{more}"
    outputs = "it.csv: it\nfitted.csv: it.fitted\nmodel.json: it.model"
    return wardflow.steps(steps, outputs, status=status)


def replay(wardflow, model, data, status=0, **settings):
    steps = "data: {use: read.table}\nsaved: {use: read.model}\n"
    steps += "it: {use: model.apply, model: saved, data: data}"
    outputs = "it.csv: it\ninput.csv: it.input\nmodel.json: saved"
    return wardflow.steps(
        steps, outputs, status=status, data__path=data, saved__path=model, **settings
    )


@pytest.mark.parametrize("name", EXPECTED)
def test_a_standardiser_matches_scipy_and_applies_its_fit_to_another_table(wardflow, name):
    expected, close = EXPECTED[name], 1e-5 if name == "boxcox" else 1e-12
    first = scale(wardflow, name, X)
    assert first.table("it.csv").numbers(*NAMES) == pytest.approx(expected(X, X), close)

    again = replay(wardflow, first.out / "model.json", "data.csv")
    for file in ("it.csv", "model.json"):
        assert (again.out / file).read_bytes() == (first.out / file).read_bytes()

    wardflow.write_table("new.csv", np.c_[NEW[:, ::-1], NEW[:, 0]], [*NAMES[::-1], "extra"])
    by_model = replay(wardflow, first.out / "model.json", "new.csv").table("it.csv")
    assert list(by_model) == ["id", *NAMES]
    assert by_model.numbers(*NAMES) == pytest.approx(expected(NEW, X), close)

    steps = "new: {use: read.table, path: new.csv}\nfitted: {use: read.table}\n"
    steps += f"it: {{use: standardise.{name}, data: new, fitted: fitted}}"
    by_table = wardflow.steps(steps, "it.csv: it", fitted__path=first.out / "fitted.csv")
    assert by_table.table("it.csv") == by_model


METHODS = [
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "linear",
    "median_unbiased",
    "normal_unbiased",
]


@pytest.mark.parametrize("kind", range(1, 10))
def test_quantiles_follow_each_of_hyndman_and_fans_definitions(wardflow, kind):
    keys = f"winsorise, low: 0.13, high: 0.86, quantile_type: {kind}"
    found = scale(wardflow, keys, X).table("fitted.csv").numbers("low", "high")
    assert found == pytest.approx(np.quantile(X, [0.13, 0.86], axis=0, method=METHODS[kind - 1]).T)


@pytest.mark.parametrize(("kind", "expected"), [(7, 7.2), (2, 8), (6, 8.8)])
def test_the_interdecile_range_of_one_to_ten(wardflow, kind, expected):
    run = scale(wardflow, f"interdecile, quantile_type: {kind}", range(1, 11))
    assert run.table("fitted.csv").numbers("spread") == pytest.approx([expected])


def test_only_exactly_constant_columns_are_dropped(wardflow):
    run = scale(wardflow, "range", [[0.1, 1e-20], [0.1, 2e-20], [0.1, 3e-20]])
    assert "dropped 1 constant column: x1" in run.stderr
    assert run.table("it.csv").numbers("x2") == pytest.approx([0, 0.5, 1])


@pytest.mark.parametrize("name", ["interdecile", "mad"])
def test_a_variable_with_no_robust_spread_is_scaled_by_its_range(wardflow, name):
    rows = np.c_[[3] * 20 + [7], range(21)]
    run = scale(wardflow, name, rows)
    assert run.table("it.csv")["x1"] == ["0"] * 20 + ["1"]
    assert "spread of 0: x1" in run.stderr
    assert list(scale(wardflow, f"{name}, zero_spread: drop", rows).table("it.csv")) == ["id", "x2"]
    assert "x1" in scale(wardflow, f"{name}, zero_spread: stop", rows, status=1).stderr


def test_bristol_has_thirteen_variables_with_no_interdecile_range(wardflow, real_data):
    steps = "data: {use: read.table}\nit: {use: standardise.interdecile, data: data}"
    run = wardflow.steps(
        steps, "f.csv: it.fitted", data__path=real_data / "bristol/oa21_counts.csv"
    )
    assert "used the range for 13 variables" in run.stderr
    assert (run.table("f.csv").numbers("spread") == 0).sum() == 13


def test_boxcox_shifts_counts_that_include_zero(wardflow):
    counts = X[:, 1] - X[:, 1].min()
    run = scale(wardflow, "boxcox", counts)
    assert run.table("it.csv").numbers("x1") == pytest.approx(stats.boxcox(counts + 1)[0], 1e-5)
    assert "start at 1: x1" in run.stderr
    assert "raise 'shift'" in scale(wardflow, "boxcox, shift: 0", counts, status=1).stderr
    logs = scale(wardflow, "boxcox, lambda: 0", [1, np.e]).table("it.csv")
    assert logs.numbers("x1") == pytest.approx([0, 1])


@pytest.mark.parametrize("name", ["log1p", "asinh", "boxcox, lambda: 0", "boxcox, lambda: -0.5"])
def test_logarithms_and_powers_are_accurate_at_every_size(wardflow, name):
    sizes = 10.0 ** np.concatenate([RANDOM.uniform(-300, 300, 2000), RANDOM.uniform(-2, 2, 2000)])
    x = np.concatenate([sizes, [1, 1 + 1e-15, 5e-324, 1e308]])
    x = np.concatenate([x, [0], -x[x < 1]]) if "boxcox" not in name else x
    exact = {"log1p": np.log1p, "asinh": np.arcsinh, "boxcox, lambda: 0": np.log}
    expected = exact.get(name, lambda x: -2 * np.expm1(-0.5 * np.log(x)))(x)
    found = scale(wardflow, name, x).table("it.csv").numbers("x1")
    np.testing.assert_allclose(found, expected, rtol=6e-16 if name in exact else 1e-13)


def test_a_value_outside_a_transforms_domain_is_named(wardflow):
    assert "'x1' of area 'a001', which is -2" in scale(wardflow, "log1p", [0, -2], status=1).stderr


def test_weights_are_matched_by_name_and_saved(wardflow):
    wardflow.write("weights.csv", "variable,weight\nx3,0.5\nx1,2\nx9,1\n")
    more = "weights: {use: read.table, path: weights.csv}"
    assert "'x2' needs a weight" in scale(wardflow, "weight, weights: weights", X, more, 1).stderr
    run = scale(wardflow, "weight, weights: weights, others: 1", X, more)
    assert (run.table("it.csv").numbers(*NAMES) == X * [2, 1, 0.5]).all()
    assert "no variable for 1 weight: x9" in run.stderr
    assert replay(wardflow, run.out / "model.json", "data.csv").table("it.csv") == run.table(
        "it.csv"
    )


def test_location_quotients_use_each_variables_denominator(wardflow):
    wardflow.write("totals.csv", "variable,denominator\nx2,x1\nx3,\n")
    more = "totals: {use: read.table, path: totals.csv}"
    rows = [[10, 5, 1], [30, 5, 3], [0, 0, 2]]
    run = scale(wardflow, "location_quotient, denominators: totals", rows, more)
    expected = np.array([[2, 0.5], [2 / 3, 1.5], [0, 1]])
    assert run.table("it.csv").numbers("x2", "x3") == pytest.approx(expected)
    assert replay(wardflow, run.out / "model.json", "data.csv").table("it.csv") == run.table(
        "it.csv"
    )


# Saved by version 0.1. Later releases must open it, so it is never to be edited.
SAVED = Path(__file__).with_name("fixtures") / "model_version_1.json"
CENSUS = "area,people,kids,teens,owned\nq,200,30,20,\np,50,40,10,40\n"


def test_a_model_of_the_first_version_still_applies(wardflow):
    run = replay(wardflow, SAVED, wardflow.write("new.csv", CENSUS))
    # It was fitted to young = 10, 25 and 50 per cent, and owned = 20, 60 (and so a mean of 40).
    assert run.table("input.csv") == {
        "area": ["q", "p"],
        "young": ["2", "3.5"],
        "owned": ["2", "3.5"],
    }
    assert run.table("it.csv").numbers("young", "owned").tolist() == [[0.5, 0.5], [1.25, 1.25]]
    assert json.loads((run.out / "model.json").read_text()) == json.loads(SAVED.read_text())


def test_a_variable_that_a_model_needs_must_be_there(wardflow):
    data = wardflow.write("new.csv", CENSUS.replace("teens", "pets"))
    assert "no column 'teens'" in replay(wardflow, SAVED, data, status=1).stderr


def test_a_model_fitted_to_rates_refuses_counts(wardflow):
    wardflow.write_table("rates.csv", X)
    wardflow.write_table("counts.csv", (100 * X).round())
    steps = "data: {use: read.table, path: rates.csv}\nit: {use: parts/variables, data: data}"
    model = wardflow.steps(steps, "model.json: it.model").out / "model.json"
    assert "look like counts" in replay(wardflow, model, "counts.csv", status=1).stderr
    assert len(replay(wardflow, model, "counts.csv", it__units="as_given").table("it.csv")) == 4


def stage(use, params=None, **tables):
    one = {"use": use, "params": params or {}, "tables": {k: [v] for k, v in tables.items()}}
    return json.dumps({"wardflow_model": 1, "stages": [one]})


def ranged(**changes):
    columns = [{"name": "min", "numbers": [0, 0]}, {"name": "max", "numbers": [1, 1]}]
    return stage(
        "standardise.range", fitted={"ids": ["kids", "teens"], "columns": columns} | changes
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (stage("read.table", {"path": "new.csv"}), "reads files"),
        (stage("write.csv"), "writes files"),
        (stage("./step.lua"), "not installed"),
        (stage("table.join"), "takes no 'data'"),
        (stage("distance.euclidean"), "no value for 'owned'"),
        (stage("table.select", {"colour": "red"}), "no key 'colour'"),
        (stage("table.select", data={"ids": [], "columns": []}), "data of its own"),
        (ranged(order=[1, 1]), "each row once"),
        (ranged(order=[0, 2]), "each row once"),
        (ranged(ids=["kids", "kids"]), "repeated"),
        (ranged(ids=["kids"]), "one cell for each id"),
        (ranged(columns=[{"name": "min", "numbers": [0, "1"]}]), "not a number"),
        (ranged(columns=[{"name": "min", "text": ["a", None]}]), "holds text"),
        (ranged()[:-9], "not a saved model"),
        (ranged() + "}", "more after its end"),
        (ranged(rows=2), "the key 'rows' is unknown"),
        (ranged(columns=[{"name": "min"}]), "needs a name, and numbers or text"),
        ('{"wardflow_model": 2, "stages": [{"new": 1}]}', "upgrade"),
        ("[1]", "not a model"),
    ],
)
def test_a_damaged_or_overreaching_model_is_refused(wardflow, text, said):
    model, data = wardflow.write("bad.json", text), wardflow.write("new.csv", CENSUS)
    assert said in replay(wardflow, model, data, status=1).stderr


@pytest.mark.parametrize("x", [[10000, 10010, 10030, 10900], [1e-6, 1.088e-6, 1.089e-6, 1.09e-6]])
def test_boxcox_keeps_areas_apart_when_the_power_is_tiny(wardflow, x):
    x = np.array(x, float)
    run = scale(wardflow, "boxcox", x)
    power = run.table("fitted.csv").numbers("lambda")[0]
    found = run.table("it.csv").numbers("x1")
    assert stats.zscore(found) == pytest.approx(np.sign(power) * stats.zscore(x**power), 1e-9)
    assert "geometric mean first, to keep the digits: x1" in run.stderr
    again = replay(wardflow, run.out / "model.json", "data.csv")
    assert again.table("it.csv") == run.table("it.csv")


@pytest.mark.parametrize("name", ["zscore", "pareto", "row_rank", "location_quotient"])
def test_a_model_gives_the_variables_as_they_were_before_any_standardiser(wardflow, name):
    wardflow.write_table("data.csv", X)
    steps = f"""
        data: {{use: read.table, path: data.csv}}
        first: {{use: standardise.{name}, data: data}}
        second: {{use: standardise.range, data: first}}
        both: {{use: model.chain, models: [first.model, second.model]}}
        it: {{use: model.apply, model: both, data: data}}
    """
    run = wardflow.steps(steps, "it.csv: it.variables")
    assert (run.table("it.csv").numbers(*NAMES) == X).all()


def test_location_quotients_refuse_negative_counts(wardflow):
    stderr = scale(wardflow, "location_quotient", [[5, 9], [-1, 9]], status=1).stderr
    assert "'x1' of area 'a001' has no quotient, since a count is negative" in stderr


@pytest.mark.parametrize("number", range(1, 10))
def test_quantiles_of_long_columns_hold_with_ties_and_in_any_order(wardflow, number):
    rng, n = np.random.default_rng(number), 3001
    rising = np.sort(rng.normal(size=n))
    pipe = np.r_[rising[::2], rising[1::2][::-1]]
    x = np.c_[rng.normal(size=n), rng.poisson(3, n), rng.random(n) < 0.3, rising, -rising, pipe]
    run = scale(wardflow, f"winsorise, low: 0.0004, high: 0.7, quantile_type: {number}", x)
    expected = np.quantile(x, [0.0004, 0.7], axis=0, method=METHODS[number - 1])
    np.testing.assert_allclose(run.table("fitted.csv").numbers("low", "high").T, expected, 1e-12)
