"""Fits with `increasing`, `decreasing` and `convex`. test_ranks.py has those on several ranks."""

import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression

import uat
from shape_checks import FRAME, QUICK, X, Y, assert_guaranteed


def contradictions(net):
    return [warning for warning in net.report.warnings if "contradict" in warning]


def random_shape(random, inputs, outputs):
    direction = random.integers(3, size=(outputs, inputs))
    direction[0, 0] = 1
    flags = {"increasing": direction == 1, "decreasing": direction == 2}
    flags["convex"] = random.random((outputs, inputs)) < random.choice([0, 0.4])
    return {
        word: {at: np.flatnonzero(row).tolist() for at, row in enumerate(rows) if row.any()}
        for word, rows in flags.items()
    }


SETTINGS = {
    "default": {"effort": 0.05},
    "lm": {"optimizer": "lm", "hidden": [6, 6], "iterations": 10},
    "lbfgs": {"optimizer": "lbfgs", "hidden": [6, 6], "iterations": 40},
    "adamw": {"optimizer": "adamw", "hidden": [6, 6], "iterations": 40, "activation": "relu"},
    "sgd": {"optimizer": "sgd", "hidden": [6], "iterations": 40, "activation": "elu"},
    "linear": {"optimizer": "lm", "hidden": []},
    "members": {"members": 2, "effort": 0.05},
    "small": {"max_parameters": 40, "effort": 0.05},
    "unscaled": {"standardize": False, "effort": 0.05},
    "no_bias": {**QUICK, "hidden_bias": False},
    "logarithms": {**QUICK, "log_outputs": True},
    "counts": {**QUICK, "loss": "poisson"},
    "softplus_output": {**QUICK, "output_activation": "softplus"},
    "folds": {**QUICK, "folds": 2},
    "any_form": {"form": "any", "effort": 0.05},
    "out_of_time": {"max_seconds": 1e-9},
    "cancelled": {"progress": lambda progress: progress.fraction > 0.05},
}


@pytest.mark.parametrize("name", SETTINGS)
def test_no_fit_breaches_its_shape_whatever_the_data(name):
    random = np.random.default_rng(list(SETTINGS).index(name))
    y = 3 + np.sin(X @ random.normal(0, 3, (3, 2))) + random.normal(0, 0.1, (len(X), 2))
    shape = random_shape(random, 3, 2)
    assert_guaranteed(uat.fit(X, y, **shape, **SETTINGS[name]), X, **shape)


def test_a_monotone_model_fits_an_s_curve_beside_a_free_input(rng):
    def curve(x):
        return np.tanh(5 * (x[:, 0] - 0.3 * np.cos(3 * x[:, 1])))

    x, new = rng.uniform(-1, 1, (2, 200, 2))
    net = uat.fit(x, curve(x), increasing=0, effort=0.2)
    assert np.std(net(new)[:, 0] - curve(new)) < 0.005
    assert not contradictions(net)
    assert_guaranteed(net, x, increasing={0: [0]})


def test_an_s_curve_in_one_input_goes_with_convexity_in_another(rng):
    def curve(x):
        return np.tanh(3 * x[:, 0]) + x[:, 1] ** 2

    x, new = rng.uniform(-1, 1, (2, 200, 2))
    net = uat.fit(x, curve(x), increasing=[0], convex=[1], effort=0.2)
    assert np.std(net(new)[:, 0] - curve(new)) < 0.02
    assert_guaranteed(net, x, increasing={0: [0]}, convex={0: [1]})


def test_contradicting_data_get_the_best_monotone_model_and_a_warning():
    x = np.linspace(0, 1, 120)
    y = 2 * x + 0.5 * np.sin(4 * np.pi * x)
    net = uat.fit({"dose": x}, y, increasing="dose", effort=0.3)
    best = IsotonicRegression().fit_transform(x, y)
    assert net.report.training_rmse < 1.1 * np.sqrt(np.mean((best - y) ** 2))
    (warning,) = contradictions(net)
    assert "increasing in input 'dose'" in warning


def test_the_warning_names_what_is_contradicted():
    y = np.c_[X[:, 0] + X[:, 1], X[:, 0] - 4 * (X[:, 1] - 1.5) ** 2]
    net = uat.fit(FRAME, {"p": y[:, 0], "q": y[:, 1]}, increasing=[0], convex=[1], **QUICK)
    (warning,) = contradictions(net)
    assert "convex in input 'b' for output 'q'" in warning


def test_supplied_slopes_can_contradict_the_shape():
    x = np.linspace(-2, 2, 41)
    y = np.where(x == 0, 0, np.nan)
    net = uat.fit(x, y, jacobians=x**3 - 2 * x, missing_targets=True, convex=0, effort=0.1)
    assert contradictions(net)


