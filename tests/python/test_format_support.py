"""Spread and support in a file and in exported C. Never write their file in files/ anew."""

import ctypes
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat
from c_compilers import C99, CPP, PRECISIONS, run
from model_files import read, write
from piece_models import CModel, pointer
from uat._binding.library import lib

# Fitted to rows like those of `rows_like_the_files`. Input 0 and output 1 are logarithmic.
FILES = Path(__file__).parent / "files"
FILE = FILES / "format-2-support.safetensors"
X = np.array([[2, 0.7, 10, 0, 1], [2, np.nan, 350, 1, 0], [2, 0.2, 10, 0, 1], [2, 0.7, 10, 1, 1]])
DEVIATIONS = [[0.05698254982439632, 0.0506750068902992], [0.0826286889298665, 0.1244500462526978]]
PREFIX = "optional.support."


def rows_like_the_files(rng, count):
    """Two numbers that move together, an angle, and labels that are never both 1."""
    x = rng.uniform([0, -0.03, -60, 0, 0], [1, 0.03, 60, 0, 0], (count, 5))
    x[:, 1] += x[:, 0]
    x[:, 0] = np.exp(x[:, 0])
    x[:, 3:] = rng.choice([[0, 0], [0, 1], [1, 0]], count)
    x[rng.random(count) < 0.1, 1] = np.nan
    return x


def deviations(model, x):
    return model._call("uat_std", x, np.empty((len(x), model.outputs), x.dtype))[0]


def interval(model, x, level):
    limits = np.empty((2, len(x), model.outputs), x.dtype)
    call = lib.uat_interval_f32 if x.dtype == np.float32 else lib.uat_interval
    call(model.handle, pointer(x), len(x), level, *map(pointer, limits))
    return limits


@pytest.fixture(scope="module")
def model():
    return CModel(FILE.read_bytes())


def test_it_gives_the_same_results_and_is_saved_unchanged(model):
    assert_array_equal(model.locate("in_support", X), [1, 1, 0, 0])
    assert_allclose(deviations(model, X[:2]), DEVIATIONS, rtol=1e-12)
    assert model.to_bytes() == FILE.read_bytes()


def test_the_function_stands_without_the_optional_tensors(model):
    metadata, tensors = read(FILE.read_bytes())
    del metadata["spread_activations"]
    bare = CModel(write(metadata, {k: v for k, v in tensors.items() if "optional." not in k}))
    assert_array_equal(bare(X), model(X))
    with pytest.raises(ValueError, match="no support"):
        bare.locate("in_support", X)


@pytest.mark.parametrize(
    ("name", "place", "value", "message"),
    [
        ("coordinates", (0, 0), 5, "among the model's"),
        ("coordinates", (0, 0), -1, "among the model's"),
        ("coordinates", (0, 1), 4, "unknown kind 4"),
        ("coordinates", (0, 1), 2, "same kinds"),
        ("scaling", (0, 2), 0, "positive scale"),
        ("scaling", (0, 1), np.nan, "finite"),
        ("boxes", (0, 0), 9, "in order"),
        ("boxes", (0, -1), np.inf, "boxes"),
        ("reach", 0, -1, "reach"),
        ("reach", 0, np.nan, "reach"),
        ("slabs", (0, -1), -9, "slabs"),
        ("combinations.0.inputs", 0, 1, "of categories"),
        ("combinations.0.keys", 0, 9, "rise"),
    ],
)
def test_a_damaged_support_is_refused(name, place, value, message):
    metadata, tensors = read(FILE.read_bytes())
    tensors[PREFIX + name][place] = value
    with pytest.raises(ValueError, match=message):
        CModel(write(metadata, tensors))


@pytest.mark.parametrize("name", ["scaling", "boxes", "reach", "combinations.0.keys"])
def test_a_missing_or_misshapen_tensor_is_refused(name):
    metadata, tensors = read(FILE.read_bytes())
    array = tensors.pop(PREFIX + name)
    for replacement in {}, {PREFIX + name: array[np.newaxis]}:
        with pytest.raises(ValueError, match=name):
            CModel(write(metadata, tensors | replacement))


