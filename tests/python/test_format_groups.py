"""Groups of outputs in a file, in calls and in exports. Never write their file in files/ anew."""

import ctypes
import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat
from c_compilers import C99, CPP, DTYPES, PRECISIONS, run
from encoded_models import INDEXED
from grouped_models import GROUPS_FILE, encoded_groups
from model_files import read, write

X = np.array([[0.7, 1.0, 0.6], [1.9, 0.5, 1.5]])
Y = [
    [
        0.38899503385791645,
        -0.14255532659979647,
        1.3008329251741046,
        1.727938409062739,
        2.620151488650868,
    ],
    [
        -0.10685364197616776,
        -0.14310207997462582,
        1.2925598983273374,
        1.87518418855763,
        1.2955730970836419,
    ],
]


def groups_of(metadata, tensors):
    """Each group's outputs, and its function as a model of its own."""
    activations = json.loads(metadata["activations"])
    for index, count in enumerate(tensors["groups.activation_counts"]):
        prefix = f"groups.{index}."
        own = {name[len(prefix) :]: it for name, it in tensors.items() if name.startswith(prefix)}
        own |= {name: it for name, it in tensors.items() if not name.startswith("groups.")}
        features = ["pieces"] * ("tree.nodes" in own) + ["encoding"] * ("encoding" in metadata)
        head = {"required_features": features, "activations": activations[:count]}
        activations = activations[count:]
        alone = write(metadata | {key: json.dumps(it) for key, it in head.items()}, own)
        outputs = np.flatnonzero(tensors["groups.of_output"] == index)
        yield outputs, uat.Network.from_bytes(alone)._by_index()


@pytest.fixture(scope="module")
def net():
    return uat.load(GROUPS_FILE)


@pytest.fixture(params=["with pieces", "encoded"])
def case(request, net, rng):
    if request.param == "encoded":
        return encoded_groups()._by_index(), INDEXED
    return net, rng.uniform(0.5, 2, (30, 3))


def test_it_gives_the_same_outputs_and_is_saved_unchanged(net):
    assert_allclose(net(X), Y, rtol=1e-13)
    assert net.to_bytes() == pickle.loads(pickle.dumps(net)).to_bytes() == GROUPS_FILE.read_bytes()


@pytest.mark.parametrize("dtype", DTYPES.values())
@pytest.mark.parametrize("call", ["__call__", "jacobian", "hessian"])
def test_each_output_is_that_of_its_group_in_a_batch_and_in_one_row(case, call, dtype):
    model, x = case[0], case[1].astype(dtype)
    batch = getattr(model, call)(x)
    singly = np.array([getattr(model, call)(row) for row in x])
    for outputs, group in groups_of(*read(model.to_bytes())):
        assert_array_equal(batch[:, outputs], getattr(group, call)(x))
        assert_array_equal(singly[:, outputs], [getattr(group, call)(row) for row in x])


def test_a_batch_of_several_chunks_keeps_its_rows_in_order(net, rng):
    x = rng.uniform(0.5, 2, (25_000, 3))
    assert_allclose(net.hessian(x)[::997], net.hessian(x[::997]), 1e-11, 1e-12)


def test_its_cells_are_those_of_its_pieces(net):
    _, pieces = list(groups_of(*read(GROUPS_FILE.read_bytes())))[1]
    assert net.piece_count == 3
    assert_array_equal(net._piece_indices(X), pieces._piece_indices(X))
    assert_array_equal(net.region([*X, [np.nan] * 3]), [0, 0, -1])
    assert "5 outputs in 3 groups, one of them in 3 pieces" in repr(net)


def test_bounds_hold_each_output(net, rng):
    bounds, y = net.bounds(*net.domain, max_boxes=200), net(rng.uniform(0.5, 2, (2000, 3)))
    assert ((bounds.low <= y) & (y <= bounds.high)).all()
    assert_allclose(np.diag(net(bounds.lowest_point)), y.min(axis=0), atol=0.2 * np.ptp(y))


