"""Times wardflow beside its peers. Arguments choose jobs by the start of their names."""

import importlib
import re
import sys
import traceback
from pathlib import Path

import threadpoolctl
from harness import DATA, JOBS, THREADS


def describe_machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = {
        pool["architecture"] for pool in threadpoolctl.threadpool_info() if "architecture" in pool
    }
    return f"{model[1] if model else 'unknown'}, {THREADS} threads, OpenBLAS core {'/'.join(cores)}"


def show(row):
    ratio = row.peer_seconds and row.peer_seconds / row.seconds
    cells = [
        row.job,
        f"{row.seconds:.3g} s",
        row.megabytes and f"{row.megabytes:,.0f} MB",
        row.peer,
        row.peer_seconds and f"{row.peer_seconds:.3g} s",
        ratio and (f"{ratio:.3g}x" if ratio < 100 else f"{ratio:,.0f}x"),
        row.target and f"{round(row.target, 2):,g}x" + (" (missed)" if ratio < row.target else ""),
    ]
    print("| " + " | ".join(cell or "" for cell in cells) + " |", flush=True)


def main():
    for module in sorted(Path(__file__).with_name("rows").glob("*.py")):
        importlib.import_module(f"rows.{module.stem}")
    starts = sys.argv[1:] or [""]
    chosen = dict.fromkeys(name for start in starts for name in JOBS if name.startswith(start))
    if not chosen:
        sys.exit("The jobs are: " + ", ".join(JOBS))
    if not DATA.is_dir():
        sys.exit(f"The benchmark needs the real data in {DATA}")
    print(describe_machine() + "\n")
    print("| Job | wardflow | Peak memory | Peer | Its time | Ratio | Target |")
    print("| --- | ---: | ---: | --- | ---: | ---: | ---: |")
    failed = []
    for name in chosen:
        print(f"| **{name}** | | | | | | |", flush=True)
        try:
            for row in JOBS[name]():
                show(row)
        except Exception:
            traceback.print_exc()
            failed.append(name)
    if failed:
        sys.exit("These jobs failed: " + ", ".join(failed))


if __name__ == "__main__":
    main()
