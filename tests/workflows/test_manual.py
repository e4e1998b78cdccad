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
# The benchmark is too long for a test.
SCRIPTS = {name: script for name, script in PAGES.items() if script and name != "performance.md"}
NEED_DATA = [name for name, script in SCRIPTS.items() if "../shared/data" in script]


def console_blocks(page):
    """Commands that need an installation or a cluster: test_plugins.py and test_slurm.py run them."""
    blocks = re.findall(r"^```console\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)
    return [re.sub(r"^\$ ", "", block, flags=re.M) for block in blocks]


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
