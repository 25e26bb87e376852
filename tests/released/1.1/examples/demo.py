"""Shows what uat is for: a function to ten digits, and a real table with error bars.

Given a table of your own, it fits that instead, and measures the model on rows that it never saw.
"""

import argparse
import csv
import importlib.util
import io
import json
import math
import shlex
import subprocess
import sys
import tempfile
import timeit
import unicodedata
from pathlib import Path

import numpy as np

import uat

Columns = dict[str, np.ndarray]  # numbers, with NaN for a gap, or labels, with "" for a gap

PARTS = 5  # a fit sees all the rows but one part in this many
MIN_ROWS = 10  # leaves two or more to hold out
LEVEL = 0.9
STRAIGHT_LINE = {"hidden": [1], "activation": "identity", "optimizer": "lm"}


def show(label: str, text: str) -> None:
    print(f"  {label:<16}{text}", flush=True)


# ---- A function ----


def electron_density(x: np.ndarray) -> np.ndarray:
    """The relativistic Fermi-Dirac integral of order 1/2, by the trapezoidal rule in sqrt(energy).

    It gives the density of the electrons in a star, from their degeneracy and temperature.
    """
    degeneracy, temperature = x[:, :1], x[:, 1:]
    step = 0.1
    energy = np.arange(0, 8, step) ** 2
    states = 2 * energy * np.sqrt(1 + temperature * energy / 2)
    return step * np.sum(states / (1 + np.exp(energy - degeneracy)), axis=1)


def show_function(timer: Path | None, folder: Path) -> None:
    print("A function: the density of electrons in a star, which is an integral with two inputs")
    lower, upper = [-2, 0], [4, 1]
    net = uat.approximate(electron_density, lower, upper, relative=1e-10, form="any")
    model = folder / "electrons.safetensors"
    net.save(model)
    show("Model", f"{model.stat().st_size / 1e3:.0f} kB, made in {net.report.seconds:.1f} s")

    x = np.random.default_rng(0).uniform(lower, upper, (100_000, 2))
    error = np.abs(net(x)[:, 0] / electron_density(x) - 1).max()
    show("Largest error", f"{error:.1e} of the value, on {len(x):,} new points")

    row, calls = x[0], 2000
    seconds = min(timeit.repeat(lambda: net(row), number=calls, repeat=5)) / calls
    times = f"{seconds * 1e9:,.0f} ns from Python"
    if timer:
        times = f"{float(subprocess.check_output([timer, model])):,.0f} ns from C, {times}"
    show("One call", f"{times} (one point at a time, in double)")


# ---- A table ----


def rows_of(x: Columns, rows: np.ndarray) -> Columns:
    return {name: column[rows] for name, column in x.items()}


def has_gaps(column: np.ndarray) -> bool:
    return np.isnan(column).any() if column.dtype == float else "" in column


def fit(x: Columns, y: np.ndarray, rows: np.ndarray, **options: object) -> uat.Network:
    labelled = [name for name, column in x.items() if column.dtype != float]
    gaps = [name for name, column in x.items() if has_gaps(column)]
    return uat.fit(rows_of(x, rows), y[rows], categories=labelled, missing=gaps, **options)


def predict(net: uat.Network, x: Columns, rows: np.ndarray) -> np.ndarray:
    """For each row its value and its interval, which is NaN if the fit had too few rows for one."""
    values = net(rows_of(x, rows))
    try:
        return np.hstack([values, *net.interval(rows_of(x, rows), LEVEL)])
    except ValueError:
        return values * [1, np.nan, np.nan]


def show_held_out(x: Columns, y: np.ndarray, parts: int, effort: float) -> uat.Network:
    """Holds out each of the first `parts` parts of the rows in turn. Returns the last network."""
    order = np.random.default_rng(0).permutation(len(y))
    results = []
    for held_out in np.array_split(order, PARTS)[:parts]:
        fitted = np.setdiff1d(order, held_out)
        net, line = fit(x, y, fitted, effort=effort), fit(x, y, fitted, **STRAIGHT_LINE)
        for name, labels in net.categories.items():  # a model refuses a label that it never saw
            held_out = held_out[np.isin(x[name][held_out], [*labels, ""])]
        rivals = line(rows_of(x, held_out)), np.full(len(held_out), y[fitted].mean())
        results.append(np.column_stack([y[held_out], predict(net, x, held_out), *rivals]))

    truth, by_net, low, high, by_line, by_mean = np.concatenate(results).T
    if not len(truth):
        raise ValueError("each held-out row has a label that no other row has")
    net_rmse, line_rmse, mean_rmse = (
        math.hypot(*(guess - truth)) / math.sqrt(len(truth)) for guess in (by_net, by_line, by_mean)
    )
    others = f"a straight line: {line_rmse:.3g}; guessing the mean: {mean_rmse:.3g}"
    show("Held-out RMSE", f"{net_rmse:.3g} ({others})")
    if np.isnan(low).any():
        show("Error bars", "none, as there are too few distinct rows")
        return net
    inside = np.count_nonzero((low <= truth) & (truth <= high))
    share = f"{inside:,} of {len(truth):,} held-out rows ({inside / len(truth):.0%})"
    show("Error bars", f"the {LEVEL:.0%} intervals hold {share}")
    width = (high[0] - low[0]) / 2
    show("For example", f"predicted {by_net[0]:.4g} +/- {width:.2g}; the table has {truth[0]:.4g}")
    return net


