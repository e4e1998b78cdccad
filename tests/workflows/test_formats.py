"""Workflows and run records of earlier format versions still open."""

import shutil
from pathlib import Path

FIXTURES = Path(__file__).with_name("fixtures")
RUN = FIXTURES / "run_version_1"


def test_a_workflow_of_the_first_version_still_runs(wardflow):
    run = wardflow.run(FIXTURES / "workflow_version_1/study.yaml")
    # x is 0, 2, 4 and 8.
    assert run.table("power=1/raised.csv").numbers("raised").tolist() == [0, 1 / 4, 1 / 2, 1]
    assert run.table("power=2/raised.csv").numbers("raised").tolist() == [0, 1 / 16, 1 / 4, 1]


def test_a_run_of_the_first_version_can_be_verified_rerun_compared_and_packed(wardflow):
    assert "is verified" in wardflow("verify", RUN).stdout
    again = wardflow.run(RUN / "workflow.yaml")
    assert (again.out / "raised.csv").read_bytes() == (RUN / "raised.csv").read_bytes()
    assert "fitted: x min" in wardflow("compare", RUN, again.out).stdout
    wardflow("pack", RUN, "--with-data", "--out=run.zip")
    assert "is verified" in wardflow("verify", "run.zip").stdout


def test_a_run_of_the_first_version_is_replaced_by_a_new_one(wardflow):
    out = shutil.copytree(RUN, wardflow.folder / "out")
    wardflow("run", FIXTURES / "workflow_version_1/study.yaml")
    assert not (out / "raised.csv").exists() and (out / "power=2/raised.csv").exists()
