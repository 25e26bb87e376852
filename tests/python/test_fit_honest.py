"""The held-out error predicts the error in use, and the report says when it cannot."""

import numpy as np
import pytest

import uat
from fit_measures import rmse, warns
from thread_ranks import on_ranks


def grid(*axes):
    return np.stack(np.meshgrid(*axes, indexing="ij"), -1).reshape(-1, len(axes))


def test_repeated_measurements_do_not_flatter_the_error(rng):
    settings = rng.random((50, 2))
    y = np.repeat(settings.sum(axis=1) + rng.normal(0, 0.1, 50), 4) + rng.normal(0, 0.002, 200)
    net = uat.fit(np.repeat(settings, 4, 0), y, effort=0.1)
    assert 0.06 < net.report.held_out_rmse < 0.15


@pytest.mark.parametrize("jitter", [0, 1e-5])
def test_three_levels_are_joined_smoothly_with_a_warning(rng, jitter):
    x = np.c_[np.repeat([1, 2, 4], 40), rng.random(120)]  # the other input is scattered
    x[:, 0] += rng.normal(0, jitter, 120)
    net = uat.fit(x, x[:, 0] * np.exp(x[:, 1]), effort=0.2)
    between = rng.uniform([1, 0.1], [4, 0.9], (500, 2))
    assert np.abs(net(between)[:, 0] - between[:, 0] * np.exp(between[:, 1])).max() < 0.01
    assert warns(net, "levels of input 0, so nothing between them was tested")


def test_the_error_between_levels_is_estimated_on_any_number_of_ranks(rng):
    def truth(x):
        return np.abs(x[:, 0] - 0.55) * (1 + x[:, 1])

    x = grid(np.linspace(0, 1, 7), np.linspace(0, 1, 12))
    between = rng.random((2000, 2))
    shards = np.array_split(x, [0, 30])
    nets = on_ranks(
        3, lambda at, comm: uat.fit(shards[at], truth(shards[at]), effort=0.1, comm=comm)
    )
    assert nets[0].to_bytes() == nets[2].to_bytes()
    for net in nets[0], uat.fit(x, truth(x), effort=0.1):
        error = rmse(net, between, truth(between))
        assert error < 0.03
        assert error / 5 < net.report.between_levels_rmse_by_output[0] < 5 * error
        assert net.report.held_out_rmse >= net.report.between_levels_rmse_by_output[0]


def surface(x):
    return np.sin(3 * x[:, 0] + 2 * x[:, 1]) * np.exp(x[:, 0])


def test_a_few_extra_runs_do_not_hide_the_levels():
    x = np.r_[grid([0, 0.5, 1], np.linspace(0, 1, 40)), grid(np.linspace(0.1, 0.9, 6), [0])]
    assert warns(uat.fit(x, surface(x), effort=0.05), "two or three levels of input 0")


def test_only_validation_rows_between_the_levels_test_that_space(rng):
    x = rng.permutation(grid([0, 0.5, 1], np.linspace(0, 1, 40)))
    for rows, on_levels in (x[90:], True), (rng.random((30, 2)), False):
        net = uat.fit(x[:90], surface(x[:90]), validation=(rows, surface(rows)), effort=0.05)
        assert warns(net, "nothing between them was tested") == on_levels


def test_sweeps_of_one_input_at_a_time_say_nothing_of_the_rest():
    sweep = np.linspace(0, 1, 61)
    x = np.r_[grid(sweep, [0.5]), grid([0.5], sweep)]
    assert warns(uat.fit(x, surface(x), effort=0.1), "holds only on the lines")


def test_a_hard_corner_of_an_exact_table_counts_in_the_error():
    def pole(x):
        return 1 / (0.05 + x.sum(axis=1))

    x = np.random.default_rng(3).random((150, 2))
    net = uat.fit(x, pole(x), effort=0.3)
    assert net.report.held_out_rmse > 100 * net.report.training_rmse
    assert warns(net, "comes from very few rows")


def test_an_error_in_a_corner_without_rows_gets_a_warning():
    def pole(x):
        return 1 / (0.2 + x.sum(axis=1))

    x = np.random.default_rng(0).random((300, 2))
    cornered = x[x.sum(axis=1) > 0.25][:100]
    assert warns(uat.fit(cornered, pole(cornered), effort=0.5), "is probably far too low")
    assert not uat.fit(x, np.sin(x.sum(axis=1)), effort=0.1).report.warnings


def test_many_independent_outputs_are_not_taken_for_noise(rng):
    x = rng.random((200, 16))
    assert np.abs(uat.fit(x, x, effort=0.02)(x) - x).max() < 1e-3


def test_levels_that_move_together_are_said_to_be_untested(rng):
    size = np.repeat(np.arange(1.0, 7), 20)
    x = np.c_[size, size + rng.normal(0, 0.2, 120)]
    net = uat.fit(x, x[:, 0] - x[:, 1], effort=0.05)
    assert warns(net, "few levels of input 0, and none could be held out")


def test_an_angle_with_few_levels_is_said_to_be_untested():
    x = grid(np.arange(0, 360, 90.0), np.linspace(0, 1, 30))
    y = np.exp(np.cos(np.radians(x[:, 0] - 20))) * (1 + x[:, 1])
    net = uat.fit(x, y, periodic={0: 360}, effort=0.05)
    assert warns(net, "few levels of input 0, and none could be held out")


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_sound_fit_has_no_warning(rng, noise):
    x = rng.random((200, 2))
    y = np.sin(3 * x[:, 0]) + x[:, 1] + rng.normal(0, noise, 200)
    assert uat.fit(x, y, effort=0.1).report.warnings == []


def test_an_output_that_is_only_noise_is_named(rng):
    x = rng.random((300, 2))
    net = uat.fit(x, np.c_[x.sum(axis=1), rng.normal(size=300), np.ones(300)], effort=0.05)
    assert warns(net, "nothing better than a constant for output 1:")


def test_outliers_are_reported(rng):
    x = rng.random((300, 2))
    y = x.sum(axis=1) + rng.normal(0, 0.01, 300)
    y[:2] += 3
    assert warns(uat.fit(x, y, effort=0.05), "A few rows dominate the error: 2 of the 300")