def read_cars() -> tuple[Columns, np.ndarray]:
    """The table of Donoho and Ramos (1982), from StatLib, as the package vega_datasets has it."""
    package = importlib.util.find_spec("vega_datasets")  # importing it would need pandas
    if package is None:
        sys.exit("The demo's table needs: pip install --no-deps vega_datasets")
    text = Path(package.origin).with_name("_data").joinpath("cars.json").read_text()
    cars = [car for car in json.loads(text) if car["Miles_per_Gallon"] is not None]
    numbers = "Cylinders", "Displacement", "Horsepower", "Weight_in_lbs", "Acceleration"
    x = {name: np.array([car[name] for car in cars], float) for name in numbers}
    x["Year"] = np.array([car["Year"][:4] for car in cars], float)
    x["Origin"] = np.array([car["Origin"] for car in cars])
    return x, np.array([car["Miles_per_Gallon"] for car in cars], float)


def show_cars() -> None:
    x, y = read_cars()
    print(f"\nA table: the miles per gallon of {len(y)} cars (Donoho and Ramos, 1982)")
    show("Inputs", "weight, power (with gaps), origin (a category) and four more")
    show("Held out", f"each row in turn, in {PARTS} quick fits")
    show_held_out(x, y, parts=PARTS, effort=0.2)


# ---- A table of your own ----


def command(*arguments: object) -> subprocess.CompletedProcess[str]:
    words = [sys.executable, "-X", "utf8", "-m", "uat", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, encoding="utf-8")


def as_number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:  # the command has refused all else, so this is a word for a gap
        return math.nan


def column_names(header: list[str]) -> list[str]:
    """As `uat fit` names empty and repeated headings, and without a spreadsheet's apostrophe."""
    names = [it.removeprefix("'") or f"column {at + 1}" for at, it in enumerate(header)]
    return [
        f"{name} [{names[: at + 1].count(name)}]" if names.count(name) > 1 else name
        for at, name in enumerate(names)
    ]


def read_table(path: Path, folder: Path) -> tuple[Columns, np.ndarray, list[str]]:
    """The inputs, the target, and the flags that `uat fit` needs for this table.

    The command reads tables as people save them. So `uat fit` chooses the columns, untrained, and
    `uat predict` prints the table as plain CSV. In your own program, use pandas or NumPy.
    """
    model = folder / "columns.safetensors"
    untrained = "--hidden", 1, "--optimizer", "sgd", "--iterations", 0
    # The second try leaves out text that cannot be a category, such as thousands of dates.
    for flags in (["--categories", "--missing"], ["--missing"]):
        result = command("fit", *flags, *untrained, "-o", model, "--", path)
        if result.returncode == 0:
            print(result.stderr, end="", file=sys.stderr)
            result = command("predict", "--", model, path)
            break
    if result.returncode != 0:
        advice = " (the demo takes no flags; `uat fit` does)" if " --" in result.stderr else ""
        sys.exit(result.stderr.strip() + advice)

    net = uat.load(model)
    header, *rows = csv.reader(io.StringIO(result.stdout))
    cells = dict(zip(column_names(header), zip(*rows, strict=True), strict=True))

    def column(name: str) -> np.ndarray:
        texts = cells[name.removeprefix("'")]
        if name in net.categories:
            return np.array([" ".join(unicodedata.normalize("NFC", it).split()) for it in texts])
        return np.array(list(map(as_number, texts)))

    x, y = {name: column(name) for name in net.input_names}, column(net.output_names[0])
    has_target = ~np.isnan(y)
    if has_target.sum() != net.report.rows:
        raise ValueError("the demo cannot read the last column; try `uat fit`")
    if net.report.rows < MIN_ROWS:
        raise ValueError(f"the demo needs at least {MIN_ROWS} rows, and found {net.report.rows}")
    print(f"{path}: {net.report.rows:,} rows, of which a fifth are held out from the fit")
    show("Inputs", ", ".join(map(repr, x)))
    show("Target", repr(net.output_names[0]))
    return rows_of(x, has_target), y[has_target], flags


def show_table(path: Path, folder: Path) -> None:
    try:
        x, y, flags = read_table(path, folder)
        net = show_held_out(x, y, parts=1, effort=1)
    except ValueError as error:
        sys.exit(f"{path}: {error}")
    for warning in net.report.warnings:
        show("Warning", warning)
    print("\nNext")
    show("Install", "pip install .")
    show("Keep a model", shlex.join(["uat", "fit", str(path), *flags, "-o", "model.safetensors"]))
    show("The guide", "docs/start.md takes a table to an FMU, and a model to C")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", nargs="?", type=Path, help="a table, with the target last")
    parser.add_argument("--timer", type=Path, help="the program built from demo/time_call.c")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.csv:
            show_table(arguments.csv, Path(folder))
            return
        show_function(arguments.timer, Path(folder))
        show_cars()
    print("\nNext")
    show("Your table", "make demo CSV=table.csv, with the target in the last column")
    show("The guide", "docs/start.md takes a function to Fortran, and a table to an FMU")


if __name__ == "__main__":
    main()
