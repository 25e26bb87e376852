"""Builds an ONNX graph node by node."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from uat._binding.library import VERSION
from uat._convert.arrays import DOUBLE, Array
from uat._export.description import Dense, split_activation
from uat._export.onnx_formulas import IN_DOUBLE, IN_FLOAT, METADATA_KEY, Formula, K, Z

INTEGER = np.dtype(np.int64)

# Old enough for every runtime in use, and new enough for the operators in double.
_OPSET, _IR_VERSION = 17, 8
_OPERATORS = {
    "sigmoid": "Sigmoid",
    "tanh": "Tanh",
    "sin": "Sin",
    "relu": "Relu",
    "leaky_relu": "LeakyRelu",
    "elu": "Elu",
}


class Builder:
    """Each method adds nodes or constants, and gives the name of the resulting tensor."""

    def __init__(self, onnx: Any, dtype: np.dtype[Any]) -> None:
        self._onnx, self.dtype = onnx, dtype
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        # The bodies of loops share these, as their names must differ too.
        self._numbers, self._layer_numbers = itertools.count(), itertools.count()

    def in_double(self) -> Builder:
        """A builder that adds to the same graph, with its constants in double."""
        other = copy.copy(self)
        other.dtype = DOUBLE
        return other

    def node(self, operator: str, *inputs: str, **attributes: object) -> str:
        name = self._new_name(operator.lower())
        self._nodes.append(
            self._onnx.helper.make_node(operator, inputs, [name], name, **attributes)
        )
        return name

    def constant(self, values: ArrayLike, name: str = "") -> str:
        array = np.asarray(values)
        self.require_range(array)
        return self._keep(array.astype(self.dtype), name)

    def integers(self, values: ArrayLike) -> str:
        return self._keep(np.asarray(values, INTEGER))

    def require_range(self, values: Array) -> None:
        if (largest := np.abs(values).max(initial=0)) > float(np.finfo(self.dtype).max):
            raise ValueError(
                f"the network holds {largest:g}, which is beyond the range of float; export it "
                "in double"
            )

    def require_divisors(self, scales: Array) -> None:
        if np.abs(scales).min() < float(np.finfo(self.dtype).tiny):
            raise ValueError(f"an input's scale is too small for {self.dtype}")

    def cast(self, tensor: str, dtype: np.dtype[Any]) -> str:
        return self.node("Cast", tensor, to=self._onnx.helper.np_dtype_to_tensor_dtype(dtype))

    def unless_neutral(self, operator: str, tensor: str, values: Array, neutral: int) -> str:
        if (values == neutral).all():
            return tensor
        if operator == "Div":
            self.require_divisors(values)
        return self.node(operator, tensor, self.constant(values))

    def on_columns(self, operator: str, tensor: str, chosen: Array) -> str:
        if not chosen.any():
            return tensor
        result = self.node(operator, tensor)
        return result if chosen.all() else self.node("Where", self._keep(chosen), result, tensor)

    def network(self, tensor: str, shift: Array, scale: Array, layers: Sequence[Dense]) -> str:
        # The scaling has nodes of its own, as folding a large shift into a layer costs digits.
        tensor = self.unless_neutral("Sub", tensor, shift, 0)
        return self.layers(self.unless_neutral("Div", tensor, scale, 1), layers)

    def layers(self, tensor: str, layers: Sequence[Dense]) -> str:
        for weights, bias, activation in layers:
            index = next(self._layer_numbers)
            operands = [tensor, self.constant(weights, f"weights{index}")]
            if bias is not None:
                operands.append(self.constant(bias, f"bias{index}"))
            tensor = self._activate(activation, self.node("Gemm", *operands))
        return tensor

    def iterate(
        self, most: str, start: str, step: Callable[[Builder, str], tuple[str, str]]
    ) -> str:
        """Replaces a vector of integers at most `most` times. `step` gives (go on, the next)."""
        body, state = self._body(), self._new_name("state")
        go_on, following = step(body, state)
        before, after = (self._value(name, INTEGER, [None]) for name in (state, following))
        return self._loop(body, most, self._new_name("turn"), go_on, after, {start: before})

    def stack(self, count: str, item: Callable[[Builder, str], str]) -> str:
        """[count, rows, columns], from the matrix that `item` gives for each index."""
        body, index = self._body(), self._new_name("turn")
        matrix = self._value(item(body, index), self.dtype, [None, None])
        go_on = body.node("Identity", self._keep(np.array(True)))
        return self._loop(body, count, index, go_on, matrix, {})

    def serialize(self, inputs: int, outputs: int, metadata: str) -> bytes:
        """The last node gives the graph's output."""
        helper = self._onnx.helper
        self._nodes[-1].output[0] = "y"
        graph = helper.make_graph(
            self._nodes,
            "network",
            [self._value("x", self.dtype, ["rows", inputs])],
            [self._value("y", self.dtype, ["rows", outputs])],
            self._constants,
        )
        model = helper.make_model(
            graph,
            ir_version=_IR_VERSION,
            opset_imports=[helper.make_opsetid("", _OPSET)],
            producer_name="uat",
            producer_version=VERSION,
        )
        helper.set_model_props(model, {METADATA_KEY: metadata})
        return bytes(model.SerializeToString())

    def _new_name(self, stem: str) -> str:
        return f"{stem}{next(self._numbers)}"

    def _keep(self, array: Array, name: str = "") -> str:
        name = name or self._new_name("constant")
        self._constants.append(self._onnx.numpy_helper.from_array(array, name))
        return name

    def _value(self, name: str, dtype: np.dtype[Any], shape: Sequence[object]) -> Any:
        helper = self._onnx.helper
        return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(dtype), shape)

    def _body(self) -> Builder:
        """A builder of a loop's body, which sees this graph's tensors too."""
        body = copy.copy(self)
        body._nodes, body._constants = [], []
        return body

    def _loop(
        self, body: Builder, most: str, turn: str, go_on: str, result: Any, carried: dict[str, Any]
    ) -> str:
        flag = np.dtype(bool)
        counters = [self._value(turn, INTEGER, []), self._value(self._new_name("going"), flag, [])]
        graph = self._onnx.helper.make_graph(
            body._nodes,
            self._new_name("body"),
            [*counters, *carried.values()],
            [self._value(go_on, flag, []), result],
            body._constants,
        )
        return self.node("Loop", most, self._keep(np.array(True)), *carried, body=graph)

    def _activate(self, activation: str, tensor: str) -> str:
        if activation == "identity":
            return tensor
        kind, constant = split_activation(activation)
        formulas = IN_DOUBLE if self.dtype == DOUBLE else IN_FLOAT
        if kind not in formulas:
            attributes = {} if constant is None else {"alpha": constant}
            return self.node(_OPERATORS[kind], tensor, **attributes)
        known: dict[Formula, str] = {Z: tensor}
        if constant is not None:
            known[K] = self.constant(constant)
        return self._write(formulas[kind], known)

    def _write(self, formula: Formula, known: dict[Formula, str]) -> str:
        if formula not in known:
            if isinstance(formula, tuple):
                operands = [self._write(operand, known) for operand in formula[1:]]
                known[formula] = self.node(formula[0], *operands)
            else:
                known[formula] = self.constant(formula)
        return known[formula]
