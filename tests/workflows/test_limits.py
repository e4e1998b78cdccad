"""Past each limit of docs/limits.md, the refusal is clear, and needs little memory or time."""

import gzip
import io
import re
import resource
import subprocess
import zipfile

import numpy as np
import pytest
from conftest import SANITIZED, measures_memory

MEGABYTES, SECONDS = 600, 5
READ = "t: {use: read.table, path: t.csv}"


@pytest.fixture(autouse=True)
def same_on_any_machine(wardflow):
    """As it loads, OpenBLAS would take address space for each core."""
    wardflow.env["OPENBLAS_NUM_THREADS"] = "1"


def capped(megabytes=MEGABYTES, seconds=SECONDS):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)

    return {} if SANITIZED else {"preexec_fn": cap}


def workflow(*steps, more=""):
    return "wardflow: 1\nsteps:\n" + "".join(f"  {step}\n" for step in steps) + more


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def nested(depth, width):
    files = {"w.yaml": workflow("s: {use: ./0.yaml}"), f"{depth}.yaml": "wardflow: 1\nsteps: {}"}
    for level in range(depth):
        steps = (f"s{n}: {{use: ./{level + 1}.yaml}}" for n in range(width))
        files[f"{level}.yaml"] = workflow(*steps)
    return files


def lists(levels, leaf):
    """Each parameter is a list of ten of the last."""
    lines = (f"  p{n + 1}: &p{n + 1} [{', '.join([f'*p{n}'] * 10)}]\n" for n in range(levels))
    return f"wardflow: 1\nparams:\n  p0: &p0 {leaf}\n{''.join(lines)}steps:\n  {READ}\n"


def selections(count, names):
    step = "  s{}: {{use: table.select, data: t, columns: {}}}\n"
    return "".join(step.format(n, names) for n in range(count))


def script(text):
    return {"w.yaml": workflow(READ, "s: {use: ./s.lua, data: t}"), "s.lua": text}


def hook(code):
    return {"w.yaml": workflow(f't: {{use: read.table, path: t.csv, after: "{code}"}}')}


def shapes(text):
    return {"w.yaml": workflow("s: {use: read.shapes, path: s.geojson}"), "s.geojson": text}


def numbered(line, count):
    return "".join(line.format(n) for n in range(count))


NETWORK = [
    READ,
    "d: {use: distance.euclidean, data: t}",
    "s: {use: kernel.gaussian, distance: d, bandwidth: 1}",
]
POINTS = "id,x\n" + numbered("a{0},{0}\n", 20_000)

