"""One figure of the plots that suit a network and the data at hand."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from uat._convert.arrays import Array
from uat._convert.text import counted
from uat._model.network import Network
from uat.plot._against_data import error_map, fit, predicted_against_true, residuals
from uat.plot._axes import new_figure
from uat.plot._cells import cells
from uat.plot._columns import are_usable
from uat.plot._comparison import as_inputs, compare, with_names
from uat.plot._contours import contours
from uat.plot._history import has_history, history
from uat.plot._section import default_box, section
from uat.plot._slice_curves import slices

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    Panel = Callable[..., Axes]

# These keep the figure to a size that can be read, whatever the network's.
_MOST_OUTPUTS = 6
_MOST_COLUMNS = 4
_MOST_SLICES_OF_ONE_OUTPUT = 9
_PANEL_INCHES = (3.8, 3.0)
# Enough points along an input to tell how far it moves an output, within a narrow support too.
_PROBES = 33
# Enough points of the box to find a domain that fills a thousandth of it.
_CANDIDATES = 10_000


def overview(
    net: Network,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    everywhere: bool = False,
) -> Figure:
    """A figure of the network's shape, its errors if there are data, and its training history.

    It shows the first six outputs. With many inputs, it has slices along those that move each
    output most, through the median of x or else the middle of the domain. If that point has no
    support, they pass through one that has. For a model of pieces, the slices and contours have the
    cells marked.
    """
    if x is None and y is not None:
        raise ValueError("y was given without x")
    net = with_names(net, x, y)
    fitted, through = net, None  # a copy with another domain has no report, and so no history
    if x is not None:
        x = as_inputs(net, x)
        net, through = _around(net, x)
    net = net._by_index()
    inputs, outputs = net.input_count, min(net.output_count, _MOST_OUTPUTS)
    rows = [_against_data(net, x, y, output, everywhere) for output in range(outputs)]
    notes = []
    if inputs > 2:
        room = _MOST_SLICES_OF_ONE_OUTPUT if outputs == 1 else _MOST_COLUMNS - len(rows[0])
        centre = "middle of the inputs" if x is None else "median row"
        if (inside := _moved_inside(net, through, x)) is not None:
            through, centre = inside, "middle of the valid points"
            if net._uncertainty().has_support:
                centre = "middle of the support" if x is None else "row nearest to the median"
        ranges = _ranges(net, through)
        for output, row in enumerate(rows):
            row += _slices(net, through, output, ranges[:, output], room, everywhere)
        notes.append(f"slices through the {centre}")
        if room < inputs:
            notes[-1] += f", along the {room} of {inputs} inputs that matter most there"
    elif inputs == 2 or y is None or net._has_pieces:
        plot: Panel = cells if net._has_pieces else contours if inputs == 2 else slices
        for output, row in enumerate(rows):
            row.insert(0, partial(plot, net, output=output, everywhere=everywhere))
    if outputs < net.output_count:
        notes.append(f"the first {outputs} of {net.output_count} outputs")
    figure = _lay_out(fitted, rows)
    figure.suptitle("\n".join([_describe(net), *notes]), fontsize="medium", wrap=True)
    return figure


def _around(net: Network, x: Array) -> tuple[Network, Array]:
    """A copy whose domain is the box of the rows that it can take, and their median.

    A category's is its commonest label. An input with only gaps keeps its domain.
    """
    x = x[are_usable(net, x).all(axis=1) & ~(x[:, net._logarithmic_inputs] <= 0).any(axis=1)]
    if not len(x):
        raise ValueError("x has no row that is finite, and positive in the logarithmic inputs")
    net = copy.copy(net)
    box, middle = np.array(net.domain), np.full(net.input_count, np.nan)
    for position, values in enumerate(x.T):
        if (known := values[~np.isnan(values)]).size:
            box[:, position] = known.min(), known.max()
            is_category = position in net._encoding.labels
            middle[position] = (
                np.bincount(known.astype(int)).argmax() if is_category else np.median(known)
            )
    net.domain = tuple(box)
    return net, middle


def _moved_inside(net: Network, through: Array | None, x: Array | None) -> Array | None:
    """If the model has no value or no support at `through` or the middle, a point that has."""
    has_support = net._uncertainty().has_support

    def are_inside(points: Array) -> Array:
        return net.in_support(points) if has_support else net.region(points) >= 0

    if are_inside(default_box(net)[1] if through is None else through):
        return None
    points = (
        x[:: len(x) // _CANDIDATES + 1] if has_support and x is not None else _random_points(net)
    )
    points = points[are_inside(points)]
    if not len(points):
        return None
    # In ranks, no input outweighs another. The most central point is seldom at an edge.
    ordered = np.sort(points, axis=0).T
    ranks = [
        np.searchsorted(column, values) + np.searchsorted(column, values, "right")
        for column, values in zip(ordered, points.T, strict=True)
    ]
    return np.asarray(points[np.linalg.norm(np.array(ranks) - len(points), axis=0).argmin()])


def _random_points(net: Network) -> Array:
    lower, _, upper = default_box(net)
    rng = np.random.default_rng(0)
    shares = rng.random((_CANDIDATES, net.input_count))
    points = lower * (1 - shares) + upper * shares
    logarithmic = net._logarithmic_inputs
    low, high = np.log(lower[logarithmic]), np.log(upper[logarithmic])
    points[:, logarithmic] = np.exp(low + shares[:, logarithmic] * (high - low))
    for position, index_of in net._encoding.index_of.items():
        points[:, position] = rng.choice([*index_of.values()], _CANDIDATES) if index_of else np.nan
    return np.asarray(points)


def _against_data(
    net: Network, x: ArrayLike | None, y: ArrayLike | None, output: int, everywhere: bool
) -> list[Panel]:
    if x is None or y is None:
        return []
    compare(net, x, y, output)  # bad data are refused before there is a figure
    plots: dict[int, list[Panel]] = {
        1: [partial(fit, everywhere=everywhere), residuals],
        2: [error_map, predicted_against_true],
    }
    chosen = plots.get(net.input_count, [predicted_against_true, residuals])
    return [partial(plot, net, x, y, output=output) for plot in chosen]


def _ranges(net: Network, through: Array | None) -> Array:
    """How far each output moves along each input, as (inputs, outputs), within any support."""
    has_support, ranges = net._uncertainty().has_support, []
    for position in range(net.input_count):
        line = section(net, position, (1,), through)
        points = line.points(line.steps(0, _PROBES))
        if has_support and (is_near := net.in_support(points)).any():
            points = points[is_near]
        values = net(points)
        ranges.append(np.fmax.reduce(values) - np.fmin.reduce(values))
    return np.array(ranges)


def _slices(
    net: Network, through: Array | None, output: int, ranges: Array, room: int, everywhere: bool
) -> list[Panel]:
    """Slices along the inputs that move the output most, on one vertical scale."""
    drawn: list[Axes] = []

    def draw(along: int, ax: Axes) -> Axes:
        if drawn:
            ax.sharey(drawn[0])
        drawn.append(ax)
        plot = cells if net._has_pieces else slices
        plot(net, along=along, through=through, output=output, everywhere=everywhere, ax=ax)
        if len(drawn) > 1 and (legend := ax.get_legend()):
            legend.remove()  # the first slice has named the band
        return ax

    ranked = np.argsort(-ranges, kind="stable")
    return [partial(draw, along) for along in ranked[:room]]


def _lay_out(net: Network, rows: list[list[Panel]]) -> Figure:
    """Gives each of several outputs a row. The history takes what is left of the last row."""
    panels = [panel for row in rows for panel in row]
    count = len(panels) + has_history(net)
    if len(rows) > 1 and len(rows[0]) > 1:
        columns = len(rows[0])
    else:
        columns = count if count < _MOST_COLUMNS else math.ceil(math.sqrt(count))
    height = math.ceil(count / columns)
    figure = new_figure((_PANEL_INCHES[0] * max(columns, 1.5), _PANEL_INCHES[1] * height + 0.4))
    grid = figure.add_gridspec(height, columns)
    for place, panel in enumerate(panels):
        panel(ax=figure.add_subplot(grid[place]))
    if has_history(net):
        history(net, ax=figure.add_subplot(grid[-1, len(panels) % columns :]))
    return figure


def _describe(net: Network) -> str:
    if net._group_count > 1:
        return f"model of {net._group_count} groups of outputs"
    if net._has_pieces:
        return f"model of {counted(net.piece_count, 'piece')}"
    if not net._is_plain:
        return f"network of {counted(net.input_count, 'input')}, which it encodes"
    activations = "/".join(dict.fromkeys(name for name in net.activations if name != "identity"))
    return f"{'-'.join(map(str, net.widths))} {activations or 'linear'} network"
