"""Oscillations, many outputs, and Jacobians that may disagree with the values."""

import numpy as np
import pytest

import uat
from fit_measures import rmse, warns
from thread_ranks import on_ranks


def test_an_exact_wave_is_exact_between_its_samples():
    days = np.arange(210.0)
    net = uat.fit(days, 5 + np.cos(2 * np.pi * days / 7 + 1), effort=0.05)
    assert rmse(net, days + 0.5, 5 + np.cos(2 * np.pi * (days + 0.5) / 7 + 1)) < 1e-5
    assert net.activations[0] == "sin"


def test_harmonics_beyond_the_sampling_rate_are_not_taken_for_their_aliases():
    steps = np.arange(200.0)
    net = uat.fit(steps, np.tanh(4 * np.sin(steps / 2)), effort=0.05)
    assert rmse(net, steps + 0.5, np.tanh(4 * np.sin((steps + 0.5) / 2))) < 2e-3


def test_a_cycle_known_at_a_few_phases_gets_a_warning():
    steps = np.arange(120.0)
    net = uat.fit(steps, steps % 8, effort=0.05)
    assert warns(net, "only a few phases")


def test_a_noisy_wave_across_two_inputs_is_found_on_ranks_too(rng):
    def truth(x):
        return np.sin(70 * x[:, 0] - 45 * x[:, 1]) + x[:, 1]

    x, fresh = rng.random((2, 200, 2))
    y = truth(x) + rng.normal(0, 0.2, 200)
    rows = np.array_split(np.arange(200), [0, 80])
    nets = on_ranks(3, lambda at, comm: uat.fit(x[rows[at]], y[rows[at]], effort=0.01, comm=comm))
    assert nets[0].to_bytes() == nets[1].to_bytes()
    for net in nets[0], uat.fit(x, y, effort=0.05, max_parameters=60):
        assert rmse(net, fresh, truth(fresh)) < 0.1
        assert 0.15 < net.report.held_out_rmse < 0.25
    assert net.report.parameter_count <= 60


def test_noise_is_not_taken_for_a_wave(rng):
    for _ in range(3):
        net = uat.fit(np.arange(150.0), rng.normal(size=150), effort=0.02)
        assert net.activations[0] != "sin"


def curves(x):
    time = np.linspace(0, 1, 60)
    decay = x[:, :1] * np.exp(-x[:, 1:] * time)
    return np.c_[decay, 1e5 * (2 - decay[:, ::3]), np.full(len(x), 7)]


def test_many_outputs_in_two_units_are_fitted_through_a_few_components(rng):
    x, fresh = rng.uniform(1, 2, (2, 150, 2))
    net = uat.fit(x, curves(x), effort=0.1)
    errors = np.abs(net(fresh) - curves(fresh)).mean(axis=0)
    assert errors[:60].max() < 1e-3
    assert errors[60:80].max() < 100
    assert errors[80] == 0
    assert len(net.report.held_out_rmse_by_output) == 81


def test_a_stopped_fit_of_components_gives_all_the_outputs(rng):
    x = rng.uniform(1, 2, (150, 2))
    net = uat.fit(x, curves(x), progress=lambda progress: progress.fraction > 0)
    assert net.report.stop_reason == "cancelled"
    assert net(x).shape == (150, 81)


@pytest.fixture
def sloped(rng):
    x, fresh = rng.random((2, 80, 2))
    slopes = np.c_[2 * np.cos(2 * x[:, 0]) * x[:, 1], np.sin(2 * x[:, 0])]
    return x, np.sin(2 * x[:, 0]) * x[:, 1], slopes, (fresh, np.sin(2 * fresh[:, 0]) * fresh[:, 1])


def test_jacobians_that_disagree_lose_their_weight(sloped):
    x, y, slopes, fresh = sloped
    net = uat.fit(x, y, jacobians=1.2 * slopes, effort=0.1)
    assert net.report.jacobian_weight < 1e-3
    assert warns(net, "may disagree")
    forced = uat.fit(x, y, jacobians=1.2 * slopes, jacobian_weight=1, effort=0.1)
    assert forced.report.jacobian_weight == 1
    assert rmse(net, *fresh) < rmse(forced, *fresh) / 20


def test_exact_jacobians_keep_their_weight_beside_noisy_values(sloped, rng):
    x, y, slopes, fresh = sloped
    net = uat.fit(x, y + rng.normal(0, 0.1, 80), jacobians=slopes, effort=0.1)
    assert net.report.jacobian_weight > 0
    assert rmse(net, *fresh) < 0.03


def test_a_weight_of_0_ignores_them_and_any_weight_needs_them(sloped):
    x, y, slopes, _ = sloped
    brief = {"optimizer": "lm", "hidden": [2], "iterations": 3}
    ignored = uat.fit(x, y, jacobians=slopes, jacobian_weight=0, **brief)
    assert np.array_equal(ignored.parameters, uat.fit(x, y, **brief).parameters)
    with pytest.raises(ValueError, match="needs jacobians"):
        uat.fit(x, y, jacobian_weight=2, **brief)
