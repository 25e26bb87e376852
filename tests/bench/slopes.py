"""Approximation with a goal on the slopes, against exact derivatives, and with a shape."""

import argparse
import time
from dataclasses import replace

import numpy as np
from accuracy.measure import best_network
from markdown_table import print_header, print_row
from other_fields import OTHER_FIELDS, black_scholes, kepler
from problems import STANDARD, Problem
from scipy import special


class Orbit(Problem):
    def jacobians(self, x):
        angle = self.function(x)
        return np.c_[np.ones(len(x)), np.sin(angle)][:, None] / (
            1 - x[:, 1] * np.cos(angle)
        ).reshape(-1, 1, 1)


class Differenced(Problem):
    """For a function that takes no complex step. The slopes are good to about 1e-11."""

    def jacobians(self, x):
        def slope(step):
            near, far = (self.function(x + k * step) - self.function(x - k * step) for k in (1, 2))
            return (8 * near - far) / (12 * step.max())

        return np.stack([slope(step) for step in 1e-4 * np.eye(x.shape[1])], -1)[:, None]


def reaction(x):
    """A rate that saturates, from the concentration, the temperature and an inhibitor."""
    concentration, temperature, inhibitor = x.T
    return concentration**1.5 * np.exp(-2 / temperature) / (1 + inhibitor * concentration)


def rings(x):
    radius = np.sqrt((x[:, 0] + 1.5) ** 2 + (x[:, 1] + 0.3) ** 2)
    return np.sin(12 * radius) * np.cos(5 * x[:, 1])


ANY = {"form": "any"}
ORBIT_BOX = OTHER_FIELDS["kepler"].sides
OPTION_BOX = [(0.6, 1.4), (0.1, 0.6), (0.1, 2), (0, 0.08)]

# Each with its goal on the slopes. The goal on the values is loose.
SLOPES = {
    "runge": (replace(STANDARD["runge"], tolerance=1e-3), 1e-8),
    "otl_circuit": (replace(STANDARD["otl_circuit"], tolerance=1e-3), 2e-3),
    "franke": (Differenced(STANDARD["franke"].function, [(0, 1)] * 2, 1e-3, ANY), 1e-7),
    "kepler": (Orbit(kepler, ORBIT_BOX, 1e-3, ANY), 1e-7),
    "rings": (Problem(rings, [(-1, 1)] * 2, 1e-3, ANY), 1e-7),
    "reaction": (Problem(reaction, [(0.01, 10), (0.3, 3), (0, 1)], 1e-3, ANY), 1e-5),
    "black_scholes": (Problem(black_scholes, OPTION_BOX, 1e-3, ANY), 1e-4),
}

SHAPES = {
    "erf": Problem(lambda x: special.erf(x[:, 0]), [(-3, 3)], 1e-10, {"increasing": True}),
    "cosh": Problem(lambda x: np.cosh(x[:, 0]), [(-2, 3)], 1e-9, {"convex": True}),
    "kepler": Problem(kepler, ORBIT_BOX, 1e-3, {"increasing": True}),
    "black_scholes": Problem(black_scholes, OPTION_BOX, 1e-3, {"increasing": [0], "convex": [0]}),
    "borehole": replace(
        STANDARD["borehole"], tolerance=0.3, options={"increasing": [0, 3, 7], "decreasing": [5, 6]}
    ),
}


def timed_search(problem, seed):
    start = time.process_time()
    net = best_network(problem, seed=seed, threads=1)
    report = net.report
    return (
        net,
        [f"{report.evaluations:,}", f"{report.parameter_count:,}"],
        time.process_time() - start,
    )


def slopes(names, seed):
    print_header(
        "The largest error in a slope on 100,000 other points",
        *["Function", "Inputs", "Goal", "Checked by", "Error", "Reported"],
        *["Evaluations", "Parameters", "Seconds"],
    )
    for name in (name for name in SLOPES if not names or name in names):
        problem, goal = SLOPES[name]
        x = problem.probes(100_000)
        exact = problem.jacobians(x)
        for jacobians in False, True:
            options = problem.options | {"slope_tolerance": goal, "jacobians": jacobians}
            net, sizes, seconds = timed_search(replace(problem, options=options), seed)
            print_row(
                *[name, x.shape[1], f"{goal:g}", "Jacobians" if jacobians else "differences"],
                *[f"{abs(net.jacobian(x) - exact).max():.1e}", f"{net.report.max_slope_error:.1e}"],
                *[*sizes, f"{seconds:.1f}"],
            )


def shapes(names, seed):
    print_header(
        "The largest error of a model with a guaranteed shape on 100,000 other points",
        *["Function", "Inputs", "Goal", "Error", "Evaluations", "Parameters", "Seconds"],
    )
    for name in (name for name in SHAPES if not names or name in names):
        problem = SHAPES[name]
        x = problem.probes(100_000)
        net, sizes, seconds = timed_search(problem, seed)
        error = abs(net(x)[:, 0] - problem.function(x)).max()
        print_row(
            name, x.shape[1], f"{problem.tolerance:g}", f"{error:.1e}", *sizes, f"{seconds:.1f}"
        )


def main():
    sections = {"slopes": slopes, "shapes": shapes}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", choices=sections)
    parser.add_argument("--function", choices=SLOPES | SHAPES, dest="functions", action="append")
    parser.add_argument("--seed", type=int, default=0)
    settings = parser.parse_args()
    sections[settings.section](settings.functions, settings.seed)


if __name__ == "__main__":
    main()
