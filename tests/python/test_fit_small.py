"""The default fit's size, and its networks on steps of each input."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat
from fit_measures import rmse


def skewed_table(rng, rows):
    """Jumps along two inputs that span decades."""
    z = rng.normal(size=(rows, 2))
    return np.exp(2 * z), np.floor(2 * z[:, 0]) % 2 + (z[:, 1] > -1)


@pytest.fixture(scope="module")
def skewed():
    rng = np.random.default_rng(0)
    x, clean = skewed_table(rng, 1500)
    y = clean + rng.normal(0, 0.2, len(x))
    return x, y, uat.fit(x, y, effort=0.3, threads=1)


def test_a_noisy_smooth_function_gets_a_small_network(rng):
    x = rng.random((1200, 2))
    clean = np.sin(3 * x[:, 0]) + x[:, 1] ** 2
    net = uat.fit(x[:200], clean[:200] + rng.normal(0, 0.1, 200))
    assert net.parameters.size < 300
    assert rmse(net, x[200:], clean[200:]) < 0.05


def test_jumps_along_skewed_inputs_are_found_and_the_report_holds(skewed, rng):
    *_, net = skewed
    x, clean = skewed_table(rng, 5000)
    error = rmse(net, x, clean)
    assert error < 0.3  # the jumps along the first input alone have a spread of 0.5
    assert 0.75 < np.hypot(error, 0.2) / net.report.held_out_rmse < 1.15
    assert net.parameters.size <= 8000


def test_a_wild_input_has_a_bounded_effect(skewed):
    *_, net = skewed
    assert_allclose(net([1.5, 1e12]), net([1.5, 1e6]))
    assert abs(net([1.5, 1e12])) < 3


def test_the_threads_do_not_change_a_copy(skewed):
    x, y, net = skewed
    assert_array_equal(uat.fit(x, y, effort=0.3, threads=2).parameters, net.parameters)


@pytest.mark.parametrize("most", [30, 1000])
def test_max_parameters_is_kept(skewed, most):
    x, y, _ = skewed
    assert uat.fit(x, y, effort=0.05, max_parameters=most).parameters.size <= most


@pytest.mark.parametrize(("hidden", "outputs"), [([], 1), ([5], 1), ([20, 7], 3), ([9], 6)])
def test_adamw_takes_the_same_steps_in_float_as_in_double(rng, hidden, outputs):
    x, y = rng.normal(size=(100, 3)).astype(np.float32), rng.normal(size=(100, outputs))
    options = {"hidden": hidden, "iterations": 30, "weight_decay": 0.1, "standardize": False}
    options["weights"] = rng.random(100)
    single, double = (
        uat.fit(x.astype(kind), y, optimizer="adamw", **options) for kind in (np.float32, float)
    )
    assert_allclose(single.parameters, double.parameters, atol=1e-4)
