"""Each optimiser by name, against closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat

OPTIMIZERS = ["lm", "lbfgs", "adamw", "sgd"]


@pytest.mark.parametrize("optimizer", ["lm", "lbfgs"])
def test_weighted_ridge_regression(optimizer, rng):
    x, y, weights = rng.normal(size=(40, 3)), rng.normal(3, 1, (40, 2)), rng.random(40)
    net = uat.fit(
        x, y, weights=weights, hidden=[], standardize=False, optimizer=optimizer, penalty=0.2
    )
    design = np.c_[x, np.ones(40)]
    weighted = design.T * weights / (2 * weights.sum())
    exact = np.linalg.solve(weighted @ design + np.diag([0.2, 0.2, 0.2, 0]), weighted @ y)
    assert_allclose(net.parameters, exact.ravel(), atol=1e-6)
    assert net.report.stop_reason == "converged"


@pytest.mark.parametrize(
    ("optimizer", "error"), [("lm", 1e-4), ("lbfgs", 3e-3), ("adamw", 0.03), ("sgd", 0.1)]
)
def test_each_fits_a_curve(optimizer, error):
    x = np.linspace(-3, 3, 100)
    net = uat.fit(x, np.sin(x), hidden=[10], activation="tanh", optimizer=optimizer, effort=5)
    assert np.sqrt(np.mean((net(x) - np.sin(x)) ** 2)) < error
    assert (net.report.optimizer, net.widths) == (optimizer, (1, 10, 1))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.usefixtures("three_threads")
def test_the_same_bits_on_any_threads(optimizer, rng):
    x = rng.random((5000, 3))
    options = {"hidden": [16, 16], "optimizer": optimizer, "iterations": 2}
    if optimizer in ("adamw", "sgd"):
        options["batch_size"] = 2500
    one, three = (uat.fit(x, x.prod(axis=1), threads=n, **options) for n in (1, 3))
    assert_array_equal(one.parameters, three.parameters)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("loss", ["mae", "huber"])
def test_robust_losses_pass_over_outliers(optimizer, loss):
    x = np.linspace(0, 1, 50)
    y = 2 * x + 5 * (np.arange(50) % 10 == 0)
    assert_allclose(uat.fit(x, y, hidden=[], optimizer=optimizer, loss=loss)(x), 2 * x, atol=0.06)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_poisson_loss_gives_each_groups_mean(optimizer):
    options = {"hidden": [], "optimizer": optimizer, "loss": "poisson", "effort": 5}
    net = uat.fit([0, 0, 0, 1, 1], [0, 0, 3, 4, 8], **options)
    assert_allclose(net([0, 1]), [1, 6], rtol=0.01)


@pytest.mark.parametrize("optimizer", ["adamw", "sgd", "auto"])
@pytest.mark.parametrize("rate", [1e6, 1e300])
def test_an_absurd_rate_diverges(optimizer, rate, x, y):
    with pytest.raises(uat.Diverged, match=r"diverged.*learning_rate"):
        uat.fit(x, y, optimizer=optimizer, learning_rate=rate, effort=0.1)


@pytest.mark.parametrize("optimizer", [*OPTIMIZERS, "auto"])
def test_a_budget_of_three_iterations(optimizer, rng):
    x = rng.normal(size=(50, 2))
    y = np.sin(3 * x[:, 0]) * x[:, 1]
    net = uat.fit(x, y, hidden=[8], optimizer=optimizer, iterations=3)
    assert (net.report.stop_reason, net.report.iterations) == ("iteration_limit", 3)
    if optimizer != "auto":
        loss = np.mean((net(x)[:, 0] - y) ** 2) / y.var()
        assert loss == pytest.approx(min(net.report.history_loss))


@pytest.mark.parametrize("optimizer", ["lm", "lbfgs"])
def test_the_other_limits(optimizer, x, y):
    def report(**limit):
        return uat.fit(x, y, hidden=[8], optimizer=optimizer, **limit).report

    assert report(max_evaluations=3).stop_reason == "evaluation_limit"
    for loose in (report(gradient_tolerance=0.01), report(loss_tolerance=0.01)):
        assert loose.stop_reason == "converged"
        assert loose.iterations < report().iterations


def test_an_option_of_another_optimizer_is_refused(x, y):
    with pytest.raises(ValueError, match='"learning_rate" does not apply to the optimizer lm'):
        uat.fit(x, y, optimizer="lm", learning_rate=0.1)


def test_a_network_too_large_for_lm(x, y):
    with pytest.raises(ValueError, match=r"[\d.]+ [GM]i?B"):
        uat.fit(x, y, hidden=[400, 400], optimizer="lm")
    assert uat.fit(x, y, hidden=[400, 400], iterations=1).report.optimizer != "lm"
