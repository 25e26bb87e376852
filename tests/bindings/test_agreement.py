"""A model of 3 inputs and 2 outputs, on 7 rows, gives the same bits in every language.

One with a category, a gap and an angle also gives the same values as exported C and ONNX. One with
error bars and a support gives the same bits for those too.
"""

import ctypes
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import uat

RNG = np.random.default_rng(0)
X, A, B, C = (RNG.normal(size=shape) for shape in [(7, 3), (3, 5), 5, (5, 2)])

# tests/python/piece_models.py draws this file's tree. The first two rows lie on the two sides of
# its curved border, the next four are in the other cells, and the last is beyond its box.
PIECES_FILE = Path(__file__).parents[1] / "python/files/format-2.safetensors"
PIECES_X = np.array(
    [
        [0.7, 0.9, 1.35],
        [0.7, 0.9, 1.36],
        [1.5, 0.7, 1.0],
        [1.5, 1.2, 1.6],
        [1.9, 1.9, 1.9],
        [1.1, 0.5, 2.0],
        [2.5, 1.0, 1.0],
    ]
)
PIECES_LABELS, PIECES_INSIDE = [4, -7, 0, 0, 2, 0, 0], [1, 0, 1, 1, 1, 1, 0]

LEVEL = 0.8

FLUIDS = ["air", "oil", "water"]
# A fluid's index, a length that may be missing, and a heading. Only the last row is beyond the box.
ENCODED_X = np.array(
    [
        [0, 0.5, 10],
        [1, np.nan, 10],
        [2, -0.25, 370],
        [2, np.nan, -45.5],
        [1, 0.125, 1e6],
        [0, 0, 360],
        [1, 4, 180],
    ]
)


@pytest.fixture(scope="module")
def encoded():
    rng = np.random.default_rng(0)
    index, length, heading = rng.integers(3, size=90), *rng.uniform(-1, 1, (2, 90))
    y = np.c_[index * length + np.cos(np.pi * heading), np.sin(np.pi * heading + index)]
    length[::5] = np.nan
    x = {"fluid": np.take(FLUIDS, index), "length": length, "heading": 180 * heading}
    options = {"optimizer": "lm", "hidden": [4], "iterations": 10}
    net = uat.fit(x, y, missing="length", periodic={"heading": 360}, **options)
    net.domain = [0, -1, 0], [2, 1, 360]
    return net


@pytest.fixture(scope="module")
def uncertain():
    """Its rows lie about the first four of X."""
    rng = np.random.default_rng(0)
    x = X[rng.integers(4, size=120)] + rng.normal(0, 0.05, (120, 3))
    return uat.fit(x, x @ A[:, :2] + rng.normal(0, 0.1, (120, 2)), hidden=[3], effort=0.02)


@pytest.fixture(scope="module")
def net():
    return uat.Network.from_layers([(A, B), (C, None)], activation="tanh")


def results(net, x=X, layout=np.ascontiguousarray):
    """The values and Jacobians that evaluate/evaluate.c prints."""
    both = [layout(x), layout(x.astype(np.float32))]
    return np.concatenate([call(rows).ravel() for rows in both for call in (net, net.jacobian)])


def uncertainties(net):
    """What evaluate/evaluate.c prints last, if it is given a level."""
    both = X, X.astype(np.float32)
    tables = [it for x in both for it in (net.std(x), *net.interval(x, LEVEL), net.in_support(x))]
    return np.concatenate([table.ravel() for table in tables])


def test_python_matches_the_closed_form(net):
    hidden = np.tanh(X @ A + B)
    jacobian = np.einsum("ih,rh,ho->roi", A, 1 - hidden**2, C)
    exact = np.concatenate([(hidden @ C).ravel(), jacobian.ravel()])
    double, single = np.split(results(net), 2)
    np.testing.assert_allclose(double, exact, rtol=0, atol=1e-14)
    np.testing.assert_allclose(single, exact, rtol=0, atol=1e-5)


