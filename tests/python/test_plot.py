import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import uat
from drawing import labels, legend

pytestmark = pytest.mark.usefixtures("no_windows")

# Matplotlib cannot draw these if it takes them for mathematics.
INPUTS, OUTPUTS = ["$_$ paid", r"$\no$", "T"], ["cost in $^$", "_mass"]


def fitted(inputs, outputs=1, **options):
    """A network of the first few columns, and its data."""
    x = pd.DataFrame(np.random.default_rng(0).uniform(1, 3, (60, inputs)), columns=INPUTS[:inputs])
    columns = [10 + np.sin(x.sum(axis=1)), x.prod(axis=1)]
    y = pd.DataFrame(dict(zip(OUTPUTS[:outputs], columns, strict=False)))
    options = {"hidden": [4], "optimizer": "lm", "iterations": 8, **options}
    return uat.fit(x, y, **options), x, y


def test_fit():
    net, x, y = fitted(1)
    ax = uat.plot.fit(net, x, y)
    assert labels(ax) == (INPUTS[0], OUTPUTS[0])
    data, curve = (line.get_xydata() for line in ax.lines)
    assert set(map(tuple, data)) == set(map(tuple, np.hstack([x, y])))
    np.testing.assert_allclose(curve[:, 1], net(curve[:, 0]))
    strokes = np.array(ax.collections[0].get_segments())
    np.testing.assert_allclose(strokes[:, 1, 1], net(strokes[:, 0, 0]))
    assert f"RMSE {net.report.training_rmse:.3g}" in ax.get_title()


def test_plots_of_errors_match_columns_by_name():
    net, x, y = fitted(3, 2)
    table = pd.concat([y, x], axis=1).iloc[:, ::-1]
    errors = (net(x) - y.to_numpy())[:, 1]
    order = np.argsort(abs(errors))

    ax = uat.plot.residuals(net, table, table, along="T", output="_mass")
    assert labels(ax) == ("T", "error in _mass")
    np.testing.assert_allclose(ax.lines[-1].get_xydata(), np.c_[x["T"], errors][order])

    ax = uat.plot.predicted_against_true(net, table, table, output=-1)
    assert labels(ax) == ("true _mass", "predicted _mass")
    np.testing.assert_allclose(ax.lines[-1].get_xydata(), np.c_[y._mass, net(x)[:, 1]][order])

    ax = uat.plot.error_map(net, table, table, along=("T", 1), output=1)
    assert labels(ax) == ("T", INPUTS[1])
    np.testing.assert_allclose(ax.collections[0].get_array(), errors[order])
    np.testing.assert_allclose(ax.collections[0].get_offsets(), x.to_numpy()[order][:, [2, 1]])


def test_a_long_table_keeps_its_worst_rows_and_owns_up_to_gaps(net, rng):
    x = rng.normal(size=(20_000, 3))
    y = net(x)
    y[123, 0], y[5, 0], x[6, 1] = y[123, 0] + 7, np.nan, np.inf
    ax = uat.plot.predicted_against_true(net, x, y)
    true, predicted = ax.lines[-1].get_data()
    assert len(true) == 5000
    assert max(true - predicted) == pytest.approx(7)
    assert ax.get_title() == "RMSE 0.0495, largest 7\n2 of 20,000 rows are not finite"


def test_a_network_without_names_takes_those_of_the_data(net, x, y):
    frames = pd.DataFrame(x, columns=INPUTS), pd.DataFrame(y, columns=OUTPUTS)
    assert labels(uat.plot.residuals(net, *frames, along="T")) == ("T", f"error in {OUTPUTS[0]}")
    assert net.input_names is None
    assert labels(uat.plot.residuals(net, x, y)) == ("predicted y[0]", "error in y[0]")


def test_an_overview_of_other_rows_has_the_history():
    net, x, y = fitted(1)
    figure = uat.plot.overview(net, x[:5], y[:5])
    assert figure.axes[-1].get_ylabel().startswith("training loss")


def test_history():
    net, _, _ = fitted(1, optimizer="adamw")
    ax = uat.plot.history(net)
    assert labels(ax) == ("epoch", "training loss (mse)")
    expected = net.report.history_iterations, net.report.history_loss
    np.testing.assert_array_equal(ax.lines[0].get_data(), expected)


