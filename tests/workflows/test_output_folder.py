"""A run replaces the last run's files, whole, and nothing else."""

import fcntl
import os
import resource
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
    run("a.csv")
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
