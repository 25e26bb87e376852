"""Fits of a large, memory-mapped table: by its rows, on MPI ranks, and beside PyTorch's Adam."""

import argparse
import itertools
import json
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from markdown_table import print_header, print_row
from problems import BOREHOLE_BOX, borehole_flow
from timing import CPUS

HERE = Path(__file__).resolve().parent
LAUNCHER = runpy.run_path(str(HERE.parent / "mpi" / "python_ranks.py"))
TEST_ROWS = 20_000
ROWS_AT_ONCE = 100_000
EFFORTS = [0.25, 0.5, 1, 2, 4, 8]
TORCH_BATCHES = [256, 1024]
TORCH_RATES = [0.003, 0.01]


def write_table(path, rows, dtype, seed):
    random, (lower, upper) = np.random.default_rng(seed), np.transpose(BOREHOLE_BOX)
    table = np.lib.format.open_memmap(path, "w+", dtype, (rows, len(lower) + 1))
    for first in range(0, rows, ROWS_AT_ONCE):
        block = table[first : first + ROWS_AT_ONCE]
        block[:, :-1] = random.uniform(lower, upper, (len(block), len(lower)))
        block[:, -1] = borehole_flow(block[:, :-1].astype(float))
    table.flush()


def parsed(process):
    if process.returncode != 0:
        sys.exit(process.stdout + process.stderr)
    return json.loads(process.stdout)


def run(python, script, **job):
    command = [python, HERE / script, json.dumps(job)]
    return parsed(subprocess.run(command, capture_output=True, text=True))


def fit(settings, rows, **options):
    return run(sys.executable, "large_fit.py", folder=settings.folder, rows=rows, options=options)


def fit_on_ranks(settings, count, rows, **options):
    if obstacle := LAUNCHER["obstacle"]():
        sys.exit(obstacle)
    job = {"folder": settings.folder, "rows": rows, "options": options, "on_ranks": True}
    return parsed(LAUNCHER["run"](count, HERE / "large_fit.py", json.dumps(job), seconds=3600))


def print_line(*cells):
    print_row(*(f"{cell:.3g}" if isinstance(cell, float) else cell for cell in cells))


