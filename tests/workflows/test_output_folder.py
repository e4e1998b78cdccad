"""A run replaces the last run's files, whole, and nothing else."""

import ctypes
import fcntl
import os
import resource
import shutil
import subprocess

import pytest


@pytest.fixture
def run(wardflow):
    wardflow.write_table("t.csv", range(3000))

    def run(*outputs, options=(), **more):
        lines = "".join(f"  {name}: t\n" for name in outputs)
        steps = "steps:\n  t: {use: read.table, path: t.csv}\n"
        wardflow.write("w.yaml", f"wardflow: 1\n{steps}outputs:\n{lines}")
        return wardflow("run", "w.yaml", "--no-report", *options, **more)

    return run


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_folder_never_mixes_two_runs(wardflow, run):
    mine = wardflow.write("out/notes.txt", "mine")
    run("a.csv", "b.csv")
    run("b.csv", "c.csv")
    assert sorted(contents(mine.parent)) == [
        "b.csv",
        "c.csv",
        "notes.txt",
        "run.json",
        "workflow.yaml",
    ]


def test_a_file_that_no_run_wrote_is_not_overwritten(wardflow, run):
    mine = wardflow.write("out/a.csv", "mine")
    assert "no run of wardflow wrote it" in run("a.csv", status=2).stderr
    assert contents(mine.parent) == {"a.csv": b"mine"}


def test_a_link_in_the_folder_is_not_written_through(wardflow, run):
    target = wardflow.write("elsewhere.txt", "mine")
    run("a.csv")
    (wardflow.folder / "out/a.csv").unlink()
    (wardflow.folder / "out/a.csv").symlink_to(target)
    run("a.csv", status=2)
    assert target.read_text() == "mine"


def test_a_run_never_replaces_its_own_input(wardflow, run):
    run("a.csv")
    before = contents(wardflow.folder / "out")
    assert "is an input" in run("b.csv", options=["--set=t.path=out/a.csv"], status=2).stderr
    assert "exists" in run("t.csv", options=["--out=."], status=2).stderr
    assert contents(wardflow.folder / "out") == before


