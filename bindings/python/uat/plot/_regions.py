"""The plot of a network's linear regions."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from uat._convert.text import counted
from uat._model.network import Network
from uat._model.regions import Region
from uat._optional import require
from uat.plot._axes import add_colour_bar, labelled
from uat.plot._columns import Column, Key, Keys, output_column
from uat.plot._section import Section, at_held_inputs, line_or_plane

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def regions(
    net: Network,
    *,
    along: Keys | None = None,
    through: ArrayLike | None = None,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    output: Key = 0,
    max_regions: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The exact linear regions along one input or two, by default the first two.

    Intervals are bands behind the output. Polygons are coloured by the output at their centres.
    """
    column = output_column(net, output)
    if net._has_pieces:
        raise ValueError("regions draws a plain network's linear regions; for pieces, use cells")
    net._widths("regions")  # refuses an encoded model
    cut = line_or_plane(net, along, through, lower, upper)
    found = _find(net, cut, max_regions)
    title = at_held_inputs(counted(len(found), "linear region"), net, cut)
    if len(cut.along) == 1:
        ax = labelled(ax, cut.along[0], column, title)
        _draw_intervals(ax, found, column)
    else:
        ax = labelled(ax, cut.along[0], cut.along[1], title)
        _draw_polygons(ax, found, column)
        ax.set_ylim(cut.lower[1], cut.upper[1])
    ax.set_xlim(cut.lower[0], cut.upper[0])
    return ax


def _find(net: Network, cut: Section, max_regions: int | None) -> list[Region]:
    positions = np.array([column.position for column in cut.along])
    directions = positions[:, np.newaxis] == np.arange(net.input_count)
    origin = np.where(directions.any(axis=0), 0, cut.through)
    return net.linear_regions(
        cut.lower, cut.upper, origin=origin, directions=directions, max_regions=max_regions
    )


def _draw_intervals(ax: Axes, found: list[Region], output: Column) -> None:
    ends = [(region.vertices[0], region) for region in found] + [(found[-1].vertices[1], found[-1])]
    ax.plot([end[0] for end, _ in ends], [_value(region, end, output) for end, region in ends])
    bands = [(region.vertices[0, 0], np.ptp(region.vertices)) for region in found[1::2]]
    ax.broken_barh(bands, (0, 1), transform=ax.get_xaxis_transform(), color="0.9", linewidth=0)


def _draw_polygons(ax: Axes, found: list[Region], output: Column) -> None:
    polygons = require("matplotlib.collections", "plot").PolyCollection(
        [region.vertices for region in found],
        array=[_value(region, region.vertices.mean(axis=0), output) for region in found],
        edgecolor="white",
        linewidth=min(0.8, 10 / len(found) ** 0.5),
    )
    ax.add_collection(polygons)
    add_colour_bar(ax, polygons, output.name)


def _value(region: Region, point: ArrayLike, output: Column) -> float:
    return float(region.slope[output.position] @ point + region.intercept[output.position])