def test_an_energy_is_fitted_to_its_slopes_alone(rng):
    x = np.linspace(-1, 1, 41)
    y, slopes = np.where(x == 0, 0, np.nan), x**3 + rng.normal(0, 0.03, len(x))
    net = uat.fit(x, y, jacobians=slopes, missing_targets=True, convex=0, effort=0.1)
    assert np.abs(net(x[:, None])[:, 0] - x**4 / 4).max() < 0.02
    assert not net.report.warnings


def test_noise_alone_brings_no_warning(rng):
    x = rng.uniform(-1, 1, (150, 2))
    y = np.maximum(x[:, 0], 0) + x[:, 1] ** 2 + rng.normal(0, 0.2, len(x))
    assert not contradictions(uat.fit(x, y, increasing=[0], convex=[0, 1], effort=0.1))


def test_a_corner_that_is_hard_to_follow_is_not_blamed_on_the_data(rng):
    x = rng.uniform(0, 1, (150, 2))
    y = x.min(axis=1) + rng.normal(0, 0.003, len(x))
    (warning,) = uat.fit(x, y, increasing=True, **QUICK).report.warnings
    assert "The shape costs accuracy" in warning


def test_the_error_between_levels_is_not_blamed_on_the_shape(rng):
    grid = np.stack(np.meshgrid(np.linspace(0, 1, 4), np.linspace(0, 1, 30)), -1).reshape(-1, 2)
    y = np.sin(6 * grid[:, 0]) + grid[:, 1] + rng.normal(0, 0.005, len(grid))
    report = uat.fit(grid, y, increasing=[1], effort=0.1).report
    assert report.between_levels_rmse_by_output[0] > 0.02
    assert not [warning for warning in report.warnings if "shape" in warning]


def test_a_saddle_contradicts_convexity_in_two_inputs_together(rng):
    x = rng.uniform(0, 1, (150, 2))
    (warning,) = contradictions(uat.fit(x, x[:, 0] * x[:, 1], convex=True, effort=0.05))
    assert "convex in inputs 0, 1" in warning


def test_categories_angles_and_gaps_go_beside_a_shape(rng):
    x = np.c_[rng.integers(3, size=150), rng.uniform(0, 360, 150), rng.uniform(1, 2, 150)]
    y = np.array([0, 2, 1])[x[:, 0].astype(int)] + np.sin(np.radians(x[:, 1])) + x[:, 2] ** 2
    x[:15, 2], y[:15] = np.nan, y[:15] - x[:15, 2] ** 2 - 5  # far below any known value's
    kinds = {"categories": [0], "periodic": {1: 360}, "missing": [2]}
    net = uat.fit(x, y, **kinds, increasing=[2], convex=[2], effort=0.1)
    assert net.report.training_rmse < 0.05
    assert_guaranteed(net, x[15:], increasing={0: [2]}, convex={0: [2]})


def test_a_logarithmic_input_can_be_monotone():
    net = uat.fit(X, 1 / X[:, 0], log_inputs=True, log_outputs=True, decreasing=[0], **QUICK)
    assert net.report.training_rmse < 0.01
    assert_guaranteed(net, X, decreasing={0: [0]})


def test_tables_that_are_fitted_in_other_ways_keep_the_shape(rng):
    """Many outputs, waves and few levels each have a method of their own."""
    x = rng.uniform(1, 2, (80, 2))
    many = np.outer(x[:, 0], np.linspace(-1, 1, 40)) + x[:, 1:]
    net = uat.fit(x, many, increasing=[0], effort=0.02)
    assert_guaranteed(net, x[:5], increasing={at: [0] for at in range(40)})
    line = np.linspace(1, 2, 200)[:, None]
    assert_guaranteed(
        uat.fit(line, np.sin(90 * line), convex=[0], effort=0.05), line, convex={0: [0]}
    )
    grid = np.stack(np.meshgrid(np.linspace(1, 2, 5), np.linspace(1, 2, 30)), -1).reshape(-1, 2)
    net = uat.fit(grid, np.exp(3 * grid[:, 0]) * grid[:, 1], increasing=True, effort=0.05)
    assert_guaranteed(net, grid, increasing={0: [0, 1]})


def test_threads_change_no_bit():
    one, two = (uat.fit(X, Y, convex=[0], effort=0.05, threads=count) for count in (1, 2))
    assert np.array_equal(one.parameters, two.parameters)


def test_a_large_table_is_tested_on_some_of_its_rows(rng):
    x = rng.uniform(-1, 1, 30_000)
    assert contradictions(uat.fit(x, -x, increasing=True, effort=0.01, **QUICK))
