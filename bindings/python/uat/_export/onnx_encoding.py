"""The ONNX nodes that turn a user's inputs into features, by docs/file-format.md.

An angle is reduced and its harmonics are taken in double in either precision, as in the library.
"""

import math
from collections.abc import Sequence

import numpy as np

from uat._convert.arrays import DOUBLE
from uat._export.description import InputEncoding
from uat._export.onnx_builder import INTEGER, Builder


def add_encoding(graph: Builder, x: str, entries: Sequence[InputEncoding]) -> str:
    """From x[rows, inputs] to [rows, features]. A value that the model cannot take gives NaN."""
    features = []
    for index, entry in enumerate(entries):
        column = graph.node("Gather", x, graph.integers([index]), axis=1)
        if entry.kind == "category":
            features.append(_codes(graph, column, entry))
            continue
        values = _angle(graph, column, entry) if entry.kind == "angle" else column
        if entry.missing:
            known, fill = _is_number(graph, column), graph.constant(entry.fill)
            features.append(graph.node("Where", known, values, fill))
            features.append(graph.cast(graph.node("Not", known), graph.dtype))
        else:
            features.append(values)
    return graph.node("Concat", *features, axis=1)


def keep_nan(graph: Builder, features: str, y: str) -> str:
    """Makes y NaN in each row with a NaN feature, which a runtime's activations may have lost."""
    is_number = graph.cast(_is_number(graph, features), INTEGER)
    all_numbers = graph.cast(graph.node("ReduceMin", is_number, axes=[1]), np.dtype(bool))
    return graph.node("Where", all_numbers, y, graph.constant(np.nan))


def _is_number(graph: Builder, tensor: str) -> str:
    """ONNX Runtime has no IsNaN in double at this opset."""
    return graph.node("Equal", tensor, tensor)


def _codes(graph: Builder, column: str, entry: InputEncoding) -> str:
    """A last row of NaN serves for every value that is not an index, and for an undeclared gap."""
    codes, labels = entry.codes, len(entry.labels)
    table = np.vstack([codes, np.full(codes.shape[1], np.nan)])
    in_range = graph.node(
        "And",
        graph.node("Greater", column, graph.constant(-1)),
        graph.node("Less", column, graph.constant(labels)),
    )
    # Only a number in range is cast, as the result for any other is undefined.
    index = graph.cast(graph.node("Where", in_range, column, graph.constant(0)), INTEGER)
    is_index = graph.node("Equal", graph.cast(index, graph.dtype), column)
    # A gap's row follows the labels', and is the row of NaN unless gaps are declared.
    other = graph.node(
        "Where", _is_number(graph, column), graph.integers(len(codes)), graph.integers(labels)
    )
    level = graph.node("Squeeze", graph.node("Where", is_index, index, other), graph.integers([1]))
    return graph.node("Gather", graph.constant(table), level)


def _angle(graph: Builder, column: str, entry: InputEncoding) -> str:
    exact, start = graph.in_double(), np.array(entry.start)
    period = exact.constant(entry.period)
    offset = exact.unless_neutral("Sub", exact.cast(column, DOUBLE), start, 0)
    rest = exact.node("Mod", offset, period, fmod=1)
    is_negative = exact.node("Less", rest, exact.constant(0))
    phase = exact.node("Where", is_negative, exact.node("Add", rest, period), rest)
    if not entry.harmonics:
        return graph.cast(exact.unless_neutral("Add", phase, start, 0), graph.dtype)
    # A cosine is the sine a quarter turn on, which puts each pair in order with one node.
    radians = exact.node("Mul", phase, exact.constant(entry.frequencies.repeat(2)))
    quarters = exact.constant(np.tile([math.pi / 2, 0], entry.harmonics))
    return graph.cast(exact.node("Sin", exact.node("Add", radians, quarters)), graph.dtype)
