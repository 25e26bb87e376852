"""A line or a plane through a network's inputs, parallel to their axes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from uat._convert.arrays import Array, as_columnwise
from uat._convert.frames import as_point
from uat._model.network import Network
from uat.plot._columns import Column, Keys, are_usable, input_column, input_columns

# With no domain to go by, a plot spans this many input scales: most of a standardised column.
_SCALES_SHOWN = 4.0
# More than a figure has pixels across, so that kinks look sharp.
CURVE_POINTS = 1025
# The most held inputs that a title has room to list.
_MOST_LISTED = 2


class Section(NamedTuple):
    """The inputs `along` run from `lower` to `upper`. The others stay at `through`."""

    along: list[Column]
    lower: Array
    upper: Array
    through: Array

    def steps(self, axis: int, count: int = CURVE_POINTS) -> Array:
        if self.along[axis].labels:
            indices = np.array(self.along[axis].fitted, float)
            return np.extract(
                (indices >= self.lower[axis]) & (indices <= self.upper[axis]), indices
            )
        spaced = np.geomspace if self.along[axis].logarithmic else np.linspace
        return np.asarray(spaced(self.lower[axis], self.upper[axis], count))

    def points(self, *coordinates: ArrayLike) -> Array:
        """(rows, inputs), from a value of each varying input for each row."""
        points = np.tile(self.through, (np.broadcast(*coordinates).size, 1))
        for column, values in zip(self.along, coordinates, strict=True):
            points[:, column.position] = values
        return points


def section(
    net: Network,
    along: Keys,
    counts: tuple[int, ...],
    through: ArrayLike | None = None,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
) -> Section:
    """Checks a plot's arguments, and takes those that are missing from the domain."""
    columns = input_columns(net, along, counts)
    varying = [column.position for column in columns]
    start, middle, stop = default_box(net)
    names = net.input_names and [net.input_names[position] for position in varying]
    lower = start[varying] if lower is None else as_point("lower", lower, names, len(columns))
    upper = stop[varying] if upper is None else as_point("upper", upper, names, len(columns))
    for column, low, high in zip(columns, lower, upper, strict=True):
        if not (0 if column.logarithmic else -np.inf) < low < high < np.inf:
            rule = "finite, rising and positive" if column.logarithmic else "finite and rising"
            raise ValueError(f"{column.name} runs from {low:g} to {high:g}, but must be {rule}")
    if through is not None:
        middle = as_columnwise("through", net._as_table("through", through), net.input_count)
        if not np.delete(are_usable(net, middle), varying).all():
            raise ValueError(f"through is {middle}, but must be finite")
    return Section(columns, lower, upper, middle)


def line_or_plane(
    net: Network,
    along: Keys | None,
    through: ArrayLike | None,
    lower: ArrayLike | None,
    upper: ArrayLike | None,
) -> Section:
    """Along one input or two, by default the first two."""
    along = range(min(net.input_count, 2)) if along is None else along
    return section(net, along, (1, 2), through, lower, upper)


def at_held_inputs(title: str, net: Network, cut: Section) -> str:
    """As in "3 pieces at T = 2"."""
    held = held_inputs(net, cut)
    return f"{title} at {held}" if held else title


def held_inputs(net: Network, cut: Section) -> str:
    """Says where the other inputs are held, if they are few."""
    if net.input_count - len(cut.along) > _MOST_LISTED:
        return ""
    inputs = (input_column(net, position) for position in range(net.input_count))
    held = (column for column in inputs if column not in cut.along)
    return ", ".join(f"{it.name} = {it.text_of(cut.through[it.position])}" for it in held)


def default_box(net: Network) -> Array:
    """The domain's lower side, middle and upper side, made finite and wide where it is not.

    A category runs over all its indices, and its middle is its first label.
    """
    logarithmic = net._logarithmic_inputs
    shift, scale = net.input_scaling[:2] if net._is_plain else (0.0, 1.0)
    span = _SCALES_SHOWN * np.abs(scale)
    box = np.array(net.domain)
    with np.errstate(divide="ignore", invalid="ignore"):
        box[:, logarithmic] = np.log(box[:, logarithmic])
    (low, high), (has_low, has_high) = box, np.isfinite(box)
    low = np.where(has_low, low, np.where(has_high, high - span, shift - span / 2))
    high = np.where(has_high, high, low + span)
    margin = np.where(low == high, np.maximum(span, 1e-6 * abs(low)) / 2, 0)
    box = np.array([low - margin, low / 2 + high / 2, high + margin])
    box[:, logarithmic] = np.exp(box[:, logarithmic])
    is_kept = margin == 0  # rounding must not put its sides outside the domain
    box[:, is_kept] = box.clip(*net.domain)[:, is_kept]
    for position, labels in net._encoding.labels.items():
        first = min(net._encoding.index_of[position].values(), default=0)
        box[:, position] = -0.5, first, len(labels) - 0.5
    return box
