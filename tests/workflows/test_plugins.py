"""An installed copy that has been moved, and plugins built against it outside the tree."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import Table
from test_manual import console_blocks


def shell(line, folder, env):
    done = subprocess.run(
        ["bash", "-ec", line], cwd=folder, env=env, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(request, tmp_path_factory):
    build = Path(request.config.getoption("--wardflow")).resolve().parents[1]
    folder = tmp_path_factory.mktemp("installed")
    line = ["cmake", "--install", build, "--prefix", folder / "first"]
    subprocess.run(line, check=True, capture_output=True)
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(autouse=True)
def installed(wardflow, prefix):
    wardflow.program = prefix / "bin" / "wardflow"
    wardflow.env["PATH"] = f"{prefix}/bin:{os.environ['PATH']}"
    wardflow.env["PKG_CONFIG_PATH"] = f"{prefix}/lib/pkgconfig"
    wardflow.sh = lambda line: shell(line, wardflow.folder, wardflow.env)


def compile_starter(wardflow, edit=lambda source: source, file="mine.so"):
    if not (wardflow.folder / "mine").exists():
        wardflow("new", "plugin", "mine")
    wardflow.write("edited.c", edit((wardflow.folder / "mine/mine.c").read_text()))
    wardflow.sh(
        f"${{CC:-cc}} -shared -fPIC edited.c -o {file} $(pkg-config --cflags --libs wardflow)"
    )


def test_the_moved_copy_runs_by_itself(wardflow, prefix):
    for library in (prefix / "bin/wardflow", prefix / "lib/wardflow/lua.so"):
        found = re.search(r"libwardflow.so => (\S+)", wardflow.sh(f"ldd {library}"))
        assert Path(found[1]).resolve() == prefix / "lib/libwardflow.so"
    city = prefix / "share/wardflow/examples/city"
    run = wardflow.run(
        "diffusion-map",
        data=city / "census.csv",
        boundaries=city / "boundaries.geojson",
        similarity__use="kernel.lua",
        similarity__expr="1 / d",
    )
    plain = wardflow.run("diffusion-map", "--no-report", data=city / "census.csv")
    assert run.table("eigenvalues.csv") == plain.table("eigenvalues.csv")
    assert list(run.out.glob("*.png"))


def test_the_commands_of_the_page_on_plugins(wardflow, city):
    shutil.copy(city / "census.csv", wardflow.folder)
    wardflow.sh("".join(console_blocks("plugins.md")))
    assert Table(wardflow.folder / "halving/out/eigenvalues.csv")["vector"][0] == "ev1"
    assert "kernel.halving" in wardflow("list", "--plugin=halving/halving.so").stdout


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's packaging tools")
def test_the_commands_of_the_page_on_installing(wardflow, request):
    """All but the build, which is done, and what needs root or conda."""
    build = Path(request.config.getoption("--wardflow")).resolve().parents[1]
    lines = "".join(console_blocks("installing.md")).splitlines()
    install = next(line for line in lines if line.startswith("cmake --install build "))
    package = next(line for line in lines if line.startswith("cpack"))
    wardflow.env["HOME"] = str(wardflow.folder)
    wardflow.sh(install.replace(" build ", f" '{build}' "))
    assert wardflow.sh("~/.local/bin/wardflow check oac").startswith("oac is sound")
    wardflow.sh(package.replace(" build/", f" '{build}'/"))
    assert "libyaml" in wardflow.sh("dpkg-deb --field build/wardflow_*.deb Depends")


def test_the_starter_plugin_builds_with_cmake_and_runs_a_workflow(wardflow, city):
    wardflow.sh(" && ".join(["true", *wardflow("new", "plugin", "mine").stdout.splitlines()[-2:]]))
    settings = {"data": city / "census.csv", "similarity__use": "kernel.mine"}
    built = wardflow.run("diffusion-map", "--no-report", "--plugin=mine/build/mine.so", **settings)
    settings |= {"similarity__use": "kernel.lua", "similarity__expr": "1 / (1 + d)"}
    scripted = wardflow.run("diffusion-map", "--no-report", **settings)
    assert built.table("eigenvectors.csv") == scripted.table("eigenvectors.csv")


@pytest.mark.parametrize(
    ("kind", "file", "right", "wrong"),
    [("lua", "mine.lua", "+ d", "+ 2 * d"), ("workflow", "mine.yaml", "zscore", "range")],
)
def test_a_starters_test_passes_until_it_is_broken(wardflow, kind, file, right, wrong):
    wardflow("new", kind, "mine")
    wardflow.run("mine/test.yaml")
    path = wardflow.folder / "mine" / file
    path.write_text(path.read_text().replace(right, wrong))
    wardflow.run("mine/test.yaml", status=1)
    assert "cannot make the folder 'mine'" in wardflow("new", kind, "mine", status=2).stderr
    assert wrong in path.read_text()


@pytest.mark.parametrize("arguments", [("lua", "../up"), ("rust", "a"), ("plugin", "gaussian")])
def test_new_refuses_a_wrong_kind_or_name(wardflow, arguments):
    wardflow("new", *arguments, status=2)
    assert not list(wardflow.folder.iterdir())


def test_plugins_load_from_where_the_user_put_them(wardflow):
    compile_starter(wardflow)
    shutil.copy(wardflow.folder / "mine.so", wardflow.folder / "mine")  # beside the workflow
    assert "needs the plugin 'mine'" in wardflow.run("mine/test.yaml", status=2).stderr
    wardflow.run("mine/test.yaml", "--plugin", "mine.so")
    wardflow("check", "mine/test.yaml", env=wardflow.env | {"WARDFLOW_PLUGIN_PATH": "none:mine"})
    own = wardflow.folder / ".data/wardflow/plugins"
    own.mkdir(parents=True)
    shutil.copy(wardflow.folder / "mine.so", own)
    (own / "kernel.flat.lua").write_text("return {kernel = function() return 0.5 end}")
    wardflow.run("mine/test.yaml")
    wardflow.run("mine/test.yaml", similarity__use="kernel.flat")


def test_a_workflow_cannot_load_native_code(wardflow):
    compile_starter(wardflow)
    wardflow.write("a.yaml", "wardflow: 1\nplugins: [./mine.so]\nsteps: {a: {use: ./mine.so}}")
    errors = wardflow.run("a.yaml", status=2).stderr
    assert "names its plugins, never their paths" in errors
    assert "native code loads only as a plugin" in errors


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("typedef", "#undef WF_ABI\n#define WF_ABI 99\ntypedef", "built for ABI 99, but this"),
        ("kernel.mine", "kernel.inverse", "have an operation 'kernel.inverse'"),
        ("WF_PLUGIN(&op);", "", "is not a wardflow plugin"),
        (".kernel = weigh,", "", "operation 'kernel.mine' is wrongly declared"),
    ],
)
def test_a_wrong_plugin_is_explained(wardflow, old, new, message):
    compile_starter(wardflow, lambda source: source.replace(old, new))
    errors = wardflow("list", "--plugin", "mine.so", status=2).stderr
    assert message in errors
    assert "mine.so" in errors


def test_a_broken_file_is_explained(wardflow):
    compile_starter(wardflow)
    wardflow.write("text.so", "not a library")
    whole = (wardflow.folder / "mine.so").read_bytes()
    (wardflow.folder / "cut.so").write_bytes(whole[:2000])
    for file in ("text.so", "cut.so"):
        assert f"{file} cannot be loaded" in wardflow("list", "--plugin", file, status=2).stderr
    assert "No such file" in wardflow("list", "--plugin", "absent.so", status=2).stderr


def test_the_example_standardiser_builds(wardflow, prefix):
    source = prefix / "share/wardflow/examples/plugin/max_abs.c"
    compile_starter(wardflow, lambda _: source.read_text())
    wardflow.write_table("data.csv", [1, -4, 2])
    steps = "a: {use: read.table, path: data.csv}\nb: {use: standardise.max_abs, data: a}"
    run = wardflow.steps(steps, "b.csv: b", "--plugin", "mine.so")
    assert run.table("b.csv")["x1"] == ["0.25", "-1", "0.5"]


def test_the_man_page_has_every_command(wardflow, prefix):
    page = (prefix / "share/man/man1/wardflow.1").read_text()
    commands = re.findall(r"^  (\w+)  ", wardflow("help").stdout, re.MULTILINE)
    assert "run" in commands
    assert all(f".SS wardflow {command} " in page for command in commands)
    assert r"\-\-threads=N" in page


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sche", "schema"),
        ("run segre", "segregation"),
        ("run diffusion-map --thr", "--threads"),
        ("run diffusion-map --set dim", "dimensions="),
        ("help kernel.gau", "kernel.gaussian"),
    ],
)
def test_the_shell_completes(wardflow, prefix, typed, offered):
    words = typed.split()
    reply = wardflow.sh(
        f". {prefix}/share/bash-completion/completions/wardflow; COMP_WORDS=(wardflow {typed}); "
        f"COMP_CWORD={len(words)}; _wardflow wardflow {words[-1]} {['', *words][-2]}; "
        'echo "${COMPREPLY[0]}"'
    )
    assert reply.strip() == offered
