"""One output of a network beside the true values, row by row."""

import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from uat._convert.arrays import DOUBLE, Array, count_rows
from uat._convert.frames import as_table, own_names
from uat._model.network import Network
from uat.plot._columns import Column, Key, are_usable, output_column, require_network

# More points than this only cover one another, and are slow to draw.
_MOST_DRAWN = 5000
# The rows with the largest errors are drawn whatever else is left out.
_WORST_KEPT = 500


class Comparison(NamedTuple):
    """The rows to draw, in rising order of error, and a summary that covers all rows.

    In `x` and for `net`, a category is an index.
    """

    net: Network
    output: Column
    x: Array
    true: Array
    predicted: Array
    summary: str

    @property
    def errors(self) -> Array:
        return np.asarray(self.predicted - self.true)


def compare(net: Network, x: ArrayLike, y: ArrayLike, output: Key) -> Comparison:
    net = with_names(net, x, y)
    column = output_column(net, output)
    x = as_inputs(net, x)
    y = _as_rows("y", as_table("y", y, net.output_names), net.output_count)
    net = net._by_index()
    if len(x) != len(y):
        raise ValueError(f"x has {len(x)} rows, but y has {len(y)}")
    true, predicted = y[:, column.position], net(x)[:, column.position]
    usable = are_usable(net, x).all(axis=1)
    rows = np.flatnonzero(np.isfinite(true) & np.isfinite(predicted) & usable)
    if not rows.size:
        raise ValueError(
            f"no row has finite inputs, a finite {column.name} and a finite prediction"
        )
    sizes = abs(predicted[rows] - true[rows])
    summary = f"RMSE {np.hypot.reduce(sizes) / np.sqrt(rows.size):.3g}, largest {sizes.max():.3g}"
    if rows.size < len(x):
        fault = "outside the domain or not finite" if net._has_pieces else "not finite"
        summary += f"\n{len(x) - rows.size:,} of {len(x):,} rows are {fault}"
    rows = _thinned(rows[np.argsort(sizes)])
    return Comparison(net, column, x[rows], true[rows], predicted[rows], summary)


def with_names(net: Network, x: Any, y: Any) -> Network:
    """The network, or if it lacks names a copy that has those of the data frames."""
    require_network(net)
    for attribute, table, count in (
        ("input_names", x, net.input_count),
        ("output_names", y, net.output_count),
    ):
        labels = own_names(table) or []
        if getattr(net, attribute) is None and len(set(labels) - {""}) == len(labels) == count:
            net = copy.copy(net)
            setattr(net, attribute, labels)
    return net


def as_inputs(net: Network, x: ArrayLike, name: str = "x") -> Array:
    """(rows, inputs), with each category as an index, as `net._by_index()` takes it."""
    return _as_rows(name, net._as_table(name, x), net.input_count)


def _as_rows(name: str, table: Array, columns: int) -> Array:
    array = table.astype(DOUBLE, copy=False)
    return array.reshape(count_rows(name, array.shape, columns), columns)


def _thinned(rows: Array) -> Array:
    """The last rows, and an even selection of the others."""
    if rows.size <= _MOST_DRAWN:
        return rows
    others = np.linspace(0, rows.size - _WORST_KEPT - 1, _MOST_DRAWN - _WORST_KEPT).astype(int)
    return np.concatenate([rows[others], rows[-_WORST_KEPT:]])
