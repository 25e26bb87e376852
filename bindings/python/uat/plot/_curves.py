"""An output along lines, each with the band of its interval, and blank where it has no support."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from uat._convert.arrays import Array
from uat._model.network import Network
from uat.plot._columns import Column
from uat.plot._section import Section
from uat.plot._support import leaves_too_little, say_far_from_data, without_support

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes


class Drawn(NamedTuple):
    """For a legend."""

    curves: list[Artist]
    is_blank: list[bool]  # for each curve: whether it has been left out for lack of support
    band: dict[str, Artist]  # the first curve's, by its name, if there are bands


class _Curve(NamedTuple):
    steps: Array
    values: Array
    band: Array | None  # (2, steps): the low and the high end
    is_far: Array


def draw_curves(
    ax: Axes, net: Network, lines: Sequence[Section], output: Column, everywhere: bool
) -> Drawn:
    """A category gets a dot and a bar for each label.

    What has no support is dashed, or hollow, if it is asked for or nothing else is left to draw.
    """
    net = net._by_index()
    uncertainty = net._uncertainty()
    curves = [_evaluate(net, line, output, uncertainty.level) for line in lines]
    are_far = [leaves_too_little(curve.is_far, curve.values) for curve in curves]
    if all(are_far):
        everywhere = True
        say_far_from_data(ax)
    are_dots = bool(lines[0].along[0].labels)
    drawn = Drawn([], [is_far and not everywhere for is_far in are_far], {})
    for steps, values, band, is_far in curves:
        (solid,) = ax.plot(steps, np.where(is_far, np.nan, values), *["o"] * are_dots)
        drawn.curves.append(solid)
        colour = solid.get_color()
        if everywhere and is_far.any():
            style = "o" if are_dots else "--"
            ax.plot(steps, values, style, color=colour, linewidth=1, markerfacecolor="none")
        if band is not None:
            low, high = band if everywhere else np.where(is_far, np.nan, band)
            shading = (
                ax.vlines(steps, low, high, color=colour, alpha=0.25, linewidth=6)
                if are_dots
                else ax.fill_between(steps, low, high, color=colour, alpha=0.25, linewidth=0)
            )
            drawn.band.setdefault(uncertainty.interval_name(uncertainty.level), shading)
        if steps.size:  # what is blank stays in view
            ax.update_datalim([(steps[0], 1), (steps[-1], 1)], updatey=False)
    return drawn


def _evaluate(net: Network, line: Section, output: Column, level: float) -> _Curve:
    """The curve has a gap at each border, where it may jump."""
    steps = line.steps(0)
    points = line.points(steps)
    tables = [net(points), *(net.interval(points, level) if level else ())]
    heights = np.array([table[:, output.position] for table in tables])
    is_far = without_support(net, [points])[0] & ~np.isnan(heights[0])
    if net._has_pieces and not line.along[0].labels:
        gaps = np.flatnonzero(np.diff(net.region(points))) + 1
        steps, is_far = np.insert(steps, gaps, steps[gaps]), np.insert(is_far, gaps, False)
        heights = np.insert(heights, gaps, np.nan, axis=1)
    return _Curve(steps, heights[0], heights[1:] if level else None, is_far)
