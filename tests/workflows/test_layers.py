"""Dependencies point one way, and plugins see only the public headers and their own family's."""

import re

from conftest import ROOT

ENGINE, PLUGINS = ROOT / "engine", ROOT / "plugins"
# Each folder may use these, and all that they may use.
BELOW = {
    "base": [],
    "value": ["base"],
    "numeric": ["value"],
    "registry": ["value"],
    "workflow": ["registry"],
    "run": ["workflow"],
    "cli": ["run"],
}


def reach(layer):
    return {layer}.union(*map(reach, BELOW[layer]))


def includes(folder):
    for path in sorted(folder.rglob("*.[ch]")):
        for bracket, name in re.findall(
            r'^\s*#\s*include\s*(["<])([^">]+)', path.read_text(), re.M
        ):
            yield path, bracket == '"', name


def test_every_folder_of_the_engine_has_its_place():
    folders = {path.relative_to(ENGINE).parts[0] for path in ENGINE.rglob("*.c")}
    assert folders == set(BELOW)


def test_the_engine_includes_only_what_lies_below():
    wrong = []
    for layer in BELOW:
        for path, own, name in includes(ENGINE / layer):
            beside = path.parent / name
            target = (beside if beside.exists() else ENGINE / name).resolve()
            if (own or target.exists()) and target.relative_to(ENGINE).parts[0] not in reach(layer):
                wrong.append(f"{path} includes {name}")
    assert not wrong


def test_public_headers_include_no_private_one():
    found = list(includes(ENGINE / "include"))
    assert found and not [name for _, own, name in found if own or (ENGINE / name).exists()]
    assert not [name for _, _, name in found if re.match("glib|gio|jansson", name)]


def test_a_plugin_includes_only_public_headers_and_its_own_familys():
    wrong = []
    for path, own, name in includes(PLUGINS):
        folder = PLUGINS / path.relative_to(PLUGINS).parts[0]
        places = ((place / name).resolve() for place in [path.parent, folder])
        target = next((place for place in places if place.exists()), None)
        within = target and target.is_relative_to(folder)
        if (own or ".." in name or (ENGINE / name).exists()) and not within:
            wrong.append(f"{path} includes {name}")
    assert not wrong
