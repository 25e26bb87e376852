"""Follows the shape of the data along an ONNX chain, in which a row may have several axes.

MATLAB treats a row as an image, such as [1, 1, 1, n], and writes a dense layer as a convolution.
The network's columns are a row's elements in C order, which no accepted node changes.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from uat._convert.arrays import Array
from uat._importers.onnx_graph import Node

RESHAPING = ("Reshape", "Flatten", "Squeeze", "Unsqueeze")

# These stand for the sizes that a file leaves free. They are primes beyond any real size.
_ANY_ROWS, _ANY_WIDTH = 2**31 - 1, 2**61 - 1


class DataShape:
    """The first axis counts the rows, unless there is only one row, which may have any shape."""

    def __init__(self, declared: Sequence[int | None]) -> None:
        first, *rest = declared or (None, None)
        if len(rest) > 1 and None in rest:
            raise ValueError(f"the input has shape {list(declared)}; only its rows may be free")
        self._rows = (first or _ANY_ROWS) if rest else 1
        row = tuple(size or _ANY_WIDTH for size in rest or [first])
        self._sizes = (self._rows, *row) if rest else row

    @property
    def width(self) -> int | None:
        width = math.prod(self._sizes) // self._rows
        return None if width == _ANY_WIDTH else width

    def learn_width(self, width: int | None) -> None:
        self._sizes = tuple((width or it) if it == _ANY_WIDTH else it for it in self._sizes)

    def columnwise(self, constant: Array, axis: int | None = None) -> Array:
        """A constant at each column. Its axes match the data's last, or those from `axis` on."""
        if axis is not None:
            trailing = len(self._sizes) - axis % len(self._sizes) - constant.ndim
            constant = constant.reshape(constant.shape + (1,) * trailing)
        if self.width is None or (constant.size == 1 and constant.ndim <= len(self._sizes)):
            return constant.reshape(()) if constant.size == 1 else constant
        row = self._sizes if self._rows == 1 else (1, *self._sizes[1:])
        if self._rows == 1:
            row = self._sizes = (1,) * (constant.ndim - len(row)) + row
        try:
            return np.broadcast_to(constant, row).ravel()
        except ValueError:
            raise ValueError(
                f"it has a constant of shape {constant.shape}, not one for each column"
            ) from None

    def multiply(self, weights: Array) -> None:
        """The data times a matrix."""
        if math.prod(self._sizes[:-1]) != self._rows:
            raise ValueError(f"its data must be (rows, inputs), but a row has shape {self._row()}")
        self._sizes = (*self._sizes[:-1], *weights.shape[-1:])

    def convolve(self, node: Node, kernels: Array) -> Array:
        """The weights [in, out] of a convolution that has only one place to be applied."""
        attribute, window = node.attributes.get, kernels.shape[2:]
        pads_to_same_size = attribute("auto_pad", b"").startswith(b"SAME") and math.prod(window) > 1
        dilations = zip(window, attribute("dilations", ()), strict=False)
        if (
            self._sizes != (self._rows, *kernels.shape[1:])
            or attribute("group", 1) != 1
            or any(attribute("pads", ()))
            or pads_to_same_size
            or any(size > 1 and step > 1 for size, step in dilations)
        ):
            raise ValueError(
                f"it is a dense layer only if its kernel, of shape {kernels.shape[1:]}, covers a "
                f"whole row, of shape {self._row()}, with no padding, dilation or groups"
            )
        self._sizes = (self._rows, len(kernels), *(1 for _ in window))
        return kernels.reshape(len(kernels), -1).T

    def transpose(self, node: Node) -> None:
        order = node.attributes.get("perm", range(len(self._sizes))[::-1])
        long_axes = [axis for axis in order if self._sizes[axis : axis + 1] != (1,)]
        if sorted(order) != list(range(len(self._sizes))) or long_axes != sorted(long_axes):
            raise ValueError("it changes the order of the data")
        self._become([self._sizes[axis] for axis in order])

    def reshape(self, node: Node, operand: Array | None) -> None:
        """For any of RESHAPING. `operand` is its second input, which older opsets lack."""
        sizes = list(self._sizes)
        attribute = node.attributes.get
        listed: Any = (
            attribute("axes", attribute("shape", [])) if operand is None else operand.tolist()
        )
        if node.operator == "Flatten":
            axis = attribute("axis", 1)
            sizes = [math.prod(sizes[:axis]), math.prod(sizes[axis:])]
        elif node.operator == "Squeeze":
            axes = [axis % len(sizes) for axis in listed or range(len(sizes))]
            sizes = [size for axis, size in enumerate(sizes) if size > 1 or axis not in axes]
        elif node.operator == "Unsqueeze":
            for axis in sorted(axis % (len(sizes) + len(listed)) for axis in listed):
                sizes.insert(axis, 1)
        else:
            sizes = self._resolved(listed)
        self._become(sizes or [1])

    def _resolved(self, wanted: Sequence[int]) -> list[int]:
        """In a Reshape, 0 keeps a size and -1 is the rest."""
        sizes = [it or math.prod(self._sizes[axis : axis + 1]) for axis, it in enumerate(wanted)]
        if self.width is None and sizes[:1] == [self._rows] and -1 not in sizes:
            self.learn_width(math.prod(sizes[1:]))
        rest = math.prod(self._sizes) // abs(math.prod(sizes))
        return [rest if size == -1 else size for size in sizes]

    def _become(self, sizes: Sequence[int]) -> None:
        if math.prod(sizes) != math.prod(self._sizes) or self._rows not in (1, sizes[0]):
            raise ValueError("it changes what a row is")
        self._sizes = tuple(sizes)

    def _row(self) -> tuple[int | None, ...]:
        return tuple(None if size == _ANY_WIDTH else size for size in self._sizes[1:])
