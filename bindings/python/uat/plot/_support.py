"""Which points of a plot are near the model's data, and what to do if hardly any are."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from uat._convert.arrays import Array
from uat._model.network import Network

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A smaller share of a curve or a map is a speck, and the plot would look empty.
_LEAST_SHARE_SHOWN = 0.01


def without_support(net: Network, lines: Iterable[Array]) -> Array:
    """For each of lines[lines, points, inputs]: whether the model has a support that lacks it."""
    if net._uncertainty().has_support:
        return ~np.array([net.in_support(points) for points in lines])
    return np.array([np.zeros(len(points), bool) for points in lines])


def leaves_too_little(is_far: Array, values: Array) -> bool:
    """Whether nothing useful would be left of the values, if those without support were blank."""
    has_value = ~np.isnan(values)
    return bool((has_value & ~is_far).sum() < _LEAST_SHARE_SHOWN * has_value.sum())


def say_far_from_data(ax: Axes) -> None:
    box = {"facecolor": "white", "edgecolor": "0.7", "alpha": 0.85}
    ax.annotate("far from the data", (0.5, 0.04), xycoords="axes fraction", ha="center", bbox=box)
