"""Graphs in the forms that MATLAB's exportONNXNetwork writes, in which a row is an image."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper

import uat
from exported_networks import assert_matches


def write(folder, shape, steps, opset=8):
    """Each step is an operator, then constants or their shapes, and perhaps its attributes."""
    rng, nodes, constants, tensor = np.random.default_rng(0), [], [], "input"
    for index, (operator, *rest) in enumerate(steps):
        attributes = rest.pop() if rest and isinstance(rest[-1], dict) else {}
        names = [f"constant_{index}_{place}" for place in range(len(rest))]
        for name, it in zip(names, rest, strict=True):
            values = rng.normal(size=it).astype("f") if isinstance(it, tuple) else np.array(it)
            constants.append(numpy_helper.from_array(values, name))
        result = f"Operation_{index}"
        nodes.append(helper.make_node(operator, [tensor, *names], [result], result, **attributes))
        tensor = result
    # Files of IR version 3 list the constants among the inputs.
    inputs = [helper.make_tensor_value_info(it.name, it.data_type, it.dims) for it in constants]
    inputs.append(helper.make_tensor_value_info("input", onnx.TensorProto.FLOAT, shape))
    output = helper.make_tensor_value_info(tensor, onnx.TensorProto.FLOAT, [None, None])
    graph = helper.make_graph(nodes, "Network", inputs, [output], constants)
    model = helper.make_model(graph, ir_version=3, opset_imports=[helper.make_opsetid("", opset)])
    onnx.save(model, folder / "model.onnx")
    return folder / "model.onnx"


def conv(*kernels, **attributes):
    plain = {"dilations": [1, 1], "group": 1, "pads": [0, 0, 0, 0], "strides": [1, 1]}
    return "Conv", kernels, kernels[:1], {**plain, "kernel_shape": kernels[2:], **attributes}


RELU, FLATTEN = ("Relu",), ("Flatten", {"axis": 1})
DENSE = [("MatMul", (4, 6)), ("Add", (6,)), RELU, ("MatMul", (6, 2)), ("Add", (2,))]
GEMM = "Gemm", (2, 6), (2,), {"transB": 1}
NORMALIZE = "BatchNormalization", (2,), (2,), (2,), np.float32([0.5, 2])
GRAPHS = {
    "Sub and Flatten": ([1, 1, 1, 4], [("Sub", (1, 1, 1, 4)), FLATTEN, *DENSE]),
    "Conv": (
        [1, 1, 1, 4],
        [("Sub", (1, 1, 1, 4)), conv(6, 1, 1, 4), RELU, conv(2, 6, 1, 1), RELU, FLATTEN],
    ),
    "a column": ([1, 1, 4, 1], [("Div", (4, 1)), conv(6, 1, 4, 1), ("Tanh",), FLATTEN, GEMM]),
    "channels": (["N", 4, 1, 1], [("Sub", (4, 1, 1)), conv(6, 4, 1, 1), RELU, FLATTEN, GEMM]),
    "an image": (
        ["N", 2, 3, 2],
        [("Sub", (3, 1)), NORMALIZE, conv(6, 2, 3, 2, strides=[2, 2]), RELU, FLATTEN, GEMM],
    ),
    "no bias": ([1, 1, 1, 4], [("Conv", (6, 1, 1, 4)), ("Add", (6, 1, 1)), RELU, FLATTEN]),
    "features": (["N", 4], [("Reshape", [-1, 4, 1, 1]), conv(6, 4, 1, 1), RELU, FLATTEN, GEMM]),
    "channels last": (
        ["N", 1, 1, 4],
        [("Transpose", {"perm": [0, 3, 1, 2]}), conv(6, 4, 1, 1), ("Squeeze", {"axes": [2, 3]})],
    ),
    "unsqueezed": (["N", 4], [("Unsqueeze", {"axes": [1, 2]}), conv(6, 1, 1, 4), FLATTEN]),
    "no Flatten": ([1, 1, 1, 4], [*DENSE, FLATTEN]),
}


@pytest.mark.parametrize(("shape", "steps"), GRAPHS.values(), ids=GRAPHS)
def test_values_are_those_of_onnx_runtime(shape, steps, rng, tmp_path):
    path = write(tmp_path, shape, steps)
    session = onnxruntime.InferenceSession(path)
    x = rng.normal(size=(9, 1, *shape[1:])).astype("f")
    expected = np.concatenate([session.run(None, {"input": row})[0] for row in x])
    assert_matches(uat.from_onnx(path)(x.reshape(9, -1)), expected, np.float32)


def test_opset_6_aligns_a_constant_by_its_axis(tmp_path):
    """ONNX Runtime no longer runs this opset, so the values are worked by hand."""
    steps = [
        ("Sub", np.float32([1, 10]), {"broadcast": 1, "axis": 1}),
        ("Conv", np.float32([[[[1, 2]], [[3, 4]]]])),
        FLATTEN,
    ]
    net = uat.from_onnx(write(tmp_path, [1, 2, 1, 2], steps, opset=6))
    assert net([0, 0, 0, 0]).tolist() == [-73]


@pytest.mark.parametrize(
    ("shape", "step", "message"),
    [
        ([1, 1, 1, 4], conv(6, 1, 1, 3), r"\(Conv\).*covers a whole row"),
        ([1, 1, 1, 4], conv(6, 1, 1, 4, pads=[0, 1, 0, 1]), "no padding"),
        ([1, 1, 1, 4], ("Conv", (6, 1, 1, 4), {"auto_pad": "SAME_UPPER"}), "no padding"),
        ([1, 1, 1, 4], conv(6, 1, 1, 4, dilations=[1, 2]), "dilation"),
        ([1, 2, 1, 4], conv(6, 1, 1, 4, group=2), "groups"),
        ([1, 1, 1, 4], ("Sub", (4, 1)), r"constant of shape \(4, 1\)"),
        ([1, 1, 2, 4], ("MatMul", (4, 2)), r"a row has shape \(1, 2, 4\)"),
        ([1, 1, 2, 4], ("Transpose", {"perm": [0, 1, 3, 2]}), "changes the order"),
        ([1, 1, "W", 4], RELU, "only its rows may be free"),
    ],
)
def test_what_is_not_a_dense_layer_is_refused(shape, step, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        uat.from_onnx(write(tmp_path, shape, [step, FLATTEN]))
