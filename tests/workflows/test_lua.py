"""Steps written in Lua give NumPy's answers."""

import json
import shutil
import textwrap

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import cdist

X = np.random.default_rng(3).gamma(2, 3, (150, 4))
Z = (X - X.mean(0)) / X.std(0)
NAMES = ["x1", "x2", "x3", "x4"]
PIPELINE = """
    census: {use: read.table, path: data.csv, id: id}
    scaled: {use: standardise.zscore, data: census}
    distance: {use: distance.euclidean, data: scaled}
    similarity: {use: kernel.inverse, distance: distance}
    network: {use: threshold.top_k, similarity: similarity, k: 4, split: keep}
"""


@pytest.fixture(autouse=True)
def inputs(wardflow, city):
    wardflow.write_table("data.csv", X)
    shutil.copytree(city.parent / "lua", wardflow.folder / "lua")


def strongest(weights, k):
    """By brute force: a link is kept if it is among the k strongest of either end."""
    weights = weights.copy()
    np.fill_diagonal(weights, -np.inf)
    kept = np.zeros(weights.shape, bool)
    np.put_along_axis(kept, np.argsort(-weights, axis=1, kind="stable")[:, :k], True, axis=1)
    return np.where(kept | kept.T, weights, 0)


def network(wardflow, *options, **settings):
    links = wardflow.steps(PIPELINE, "links.csv: network", *options, **settings).table("links.csv")
    ends = [[int(id[1:]) for id in links[end]] for end in ("from", "to")]
    upper = sparse.coo_matrix((links.numbers("weight"), ends), (len(X), len(X))).toarray()
    return upper + upper.T


def step(wardflow, body, gives="table", status=0, **ports):
    """Runs a general step with this body; each port is a (type, step)."""
    ports = ports or {"data": ("table", "census")}
    declared = ", ".join(f'{{"{name}", "{kind}"}}' for name, (kind, _) in ports.items())
    wardflow.write(
        "step.lua",
        f'return {{ports = {{{declared}}}, results = {{{{"answer", "{gives}"}}}}, '
        f"run = function(args)\n{textwrap.dedent(body).strip()}\nend}}",
    )
    wired = ", ".join(f"{name}: {source}" for name, (_, source) in ports.items())
    lines = PIPELINE + f"    own: {{use: ./step.lua, {wired}}}"
    run = wardflow.steps(lines, "answer.csv: own", status=status)
    return run.stderr if status else run.table("answer.csv")


@pytest.mark.parametrize("decreasing", ["true", "false"])
def test_a_kernel_expression_gives_the_same_by_either_route(wardflow, decreasing):
    found = network(
        wardflow,
        similarity__use="kernel.lua",
        similarity__expr="1/(1+d*d)",
        similarity__decreasing=decreasing,
    )
    assert found == pytest.approx(strongest(1 / (1 + cdist(Z, Z) ** 2), 4))


def test_a_kernel_file_need_not_be_monotone(wardflow):
    d = cdist(Z, Z) / 2
    found = network(wardflow, similarity__use="lua/ring.lua", similarity__peak=2)
    assert found == pytest.approx(strongest(d * np.exp(1 - d), 4))


def test_a_non_monotone_kernel_on_bristol_is_the_brute_force_answer(wardflow, real_data):
    path = real_data / "bristol/oa21_counts.csv"
    ids = np.loadtxt(path, str, delimiter=",", skiprows=1, usecols=0)
    x = np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(1, 337))
    z = stats.zscore(x[:, x.std(0) > 0])
    d = cdist(z, z)
    expected = np.triu(strongest(d * np.exp(-d / 12), 10))
    shutil.copy(path, wardflow.folder / "data.csv")
    links = wardflow.steps(
        PIPELINE,
        "links.csv: network",
        census__id="OA21CD",
        network__k=10,
        similarity__use="kernel.lua",
        similarity__expr="d * exp(-d / 12)",
    ).table("links.csv")
    found = dict(zip(map(frozenset, zip(links["from"], links["to"])), links.numbers("weight")))
    assert found.keys() == {frozenset(ids[pair]) for pair in np.argwhere(expected)}
    assert [found[frozenset(ids[pair])] for pair in np.argwhere(expected)] == pytest.approx(
        expected[expected > 0], rel=1e-12
    )
    assert (expected > 0).tolist() != (np.triu(strongest(-d, 10)) < 0).tolist()


