"""The inputs and outputs that a plot shows, chosen by name or index."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from uat._convert.arrays import Array
from uat._convert.scalars import as_integer
from uat._convert.text import printable
from uat._model.network import Network

Key = int | str
Keys = Key | Sequence[Key]


class Column(NamedTuple):
    position: int
    name: str
    logarithmic: bool
    labels: tuple[str, ...] = ()  # of a category, whose values in a plot are their indices
    fitted: tuple[int, ...] = ()  # the indices at which the model has values

    def text_of(self, value: float) -> str:
        if math.isnan(value):
            return "missing"
        return printable(self.labels[int(value)]) if self.labels else f"{value:.4g}"


def input_column(net: Network, key: Key) -> Column:
    require_network(net)
    column = _find("input", "x", key, net.input_names, net._logarithmic_inputs)
    labels = net._encoding.labels.get(column.position, ())
    fitted = net._encoding.index_of.get(column.position, {}).values()
    return column._replace(labels=labels, fitted=tuple(fitted))


def output_column(net: Network, key: Key) -> Column:
    require_network(net)
    return _find("output", "y", key, net.output_names, net.output_scaling.logarithmic)


def input_columns(net: Network, along: Keys, counts: tuple[int, ...]) -> list[Column]:
    """The distinct inputs of `along`, of which there must be one of `counts`."""
    keys = [along] if isinstance(along, str) or not np.iterable(along) else along
    columns = [input_column(net, key) for key in keys]
    if len(columns) not in counts or len(set(columns)) < len(columns):
        wanted = " or ".join(("one input", "two different inputs")[count - 1] for count in counts)
        raise ValueError(f"along is {along!r}, but must be {wanted}")
    return columns


def are_usable(net: Network, x: Array) -> Array:
    """For each value of x[..., inputs]: whether it is finite, or a gap that the model takes."""
    may_be_missing = np.isin(np.arange(net.input_count), net._encoding.missing)
    return np.asarray(np.isfinite(x) | (np.isnan(x) & may_be_missing))


def require_network(net: object) -> None:
    if not isinstance(net, Network):
        raise TypeError(f"net must be a uat.Network, not {type(net).__name__}")


def _find(
    side: str, symbol: str, key: Key, names: Sequence[str] | None, logarithmic: Array
) -> Column:
    count = len(logarithmic)
    if isinstance(key, str):
        if names is None or key not in names:
            known = list(names) if names else "not named"
            raise ValueError(f"the network has no {side} {key!r}; its {side}s are {known}")
        key = names.index(key)
    position = as_integer(f"an {side}'s index", key)
    if not -count <= position < count:
        raise ValueError(f"the network has no {side} {position}; it has {count}, counted from 0")
    position %= count
    name = names[position] if names else symbol if count == 1 else f"{symbol}[{position}]"
    return Column(position, printable(name), bool(logarithmic[position]))
