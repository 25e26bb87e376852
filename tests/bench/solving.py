"""Measures `solve` on the steam model and on folded maps, and `jacobian_bounds` on networks.

docs/solving.md and docs/inside.md give the results. The steam part needs the target bench_solve.
"""

import argparse
import contextlib
import io
import runpy
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from markdown_table import print_header, print_row
from scipy.optimize import least_squares
from timing import cores, with_cpu_seconds

import uat

ROOT = Path(__file__).parents[2]


def steam(program, model, folder, points=10_000):
    """The targets are the equation of state's densities, which the model may not quite reach."""
    example = runpy.run_path(ROOT / "docs/examples/steam/make_model.py")
    if model is None:
        with contextlib.redirect_stdout(io.StringIO()):
            example["main"](model := folder / "steam.safetensors")
    net, rng = uat.load(model), np.random.default_rng(1)
    x = rng.uniform(*net.domain, (points, 2))
    start = x * np.c_[rng.choice([0.95, 1.05], points), np.ones(points)]
    columns = "Densities", "Method", "Failures", "ns a row", "Over a Jacobian's"
    print_header(f"Pressure from density and enthalpy, at {points:,} points", *columns)
    for source, density in ("The model's", net(x)), ("CoolProp's", example["properties"](x)):
        np.c_[density[:, 1], start].tofile(rows := folder / "rows")
        times = np.loadtxt(io.BytesIO(subprocess.check_output([program, model, rows])))
        methods = "uat_jacobian", "uat_solve", "Newton's method alone"
        for method, (time, failures) in zip(methods, times, strict=True):
            print_row(source, method, int(failures), f"{time:,.0f}", f"{time / times[0, 0]:.1f}")


def folded_maps(networks=10, points=100):
    """Random networks whose weights are large enough to fold the box, started at its middle."""
    columns = "Unknowns", "Failures", "µs a row", "Failures of least_squares"
    print_header(f"{networks * points:,} targets within reach", *columns)
    for count in 1, 2, 4, 8:
        failures, seconds, failures_of_peer = 0, 0, 0
        for seed in range(networks):
            net = uat.Network([count, 20, 20, count], "tanh", seed=seed)
            rng = np.random.default_rng(seed)
            net.parameters = 2 * net.parameters + 0.1 * rng.normal(size=net.parameters.size)
            net.domain = -1, 1
            targets, start = net(rng.uniform(-1, 1, (points, count))), np.zeros((1, count))
            (_, solved), time = with_cpu_seconds(
                lambda net=net, rows=(targets, start): net.solve(*rows, return_solved=True)
            )
            failures, seconds = failures + (~solved).sum(), seconds + time
            failures_of_peer += sum(_misses(net, target) for target in targets)
        print_row(count, failures, f"{1e6 * seconds / networks / points:.0f}", failures_of_peer)


def _misses(net, target):
    result = least_squares(
        lambda x: net(x[None])[0] - target,
        np.zeros(len(target)),
        lambda x: net.jacobian(x[None])[0],
        bounds=net.domain,
    )
    return abs(result.fun).max() > 1e-4


def slopes(seeds=5):
    columns = "Network", "Weights", "relative_gap", "Gap over the largest slope", "Seconds"
    print_header(f"Limits on the slopes from -1 to 1: the worst of {seeds} networks", *columns)
    for widths, activation, size, gap in [
        ([3, 20, 20, 1], "tanh", 1, 0.001),
        ([3, 20, 20, 1], "tanh", 1, 0.01),
        ([3, 20, 20, 1], "tanh", 3, 0.01),
        ([3, 20, 20, 1], "relu", 1, 0.01),
        ([8, 64, 64, 1], "tanh", 1, 0.01),
    ]:
        results = []
        for seed in range(seeds):
            net = uat.Network(widths, activation, seed=seed)
            noise = np.random.default_rng(seed).normal(size=net.parameters.size)
            net.parameters = size * net.parameters + 0.05 * noise
            bounds, seconds = with_cpu_seconds(
                lambda net=net, gap=gap: net.jacobian_bounds(-1, 1, relative_gap=gap)
            )
            points = bounds.lowest_point[0], bounds.highest_point[0]
            reached = np.max([abs(np.diag(net.jacobian(it)[:, 0])) for it in points], axis=0)
            results.append((np.max(bounds.gap / reached), seconds))
        share, seconds = np.max(results, axis=0)
        name = f"{'-'.join(map(str, widths))} {activation}"
        print_row(name, f"{size} times the usual", gap, f"{share:.2%}", f"{seconds:.2f}")


def main():
    parts = ["steam", "maps", "slopes"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--program", default=ROOT / "build/release/tests/bench/bench_solve")
    parser.add_argument("--model", help="a saved steam model, to spare making one")
    arguments = parser.parse_args()
    chosen = [arguments.only] if arguments.only else parts
    with cores(1), tempfile.TemporaryDirectory() as folder:
        if "steam" in chosen:
            steam(arguments.program, arguments.model, Path(folder))
        if "maps" in chosen:
            folded_maps()
        if "slopes" in chosen:
            slopes()


if __name__ == "__main__":
    main()
