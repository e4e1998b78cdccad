"""Start-up, each subcommand, sweeps and cache hits."""

import contextlib
import shutil
import subprocess

import polars as pl
from harness import DATA, PROGRAM, ROOT, SCRATCH, Row, command, job, wardflow
from inputs import national

CITY = ROOT / "examples" / "city"
BRISTOL = DATA / "bristol" / "oa21_counts.csv"
WORK = SCRATCH / "commands"


def timed_command(title, expected, *arguments, before=lambda: None, repeats=5):
    """Checks what a command prints, then times it."""
    before()
    line = [PROGRAM, *map(str, arguments)]
    assert expected in subprocess.run(line, capture_output=True, text=True, check=True).stdout
    run = command(*arguments, before=before, repeats=repeats)
    return Row(title, run.seconds, megabytes=run.megabytes)


def empty_work():
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)


def seeds(count):
    return "--sweep=seed=" + ",".join(map(str, range(count)))


@job("commands-start")
def without_data():
    empty_work()
    for expected, line in [
        ("wardflow", "--version"),
        ("is sound", "check oac"),
        ("kernel.inverse", "list"),
        ("bandwidth", "help kernel.gaussian"),
        ("clusters", "help oac"),
        ("digraph", "graph oac"),
        ("kernel.inverse", "schema"),
        ("kernel.inverse", "reference"),
    ]:
        yield timed_command(f"`wardflow {line}`", expected, *line.split())
    with contextlib.chdir(WORK):
        new = ["new", "plugin", "mine"]
        row = timed_command(
            "`wardflow new`", "Wrote", *new, before=lambda: shutil.rmtree("mine", True)
        )
    yield row
    large = WORK / "large.yaml"
    steps = (f"  s{n + 1}: {{use: standardise.zscore, data: s{n}}}\n" for n in range(999))
    large.write_text(
        "wardflow: 1\nparams: {data: {type: file}}\n"
        f"steps:\n  s0: {{use: read.table, path: $data}}\n{''.join(steps)}"
    )
    yield timed_command("`check`, 1,000 steps", "1,000 steps", "check", large)
    yield timed_command("`graph`, 1,000 steps", "s999", "graph", large)
    plan = ["run", "oac", f"--set=data={CITY}/census.csv", seeds(2000), "--dry-run", "--no-cache"]
    yield timed_command("`--dry-run`, 2,000 variants of `oac`", "seed=1999", *plan, repeats=1)


def after_a_run(size, data, repeats):
    """The commands that take a run's folder. Its steps are quick, so that their own work shows."""
    empty_work()
    workflow, out, other = WORK / "w.yaml", WORK / "out", WORK / "other"
    workflow.write_text(
        "wardflow: 1\nparams: {data: {type: file}}\nsteps:\n"
        "  t: {use: read.table, path: $data}\n"
        "  few: {use: table.select, data: t, columns: [ts004*]}\n"
        "  z: {use: standardise.zscore, data: few}\n"
        "  c: {use: cluster.kmeans, data: z, k: 8, starts: 1}\n"
        "outputs: {classes.csv: c, scaled.csv: z}\n"
    )
    cache = ["--cache-dir", WORK / "cache"]
    run = ["run", workflow, f"--set=data={data}", "--no-report", *cache]
    cold = command(*run, "--out", out, repeats=1)
    command(*run, "--out", other, "--set=c.seed=2", repeats=1)
    first = (out / "classes.csv").read_bytes()
    warm = command(*run, "--out", out, repeats=repeats)
    assert (out / "classes.csv").read_bytes() == first
    title = f"A short workflow again, into the same folder, {size}"
    yield Row(title, warm.seconds, "our cold run", cold.seconds, megabytes=warm.megabytes)

    pack, unpacked = WORK / "run.zip", WORK / "unpacked"
    for expected, arguments, before in [
        ("ts0010001", ["inspect", data], lambda: None),
        ("byte for byte", ["verify", out], lambda: None),
        ("classes: ", ["compare", out, other], lambda: None),
        ("Wrote", ["pack", out, "--out", pack], lambda: pack.unlink(missing_ok=True)),
        ("Unpacked", ["unpack", pack, unpacked], lambda: shutil.rmtree(unpacked, True)),
        ("holds", ["cache", *cache], lambda: None),
    ]:
        title = f"`{arguments[0]}`, {size}"
        yield timed_command(title, expected, *arguments, before=before, repeats=repeats)
    assert (unpacked / "classes.csv").read_bytes() == first


@job("commands-bristol")
def bristol():
    yield from after_a_run("Bristol", BRISTOL, 5)


@job("commands-national")
def nation():
    yield from after_a_run("188,880 areas", national(), 1)


@job("commands-sweep")
def sweeps():
    alone = wardflow("diffusion-map", "--no-report", data=BRISTOL, k=10)
    expected = (alone.out / "eigenvalues.csv").read_bytes()
    warm = wardflow("diffusion-map", "--no-report", data=BRISTOL, k=10, warm=True)
    assert (warm.out / "eigenvalues.csv").read_bytes() == expected
    title = "Diffusion map, Bristol, every step cached"
    yield Row(title, warm.seconds, "our cold run", alone.seconds, megabytes=warm.megabytes)

    values = "--sweep=k=" + ",".join(map(str, range(8, 20)))
    swept = wardflow("diffusion-map", "--no-report", values, data=BRISTOL)
    assert (swept.out / "k=10" / "eigenvalues.csv").read_bytes() == expected
    title = "Sweep of 12 values of k, Bristol, with the comparison"
    yield Row(title, swept.seconds, "12 x our run", 12 * alone.seconds, megabytes=swept.megabytes)

    city = {"data": CITY / "census.csv", "denominators": CITY / "denominators.csv"}
    many = wardflow("oac", "--no-report", seeds(500), starts=1, clusters=3, **city)
    assert pl.read_csv(many.out / "comparison.csv")["status"].to_list() == ["done"] * 500
    yield Row("Sweep of 500 seeds of `oac`, the city", many.seconds, megabytes=many.megabytes)
