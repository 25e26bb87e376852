"""Making and labelling axes. Labels hold users' text, so none is read as mathematics."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from uat._optional import require
from uat.plot._columns import Column

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.cm import ScalarMappable
    from matplotlib.figure import Figure

AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}
_SLANTED: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
# What one panel of an overview has room for.
_MOST_TICKS = 16
_LETTERS_ACROSS = 32


def new_figure(inches: tuple[float, float] | None = None) -> Figure:
    figure: Figure = require("matplotlib.pyplot", "plot").figure(None, inches, layout="constrained")
    return figure


def labelled(ax: Axes | None, across: Column | str, up: Column | str, title: str = "") -> Axes:
    """`ax` or new axes, with labels, and a logarithmic scale for a logarithmic column."""
    if ax is None:
        ax = new_figure().add_subplot()
    for column, axis, set_scale in (across, ax.xaxis, ax.set_xscale), (up, ax.yaxis, ax.set_yscale):
        axis.set_label_text(column if isinstance(column, str) else column.name, **AS_TEXT)
        if isinstance(column, Column) and column.logarithmic:
            set_scale("log")
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(partial(_minor_label, axis))
        if isinstance(column, Column) and column.labels:
            _mark_labels(axis, column, slanted=axis is ax.xaxis)
    if title:
        ax.set_title(title, fontsize="medium", **AS_TEXT)
    return ax


def add_legend(ax: Axes, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    for text in ax.legend(handles, labels, fontsize="small").get_texts():
        text.set(**AS_TEXT)


def add_colour_bar(ax: Axes, colours: ScalarMappable, label: str) -> None:
    ax.figure.colorbar(colours, ax=ax).set_label(label, **AS_TEXT)


def _mark_labels(axis: Axis, column: Column, slanted: bool) -> None:
    """Names a category's labels along an axis, or an even selection of many."""
    indices = range(0, len(column.labels), math.ceil(len(column.labels) / _MOST_TICKS))
    texts = [column.text_of(index) for index in indices]
    crowded = slanted and len(texts) * max(map(len, texts)) > _LETTERS_ACROSS
    axis.set_ticks(indices, texts, **AS_TEXT, **(_SLANTED if crowded else {}))


def _minor_label(axis: Axis, value: float, _place: int | None) -> str:
    """Labels a short logarithmic axis at 2 and 5. Matplotlib's own labels overlap in a panel."""
    low, high = sorted(axis.get_view_interval())
    shown = high < 4 * low or (high < 100 * low and f"{value:e}"[0] in "25")
    return f"{value:g}" if shown else ""