# The message, the exit status, and the files that differ from a small table and a step to read it.
PAST = {
    "workflow size": ("1 MiB", 2, lambda: {"w.yaml": workflow(READ) + "#" * 2**20}),
    "yaml nesting": ("more than 32 deep", 2, lambda: {"w.yaml": "a: " + "[" * 10**6}),
    "keys": ("5,000 keys", 2, lambda: {"w.yaml": numbered("k{}:\n", 100_000)}),
    "steps": ("1,000 entries", 2, lambda: {"w.yaml": workflow(READ) + selections(1000, "x")}),
    "outputs": (
        "1,000 entries",
        2,
        lambda: {"w.yaml": workflow(READ, more="outputs:\n" + numbered("  {}.csv: t\n", 1001))},
    ),
    "inner steps": ("1,000 steps", 2, lambda: nested(12, 10)),
    "inner workflows": ("more than 16 deep", 2, lambda: nested(16, 1)),
    "items": ("100,000 items", 2, lambda: {"w.yaml": lists(12, "x") + selections(1, "$p12")}),
    "values": ("1,000,000 values", 2, lambda: {"w.yaml": lists(4, "x") + selections(999, "$p4")}),
    "long values": (
        "1,000,000 values",
        2,
        lambda: {"w.yaml": lists(4, "x" * 900_000) + selections(1, "$p4")},
    ),
    "wires": ("10,000 steps", 2, lambda: {"w.yaml": lists(12, "t") + "report: {a: *p12}"}),
    "variants": (
        "2,000 variants",
        2,
        lambda: {"w.yaml": workflow(READ, more="sweep:\n" + numbered("  a{}: [1, 2]\n", 70))},
    ),
    "columns": (
        "100,000 columns",
        1,
        lambda: {"t.csv": "id" + numbered(",v{}", 100_001) + "\na" + ",1" * 100_001},
    ),
    "cell": ("1 MiB", 1, lambda: {"t.csv": "id,x\na," + "q" * (2**20 + 1)}),
    "gzip": ("64 MiB", 1, lambda: {"t.csv": gzip.compress(b"\n" * 2**22) * 20}),
    "zip": ("64 MiB", 1, lambda: {"t.csv": zipped({"a.csv": b"\n" * (65 << 20)})}),
    "geojson": ("deep", 1, lambda: shapes('{"type": "FeatureCollection", "x": ' + "[" * 10**6)),
    "links by a cut-off": (
        "links",
        1,
        lambda: {
            "t.csv": POINTS,
            "w.yaml": workflow(*NETWORK, "n: {use: threshold.cutoff, similarity: s, within: 1e9}"),
        },
    ),
    "links by k": (
        "not enough memory",
        1,
        lambda: {
            "t.csv": POINTS,
            "w.yaml": workflow(*NETWORK, "n: {use: threshold.top_k, similarity: s, k: 15000}"),
        },
    ),
    "lua size": ("1 MB", 2, lambda: script("-" * 1_000_001)),
    "lua time": ("more than 0.2 s", 1, lambda: hook("while true do end")),
    "lua memory": ("more than 2000 MB", 1, lambda: hook("local _ = ('x'):rep(2.1e9)")),
}


