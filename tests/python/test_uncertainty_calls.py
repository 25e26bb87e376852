"""How std, interval and in_support take and give arrays. Their statistics are tested elsewhere."""

import copy
import ctypes
import pickle
import subprocess

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import uat
from uat.sklearn import Regressor
from uncertain_models import QUICK, approximation, metals, ring, ring_table, stretches

ROWS = np.array([[0.9, 0], [0, 0], [0, -0.9]])


def results(net, x):
    return [net.std(x), *net.interval(x), net.in_support(x)]


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int64])
@pytest.mark.parametrize(
    ("model", "shape"),
    [(ring, shape) for shape in [(2,), (1, 2), (5, 2), (0, 2)]]
    + [(stretches, shape) for shape in [(), (1,), (5,), (5, 1)]],
)
def test_shapes_and_types_are_those_of_a_call(model, shape, dtype):
    net, x = model(), np.ones(shape, dtype)
    expected = [net(x)] * 3 + [net.in_domain(x)]
    for found, like in zip(results(net, x), expected, strict=True):
        assert (type(found), found.shape, found.dtype) == (type(like), like.shape, like.dtype)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_each_output_has_its_own_noise(dtype):
    net, x = ring(), ROWS.astype(dtype)
    np.testing.assert_allclose(net.std(x)[[0, 2]], [[0.1, 1]] * 2, rtol=0.3)
    (low, high), (inner_low, inner_high) = net.interval(x), net.interval(x, level=0.5)
    assert (np.diff([low, inner_low, net(x), inner_high, high], axis=0) > 0).all()
    np.testing.assert_array_equal(net.interval(x, 0.9), (low, high))
    assert net.in_support(x).tolist() == [True, False, True]


def test_a_frame_is_matched_by_name():
    x, y = ring_table(9)
    np.testing.assert_equal(results(ring(), y.join(x).iloc[:, ::-1]), results(ring(), x.to_numpy()))


def test_labels_and_gaps():
    net, rows = metals(), [["steel", 4.5], ["steel", None], ["brass", 4.5]]
    indices = [[1, 4.5], [1, np.nan], [0, 4.5]]
    np.testing.assert_equal(results(net, rows), results(net._by_index(), indices))
    assert np.isfinite(net.std(rows)).all()
    assert net.in_support([*rows, ["tin", 4.5]]).tolist() == [True, True, False, False]
    for call in net.std, net.interval:
        with pytest.raises(ValueError, match="tin"):
            call(["tin", 4.5])


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))],
    ids=["copy", "deepcopy", "pickle"],
)
def test_copies_keep_both(duplicate):
    for net, x in (ring(), ROWS), (metals(), ["brass", 4.5]), (approximation(), [1, 3]):
        np.testing.assert_equal(results(duplicate(net), x), results(net, x))


@pytest.mark.parametrize("level", [0, 1, -0.5, 90, np.nan])
def test_a_level_outside_0_and_1_is_refused(level):
    with pytest.raises(ValueError, match=r"level is.*above 0 and below 1"):
        ring().interval(ROWS, level)


def test_other_refusals(net, x):
    with pytest.raises(TypeError, match="level"):
        ring().interval(ROWS, "90%")
    for name in "std", "interval", "in_support":
        with pytest.raises(ValueError, match=r"no (error bars|support), because"):
            getattr(net, name)(x)
        with pytest.raises(ValueError, match="shape"):
            getattr(ring(), name)(x)


def test_to_c_adds_them_on_request(tmp_path):
    net, source = ring(), tmp_path / "ring.c"
    net.to_c(source)
    assert "ring_std" not in source.read_text()
    assert "ring_in_support" not in source.read_text()
    net.to_c(source, with_error_bars=True, with_support=True)
    subprocess.run(
        ["cc", "-shared", "-fPIC", source, "-o", tmp_path / "ring.so", "-lm"], check=True
    )
    library, deviations = ctypes.CDLL(str(tmp_path / "ring.so")), np.empty(2)
    for row in ROWS:
        library.ring_std(row.ctypes, deviations.ctypes)
        np.testing.assert_allclose(deviations, net.std(row), rtol=1e-10)
        assert library.ring_in_support(row.ctypes) == net.in_support(row)


@pytest.mark.parametrize("precision", ["double", "float", "float_only"])
def test_exported_c_has_the_same_limits_and_log_normal_deviations(precision, rng, tmp_path):
    x = rng.random((200, 1))
    y = np.c_[np.exp(rng.uniform(0, x)), rng.random((200, 1)) < x]
    net = uat.fit(x, y, log_outputs=[True, False], output_activation="sigmoid", effort=0.01)
    net.to_c(tmp_path / "net.c", precision=precision, with_error_bars=True)
    command = ["cc", "-shared", "-fPIC", "-Wall", "-Wconversion", "-Werror", "net.c", "-lm"]
    subprocess.run([*command, "-o", "net.so"], check=True, cwd=tmp_path)
    library = ctypes.CDLL(str(tmp_path / "net.so"))
    dtype = np.float64 if precision == "double" else np.float32
    level = (ctypes.c_float if precision == "float_only" else ctypes.c_double)(0.95)
    deviations, low, high = np.empty((3, 2), dtype)
    for row, end in (0.0, low), (1.0, high):
        library.net_std(np.array([row], dtype).ctypes, deviations.ctypes)
        library.net_interval(np.array([row], dtype).ctypes, level, low.ctypes, high.ctypes)
        np.testing.assert_allclose(deviations, net.std([[row]])[0], rtol=1e-4)
        np.testing.assert_allclose(
            [[low], [high]], net.interval([[row]], 0.95), rtol=1e-4, atol=1e-6
        )
        assert end[1] == row


def test_onnx_has_the_values_alone(tmp_path):
    ring().to_onnx(tmp_path / "ring.onnx")
    np.testing.assert_allclose(
        uat.from_onnx(tmp_path / "ring.onnx")(ROWS), ring()(ROWS), atol=1e-12
    )


@pytest.mark.parametrize("target", ["depth", ["depth"], ["depth", "flow"]])
def test_the_regressor_returns_std(target):
    x, y = ring_table(100)
    pipeline = make_pipeline(StandardScaler(), Regressor(effort=QUICK["effort"])).fit(x, y[target])
    mean, std = pipeline.predict(x, return_std=True)
    assert mean.shape == std.shape == y[target].shape
    np.testing.assert_array_equal(mean, pipeline.predict(x))
    expected = pipeline[-1].network_.std(pipeline[0].transform(x))
    np.testing.assert_array_equal(std.ravel(), expected.ravel())
