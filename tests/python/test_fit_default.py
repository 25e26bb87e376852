"""The fit with no options. UAT_ALL_SEEDS=1 tries many more seeds, and takes minutes."""

import os

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat
from fit_measures import rmse

ALL_SEEDS = bool(os.environ.get("UAT_ALL_SEEDS"))
XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
GRID = np.linspace(0.02, 0.98, 200)


@pytest.mark.parametrize("seed", range(20 if ALL_SEEDS else 1))
def test_a_smooth_table_gives_digits(seed):
    x = np.random.default_rng(seed).random((2500, 2))
    y = x[:, 0] + (2 * x[:, 1] - 1) ** 2
    net = uat.fit(x[:500], y[:500], seed=seed)
    assert rmse(net, x[500:], y[500:]) < 1e-3 * np.ptp(y)


@pytest.mark.parametrize(
    ("offset", "sizes"), [(0, [1]), (0, [1e-12]), (0, [1e12]), (1e9, [1]), (0, [1, 1e9])]
)
def test_units_do_not_matter(offset, sizes):
    x = np.linspace(0, 1, 60)
    net = uat.fit(x + offset, np.outer(x**2, sizes))
    assert max(rmse(net, GRID + offset, np.outer(GRID**2, sizes)) / sizes) < 1e-5


def test_a_constant_input_has_no_effect():
    x = np.linspace(0, 1, 30)
    net = uat.fit(np.c_[np.full(30, 7.0), x], x**2, effort=0.2)
    assert net.report.unused_inputs == [0]
    assert rmse(net, np.c_[100 * GRID, GRID], GRID**2) < 1e-3


@pytest.mark.parametrize("value", [0, 0.1, -3e200])
def test_a_constant_target_is_reproduced(value, rng):
    net = uat.fit(rng.random((30, 2)), np.full(30, value), effort=0.2)
    assert_array_equal(net(rng.normal(size=(5, 2))), value)


def test_duplicate_rows():
    x, y = XOR
    net = uat.fit(np.tile(x, (25, 1)), np.tile(y, 25), effort=0.2)
    assert_allclose(net(x)[:, 0], y, atol=0.1)


def test_duplicate_rows_that_disagree_give_their_mean():
    assert_allclose(uat.fit([0, 0, 1, 1], [1, 3, 5, 7])([0, 1]), [2, 6], atol=0.01)


def test_one_row():
    assert_array_equal(uat.fit([[1, 2]], [3])([[1, 2], [5, -5]]), 3)


def test_xor():
    assert_allclose(uat.fit(*XOR)(XOR[0])[:, 0], XOR[1], atol=0.1)


def test_xor_with_two_units():
    nets = [uat.fit(*XOR, hidden=(2,), seed=seed) for seed in range(100)]
    assert {net.widths for net in nets} == {(2, 2, 1)}
    assert sum(np.abs(net(XOR[0])[:, 0] - XOR[1]).max() < 0.1 for net in nets) >= 95


@pytest.mark.parametrize("seed", range(20 if ALL_SEEDS else 2))
def test_a_wide_network_does_not_learn_noise(seed):
    x, grid = np.linspace(-3, 3, 40), np.linspace(-3, 3, 500)
    net = uat.fit(x, np.sin(x) + np.random.default_rng(seed).normal(0, 0.1, 40), hidden=50)
    assert net.widths == (1, 50, 1)
    assert rmse(net, grid, np.sin(grid)) < 0.1


def test_pure_noise_gives_about_the_mean(rng):
    net = uat.fit(rng.normal(size=(150, 4)), rng.normal(size=150), effort=0.3)
    assert net(rng.normal(size=(1000, 4))).std() < 0.3
    assert net.report.held_out_rmse > 0.8


def test_useless_columns_are_not_learnt(rng):
    x = rng.uniform(-1, 1, (1200, 12))
    clean = np.sin(3 * x[:, 2]) + x[:, 7] ** 2
    net = uat.fit(x[:200], clean[:200] + rng.normal(0, 0.1, 200), effort=0.3)
    assert rmse(net, x[200:], clean[200:]) < 0.06
    assert not {2, 7} & set(net.report.unused_inputs)


def test_relative_error():
    x = np.linspace(0, 1, 50)
    y = np.exp(-20 * x)
    net = uat.fit(x, y, log_outputs=True)
    assert_allclose(net(GRID), np.exp(-20 * GRID), rtol=1e-4)
    assert (net(np.linspace(-1, 2, 50)) > 0).all()
    y[9] = 0
    with pytest.raises(ValueError, match=r"targets has 0 at row 9.* must be positive"):
        uat.fit(x, y, log_outputs=True)


def test_the_users_choices_are_kept(rng):
    x = rng.random((60, 2))
    choices = {"hidden": [5, 3], "activation": "silu", "loss": "huber", "penalty": 1e-5, "seed": 4}
    net = uat.fit(x, x.prod(axis=1), effort=0.1, **choices)
    assert (net.widths, net.activations) == ((2, 5, 3, 1), ("silu", "silu", "identity"))
    assert {name: net.report[name] for name in choices} == choices


@pytest.mark.usefixtures("three_threads")
def test_the_seed_and_not_the_threads_decides_the_bits(rng):
    x = rng.random((300, 3))
    y = np.sin(4 * x[:, 0]) * x[:, 1] + rng.normal(0, 0.05, 300)
    one, three, other = (
        uat.fit(x, y, effort=0.05, threads=threads, seed=seed)
        for threads, seed in [(1, 0), (3, 0), (3, 1)]
    )
    assert_array_equal(one.parameters, three.parameters)
    assert one.report.held_out_rmse == three.report.held_out_rmse
    assert not np.array_equal(one(x), other(x))
