"""Gathers another tool's sequence of operations into a network that computes the same function."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from uat._convert.arrays import Array, as_doubles
from uat._model.network import Network

_MAX_PARAMETERS = 2**27  # UAT_MAX_PARAMETERS


@contextmanager
def importing(part: str) -> Iterator[None]:
    """Puts the name of a part of the source model into any refusal."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"cannot import {part}: {error}") from None


@dataclass
class _Layer:
    weights: Array
    bias: Array | None
    activation: str = "identity"


class Chain:
    """Takes operations in the order in which they apply to a row.

    Column-wise shifts and scales before the first layer and after the last become the network's
    scalings. Those in between are folded into a neighbouring layer.
    """

    def __init__(self, inputs: int | None = None) -> None:
        self._layers: list[_Layer] = []
        self._width = inputs
        self._log_inputs: Array | None = None
        self._log_outputs: Array | None = None
        self._shift, self._scale = np.zeros(1), np.ones(1)
        # row * factor + offset has yet to be given a place.
        self._factor, self._offset = np.ones(1), np.zeros(1)

    def add(self, values: ArrayLike) -> None:
        values = self._columns(values)
        if self._at_inputs():
            self._shift = self._shift - values * self._scale
        elif self._ends_linear() and self._layers[-1].bias is None and not self._pending():
            self._layers[-1].bias = np.full(self._layers[-1].weights.shape[1], values)
        else:
            self._offset = self._offset + values

    def subtract(self, values: ArrayLike) -> None:
        self.add(-self._columns(values))

    def multiply(self, values: ArrayLike) -> None:
        values = self._columns(values)
        if self._at_inputs() and values.all():
            self._scale = self._scale / values
        else:
            self._factor, self._offset = self._factor * values, self._offset * values

    def divide(self, values: ArrayLike) -> None:
        values = self._columns(values)
        if not values.all():
            raise ValueError("it divides by zero")
        if self._at_inputs():
            self._scale = self._scale * values
        else:
            self._factor, self._offset = self._factor / values, self._offset / values

    def normalize(self, mean: ArrayLike, variance: ArrayLike, epsilon: float) -> None:
        self.subtract(mean)
        self.divide(np.sqrt(self._columns(variance) + epsilon))

    def dense(self, weights: ArrayLike, bias: ArrayLike | None = None) -> None:
        """`weights` is [in, out]."""
        matrix = self._checked(weights)
        if matrix.ndim != 2:
            raise ValueError(f"its weights have shape {matrix.shape}, and are no matrix")
        self._require_width(len(matrix))
        offset = np.full(len(matrix), self._offset) @ matrix if self._offset.any() else None
        self._layers.append(_Layer(self._factor[:, None] * matrix, offset))
        self._factor, self._offset, self._width = np.ones(1), np.zeros(1), matrix.shape[1]
        if bias is not None:
            self._layers[-1].bias = self._bias() + self._columns(bias)

    def activate(self, activation: str) -> None:
        if activation == "identity":
            return
        self._require_open()
        if not self._ends_linear():
            self.dense(np.eye(self._known_width()))
        layer = self._layers[-1]
        if layer.bias is not None or self._offset.any():
            layer.bias = self._bias() * self._factor + self._offset
        layer.weights, layer.activation = layer.weights * self._factor, activation
        self._factor, self._offset = np.ones(1), np.zeros(1)

    def log(self, columns: ArrayLike = True) -> None:
        scaled = self._shift.any() or (self._scale != 1).any()
        if not self._at_inputs() or scaled or self._log_inputs is not None:
            raise ValueError("a logarithm can only be the first operation")
        self._log_inputs = self._columns(columns)

    def exp(self, columns: ArrayLike = True) -> None:
        self._log_outputs = self._columns(columns)

    @property
    def width(self) -> int | None:
        """The columns so far, if any operation has shown them."""
        return self._width

    def network(self) -> Network:
        if not self._layers:
            raise ValueError("the model has no dense layer")
        net = Network.from_layers(
            [(layer.weights, layer.bias) for layer in self._layers],
            [layer.activation for layer in self._layers[:-1]] or "identity",
            output_activation=self._layers[-1].activation,
        )
        inputs, outputs = net.widths[0], net.widths[-1]
        net.input_scaling = _per_column(inputs, self._shift, self._scale, self._log_inputs)
        net.output_scaling = _per_column(outputs, self._offset, self._factor, self._log_outputs)
        return net

    def _pending(self) -> bool:
        return bool((self._factor != 1).any() or self._offset.any())

    def _at_inputs(self) -> bool:
        return not self._layers and not self._pending()

    def _ends_linear(self) -> bool:
        return bool(self._layers) and self._layers[-1].activation == "identity"

    def _bias(self) -> Array:
        layer = self._layers[-1]
        return np.zeros(layer.weights.shape[1]) if layer.bias is None else layer.bias

    def _known_width(self) -> int:
        if self._width is None:
            raise ValueError("it is an activation that comes before any dense layer")
        # An identity layer for a wider row than this would pass the limit on parameters.
        if self._width**2 > _MAX_PARAMETERS:
            raise ValueError(f"it needs a layer of its own, and {self._width} units are too many")
        return self._width

    def _require_open(self) -> None:
        if self._log_outputs is not None:
            raise ValueError("it follows an exponential, which can only be the last operation")

    def _require_width(self, width: int) -> None:
        if self._width not in (None, width):
            raise ValueError(f"it takes {width} columns, but is given {self._width}")
        self._width = width

    def _checked(self, values: ArrayLike) -> Array:
        self._require_open()
        array = as_doubles("a layer", values)
        if not np.isfinite(array).all():
            raise ValueError("it holds a value that is not finite")
        return array

    def _columns(self, values: ArrayLike) -> Array:
        """One value for each column, or one for all."""
        row = np.atleast_2d(self._checked(values))
        if row.shape != (1, row.size):
            raise ValueError(f"it has a constant of shape {row.shape}, not one for each column")
        if row.size != 1:
            self._require_width(row.size)
        return row.ravel()


def _per_column(columns: int, *parts: Array | None) -> list[Array]:
    return [np.full(columns, 0 if part is None else part) for part in parts]