@pytest.mark.parametrize("expr", ["d * exp(-d)", "d < 0.01 and d or 1 / d", "2 + math.sin(9 * d)"])
def test_a_false_promise_to_decrease_is_caught(wardflow, expr):
    settings = {"use": "kernel.lua", "expr": expr, "decreasing": "true"}
    sets = {f"similarity__{key}": value for key, value in settings.items()}
    run = wardflow.steps(PIPELINE, "links.csv: network", status=1, **sets)
    assert "step 'similarity': the kernel is said to be decreasing, but rises" in run.stderr


def test_the_bisquare_kernel_ends_at_its_bandwidth(wardflow):
    expected = strongest(np.clip(1 - (cdist(Z, Z) / 1.5) ** 2, 0, None) ** 2, 4)
    found = network(wardflow, similarity__use="kernel.bisquare", similarity__bandwidth=1.5)
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("use", "metric"), [("lua/chebyshev.lua", "chebyshev"), ("distance.bray_curtis", "braycurtis")]
)
def test_distances_are_scipys(wardflow, use, metric):
    expected = strongest(1 / (cdist(X, X, metric) + np.eye(len(X))), 4)
    assert network(wardflow, distance__use=use, distance__data="census") == pytest.approx(expected)


def test_a_thresholder_replaces_top_k(wardflow):
    weights = 1 / (cdist(Z, Z) + np.diag([np.inf] * len(Z)))
    kept = weights >= np.maximum(np.sort(weights)[:, [-4]], 0.8 * weights.max(1, keepdims=True))
    found = network(wardflow, network__use="lua/relative.lua", network__share=0.8)
    assert found == pytest.approx(weights * (kept | kept.T))


QUANTILES = np.quantile(X, [0.1, 0.25, 0.5, 0.75, 0.9], axis=0)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"expr": "(x - mean) / sd"}, Z),
        ({"expr": "(x - min) / (max - min)"}, (X - X.min(0)) / np.ptp(X, axis=0)),
        ({"expr": "(x - median) / (q3 - q1)"}, (X - QUANTILES[2]) / stats.iqr(X, axis=0)),
        ({"expr": "x / (p90 - p10)"}, X / (QUANTILES[4] - QUANTILES[0])),
        ({"expr": "asinh(x * n / sum)"}, np.arcsinh(X / X.mean(0))),
        ({"use": "standardise.pareto"}, Z * np.sqrt(X.std(0))),
        ({"use": "lua/clip.lua", "bound": 1}, Z.clip(-1, 1)),
    ],
)
def test_standardisers(wardflow, settings, expected):
    sets = {f"scaled__{k}": v for k, v in ({"use": "standardise.lua"} | settings).items()}
    run = wardflow.steps(PIPELINE, "scaled.csv: scaled", **sets)
    assert run.table("scaled.csv").numbers(*NAMES) == pytest.approx(expected)


@pytest.mark.parametrize("use", ["standardise.lua, expr: (x - mean) / sd", "clip, bound: 99"])
def test_a_standardisers_model_applies_to_other_data(wardflow, use):
    wardflow.write_table("other.csv", 2 * X)
    steps = f"""
        census: {{use: read.table, path: data.csv}}
        other: {{use: read.table, path: other.csv}}
        scaled: {{use: {use}, data: census}}
        again: {{use: model.apply, model: scaled.model, data: other}}
    """
    run = wardflow.steps(steps, "again.csv: again", "--plugin", "lua/clip.lua")
    assert run.table("again.csv").numbers(*NAMES) == pytest.approx((2 * X - X.mean(0)) / X.std(0))


ROWS = "id,owned,all homes,region\nc,30,40,North\na,5,10,\nb,0,0,South\nd,,8,North\n"


def by_rows(wardflow, keys, status=0):
    wardflow.write("rows.csv", ROWS)
    steps = f"rows: {{use: read.table, path: rows.csv, id: id}}\nmade: {{data: rows, {keys}}}"
    return wardflow.steps(steps, "made.csv: made", status=status)


def test_a_derived_column_notes_what_has_no_value(wardflow):
    run = by_rows(wardflow, """use: table.derive, name: share, expr: 'owned / row["all homes"]'""")
    assert run.table("made.csv")["share"] == ["0.75", "0.5", "", ""]
    assert "'share' has no value in 2 of 4 rows, first in 'b'" in run.stderr
    run = by_rows(wardflow, """use: table.derive, name: region, expr: 'id .. (region or "?")'""")
    assert run.table("made.csv")["region"] == ["cNorth", "a?", "bSouth", "dNorth"]


