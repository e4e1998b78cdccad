"""Sweeps on a real Slurm cluster, set beside the same sweeps run locally."""

import json
import re
import signal
import subprocess

import pytest
from slurm_cluster import NODES, running_cluster, wait_for, why_not
from test_manual import console_blocks

SLOW = "local i = 0 while i < 1e8 do i = i + 1 end"


@pytest.fixture(scope="module")
def slurm():
    if why_not():
        pytest.skip(why_not())
    with running_cluster() as cluster:
        yield cluster


class Sweep:
    """The city's diffusion map, with the same options for a local run and for the cluster."""

    def __init__(self, wardflow, city):
        self.wardflow, self.out = wardflow, wardflow.folder / "out"
        self.command = ["run", "diffusion-map", f"--set=data={city}/census.csv"]

    def __call__(self, *options, status=0):
        return self.wardflow(*self.on_cluster(*options), status=status)

    def on_cluster(self, *options):
        return [*self.command, "--executor=slurm", f"--out={self.out}", *options]

    def local(self, *options, status=0):
        self.wardflow(*self.command, "--no-cache", "--out=local", *options, status=status)
        return self.wardflow.folder / "local"

    def logs(self):
        return {log.stem: log.read_text() for log in self.out.glob(".wardflow-slurm/*/*.log")}

    def records(self):
        return [json.loads(path.read_text()) for path in sorted(self.out.glob("*/run.json"))]


@pytest.fixture
def sweep(wardflow, city, slurm):
    wardflow.env = slurm.env | {k: v for k, v in wardflow.env.items() if k.startswith("XDG_")}
    yield Sweep(wardflow, city)
    slurm.empty()


def results(folder):
    """Every file's bytes, but only the names of those that hold times."""
    return {
        str(path.relative_to(folder)): path.name in ("run.json", "report.html") or path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".wardflow-slurm" not in path.parts
    }


def test_two_nodes_give_the_bytes_of_a_local_run_and_share_the_work(sweep, slurm, city):
    options = [
        "--sweep=k=10,20,15",
        "--sweep=scaled.use=standardise.zscore,standardise.range",
        "--set=dimensions=2",
        f"--set=boundaries={city}/boundaries.geojson",
    ]
    before = len(slurm.jobs())
    assert "Run this again to gather" in sweep(*options, "--detach").stderr
    assert not (sweep.out / "run.json").exists()
    wait_for(lambda: not slurm.live())

    # Reading; then each scaling with its search; then six variants, in arrays of at most three.
    assert slurm.jobs("%K")[before:] == ["0", "0", "1", "0", "1", "2", "0", "1", "2"]
    logs = "".join(sweep.logs().values())
    assert len(re.findall(r"\] census +\d", logs)) == 1
    assert len(re.findall(r"\] network .*searched for neighbours", logs)) == 2

    assert "Ran 6 variants" in sweep(*options).stdout
    assert {record["slurm"]["node"] for record in sweep.records()} == set(NODES)
    expected = results(sweep.local(*options))
    assert {"comparison.csv", "report.html"} < set(expected)
    assert results(sweep.out) == expected
    assert not list(sweep.out.glob(".*"))

    assert "Already finished: 6 of 6" in sweep(*options).stderr
    assert len(slurm.jobs()) == before + 9
    assert results(sweep.out) == expected


def test_the_command_of_the_page_on_clusters(sweep, city):
    wardflow = sweep.wardflow
    (wardflow.folder / "examples").symlink_to(city.parent)
    (command,) = console_blocks("clusters.md")
    wardflow(*command.replace("\\\n", "").split()[1:])
    records = [json.loads(p.read_text()) for p in wardflow.folder.glob("study/*/run.json")]
    assert len(records) == 3 and all("slurm" in record for record in records)


def test_a_killed_job_is_reported_and_only_it_runs_again(sweep, slurm):
    options = [f"--sweep=spectrum.after=local a,local b,{SLOW}", "--no-report"]
    sweep(*options, "--detach")
    victim = wait_for(
        lambda: [job for job, log in sweep.logs().items() if "while i" in log and "census" in log]
    )[0]
    slurm("scancel", "--signal=KILL", "--full", victim)
    said = sweep(*options, status=1).stderr
    assert re.search(
        rf"job {victim}, for spectrum.after=local i.* Its log is \S+{victim}.log", said
    )
    assert "1 of 3 variants did not finish" in said
    assert not list(sweep.out.glob("[!.]*"))

    before = len(slurm.jobs())
    sweep(*options)
    assert len(slurm.jobs()) == before + 1
    assert results(sweep.out) == results(sweep.local(*options))


