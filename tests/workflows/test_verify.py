"""The run record, the pinned workflow, verify and pack."""

import hashlib
import json
import shutil
import zipfile

import numpy as np
import pytest


@pytest.fixture
def run(wardflow, city):
    (wardflow.folder / "data").mkdir()
    shutil.copy(city / "census.csv", wardflow.folder / "data")
    return lambda **settings: wardflow.run("diffusion-map", data="data/census.csv", **settings)


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def forge(folder, name, change):
    """Changes an output as if the run had written it so."""
    (folder / name).write_text(change((folder / name).read_text()))
    record = json.loads((folder / "run.json").read_text())
    next(o for o in record["outputs"] if o["name"] == name)["sha256"] = sha256(folder / name)
    (folder / "run.json").write_text(json.dumps(record))


def scale_first_number(factor):
    def change(text):
        number = text.splitlines()[1].split(",")[1]
        return text.replace(number, repr(float(number) * factor), 1)

    return change


def test_the_record_has_digests_defaults_and_versions(run, city):
    done = run(k=12)
    record = done.record()
    assert record["format"] == 1 and "OpenBLAS" in record["platform"]["libraries"]
    assert [i["sha256"] for i in record["inputs"]] == [sha256(city / "census.csv")]
    listed = {o["name"]: o["sha256"] for o in record["outputs"]}
    assert listed == {p.name: sha256(p) for p in done.out.iterdir() if p.name != "run.json"}
    steps = {step["name"]: step for step in record["steps"]}
    assert steps["network"]["params"]["k"] == ["12"] and steps["similarity"]["params"]["power"] == [
        "1"
    ]


def test_the_pinned_workflow_does_not_follow_a_later_change_of_default(wardflow, run, own_copy):
    done = run()
    shipped = wardflow.folder / "copy/share/wardflow/workflows/diffusion-map.yaml"
    shipped.write_text(shipped.read_text().replace("default: 10", "default: 7"))
    assert run().table("eigenvalues.csv") != done.table("eigenvalues.csv")
    assert "byte for byte" in wardflow("verify", done.out, "--threads=1").stdout


def test_verify_names_what_differs(wardflow, run):
    done, data = run(), wardflow.folder / "data/census.csv"
    data.rename(wardflow.folder / "moved.csv")
    assert "--set census_path=FILE" in wardflow("verify", done.out, status=1).stderr
    wardflow("verify", done.out, "--set=census_path=moved.csv")
    data.write_text((wardflow.folder / "moved.csv").read_text() + "\n")
    assert "census.csv differs" in wardflow("verify", done.out, status=1).stderr
    shutil.copy(wardflow.folder / "moved.csv", data)
    forge(done.out, "eigenvalues.csv", scale_first_number(1 + 1e-12))
    assert (
        "step 'spectrum' gives a different result" in wardflow("verify", done.out, status=1).stderr
    )
    (done.out / "correlations.csv").write_text("")
    assert "correlations.csv has changed" in wardflow("verify", done.out, status=1).stderr


def test_verify_names_the_first_step_that_differs(wardflow, run):
    done = run()
    forge(done.out, "workflow.yaml", lambda text: text.replace('k: "10"', 'k: "11"'))
    assert "step 'network'" in wardflow("verify", done.out, status=1).stderr


def test_another_build_must_agree_within_the_tolerance(wardflow, run, own_copy):
    done = run()
    own_copy("wardflow/eigen.so")
    forge(done.out, "eigenvalues.csv", scale_first_number(1 + 1e-9))
    assert "within 1e-06" in wardflow("verify", done.out).stdout
    forge(done.out, "eigenvalues.csv", scale_first_number(1.01))
    assert "'eigenvalue' of row 'ev1'" in wardflow("verify", done.out, status=1).stderr


def test_another_build_may_lay_json_out_differently(wardflow, own_copy):
    steps = "t: {use: read.table, path: t.csv}\nz: {use: standardise.zscore, data: t}"
    wardflow.write_table("t.csv", [1, 2, 4])
    done = wardflow.steps(steps, "m.json: z.model")
    own_copy("wardflow/standardise.so")
    forge(done.out, "m.json", lambda text: json.dumps(json.loads(text), indent=3, sort_keys=True))
    assert "within 1e-06" in wardflow("verify", done.out).stdout
    forge(done.out, "m.json", lambda text: text.replace("2.333", "2.334"))
    assert "under 'numbers' is now 2.333" in wardflow("verify", done.out, status=1).stderr


def test_a_picture_that_differs_fails_on_the_same_build(wardflow, city, own_copy):
    shutil.copy(city / "census.csv", wardflow.folder)
    steps = "t: {use: read.table, path: census.csv}\nf: {use: figure.histogram, data: t, columns: students}"
    out = wardflow.steps(steps, "t.csv: t\nf.svg: f\nf.pdf: f\nf.png: f").out
    assert "4 outputs, byte for byte" in wardflow("verify", out).stdout
    forge(out, "f.svg", lambda text: text + " ")
    assert "the picture f.svg differs" in wardflow("verify", out, status=1).stderr
    assert "1 output, byte for byte" in wardflow("verify", out, "--no-pictures").stdout
    own_copy("wardflow/figure.so")
    assert "is verified but for f.svg" in wardflow("verify", out).stdout


def test_a_record_cannot_excuse_a_result_from_the_check(wardflow, run):
    out = run().out
    forge(out, "eigenvalues.csv", scale_first_number(2))
    record = json.loads((out / "run.json").read_text())
    record["steps"] = [step for step in record["steps"] if step["name"] != "eigenvalues.csv"]
    for output in record["outputs"]:
        output["figure"] = True
    (out / "run.json").write_text(json.dumps(record))
    assert "eigenvalues.csv differs" in wardflow("verify", out, "--no-pictures", status=1).stderr