def test_slices():
    net, _, _ = fitted(3)
    ax = uat.plot.slices(net, along="T", through=[[1, 2, 0], [3, 2, 9]], upper=5)
    assert labels(ax) == ("T", OUTPUTS[0])
    assert legend(ax) == ["$_$ paid = 1", "$_$ paid = 3"]
    at, values = ax.lines[1].get_data()
    assert (at[0], at[-1]) == (net.domain.lower[2], 5)
    np.testing.assert_allclose(values, net([[3, 2, t] for t in at])[:, 0])


def test_logarithmic_columns_get_logarithmic_axes():
    net, x, _ = fitted(2, log_inputs=True, log_outputs=True)
    ax = uat.plot.slices(net)
    assert labels(ax) == (INPUTS[0], OUTPUTS[0])
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    held = x[INPUTS[1]]
    assert ax.get_title() == f"{INPUTS[1]} = {np.sqrt(held.min() * held.max()):.4g}"


@pytest.mark.parametrize(
    ("domain", "shown"),
    [
        ((-np.inf, np.inf), (4, 16)),
        ((50, np.inf), (50, 62)),
        ((-np.inf, 0), (-12, 0)),
        ((1, 1), (-5, 7)),
    ],
)
def test_a_domain_that_is_no_box_gives_way_to_the_scaling(domain, shown):
    net = uat.Network([1, 2, 1])
    net.input_scaling, net.domain = (10, -3), domain
    np.testing.assert_allclose(uat.plot.slices(net).lines[0].get_xdata()[[0, -1]], shown)


def test_contours():
    net, _, _ = fitted(3)
    ax = uat.plot.contours(net, along=(2, 0), through=2)
    assert labels(ax) == ("T", INPUTS[0])
    assert ax.figure.axes[1].get_ylabel() == OUTPUTS[0]
    filled = ax.collections[0]
    across, up = filled.allsegs[5][0].T
    values = net(np.c_[up, np.full_like(up, 2), across])
    assert filled.levels[5] - 1e-3 < values.min() < values.max() < filled.levels[6] + 1e-3


@pytest.mark.parametrize("kind", ["plain", "logarithmic", "sigmoid"])
def test_contributions_add_up_to_the_output_less_a_bias(kind):
    net = uat.Network([1, 3, 4, 1], "tanh", output_activation=kind if kind == "sigmoid" else None)
    net.output_scaling = (2, 5, kind == "logarithmic")
    ax = uat.plot.contributions(net)
    *units, total = (line.get_ydata() for line in ax.lines)
    y = net(ax.lines[0].get_xdata())
    expected, label = {
        "plain": lambda: (y, "y"),
        "logarithmic": lambda: (np.log(y), "log(y)"),
        "sigmoid": lambda: (np.log((y - 2) / (7 - y)), "y, before sigmoid"),
    }[kind]()
    assert labels(ax) == ("x", f"contribution to {label}")
    assert len(units) == 4
    np.testing.assert_allclose(sum(units), total, atol=1e-12)
    assert np.ptp(expected - total) < 1e-12


def test_folding():
    net, _, _ = fitted(1, hidden=[3, 2])
    axes = uat.plot.folding(net)
    assert labels(axes[-1]) == (INPUTS[0], OUTPUTS[0])
    assert [len(ax.lines) for ax in axes] == [3, 2, 1]
    at, values = axes[1].lines[1].get_data()
    np.testing.assert_allclose(values, net.hidden_values(at, 1).activations[:, 1])


def test_regions():
    net, _, _ = fitted(3, activation="relu", hidden=[8])
    ax = uat.plot.regions(net, along="T", through=2, lower=-9, upper=9)
    assert labels(ax) == ("T", OUTPUTS[0])
    at = np.linspace(-9, 9, 99)
    drawn = np.interp(at, *ax.lines[0].get_data())
    np.testing.assert_allclose(drawn, net([[2, 2, t] for t in at])[:, 0])

    ax = uat.plot.regions(net, through=2, lower=1, upper=3)
    assert labels(ax) == tuple(INPUTS[:2])
    count = len(net.linear_regions(1, 3, origin=[0, 0, 2], directions=np.eye(3)[:2]))
    assert len(ax.collections[0].get_paths()) == count > 1
    assert ax.get_title() == f"{count} linear regions at T = 2"