@pytest.mark.parametrize(
    ("expr", "cells"),
    [
        ("owned > 5", ["1", "0", "0", "0"]),
        ("owned > 5 or owned / 2", ["1", "2.5", "0", ""]),
        ("region and 1 / owned", ["0.03333333333333333", "", "", ""]),
        ("owned > 0 and id or owned / 0", ["c", "a", "", ""]),
    ],
)
def test_a_derived_column_may_mix_types(wardflow, expr, cells):
    run = by_rows(wardflow, f"use: table.derive, name: y, expr: '{expr}'")
    assert run.table("made.csv")["y"] == cells


def test_a_derived_column_may_not_mix_numbers_and_text(wardflow):
    run = by_rows(wardflow, "use: table.derive, name: y, expr: region or 1", status=1)
    assert "text for 'b' but 1.0 for 'a'" in run.stderr


@pytest.mark.parametrize("then", ["", ":filter(t.x2:gt(-1))", ":select(t:names())", ":matrix()"])
def test_a_filtered_table_has_the_kept_rows_of_old_and_new_columns(wardflow, then):
    body = f"""
        local t = args.data:with("y", args.data.x1 * 2):filter(args.data.x1:gt(5))
        assert(t.y:min() > 10 and #t.x3 == #t)
        return t{then}
    """
    expected = np.c_[X, 2 * X[:, 0]][X[:, 0] > 5]
    assert step(wardflow, body).numbers(*NAMES, "y") == pytest.approx(expected)


def test_a_filter_keeps_the_inputs_order(wardflow):
    run = by_rows(wardflow, """use: table.where, expr: 'owned > 1 or region == "South"'""")
    kept = run.table("made.csv")
    assert (kept["id"], kept["region"]) == (["c", "a", "b"], ["North", "", "South"])
    assert "left out 1 of 4 rows" in run.stderr


@pytest.mark.parametrize(
    ("expr", "status", "message"),
    [
        ("owend > 1", 1, "expr:1: unknown name 'owend'; did you mean 'owned'?"),
        ("owned", 1, "must be true or false"),
        ("owned < 0", 1, "true of no row"),
        ("owned >", 2, "expr:1: unexpected symbol"),
    ],
)
def test_a_wrong_filter_is_explained(wardflow, expr, status, message):
    assert message in by_rows(wardflow, f"use: table.where, expr: '{expr}'", status).stderr


def test_diversity_is_scipys_entropy(wardflow):
    wardflow.write_table("data.csv", [[1, 1, 2], [5, 0, 0], [0, 0, 0]])
    steps = "census: {use: read.table, path: data.csv}\nmix: {use: table.diversity, data: census}"
    found = wardflow.steps(steps, "mix.csv: mix").table("mix.csv")
    h = stats.entropy([1, 1, 2])
    expected = np.array([[h, h / np.log(3), 0.625], [0, 0, 0], [np.nan] * 3])
    assert found.numbers("entropy", "evenness", "simpson") == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("use", "rows", "message"),
    [
        ("table.diversity", [[1], [2]], "diversity needs at least two groups"),
        ("table.diversity", [[1, 2], [2, -1]], "counts must not be negative"),
        ("distance.bray_curtis", [[1, 2], [2, -1]], "but some values are negative"),
    ],
)
def test_what_are_not_counts_of_groups_is_refused(wardflow, use, rows, message):
    wardflow.write_table("data.csv", rows)
    sets = {"scaled__use": use} if use == "table.diversity" else {"distance__use": use}
    run = wardflow.steps(PIPELINE, "links.csv: network", status=1, network__k=1, **sets)
    assert message in run.stderr


