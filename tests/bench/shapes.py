"""What a guaranteed shape costs a fit, on tables in UAT_DATA_DIR and on formulas.

Each split trains on four fifths of the rows, on one thread. The peer is scikit-learn's
HistGradientBoostingRegressor with the same monotone constraints.
"""

import argparse
import time
from typing import NamedTuple

import numpy as np
from accuracy.real_tables import read
from markdown_table import print_header, print_row
from other_fields import black_scholes
from seven_tables import load
from sklearn.ensemble import HistGradientBoostingRegressor
from splits import rmse, splits_of

import uat


class Case(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    shape: dict[str, list[int]]
    splits: int = 2


def engine():
    rows = read("simulations/b777.csv")
    return Case(rows[:, :3], rows[:, 3], {"increasing": [2]}, 3)


def sampled(function, box, rows, shape, noise=0.0):
    random = np.random.default_rng(0)
    x = random.uniform(*np.transpose(box), (rows, len(box)))
    return Case(
        x, np.ravel(function(x)) + noise * random.normal(size=rows), shape, 10 if noise else 1
    )


def dose_response(x):
    return (1 + x[:, 1] ** 2) / (1 + np.exp(-12 * (x[:, 0] - 0.5 - 0.2 * np.sin(3 * x[:, 1]))))


def bowl(x):
    return np.log(np.exp(2 * x[:, 0]) + np.exp(x[:, 1] - x[:, 0])) + (x[:, 1] - x[:, 2] ** 2) ** 2


OPTION_BOX = [(0.7, 1.3), (0.1, 0.6), (0.1, 2), (0, 0.08)]
CASES = {
    "mpg": lambda: Case(*load("mpg"), {"decreasing": [1, 2, 3]}, 10),
    "b777": engine,
    "concrete": lambda: Case(*load("concrete"), {"increasing": [0, 7], "decreasing": [3]}),
    "power-plant": lambda: Case(*load("power-plant"), {"decreasing": [0]}),
    "yacht": lambda: Case(*load("yacht"), {"increasing": [5], "convex": [5]}),
    "abalone": lambda: Case(*load("abalone"), {"increasing": [9], "decreasing": [7]}),
    "s_curve": lambda: sampled(dose_response, [(0, 1), (-1, 1)], 1000, {"increasing": [0]}),
    "noisy_s_curve": lambda: sampled(
        dose_response, [(0, 1), (-1, 1)], 200, {"increasing": [0]}, noise=0.1
    ),
    "bowl": lambda: sampled(bowl, [(-1, 1)] * 3, 1000, {"convex": [0, 1]}),
    "option": lambda: sampled(black_scholes, OPTION_BOX, 2000, {"increasing": [0], "convex": [0]}),
}


def boosted(x, y, shape):
    signs = np.zeros(x.shape[1], int)
    signs[shape.get("increasing", [])] = 1
    signs[shape.get("decreasing", [])] = -1
    return HistGradientBoostingRegressor(monotonic_cst=signs, random_state=0).fit(x, y).predict


def measure(case, splits):
    """For the free fit, the shaped one and the peer: the mean RMSE, and the mean CPU seconds."""
    figures, warned = [], 0
    fits = (
        lambda x, y: uat.fit(x, y, threads=1, progress=False),
        lambda x, y: uat.fit(x, y, threads=1, progress=False, **case.shape),
        lambda x, y: boosted(x, y, case.shape),
    )
    for train, test in splits_of(len(case.x), splits):
        for fit in fits:
            start = time.process_time()
            model = fit(case.x[train], case.y[train])
            seconds = time.process_time() - start
            figures.append((rmse(model(case.x[test]), case.y[test]), seconds))
            if isinstance(model, uat.Network):
                warned += any("shape" in warning for warning in model.report.warnings)
    return *np.reshape(figures, (splits, len(fits), 2)).mean(axis=0).T, warned


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--splits", type=int, help="by default each case has its own number")
    settings = parser.parse_args()
    columns = "Case", "Free", "Shaped", "Trees", "CPU seconds, free and shaped", "Splits warned"
    print_header("Test RMSE", *columns)
    for name in settings.cases:
        case = CASES[name]()
        splits = settings.splits or case.splits
        errors, seconds, warned = measure(case, splits)
        cells = [name, *(f"{error:.4g}" for error in errors), f"{seconds[0]:.1f}, {seconds[1]:.1f}"]
        print_row(*cells, f"{warned} of {splits}")


if __name__ == "__main__":
    main()
