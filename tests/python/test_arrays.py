"""The shapes, layouts and types that a Network accepts, and those that it refuses."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat


def unaligned(array):
    return np.frombuffer(bytearray(b"\0" + array.tobytes()), offset=1).reshape(array.shape)


LAYOUTS = {
    "fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    "reversed": lambda a: a[::-1].copy()[::-1],
    "read-only": lambda a: np.frombuffer(a.tobytes()).reshape(a.shape),
    "unaligned": unaligned,
    "big-endian": lambda a: a.astype(">f8"),
    "long double": lambda a: a.astype(np.longdouble),
    "objects": lambda a: a.astype(object),
    "list": np.ndarray.tolist,
    "frame": pd.DataFrame,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_bits(layout, net, x, y):
    assert_array_equal(net(layout(x)), net(x), strict=True)
    np.testing.assert_equal(net.grad(layout(x), layout(y)), net.grad(x, y))
    np.testing.assert_equal(net.vjp(layout(x), layout(y)), net.vjp(x, y))


@pytest.mark.parametrize("rows", [1, 2000])
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_so_do_one_row_and_a_table_that_is_too_long_to_copy(layout, rows, net, rng):
    x = rng.normal(size=(rows, 3))
    for call in net, net.jacobian, net.value_and_jacobian, net.hessian, net.in_domain:
        np.testing.assert_equal(call(layout(x)), call(x))


def test_rows_called_from_many_threads_keep_their_own_results(rng):
    net = uat.Network([3, 400, 400, 2])  # slow enough for the calls to overlap
    rows = rng.normal(size=(400, 3))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(net, rows))
    assert_allclose(results, net(rows), atol=1e-12)
    assert all(y.flags.owndata and y.flags.writeable for y in results)


@pytest.mark.parametrize("kind", [list, tuple])
@pytest.mark.parametrize("number", [float, np.float64])
def test_a_row_of_floats_is_a_vector(kind, number, net, x):
    assert_array_equal(net(kind(map(number, x[0]))), net(x[0]), strict=True)
    with pytest.raises(ValueError, match=r"x has shape \(2,\), but must have shape \(rows, 3\)"):
        net(kind(map(number, x[0, :2])))


@pytest.mark.parametrize("writeable", [True, False])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_ready_array_is_not_copied(dtype, writeable, net, rng):
    x = rng.normal(size=(100_000, 3)).astype(dtype)
    expected = net(x)
    x.flags.writeable = writeable
    tracemalloc.start()
    y = net(x)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert_array_equal(y, expected)
    assert peak < y.nbytes + x.nbytes / 10


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float16])
def test_other_real_types_are_computed_in_double(dtype, net):
    assert_array_equal(net(np.eye(3, dtype=dtype)), net(np.eye(3)), strict=True)


def test_float32_stays(net, x, y):
    x32, y32 = np.float32(x), np.float32(y)
    for same in x32, np.asfortranarray(x32), x32.astype(">f4"), pd.DataFrame(x32):
        assert_allclose(net(same), np.float32(net(x)), atol=1e-5, strict=True)
    assert [part.dtype for part in net.vjp(x32, y32)] == [np.float64, np.float32]
    assert net.grad(x32, y32)[1].dtype == np.float64


def test_mixed_precisions_are_computed_in_double(net, x, y):
    x32 = np.float32(x)
    np.testing.assert_equal(net.grad(x32, y), net.grad(np.float64(x32), y))


@pytest.mark.parametrize(
    ("inputs", "outputs", "given", "returned"),
    [
        (3, 2, (7, 3), (7, 2)),
        (3, 1, (7, 3), (7, 1)),
        (3, 2, (0, 3), (0, 2)),
        (3, 2, (3,), (2,)),
        (3, 1, (3,), (1,)),
        (1, 1, (7, 1), (7, 1)),
        (1, 1, (7,), (7,)),
        (1, 1, (0,), (0,)),
        (1, 1, (), ()),
        (1, 2, (7,), (7, 2)),
        (1, 2, (), (2,)),
    ],
)
def test_shapes(inputs, outputs, given, returned, rng):
    net = uat.Network([inputs, 4, outputs])
    x = rng.normal(size=given)
    y = net(x)
    assert y.shape == returned
    assert_array_equal(y.ravel(), net(x.reshape(-1, inputs)).ravel())
    assert net.grad(x, y)[0] < 1e-28
    assert net.vjp(x, y)[1].shape == given


def test_a_vector_of_targets_serves_one_output(x, y):
    net = uat.Network([3, 4, 1])
    np.testing.assert_equal(net.grad(x, y[:, 0]), net.grad(x, y[:, :1]))


def test_zero_rows_give_a_zero_gradient(net, x, y):
    np.testing.assert_equal(net.grad(x[:0], y[:0]), (0, np.zeros(net.parameters.size)))


def test_nan_and_masked_values_reach_only_their_own_rows(net, x):
    x[2, 1] = np.nan
    masked = np.ma.array(x)
    masked[5, 0] = np.ma.masked
    assert np.isnan(net(x)).all(axis=1).nonzero()[0].tolist() == [2]
    assert np.isnan(net(masked)).any(axis=1).nonzero()[0].tolist() == [2, 5]


@pytest.mark.parametrize("shape", [(), (2,), (6,), (3, 7), (7, 0), (2, 7, 3)])
def test_a_wrong_shape_is_named(shape, net):
    with pytest.raises(ValueError, match=r"must have shape \(rows, 3\)") as error:
        net(np.zeros(shape))
    assert str(shape) in str(error.value)


@pytest.mark.parametrize("shape", [(6, 2), (7, 1), (2, 7), (14,), (2,)])
def test_targets_are_never_broadcast(shape, net, x):
    with pytest.raises(ValueError, match="y has shape"):
        net.grad(x, np.zeros(shape))


@pytest.mark.parametrize(
    "bad",
    [
        np.ones(3, complex),
        np.array([1, 2, 3j], object),
        ["1", "2", "3"],
        np.array([1, 2, "3"], object),
        [1, 2, None],
        np.zeros(3, "datetime64[s]"),
        {0: 1},
        None,
    ],
)
def test_what_is_not_a_real_number_is_refused(bad, net):
    with pytest.raises(TypeError, match="x must hold real numbers"):
        net(bad)


def test_ragged_rows_are_refused(net):
    with pytest.raises(ValueError, match="x is not a rectangular array"):
        net([[1, 2, 3], [4, 5]])
