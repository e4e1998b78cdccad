"""The commands that the manual shows run as written."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import REAL_DATA, ROOT

PAGES = {
    page.name: "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S))
    for page in sorted((ROOT / "docs").glob("*.md"))
}
# These pages build, install or need a cluster; their own tests cover them.
ELSEWHERE = {"installing.md", "plugins.md", "clusters.md", "performance.md"}
SCRIPTS = {name: script for name, script in PAGES.items() if script and name not in ELSEWHERE}
NEED_DATA = [name for name, script in SCRIPTS.items() if "../shared/data" in script]


def follow(wardflow, page):
    checkout = wardflow.folder / "checkout"
    shutil.copytree(ROOT / "examples", checkout / "examples")
    (wardflow.folder / "shared").mkdir()
    (wardflow.folder / "shared" / "data").symlink_to(REAL_DATA)
    env = wardflow.env | {"PATH": f"{wardflow.program.parent}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-exc", SCRIPTS[page]], cwd=checkout, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-2000:]


@pytest.mark.parametrize("page", [name for name in SCRIPTS if name not in NEED_DATA])
def test_commands_on_the_made_up_city(wardflow, page):
    follow(wardflow, page)


@pytest.mark.parametrize("page", NEED_DATA)
def test_commands_on_census_data(wardflow, real_data, page):
    follow(wardflow, page)


def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