@pytest.mark.parametrize("limit", PAST)
def test_a_run_past_a_limit_is_refused(wardflow, limit):
    message, status, files = PAST[limit]
    if SANITIZED and limit.startswith("links"):
        pytest.skip("this limit is the cap itself")
    for name, data in ({"t.csv": "id,x\na,1\n", "w.yaml": workflow(READ)} | files()).items():
        (wardflow.folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    if limit == "lua time":
        wardflow.env["WARDFLOW_LUA_SECONDS"] = "0.2"
    assert message in wardflow("run", "w.yaml", status=status, **capped()).stderr
    assert not (wardflow.folder / "out").exists()


@pytest.mark.parametrize(
    ("message", "files"),
    [
        ("100,000 entries", lambda: {str(n): b"" for n in range(100_001)}),
        ("64 MiB", lambda: {"a": bytes(65 << 20)}),
    ],
)
def test_a_pack_past_a_limit_is_refused(wardflow, message, files):
    (wardflow.folder / "p.zip").write_bytes(zipped(files()))
    assert message in wardflow("unpack", "p.zip", "new", status=1, **capped()).stderr
    assert not list(wardflow.folder.glob("new*"))


@measures_memory
def test_the_largest_sweep_loads_in_little_memory(wardflow, city):
    sets = [f"--set=data={city}/census.csv", f"--set=denominators={city}/denominators.csv"]
    seeds = "--sweep=seed=" + ",".join(map(str, range(2000)))
    plan = wardflow("run", "oac", *sets, seeds, "--dry-run", **capped(seconds=60)).stdout
    assert len(re.findall(r"^seed=", plan, re.M)) == 2000


def megabytes_in(pattern, text):
    number, unit = re.search(pattern + r" ([\d.]+) ([MG])B", text).groups()
    return float(number) * {"M": 1, "G": 1000}[unit]


@pytest.fixture
def large(wardflow):
    """A table of 80 MB, and two steps, the second of which makes two copies of it."""
    np.save(wardflow.folder / "t.npy", np.random.default_rng(1).random((50_000, 200)))
    steps = ["a: {use: standardise.range, data: t}", "b: {use: standardise.zscore, data: a}"]
    wardflow.write("w.yaml", workflow(READ.replace("csv", "npy"), *steps))
    return ["run", "w.yaml", "--no-cache", "--no-report", "--threads=1"]


@measures_memory
def test_the_estimate_is_near_the_peak(wardflow, large):
    estimate = megabytes_in("Estimated memory:", wardflow(*large, "--dry-run").stdout)
    assert 3 * 80 < estimate < 4.5 * 80
    wardflow(*large, **capped(int(estimate) + 400))


@measures_memory
def test_a_step_that_cannot_fit_says_what_it_needs(wardflow, large):
    """Whatever the cap, the run ends with a message, and neither hangs nor crashes."""
    refused = wardflow(*large, status=1, **capped(200)).stderr
    assert "ulimit -v leaves none for data" in refused
    room = megabytes_in("ulimit -v allows", wardflow(*large, status=1, **capped(400)).stderr)
    refused = wardflow(*large, status=1, **capped(int(400 - room + 215))).stderr
    assert "note: this run may need" in refused and "step 'b': not enough memory" in refused
    assert 240 <= megabytes_in("it needs at least", refused) < 250


def room_of(wardflow, command, megabytes):
    """The cap that leaves so much for data."""
    refused = wardflow(*command, status=1, **capped(400)).stderr
    return capped(int(400 - megabytes_in("ulimit -v allows", refused) + megabytes), 60)


@measures_memory
@pytest.mark.parametrize("cache", [[], ["--no-cache"]])
def test_a_waiting_table_makes_room_and_comes_back(wardflow, large, cache):
    """Three tables of 80 MB would be held at `c`, with the one that the last step needs."""
    cap = room_of(wardflow, large, 215)
    steps = [
        READ.replace("csv", "npy"),
        "a: {use: standardise.range, data: t}",
        "b: {use: distance.euclidean, data: a}",
        "c: {use: distance.cosine, data: a}",
        "d: {use: variables.describe, data: t}",
    ]
    wardflow.write("w.yaml", workflow(*steps, more="outputs: {d.csv: d}\n"))
    run = ["run", "w.yaml", "--no-report", "--threads=1"]
    assert "needed again" in wardflow(*run, *cache, **cap).stderr
    assert "needed again" not in wardflow(*run, "--no-cache", "--out=roomy").stderr
    made = [(wardflow.folder / out / "d.csv").read_bytes() for out in ("out", "roomy")]
    assert made[0] == made[1]


@measures_memory
def test_a_search_that_cannot_fit_is_refused_before_it_starts(wardflow, large):
    """The search would take far longer than the cap on time, and its links come after it."""
    cap = room_of(wardflow, large, 800) | {"timeout": 20}
    steps = [
        READ.replace("csv", "npy"),
        "d: {use: distance.manhattan, data: t}",
        "s: {use: kernel.inverse, distance: d}",
        "n: {use: threshold.top_k, similarity: s, k: 250}",
    ]
    wardflow.write("w.yaml", workflow(*steps))
    refused = wardflow(*large, status=1, **cap).stderr
    assert "step 'n': not enough memory" in refused
    assert megabytes_in("it needs at least", refused) > 50_000 * 250 * 80 / 1e6


@pytest.mark.parametrize("file", ["memory.max", "memory/memory.limit_in_bytes"])
def test_a_control_groups_limit_is_respected(wardflow, large, file):
    """In a private namespace, a made-up file stands for the limit of the topmost group."""
    kind = "0::" if file == "memory.max" else ":memory:"
    mock = "mount -t tmpfs none /sys/fs/cgroup && cd /sys/fs/cgroup && mkdir memory"
    mock += f" && echo 200000000 > {file} && cd - && grep -q {kind} /proc/self/cgroup"
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if subprocess.run([*private, mock], capture_output=True).returncode:
        pytest.skip("needs a private mount namespace, and this version of control groups")
    command = [*private, mock + ' && exec "$@"', "sh", wardflow.program, *large]
    done = subprocess.run(command, cwd=wardflow.folder, capture_output=True, text=True)
    assert done.returncode == 1 and "step 'b': not enough memory" in done.stderr
    assert "the control group allows 200 MB" in done.stderr
