"""What scripts cannot do, and what repeats from run to run."""

import numpy as np
import pytest

STEPS = """
    census: {use: read.table, path: data.csv}
    scaled: {use: standardise.zscore, data: census}
    distance: {use: distance.euclidean, data: scaled}
    similarity: {use: kernel.inverse, distance: distance}
    network: {use: threshold.top_k, similarity: similarity, split: keep}
"""


@pytest.fixture(autouse=True)
def data(wardflow):
    wardflow.write_table("data.csv", np.random.default_rng(1).normal(size=(200, 20)))


def hook(wardflow, code, status=0):
    run = wardflow.steps(STEPS, "a.csv: census", "--no-cache", status=status, census__after=code)
    return run.stderr


def test_nothing_reaches_outside(wardflow):
    code = """
        for _, name in ipairs{"os", "io", "debug", "package", "require", "dofile", "loadfile",
                              "load", "coroutine", "collectgarbage"} do
          assert(rawget(_G, name) == nil and rawget(_ENV, name) == nil, name)
        end
        assert(string.dump == nil and ("").dump == nil)
        assert(getmetatable(data.x1) == "array")
        print("all absent")
    """
    assert "all absent" in hook(wardflow, code)


def test_bytecode_is_refused(wardflow):
    wardflow.write("compiled.lua", "\x1bLuaT")
    assert "binary chunk" in wardflow("help", "compiled.lua", status=2).stderr
    assert "binary chunk" in hook(wardflow, "wf.compile('\\27LuaT', 'x')", status=1)


@pytest.mark.parametrize(
    "code",
    [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "pcall(function() while true do end end)",
        "local x <close> = setmetatable({}, {__close = function() while true do end end})",
    ],
)
def test_time_is_limited(wardflow, code):
    wardflow.env["WARDFLOW_LUA_SECONDS"] = "0.2"
    errors = hook(wardflow, code, status=1)
    assert "more than 0.2 s of processor time; WARDFLOW_LUA_SECONDS raises this" in errors
    assert "step 'census.after'" in errors


@pytest.mark.parametrize(
    "code",
    [
        "string.rep('a', 200):match(string.rep('a*', 20) .. 'b')",
        "table.move({}, 1, 1 << 60, 1)",
    ],
)
def test_a_stuck_library_call_ends_the_program_and_leaves_earlier_results(wardflow, code):
    out = wardflow.steps(STEPS, "a.csv: census").out
    earlier = (out / "a.csv").read_bytes()
    wardflow("cache", "clear")
    wardflow.env["WARDFLOW_LUA_SECONDS"] = "0.2"
    done = wardflow("run", "steps.yaml", "--out", out, f"--set=census.after={code}", status=1)
    assert "step 'census.after'" in done.stderr
    assert "WARDFLOW_LUA_SECONDS raises this" in done.stderr
    assert (out / "a.csv").read_bytes() == earlier
    assert "cached" in wardflow("run", "steps.yaml", "--out", out).stderr
    assert not list(out.glob(".*"))


def test_time_is_limited_while_checking_and_on_other_threads(wardflow):
    wardflow.env["WARDFLOW_LUA_SECONDS"] = "0.2"
    wardflow.write("loop.lua", "local _\nwhile true do end")
    assert "loop.lua:2: used more than" in wardflow("help", "loop.lua", status=2).stderr
    wardflow.write("slow.lua", "return {kernel = function() for _ = 1, 2e4 do end return 1 end}")
    run = wardflow.steps(STEPS, "a.csv: network", "-j", 2, status=1, similarity__use="slow.lua")
    assert "used more than 0.2 s" in run.stderr


@pytest.mark.parametrize(
    "code",
    [
        "local s = string.rep('x', 3e7)",
        "local t = {} for i = 1, 3e6 do t[i] = i end",
        "local t = {} for i = 1, 999 do t[i] = data:matrix() end",
        "local id = string.rep('x', 1e6) for _ = 1, 30 do wf.ids{id} end",
    ],
)
def test_memory_is_limited_and_the_user_can_raise_it(wardflow, code):
    wardflow.env["WARDFLOW_LUA_MEGABYTES"] = "20"
    assert "more than 20 MB; WARDFLOW_LUA_MEGABYTES raises this" in hook(wardflow, code, status=1)
    wardflow.env["WARDFLOW_LUA_MEGABYTES"] = "200"
    hook(wardflow, code)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("setmetatable({}, {__gc = print})", "__gc and __mode are not available"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        ("for _ in pairs{[{}] = 1} do end", "repeatable order"),
        ("error({})", "code:1: failed"),
    ],
)
def test_other_dead_ends_are_errors(wardflow, code, message):
    assert message in hook(wardflow, code, status=1)


def test_a_wrong_limit_is_named(wardflow):
    wardflow.env["WARDFLOW_LUA_SECONDS"] = "soon"
    assert "WARDFLOW_LUA_SECONDS must be a number" in hook(wardflow, "print(1)", status=2)


def test_logging_is_bounded_and_plain(wardflow):
    errors = hook(wardflow, "for i = 1, 5000 do print('line\\27', i) end")
    assert errors.count(": line ") == 1000
    assert "further lines are left out" in errors
    assert "\x1b" not in errors


def test_keys_come_in_order_and_sorting_is_stable(wardflow):
    code = """
        local t, seen = {z = 1, b = 1, [2] = 1, a = 1, [1] = 1, [true] = 1}, {}
        for key in pairs(t) do seen[#seen + 1] = tostring(key) end
        for key in next, t do seen[#seen + 1] = tostring(key) end
        print(table.concat(seen), {})
        local list = {}
        for i = 1, 1001 do list[i] = i end
        table.sort(list, function(a, b) return a % 3 < b % 3 end)
        print(table.concat(list, ","))
    """
    errors = hook(wardflow, code)
    assert "12abztrue12abztrue table\n" in errors
    assert ",".join(map(str, sorted(range(1, 1002), key=lambda i: i % 3)))[:2000] in errors


@pytest.mark.parametrize(
    "settings",
    [
        {"similarity__use": "kernel.lua", "similarity__expr": "random() + random(3)"},
        {"scaled__use": "standardise.lua", "scaled__expr": "x + math.random()"},
    ],
)
def test_random_numbers_repeat_on_any_thread_count(wardflow, settings):
    runs = [
        wardflow.steps(STEPS, "a.csv: network", "--no-cache", "-j", threads, **settings)
        for threads in (1, 2, 5)
    ]
    assert len({(run.out / "a.csv").read_bytes() for run in runs}) == 1
    weights = runs[0].table("a.csv")["weight"]
    assert len(set(weights)) == len(weights)
