"""Imports a dense network from an ONNX file."""

import contextlib
import json
import math
from typing import Any, NamedTuple

import numpy as np

from uat._convert.arrays import Array
from uat._convert.scalars import Path
from uat._export.onnx_formulas import METADATA_KEY, SPELLINGS, K, Z
from uat._importers.chain import Chain, importing
from uat._importers.from_torch import SOFTPLUS_THRESHOLD
from uat._importers.onnx_graph import Graph, Node
from uat._importers.onnx_shape import RESHAPING, DataShape
from uat._model.network import Network

_ACTIVATIONS = ("Sigmoid", "Tanh", "Relu", "Softplus", "Sin")
# The operators whose constants hold a value for each column.
_COLUMNWISE = ("Add", "Sub", "Mul", "Div", "log_of_columns", "exp_of_columns")
_OPERATORS = {
    *("Gemm", "MatMul", "Conv", "Add", "Sub", "Mul", "Div", "Neg", "Scaler", "BatchNormalization"),
    *(*_ACTIVATIONS, "LeakyRelu", "Elu", "Gelu", "Swish", "Log", "Exp"),
    *("Identity", "Dropout", "Cast", "Transpose", *RESHAPING),
}
_FLOAT, _DOUBLE = 1, 11  # ONNX's numbers for these types
# The kinds of model that `to_onnx` writes as more than one chain, by their keys in its metadata.
_NOT_READ_BACK = {
    "output_groups": "model has groups of outputs",
    "pieces": "is a model of pieces",
    "encoding": "model has an encoding of categories, missing or periodic inputs",
}


class _Step(NamedTuple):
    """One node, or the last node of an activation that is spelled out."""

    kind: str
    node: Node
    source: str
    constants: list[Array | None]  # the node's inputs, with None for `source`; or a formula's K


def from_onnx(path: Path) -> Network:
    """Reads a dense network, as PyTorch, MATLAB, skl2onnx, tf2onnx and `to_onnx` write them.

    The graph must be one chain from one input to one output. Any node that a network cannot
    reproduce raises ValueError with its name.
    """
    graph = Graph(path)
    facts = _own_facts(graph)
    for key, kind in _NOT_READ_BACK.items():
        if facts.get(key):
            raise ValueError(f"this {kind}, and is read back only from its own file")
    steps = _trace(graph)
    shape = DataShape(graph.input_shape)
    chain = Chain(shape.width)
    for index, step in enumerate(steps):
        with importing(step.node.label):
            if step.kind not in RESHAPING:
                _add_step(chain, shape, step)
                shape.learn_width(chain.width)
            # skl2onnx ends by reshaping any number of outputs into one column.
            elif any(later.kind not in ("Identity", "Cast") for later in steps[index + 1 :]):
                shape.reshape(step.node, step.constants[1] if step.constants[1:] else None)
    net = chain.network()
    if METADATA_KEY in graph.metadata:
        _restore(net, facts)
    return net


def _own_facts(graph: Graph) -> dict[str, Any]:
    """What `to_onnx` recorded of the model. Another tool's file has nothing."""
    with contextlib.suppress(json.JSONDecodeError):
        if isinstance(facts := json.loads(graph.metadata.get(METADATA_KEY, "{}")), dict):
            return facts
    raise ValueError(f"the metadata {METADATA_KEY!r} are not a JSON object")


def _trace(graph: Graph) -> list[_Step]:
    """Walks back from the output, so that nodes that lead nowhere do not matter."""
    steps, tensor = [], graph.output
    while tensor != graph.input:
        if tensor not in graph.nodes:
            raise ValueError(f"the tensor {tensor!r} does not depend on the graph's input")
        with importing(graph.nodes[tensor].label):
            steps.append(_step_that_gives(graph, tensor))
        tensor = steps[-1].source
    return steps[::-1]


def _step_that_gives(graph: Graph, tensor: str) -> _Step:
    node = graph.nodes[tensor]
    for kind, formula in SPELLINGS:
        if found := graph.match(formula, tensor, {}):
            return _Step(kind, node, found[Z], [graph.constants[found[K]]] if K in found else [])
    if node.operator not in _OPERATORS:
        raise ValueError("it is not part of a dense layer, a scaling or one of uat's activations")
    variables = [name for name in node.inputs if name and name not in graph.constants]
    if len(variables) > 1:
        makers = [
            graph.nodes[name].label if name in graph.nodes else "the input" for name in variables
        ]
        raise ValueError(f"it joins {' and '.join(makers)}, but a network is one chain")
    either_side = node.operator in ("Add", "Sub", "Mul")
    if not variables or not (either_side or variables[0] == node.inputs[0]):
        raise ValueError("its first operand is not the data")
    constants = [graph.constants.get(name) for name in node.inputs]
    return _Step(node.operator, node, variables[0], constants)