def test_what_needs_one_stack_of_layers_refuses_it_by_name(net):
    for call in (
        lambda: net.layers,
        lambda: net.parameters,
        lambda: net.input_scaling,
        lambda: uat.fit(X, Y, start=net),
        lambda: uat.approximate(net, [0.5] * 3, [2] * 3, 0.1, start=net, form="any"),
    ):
        with pytest.raises(ValueError, match="groups of outputs"):
            call()


@pytest.mark.parametrize(
    ("compiler", "precision"),
    [([*C99, "-O1"], "double"), (CPP, "float"), (C99, "float_only")],
    ids=["c99", "c++", "float_only"],
)
def test_exported_c_matches_the_library(case, compiler, precision, tmp_path):
    model, x = case[0], case[1].astype(PRECISIONS[precision])
    if precision == "float_only" and "pieces" in repr(model):
        with pytest.raises(ValueError, match="curved borders"):
            model.to_c(tmp_path / "net.c", precision=precision)
        return
    model.to_c(tmp_path / "net.c", precision=precision, with_jacobian=True)
    run(*compiler, "-shared", "-fPIC", tmp_path / "net.c", "-o", tmp_path / "net.so", "-lm")
    library = ctypes.CDLL(str(tmp_path / "net.so"))
    tolerance = 1e-12 if precision == "double" else 1e-4
    for row in x:
        expected, slopes = model(row), model.jacobian(row)
        y, again, jacobian = map(np.zeros_like, [expected, expected, slopes])
        library.net(row.ctypes, y.ctypes)
        library.net_jacobian(row.ctypes, again.ctypes, jacobian.ctypes)
        assert library.net_in_domain(row.ctypes) == 1
        for actual, wanted in (y, expected), (again, expected), (jacobian, slopes):
            assert_allclose(actual, wanted, tolerance, tolerance)


@pytest.mark.parametrize("precision", DTYPES)
def test_onnx_matches_the_library(case, precision, tmp_path):
    runtime = pytest.importorskip("onnxruntime")
    model, x = case[0], case[1].astype(DTYPES[precision])
    model.to_onnx(tmp_path / "net.onnx", precision=precision)
    (y,) = runtime.InferenceSession(str(tmp_path / "net.onnx")).run(None, {"x": x})
    tolerance = 1e-12 if precision == "double" else 1e-4
    assert_allclose(y, model(x), tolerance, tolerance)
    with pytest.raises(ValueError, match="its own file"):
        uat.from_onnx(tmp_path / "net.onnx")


@pytest.mark.usefixtures("no_windows")
def test_it_is_plotted(net):
    assert "3 groups of outputs" in uat.plot.overview(net).get_suptitle()
    with pytest.raises(ValueError, match="groups of outputs"):
        uat.plot.contributions(net)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("groups.of_output", [1, 0, 3, 0, 1], "output 2 is in group 3 of 3"),
        ("groups.of_output", [1, 0, 2, 0, 0], "group 0 has 3 inputs and 2 outputs"),
        ("groups.activation_counts", [7], "from 2 to 256"),
        ("groups.activation_counts", [-1, 4, 4], "share out"),
        ("groups.activation_counts", [1, 3, 3], "in group 0"),
        ("groups.2.extra", [0], 'in group 2, tensor "extra"'),
        ("groups.3.extra", [0], "no part of a model"),
    ],
)
def test_damaged_groups_are_refused(name, values, message):
    metadata, tensors = read(GROUPS_FILE.read_bytes())
    with pytest.raises(ValueError, match=message):
        uat.Network.from_bytes(write(metadata, tensors | {name: np.int32(values)}))


def test_groups_need_their_feature_and_pieces_without_regions():
    metadata, tensors = read(GROUPS_FILE.read_bytes())
    for change in {"required_features": "[]"}, {"format_version": "1"}:
        with pytest.raises(ValueError, match="uat_load_bytes"):
            uat.Network.from_bytes(write(metadata | change, tensors))
    tensors["groups.1.tree.nodes"][-1, 2] = 5
    with pytest.raises(ValueError, match="label 0"):
        uat.Network.from_bytes(write(metadata, tensors))
