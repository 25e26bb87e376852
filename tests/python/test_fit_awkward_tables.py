"""Tables that mislead a careless default fit."""

import numpy as np
import pytest

import uat
from fit_measures import rmse

RANDOM = np.random.default_rng(0)
X, FRESH = RANDOM.random((300, 2)), RANDOM.random((2000, 2))


def truth(x):
    return np.sin(4 * x[:, 0]) * x[:, 1]


NOISY = truth(X) + 0.05 * RANDOM.normal(size=len(X))


def error(net):
    return rmse(net, FRESH, truth(FRESH))


def test_unrelated_levels_are_learnt_as_a_category_and_else_reported():
    random = np.random.default_rng(1)
    levels, means = np.arange(20.0), random.normal(size=20)
    y = np.repeat(means, 20) + 0.05 * random.normal(size=400)
    net = uat.fit(np.repeat(levels, 20), y, categories=[0], effort=0.1)
    assert np.std(net(levels[:, np.newaxis])[:, 0] - means) < 0.05
    assert net.report.held_out_rmse < 0.1
    assert uat.fit(np.repeat(levels, 20), y, effort=0.1).report.held_out_rmse > 0.3


def test_an_output_activation_keeps_its_range():
    chance = 1 / (1 + np.exp(-6 * (X[:, 0] - X[:, 1])))
    net = uat.fit(X, chance, output_activation="sigmoid", hidden=[6], effort=0.1)
    assert net.report.training_max_error < 1e-3


@pytest.mark.parametrize("loss", ["huber", "mae"])
def test_a_robust_loss_resists_a_sentinel(loss):
    y = NOISY.copy()
    y[3] = -9999
    assert error(uat.fit(X, y, loss=loss, effort=0.1)) < 0.04


def test_one_wild_input_does_not_hide_its_column():
    x = X.copy()
    x[3, 0] = 1e4
    assert error(uat.fit(x, NOISY, effort=0.1)) < 0.04


@pytest.mark.parametrize("weight", [1e-50, 1e40])
def test_the_size_of_the_weights_does_not_matter(weight):
    weights = np.full(len(X), weight)
    assert error(uat.fit(X, NOISY, weights=weights, batch_size=128, effort=0.2)) < 0.05


def test_a_hundred_outputs():
    def curves(x):
        return np.sin(3 * x[:, :1] + 4 * np.linspace(0, 1, 100) * x[:, 1:])

    net = uat.fit(X, curves(X), effort=0.03)
    assert np.sqrt(np.mean((net(FRESH) - curves(FRESH)) ** 2)) < 0.015


def test_members_are_kept_on_a_few_rows_or_refused():
    assert uat.fit(X[:8], NOISY[:8], members=3).report.members == 3
    with pytest.raises(ValueError, match="max_parameters"):
        uat.fit(X, NOISY, hidden=[4], members=8, max_parameters=40)
