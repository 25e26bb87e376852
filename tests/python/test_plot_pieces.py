"""Plots of the sample model of pieces, whose cells are known by hand."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import uat
from drawing import border_points, is_white, labels, notes
from piece_models import labels_of, sample_model

pytestmark = pytest.mark.usefixtures("no_windows")

PIXEL = 0.004  # a step of the grid, at most


def marked(ax, kind):
    (lines,) = (each for each in ax.collections if each.get_label() == f"_{kind}")
    return np.array(lines.get_segments())


def test_cells_along_one_input():
    net = sample_model()
    ax = uat.plot.cells(net, along=0, through=[1, 1, 1.5])
    np.testing.assert_allclose(marked(ax, "borders")[:, 0, 0], [np.exp(-0.5), 1.1, 1.7], atol=PIXEL)
    assert marked(ax, "seams").size == 0
    assert ax.get_title() == "2 of 3 pieces at x[1] = 1, x[2] = 1.5"
    at, values = ax.lines[0].get_data()
    assert np.isnan(values[(at > 0.61) & (at < 1.1)]).all()
    assert np.isnan(values[at > 1.2]).sum() == 1  # no line is drawn across the jump at 1.7

    ax = uat.plot.cells(net, along=2, through=[1.5, 1, 1])
    np.testing.assert_allclose(marked(ax, "seams")[:, 0, 0], [1.3], atol=PIXEL)


def test_cells_along_two_inputs():
    ax = uat.plot.cells(sample_model(inputs=2))
    assert labels(ax) == ("x[0]", "x[1]")
    assert ax.get_title() == "3 pieces"
    np.testing.assert_allclose(marked(ax, "seams"), [[[1.1, 1.3], [1.7, 1.3]]], atol=PIXEL)
    x, y = border_points(ax).T
    distances = abs(np.array([np.log(x) + y - 1, x - 1.1, x - 1.7, y - 1.3]))
    assert distances.min(axis=0).max() < PIXEL
    assert set(distances.argmin(axis=0)) == {0, 1, 2, 3}


@pytest.mark.parametrize("plot", [uat.plot.contours, uat.plot.cells])
def test_what_is_outside_the_domain_is_blank(plot):
    ax = plot(sample_model(inputs=2))
    for point in [0.8, 1.8], [0.8, 0.7], [1.4, 1.8]:
        assert is_white(ax, point) == (labels_of(np.array([point]))[0] < 0)


def test_a_plot_that_is_all_outside_says_so():
    ax = uat.plot.cells(sample_model(), through=[1, 1, 2], lower=0.6, upper=1)
    assert notes(ax) == ["no values here"]
    assert ax.get_xlim() == (0.6, 1)
    assert labels(uat.plot.slices(sample_model(), along=1, through=[1, 1, 2], output=1))


def test_a_plain_network_has_one_cell():
    assert uat.plot.cells(uat.Network([2, 3, 1])).get_title() == "1 piece"


@pytest.mark.parametrize("inputs", [1, 2, 3])
@pytest.mark.parametrize("with_data", [False, True])
def test_the_overview_marks_the_cells(inputs, with_data):
    net = sample_model(inputs, outputs=1)
    x = np.random.default_rng(0).uniform(0.5, 2, (99, inputs))
    figure = uat.plot.overview(net, *([x, np.ones(99)] if with_data else []))
    assert figure.get_suptitle().startswith("model of 3 pieces")
    marks = [each for ax in figure.axes for each in ax.collections if each.get_label() == "_seams"]
    assert len(marks) == (3 if inputs == 3 else 1)


def test_the_overview_slices_through_the_domain_when_its_middle_is_outside():
    net = sample_model(outputs=1)
    assert net.region([1, 1.25, 1.25]) < 0
    figure = uat.plot.overview(net)
    assert all(np.isfinite(ax.lines[0].get_ydata()).any() for ax in figure.axes)


@pytest.mark.parametrize("name", ["contributions", "folding", "regions"])
def test_plots_of_one_network_are_refused(name):
    with pytest.raises(ValueError, match=f"{name} .* pieces"):
        getattr(uat.plot, name)(sample_model())
    assert not plt.get_fignums()
