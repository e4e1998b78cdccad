"""Each threaded loop, on enough data to be cut into chunks. ThreadSanitizer watches these."""

import shutil
import subprocess
import sys

import pytest
from test_examples import run_every_example

SIDE = 76  # about 4,500 areas


@pytest.fixture(scope="module")
def large_examples(tmp_path_factory, request):
    examples = tmp_path_factory.mktemp("large") / "examples"
    shutil.copytree(request.path.parents[2] / "examples", examples)
    script = f"import generate; generate.SIDE = {SIDE}; generate.main()"
    subprocess.run([sys.executable, "-Bc", script], cwd=examples / "city", check=True)
    return examples


@pytest.fixture
def wardflow(wardflow, large_examples):
    shutil.copytree(large_examples, wardflow.folder / "examples")
    return wardflow


def test_every_example_on_a_larger_city(wardflow):
    run_every_example(wardflow, "--threads=2", "--no-report")
