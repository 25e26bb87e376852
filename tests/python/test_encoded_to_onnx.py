"""Models with categories, gaps and angles as ONNX, in ONNX Runtime."""

import json

import numpy as np
import onnx
import onnxruntime
import pytest

import uat
from encoded_models import FLUIDS, INDEXED, encoded_network, wrapped_pieces

DTYPES = {"double": np.float64, "float": np.float32}


@pytest.fixture(params=DTYPES)
def check(request, tmp_path):
    """Exports a model in each precision, compares the two row by row, and gives the values."""
    dtype, path = DTYPES[request.param], tmp_path / "model.onnx"

    def check(net, rows):
        net.to_onnx(path, precision=request.param)
        onnx.checker.check_model(path, full_check=True)
        session, x = onnxruntime.InferenceSession(path), np.asarray(rows, dtype)
        actual = session.run(["y"], {"x": x})[0]
        expected = np.array([net._by_index()(row) for row in x.astype(float)], dtype)
        tolerance = 200 * np.finfo(dtype).eps
        np.testing.assert_allclose(actual, expected, tolerance, tolerance, strict=True)
        assert session.run(["y"], {"x": x[:0]})[0].shape == (0, net.output_count)
        return actual

    return check


def test_values_match_the_library(check):
    turns = INDEXED[[0] * 4]
    turns[:, 3] = -180, 180, -0.0, 3.6e7 + 16
    assert np.isfinite(check(encoded_network(), np.vstack([INDEXED, turns]))).all()


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
def test_a_bad_index_or_an_undeclared_gap_gives_nan(activation, check):
    faults = [(1, value) for value in (-1, -0.5, 0.5, 2, 4, 5, 1e30, np.inf, -np.inf)]
    faults += [(4, 3), (4, np.nan), (2, np.nan), (3, np.inf)]
    rows = INDEXED[[0] * (len(faults) + 1)]
    for row, (column, value) in zip(rows, faults, strict=False):
        row[column] = value
    values = check(encoded_network(activation), rows)
    assert np.isnan(values[:-1]).all()
    assert np.isfinite(values[-1]).all()


def test_pieces_with_a_wrapped_angle(check, rng):
    x = rng.uniform([0.5, 0.5, -9], [2, 2, 9], (200, 3))
    x[:2, 2] = np.nan, np.inf
    assert 20 < np.isfinite(check(wrapped_pieces(), x)).all(axis=1).sum() < 198


def test_the_labels_are_in_the_metadata_and_the_graph_is_not_read_back(tmp_path):
    encoded_network().to_onnx(tmp_path / "model.onnx")
    (entry,) = onnx.load(tmp_path / "model.onnx").metadata_props
    assert json.loads(entry.value)["encoding"][1]["labels"] == FLUIDS
    with pytest.raises(ValueError, match="encoding of categories, missing or periodic"):
        uat.from_onnx(tmp_path / "model.onnx")
