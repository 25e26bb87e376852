"""make_pickles.py FOLDER: pickles everything that can be, with what each should then give.

freeze.py runs it, with a release's own package and library, when the release is made.
"""

import functools
import pickle
import sys
import warnings
from pathlib import Path

import numpy as np
from model_results import results

import uat
from uat.sklearn import MLPRegressor, Regressor

warnings.simplefilter("ignore")

x = np.random.default_rng(0).uniform(0, 1, (30, 2))
y = np.sin(2 * x[:, 0]) + x[:, 1]

progress = []
options = {"hidden": [3], "activation": "relu", "optimizer": "lm", "iterations": 5}
net = uat.fit(x, y, validation=(x, y), progress=progress.append, **options)
net.input_names, net.output_names = ["a", "b"], ["y"]

try:
    uat.approximate(lambda x: np.sin(30 * x), 0, 1, 1e-6, max_evaluations=100, max_parameters=10)
except uat.ToleranceNotMet as error:
    missed = error

estimators = {
    solver: MLPRegressor(hidden_layer_sizes=3, solver=solver, max_iter=5, random_state=0).fit(x, y)
    for solver in ("adam", "sgd", "lbfgs", "auto")
}
layers = uat.create(0, (2, 1, 3))
things = {
    "network": net,
    "report": net.report,
    "progress": progress[-1],
    "missed": missed,
    "diverged": uat.Diverged("too far"),
    "results": {
        "Bounds": net.bounds(0, 1),
        "Domain": net.domain,
        "HiddenValues": net.hidden_values(x, 0),
        "Region": net.linear_regions(0, 1)[0],
        "Samples": missed.samples,
        "Scaling": net.input_scaling,
    },
    "parameters": net.parameters,
    "method": net.jacobian,
    "partial": functools.partial(uat.apply, layers),
    "public": {name: getattr(uat, name) for name in uat.__all__ if callable(getattr(uat, name))},
    "plots": {name: getattr(uat.plot, name) for name in uat.plot.__all__},
}

folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
for name, thing in (("uat", things), ("sklearn", estimators)):
    (folder / f"{name}.pickle").write_bytes(pickle.dumps(thing))
np.savez(
    folder / "expected.npz",
    x=x,
    y=y,
    values=net(x),
    jacobians=net.jacobian(x),
    applied=uat.apply(layers, x),
    summary=str(net.report),
    missed_summary=str(missed.network.report),
    **{solver: model.predict(x) for solver, model in estimators.items()},
    **{f"{it} further": estimators[it].partial_fit(x, y).predict(x) for it in ("adam", "sgd")},
)


# ---- A model of each kind, also as a file, with the rows on which to try it ----

Case = tuple[uat.Network, np.ndarray]
QUICK = {"hidden": [2], "effort": 0.05}


def with_regions() -> Case:
    """Two regions with a curved border, and a strip that is outside the domain."""

    def label(x: np.ndarray) -> np.ndarray:
        return np.where(x[:, 0] > 0.9, -1, x[:, 1] > 0.3 + 0.4 * x[:, 0] ** 2)

    def f(x: np.ndarray) -> np.ndarray:
        return np.sin(2 * x[:, 0]) + label(x) * (1 + x[:, 1])

    return uat.approximate(f, [0, 0], [1, 1], 1e-3, regions=label, border_distance=1e-3), x


def with_encoding() -> Case:
    """A category, a number with gaps and an angle. The fit adds error bars and a support."""
    gear, gaps = np.arange(len(x)) % 3, np.arange(len(x)) % 5 == 0
    table = np.c_[gear, np.where(gaps, np.nan, x[:, 0]), 360 * x[:, 1]]
    targets = gear + x[:, 0] + np.cos(2 * np.pi * x[:, 1])
    model = uat.fit(table, targets, categories=[0], missing=[1], periodic={2: 360}, **QUICK)
    return model, np.r_[table, [[0, 9, 400]]]


def with_output_groups() -> Case:
    table = np.random.default_rng(0).random((300, 2))
    targets = np.c_[np.sin(5 * table[:, 0]), np.cos(6 * table[:, 1])]
    model = uat.fit(table, targets, hidden=[4], activation="tanh", effort=0.1, form="any")
    assert len(model.report.output_groups) == 2
    return model, np.r_[x, [[3, 3]]]


def with_shape() -> Case:
    return uat.fit(x, np.exp(x.sum(axis=1)), increasing=True, convex=True, **QUICK), x


cases = {
    "regions": with_regions(),
    "encoding": with_encoding(),
    "output_groups": with_output_groups(),
    "shape": with_shape(),
}
try:
    cases["shape"][0].solve([2, 100], [0.2, 0.2], unknowns=0)
except uat.NotSolved as error:
    not_solved = error
regressor = Regressor(effort=0.05, max_parameters=10, random_state=0).fit(x, y)

models = {name: model for name, (model, _) in cases.items()}
(folder / "models.pickle").write_bytes(pickle.dumps({"models": models, "not_solved": not_solved}))
(folder / "regressor.pickle").write_bytes(pickle.dumps(regressor))
expected = {"not_solved x": not_solved.x, "regressor": regressor.predict(x, return_std=True)}
for name, (model, rows) in cases.items():
    model.save(folder / f"{name}.safetensors")
    expected[f"{name} x"] = rows
    expected |= {f"{name} {call}": result for call, result in results(model, rows).items()}
np.savez_compressed(folder / "models.npz", **expected)