def _add_step(chain: Chain, shape: DataShape, step: _Step) -> None:
    attribute = step.node.attributes.get
    given = [constant for constant in step.constants if constant is not None]
    if any(np.issubdtype(constant.dtype, np.integer) for constant in given):
        raise ValueError("it computes in integers")
    if step.kind != "Dropout":
        given = [constant.astype(np.float64) for constant in given]
    if step.kind in _COLUMNWISE:
        # Before opset 7, `axis` says where a constant's axes begin among the data's.
        given = [shape.columnwise(given[0], attribute("axis"))]
    match step.kind:
        case "MatMul":
            shape.multiply(given[0])
            chain.dense(given[0])
        case "Conv":
            chain.dense(shape.convolve(step.node, given[0]), *given[1:])
        case "Transpose":
            shape.transpose(step.node)
        case "Gemm":
            if attribute("transA"):
                raise ValueError("it transposes the data")
            weights = given[0].T if attribute("transB") else given[0]
            bias = attribute("beta", 1) * given[1] if given[1:] else None
            shape.multiply(weights)
            chain.dense(attribute("alpha", 1) * weights, bias)
        case "Add":
            chain.add(given[0])
        case "Sub":
            chain.subtract(given[0])
            if step.constants[0] is not None:
                chain.multiply(-1)
        case "Mul":
            chain.multiply(given[0])
        case "Div":
            chain.divide(given[0])
        case "Neg":
            chain.multiply(-1)
        case "Scaler":
            chain.subtract(attribute("offset", 0))
            chain.multiply(attribute("scale", 1))
        case "BatchNormalization" | "Dropout" if _is_training(step):
            raise ValueError("it is in training mode; export the model in evaluation mode")
        case "BatchNormalization":
            scale, bias, mean, variance = (shape.columnwise(it, axis=1) for it in given)
            chain.normalize(mean, variance, attribute("epsilon", 1e-5))
            chain.multiply(scale)
            chain.add(bias)
        case "Cast" if attribute("to") not in (_FLOAT, _DOUBLE):
            raise ValueError("it rounds to a type other than float or double")
        case "Identity" | "Dropout" | "Cast":
            pass
        case "Log" | "log_of_columns":
            chain.log(*given)
        case "Exp" | "exp_of_columns":
            chain.exp(*given)
        case _:
            chain.activate(_activation(step, given))


def _activation(step: _Step, given: list[Array]) -> str:
    attribute = step.node.attributes.get
    if any(constant.size != 1 for constant in given):
        raise ValueError("its constant differs from column to column")
    match step.kind:
        case "LeakyRelu":
            return f"leaky_relu({attribute('alpha', 0.01)})"
        case "Elu":
            return f"elu({attribute('alpha', 1)})"
        case "Gelu" if attribute("approximate", b"none") != b"none":
            raise ValueError("its tanh approximation is not uat's exact gelu")
        case "Swish":
            if attribute("alpha", 1) != 1:
                raise ValueError("its alpha is not 1")
            return "silu"
        case "softplus_to_threshold":
            if given[0].item() < SOFTPLUS_THRESHOLD:
                raise ValueError(f"it is a softplus with a threshold below {SOFTPLUS_THRESHOLD}")
            return "softplus"
    return f"{step.kind}({given[0].item()})" if given else step.kind.lower()


def _is_training(step: _Step) -> bool:
    if step.kind == "Dropout":
        return any(flag is not None and flag.any() for flag in step.constants[2:])
    # Before opset 14 there is no attribute, and asking for the statistics is what says so.
    return bool(step.node.attributes.get("training_mode")) or step.node.output_count > 1


def _restore(net: Network, facts: dict[str, Any]) -> None:
    try:
        net.input_names, net.output_names = facts["input_names"], facts["output_names"]
        net.notes = facts["notes"]
        net.domain = (
            [-math.inf if side is None else side for side in facts["domain"]["lower"]],
            [math.inf if side is None else side for side in facts["domain"]["upper"]],
        )
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"the metadata {METADATA_KEY!r} do not fit the graph: {error!r}") from None
