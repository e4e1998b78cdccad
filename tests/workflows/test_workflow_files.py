"""The workflow format: its devices, and a message with the place for each mistake."""

import os
import pty
import subprocess

import pytest

HEAD = """
wardflow: 1
params:
  data: {type: file}
  k: {default: 10}
steps:
  census:     {use: read.table, path: $data}
  scaled:     {use: standardise.zscore, data: census}
  distance:   {use: distance.euclidean, data: scaled}
  similarity: {use: kernel.inverse, distance: distance}
  network:    {use: threshold.top_k, similarity: similarity, k: $k}
  laplacian:  {use: laplacian.random_walk, graph: network}
  spectrum:   {use: eigen.arpack, laplacian: laplacian, count: 3}
outputs:
  eigenvalues.csv: spectrum.values
"""

MISTAKES = [
    ("kernel.inverse", "kernel.gausian", "w.yaml:9:21", "did you mean 'kernel.gaussian'?"),
    ("count: 3", "cuont: 3", "w.yaml:12:57", "did you mean 'count'?"),
    ("data: scaled", "data: scalde", "w.yaml:8:47", "did you mean 'scaled'?"),
    ("count: 3", "count: 0", "w.yaml:12:64", "must be at least 1"),
    ("count: 3", "count: 2.5", "w.yaml:12:64", "whole number"),
    ("count: 3", "count: [1, 2]", "w.yaml:12:65", "not a list"),
    ("data: census", "data: spectrum", "w.yaml:8:47", "cycle"),
    ("similarity: similarity", "similarity: distance", "w.yaml:10:50", "gives a distance"),
    ("k: $k", "k: $kk", "w.yaml:10:65", "did you mean 'k'?"),
    ("spectrum.values", "spectrum.value", "w.yaml:14:20", "did you mean 'values'?"),
    ("eigenvalues.csv", "eigenvalues.doc", "w.yaml:14:3", "extension must be one of"),
    ("eigenvalues.csv", "../eigenvalues.csv", "w.yaml:14:3", "only into the --out folder"),
    ("eigenvalues.csv", "/tmp/eigenvalues.csv", "w.yaml:14:3", "only into the --out folder"),
    ("  laplacian:  {", "  network:  {", "w.yaml:11:3", "given twice"),
    (", graph: network", "", "w.yaml:11:3", "needs 'graph'"),
    ("outputs:", "output:", "w.yaml:13:1", "did you mean 'outputs'?"),
    ("wardflow: 1", "wardflow: 2", "w.yaml:1:11", "format 1"),
    ("count: 3}", "count: 3", "w.yaml:13:8", "not valid YAML"),
    ("wardflow: 1", "\twardflow: 1", "w.yaml:1:1", "indent with spaces, not tabs"),
    ("{default: 10}", "&k {default: *k}", "w.yaml:4:19", "anchor"),
    ("count: 3", "count: " + "[" * 5000, "w.yaml:12:", "nested"),
]


@pytest.mark.parametrize(("right", "wrong", "place", "fix"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_is_placed_and_nothing_runs(wardflow, city, right, wrong, place, fix):
    wardflow.write("w.yaml", HEAD.replace(right, wrong))
    run = wardflow.run("w.yaml", data=city / "census.csv", status=2)
    assert any(line.startswith(place) and fix in line for line in run.stderr.splitlines()), (
        run.stderr
    )
    assert not run.out.exists()


def test_all_mistakes_come_in_one_pass(wardflow):
    text = HEAD.replace("zscore", "zscor").replace("count: 3", "count: 0").replace("$k", "$j")
    wardflow.write("w.yaml", text)
    lines = wardflow("check", "w.yaml", status=2).stderr.splitlines()
    assert [line.split(":")[1] for line in lines] == ["7", "10", "12"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["kk=3"], "did you mean 'k'?"),
        (["netwrk.k=3"], "did you mean 'network'?"),
        (["network.bandwidth=3"], "no key 'bandwidth'"),
        (["k=5", "network.k=7"], "'k' would have no effect"),
        (["k=5", "k=6"], "set twice"),
        (["k"], "NAME=VALUE"),
        (["k="], "'k' has no value"),
        (["data=nowhere.csv"], "no file 'nowhere.csv'"),
    ],
)
def test_an_unknown_or_ineffective_setting_is_an_error(wardflow, settings, message):
    wardflow.write("w.yaml", HEAD)
    assert (
        message in wardflow("check", "w.yaml", *(f"--set={s}" for s in settings), status=2).stderr
    )


