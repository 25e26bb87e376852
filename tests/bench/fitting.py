"""The accuracy and time of fits: on UCI tables, borehole and a flamelet table."""

import argparse
import os
import time
import warnings

import numpy as np
from accuracy.real_tables import read
from markdown_table import print_header, print_row
from problems import BOREHOLE_BOX, borehole_flow
from scipy.interpolate import LinearNDInterpolator
from scipy.stats import gmean, qmc
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from splits import rmse, splits_of

import uat

TABLES = ["yacht", "energy", "concrete", "power-plant"]
WIDTHS = (20, 20)


def timed(call):
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def uci(settings):
    """The splits of Hernández-Lobato and Adams (2015). Each table has a header, the target last."""
    if not os.environ.get("UAT_DATA_DIR"):
        print("\nuci: skipped, as UAT_DATA_DIR is not set")
        return
    title = f"Mean test RMSE over {settings.splits} splits, at effort {settings.effort:g}"
    print_header(title, "Table", "Rows", "RMSE", "Standard error", "Seconds a fit")
    for name in settings.tables or TABLES:
        table, errors, seconds = read(f"uci/{name}.csv"), [], []
        for rows in splits_of(len(table), settings.splits, training_share=0.9):
            train, test = (table[part] for part in rows)
            net = uat.fit(train[:, :-1], train[:, -1], effort=settings.effort, progress=False)
            errors.append(rmse(net(test[:, :-1]), test[:, -1]))
            seconds.append(net.report.seconds)
        spread = np.std(errors, ddof=1) / np.sqrt(len(errors)) if len(errors) > 1 else np.nan
        figures = f"{np.mean(errors):.3f}", f"{spread:.3f}", f"{np.mean(seconds):.1f}"
        print_row(name, f"{len(table):,}", *figures)


def borehole(settings):
    """Doubles uat's budget until it matches scikit-learn's final error. Each fit starts anew."""
    lower, upper = np.transpose(BOREHOLE_BOX)
    x = qmc.scale(qmc.Sobol(len(lower), rng=0).random(settings.points), lower, upper)
    test_x = np.random.default_rng(1).uniform(lower, upper, (20_000, len(lower)))
    y, test_y = borehole_flow(x), borehole_flow(test_x)

    peer = MLPRegressor(
        hidden_layer_sizes=WIDTHS,
        activation="tanh",
        solver="lbfgs",
        tol=0,
        max_iter=settings.peer_iterations,
        max_fun=2 * settings.peer_iterations,
        random_state=0,
    )
    scaled = TransformedTargetRegressor(
        make_pipeline(StandardScaler(), peer), transformer=StandardScaler()
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        _, peer_seconds = timed(lambda: scaled.fit(x, y))
    goal = rmse(scaled.predict(test_x), test_y)

    def show(name, iterations, error, seconds):
        times = f"{seconds:.2f}", f"{seconds / peer_seconds:.3f}"
        print_row(name, iterations, f"{error:.3g}", *times)

    def run(name, **options):
        net, seconds = timed(lambda: uat.fit(x, y, progress=False, **options))
        error = rmse(net(test_x), test_y)
        show(name, net.report.iterations, error, seconds)
        return error

    title = f"Borehole on {settings.points:,} Sobol points, with 20-20 tanh units unless said"
    print_header(title, "Fit", "Iterations", "Test RMSE", "Seconds", "Time / scikit-learn's")
    show("scikit-learn, scaled, L-BFGS", scaled.regressor_[-1].n_iter_, goal, peer_seconds)
    for iterations in (4, 8, 16, 32, 64, 128, 256):
        options = {"hidden": WIDTHS, "activation": "tanh", "iterations": iterations}
        if run("uat, lm", optimizer="lm", **options) <= goal:
            break
    run(f"uat, its own choices at effort {settings.effort:g}", effort=settings.effort)


def flamelet(settings):
    """Any form beside linear interpolation, on a random tenth of the rows that is kept back."""
    if not os.environ.get("UAT_DATA_DIR"):
        print("\nflamelet: skipped, as UAT_DATA_DIR is not set")
        return
    table = read("simulations/flamelet.csv")
    columns = "Split", "Outputs ahead", "RMSE / interpolation's", "Parameters", "Seconds"
    print_header("The flamelet table", *columns)
    for split in range(min(settings.splits, 3)):
        order = np.random.RandomState(split).permutation(len(table))
        test, train = np.split(table[order], [len(table) // 10])
        linear = LinearNDInterpolator(train[:, :2], train[:, 2:], rescale=True)
        test = test[~np.isnan(linear(test[:, :2])[:, 0])]  # the rest are outside its hull
        net = uat.fit(
            train[:, :2], train[:, 2:], form="any", effort=settings.effort, progress=False
        )
        own, peer = (np.linalg.norm(f(test[:, :2]) - test[:, 2:], axis=0) for f in (net, linear))
        cost = f"{net.report.parameter_count:,}", f"{net.report.seconds:.0f}"
        print_row(split, np.sum(own < peer), f"{gmean(own / peer):.2g}", *cost)


SECTIONS = {"uci": uci, "borehole": borehole, "flamelet": flamelet}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help="uci, borehole or flamelet; all by default")
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--table", choices=TABLES, dest="tables", action="append")
    parser.add_argument("--splits", type=int, default=20)
    parser.add_argument("--points", type=int, default=4096, help="of borehole")
    parser.add_argument("--peer-iterations", type=int, default=20_000, help="at most")
    settings = parser.parse_args()
    if unknown := set(settings.sections) - set(SECTIONS):
        parser.error(f"no section {min(unknown)!r}; choose from {', '.join(SECTIONS)}")
    print(f"uat {uat.__version__} on {uat.build_info()['simd']}, {uat.get_num_threads()} threads")
    for name in settings.sections or SECTIONS:
        SECTIONS[name](settings)


if __name__ == "__main__":
    main()
