"""Prints the values of lme4 and of PySAL that tests/workflows/test_segregation.py holds.

Needs Rscript with lme4, and conda-forge's `segregation`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from segregation.multigroup import MultiInfoTheory
from segregation.singlegroup import Dissim, Gini, Interaction, Isolation

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "workflows"))
from hierarchies import CASES, hierarchy, levels  # noqa: E402

with tempfile.TemporaryDirectory() as folder:
    fits = {}
    for name in CASES:
        path = Path(folder, f"{name}.csv")
        path.write_text(hierarchy(name))
        script = HERE / "segregation_lme4.R"
        line = ["Rscript", script, path, "y", "x", ",".join(levels(name)), "tight"]
        fits[name] = json.loads(subprocess.check_output(line))
        del fits[name]["seconds"]
    print("LME4 =", fits)
    areas = pd.read_csv(Path(folder, "unbalanced.csv")).eval("both = y + x").query("both > 0")

indices = {
    "dissimilarity": Dissim,
    "gini": Gini,
    "isolation": Isolation,
    "interaction": Interaction,
}
values = {name: float(index(areas, "y", "both").statistic) for name, index in indices.items()}
values["isolation_among_all"] = float(Isolation(areas, "y", "total").statistic)
values["theil"] = [
    float(MultiInfoTheory(areas.groupby(level)[["y", "x", "z"]].sum(), ["y", "x", "z"]).statistic)
    for level in ["area", *levels("unbalanced")]
]
print("PYSAL =", values)
