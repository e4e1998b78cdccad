"""Large inputs, made once from the real data."""

import numpy as np
import polars as pl
from harness import DATA, NATIONAL_PARTS, made

ID = "OA21CD"


def read_national():
    first, second = (pl.read_csv(part, infer_schema_length=None) for part in NATIONAL_PARTS)
    return first.join(second, on=ID, maintain_order="left")


def national():
    """188,880 areas x 336 counts, as one plain CSV file."""
    return made("national.csv", lambda path: read_national().write_csv(path))


def national_60():
    """188,880 areas x 60 percentages of table totals, with the correlated ones screened out."""

    def write(path):
        counts, kept = read_national(), {}
        variables = pl.read_csv(DATA / "ew-2021-oa" / "variables.csv")
        for code, total in variables.select("code", "table_total").drop_nulls().iter_rows():
            share = (100 * counts[code] / counts[total]).fill_nan(0).round(4).to_numpy()
            sample = share[::20]
            if len(kept) == 60 or not 1 < sample.mean() < 99 or np.median(sample) == 0:
                continue
            if all(abs(np.corrcoef(sample, other[::20])[0, 1]) < 0.8 for other in kept.values()):
                kept[code] = share
        assert len(kept) == 60
        pl.DataFrame({ID: counts[ID]} | kept).write_csv(path)

    return made("national_60.csv", write)


def tenfold_60():
    """1,888,800 areas x 60: ten copies of national_60, each with its own ids and a little noise."""

    def write(path):
        table, rng = pl.read_csv(national_60()), np.random.default_rng(1)
        copies = (
            table.with_columns(
                pl.col(ID) + f"_{copy}",
                *((c + rng.normal(0, c.std() / 10, len(c))).round(4) for c in table.drop(ID)),
            )
            for copy in range(10)
        )
        pl.concat(copies).write_csv(path)

    return made("tenfold_60.csv", write)


def national_wide():
    """181,408 areas x 1,450: the real columns, and binomial sub-counts with shares that vary."""

    def write(path):
        table, rng, parts = read_national().head(181_408), np.random.default_rng(1), {}
        counts = [c for c in table.iter_columns() if c.dtype.is_integer() and c.n_unique() > 1]
        for j in range(1451 - table.width):
            share = rng.beta(4, 8, table.height)
            parts[f"part{j}"] = rng.binomial(counts[j % len(counts)].to_numpy(), share)
        table.hstack(pl.DataFrame(parts)).write_csv(path)

    return made("national_wide.csv", write)
