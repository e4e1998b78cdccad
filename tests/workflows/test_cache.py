"""What reruns and what does not, and that the cache never changes an answer."""

import os
import random
import re
import shutil
import signal
import subprocess
import time

import pytest
from test_workflow_files import HEAD

STEPS = ["census", "scaled", "distance", "similarity", "network", "laplacian", "spectrum"]
WORKFLOW = HEAD.replace("{type: file}", "{type: file, default: census.csv}")


@pytest.fixture
def lab(wardflow, city):
    folder = wardflow.write("lab/w.yaml", WORKFLOW).parent
    shutil.copy(city / "census.csv", folder)
    return folder


def reruns(run):
    """The steps that the cache had no account of, with the reasons."""
    steps = [s for s in run.record()["steps"] if not s["cached"] and not s["output"]]
    return {s["name"]: s["reason"] for s in steps if "not stored" not in s["reason"]}


def values(run):
    return (run.out / "eigenvalues.csv").read_bytes()


def test_comments_key_order_touch_and_moving_rerun_nothing(wardflow, lab):
    first = wardflow.run("lab/w.yaml")
    assert list(reruns(first)) == STEPS
    edited = WORKFLOW.replace(
        "laplacian: laplacian, count: 3}", "count: 3.0, laplacian: laplacian} # x"
    )
    wardflow.write("lab/w.yaml", edited)
    os.utime(lab / "census.csv", (1, 1))
    lab.rename(lab.with_name("moved"))
    again = wardflow.run("moved/w.yaml")
    assert all(step["cached"] for step in again.record()["steps"] if not step["output"])
    assert values(again) == values(first)


def test_a_changed_parameter_reruns_what_depends_on_it_and_says_why(wardflow, lab):
    wardflow.run("lab/w.yaml")
    plan = wardflow("run", "lab/w.yaml", "--set=k=12", "--dry-run").stdout
    assert re.search(r"run +network .*k: 10 -> 12", plan) and re.search(r"cached +census", plan)
    assert "Estimated memory" in plan and not (wardflow.folder / "out").exists()
    warm = wardflow.run("lab/w.yaml", k=12)
    assert reruns(warm) == {
        "network": "k: 10 -> 12",
        "laplacian": "network changed",
        "spectrum": "laplacian changed",
    }
    assert values(warm) == values(wardflow.run("lab/w.yaml", "--no-cache", k=12))


def test_a_changed_byte_reruns_everything_even_with_the_same_size_and_time(wardflow, lab):
    first, data = wardflow.run("lab/w.yaml"), lab / "census.csv"
    before = data.stat()
    data.write_text(data.read_text().replace("M0001,3", "M0001,4").replace("M0001,2", "M0001,4"))
    os.utime(data, ns=(before.st_atime_ns, before.st_mtime_ns))
    again = wardflow.run("lab/w.yaml")
    assert list(reruns(again)) == STEPS and reruns(again)["census"] == "census.csv changed"
    assert values(again) != values(first)


def test_a_rebuilt_plugin_reruns_what_depends_on_it(wardflow, lab, own_copy):
    wardflow.run("lab/w.yaml")
    own_copy("wardflow/laplacian.so")
    assert reruns(wardflow.run("lab/w.yaml")) == {
        "laplacian": "laplacian.so changed",
        "spectrum": "laplacian changed",
    }
    own_copy("libwardflow.so")
    assert list(reruns(wardflow.run("lab/w.yaml"))) == STEPS


def test_a_rebuilt_plugin_that_a_step_calls_reruns_that_step(wardflow, own_copy):
    wardflow.write("a.csv", "id,x\na,1\nb,2\n")
    steps = """
        t: {use: read.table, path: a.csv}
        z: {use: standardise.zscore, data: t}
        """
    saved = wardflow.steps(steps, "model.json: z.model").out / "model.json"
    steps = f"""
        t: {{use: read.table, path: a.csv}}
        m: {{use: read.model, path: {saved.relative_to(wardflow.folder)}}}
        again: {{use: model.apply, model: m, data: t}}
        """
    wardflow.steps(steps, "t.csv: again")
    own_copy("wardflow/standardise.so")
    assert reruns(wardflow.steps(steps, "t.csv: again")) == {
        "again": "a plugin that it calls changed"
    }


def test_an_edited_script_reruns_what_depends_on_it(wardflow, lab):
    wardflow("new", "lua", "mine")
    script = next(wardflow.folder.glob("**/mine.lua")).rename(lab / "mine.lua")
    wardflow.write("lab/w.yaml", WORKFLOW.replace("kernel.inverse", "./mine.lua"))
    wardflow.run("lab/w.yaml")
    assert reruns(wardflow.run("lab/w.yaml")) == {}
    script.write_text(script.read_text() + "-- edited\n")
    again = reruns(wardflow.run("lab/w.yaml"))
    assert list(again) == STEPS[3:] and again["similarity"] == "mine.lua changed"