def test_a_full_disk_leaves_the_earlier_results_and_running_again_works(wardflow, run):
    run("a.csv")
    before = contents(wardflow.folder / "out")
    wardflow.write_table("t.csv", range(1, 4000))
    failed = run(
        "a.csv",
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert "cannot write" in failed.stderr and contents(wardflow.folder / "out") == before
    run("a.csv")
    assert contents(wardflow.folder / "out")["a.csv"].count(b"\n") == 4000


def test_a_folder_that_cannot_be_written_is_refused_before_any_work(run):
    refused = run("a.csv", options=["--out=/proc/self/out"], status=2)
    assert "cannot write to" in refused.stderr and "[" not in refused.stderr


def test_two_runs_cannot_write_one_folder(wardflow, run):
    run("a.csv")
    held = os.open(wardflow.folder / "out", os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_EX)
    assert "another run" in run("a.csv", status=2).stderr
    os.close(held)


def test_a_publication_that_a_kill_cut_short_is_finished_by_the_next_run(wardflow, run):
    run("new.csv", options=["--out=new"])
    run("old.csv")
    (wardflow.folder / "new").rename(wardflow.folder / "out/.wardflow-publishing")
    wardflow.write("t.csv", "id,x\na,1\na,2\n")
    run("other.csv", status=1)
    assert sorted(contents(wardflow.folder / "out")) == ["new.csv", "run.json", "workflow.yaml"]


def test_a_closed_pipe_loses_nothing(wardflow, run):
    run("a.csv")
    reader, writer = os.pipe()
    os.close(reader)
    command = [wardflow.program, "run", "w.yaml", "--out=piped"]
    subprocess.run(
        command, cwd=wardflow.folder, env=wardflow.env, stdout=writer, stderr=writer, check=True
    )
    assert (wardflow.folder / "piped/a.csv").read_bytes() == (
        wardflow.folder / "out/a.csv"
    ).read_bytes()


def test_a_result_that_was_edited_since_is_not_overwritten(wardflow, run):
    run("a.csv")
    edited = wardflow.write("out/a.csv", "my corrections")
    for outputs in ("a.csv", "b.csv"):
        assert "out/a.csv has been changed" in run(outputs, status=2).stderr
    assert edited.read_text() == "my corrections"
    edited.unlink()
    run("a.csv")


@pytest.mark.parametrize("first", ["elsewhere", "out"])
def test_a_file_that_is_made_or_edited_during_the_run_is_not_overwritten(wardflow, run, first):
    run("a.csv", options=["--out", first])
    chatter = "--set=t.after=for _ = 1, 1000 do print(('x'):rep(1000)) end"
    command = [wardflow.program, "run", "w.yaml", chatter]
    # Its notes fill the pipe, which holds it in mid-run.
    with subprocess.Popen(
        command, cwd=wardflow.folder, env=wardflow.env, stderr=subprocess.PIPE
    ) as running:
        running.stderr.readline()
        mine = wardflow.write("out/a.csv", "mine")
        assert b"choose another --out" in running.stderr.read()
    assert running.returncode == 1 and mine.read_text() == "mine"


def test_a_run_never_replaces_its_own_workflow(wardflow, run):
    run("a.csv")
    again = ["run", "out/workflow.yaml", "--set=t_path=t.csv"]
    assert "is an input" in wardflow(*again, status=2).stderr


def disk_of(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


FORMATS = {f"a.{kind}": "t" for kind in ("csv", "tsv", "json", "npy", "xlsx")}
FORMATS |= {f"a.{kind}": "{from: t, shapes: s}" for kind in ("geojson", "gpkg")}
FORMATS |= {f"a.{kind}": "f" for kind in ("png", "svg", "pdf")}
FORMATS |= {f"a.{kind}": "n" for kind in ("gal", "gwt")} | {"report.html": None}


@pytest.mark.parametrize("name", FORMATS)
def test_no_writer_misses_a_full_disk_even_at_its_last_byte(wardflow, city, name):
    steps = """
        t: {use: read.table, path: census.csv}
        s: {use: read.shapes, path: boundaries.geojson}
        n: {use: weights.contiguity, shapes: s}
        f: {use: figure.map, shapes: s, data: t, columns: students}
    """
    for file in ("census.csv", "boundaries.geojson"):
        shutil.copy(city / file, wardflow.folder)
    output, options = (f"{name}: {FORMATS[name]}", ["--no-cache"]) if FORMATS[name] else ("", [])
    out = wardflow.steps(steps, output, *options).out
    before = contents(out)
    for size in (100, len(before[name]) - (1 if FORMATS[name] else 500)):
        failed = wardflow("run", "steps.yaml", "--out", out, *options, status=1, **disk_of(size))
        assert f"output '{name}'" in failed.stderr or not FORMATS[name]
        assert contents(out) == before and not list(out.glob(".*"))


def test_a_disk_that_fills_during_a_sweep_leaves_every_earlier_variant(wardflow, run):
    wardflow.write_table("long.csv", range(90_000))
    sweep = ["--sweep=t.path=t.csv,long.csv"]
    run("a.csv", options=sweep)
    before = contents(wardflow.folder / "out")
    assert "are kept" in run("a.csv", options=sweep, status=1, **disk_of(200_000)).stderr
    assert contents(wardflow.folder / "out") == before


def test_other_commands_leave_nothing_on_a_full_disk(wardflow, run):
    run("a.csv")
    wardflow("pack", "out", "--out=whole.zip")
    before = set(wardflow.folder.iterdir())
    wardflow("pack", "out", status=1, **disk_of(500))
    wardflow("unpack", "whole.zip", "new", status=1, **disk_of(500))
    wardflow("compare", "out", "out", "--out=compared", status=1, **disk_of(500))
    wardflow("new", "plugin", "mine", status=2, **disk_of(500))
    assert set(wardflow.folder.iterdir()) == before
    with open("/dev/full", "w") as full:
        assert subprocess.run([wardflow.program, "schema"], stdout=full).returncode == 1


def obey_permissions():
    drop_capability, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, override_permissions)  # which only root has


@pytest.mark.parametrize("locked", ["out", "out/t.totals=keep"])
def test_a_read_only_folder_is_refused_before_any_work(wardflow, run, locked):
    sweep = ["--sweep=t.totals=keep,drop"]
    run("a.csv", options=sweep)
    before = contents(wardflow.folder / "out")
    (wardflow.folder / locked).chmod(0o555)
    refused = run("b.csv", options=sweep, status=2, preexec_fn=obey_permissions)
    (wardflow.folder / locked).chmod(0o755)
    assert f"cannot write to {locked}" in refused.stderr and "[" not in refused.stderr
    assert contents(wardflow.folder / "out") == before


def test_closed_streams_do_not_spoil_the_results(wardflow, run):
    run("a.csv")
    run("a.csv", options=["--out=closed"], preexec_fn=lambda: os.closerange(0, 3))
    wardflow("verify", "closed")
