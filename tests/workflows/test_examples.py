"""Each operation's example runs."""

import re
import shutil


def run_every_example(wardflow, *options, without=()):
    """The folder must hold a copy of examples/."""
    basics = (wardflow.folder / "examples" / "basics.yaml").read_text()
    listed = wardflow("list").stdout.partition("Operations:")[2]
    names = re.findall(r"^  (\S+)", listed, re.MULTILINE)
    assert "kernel.inverse" in names
    for name in sorted(set(names) - set(without)):
        example = re.search(r"\nExample:\n((  .*\n)+)", wardflow("help", name).stdout)
        assert example, f"{name} has no example"
        section = "outputs:\n" if name.startswith("write.") else "steps:\n"
        wardflow.write("examples/try.yaml", basics.replace(section, section + example[1]))
        assert (wardflow.run("examples/try.yaml", *options).out / "eigenvalues.csv").exists()


def test_every_operation_has_an_example_that_runs(wardflow, city):
    shutil.copytree(city.parent, wardflow.folder / "examples")
    run_every_example(wardflow)