def test_a_missing_parameter_is_named(wardflow):
    assert "--set data=FILE" in wardflow.run("diffusion-map", status=2).stderr


def test_swapping_an_operation_drops_the_keys_it_lacks(wardflow, city):
    wardflow.write("w.yaml", HEAD.replace("kernel.inverse,", "kernel.gaussian, bandwidth: 1e1,"))
    swapped = wardflow.run("w.yaml", data=city / "census.csv", similarity__use="kernel.inverse")
    wardflow.write("w.yaml", HEAD)
    plain = wardflow.run("w.yaml", data=city / "census.csv")
    assert "dropped 'bandwidth'" in swapped.stderr
    assert swapped.table("eigenvalues.csv") == plain.table("eigenvalues.csv")


def test_text_that_looks_like_a_number_or_a_flag_stays_text(wardflow):
    wardflow.write("t.csv", "id,NO,00123,1e-5\na,1,2,3\n")
    steps = (
        "t: {use: read.table, path: t.csv}\ns: {use: table.select, data: t, columns: [00123, NO]}"
    )
    assert list(wardflow.steps(steps, "s.csv: s").table("s.csv")) == ["id", "00123", "NO"]


OPTIONAL = """
wardflow: 1
params:
  only: {type: list}
steps:
  table: {use: read.table, path: t.csv}
  fewer: {use: table.select, data: table, columns: $only, when: $only}
  extra: {use: standardise.zscore, data: fewer}
  scaled: {use: standardise.zscore, data: {first: [fewer, table]}}
outputs:
  extra.csv: extra
  scaled.csv: scaled
"""


def test_an_optional_step_is_left_out_with_all_that_needs_it(wardflow):
    wardflow.write("t.csv", "id,x,y\na,1,5\nb,3,1\n")
    wardflow.write("w.yaml", OPTIONAL)
    without, given = wardflow.run("w.yaml"), wardflow.run("w.yaml", only="y")
    assert without.table("scaled.csv") == {"id": ["a", "b"], "x": ["-1", "1"], "y": ["1", "-1"]}
    assert not (without.out / "extra.csv").exists()
    assert (
        given.table("scaled.csv")
        == given.table("extra.csv")
        == {"id": ["a", "b"], "y": ["1", "-1"]}
    )
    assert "no effect" in wardflow.run("w.yaml", fewer__exclude="x", status=2).stderr


INNER = """
wardflow: 1
inputs:
  data: table
params:
  only: {default: x}
steps:
  chosen: {use: table.select, data: data, columns: $only}
  scaled: {use: standardise.zscore, data: chosen}
results:
  data: scaled
  fitted: scaled.fitted
"""


def test_a_workflow_is_a_step_with_typed_inputs_and_named_results(wardflow):
    wardflow.write("t.csv", "id,x,y\na,1,5\nb,3,1\n")
    wardflow.write("parts/inner.yaml", INNER)
    steps = "t: {use: read.table, path: t.csv}\np: {use: ./parts/inner.yaml, data: t}"
    outputs = "p.csv: p\nfitted.csv: p.fitted"
    assert wardflow.steps(steps, outputs).table("fitted.csv")["mean"] == ["2"]
    assert wardflow.steps(steps, outputs, p__only="y").table("p.csv")["y"] == ["1", "-1"]
    assert wardflow.steps(steps, outputs, p__chosen__columns="y").table("fitted.csv")["sd"] == ["2"]
    wrong = steps.replace("data: t}", "data: d}") + "\nd: {use: distance.euclidean, data: t}"
    assert "takes a table" in wardflow.steps(wrong, outputs, status=2).stderr


def test_a_workflow_cannot_use_itself(wardflow):
    assert "uses itself" in wardflow.steps("a: {use: ./steps.yaml}", "", status=2).stderr


@pytest.mark.parametrize(
    "path", ["../secret.csv", "ABSOLUTE", "link.csv", "up/secret.csv", "../*.csv", "l*.csv"]
)
def test_a_workflow_reads_only_its_own_folder(wardflow, path):
    secret = wardflow.write("secret.csv", "id,x\na,1\n")
    path = path.replace("ABSOLUTE", str(secret))
    steps = f"steps:\n  t: {{use: read.table, path: '{path}'}}\noutputs:\n  t.csv: t\n"
    folder = wardflow.write("lab/w.yaml", "wardflow: 1\n" + steps).parent
    (folder / "link.csv").symlink_to(secret)
    (folder / "up").symlink_to("..")
    assert "outside the workflow's folder" in wardflow.run("lab/w.yaml", status=2).stderr
    assert wardflow.run("lab/w.yaml", t__path="secret.csv").table("t.csv")["x"] == ["1"]


