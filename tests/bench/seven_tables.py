"""The default fit's error, size and CPU time on the tables of uci/ and mixed/ in UAT_DATA_DIR.

Categories are one-hot columns, and a gap is the median and a flag, so that any release of uat and
CatBoost see the same numbers. Each split trains on four fifths of the rows, on one thread.
"""

import argparse
import time

import numpy as np
from accuracy.real_tables import one_hot, read
from markdown_table import print_header, print_row
from splits import rmse, splits_of

TABLES = ["yacht", "energy", "concrete", "power-plant", "mpg", "abalone", "california"]


def filled(x):
    gaps = np.isnan(x)
    return np.c_[np.where(gaps, np.nanmedian(x, axis=0), x), gaps[:, gaps.any(axis=0)]]


def load(name):
    path = f"mixed/{name}.csv"
    if name == "mpg":
        rows = read(path, usecols=range(7))
        return np.c_[filled(rows[:, 1:]), one_hot(path, 7)], rows[:, 0]
    if name == "abalone":
        rows = read(path, usecols=range(1, 9))
        return np.c_[one_hot(path, 0), rows[:, :-1]], rows[:, -1]
    if name == "california":
        rows = read(path, usecols=range(9))
        return np.c_[filled(rows[:, :-1]), one_hot(path, 9)], rows[:, -1] / 1e5
    rows = read(f"uci/{name}.csv")
    return rows[:, :-1], rows[:, -1]


def fitter(settings):
    """A function from rows to a predictor and its number of parameters."""
    if settings.catboost:
        from catboost import CatBoostRegressor

        options = {"verbose": 0, "thread_count": 1, "allow_writing_files": False}
        return lambda x, y: (CatBoostRegressor(**options).fit(x, y).predict, 0)
    import uat

    def fit(x, y):
        net = uat.fit(x, y, effort=settings.effort, threads=1, progress=False)
        return net, net.parameters.size

    return fit


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    parser.add_argument("--splits", type=int, default=5)
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--catboost", action="store_true", help="measure its defaults instead")
    settings = parser.parse_args()
    fit = fitter(settings)
    print_header("Mean test RMSE", "Table", "RMSE", "Most parameters", "CPU seconds")
    for name in settings.tables:
        (x, y), figures = load(name), []
        for train, test in splits_of(len(x), settings.splits):
            start = time.process_time()
            predict, parameters = fit(x[train], y[train])
            seconds = time.process_time() - start
            figures.append((rmse(predict(x[test]), y[test]), parameters, seconds))
        errors, sizes, times = np.transpose(figures)
        print_row(name, f"{errors.mean():.4g}", f"{sizes.max():,.0f}", f"{times.mean():.1f}")


if __name__ == "__main__":
    main()
