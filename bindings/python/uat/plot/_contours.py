"""An output over a plane as filled contours, blank where it has no support."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from uat._convert.arrays import Array
from uat._model.network import Network
from uat.plot._axes import add_colour_bar, labelled
from uat.plot._columns import Column, Key, Keys, output_column
from uat.plot._section import Section, held_inputs, section
from uat.plot._support import leaves_too_little, say_far_from_data, without_support

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Along each side. Contours are interpolated between the points, so a smooth output needs few.
_GRID_POINTS = 129
# About a figure's pixels, so that the borders of a model of pieces look sharp.
FINE_GRID_POINTS = 513
_LEVELS = 16


def contours(
    net: Network,
    *,
    along: Keys = (0, 1),
    through: ArrayLike | None = None,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    output: Key = 0,
    everywhere: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """An output over two inputs, as filled contours."""
    column = output_column(net, output)
    plane = section(net, along, (2,), through, lower, upper)
    ax = labelled(ax, plane.along[0], plane.along[1], held_inputs(net, plane))
    draw_contours(ax, net, plane, column, everywhere)
    return ax


def draw_contours(ax: Axes, net: Network, plane: Section, output: Column, everywhere: bool) -> None:
    """What has no support is blank, or hatched if it is asked for or nothing else is left."""
    net, count = net._by_index(), FINE_GRID_POINTS if net._has_pieces else _GRID_POINTS
    across, up = plane.steps(0, count), plane.steps(1, count)
    values = np.array([net(plane.points(across, level))[:, output.position] for level in up])
    if np.isnan(values).all():
        ax.set(xlim=across[[0, -1]], ylim=up[[0, -1]])
        ax.text(0.5, 0.5, "no values here", ha="center", va="center", transform=ax.transAxes)
        return
    is_far = without_support(net, (plane.points(across, level) for level in up))
    is_far &= ~np.isnan(values)
    if leaves_too_little(is_far, values):
        everywhere = True
        say_far_from_data(ax)
    if not everywhere:
        values[is_far] = np.nan
    label = output.name
    if output.logarithmic:
        values, label = np.ma.log10(values), f"log10({label})"
    if any(column.labels for column in plane.along):  # nothing lies between two labels
        add_colour_bar(ax, ax.pcolormesh(across, up, values, shading="nearest"), label)
    else:
        add_colour_bar(ax, ax.contourf(across, up, values, _LEVELS), label)
    if everywhere and is_far.any():
        # Halfway between two labels is the edge of a cell, so this outline suits categories too.
        ax.contourf(*_padded(ax, across, up, is_far), [0.5, 1.5], colors="none", hatches=["//"])


def _padded(ax: Axes, across: Array, up: Array, is_far: Array) -> tuple[Array, Array, Array]:
    """The grid, with its outer rows and columns repeated at the edges of what has been drawn."""
    (left, bottom), (right, top) = ax.dataLim.get_points()
    return np.r_[left, across, right], np.r_[bottom, up, top], np.pad(is_far, 1, "edge")