def test_whole_column_arithmetic(wardflow):
    a, b = X[:, 0], X[:, 1]
    expected = {
        "(a + b) * 2 - 1 / b": (a + b) * 2 - 1 / b,
        "-a ^ 2 + 2 ^ b:at_most(3)": -(a**2) + 2 ** np.minimum(b, 3),
        "math.log(a) + b:sqrt()": np.log(a) + np.sqrt(b),
        "a:gt(b) + a:le(5)": 1.0 * (a > b) + (a <= 5),
        "a:floor():ranks()": stats.rankdata(np.floor(a)),
        "(a - b):abs() + a:min()": abs(a - b) + a.min(),
        "(a * (a / a:gt(9) * 0):max()):missing()": np.ones(len(a)),
        "a - a:median() + b:quantile(0.3)": a - np.median(a) + np.quantile(b, 0.3),
        "a:map(function(x) return x % 2 end)": a % 2,
        "a * 0 + a:times(b) + a.a007 + b[2]": np.full(len(a), a @ b + a[7] + b[1]),
        "m:times(m:row('a003'))": X @ X[3],
        "m:transposed():sum()": X.sum(1),
        "m.x2:times(m):times(m:transposed())": b @ X @ X.T,
        "(m / m.x3).x1 + (m - m:max()).x4": a / X[:, 2] + X[:, 3] - X[:, 3].max(),
    }
    columns = "".join(f':with("c{j}", {text})' for j, text in enumerate(expected))
    start = "local t = args.data; local a, b, m = t.x1, t.x2, t:matrix()"
    found = step(wardflow, f"{start}; return wf.table(t){columns}")
    for j, (text, values) in enumerate(expected.items()):
        assert found.numbers(f"c{j}") == pytest.approx(values), text


def test_a_matrix_product_keeps_names(wardflow):
    body = "return args.z:transposed():times(args.z) / #args.z"
    found = step(wardflow, body, "matrix", z=("matrix", "scaled"))
    assert found["variable"] == NAMES
    assert found.numbers(*NAMES) == pytest.approx(np.corrcoef(X.T))


def test_columns_are_matched_by_id_and_name_never_by_position(wardflow):
    body = """
        local t = args.data
        local few = wf.column(wf.ids{"a002", "a000"}, {10, 20})
        local weights = wf.column(wf.ids{"x4", "x3", "x2", "x1"}, {0, 0, 0, 1})
        return wf.table(few):with("sum", few + t.x1):with("first", t:matrix():times(weights))
          :with("named", {a000 = "yes"})
    """
    found = step(wardflow, body)
    assert (found["id"], found["named"]) == (["a002", "a000"], ["", "yes"])
    assert found.numbers("sum", "first") == pytest.approx(X[[2, 0], :1] + [[10, 0], [20, 0]])


def test_a_graph_smooths_a_table(wardflow):
    weights = network(wardflow)
    steps = PIPELINE + "    own: {use: lua/smooth.lua, data: census, graph: network, share: 1}"
    found = wardflow.steps(steps, "own.csv: own").table("own.csv").numbers(*NAMES)
    assert found == pytest.approx(weights @ X / weights.sum(1, keepdims=True))


def test_graphs_and_recipes_can_be_read(wardflow):
    weights = network(wardflow)
    body = """
        local g, s = args.graph, args.similarity
        local from, to, weight = g:links()
        local _, nearest, d = s:source():nearest(1)
        return wf.table(g)
          :with("links", function(i) return #g:neighbours(i) end)
          :with("out", wf.graph(g, from, to, weight * from:lt(to), {directed = true}):degree())
          :with("d", d):with("w", function(i) return s:between(i, nearest[i]) end)
          :with("piece", g:components())
    """
    found = step(wardflow, body, graph=("graph", "network"), similarity=("similarity",) * 2)
    d = np.sort(cdist(Z, Z))[:, 1]
    piece = sparse.csgraph.connected_components(weights)[1] + 1
    expected = np.c_[(weights > 0).sum(1), np.triu(weights).sum(1), d, 1 / d, piece]
    assert found.numbers("links", "out", "d", "w", "piece") == pytest.approx(expected)


def test_classes_come_out_and_go_in(wardflow):
    steps = (
        PIPELINE + "    own: {use: lua/dominant.lua, data: scaled, "
        "after: 'print(classes, classes.highest.a001)'}"
    )
    run = wardflow.steps(steps, "own.csv: own")
    assert run.table("own.csv")["highest"] == [NAMES[j] for j in Z.argmax(1)]
    assert f"classes of 150 x 1 {NAMES[Z[1].argmax()]}" in run.stderr