def test_equal_eigenvalues_agree_by_subspace(wardflow, own_copy):
    angle = np.arange(40) * 2 * np.pi / 40
    wardflow.write_table("ring.csv", np.c_[np.cos(angle), np.sin(angle)])
    done = wardflow.run("diffusion-map", data="ring.csv", k=2, dimensions=4, exclude="id")
    own_copy("wardflow/eigen.so")
    table = done.table("eigenvectors.csv")
    vectors = table.numbers("ev1", "ev2", "ev3", "ev4")

    def mix(first, second):
        turned = vectors.copy()
        turned[:, [first, second]] = vectors[:, [first, second]] @ [[0.6, -0.8], [0.8, 0.6]]
        rows = (",".join([i, *map(repr, row.tolist())]) for i, row in zip(table["id"], turned))
        forge(done.out, "eigenvectors.csv", lambda _: "\n".join([",".join(table), *rows, ""]))

    mix(0, 1)
    wardflow("verify", done.out)
    mix(1, 2)
    assert "ev2" in wardflow("verify", done.out, status=1).stderr


def test_another_lab_can_run_and_verify_a_pack(wardflow, run):
    wardflow("new", "lua", "mine")
    script = next(wardflow.folder.glob("**/mine.lua"))
    done = run(similarity__use=script, network__after="assert(true)")
    wardflow("pack", done.out, "--out=lean.zip")
    wardflow("pack", done.out, "--with-data", "--out=full.zip")
    expected = done.table("eigenvalues.csv")
    (wardflow.folder / "data").rename(wardflow.folder / "theirs")
    script.unlink()
    shutil.rmtree(done.out)

    wardflow("verify", "full.zip")
    assert "census.csv is not there" in wardflow("verify", "lean.zip", status=1).stderr
    wardflow("verify", "lean.zip", "--set=census_path=theirs/census.csv")
    wardflow("unpack", "full.zip", "lab")
    assert wardflow.run("lab/workflow.yaml").table("eigenvalues.csv") == expected


@pytest.mark.parametrize("name", ["../escaped", "a/../../escaped", "ABSOLUTE", "..\\escaped"])
def test_unpacking_cannot_write_outside_its_folder(wardflow, name):
    with zipfile.ZipFile(wardflow.folder / "bad.zip", "w") as pack:
        pack.writestr(name.replace("ABSOLUTE", str(wardflow.folder / "escaped")), "x")
    assert "outside" in wardflow("unpack", "bad.zip", "lab", status=1).stderr
    assert [path.name for path in wardflow.folder.iterdir()] == ["bad.zip"]


def test_a_link_in_a_pack_is_unpacked_as_a_plain_file(wardflow):
    link = zipfile.ZipInfo("up")
    link.create_system, link.external_attr = 3, 0o120777 << 16
    with zipfile.ZipFile(wardflow.folder / "bad.zip", "w") as pack:
        pack.writestr(link, "..")
        pack.writestr("up/escaped", "x")
    wardflow("unpack", "bad.zip", "lab", status=1)
    assert not (wardflow.folder / "escaped").exists()


def test_a_record_cannot_make_a_run_remove_files_elsewhere(wardflow, run):
    done, victim = run(), wardflow.write("victim.txt", "mine")
    record = done.record()
    record["outputs"].append({"name": "../victim.txt"})
    (done.out / "run.json").write_text(json.dumps(record))
    wardflow("run", "diffusion-map", "--set=data=data/census.csv", "--out", done.out, status=2)
    assert victim.exists()


def test_a_record_does_not_name_the_folders_of_the_run_that_filled_the_cache(wardflow, city, run):
    run()
    again = wardflow.run("diffusion-map", data=city / "census.csv")
    census = again.record()["steps"][0]
    assert census["cached"] and census["notes"] == ["census.csv: took 'area' as the id"]


def test_verify_speaks_of_the_pack_and_refuses_an_input_that_the_run_lacks(wardflow, run):
    wardflow("pack", run().out, "--with-data", "--out=study.zip")
    assert wardflow("verify", "study.zip").stdout.startswith("study.zip is verified")
    refused = wardflow("verify", "study.zip", "--set=data=data/census.csv", status=1)
    assert "no input 'data'; it has census_path" in refused.stderr


def test_any_letters_survive_in_the_pinned_workflow(wardflow):
    wardflow.write_table("t.csv", [1, 2])
    title = r'"a\x85 \x92\x7f \u2028 \uffff \"é\" \\ \n\t"'
    wardflow.write(
        "w.yaml", f"wardflow: 1\ntitle: {title}\nsteps: {{t: {{use: read.table, path: t.csv}}}}"
    )
    first = wardflow.run("w.yaml")
    again = wardflow.run(first.out / "workflow.yaml", t_path="t.csv")
    assert again.record()["title"] == 'a\x85 \x92\x7f \u2028 \uffff "é" \\ \n\t'


def test_any_steps_name_can_be_pinned_or_is_refused(wardflow):
    wardflow.write("t.csv", "id,x\na,1.5\nb,2.5\n")
    steps = """
        "null": {use: read.table, path: t.csv}
        a: {use: parts/variables, data: "null", units: as_given}
    """
    run = wardflow.steps(steps, "a.csv: a")
    assert "is verified" in wardflow("verify", run.out).stdout
    clash = steps + "    a--chosen: {use: table.select, data: a, columns: x}"
    assert "both be pinned as 'a--chosen'" in wardflow.steps(clash, "a.csv: a", status=2).stderr