def by_rows(settings):
    print_header(
        f"The default fit in {settings.dtype}, effort {settings.effort:g}, {len(CPUS)} threads",
        *["Rows", "Seconds", "Times the last", "Peak MB", "Bytes a row", "Test RMSE", "Chose"],
    )
    last = None
    for rows in (settings.rows // 10, settings.rows, settings.rows * 10):
        result = fit(settings, rows, effort=settings.effort)
        seconds, peak = result["seconds"], result["peak"]
        growth = seconds / last if last else ""
        memory = peak / 1e6, peak / rows
        print_line(f"{rows:,}", seconds, growth, *memory, result["rmse"], result["optimizer"])
        last = seconds


def by_ranks(settings):
    print_header(
        f"{settings.rows:,} rows, one thread a rank",
        *["Fit", "1 rank, s", "2 ranks, s", "Speed-up", "Test RMSE, 1 rank", "2 ranks"],
    )
    for options in (
        {"effort": settings.effort},
        {"optimizer": "lm", "hidden": [16, 16], "iterations": 3},
        {"optimizer": "lbfgs", "hidden": settings.hidden, "iterations": 10},
        {"optimizer": "adamw", "hidden": settings.hidden, "iterations": 5},
        {"optimizer": "adamw", "hidden": settings.hidden, "iterations": 5, "batch_size": 8192},
    ):
        one, two = (fit_on_ranks(settings, count, settings.rows, **options) for count in (1, 2))
        label = ", ".join(f"{name}={value}" for name, value in options.items())
        speed_up = one["seconds"] / two["seconds"]
        print_line(label, one["seconds"], two["seconds"], speed_up, one["rmse"], two["rmse"])


def beside_torch(settings):
    """The goal is the least error of PyTorch's runs. uat's effort doubles until it gets there."""
    if not (python := os.environ.get("UAT_TORCH_PYTHON")):
        print("\ntorch: skipped, as UAT_TORCH_PYTHON is not set")
        return
    print_header(
        f"{settings.rows:,} rows in {settings.dtype}, tanh layers {settings.hidden}",
        *["Run", "Threads", "Seconds", "Test RMSE", "Time over PyTorch's best"],
    )
    job = {name: getattr(settings, name) for name in ("folder", "rows", "hidden", "epochs")}
    runs = []
    # Small batches can be faster on one thread, so PyTorch may leave cores idle.
    for batch, rate, threads in itertools.product(TORCH_BATCHES, TORCH_RATES, {1, len(CPUS)}):
        result = run(
            python, "large_torch.py", **job, threads=threads, batch_size=batch, learning_rate=rate
        )
        runs.append({**result, "recipe": (batch, rate)})
        label = f"PyTorch {result['version']}, {settings.epochs} epochs, batch {batch}, rate {rate}"
        print_line(label, threads, result["seconds"], result["rmse"], "")
    best = min(runs, key=lambda result: result["rmse"])
    seconds = min(result["seconds"] for result in runs if result["recipe"] == best["recipe"])
    layers = {"hidden": settings.hidden, "activation": "tanh"}
    for optimizer in ("adamw", "auto"):
        for effort in EFFORTS:
            result = fit(settings, settings.rows, optimizer=optimizer, effort=effort, **layers)
            reached = result["rmse"] <= best["rmse"]
            ratio = result["seconds"] / seconds if reached else "not reached"
            label = f"uat, {optimizer}, effort {effort}"
            print_line(label, len(CPUS), result["seconds"], result["rmse"], ratio)
            if reached:
                break


def traffic(settings):
    """The difference between a longer and a shorter run, over their difference in steps."""
    print_header(
        "What one of two ranks hands to MPI_Allreduce, for each step",
        *["Optimiser", "Hidden", "Parameters", "Rows", "Collectives", "Bytes"],
    )
    for optimizer, hidden in (("lm", [16, 16]), ("lbfgs", [64, 64]), ("adamw", [64, 64])):
        for rows in (1000, 10_000):
            options = {"optimizer": optimizer, "hidden": hidden}
            steps_in_iteration = 1
            if optimizer == "adamw":
                options["batch_size"], steps_in_iteration = 500, rows // 500
            short, long = (
                fit_on_ranks(settings, 2, rows, iterations=n, **options) for n in (1, 21)
            )
            steps = (long["iterations"] - short["iterations"]) * steps_in_iteration
            collectives, sent = (
                (long[key] - short[key]) / steps for key in ("collectives", "bytes")
            )
            sizes = [f"{size:,.0f}" for size in (long["parameters"], rows)]
            print_line(optimizer, hidden, *sizes, collectives, f"{sent:,.0f}")


SECTIONS = {"rows": by_rows, "ranks": by_ranks, "torch": beside_torch, "traffic": traffic}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all by default")
    parser.add_argument(
        "--rows", type=int, default=10**6, help="`rows` also takes a tenth and ten times as many"
    )
    parser.add_argument("--dtype", choices=["float32", "float64"], default="float32")
    parser.add_argument("--effort", type=float, default=1.0, help="of the default fit")
    parser.add_argument("--hidden", type=int, nargs="+", default=[64, 64])
    parser.add_argument("--epochs", type=int, default=10, help="of PyTorch")
    settings = parser.parse_args()
    sections = settings.sections or list(SECTIONS)
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"no section {min(unknown)!r}; choose from {', '.join(SECTIONS)}")
    with tempfile.TemporaryDirectory() as settings.folder:
        Path(settings.folder).chmod(0o755)  # the ranks may run as another user
        rows = max(10_000, settings.rows * (10 if "rows" in sections else 1))
        write_table(Path(settings.folder, "training.npy"), rows, settings.dtype, seed=0)
        write_table(Path(settings.folder, "test.npy"), TEST_ROWS, settings.dtype, seed=1)
        for name in sections:
            SECTIONS[name](settings)


if __name__ == "__main__":
    main()