@pytest.mark.parametrize(
    ("body", "gives", "message"),
    [
        ("return args.data.x9", "table", "step.lua:2: no column 'x9'"),
        ("\n--\nreturn args.data:with('a', {1, 2}):column('b')", "table", "step.lua:3: no column"),
        ("return nothing", "table", "step.lua:2: unknown name 'nothing'"),
        ("local x = nil + 1", "table", "step.lua:2: attempt to perform arithmetic"),
        ("args.data.x1[1] = 0", "table", "step.lua:2: columns and matrices cannot be changed"),
        ("return args.data.x1[0]", "table", "no position 0"),
        ("return args.data.x1 + wf.column{1, 2}", "table", "expected 150 values, not 2"),
        ("return args.data.x1 + wf.column(wf.ids{'a000'}, 1)", "table", "'a001' is on one side"),
        ("return wf.table(wf.ids{'a', 'a'})", "table", "'a' is repeated"),
        ("return args.data:select{'x1', 'x1'}", "table", "the column 'x1' is repeated"),
        ("return args.data.x1 / 0", "table", "'answer' of 'a000' is infinite"),
        ("return args.data:matrix() / 0", "matrix", "a matrix must be finite"),
        ("return", "table", "did not return its result 'answer'"),
        ("return {}", "table", "the result 'answer' must be a table"),
        ("return args.data:with('t', '\\255')", "table", "must be UTF-8"),
        ("return wf.graph(args.data, {1}, {151})", "table", "no position 151"),
        ("return wf.graph(args.data, {1}, {2}, -1)", "table", "not negative"),
        (
            "return wf.table(args.data):with('a', args.data.x1:gt(5)):with('b', 1)",
            "classes",
            "b '1' does not lie within one a",
        ),
    ],
)
def test_an_error_gives_its_file_line_and_step(wardflow, body, gives, message):
    errors = step(wardflow, body, gives, status=1)
    assert "step 'own': " in errors
    assert "step.lua" in errors
    assert message in errors


def test_a_kernels_late_error_names_its_own_step(wardflow):
    wardflow.write(
        "late.lua",
        "local n = 0\nreturn {kernel = function(d)\nn = n + 1\nassert(n < 999)\nreturn d end}",
    )
    run = wardflow.steps(PIPELINE, "links.csv: network", status=1, similarity__use="late.lua")
    assert "step 'similarity': late.lua:4: assertion failed" in run.stderr


def test_a_script_is_checked_and_helped_like_any_operation(wardflow):
    shown = wardflow("help", "lua/ring.lua").stdout
    assert "Similarity that peaks" in shown
    assert "[number, above 0; default 1]" in shown
    for key, value, message in [
        ("peak", -1, "must be above 0"),
        ("peek", 1, "did you mean 'peak'"),
        ("distance", "census", "takes a distance"),
    ]:
        settings = {"similarity__use": "lua/ring.lua", f"similarity__{key}": value}
        assert message in wardflow.steps(PIPELINE, "a.csv: network", status=2, **settings).stderr


def test_parameters_arrive_with_their_types(wardflow):
    wardflow.write(
        "own.lua",
        """
        return {params = {{"i", "integer", default = 3}, {"j", "integer", optional = true},
                          {"f", "flag"}, {"c", "text", choices = {"a", "b"}},
                          {"n", "numbers", default = {0.1, 2}}, {"l", "list", default = {"x,y", "z"}}},
                check = function(a) assert(a.i < 9, "i is too large") end,
                run = function(a) print(a.i, a.j, a.f, a.c, a.n[1], a.l[1], #a.l) end}
        """,
    )
    steps = PIPELINE + "    own: {use: ./own.lua, c: b}"
    assert "3 nil false b 0.1 x,y 2" in wardflow.steps(steps, "a.csv: census").stderr
    assert "i is too large" in wardflow.steps(steps, "a.csv: census", status=2, own__i=9).stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("return {\nkernel = = 1}", "bad.lua:2: unexpected symbol"),
        ("return 1", "must return a table"),
        ("return {kernal = print}", "unknown key 'kernal'; did you mean 'kernel'?"),
        ("return {}", "exactly one of the functions"),
        ("return {run = print, params = {k = 1}}", "'params' must be a list"),
        ("return {run = print, params = {{'p', 'file'}}}", "'file' is not a type of params"),
        ("return {run = print, params = {{'use', 'text'}}}", "the key 'use' is taken"),
        ("return {run = print, params = {{'k', 'integer', default = 0.5}}}", "default of 'k'"),
    ],
)
def test_a_wrong_declaration_is_found_before_any_work(wardflow, source, message):
    wardflow.write("bad.lua", source)
    run = wardflow.steps(PIPELINE, "a.csv: network", status=2, similarity__use="bad.lua")
    assert message in run.stderr


