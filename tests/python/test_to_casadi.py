"""CasADi's form of a model, held to the library and given to IPOPT."""

import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

import uat
from every_part import CASES, assert_within_1e_12, library_results, one_unit
from exported_networks import ACTIVATIONS

casadi = pytest.importorskip("casadi")

QUIET = {"print_time": False, "ipopt": {"print_level": 0, "sb": "yes"}}


def derivatives(function, rows, symbol=casadi.MX):
    """The values, Jacobians and Hessians that CasADi finds, in the library's shapes."""
    x = symbol.sym("x", function.size1_in(0))
    y = function(x)
    hessians = [casadi.hessian(y[output], x)[0] for output in range(y.numel())]
    call = casadi.Function("all", [x], [y, casadi.jacobian(y, x), *hessians])
    results = [[it.full() for it in call(row)] for row in rows]
    return (
        np.array([it[0][:, 0] for it in results]),
        np.array([it[1] for it in results]),
        np.array([it[2:] for it in results]),
    )


@pytest.mark.parametrize("symbol", ["MX", "SX"])
@pytest.mark.parametrize("case", CASES)
def test_values_and_both_derivatives_match_the_library(case, symbol):
    net, x = CASES[case]()
    y, jacobian, hessian = derivatives(net.to_casadi(), x, getattr(casadi, symbol))
    expected_y, expected_jacobian, _ = library_results(net, x)
    assert_within_1e_12(y, expected_y)
    known = np.isfinite(expected_y).all(axis=1)
    assert_within_1e_12(jacobian[known], expected_jacobian[known])
    assert_within_1e_12(hessian[known], net._by_index().hessian(x[known]))


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_each_activation_is_right_at_zero_and_far_out(activation):
    net, x = one_unit(activation), np.array([[-900], [-30], [-1e-9], [0], [1e-9], [30], [900]])
    expected = net(x), net.jacobian(x), net.hessian(x)
    for ours, theirs in zip(derivatives(net.to_casadi(), x), expected, strict=True):
        assert_allclose(ours, theirs, rtol=1e-13, atol=1e-15)
    assert np.isnan(float(net.to_casadi()(np.nan)))


def test_it_takes_a_column_for_each_point_and_outlives_a_change(net, x):
    function, y = net.to_casadi(), net(x)
    net.parameters = np.zeros(net.parameters.size)
    assert_within_1e_12(function(x=x.T)["y"].full().T, y)


def test_a_region_outside_the_domain_has_no_slopes():
    net, _ = CASES["pieces"]()
    assert net.region([1, 1, 1.9]) < 0
    y, jacobian, _ = derivatives(net.to_casadi(), [[1, 1, 1.9]])
    assert np.isnan(y).all()
    assert np.isnan(jacobian).all()


def test_a_nan_that_meets_only_weights_of_zero_is_kept():
    net = uat.Network.from_layers([([[1.0], [0.0]], None)])
    for symbol in casadi.MX, casadi.SX:
        y, _, _ = derivatives(net.to_casadi(), [[2, np.nan], [2, 1]], symbol)
        assert_allclose(y, net([[2, np.nan], [2, 1]]))


def test_without_casadi_the_extra_is_named(net, monkeypatch):
    monkeypatch.setitem(sys.modules, "casadi", None)
    with pytest.raises(ModuleNotFoundError, match=r"libuat\[casadi\]"):
        net.to_casadi()


def test_ipopt_finds_the_least_fuel_use_for_a_given_thrust(data_dir):
    table = np.loadtxt(data_dir / "simulations/b777.csv", delimiter=",", skiprows=1)
    x, y = table[:, :3], table[:, 3:5]  # Mach, altitude and throttle; thrust and fuel use
    net = uat.fit(x, y, hidden=[16], activation="tanh", optimizer="lm", iterations=150)
    (lower, upper), thrust = net.domain, 100_000

    point = casadi.MX.sym("point", 3)
    values = net.to_casadi()(point)
    problem = {"x": point, "f": values[1] / y[:, 1].mean(), "g": values[0] / thrust}
    solver = casadi.nlpsol("least_fuel", "ipopt", problem, QUIET)
    result = solver(x0=(lower + upper) / 2, lbx=lower, ubx=upper, lbg=1, ubg=1)
    assert solver.stats()["success"]
    best = result["x"].full()[:, 0]
    assert net.in_domain(best.clip(lower, upper))
    assert_allclose(best.clip(lower, upper), best, atol=1e-6)
    assert net(best)[0] == pytest.approx(thrust, rel=1e-7)

    # Without CasADi: bisect for the throttle on a grid of Mach numbers and altitudes.
    axes = np.linspace(lower, upper, 101).T
    grid = np.stack(np.meshgrid(axes[0], axes[1], axes[2, 50]), axis=-1).reshape(-1, 3)
    for halving in range(2, 32):
        grid[:, 2] += np.sign(thrust - net(grid)[:, 0]) * (upper - lower)[2] / 2**halving
    reached = net(grid)[np.isclose(net(grid)[:, 0], thrust, rtol=1e-6)]
    assert 0.999 * reached[:, 1].min() < net(best)[1] < (1 + 1e-6) * reached[:, 1].min()

    # The table's own rows near that thrust agree.
    near = np.abs(y[:, 0] / thrust - 1) < 0.2
    assert net(best)[1] == pytest.approx(y[near, 1].min(), rel=0.1)
