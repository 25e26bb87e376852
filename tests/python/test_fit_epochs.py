"""Steps on batches: they are optax's, and weights mean the same at any batch size."""

import copy
import ctypes

import jax
import numpy as np
import optax
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat
from uat._binding.data import DataHandle
from uat._binding.library import lib
from uat._binding.options import as_options
from uat._convert.arrays import pointer

# Each input has three targets, whose weighted mean is far from their plain one.
X = np.tile(np.linspace(-1, 1, 16), 3)[:, None]
Y = np.repeat([[-2.0], [0], [3]], 16, axis=0)
WEIGHTS = np.repeat([12.0, 1, 2], 16)
MEAN = np.average(Y[:, 0], weights=WEIGHTS)


def epoch(net, x, y, state, weights=None, **options):
    arrays = {} if weights is None else {"weights": weights[:, None]}
    loss, data = ctypes.c_double(), DataHandle(inputs=x, targets=y, **arrays)
    lib.uat_fit_epoch(net._model, data, as_options(options), pointer(state), loss)
    return loss.value


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        ({}, optax.adam(0.01)),
        (
            {"momentum": 0.7, "beta2": 0.9, "epsilon": 1e-3, "weight_decay": 0.5},
            optax.adamw(0.01, b1=0.7, b2=0.9, eps=1e-3, weight_decay=0.5),
        ),
        ({"optimizer": "sgd", "learning_rate": 0.05}, optax.sgd(0.05, 0.9)),
        ({"optimizer": "sgd", "momentum": 0.5, "nesterov": True}, optax.sgd(0.01, 0.5, True)),
    ],
    ids=["adam", "adamw", "sgd", "nesterov"],
)
def test_epochs_take_optaxs_steps(options, peer, net, x, y):
    twin, state = copy.copy(net), np.zeros(1 + 2 * net.parameters.size)
    with jax.enable_x64():
        peer_state = peer.init(twin.parameters.copy())
        for _ in range(3):
            expected = 0
            for rows in (slice(0, 3), slice(3, 6), slice(6, 7)):
                loss, gradient = twin.grad(x[rows], y[rows])
                update, peer_state = peer.update(gradient, peer_state, twin.parameters.copy())
                twin.parameters += np.asarray(update)
                expected += loss * len(x[rows]) / len(x)
            loss = epoch(net, x, y, state, batch_size=3, shuffle=False, **options)
            assert loss == pytest.approx(expected, rel=1e-12)
    assert_allclose(net.parameters, twin.parameters, rtol=1e-10)


def test_an_epoch_that_diverges_changes_nothing(net, x, y):
    before, state = net.parameters, np.zeros(1 + 2 * net.parameters.size)
    with pytest.raises(uat.Diverged):
        epoch(net, x, y, state, optimizer="sgd", learning_rate=1e200, batch_size=1)
    assert_array_equal(net.parameters, before)
    assert not state.any()


@pytest.mark.parametrize("optimizer", ["sgd", "adamw"])
@pytest.mark.parametrize("batch_size", [1, 2, 5])
@pytest.mark.parametrize("unit", [1, 1e-30])
def test_a_fit_finds_the_weighted_mean(optimizer, batch_size, unit):
    options = {"optimizer": optimizer, "batch_size": batch_size, "learning_rate": 0.003}
    net = uat.fit(X, Y, weights=unit * WEIGHTS, hidden=[2], iterations=200, **options)
    assert net(X).mean() == pytest.approx(MEAN, abs=0.03)


@pytest.mark.parametrize("optimizer", ["sgd", "adamw"])
@pytest.mark.parametrize("batch_size", [1, 3])
def test_epochs_find_the_weighted_mean(optimizer, batch_size):
    net = uat.Network([1, 1], output_bias=True)
    state = np.zeros(1 + 2 * net.parameters.size)
    for rate in np.geomspace(0.02, 1e-4, 150):
        options = {"optimizer": optimizer, "batch_size": batch_size, "learning_rate": rate}
        epoch(net, X, Y, state, WEIGHTS, **options)
    assert net(X).mean() == pytest.approx(MEAN, abs=0.03)


@pytest.mark.parametrize("batch_size", [1, 2, 3])
def test_an_epochs_small_steps_add_up_to_the_weighted_gradient(batch_size, rng):
    x, y, weights = rng.normal(size=(12, 2)), rng.normal(size=(12, 1)), rng.lognormal(size=12)
    net = uat.Network([2, 1], output_bias=True)
    before, errors, rate = net.parameters.copy(), (net(x) - y)[:, 0], 1e-7
    options = {"optimizer": "sgd", "momentum": 0, "learning_rate": rate, "batch_size": batch_size}
    loss = epoch(net, x, y, np.zeros(7), weights, **options)

    gradient = np.average(2 * errors[:, None] * np.c_[x, np.ones(12)], axis=0, weights=weights)
    assert_allclose((before - net.parameters) / (rate * 12 / batch_size), gradient, atol=1e-4)
    assert loss == pytest.approx(np.average(errors**2, weights=weights), rel=1e-4)