def test_a_script_cannot_take_an_operations_name(wardflow):
    shutil.copy(wardflow.folder / "lua/clip.lua", wardflow.folder / "standardise.zscore.lua")
    run = wardflow.steps(
        PIPELINE, "a.csv: scaled", status=2, scaled__use="./standardise.zscore.lua"
    )
    assert "already an operation 'standardise.zscore'" in run.stderr


def test_a_script_is_cached_until_it_is_edited(wardflow):
    for factor, cached in [(2, False), (2, True), (3, False)]:
        found = step(wardflow, f"return args.data.x1 * {factor}")
        assert found.numbers("answer") == pytest.approx(X[:, 0] * factor)
        record = json.loads((wardflow.folder / f"out{wardflow.runs}/run.json").read_text())
        assert next(s["cached"] for s in record["steps"] if s["name"] == "own") == cached


def test_hooks_see_inputs_and_results(wardflow):
    run = wardflow.steps(
        PIPELINE,
        "a.csv: network",
        scaled__before="print('before', data, data.x1:mean() > 1)",
        scaled__after="print('after', data, abs(data.x1:mean()) < 1e-12, #fitted, model)",
        network__before="print(similarity, #similarity)",
    )
    for line in ("before table of 150 x 4 true", "after matrix of 150 x 4 true 4 model", "ity 150"):
        assert line in run.stderr


def test_a_hook_sees_nil_for_a_result_that_was_not_made(wardflow):
    wardflow.write(
        "own.lua",
        """return {ports = {{"parts", "table", list = true}},
                   results = {{"a", "table", optional = true}, {"b", "table"}},
                   run = function(args) return nil, args.parts[2] end}""",
    )
    hooks = "before: 'print(#parts)', after: 'print(a, b)'"
    steps = PIPELINE + f"    own: {{use: ./own.lua, parts: [census, scaled], {hooks}}}"
    errors = wardflow.steps(steps, "b.csv: own.b").stderr
    assert "own.before: 2" in errors
    assert "nil table of 150 x 4" in errors


@pytest.mark.parametrize("hook", ["before", "after"])
def test_a_failed_assertion_stops_the_run(wardflow, hook):
    settings = {f"scaled__{hook}": "local n = #data\nassert(n > 200, 'too few areas')"}
    run = wardflow.steps(PIPELINE, "a.csv: network", status=1, **settings)
    assert f"step 'scaled.{hook}': code:2: too few areas" in run.stderr


def test_a_run_with_scripts_expressions_and_hooks_can_be_verified(wardflow):
    run = wardflow.steps(
        PIPELINE,
        "a.csv: network",
        scaled__use="lua/clip.lua",
        similarity__use="kernel.lua",
        similarity__expr="exp(-d)",
        network__after="assert(#graph == 150)",
    )
    assert "use: kernel.lua" in (run.out / "workflow.yaml").read_text()
    wardflow("verify", run.out)


def test_an_expression_may_name_hundreds_of_columns_and_those_named_as_keywords(wardflow):
    names = [f"x{j}" for j in range(300)]
    wardflow.write_table("wide.csv", np.arange(604).reshape(2, 302), [*names, "end", "row"])
    expr = " + ".join([*names, 'row["end"]', "row.row"]) + " -- all"
    steps = "t: {use: read.table, path: wide.csv, id: id}\n"
    steps += f"it: {{use: table.derive, data: t, name: y, expr: '{expr}'}}"
    found = wardflow.steps(steps, "it.csv: it").table("it.csv").numbers("y")
    assert found.tolist() == [sum(range(302)), sum(range(302, 604))]


def test_a_standardiser_shares_its_columns_among_threads(wardflow):
    x = np.random.default_rng(1).gamma(2, 9, (1501, 11))
    wardflow.write_table("t.csv", x)
    steps = "t: {use: read.table, path: t.csv}\nit: {use: standardise.pareto, data: t}"
    found = np.load(wardflow.steps(steps, "it.npy: it", "--threads=3").out / "it.npy")
    np.testing.assert_allclose(found, (x - x.mean(0)) / np.sqrt(x.std(0)), atol=1e-12)
