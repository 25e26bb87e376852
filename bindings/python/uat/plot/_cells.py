"""The plot of a model's cells, with the seams and borders between them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from uat._convert.arrays import Array
from uat._convert.text import counted
from uat._model.network import Network
from uat._optional import require
from uat.plot._axes import labelled
from uat.plot._columns import Key, Keys, output_column
from uat.plot._contours import FINE_GRID_POINTS, draw_contours
from uat.plot._curves import draw_curves
from uat.plot._section import Section, at_held_inputs, line_or_plane

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SEAM_ON_COLOURS: dict[str, Any] = {"colors": "white", "linewidths": 0.5, "alpha": 0.7}
_BORDER: dict[str, Any] = {"colors": "crimson", "linewidths": 1.3}


def cells(
    net: Network,
    *,
    along: Keys | None = None,
    through: ArrayLike | None = None,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    output: Key = 0,
    everywhere: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """An output along one input or two, by default the first two, with the edges of its pieces.

    Seams between pieces are thin lines, and borders between regions are red. What is outside the
    domain is blank.
    """
    column = output_column(net, output)
    cut = line_or_plane(net, along, through, lower, upper)
    net = net._by_index()
    if len(cut.along) == 1:
        ax = labelled(ax, cut.along[0], column)
        draw_curves(ax, net, [cut], column, everywhere)
        pieces = _mark_line(ax, net, cut)
    else:
        ax = labelled(ax, cut.along[0], cut.along[1])
        draw_contours(ax, net, cut, column, everywhere)
        pieces = _mark_plane(ax, net, cut)
    count = counted(net.piece_count, "piece")
    if (shown := np.unique(pieces[pieces >= 0]).size) < net.piece_count:
        count = f"{shown:,} of {count}"
    return labelled(ax, ax.get_xlabel(), ax.get_ylabel(), at_held_inputs(count, net, cut))


def _mark_line(ax: Axes, net: Network, line: Section) -> Array:
    steps = line.steps(0)
    points = line.points(steps)
    pieces, labels = net._piece_indices(points), net.region(points)
    between, full_height = _edges(steps)[1:-1], ax.get_xaxis_transform()
    seams, borders = between[_is_seam(pieces, labels)], between[np.diff(labels) != 0]
    ax.vlines(seams, 0, 1, "0.8", transform=full_height, linewidths=0.6, zorder=1, label="_seams")
    ax.vlines(borders, 0, 1, transform=full_height, zorder=1, label="_borders", **_BORDER)
    return pieces


def _mark_plane(ax: Axes, net: Network, plane: Section) -> Array:
    across, up = plane.steps(0, FINE_GRID_POINTS), plane.steps(1, FINE_GRID_POINTS)
    pieces, labels = np.empty((2, len(up), len(across)), np.int32)
    for row, level in enumerate(up):
        points = plane.points(across, level)
        pieces[row], labels[row] = net._piece_indices(points), net.region(points)
    vertical = _segments(_is_seam(pieces.T, labels.T), across, up)
    horizontal = _segments(_is_seam(pieces, labels), up, across)[..., ::-1]
    seams = require("matplotlib.collections", "plot").LineCollection(
        np.concatenate([vertical, horizontal]), label="_seams", **_SEAM_ON_COLOURS
    )
    ax.add_collection(seams, autolim=False)
    for label in np.unique(labels)[1:]:  # the outlines of the others include that of the first
        ax.contour(across, up, labels == label, [0.5], zorder=3, **_BORDER)
    return pieces


def _is_seam(pieces: Array, labels: Array) -> Array:
    """Whether the piece changes within a region, from each index of the first axis to the next."""
    return np.asarray((np.diff(pieces, axis=0) != 0) & (np.diff(labels, axis=0) == 0))


def _segments(is_seam: Array, first: Array, second: Array) -> Array:
    """(segments, 2 ends, 2 coordinates): one for each run of is_seam along its second axis."""
    changes = np.diff(is_seam, axis=1, prepend=False, append=False)
    gaps, ends = np.nonzero(changes)
    return np.column_stack([_edges(first)[gaps + 1], _edges(second)[ends]]).reshape(-1, 2, 2)


def _edges(steps: Array) -> Array:
    """The two ends, and the points halfway between neighbours."""
    return np.concatenate([steps[:1], steps[:-1] / 2 + steps[1:] / 2, steps[-1:]])
