"""Real approximations by pieces, through Python's dialogue, reports, plots and ONNX."""

import pickle
import re

import numpy as np
import onnxruntime
import pytest

import uat
from drawing import border_points

BOX, TOLERANCE = ([0, 0], [1, 1]), 1e-4
X = np.random.default_rng(0).random((5000, 2))


def ring(x):
    """0 and then 1 with the distance from the origin, and -1 beyond that."""
    radius = np.hypot(x[..., 0], x[..., 1])
    return np.select([radius < 0.6, radius < 1.2], [0, 1], -1)


def f(x):
    assert (ring(x) >= 0).all()
    return np.where(ring(x) == 0, np.sin(3 * x[..., 0]), 2 + x[..., 0] * x[..., 1])


def assert_meets_goal(y):
    inside = ring(X) >= 0
    np.testing.assert_array_equal(np.isnan(y[:, 0]), ~inside)
    assert abs(y[inside, 0] - f(X[inside])).max() <= TOLERANCE


@pytest.fixture(scope="module")
def net():
    return uat.approximate(f, *BOX, TOLERANCE, regions=ring)


def test_the_model_needs_neither_function(net):
    copy = pickle.loads(pickle.dumps(net))
    np.testing.assert_array_equal(copy.region(X), ring(X))
    assert_meets_goal(copy(X))


def test_the_report_prints(net):
    text = str(net.report)
    assert f"{net.piece_count} pieces, {net.report.parameter_count:,} parameters" in text
    assert re.search(r"Regions +0, 1\nBorders +the goal holds beyond 1e-06", text)


def test_telling_labels_and_values_in_batches_gives_the_same_model(net):
    search = uat.Approximation(*BOX, TOLERANCE, regions=True)
    while len(x := search.ask(500)):
        if search.wants_labels:
            search.tell_labels(ring(x))
        else:
            search.tell(f(x))
    np.testing.assert_array_equal(search.result()(X), net(X))


def test_a_start_that_meets_the_goal_is_kept(net):
    again = uat.approximate(f, *BOX, 2 * TOLERANCE, regions=ring, start=net, samples=net.samples)
    np.testing.assert_array_equal(again(X), net(X))


@pytest.mark.parametrize(("precision", "dtype"), [("double", np.float64), ("float", np.float32)])
def test_onnx_meets_the_goal(net, precision, dtype, tmp_path):
    net.to_onnx(tmp_path / "model.onnx", precision=precision)
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    assert_meets_goal(session.run(None, {"x": X.astype(dtype)})[0])


@pytest.mark.usefixtures("no_windows")
def test_the_plot_has_the_borders(net):
    points = border_points(uat.plot.cells(net))
    assert set(np.hypot(*points.T).round(2)) == {0.6, 1.2}