def test_a_variant_that_fails_on_its_data_is_listed_as_in_a_local_run(sweep):
    options = ["--sweep=k=10,1,12", "--no-report"]
    said = sweep(*options, status=1).stderr
    assert "k=1 failed" in said and "the graph is split" in said
    assert "the graph is split" in sweep.logs()[re.search(r"The log of job (\S+)", said)[1]]
    assert results(sweep.out) == results(sweep.local(*options, status=1))

    edited = sweep.out / "k=12" / "eigenvalues.csv"
    edited.write_text("edited")
    assert "has been changed since a run wrote it" in sweep(*options, status=2).stderr
    edited.unlink()
    assert "Already finished: 1 of 3" in sweep(*options, status=1).stderr
    assert results(sweep.out) == results(sweep.wardflow.folder / "local")


def test_a_timed_out_shared_job_is_named_and_its_variants_never_start(sweep, slurm):
    slurm.gate.touch()
    sweep("--sweep=k=10,12", "--detach")
    (job,) = wait_for(lambda: slurm.jobs("%A", "running"))
    slurm("scontrol", "update", f"JobId={job}", "TimeLimit=1")
    slurm("scontrol", "update", f"JobId={job}", "EndTime=now+2")
    said = sweep("--sweep=k=10,12", status=1).stderr
    assert "that 2 variants share, ran out of time; raise --time" in said
    assert "2 of 2 variants did not finish" in said
    assert len(sweep.logs()) == 1


def test_options_reach_sbatch_and_ctrl_c_cancels_the_jobs(sweep, slurm):
    slurm.gate.touch()
    options = ["--partition=other", "--account=census", "--time=7", "--sbatch=--comment=a b"]
    wardflow = sweep.wardflow
    command = [wardflow.program, *sweep.on_cluster("--sweep=k=10,12", *options)]
    with subprocess.Popen(command, env=wardflow.env, stderr=subprocess.PIPE, text=True) as run:
        try:
            assert "Submitted 2 variants and 1 job" in run.stderr.readline()
            jobs = slurm.jobs("%P|%a|%l|%k|%m", "pending,running")
        finally:
            run.send_signal(signal.SIGINT)
        assert "cancelled the jobs" in run.stderr.read()
    assert run.returncode == 130
    assert len(jobs) == 3
    assert all(re.fullmatch(r"other\|census\|7:00\|a b\|5\d\dM", job) for job in jobs), jobs
    assert not slurm.jobs(states="pending,running")


def test_awkward_text_plugins_and_lua_limits_reach_the_workers(sweep):
    text = "$(touch ran) `touch ran` 'a' \"b\" ; %j \\ *"
    wardflow = sweep.wardflow
    sweep.out = wardflow.folder / "a %j $HOME 'out'"
    wardflow.write("mine/bell.lua", "return {kernel = function(d) return 1 / (1 + d * d) end}")
    wardflow.env |= {"WARDFLOW_PLUGIN_PATH": "mine", "WARDFLOW_LUA_SECONDS": "1.5"}
    said = sweep(
        "--set=similarity.use=bell",
        f"--set=network.after=print([[{text}]])",
        "--sweep=spectrum.after=local a,while true do end",
        "--sbatch=--export=SLURM_CONF",
        "--sbatch=--mem-per-cpu=900",
        "--no-report",
        status=1,
    ).stderr
    assert text in said
    assert "used more than 1.5 s" in said
    assert len(sweep.records()) == 1
    assert not list(wardflow.folder.rglob("ran"))


def test_an_input_that_changes_after_submission_stops_the_job(sweep, slurm, city):
    data = sweep.wardflow.write("census.csv", (city / "census.csv").read_text())
    sweep.command[-1] = f"--set=data={data}"
    slurm.gate.touch()
    sweep("--detach")
    data.write_text("".join(data.read_text().splitlines(keepends=True)[:-1]))
    assert "of a different run, are still writing" in sweep(status=2).stderr
    slurm.gate.unlink()
    wait_for(lambda: not slurm.live())
    assert "not those that were submitted" in "".join(sweep.logs().values())
    sweep()
    assert results(sweep.out) == results(sweep.local())


def test_what_sbatch_refuses_is_passed_back(sweep):
    assert "nvalid partition" in sweep("--partition=absent", status=1).stderr


def test_a_folder_claimed_by_another_machine_is_refused(sweep):
    sweep.out.mkdir()
    (sweep.out / ".wardflow-host").symlink_to("login2")
    assert "a run on login2 is writing" in sweep(status=2).stderr
    assert (sweep.out / ".wardflow-host").is_symlink()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--executor=slurm"], "needs sbatch, which is not on the PATH"),
        (["--executor=pbs"], "choose local or slurm"),
        (["--detach"], "need --executor slurm"),
        (["--executor=slurm", "--no-cache"], "cannot go with --no-cache"),
        (["--executor=slurm", "--sbatch=--array=1-9"], "--array=1-9 cannot be passed on"),
        (["--executor=slurm", "--sbatch=long"], "one whole option"),
    ],
)
def test_wrong_requests_are_refused_before_any_work(wardflow, city, options, message):
    wardflow.env["PATH"] = str(wardflow.folder)
    done = wardflow.run("diffusion-map", *options, data=city / "census.csv", status=2)
    assert message in done.stderr
