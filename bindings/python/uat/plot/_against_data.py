"""Plots of a network against data. An error is the prediction less the true value."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from uat._model.network import Network
from uat.plot._axes import add_colour_bar, add_legend, labelled
from uat.plot._columns import Key, Keys, input_column, input_columns
from uat.plot._comparison import Comparison, compare
from uat.plot._curves import draw_curves
from uat.plot._section import section

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GUIDE: dict[str, Any] = {"color": "0.3", "linewidth": 0.8}


def fit(
    net: Network,
    x: ArrayLike,
    y: ArrayLike,
    *,
    output: Key = 0,
    everywhere: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """The curve of a network of one input through the data, with a stroke for each residual."""
    rows = compare(net, x, y, output)
    if net.input_count > 1:
        raise ValueError(
            f"fit draws a network of one input, and this has {net.input_count}; "
            "use predicted_against_true, error_map or slices"
        )
    at = rows.x[:, 0]
    ends: tuple[Any, Any] = (None, None)
    if (known := at[~np.isnan(at)]).size and np.ptp(known):
        ends = (known.min(), known.max())
    line = section(rows.net, 0, (1,), None, *ends)
    ax = labelled(ax, line.along[0], rows.output, rows.summary)
    ax.vlines(at, rows.true, rows.predicted, color="0.75", linewidth=0.7)
    data = ax.plot(at, rows.true, "o", color="0.4", markersize=_marker_size(rows), mew=0)
    curves, _, band = draw_curves(ax, net, [line], rows.output, everywhere)
    add_legend(ax, [*data, *curves, *band.values()], ["data", "network", *band])
    return ax


def residuals(
    net: Network,
    x: ArrayLike,
    y: ArrayLike,
    *,
    along: Key | None = None,
    output: Key = 0,
    ax: Axes | None = None,
) -> Axes:
    """The errors against the input `along`: by default the only input, or else the prediction."""
    rows = compare(net, x, y, output)
    if along is None and net.input_count > 1:
        across, at = rows.output._replace(name=f"predicted {rows.output.name}"), rows.predicted
    else:
        across = input_column(rows.net, 0 if along is None else along)
        at = rows.x[:, across.position]
    ax = labelled(ax, across, f"error in {rows.output.name}")
    ax.axhline(0, **_GUIDE)
    ax.plot(at, rows.errors, "o", markersize=_marker_size(rows), mew=0)
    return ax


def predicted_against_true(
    net: Network, x: ArrayLike, y: ArrayLike, *, output: Key = 0, ax: Axes | None = None
) -> Axes:
    """The predictions against the true values, with the line on which they are equal."""
    rows = compare(net, x, y, output)
    across, up = (
        rows.output._replace(name=f"{kind} {rows.output.name}") for kind in ("true", "predicted")
    )
    ax = labelled(ax, across, up, rows.summary)
    values = np.concatenate([rows.true, rows.predicted])
    if rows.output.logarithmic:
        values = values[values > 0]
    ends = [values.min(), values.max()] if values.size else []
    ax.plot(ends, ends, **_GUIDE)
    ax.plot(rows.true, rows.predicted, "o", markersize=_marker_size(rows), mew=0)
    return ax


def error_map(
    net: Network,
    x: ArrayLike,
    y: ArrayLike,
    *,
    along: Keys = (0, 1),
    output: Key = 0,
    ax: Axes | None = None,
) -> Axes:
    """The rows, placed by two inputs and coloured by their errors, with the largest on top."""
    rows = compare(net, x, y, output)
    across, up = input_columns(rows.net, along, (2,))
    ax = labelled(ax, across, up)
    limit = abs(rows.errors).max() or 1.0
    points = ax.scatter(
        rows.x[:, across.position],
        rows.x[:, up.position],
        s=(1.8 * _marker_size(rows)) ** 2,
        c=rows.errors,
        cmap="coolwarm",
        vmin=-limit,
        vmax=limit,
        linewidths=0,
    )
    add_colour_bar(ax, points, f"error in {rows.output.name}")
    return ax


def _marker_size(rows: Comparison) -> float:
    """In points: smaller for more rows, so that they stay apart."""
    return float(np.clip(14 / len(rows.x) ** 0.25, 2, 5))
