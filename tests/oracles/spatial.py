"""Prints the answers of esda and mgwr that tests/workflows/test_spatial_peers.py holds.

python tests/oracles/spatial.py ../shared/data/classic
"""

import sys
from pathlib import Path

import esda
import geopandas
import libpysal
import numpy as np
import pandas as pd
from mgwr.gwr import GWR
from mgwr.sel_bw import Sel_BW

CLASSIC = Path(sys.argv[1])


def show(name: str, values: list[float]) -> None:
    print(f"{name} = [{', '.join(f'{v:.10g}' for v in values)}]")


houses = geopandas.read_file(CLASSIC / "baltim" / "baltim.shp")
nearest = libpysal.io.open(str(CLASSIC / "baltim" / "baltim_k4.gwt")).read()
price = houses.set_index("STATION")["PRICE"].loc[[int(i) for i in nearest.id_order]].to_numpy()
moran = esda.Moran(price, nearest, permutations=0)
show("BALTIMORE", [moran.I, moran.z_rand, moran.z_norm])
local = esda.Moran_Local(price, nearest, permutations=99999, seed=1, keep_simulations=False)
show("BALTIMORE_LOCAL_I", local.Is[:4])
show("BALTIMORE_FOLDED_P", local.p_sim[:4])

georgia = pd.read_csv(CLASSIC / "georgia" / "GData_utm.csv")
model = (
    georgia[["X", "Y"]].to_numpy(),
    georgia[["PctBach"]].to_numpy(),
    georgia[["PctRural", "PctPov", "PctBlack"]].to_numpy(),
)
fit = GWR(*model, 93, n_jobs=1).fit()
show("MGWR_SE", fit.bse[0])
show("MGWR_CONDITION", np.ravel(fit.local_collinearity()[2])[:3])
search = Sel_BW(*model, n_jobs=1)
search.search(criterion="CV", search_method="interval", bw_min=20, bw_max=159, interval=1)
show("MGWR_CV", [search.bw[0], float(np.ravel(search.bw[1])[0])])
