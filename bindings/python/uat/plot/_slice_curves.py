"""The plot of an output along one input, with the others held."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from uat._model.network import Network
from uat.plot._axes import add_legend, labelled
from uat.plot._columns import Key, input_column, output_column
from uat.plot._comparison import as_inputs
from uat.plot._curves import draw_curves
from uat.plot._section import Section, held_inputs, section

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Matplotlib's colours repeat after this many curves, so a legend could not tell more apart.
_MOST_IN_LEGEND = 10


def slices(
    net: Network,
    *,
    along: Key = 0,
    through: ArrayLike | None = None,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    output: Key = 0,
    everywhere: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """An output along one input. `through` may have several rows, and each gives a curve."""
    column = output_column(net, output)
    points = [through]
    if through is not None and net._as_table("through", through).ndim == 2:
        points, net = list(as_inputs(net, through, "through")), net._by_index()
    if not points:
        raise ValueError("through has no rows")
    lines = [section(net, along, (1,), point, lower, upper) for point in points]
    title = held_inputs(net, lines[0]) if len(lines) == 1 else ""
    ax = labelled(ax, lines[0].along[0], column, title)
    curves, is_blank, band = draw_curves(ax, net, lines, column, everywhere)
    if 1 < len(lines) <= _MOST_IN_LEGEND:
        names = zip(_differences(net, lines), is_blank, strict=True)
        labels = [name + " (no support)" * blank for name, blank in names]
        add_legend(ax, [*curves, *band.values()], [*labels, *band])
    elif band:
        add_legend(ax, [*band.values()], [*band])
    return ax


def _differences(net: Network, lines: list[Section]) -> list[str]:
    """Names each line by the one held input in which they differ, or else by its row."""
    points = np.array([line.through for line in lines])
    points[:, lines[0].along[0].position] = 0
    differing = np.flatnonzero(~np.isclose(points, points[0], 0, 0, equal_nan=True).all(axis=0))
    if differing.size != 1:
        return [f"row {row}" for row in range(len(lines))]
    column = input_column(net, differing[0])
    return [f"{column.name} = {column.text_of(value)}" for value in points[:, column.position]]
