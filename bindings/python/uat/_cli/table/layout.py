"""Finds, in a table's first rows, where the data start and which row names the columns."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from uat._cli.messages import DataError
from uat._cli.table.blocks import Row
from uat._cli.table.cells import provisional_values
from uat._cli.table.header import MOST_HEADER_ROWS, as_names, choose_names, commented_names
from uat._cli.table.shape import Shape, find_shape, shown
from uat._cli.table.units import unit_share
from uat._convert.text import counted

# A first row of numbers may be names if it lies far from the n rows below: by this over n times
# their range, and by at least twice their range. A few rows say little about what is usual.
_FEW_ROWS_MARGIN = 50


class Layout(NamedTuple):
    shape: Shape
    first_line: int  # of the data
    header: Row | None = None


def find_layout(
    head: list[Row], rows: list[Row], header: bool | None, delimiter: str | None
) -> Layout:
    """`head` is `rows` with the comments. `header` is --header, --no-header or None."""
    shape = find_shape(rows[1:] if header else rows)
    if header is False:
        return Layout(shape, head[0].line)
    if header:
        below = list(itertools.takewhile(lambda row: shape.is_heading(row.cells), rows[1:]))
        names = as_names(rows[0], shape, delimiter) or rows[0]
        return Layout(shape, [rows[0], *below[: MOST_HEADER_ROWS - 1]][-1].line + 1, names)

    first = next((index for index, row in enumerate(rows) if shape.is_data(row.cells)), None)
    start = first = len(rows) - 1 if first is None else first
    while start and not shape.is_heading(rows[start - 1].cells):
        start -= 1  # a damaged row is still data
    if names_row := choose_names(rows[:start], shape, delimiter):
        below = [row for row in rows[:start] if row.line > names_row.line]
        # Words under the names are a failed first row, unless some are units.
        has_units = any(unit_share(shape.in_numeric(row.cells)) for row in below)
        first_line = (below[-1] if has_units else names_row).line + 1
        # Above a row of units, names such as "% load" may pass for a comment. T,m1,m2 are names.
        if unit_share(names_row.cells) >= 1 and not all(map(str.isalnum, names_row.cells)):
            names_row = commented_names(head, names_row, shape, delimiter) or names_row
        return Layout(shape, first_line, names_row)
    if first and first == start:
        below_title = head[head.index(rows[first - 1]) + 1 :]
        if names_row := commented_names(below_title, rows[first], shape, delimiter):
            return Layout(shape, names_row.line + 1, names_row)
    if first:
        raise _unexplained(rows[first - 1], shape, is_top=first == 1)
    if _may_be_names(rows, shape):
        raise _unexplained(rows[0], shape, is_top=True)
    return Layout(shape, head[0].line, commented_names(head, rows[0], shape, delimiter))


def layout_without_numbers(rows: list[Row], header: bool | None, names: Sequence[str]) -> Layout:
    """For rows of labels and gaps. The header is the row with these names, or else the first."""
    wanted = {name.casefold() for name in names}
    top = next((row for row in rows if wanted <= set(map(str.casefold, row.cells))), rows[0])
    shape = Shape(len(top.cells), frozenset(), len(top.cells))
    if header or (header is None and names):
        return Layout(shape, top.line + 1, top)
    return Layout(shape, rows[0].line)


def _may_be_names(rows: list[Row], shape: Shape) -> bool:
    """Whether a first row of numbers is like 0, 1, 2 or 400, 450, 500, and unlike the rest."""
    top, *rest = (shape.numbers(row.cells) for row in rows)
    if rest and rows[0].text.endswith('"') and '"' not in rows[1].text:
        return all(f'"{cell}"' in rows[0].text for cell in top)
    below = [cells[-len(top) :] for cells in rest if len(cells) >= len(top)]
    if len(top) < 2 or len(below) < 2:
        return False
    first, others = (
        provisional_values(top),
        np.array([provisional_values(cells) for cells in below]),
    )
    with np.errstate(all="ignore"):
        steps = np.diff(first)
        spans = np.ptp(others, axis=0) * max(2, _FEW_ROWS_MARGIN / len(below))
        is_far = (abs(first - np.median(others, axis=0)) > spans).all()
        are_all_even = not np.ptp(np.diff(others), axis=1).any()
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    if is_far or not all(map(str.isdecimal, top)) or steps[0] < 0:
        return bool(is_far)
    if list(first) == list(range(len(top))):  # as pandas names columns
        return not (are_all_even and all(cell.isdecimal() for cells in below for cell in cells))
    is_even = np.ptp(steps) == 0 and (len(top) > 2 or steps[0] == 1)
    has_fractions = (others != np.round(others)).any(axis=0)
    return bool(has_fractions.mean() > 0.5 and (is_even or len(top) > 4))


def _unexplained(row: Row, shape: Shape, is_top: bool) -> DataError:
    start = f"line {row.line} reads {shown(row)}"
    if len(row.cells) != shape.length:
        return DataError(
            f"{start}: {counted(len(row.cells), 'cell')}, where the rows below have "
            f"{shape.length}. To start below it, with no names, add --skip {row.line} "
            "(or, if the cells are split wrongly, set --delimiter or --decimal)"
        )
    if not shape.numbers(row.cells):
        return DataError(f"{start}, which names too few columns. Add --skip {row.line}")
    skip = "" if is_top else f"--skip {row.line - 1} "
    return DataError(
        f"{start}, which could be names or data. Add {skip}--header if it names the columns, "
        f"{skip}--no-header if it is data, or --skip {row.line} if it is neither"
    )
