"""Times `uat predict` beside pyarrow, which reads the same table and writes it as CSV.

Each runs as a process of its own on one CPU, with its output thrown away. They take turns, and the
least CPU time of each counts. Times are those of the whole process, Python's start included. That
of pyarrow's two calls alone is given too.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from markdown_table import print_header, print_row

import uat

PYARROW = """
import os, sys, time, pyarrow, pyarrow.csv, pyarrow.parquet
pyarrow.set_cpu_count(1)
path, start = sys.argv[1], time.process_time()
if path.endswith(".csv"):
    table = pyarrow.csv.read_csv(path, pyarrow.csv.ReadOptions(use_threads=False))
else:
    table = pyarrow.parquet.ParquetFile(path).read(use_threads=False)
pyarrow.csv.write_csv(table, os.devnull)
print(time.process_time(), time.process_time() - start, file=sys.stderr)
"""
# getrusage would give the parent's peak, if that was higher.
UAT = """
import re, sys, time
sys.modules.update(dict.fromkeys(sys.argv[1].split()))
from uat._cli import main
assert main(["predict", *sys.argv[2:]]) == 0
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(time.process_time(), int(peak) * 1024, file=sys.stderr)
"""
LABELS = np.array(["steel", "cast iron", "aluminium", "brass", "titanium"])
TRAINING_ROWS = 500


def numbers(rng, rows):
    return dict(zip("abcy", rng.normal(size=(4, rows)), strict=True))


def short_numbers(rng, rows):
    return {name: (100 * values).round(2) for name, values in numbers(rng, rows).items()}


def mixed(rng, rows):
    table = numbers(rng, rows)
    table["a"] = LABELS[rng.integers(len(LABELS), size=rows)]
    table["b"] = pa.array(table["b"], mask=rng.random(rows) < 0.1)
    table["c"] = rng.uniform(0, 360, rows)
    return table


TABLES = {
    "17 digits": (numbers, {}),
    "5 digits": (short_numbers, {}),
    "labels, gaps, angles": (mixed, {"missing": ["b"], "periodic": {"c": 360}}),
}


def measure(script, *arguments):
    """The two figures that the script prints last."""
    result = subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: os.sched_setaffinity(0, [max(os.sched_getaffinity(0))]),
    )
    if result.returncode:
        raise RuntimeError(result.stderr)
    return tuple(map(float, result.stderr.splitlines()[-1].split()))


def compare(title, folder, rows, repeats, with_numpy_alone):
    make, options = TABLES[title]
    table, model = pa.table(make(np.random.default_rng(0), rows)), folder / "model.safetensors"
    head = table.slice(0, TRAINING_ROWS)
    settings = {"hidden": [16], "optimizer": "lm", "iterations": 5, **options}
    uat.fit(head.drop_columns("y"), head.select(["y"]), **settings).save(model)
    for kind, write in ("CSV", pyarrow.csv.write_csv), ("Parquet", pyarrow.parquet.write_table):
        write(table, path := folder / f"table.{kind.lower()}")
        rounds = [(measure(PYARROW, path), measure(UAT, "", model, path)) for _ in range(repeats)]
        (peer, calls), (seconds, peak) = np.min(rounds, axis=0)
        cells = [f"{peer:.2f} ({calls:.2f})", f"{seconds:.2f}"]
        cells += [f"{seconds / peer:.1f} ({seconds / calls:.1f})", f"{peak / 1e6:.0f}", ""]
        if with_numpy_alone and kind == "CSV":
            cells[-1] = f"{measure(UAT, 'pyarrow', model, path)[0]:.1f}"
        print_row(title, kind, *cells)


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--table", choices=TABLES, action="append", help="by default, all")
    parser.add_argument("--numpy-alone", action=argparse.BooleanOptionalAction, default=True)
    arguments = parser.parse_args(argv)
    print_header(
        f"uat predict on {arguments.rows:,} rows of four columns, beside pyarrow {pa.__version__}",
        *("Table", "File", "pyarrow, s (calls alone)", "uat, s", "uat / pyarrow", "uat's peak, MB"),
        "uat without pyarrow, s",
    )
    with tempfile.TemporaryDirectory() as folder:
        for title in arguments.table or TABLES:
            compare(title, Path(folder), arguments.rows, arguments.repeats, arguments.numpy_alone)


if __name__ == "__main__":
    main()
