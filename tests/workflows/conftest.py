"""Runs the built program as a user would, in a fresh folder for each test."""

import csv
import json
import os
import shutil
import subprocess
import textwrap
from pathlib import Path

import numpy as np
import pytest
import slurm_cluster

ROOT = Path(__file__).resolve().parents[2]
REAL_DATA = Path(os.environ.get("WARDFLOW_TEST_DATA", ROOT.parent / "shared" / "data"))
SKIPPED = 77
SANITIZED = "WARDFLOW_SANITIZED" in os.environ
measures_memory = pytest.mark.skipif(SANITIZED, reason="a sanitizer takes memory of its own")


def pytest_addoption(parser):
    parser.addoption("--wardflow", default=ROOT / "build" / "bin" / "wardflow")


def pytest_configure(config):
    config.addinivalue_line("markers", "real_data: reads the real census data")
    config.addinivalue_line("markers", "slurm: starts a Slurm cluster")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "real_data" in item.fixturenames:
            item.add_marker("real_data")
        if "slurm" in item.fixturenames:
            item.add_marker("slurm")


def pytest_sessionfinish(session):
    if session.config.option.markexpr == "real_data" and not REAL_DATA.is_dir():
        session.exitstatus = SKIPPED
    if session.config.option.markexpr == "slurm" and slurm_cluster.why_not():
        session.exitstatus = SKIPPED


class Table(dict):
    """A CSV file by column, as text. numbers() reads columns as floats, with NaN for blanks."""

    def __init__(self, path):
        with open(path, newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        super().__init__((name, [row[j] for row in rows]) for j, name in enumerate(header))

    def numbers(self, *names):
        columns = [[float(cell or "nan") for cell in self[name]] for name in names]
        return np.array(columns[0]) if len(names) == 1 else np.array(columns).T


class Wardflow:
    def __init__(self, program, folder):
        self.program, self.folder, self.runs = Path(program).resolve(), folder, 0
        self.env = os.environ | {
            "XDG_CACHE_HOME": str(folder / ".cache"),
            "XDG_DATA_HOME": str(folder / ".data"),
        }

    def __call__(self, *arguments, status=0, **options):
        """Runs a command, and checks its exit status."""
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            **{"cwd": self.folder, "env": self.env, "errors": "replace", "timeout": 600} | options,
            capture_output=True,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def write_table(self, name, rows, columns=None):
        """Numbers as a CSV file, with ids a000, a001, ... and by default columns x1, x2, ..."""
        rows = np.asarray(rows, float).reshape(len(rows), -1)
        lines = [["id", *(columns or (f"x{j + 1}" for j in range(rows.shape[1])))]]
        width = max(3, len(str(len(rows))))
        lines += [[f"a{i:0{width}}", *map(repr, row.tolist())] for i, row in enumerate(rows)]
        return self.write(name, "".join(",".join(line) + "\n" for line in lines))

    def run(self, workflow, *options, status=0, **settings):
        """Runs a workflow into a new folder; step__key=value stands for --set step.key=value.

        The result has .out, .table(name) to read an output, and .record() for run.json.
        """
        self.runs += 1
        out = self.folder / f"out{self.runs}"
        sets = [f"--set={name.replace('__', '.')}={value}" for name, value in settings.items()]
        done = self("run", workflow, *sets, "--out", out, *options, status=status)
        done.out, done.table = out, lambda name: Table(out / name)
        done.record = lambda folder="": json.loads((out / folder / "run.json").read_text())
        assert status == 0 or any("sweep" in str(o) for o in options) or not list(out.glob("*"))
        return done

    def steps(self, steps, outputs, *options, status=0, **settings):
        """Runs a workflow made of these lines of steps and of outputs."""
        blocks = [textwrap.indent(textwrap.dedent(b).strip("\n"), "  ") for b in (steps, outputs)]
        self.write("steps.yaml", "wardflow: 1\nsteps:\n{}\noutputs:\n{}\n".format(*blocks))
        return self.run("steps.yaml", *options, status=status, **settings)


@pytest.fixture
def wardflow(request, tmp_path):
    return Wardflow(request.config.getoption("--wardflow"), tmp_path)


@pytest.fixture
def city():
    return ROOT / "examples" / "city"


@pytest.fixture
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip(f"no real data in {REAL_DATA}")
    return REAL_DATA


@pytest.fixture
def own_copy(wardflow):
    """Runs a copy of the build, and returns a function that "rebuilds" one of its libraries."""
    built, copy = wardflow.program.parents[1], wardflow.folder / "copy"
    for part in ("bin", "lib", "share"):
        shutil.copytree(built / part, copy / part, symlinks=part == "lib")
    wardflow.program = copy / "bin" / "wardflow"
    wardflow.env["LD_LIBRARY_PATH"] = str(copy / "lib")

    def rebuild(name):
        with open(copy / "lib" / name, "ab") as library:
            library.write(b"\0")

    return rebuild