def test_python_places_the_rows_in_the_pieces():
    net = uat.load(PIECES_FILE)
    assert net.region(PIECES_X).tolist() == PIECES_LABELS
    assert net.in_domain(PIECES_X).tolist() == PIECES_INSIDE
    assert np.isnan(net(PIECES_X)).any(axis=1).tolist() == [label < 0 for label in PIECES_LABELS]


def test_python_finds_rows_with_and_without_support(uncertain):
    assert uncertain.in_support(X).tolist() == [True] * 4 + [False] * 3
    assert np.isfinite(uncertainties(uncertain)).all()


@pytest.mark.parametrize(
    "layout",
    [np.asfortranarray, lambda x: x.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3]],
    ids=["fortran_order", "strided"],
)
def test_numpy_layouts_agree(net, layout):
    assert not layout(X).flags.c_contiguous
    np.testing.assert_array_equal(results(net, X, layout), results(net))


def test_python_takes_labels_for_the_indices(encoded):
    rows = [[FLUIDS[int(index)], *rest] for index, *rest in ENCODED_X.tolist()]
    assert np.isfinite(encoded(rows)).all()
    np.testing.assert_array_equal(encoded(rows), encoded._by_index()(ENCODED_X))


@pytest.mark.parametrize(("precision", "dtype"), [("double", np.float64), ("float", np.float32)])
def test_exported_c_and_onnx_runtime_agree(encoded, precision, dtype, run, tmp_path):
    x = ENCODED_X.astype(dtype)
    expected, tolerance = encoded._by_index()(x), 100 * np.finfo(dtype).eps

    encoded.to_c(tmp_path / "model.c", precision=precision)
    run("cc", "-shared", "-fPIC", tmp_path / "model.c", "-o", tmp_path / "model.so", "-lm")
    function, y = ctypes.CDLL(str(tmp_path / "model.so")).model, np.empty_like(expected)
    for row, result in zip(x, y, strict=True):
        function(row.ctypes, result.ctypes)
    np.testing.assert_allclose(y, expected, tolerance, tolerance, equal_nan=False)

    encoded.to_onnx(tmp_path / "model.onnx", precision=precision)
    (y,) = onnxruntime.InferenceSession(tmp_path / "model.onnx").run(None, {"x": x})
    np.testing.assert_allclose(y, expected, tolerance, tolerance, equal_nan=False)


@pytest.fixture(params=["plain", "pieces", "encoded", "uncertain"])
def check(request, net, run, tmp_path):
    level = []
    if request.param == "plain":
        path, x, places = tmp_path / "model.safetensors", X, [0] * 7 + [1] * 7 + [1]
        net.save(path)
    elif request.param == "encoded":
        path, x, places = tmp_path / "model.safetensors", ENCODED_X, [0] * 7 + [1] * 6 + [0, 1]
        request.getfixturevalue("encoded").save(path)
    elif request.param == "uncertain":
        net, level = request.getfixturevalue("uncertain"), [str(LEVEL)]
        path, x = tmp_path / "model.safetensors", X
        places = [*[0] * 7, *net.in_domain(X), 1, *uncertainties(net)]
        net.save(path)
    else:
        path, x, places = PIECES_FILE, PIECES_X, [*PIECES_LABELS, *PIECES_INSIDE, 3]
    expected = np.concatenate([results(uat.load(path)._by_index(), x), places])

    def check(*command):
        rows = "".join(f"{value!r}\n" for value in x.ravel().tolist())
        printed = run(*command, path, *level, stdin=rows)
        np.testing.assert_array_equal(np.array(printed.split(), float), expected)

    return check


@pytest.mark.parametrize("language", ["c", "cc", "f90"])
def test_compiled_languages_agree(check, library, language):
    program = library.parent / f"tests/bindings/evaluate_{language}"
    if not program.exists():
        pytest.skip(f"{program} is not built")
    check(program)


def test_julia_agrees(check, julia):
    check(*julia, "tests/bindings/evaluate/evaluate.jl")


def test_rust_agrees(check, cargo):
    check(*cargo("run", "--example=evaluate", "--"))