def wide_type(precision):
    return ctypes.c_float if precision == "float_only" else ctypes.c_double


def assert_export_matches(model, x, compiler, precision, folder):
    options = {"with_error_bars": True, "with_support": True}
    model.to_c(folder / "net.c", precision=precision, **options)
    run(*compiler, "-shared", "-fPIC", folder / "net.c", "-o", folder / "net.so", "-lm")
    library = ctypes.CDLL(str(folder / "net.so"))
    x = x.astype(PRECISIONS[precision])
    inside = model.locate("in_support", x)
    assert 0.05 < inside.mean() < 0.95
    assert_array_equal([library.net_in_support(row.ctypes) for row in x], inside)

    tolerance = 1e-10 if precision == "double" else 1e-3
    wide = wide_type(precision)
    size, low, high = np.zeros((3, 1, model.outputs), x.dtype)
    for row in x[:40, np.newaxis]:
        library.net_std(row.ctypes, size.ctypes)
        assert_allclose(size, deviations(model, row), tolerance)
        for level in 0.013, 0.5, 0.9:
            assert library.net_interval(row.ctypes, wide(level), low.ctypes, high.ctypes)
            assert_allclose([low, high], interval(model, row, level), tolerance, tolerance / 10)
    for level in 0, 1, np.nan:
        assert not library.net_interval(x.ctypes, wide(level), low.ctypes, high.ctypes)
        assert np.isnan([low, high]).all()
    return library


@pytest.mark.parametrize(
    ("precision", "compiler"),
    [("double", C99), ("float", C99), ("float", CPP), ("float_only", CPP)],
)
def test_exported_c_matches_the_library_behind_an_encoding(
    model, precision, compiler, rng, tmp_path
):
    x = rows_like_the_files(rng, 900)
    x[::2] = rng.permuted(x[::2], axis=0)
    x[::3, :3] *= 1.3
    x[[0, 1, 2, 50, 51, 52], [0, 3, 2, 0, 1, 4]] = [np.nan, 7, np.nan, -1, np.inf, 0.5]
    library = assert_export_matches(model, x, compiler, precision, tmp_path)
    row, limits = X[0].astype(PRECISIONS[precision]), np.zeros(2)
    level = wide_type(precision)(0.99999)  # more than the held-out rows back
    assert not library.net_interval(row.ctypes, level, limits.ctypes, limits.ctypes)


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("maker", ["fit", "counts", "approximate", "pieces"])
def test_exported_c_matches_the_library(maker, precision, rng, tmp_path):
    x = rng.uniform(0, 2, (80, 1))
    if maker == "fit":
        net = uat.fit(x, np.sin(x) + rng.normal(0, 0.1, x.shape), hidden=[2], effort=0.05)
    elif maker == "counts":
        net = uat.fit(x, rng.poisson(x), loss="poisson", hidden=[2], effort=0.05)
    elif maker == "approximate":
        net = uat.approximate(np.exp, [0], [2], 1e-3, relative=1e-2)
    else:
        net = uat.approximate(np.floor, [0], [1.9], 1e-2, regions=lambda x: 1 * (x[:, 0] >= 1))
    points = rng.uniform(-0.5, 2.5, (200, 1))
    assert_export_matches(CModel(net.to_bytes()), points, C99, precision, tmp_path)


@pytest.mark.parametrize("part", ["error_bars", "support"])
def test_a_part_is_exported_only_on_request_and_only_if_it_is_there(model, part, tmp_path):
    model.to_c(tmp_path / "net.c")
    assert not {"net_std", "net_in_support"} & set(
        (tmp_path / "net.c").read_text(encoding="utf-8").replace("(", " ").split()
    )
    without = CModel((FILES / "format-2-encoding.safetensors").read_bytes())
    with pytest.raises(ValueError, match=f"has no {part.replace('_', ' ')}, because"):
        without.to_c(tmp_path / "other.c", **{f"with_{part}": True})
    assert not (tmp_path / "other.c").exists()
