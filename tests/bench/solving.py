"""Prints the cost and the failures of `solve`, for docs/solving.md.

The steam section runs the program that the target bench_solve builds.
"""

import argparse
import contextlib
import io
import runpy
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from markdown_table import print_header, print_row, two_digits
from scipy.optimize import least_squares
from timing import cores, with_cpu_seconds

import uat

ROOT = Path(__file__).parents[2]
STEAM_POINTS = 10_000
NETWORKS, TARGETS_FOR_NETWORK = 10, 100
# Far above the error at which least_squares stops, so only a wrong minimum counts as its failure.
PEER_TOLERANCE = 1e-4


def steam(program, folder):
    """The targets are the equation of state's densities, which the model may not quite reach."""
    example = runpy.run_path(ROOT / "docs/examples/steam/make_model.py")
    with contextlib.redirect_stdout(io.StringIO()):
        example["main"](model := folder / "steam.safetensors")
    rng = np.random.default_rng(1)
    x = rng.uniform(example["LOWER"], example["UPPER"], (STEAM_POINTS, 2))
    start = x * np.c_[rng.choice([0.95, 1.05], len(x)), np.ones(len(x))]
    np.c_[example["properties"](x)[:, 1], start].tofile(rows := folder / "rows")
    results = np.loadtxt(io.BytesIO(subprocess.check_output([program, model, rows])))

    columns = "Call", "Failures", "ns a row", "Over a Jacobian's time"
    print_header(f"Pressure from density and enthalpy, at {len(x):,} points", *columns)
    calls = "`uat_jacobian`, with the values", "`uat_solve`", "Newton's method alone"
    for call, (time, failures) in zip(calls, results, strict=True):
        print_row(call, int(failures), two_digits(time), two_digits(time / results[0, 0]))


def peer_misses(net, target):
    result = least_squares(
        lambda x: net(x[None])[0] - target,
        np.zeros(len(target)),
        lambda x: net.jacobian(x[None])[0],
        bounds=net.domain,
    )
    return abs(result.fun).max() > PEER_TOLERANCE


def folded_maps():
    """Random networks whose weights are large enough to fold the box, started at its middle."""
    rows = NETWORKS * TARGETS_FOR_NETWORK
    columns = "Unknowns", "Failures", "µs a row", "Failures of `least_squares`"
    print_header(f"{rows:,} targets within reach", *columns)
    for count in 1, 2, 4, 8:
        failures, seconds, failures_of_peer = 0, 0, 0
        for seed in range(NETWORKS):
            net = uat.Network([count, 20, 20, count], "tanh", seed=seed)
            rng = np.random.default_rng(seed)
            net.parameters = 2 * net.parameters + 0.1 * rng.normal(size=net.parameters.size)
            net.domain = -1, 1
            targets = net(rng.uniform(-1, 1, (TARGETS_FOR_NETWORK, count)))
            solve = partial(net.solve, targets, np.zeros((1, count)), return_solved=True)
            (_, solved), time = with_cpu_seconds(solve)
            failures, seconds = failures + (~solved).sum(), seconds + time
            failures_of_peer += sum(peer_misses(net, target) for target in targets)
        print_row(count, failures, two_digits(1e6 * seconds / rows), failures_of_peer)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["steam", "maps"])
    parser.add_argument("--program", default=ROOT / "build/release/tests/bench/bench_solve")
    settings = parser.parse_args()
    print(f"uat {uat.__version__} on {uat.build_info()['simd']}")
    with cores(1), tempfile.TemporaryDirectory() as folder:
        if settings.only != "maps":
            steam(settings.program, Path(folder))
        if settings.only != "steam":
            folded_maps()


if __name__ == "__main__":
    main()
