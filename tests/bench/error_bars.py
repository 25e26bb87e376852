"""How well error bars hold: on seven measured tables, and beside a Gaussian process.

The tables and their splits are those of seven_tables.py. The functions are sampled on Latin
hypercubes, and both methods are tested on 2,000 uniform points.
"""

import argparse
import warnings

import numpy as np
from accuracy.any_form import PISTON_BOX, piston
from markdown_table import print_header, print_row
from problems import BOREHOLE_BOX, borehole_flow, ishigami
from scipy.stats import norm, qmc
from seven_tables import TABLES, load
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from splits import splits_of

import uat

FUNCTIONS = {
    "piston": (piston, PISTON_BOX),
    "ishigami": (ishigami, [(-np.pi, np.pi)] * 3),
    "borehole": (borehole_flow, BOREHOLE_BOX),
}


def coverage(low, high, y):
    return np.mean((low.ravel() <= y) & (y <= high.ravel()))


def interval_score(low, high, y, level):
    """The width, plus a price on each miss (Gneiting and Raftery, 2007). Lower is better."""
    low, high = low.ravel(), high.ravel()
    return np.mean(
        high - low + 2 / (1 - level) * (np.maximum(low - y, 0) + np.maximum(y - high, 0))
    )


def on_tables(names, splits):
    print_header("Coverage", "Table", "50% interval", "90% interval", "Log-likelihood", "RMSE")
    for name in names:
        (x, y), figures = load(name), []
        for train, test in splits_of(len(x), splits):
            net = uat.fit(x[train], y[train], progress=False)
            errors = y[test] - net(x[test]).ravel()
            held = [coverage(*net.interval(x[test], level), y[test]) for level in (0.5, 0.9)]
            likelihood = norm.logpdf(errors, scale=net.std(x[test]).ravel()).mean()
            figures.append([*held, likelihood, np.sqrt(np.mean(errors**2))])
        half, most, likelihood, rmse = np.mean(figures, axis=0)
        print_row(name, f"{half:.1%}", f"{most:.1%}", f"{likelihood:.2f}", f"{rmse:.4g}")


def beside_gaussian_process(function, box, points, seed):
    """Each method's coverage at 95%, and the logarithm of uat's interval score over the other's."""
    lower, upper = np.transpose(box)
    unit = qmc.LatinHypercube(len(box), seed=seed).random(points)
    unit_test = np.random.default_rng(seed).random((2000, len(box)))
    x, test = (qmc.scale(it, lower, upper) for it in (unit, unit_test))
    y, truth = function(x), function(test)
    kernel = kernels.ConstantKernel() * kernels.RBF(np.ones(len(box)))
    process = GaussianProcessRegressor(
        kernel, normalize_y=True, n_restarts_optimizer=2, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        mean, deviation = process.fit(unit, y).predict(unit_test, return_std=True)
    theirs = mean - 1.96 * deviation, mean + 1.96 * deviation
    ours = uat.fit(x, y, progress=False).interval(test, 0.95)
    ratio = interval_score(*ours, truth, 0.95) / interval_score(*theirs, truth, 0.95)
    return coverage(*ours, truth), coverage(*theirs, truth), np.log(ratio)


def on_functions(designs):
    print_header("Coverage at 95%", "Function", "Points", "uat", "Process", "Ratio of scores")
    for name, problem in FUNCTIONS.items():
        for points in 100, 200:
            runs = [beside_gaussian_process(*problem, points, seed) for seed in range(designs)]
            ours, theirs, ratio = np.mean(runs, axis=0)
            print_row(name, points, f"{ours:.1%}", f"{theirs:.1%}", f"{np.exp(ratio):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["tables", "functions"])
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    parser.add_argument("--repeats", type=int, default=5, help="splits, or designs")
    settings = parser.parse_args()
    if settings.part == "tables":
        on_tables(settings.tables, settings.repeats)
    else:
        on_functions(settings.repeats)


if __name__ == "__main__":
    main()
