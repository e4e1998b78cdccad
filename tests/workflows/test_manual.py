"""The commands that the manual shows run as written."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import REAL_DATA, ROOT


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S
    )


PAGES = {page.name: "".join(blocks(page, "sh")) for page in sorted((ROOT / "docs").glob("*.md"))}
# The benchmark is too long for a test.
SCRIPTS = {name: script for name, script in PAGES.items() if script and name != "performance.md"}
NEED_DATA = [name for name, script in SCRIPTS.items() if "../shared/data" in script]


def console_blocks(page):
    """Commands that need an installation or a cluster: test_plugins.py and test_slurm.py run them."""
    return [re.sub(r"^\$ ", "", block, flags=re.M) for block in blocks(page, "console")]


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


@pytest.mark.parametrize(
    ("language", "command", "libraries", "check"),
    [
        (
            "r",
            ["Rscript", "-e"],
            'loadNamespace("spdep")',
            "stopifnot(identical(scaled$area, map$area), length(neighbours) == 812)",
        ),
        (
            "python",
            [sys.executable, "-c"],
            "import geopandas, libpysal",
            "assert (scaled.iloc[:, 1:].values == array).all() and set(weights.id_order) == set(areas['area'])",
        ),
    ],
    ids=["r", "python"],
)
def test_results_load_as_shown(wardflow, language, command, libraries, check):
    if not shutil.which(command[0]) or subprocess.run([*command, libraries]).returncode:
        pytest.skip("./dev install ci installs the libraries")
    follow(wardflow, "writing.md")
    (code,) = blocks("writing.md", language)
    subprocess.run([*command, code + check], cwd=wardflow.folder / "checkout", check=True)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / (file or page.name)
            assert target.exists(), f"{page.name} links to {file}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {file}#{anchor}"
