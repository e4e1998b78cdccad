"""What a benchmark row is made of. Rows live in rows/, one file a family."""

import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build" / "bin" / "wardflow"
DATA = Path(os.environ.get("WARDFLOW_TEST_DATA", ROOT.parent / "shared" / "data"))
INPUTS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "wardflow-dev" / "inputs"
SCRATCH = ROOT / "build" / "bench"
THREADS = len(os.sched_getaffinity(0))
NATIONAL_PARTS = [DATA / "ew-2021-oa" / f"counts_part{n}.csv.gz" for n in (1, 2)]
ENOUGH_SECONDS, MOST_REPEATS = 2, 5

JOBS = {}


@dataclass
class Row:
    """One line of the table. Its ratio is peer_seconds / seconds."""

    job: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target: float | None = None
    megabytes: float | None = None


@dataclass
class Run:
    seconds: float
    megabytes: float
    out: Path
    user_seconds: float
    records: list[str]

    def step(self, name):
        """The best time of one step, from the run records."""
        steps = (step for record in self.records for step in json.loads(record)["steps"])
        return min(step["seconds"] for step in steps if step["name"] == name)


def job(name):
    """Registers a function that checks both sides' answers, then yields Rows."""
    return lambda function: JOBS.setdefault(name, function)


def timed(function, repeats=MOST_REPEATS):
    """(seconds, value). A short job is repeated and its best time taken, which leaves out JIT."""
    times = []
    while sum(times) < ENOUGH_SECONDS and len(times) < repeats:
        began = time.perf_counter()
        value = function()
        times.append(time.perf_counter() - began)
    return min(times), value


def command(*arguments, env=None, before=lambda: None, repeats=MOST_REPEATS):
    """Times a whole wardflow process, repeated like a peer, and measures its peak memory."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    usage, record, times, records = SCRATCH / "usage", SCRATCH / "out" / "run.json", [], []
    line = ["/usr/bin/time", "-f", "%M %U", "-o", usage, PROGRAM, *map(str, arguments)]
    while sum(times) < ENOUGH_SECONDS and len(times) < repeats:
        before()
        began = time.perf_counter()
        done = subprocess.run(line, env=os.environ | (env or {}), capture_output=True, text=True)
        times.append(time.perf_counter() - began)
        assert done.returncode == 0, done.stderr
        records += [record.read_text()] if record.exists() else []
    peak, user_seconds = map(float, usage.read_text().split())
    return Run(min(times), peak * 1024 / 1e6, record.parent, user_seconds, records)


def wardflow(workflow, *options, warm=False, env=None, **settings):
    """Times `wardflow run`, with an empty cache unless warm. step__key=v is --set step.key=v."""
    out, cache = SCRATCH / "out", SCRATCH / "cache"

    def clear():
        for folder in [out] if warm else [out, cache]:
            shutil.rmtree(folder, ignore_errors=True)

    sets = [f"--set={name.replace('__', '.')}={value}" for name, value in settings.items()]
    line = ["run", workflow, *sets, "--out", out, "--cache-dir", cache, *options]
    return command(*line, env=env, before=clear, repeats=1 if warm else MOST_REPEATS)


def steps(lines, outputs, *options, **settings):
    """Times a workflow made of the given step and output lines, without a report."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    workflow = SCRATCH / "steps.yaml"
    text = ["wardflow: 1", "steps:", *(f"  {line}" for line in lines), "outputs:"]
    workflow.write_text("\n".join(text + [f"  {line}" for line in outputs]) + "\n")
    return wardflow(workflow, "--no-report", *options, **settings)


def growth(name, usual, tenfold):
    """From two Runs, the row of a job on ten times the areas. A ratio of 1 is linear growth."""
    name += f" ({tenfold.user_seconds / usual.user_seconds:.1f} times the user CPU)"
    peer = f"10 x our run on a tenth ({10 * usual.megabytes:,.0f} MB)"
    return Row(name, tenfold.seconds, peer, 10 * usual.seconds, megabytes=tenfold.megabytes)


def made(name, write):
    """The path of an input that write(path) makes the first time."""
    path = INPUTS / name
    if not path.exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{os.getpid()}-{name}")
        write(draft)
        draft.rename(path)
    return path