def test_each_plot_draws_on_the_axes_that_it_is_given():
    (one, *data_of_one), (two, *data) = fitted(1), fitted(2, activation="relu")
    plot = uat.plot
    calls = [(plot.fit, one, *data_of_one)]
    calls += [(f, two, *data) for f in (plot.residuals, plot.predicted_against_true)]
    calls += [(plot.error_map, two, *data), (plot.history, two), (plot.regions, two)]
    calls += [(f, two) for f in (plot.slices, plot.contours, plot.cells, plot.contributions)]
    assert {call[0].__name__ for call in calls} | {"folding", "overview"} == set(plot.__all__)
    _, axes = plt.subplots(len(calls) + 2)
    for (function, *arguments), ax in zip(calls, axes, strict=False):
        assert function(*arguments, ax=ax) is ax
    assert plot.folding(two, ax=axes[-2:]) == list(axes[-2:])
    assert all(ax.has_data() for ax in axes)
    assert len(plt.get_fignums()) == 1


@pytest.mark.parametrize(
    ("inputs", "outputs", "data", "expected"),
    [
        (1, 1, 0, [0, "iteration"]),
        (1, 2, 2, [0, 0, 0, 0, "iteration"]),
        (2, 1, 1, [0, "iteration"]),
        (2, 1, 2, [0, 0, f"true {OUTPUTS[0]}", "iteration"]),
    ],
)
def test_overview(inputs, outputs, data, expected):
    net, *tables = fitted(inputs, outputs)
    before = net.to_bytes()
    figure = uat.plot.overview(net, *tables[:data])
    labels(figure.axes[0])
    across = [ax.get_xlabel() for ax in figure.axes if ax.get_xlabel()]
    assert across == [label or INPUTS[0] for label in expected]
    assert net.to_bytes() == before


def test_overview_of_a_large_network_shows_what_matters_and_says_so(rng):
    weights = np.ones((30, 7))
    weights[17], weights[4] = 9, 5
    net = uat.Network.from_layers([(weights, None)])
    x = rng.normal(size=(20, 30))
    figure = uat.plot.overview(net, x, net(x))
    assert len(figure.axes) == 6 * 4
    across = [ax.get_xlabel() for ax in figure.axes[-4:]]
    assert across == ["true y[5]", "predicted y[5]", "x[17]", "x[4]"]
    assert "2 of 30 inputs" in figure.get_suptitle()
    assert "first 6 of 7 outputs" in figure.get_suptitle()


def test_overview_of_an_approximation_and_of_one_row():
    net = uat.approximate(lambda x: 2 * x, 0, 1, 1e-3)
    assert [ax.get_xlabel() for ax in uat.plot.overview(net).axes] == ["x"]
    assert len(uat.plot.overview(net, [0.5], [1.0]).axes) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda net, x, y: uat.plot.fit(net, x, y), "one input, and this has 3"),
        (lambda net, x, y: uat.plot.overview(net, x, y[1:]), "7 rows, but y has 6"),
        (lambda net, x, y: uat.plot.overview(net, y=y), "without x"),
        (lambda net, x, y: uat.plot.overview(net, x * np.nan), "no row"),
        (lambda net, x, y: uat.plot.residuals(net, x, y * np.nan), "no row"),
        (lambda net, x, y: uat.plot.error_map(net, x, y, along=(1, 1)), "two different inputs"),
        (lambda net, x, y: uat.plot.slices(net, along="T"), "no input 'T'"),
        (lambda net, x, y: uat.plot.slices(net, output=2), "no output 2"),
        (lambda net, x, y: uat.plot.slices(net, lower=1, upper=0), "from 1 to 0"),
        (lambda net, x, y: uat.plot.contours(net, through=np.nan), "finite"),
        (lambda net, x, y: uat.plot.history(net), "no training history"),
        (lambda net, x, y: uat.plot.regions(net), "tanh"),
        (lambda net, x, y: uat.plot.folding(net, ax=[]), "2 layers"),
        (lambda net, x, y: uat.plot.contributions(uat.Network([1, 1])), "no hidden units"),
    ],
)
def test_a_refusal_leaves_no_figure(net, x, y, call, message):
    with pytest.raises(ValueError, match=message):
        call(net, x, y)
    assert not plt.get_fignums()


def test_without_matplotlib_the_extra_is_named(run_python):
    program = "import sys, uat; sys.modules['matplotlib'] = None; "
    result = run_python("-c", program + "uat.plot.overview(uat.Network([1, 1]))", check=False)
    assert "libuat[plot]" in result.stderr
