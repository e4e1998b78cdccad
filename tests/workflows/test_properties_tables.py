"""Seeded properties of reading, preparing and writing."""

import numpy as np
import pytest
from reading import read

ROWS, NAMES = 700, [f"v{j}" for j in range(11)]
SCALE_FREE = ["zscore", "range", "interdecile", "mad", "rank"]
STANDARDISERS = [
    *SCALE_FREE,
    "asinh",
    "boxcox",
    "location_quotient",
    "log1p",
    "row_rank",
    "winsorise",
]
STEPS = {name: f"standardise.{name}, data: filled" for name in STANDARDISERS} | {
    "filled": "table.missing, data: numbers, policy: median",
    "complete": "table.missing, data: numbers, policy: drop_areas",
    "numbers": "table.select, data: data, exclude: [ward]",
    "wards": "table.aggregate, data: data, by: ward, method: mean",
    "some": "table.sample, data: data, size: 300",
    "low": "table.filter, data: filled, column: v1, at_most: 20",
    "high": "table.filter, data: filled, column: v1, at_least: 20.001",
    "stacked": "table.stack, tables: [low, high]",
    "joined": "table.join, tables: [data, some], unmatched: drop",
    "sums": "table.sum, data: data, sums: [both = v1 + v2]",
    "overlap": "variables.correlate, data: filled",
    "summary": "variables.describe, data: filled",
}


def prepared(wardflow, rows, columns, *options, units=1):
    """Each step's cells as text, by id and name."""
    rng = np.random.default_rng(1)
    x = rng.gamma(2, 9, (ROWS, len(NAMES))).round(2) * units
    x[::97, 3] = np.nan
    lines = [["id", "ward", *(NAMES[j] for j in columns)]]
    lines += [[f"a{i}", f"W{i % 9}", *map(str, x[i, columns])] for i in rows]
    wardflow.write("data.csv", "".join(",".join(line) + "\n" for line in lines))
    steps = ["data: {use: read.table, path: data.csv, id: id}"]
    steps += [f"{name}: {{use: {keys}}}" for name, keys in STEPS.items()]
    outputs = [f"{name}.csv: {name}" for name in STEPS]
    run = wardflow.steps("\n".join(steps), "\n".join(outputs), "--no-report", *options)
    tables = {name: run.table(f"{name}.csv") for name in STEPS}
    return {
        step: {
            (key, name): cell
            for name, cells in table.items()
            for key, cell in zip(next(iter(table.values())), cells, strict=True)
        }
        for step, table in tables.items()
    }


def assert_close(found, expected):
    keys = [key for key in expected if key[1] != "id"]
    assert found.keys() == expected.keys()
    np.testing.assert_allclose(
        [float(found[key]) for key in keys], [float(expected[key]) for key in keys], 1e-12, 1e-12
    )


def test_row_order_column_order_threads_and_the_cache_change_nothing(wardflow):
    rng, rows, columns = np.random.default_rng(2), range(ROWS), list(range(len(NAMES)))
    expected = prepared(wardflow, rows, columns, "--threads=1")
    assert prepared(wardflow, rows, columns) == expected
    assert prepared(wardflow, rng.permutation(ROWS), columns, "--threads=3") == expected
    found = prepared(wardflow, rows, rng.permutation(columns))
    # Each area's total is added up in the columns' order.
    assert_close(found.pop("location_quotient"), expected.pop("location_quotient"))
    assert found == expected


def test_units_do_not_matter_to_the_standardisers_that_remove_them(wardflow):
    rows, columns = range(ROWS), list(range(len(NAMES)))
    expected = prepared(wardflow, rows, columns)
    found = prepared(wardflow, rows, columns, units=3.0 ** (np.arange(len(NAMES)) - 1))
    for name in SCALE_FREE:
        assert_close(found[name], expected[name])


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", ".")])
def test_every_spelling_of_a_short_number_is_read_exactly(wardflow, separator, mark):
    rng = np.random.default_rng(3)

    def spelt():
        whole, fraction = ("".join(map(str, rng.integers(0, 10, n))) for n in rng.integers(0, 6, 2))
        point = "." if fraction or rng.random() < 0.1 else ""
        return (
            rng.choice(["", "", "-", "+"]) + (whole or ("" if fraction else "0")) + point + fraction
        )

    cells = [[spelt() for _ in NAMES] for _ in range(1001)]
    lines = [["id", *NAMES], *([f"a{i}", *row] for i, row in enumerate(cells))]
    text = "\n".join(separator.join(line) for line in lines).replace(".", mark)
    assert np.array_equal(read(wardflow, text).data.numbers(*NAMES), np.array(cells, float))


@pytest.mark.parametrize(
    "note", ["plain " * 20, '"' + "line,1\n" * 20 + 'end"'], ids=["one", "many"]
)
def test_a_file_of_several_megabytes_keeps_its_rows_whatever_lines_its_cells_have(wardflow, note):
    text = "id,note,x\n" + "".join(f"a{i},{note.strip()},{i % 7}\n" for i in range(25_000))
    found = read(wardflow, text.replace("a20000,", "\n,,\na20000,")).text
    assert found.split("\n") == text.split("\n")
