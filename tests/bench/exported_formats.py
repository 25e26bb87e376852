"""Compares a model's Octave and CasADi forms with the library, at random points of its domain.

python tests/bench/exported_formats.py MODEL
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import casadi
import numpy as np
import scipy.io
from markdown_table import print_header, print_row

import uat

POINTS, SINGLE_CALLS = 10_000, 200

SCRIPT = f"""
load x.mat
[y, jacobian] = model(x);
start = cputime(); model(x); batch = cputime() - start;
start = cputime(); for k = 1:{SINGLE_CALLS}, model(x(k, :)); end; singly = cputime() - start;
save -v6 y.mat y jacobian batch singly
"""


def seconds(call):
    start = time.process_time()
    call()
    return time.process_time() - start


def times(function, x):
    """For the whole batch, and for the first points one by one."""
    return seconds(lambda: function(x)), seconds(lambda: list(map(function, x[:SINGLE_CALLS])))


def in_octave(net, x):
    with tempfile.TemporaryDirectory() as folder:
        net.to_matlab(Path(folder, "model.m"))
        scipy.io.savemat(Path(folder, "x.mat"), {"x": x})
        subprocess.run(["octave-cli", "--norc", "--no-history", "--eval", SCRIPT], cwd=folder)
        saved = scipy.io.loadmat(Path(folder, "y.mat"))
    return saved["y"], saved["jacobian"], saved["batch"].item(), saved["singly"].item()


def in_casadi(net, x):
    function, point = net.to_casadi(), casadi.MX.sym("x", net.input_count)
    slopes = casadi.Function("slopes", [point], [casadi.jacobian(function(point), point).T[:]])
    return function(x.T).full().T, slopes(x.T).full().T, *times(lambda it: function(it.T), x)


def main(path):
    net = uat.load(path)
    net.configure(threads=1)
    x = np.random.default_rng(0).uniform(*net.domain, (POINTS, net.input_count))
    exact = net.value_and_jacobian(x)
    rows = {
        "Octave": in_octave(net, x),
        "CasADi": in_casadi(net, x),
        "The library, with x moved by one rounding": (
            *net.value_and_jacobian(np.nextafter(x, np.inf)),
            *times(net, x),
        ),
    }
    errors = ["Values", "Each value, relative", "Jacobians", "Points over 1e-12, relative"]
    print_header(net, "", *errors, "µs a row in a batch", "µs for one row")
    for name, (y, jacobian, batch, singly) in rows.items():
        values, slopes = (
            np.nanmax(abs(ours.reshape(theirs.shape) - theirs) / np.nanmax(abs(theirs), axis=0))
            for ours, theirs in zip((y, jacobian), exact, strict=True)
        )
        relative = abs(y / exact[0] - 1)
        figures = (f"{error:.1e}" for error in (values, np.nanmax(relative), slopes))
        speeds = f"{1e6 * batch / POINTS:.1f}", f"{1e6 * singly / SINGLE_CALLS:,.0f}"
        print_row(name, *figures, (relative > 1e-12).any(axis=1).sum(), *speeds)


if __name__ == "__main__":
    main(sys.argv[1])
