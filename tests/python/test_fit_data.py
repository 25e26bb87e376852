"""What a fit is given: tables, weights, validation rows, Jacobians, and a network to continue."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat

QUICK = {"hidden": [6], "optimizer": "lm", "iterations": 10}


@pytest.fixture
def x(rng):
    return rng.uniform(0.5, 2, (40, 3))


@pytest.fixture
def y(x):
    return np.c_[np.sin(x[:, 0]) * x[:, 1], 100 * x[:, 2] ** 2]


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_bad_value_is_named(value, x, y):
    bad = x.copy()
    bad[17, 2] = value
    with pytest.raises(ValueError, match=r"inputs .*row 17, column 2"):
        uat.fit(bad, y)
    with pytest.raises(ValueError, match=r"targets .*row 17, column 2"):
        uat.fit(x, bad)
    with pytest.raises(ValueError, match=r"validation_inputs .*row 17, column 2"):
        uat.fit(x, y, validation=(bad, y))


def test_bad_shapes_and_names(x, y):
    for arguments, options, message in [
        ((x, y[1:]), {}, "39 rows"),
        ((x[:0], y[:0]), {}, "no rows"),
        ((x, y), {"weights": np.zeros(40)}, "must not all be zero"),
        ((x, y), {"jacobians": np.zeros((40, 3, 2))}, r"must have shape \(40, 2, 3\)"),
        ((x, y), {"validation": (y, y)}, "2 columns; it must have 3"),
        ((x, y), {"input_names": ["a", "b", "c"]}, "assign net.input_names"),
        ((x, y), {"hiden": [3]}, 'did you mean "hidden"'),
        ((x, y), {"start": uat.Network([2, 2])}, "the model has 2 inputs"),
        ((x, y), {"start": uat.Network([3, 2]), "hidden": [3]}, "continued"),
    ]:
        with pytest.raises(ValueError, match=message):
            uat.fit(*arguments, **options)


def test_any_layout_gives_the_same_network(x, y):
    expected = uat.fit(x, y, **QUICK).parameters
    table = np.c_[x, y]
    for layout in [(x.tolist(), y.tolist()), (np.asfortranarray(x), y), np.hsplit(table, [3])]:
        assert_array_equal(uat.fit(*layout, **QUICK).parameters, expected)
    assert_allclose(uat.fit(x.astype("f4"), y, **QUICK).parameters, expected, atol=1e-3)
    assert_array_equal(table, np.c_[x, y])


def test_data_frames_keep_their_names(x, y):
    frame = pd.DataFrame(np.c_[x, y[:, 1]], columns=["a", "β", "c", "out"])
    inputs = frame[["a", "β", "c"]]
    net = uat.fit(inputs, frame["out"], log_inputs=["β"], **QUICK)
    assert (net.input_names, net.output_names) == (("a", "β", "c"), ("out",))
    assert net.input_scaling.logarithmic.tolist() == [False, True, False]
    assert_array_equal(net(frame[["c", "a", "β"]]), net(x))
    more = uat.fit(frame[["c", "a", "β"]], frame["out"], start=net, iterations=0)
    assert_array_equal(more(x), net(x))
    with pytest.raises(ValueError, match=r"log_inputs names \['b'\]"):
        uat.fit(inputs, frame["out"], log_inputs="b")


@pytest.mark.parametrize("optimizer", ["lm", "lbfgs", "adamw", "sgd"])
def test_a_weight_of_two_is_a_repeated_row(optimizer, x, y):
    options, weights = {**QUICK, "optimizer": optimizer}, 1 + (np.arange(40) < 9)
    weighted = uat.fit(x, y, weights=weights, **options)
    repeated = uat.fit(x.repeat(weights, axis=0), y.repeat(weights, axis=0), **options)
    assert_allclose(weighted(x), repeated(x), rtol=1e-6)
    assert weighted.report.training_rmse == pytest.approx(repeated.report.training_rmse)


@pytest.mark.parametrize("options", [QUICK, {"effort": 0.05}], ids=["lm", "default"])
def test_a_weight_of_zero_has_no_effect(options, x, y):
    plain = uat.fit(x, y, **options)
    outlier = (np.insert(table, 5, 1e9, axis=0) for table in (x, y))
    net = uat.fit(*outlier, weights=np.arange(41) != 5, **options)
    assert_array_equal(net(x), plain(x))
    for part in ("input_scaling", "output_scaling", "domain"):
        assert_array_equal(getattr(net, part), getattr(plain, part))


def test_a_negative_weight_is_refused(x, y):
    with pytest.raises(ValueError, match=r"weights has -1 at row 0.*negative"):
        uat.fit(x, y, weights=np.arange(40) - 1)


def test_validation_rows_stop_a_run_before_it_learns_noise(rng):
    x, grid = np.linspace(-3, 3, 30), np.linspace(-3, 3, 200)
    y, options = np.sin(x) + rng.normal(0, 0.3, 30), {"hidden": [30], "optimizer": "lm"}
    stopped = uat.fit(x, y, validation=(grid, np.sin(grid)), **options)
    overfit = uat.fit(x, y, **options)
    assert np.std(stopped(grid) - np.sin(grid)) < 0.8 * np.std(overfit(grid) - np.sin(grid))


def test_validation_rows_are_not_trained_on(x, y):
    net = uat.fit(x, y, validation=(x + 10, y + 1e6), effort=0.05)
    assert net.report.rows == 40
    assert net(x).max() < 1e4
    assert_array_equal(net.domain, [x.min(axis=0), x.max(axis=0)])


def test_logarithms_make_a_power_law_linear(rng):
    x = 10 ** rng.uniform(-4, 4, (30, 2))
    y = 3 * x[:, 0] ** 1.5 / x[:, 1]
    net = uat.fit(x, y, log_inputs=True, log_outputs=True, hidden=[], optimizer="lm")
    ((weights, bias),) = net.layers
    assert_allclose([*weights[:, 0], *bias], [1.5, -1, np.log(3)])
    x[4, 1] = -1
    with pytest.raises(ValueError, match=r"inputs has -1 at row 4, column 1.* positive"):
        uat.fit(x, y, log_inputs=[False, True])


@pytest.mark.parametrize("logarithms", [False, True])
@pytest.mark.parametrize("method", [{"optimizer": "lm"}, {"optimizer": "lbfgs"}, {"effort": 0.3}])
def test_jacobians_gain_accuracy(method, logarithms, rng):
    x = rng.uniform(1, 3, (500, 2)) * [1, 100]
    a, b = 2 * x[:, 0], x[:, 1] / 50
    y = np.c_[3 + np.sin(a) * np.cos(b), 1e3 * a * b]
    slopes = np.array([[np.cos(a) * np.cos(b), -np.sin(a) * np.sin(b)], [1e3 * b, 1e3 * a]])
    jacobians = slopes.transpose(2, 0, 1) * [2, 1 / 50]
    options = {"hidden": [14], "log_inputs": logarithms, "log_outputs": logarithms, **method}
    errors = [
        np.median(np.abs(uat.fit(x[:20], y[:20], jacobians=given, **options)(x) - y)[:, 0])
        for given in (None, jacobians[:20])
    ]
    assert errors[1] < errors[0] / 3


def test_continuing_on_shifted_data_does_not_jump(tmp_path):
    x = np.linspace(0, 2, 50)
    uat.fit(x, np.sin(x), **QUICK).save(tmp_path / "model")
    start = uat.load(tmp_path / "model")
    shifted = x + 1, np.sin(x + 1)
    assert_array_equal(uat.fit(*shifted, start=start, iterations=0)(x), start(x))
    net = uat.fit(*shifted, start=start)
    assert_array_equal(net.input_scaling, start.input_scaling)
    assert_array_equal(net.output_scaling, start.output_scaling)
    first = np.mean((start(x + 1) - shifted[1]) ** 2) / start.output_scaling.scale[0] ** 2
    assert net.report.history_loss[0] == pytest.approx(first)
    assert net.report.training_max_error < 1e-3
    assert_array_equal(net.domain, [[0], [3]])
    assert start.to_bytes() == (tmp_path / "model").read_bytes()


def test_the_layers_hide_no_scaling(x, y):
    net = uat.fit(1e3 * x + 5, y, activation="tanh", effort=0.05)
    *hidden, last = net.layers
    values = 1e3 * x + 5
    for weights, bias in hidden:
        values = np.tanh(values @ weights + bias)
    assert_allclose(values @ last[0] + last[1], net(1e3 * x + 5), rtol=1e-9)
