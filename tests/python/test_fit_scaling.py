"""Fits whose targets are not simply standardised: output activations, counts, standardize=False."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import uat

X = np.linspace(-2, 5, 60)
RISING = np.linspace(0, 1, 60)


@pytest.mark.parametrize(
    ("last", "least", "most"), [("sigmoid", 0.05, 0.3), ("tanh", -0.9, 0.2), ("softplus", 0.5, 4)]
)
@pytest.mark.parametrize(
    "options",
    [{"optimizer": "lm", "effort": 0.1}, {"optimizer": "lbfgs", "effort": 0.1}, {"effort": 0.05}],
    ids=str,
)
@pytest.mark.parametrize("listed", [True, False])
def test_an_output_activation_gets_the_targets_as_they_are(last, least, most, options, listed):
    y = least + (most - least) * RISING
    layers = {"activation": f"silu,tanh,{last}"} if listed else {"output_activation": last}
    if listed and "optimizer" not in options:
        layers["hidden"] = [4, 4]
    net = uat.fit(X, y, **layers, **options)
    assert_allclose(net(X[:, None])[:, 0], y, atol=0.02 * (most - least))
    assert net.report.warnings == []


def test_a_list_that_ends_in_a_sigmoid_reaches_below_a_half():
    x = np.linspace(0.1, 0.9, 100)
    net = uat.fit(x, x, optimizer="lm", activation="tanh,tanh,sigmoid", effort=0.1)
    assert net(x).min() == pytest.approx(0.1, abs=0.01)


def test_a_list_for_the_hidden_layers_alone_leaves_the_output_free():
    net = uat.fit(X, 100 * RISING - 300, optimizer="lm", activation="tanh,sigmoid", effort=0.1)
    assert net.report.training_max_error < 0.1


@pytest.mark.parametrize("options", [{}, {"loss": "huber"}, {"loss": "mae"}], ids=str)
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1e-3), (1e4, 1e6), (1e-4, 1)])
def test_without_standardizing_the_choice_is_the_same_at_any_scale(options, x_unit, y_unit, rng):
    x = rng.uniform(-1, 1, (100, 2))
    x, y = x_unit * x, y_unit * (np.sin(3 * x[:, 0]) + x[:, 1] + rng.normal(0, 0.05, 100))
    raw, usual = (uat.fit(x, y, standardize=flag, effort=0.02, **options) for flag in (False, True))
    assert raw.report.held_out_rmse < 0.2 * y_unit  # a linear model has 0.6
    assert_allclose(raw(x), usual(x), atol=1e-9 * y_unit)


@pytest.mark.parametrize(
    "options",
    [
        {"output_activation": "softplus"},
        {"output_activation": "softplus", "loss": "huber"},
        {"output_activation": "relu", "standardize": False},
        {"output_activation": "leaky_relu", "loss": "mae"},
    ],
    ids=str,
)
@pytest.mark.parametrize("unit", [1e-6, 1e4])
def test_an_unbounded_output_activation_takes_targets_of_any_size(options, unit, rng):
    y = unit * (3 + np.sin(2 * X) + rng.normal(0, 0.05, 60))
    net = uat.fit(X, y, effort=0.05, **options)
    assert net.report.training_rmse < 0.1 * unit
    assert net.report.warnings == []
    assert net.output_scaling.shift == 0


@pytest.mark.parametrize(
    "options", [{"output_activation": "sigmoid"}, {"standardize": False, "penalty": 1e-6}], ids=str
)
def test_small_targets_that_cannot_be_scaled_get_a_warning(options):
    warnings = uat.fit(X, 1e-3 * (2 + np.sin(X)), effort=0.02, **options).report.warnings
    assert any("keeps it from being standardised" in warning for warning in warnings)


def test_without_standardizing_the_layers_alone_are_the_function():
    x = 100 + X[:, None]
    net = uat.fit(x, 50 + np.sin(X), standardize=False, hidden=[6], activation="tanh", effort=0.1)
    (first, first_bias), (last, last_bias) = net.layers
    assert_allclose(np.tanh(x @ first + first_bias) @ last + last_bias, net(x), atol=1e-9)
    assert net.report.training_max_error < 0.01


@pytest.mark.parametrize("options", [{"output_activation": "tanh"}, {"penalty": 1e-12}])
def test_small_raw_targets_are_not_taken_for_exact(options, rng):
    y = 1e-3 * (3 + np.sin(X) + rng.normal(0, 0.2, 60))
    stages = set()
    uat.fit(X, y, standardize=False, effort=0.05, progress=lambda p: stages.add(p.stage), **options)
    assert "choosing" in stages
    assert "polishing" not in stages


@pytest.mark.parametrize("optimizer", ["auto", "lm", "adamw"])
def test_a_count_of_zero_with_jacobians_is_named(optimizer):
    counts = np.c_[np.arange(1.0, 13), np.arange(1.0, 13)]
    counts[7, 1] = 0
    with pytest.raises(ValueError, match="count of 0 at row 7, column 1") as refusal:
        uat.fit(X[:12], counts, loss="poisson", jacobians=np.ones((12, 2, 1)), optimizer=optimizer)
    assert not isinstance(refusal.value, uat.Diverged)


def test_counts_with_jacobians_fit_once_the_zero_has_no_weight():
    counts = np.exp(0.5 * X)
    counts[3] = 0
    options = {"loss": "poisson", "optimizer": "lm", "hidden": [3], "iterations": 60}
    net = uat.fit(X, counts, jacobians=0.5 * counts, weights=1.0 * (counts > 0), **options)
    assert_allclose([net(2.0).item(), net.jacobian(2.0).item()], [np.e, np.e / 2], rtol=1e-3)
