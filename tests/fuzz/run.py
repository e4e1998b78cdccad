"""Fuzzes each parser with libFuzzer. Inputs, logs and faults are kept in BUILD/fuzz."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import seeds

QUICK_RUNS = 2000
# The text in a parser's source makes its dictionary.
SOURCES = {
    "cache": [],
    "delimited": ["plugins/read/" + name for name in ("cell.c", "l[ae]*.c", "totals.c", "id*.c")],
    "geojson": ["plugins/read/geojson*.c", "plugins/read/shapes.c"],
    "model": ["plugins/read/model*.c", "plugins/model/*.c", "plugins/standardise/*.c"],
    "npy": ["plugins/read/numpy.c"],
    "published": ["tests/fuzz/fuzz_published.c"],
    "record": ["engine/run/record/*.c"],
    "weights": ["plugins/read/links.c"],
    "workbook": ["plugins/read/zip/*.c"],
    "workflow": ["engine/workflow/*.c", "engine/registry/field.c"],
}


def dictionary(target):
    paths = [path for pattern in SOURCES[target] for path in seeds.ROOT.glob(pattern)]
    words = {word for path in paths for word in re.findall(r'"[\w.$-]+"', path.read_text(), re.A)}
    return "\n".join(sorted(word for word in words if len(word) < 30) + ['"1e999"', '"-1"', ""])


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def fuzz(build, target, samples, seconds, scratch):
    """Whether the target ran without a fault, and got some input past its parser."""
    kept, given, words = (
        build / "fuzz" / target,
        scratch / f"{target}.seeds",
        scratch / f"{target}.dict",
    )
    # Only a timed run builds on earlier ones, so that the quick pass is always the same.
    found = kept / "inputs" if seconds else given
    for folder in (kept, given, found):
        folder.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(samples):
        (given / str(number)).write_bytes(sample.encode() if isinstance(sample, str) else sample)
    words.write_text(dictionary(target))
    command = [build / "tests" / f"fuzz_{target}", *dict.fromkeys([found, given])]
    command += [f"-dict={words}", "-timeout=120"]
    command += ["-max_len=32768", "-print_final_stats=1", f"-artifact_prefix={kept}/"]
    stop = scratch / f"{target}.stop"
    command += [f"-stop_file={stop}"] if seconds else ["-seed=1", f"-runs={QUICK_RUNS}"]
    env = os.environ | {"TMPDIR": str(scratch), "G_DEBUG": "fatal-criticals"}
    env |= {"G_SLICE": "always-malloc", "UBSAN_OPTIONS": "print_stacktrace=1"}
    with open(kept / "log", "w") as log:
        process, used = subprocess.Popen(command, env=env, stdout=log, stderr=log), 0
        while process.poll() is None:
            used = cpu_seconds(process)
            if seconds and used > seconds:
                stop.write_text("stop")  # libFuzzer ignores an empty file
            time.sleep(0.2)
    log = (kept / "log").read_text(errors="replace")
    stats = dict(re.findall(r"stat::(\w+): +(\d+)", log))
    if process.returncode or not int(stats.get("accepted", 0)):
        print(f"{target}: failed after {used:.0f} s of CPU\n{log[-6000:]}", flush=True)
        return False
    edges = re.findall(r"cov: (\d+)", log)[-1]
    print(
        f"{target}: {used:.0f} s of CPU, {stats['number_of_executed_units']} runs, "
        f"{stats['accepted']} accepted, {edges} edges",
        flush=True,
    )
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("seconds", type=int, nargs="?", help="of CPU time for each target")
    parser.add_argument("targets", nargs="*", help=", ".join(SOURCES))
    options = parser.parse_args()
    build, targets = options.build.resolve(), options.targets or list(SOURCES)
    if unknown := set(targets) - set(SOURCES):
        parser.error(f"no target {min(unknown)}; there are {', '.join(SOURCES)}")
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(cores) as pool:
        scratch = Path(name)
        samples = seeds.make(build / "bin" / "wardflow", scratch)
        runs = [pool.submit(fuzz, build, t, samples[t], options.seconds, scratch) for t in targets]
        return not all([run.result() for run in runs])


if __name__ == "__main__":
    sys.exit(main())