def test_a_workflow_cannot_load_native_code(wardflow):
    wardflow.write("kernel.so", "")
    assert "native code" in wardflow.steps("a: {use: ./kernel.so}", "", status=2).stderr


def test_the_graph_is_drawn_in_both_notations(wardflow):
    wardflow.write("w.yaml", HEAD)
    dot, mermaid = (wardflow("graph", "w.yaml", "--format", f).stdout for f in ("dot", "mermaid"))
    assert dot.startswith("digraph") and dot.count("->") == 7
    assert mermaid.startswith("flowchart") and mermaid.count("-->") == 7


def test_the_command_line_explains_itself(wardflow):
    assert wardflow("--version").stdout.startswith("wardflow 0.")
    assert "bandwidth" in wardflow("help", "kernel.gaussian").stdout
    assert "dimensions" in wardflow("help", "diffusion-map").stdout
    assert "did you mean 'check'?" in wardflow("chekc", status=2).stderr
    assert "did you mean 'diffusion-map'?" in wardflow("run", "difusion-map", status=2).stderr


def test_on_a_terminal_each_steps_line_is_redrawn(wardflow, city):
    ours, theirs = pty.openpty()
    command = [wardflow.program, "run", "diffusion-map", f"--set=data={city}/census.csv"]
    env = wardflow.env | {"TERM": "xterm"}
    subprocess.run(
        command, cwd=wardflow.folder, env=env, stdout=subprocess.DEVNULL, stderr=theirs, check=True
    )
    assert b"\r\x1b[K" in os.read(ours, 4096)


def test_two_maps_of_one_table_say_once_what_they_left_grey(wardflow, city):
    wardflow.write("fewer.csv", "".join((city / "census.csv").read_text().splitlines(True)[:-3]))
    settings = {"data": "fewer.csv", "boundaries": city / "boundaries.geojson", "dimensions": 1}
    for _ in ("cold", "cached"):
        assert wardflow.run("diffusion-map", **settings).stderr.count("3 areas") == 1


def conditional(wardflow, declaration, when, **options):
    lines = ["wardflow: 1", f"params: {{p: {declaration}}}", "steps:"]
    lines += [
        "  t: {use: read.table, path: t.csv}",
        f"outputs: {{t.csv: {{from: t, when: {when}}}}}",
    ]
    wardflow.write_table("t.csv", [1, 2])
    wardflow.write("w.yaml", "\n".join(lines))
    return wardflow.run("w.yaml", **options)


@pytest.mark.parametrize(
    ("declaration", "when", "value", "holds"),
    [
        ("{type: text}", "$p", "NO", True),
        ("{type: list}", "{first: [$p]}", "off", True),
        ("{type: flag}", "$p", "no", False),
        ("true", "$p", "false", False),
        ("{type: flag}", "{p: true}", "yes", True),
        ("{type: flag}", "{p: true}", "no", False),
        ("{type: number}", "{p: [5, 10]}", "1e1", True),
        ("{type: text}", "{p: 10}", "1e1", False),
        ("{choices: [a, b]}", "{p: a}", "b", False),
    ],
)
def test_a_condition_reads_a_parameter_by_its_type(wardflow, declaration, when, value, holds):
    assert (conditional(wardflow, declaration, when, p=value).out / "t.csv").exists() == holds


@pytest.mark.parametrize(
    ("when", "message"), [("{p: queem}", "did you mean 'queen'"), ("[[$p]]", "list within a list")]
)
def test_a_condition_that_could_never_hold_is_a_mistake(wardflow, when, message):
    assert message in conditional(wardflow, "{choices: [queen, rook]}", when, status=2).stderr


def test_of_several_choices_the_last_is_asked_for(wardflow, city):
    assert "--set y=" in wardflow.run("segregation", data=city / "census.csv", status=2).stderr


def test_a_hook_on_an_output_is_not_passed_over(wardflow):
    steps = "t: {use: read.table, path: t.csv}"
    wardflow.write_table("t.csv", [1, 2])
    refused = wardflow.steps(steps, "t.csv: {from: t, after: assert(false)}", status=2)
    assert "takes no 'after'" in refused.stderr


def test_a_run_with_nothing_to_do_says_so(wardflow):
    refused = wardflow.steps("t: {use: read.table, when: false}", "t.csv: t", status=2)
    assert "every step is left out" in refused.stderr
