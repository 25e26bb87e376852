"""Bands, and what is left blank for lack of support."""

import numpy as np
import pytest

import uat
from drawing import is_white, legend, notes
from uncertain_models import QUICK, approximation, metals, ring, stretches, stretches_table

pytestmark = pytest.mark.usefixtures("no_windows")


def test_a_curve_has_its_band_and_is_blank_without_support():
    net = stretches()
    ax = uat.plot.slices(net, upper=50)
    at, values = ax.lines[0].get_data()
    np.testing.assert_array_equal(values, np.where(net.in_support(at), net(at), np.nan))
    across, up = np.vstack([path.vertices for path in ax.collections[0].get_paths()]).T
    assert net.in_support(across).all()
    np.testing.assert_allclose(abs(np.array(net.interval(across)) - up).min(axis=0), 0, atol=1e-12)
    assert legend(ax) == ["90% interval"]
    assert ax.get_xlim()[1] >= 50
    assert ax.get_ylim()[1] < 6.5 < net(50.0)


def test_everywhere_adds_the_rest_in_dashes():
    net = stretches()
    ax = uat.plot.fit(net, *stretches_table(), everywhere=True)
    _, solid, dashed = ax.lines
    assert np.isnan(solid.get_ydata()).any()
    assert dashed.get_linestyle() == "--"
    np.testing.assert_array_equal(dashed.get_ydata(), net(dashed.get_xdata()))
    assert legend(ax) == ["data", "network", "90% interval"]
    assert not notes(ax)


@pytest.mark.parametrize("plot", [uat.plot.contours, uat.plot.cells])
def test_values_without_support_do_not_set_the_colour_scale(plot):
    ax = plot(ring(), lower=-4, upper=4)
    assert abs(ax.collections[0].levels).max() < 1.6
    assert [is_white(ax, point) for point in [(0.9, 0), (0, 0), (3, 3)]] == [False, True, True]
    ax = plot(ring(), lower=-4, upper=4, everywhere=True)
    assert abs(ax.collections[0].levels).max() > 1.6
    assert ax.collections[1].hatches == ["//"]
    assert not is_white(ax, (0, 0))


def test_a_plot_that_misses_the_data_is_drawn_and_marked():
    ax = uat.plot.slices(ring(), through=[0, 5])
    assert np.isfinite(ax.lines[1].get_ydata()).all()
    assert notes(ax) == ["far from the data"]
    ax = uat.plot.contours(ring(), lower=-0.1, upper=0.1)
    assert not is_white(ax, (0, 0))
    assert notes(ax) == ["far from the data"]


def test_one_curve_of_several_that_misses_the_data_is_left_out():
    ax = uat.plot.slices(ring(), through=[[0, 0.9], [0, 50]], output="flow")
    assert legend(ax) == ["north = 0.9", "north = 50 (no support)", "90% interval"]
    assert np.isnan(ax.lines[1].get_ydata()).all()


def test_a_category_has_bars_and_blank_cells():
    net = metals()
    ax = uat.plot.slices(net, along="metal", through=["brass", 4.5])
    assert np.isnan(ax.lines[0].get_ydata()).tolist() == [True, False]
    bar = ax.collections[0].get_segments()[-1]
    np.testing.assert_allclose(bar[:, 1], np.ravel(net.interval(["steel", 4.5])))
    ax = uat.plot.contours(net)
    assert [is_white(ax, point) for point in [(0, 0.5), (0, 4.5)]] == [False, True]
    assert uat.plot.contours(net, everywhere=True).collections[1].hatches == ["//"]


def test_the_band_has_a_level_that_few_rows_can_back():
    x, y = stretches_table()
    net = uat.fit(x, y, validation=(x[:6] + 0.01, y[:6]), **QUICK)
    with pytest.raises(ValueError, match="too few"):
        net.interval(x)
    assert legend(uat.plot.slices(net)) == ["85% interval"]


def test_an_approximation_is_drawn_to_the_sides_of_its_domain():
    ax = uat.plot.slices(approximation())
    assert legend(ax) == ["measured error"]
    assert np.isfinite(ax.lines[0].get_ydata()).all()
    net = uat.approximate(np.log, 3, 10, 1e-3, log_inputs=True)
    assert np.isfinite(uat.plot.slices(net).lines[0].get_ydata()).all()


@pytest.mark.parametrize("with_rows", [False, True])
def test_the_overview_slices_through_the_data_when_their_middle_is_empty(rng, with_rows):
    x = rng.normal(size=(500, 3))
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    net = uat.fit(x, x.sum(axis=1) + rng.normal(0, 0.1, 500), **QUICK)
    assert not net.in_support(np.median(x, axis=0))
    figure = uat.plot.overview(net, x if with_rows else None)
    assert ("row nearest" if with_rows else "middle of the support") in figure.get_suptitle()
    for ax in figure.axes[:3]:
        assert np.isfinite(ax.lines[0].get_ydata()).any()
        assert not notes(ax)