def test_neighbours_are_kept_under_the_distance(wardflow, lab):
    assert "searched for neighbours" in wardflow.run("lab/w.yaml").stderr
    for change in ({"k": 7}, {"similarity__use": "kernel.gaussian", "similarity__bandwidth": 4}):
        warm = wardflow.run("lab/w.yaml", **change)
        assert "searched" not in warm.stderr
        assert values(warm) == values(wardflow.run("lab/w.yaml", "--no-cache", **change))
    assert "searched" in wardflow.run("lab/w.yaml", k=11).stderr


def test_notes_are_repeated_from_the_cache(wardflow):
    wardflow.write("t.csv", "id,x,flat\na,1,7\nb,2,7\n")
    steps = "t: {use: read.table, path: t.csv}\nz: {use: standardise.zscore, data: t}"
    wardflow.steps(steps, "z.csv: z")
    again = wardflow.steps(steps, "z.csv: z", "--quiet")
    step = again.record()["steps"][1]
    assert step["cached"] and "flat" in step["notes"][0] and "flat" in again.stderr


@pytest.mark.parametrize("damage", ["flip", "truncate", "empty", "remove", "swap"])
def test_a_damaged_entry_is_detected_and_recomputed(wardflow, lab, damage):
    first = wardflow.run("lab/w.yaml")
    for pattern in ("[0-9a-f]*.[0-9n]*", "[0-9a-f]" * 64):  # the values, then the accounts
        entries = sorted((wardflow.folder / ".cache/wardflow/entries").glob(pattern))
        contents = [entry.read_bytes() for entry in entries]
        for entry, old, other in zip(entries, contents, contents[1:] + contents[:1]):
            middle = len(old) // 2
            flipped = old[:middle] + bytes([old[middle] ^ 1]) + old[middle + 1 :]
            entry.write_bytes(
                {"flip": flipped, "truncate": old[:middle], "swap": other}.get(damage, b"")
            )
            if damage == "remove":
                entry.unlink()
        again = wardflow.run("lab/w.yaml")
        assert values(again) == values(first)
        assert not any(step["cached"] for step in again.record()["steps"])
        assert damage == "remove" or "damaged" in again.stderr
    assert reruns(wardflow.run("lab/w.yaml")) == {}


def test_the_cache_keeps_to_its_limit_and_touches_only_its_own_files(wardflow, lab):
    wardflow.env["WARDFLOW_CACHE_LIMIT"] = "400kB"
    mine = wardflow.write(".cache/wardflow/entries/notes.txt", "mine")
    for k in (10, 11, 12):
        wardflow.run("lab/w.yaml", k=k)
    assert 0 < sum(f.stat().st_size for f in mine.parent.iterdir()) <= 400_004
    assert "limit is 400 kB" in wardflow("cache").stdout
    wardflow("cache", "prune", "10kB")
    assert sum(f.stat().st_size for f in mine.parent.iterdir()) <= 10_004
    assert "0 files" in wardflow("cache", "clear").stdout and mine.exists()


def test_a_cache_that_cannot_be_written_costs_only_a_note(wardflow, lab):
    run = wardflow.run("lab/w.yaml", "--cache-dir", "lab/census.csv/cache")
    assert "cache" in run.stderr and values(run) == values(wardflow.run("lab/w.yaml"))


def start(wardflow, out, *options):
    command = [wardflow.program, "run", "lab/w.yaml", "--out", out, "--quiet", *options]
    return subprocess.Popen(
        command, cwd=wardflow.folder, env=wardflow.env, stderr=subprocess.DEVNULL
    )


def test_runs_share_the_cache_at_once(wardflow, lab):
    runs = [start(wardflow, f"at-once-{n}") for n in range(6)]
    assert [run.wait() for run in runs] == [0] * 6
    expected = values(wardflow.run("lab/w.yaml", "--no-cache"))
    for n in range(6):
        assert (wardflow.folder / f"at-once-{n}/eigenvalues.csv").read_bytes() == expected


def test_a_kill_at_any_moment_leaves_whole_results_and_the_next_run_resumes(wardflow, lab):
    began = time.monotonic()
    expected = {k: values(wardflow.run("lab/w.yaml", "--no-cache", k=k)) for k in (10, 12)}
    duration, moments = (time.monotonic() - began) / 2, random.Random(1)
    result = wardflow.folder / "out/eigenvalues.csv"
    for trial in range(12):
        wardflow("run", "lab/w.yaml", "--no-cache")
        wardflow("cache", "clear")
        run = start(wardflow, "out", "--set=k=12")
        time.sleep(moments.uniform(0, 1.2 * duration))
        run.send_signal(signal.SIGKILL if trial % 2 else signal.SIGINT)
        run.wait()
        committed = (result.parent / ".wardflow-publishing").exists()
        assert committed or result.read_bytes() in expected.values()
        wardflow("run", "lab/w.yaml", "--set=k=12")
        assert result.read_bytes() == expected[12] and not list(result.parent.glob(".*"))


def test_standard_input_is_cached_by_its_bytes(wardflow, lab):
    text = (lab / "census.csv").read_text()
    results = []
    for data in (text, text.replace("M0001,", "M0001,1")):
        wardflow("run", "lab/w.yaml", "--set=data=-", input=data)
        results.append((wardflow.folder / "out/eigenvalues.csv").read_bytes())
    assert results[0] == values(wardflow.run("lab/w.yaml")) != results[1]
