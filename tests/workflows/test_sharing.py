"""A stranger's workflow reads only its own folder, writes only under --out and reaches no network.

test_plugins.py covers native code, and test_lua_sandbox.py what scripts can do.
"""

import select
import socket
import subprocess

import pytest

TABLE = "id,x\na,1\nb,2\n"
READ = "steps: {t: {use: read.table, path: t.csv}}\n"
# Each place where a workflow can name a file, and a file that would do there.
READERS = {
    "steps: {t: {use: read.table, path: 'PATH'}}": "secret.csv",
    "steps: {t: {use: read.table, path: [t.csv, 'PATH']}}": "secret.csv",
    "steps: {t: {use: read.table, path: 't.csv,PATH'}}": "secret.csv",
    "steps: {t: {use: read.table, path: t.csv, labels: 'PATH'}}": "secret.csv",
    "steps: {t: {use: read.shapes, path: 'PATH'}}": "secret.csv",
    "steps: {t: {use: diffusion-map, data: 'PATH'}}": "secret.csv",
    "steps: {t: {use: diffusion-map, data: t.csv, census.path: 'PATH'}}": "secret.csv",
    "params: {p: 'PATH'}\nsteps: {t: {use: read.table, path: $p}}": "secret.csv",
    READ + "sweep: {t.path: [t.csv, 'PATH']}": "secret.csv",
    "steps: {t: {use: 'PATH'}}": "secret.yaml",
    "steps: {t: {use: 'PATH', data: t}}": "secret.lua",
}


@pytest.fixture
def shared(wardflow):
    wardflow.write("shared/t.csv", TABLE)

    def run(text, *options, status=2):
        wardflow.write("shared/w.yaml", f"wardflow: 1\n{text}\n")
        return wardflow("run", "shared/w.yaml", *options, status=status).stderr

    return run


@pytest.mark.parametrize("text", READERS, ids=range(len(READERS)))
def test_no_path_leads_out_of_the_folder(wardflow, shared, text):
    name = READERS[text]
    secret = wardflow.write(name, TABLE)
    (wardflow.folder / "shared" / name).symlink_to(secret)
    (wardflow.folder / "shared/up").symlink_to("..")
    wardflow.write(f"shared-too/{name}", TABLE)
    for path in f"../{name}", secret, f"./{name}", f"up/{name}", f"../shared-too/{name}":
        assert "outside the workflow's folder" in shared(text.replace("PATH", str(path))), path


@pytest.mark.parametrize("path", ["-", "/dev/stdin", "~/secret.csv"])
def test_what_the_command_line_may_name_a_workflow_may_not(wardflow, shared, path):
    wardflow.write("secret.csv", TABLE)
    wardflow.env["HOME"] = str(wardflow.folder)
    errors = shared(READ.replace("t.csv", f"'{path}'"))
    assert "outside the workflow's folder" in errors or "no file" in errors


def test_no_output_leads_out_of_the_output_folder(wardflow, shared):
    elsewhere = wardflow.write("elsewhere/kept.csv", "mine").parent
    for name in "../elsewhere/a.csv", elsewhere / "a.csv", "link/a.csv", "/vsimem/a.gpkg":
        assert "only into the --out folder" in shared(f"{READ}outputs: {{'{name}': t}}")
    out = wardflow.folder / "out"
    out.mkdir()
    (out / "a.csv").symlink_to(elsewhere / "a.csv")
    (out / "t.totals=keep").symlink_to(elsewhere)
    assert "no run of wardflow" in shared(READ + "outputs: {a.csv: t}")
    assert "no run of wardflow" in shared(READ + "outputs: {b.csv: t}\nsweep: {t.totals: [keep]}")
    for hidden in ".wardflow-staging", ".wardflow-publishing":
        (out / hidden).symlink_to(elsewhere)
    shared(READ + "outputs: {b.csv: t}", status=1)
    (out / ".wardflow-publishing").unlink()
    shared(READ + "outputs: {b.csv: t}\nsweep: {t.after: ['--/../../../elsewhere']}", status=0)
    assert [path.name for path in elsewhere.iterdir()] == ["kept.csv"]


@pytest.fixture
def url(wardflow):
    """The address of a listener on loopback, which nothing may connect to."""
    wardflow.env = {k: v for k, v in wardflow.env.items() if not k.lower().endswith("_proxy")}
    wardflow.env["GDAL_HTTP_TIMEOUT"] = "1"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        assert not select.select([listener], [], [], 0)[0], "something connected"


@pytest.mark.parametrize("reader", ["read.table", "read.shapes"])
def test_no_path_reaches_the_network(wardflow, shared, url, reader):
    steps = f"steps: {{t: {{use: {reader}, path: 'PATH'}}}}"
    for path in url, f"/vsicurl/{url}/a.gpkg", f"/vsizip//vsicurl/{url}/a.zip/a.shp", f"WFS:{url}":
        shared(steps.replace("PATH", path))
        shared(steps.replace("PATH", "t.csv"), f"--set=t.path={path}")


@pytest.mark.parametrize("reader", ["read.table", "read.shapes"])
def test_no_file_reaches_the_network_by_its_name_or_contents(wardflow, url, reader):
    source = f"<SrcDataSource>/vsicurl/{url}/a.gpkg</SrcDataSource>"
    virtual = f'<OGRVRTDataSource><OGRVRTLayer name="a">{source}</OGRVRTLayer></OGRVRTDataSource>'
    files = {f"a.{kind}": virtual for kind in ("vrt", "gpkg", "shp", "xlsx", "geojson")}
    files |= {"b.gpkg": f"<OGRWFSDataSource><URL>{url}</URL></OGRWFSDataSource>"}
    files |= {f"{url}/a.gpkg": "SQLite format 3\0" + "\0" * 999}
    for name, text in files.items():
        wardflow.write(name, text)
        wardflow.steps(f"t: {{use: {reader}, path: '{name}'}}", "a.gpkg: t", status=1)


def test_no_coordinate_system_is_fetched(wardflow, url):
    point = '{"type": "Feature", "properties": {"id": "a"}, "geometry": '
    point += '{"type": "Point", "coordinates": [1, 2]}}'
    text = '{"type": "FeatureCollection", CRS"features": [' + point + "]}"
    wardflow.write("plain.geojson", text.replace("CRS", ""))
    named = f'"crs": {{"type": "name", "properties": {{"name": "{url}/crs"}}}}, '
    wardflow.write("named.geojson", text.replace("CRS", named))
    steps = "s: {use: read.shapes, path: plain.geojson}"
    wardflow.steps(steps, "a.gpkg: s", s__crs=f"{url}/crs", status=2)
    # Whether the file is then read or refused, the listener must hear nothing.
    command = [wardflow.program, "run", "steps.yaml", "--set=s.path=named.geojson"]
    assert subprocess.run(command, cwd=wardflow.folder, env=wardflow.env).returncode in (0, 1)


def test_no_library_is_taken_from_the_current_folder(wardflow, city):
    for name in ("glib-2.0.so.0", "yaml-0.so.2", "arpack.so.2", "isal.so.2", "cairo.so.2"):
        wardflow.write(f"lib{name}", "The loader stops at a file that is not a library.")
    run = wardflow.run(
        "diffusion-map", data=city / "census.csv", boundaries=city / "boundaries.geojson"
    )
    assert (run.out / "eigenvectors.png").exists()
