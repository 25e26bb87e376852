"""An encoding in a file, in calls and in exported C. Never write its file in files/ anew."""

import ctypes
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from c_compilers import C99, CPP, DTYPES, PRECISIONS, run
from model_files import read, write
from piece_models import CModel

# A logarithmic number, an angle of two harmonics and a category, which may all be missing, and a
# wrapped angle. No fitted row had the category's label 1.
FILE = Path(__file__).parent / "files/format-2-encoding.safetensors"
X = np.array([[1.5, 10, 0, 0.25], [np.nan, -1000, 2, 50], [0.5, np.nan, np.nan, -3.5]])
Y = [
    [2.2725455343906606, 0.7846689631306012],
    [2.8634598459056613, 0.9713215600165265],
    [2.48686832255037, 0.6501935130660199],
]


@pytest.fixture(scope="module")
def model():
    return CModel(FILE.read_bytes())


@pytest.fixture
def rows(rng):
    x = rng.uniform([0.4, -900, 0, -20], [2.2, 900, 1, 20], (300, 4))
    x[:, 2] = rng.choice([0, 2], len(x))
    x[:, :3][rng.random((len(x), 3)) < 0.2] = np.nan
    return x


def hessians(model, x):
    return model._call("uat_hessian", x, np.empty((len(x), 2, 4, 4), x.dtype))[0]


def test_it_gives_the_same_outputs_and_is_saved_unchanged(model):
    assert_allclose(model(X), Y, rtol=1e-13)
    assert model.to_bytes() == FILE.read_bytes()


def test_derivatives_match_differences_and_are_zero_along_categories_and_gaps(model, rows):
    slopes, curvatures = model.values_and_jacobians(rows)[1], hessians(model, rows)
    for column in 0, 1, 3:
        step = 1e-5 * np.eye(4)[column]
        above, below = (model.values_and_jacobians(rows + sign * step) for sign in (1, -1))
        assert_allclose(slopes[..., column], (above[0] - below[0]) / 2e-5, 1e-6, 1e-8)
        assert_allclose(curvatures[..., column], (above[1] - below[1]) / 2e-5, 1e-6, 1e-8)
    assert not slopes[..., 2].any()
    assert not curvatures[..., 2].any()


@pytest.mark.parametrize("dtype", DTYPES.values())
def test_one_row_gives_what_a_batch_does(model, rows, dtype):
    x = rows[:40].astype(dtype)
    tolerance = 300 * np.finfo(dtype).eps
    for call in model, lambda x: model.values_and_jacobians(x)[1], lambda x: hessians(model, x):
        singly = np.concatenate([call(row[np.newaxis]) for row in x])
        assert_allclose(singly, call(x), tolerance, tolerance)


def test_angles_repeat_to_the_last_bit(model):
    x = np.array([[1, 10.5, 0, 0.25]] * 3) + np.outer([0, -3, 2**20], [0, 360, 0, 4])
    for result in *model.values_and_jacobians(x), hessians(model, x):
        assert_array_equal(result, result[[0, 0, 0]])


@pytest.mark.parametrize(
    ("index", "message"),
    [
        (1, 'label "oil \\*/", which no fitted row had'),
        (3, "0 to 2"),
        (0.5, "index"),
        (-1, "index"),
    ],
)
def test_a_bad_index_is_nan_in_one_row_and_an_error_in_a_batch(model, index, message):
    x = np.array([[1, 0, 0, 0], [1, 0, index, 0]], float)
    assert np.isnan(model(x[1:])).all()
    assert all(np.isnan(part).all() for part in model.values_and_jacobians(x[1:]))
    assert_array_equal(model.locate("in_domain", x), [1, 0])
    with pytest.raises(ValueError, match=f"row 1, column 2.*{message}"):
        model(x)


def test_nan_where_no_gap_is_allowed_reaches_its_own_row(model):
    y = model(np.array([[1, 0, 0, np.nan], [1, np.inf, 0, 0], [1, 0, 0, 0]]))
    assert_array_equal(np.isnan(y).all(axis=1), [True, True, False])


def test_the_domain_holds_gaps_and_arcs_in_any_period(model):
    angles = [-90, 100, 270, 460, np.nan, 101, 269, -91]
    x = np.array([[np.nan, angle, np.nan, 0] for angle in angles])
    assert_array_equal(model.locate("in_domain", x), [1, 1, 1, 1, 1, 0, 0, 0])


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("compiler", [[*C99, "-O1"], CPP], ids=["c99", "c++"])
def test_exported_c_matches_the_library(model, rows, compiler, precision, tmp_path):
    model.to_c(tmp_path / "net.c", precision=precision, with_jacobian=True)
    run(*compiler, "-shared", "-fPIC", tmp_path / "net.c", "-o", tmp_path / "net.so", "-lm")
    library = ctypes.CDLL(str(tmp_path / "net.so"))
    x = rows[:60].astype(PRECISIONS[precision])
    x[:4, 2], x[4, 3] = [1, 3, 0.5, -1], np.nan
    tolerance = 1e-12 if precision == "double" else 1e-4
    for row in x:
        expected, slopes = model.values_and_jacobians(row[np.newaxis])
        y, again, jacobian = map(np.zeros_like, [expected, expected, slopes])
        library.net(row.ctypes, y.ctypes)
        library.net_jacobian(row.ctypes, again.ctypes, jacobian.ctypes)
        for actual, wanted in (y, expected), (again, expected), (jacobian, slopes):
            assert_allclose(actual, wanted, tolerance, tolerance)


@pytest.mark.parametrize(
    ("entry", "change", "message"),
    [
        (0, {"kind": "date"}, 'kind "date".*upgrade'),
        (0, {"missing": 1}, "true or false"),
        (0, {"missing": False}, "shape|features"),
        (1, {"period": 0}, "period 0"),
        (1, {"harmonics": 513}, "0 to 512"),
        (2, {"labels": ["a", "a", "b"]}, "distinct"),
        (2, {"labels": ["a", "b"]}, "codes.*shape"),
        (2, {"width": 2**62}, "codes"),
    ],
)
def test_a_damaged_encoding_is_refused(entry, change, message):
    metadata, tensors = read(FILE.read_bytes())
    encoding = json.loads(metadata["encoding"])
    encoding[entry] |= change
    with pytest.raises(ValueError, match=message):
        CModel(write(metadata | {"encoding": json.dumps(encoding)}, tensors))


def test_an_encoding_needs_its_feature_and_finite_codes():
    metadata, tensors = read(FILE.read_bytes())
    for change in {"required_features": "[]"}, {"format_version": "1"}:
        with pytest.raises(ValueError, match="uat_load_bytes"):
            CModel(write(metadata | change, tensors))
    tensors["encoding.2.codes"][0, 0] = np.nan
    with pytest.raises(ValueError, match="input 2's code 0"):
        CModel(write(metadata, tensors))
