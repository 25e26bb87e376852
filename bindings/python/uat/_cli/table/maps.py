"""A two-way lookup map: one input along the top, another down the side, and values between."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from uat._cli.messages import DataError, quoted
from uat._cli.table.blocks import Row, column_of
from uat._cli.table.cells import (
    is_missing,
    is_number,
    is_percentage,
    is_word,
    known_fault,
    provisional_values,
)
from uat._cli.table.rows import COMMENT, Source, is_decoration
from uat._cli.table.shape import filled_length
from uat._cli.table.units import is_unit
from uat._convert.text import counted

DEFAULT_NAMES = ("row", "column", "value")
_TWO_NAMES = re.compile(r"[^\\$:]+\\+[^\\]+$")
_BLOCK_LINES = 100  # of the map, each of which makes as many rows as it has columns


class Map:
    """Finds the map in a file's first rows, and gives (row, column, value) for each cell."""

    def __init__(self, source: Source, head: list[Row], header: bool | None) -> None:
        self._source = source
        rows = [row for row in head if not COMMENT.match(row.cells[0])]
        if source.names:  # Parquet keeps the top as its columns' names
            rows, header = [Row(0, source.names), *rows], True
        top = rows[0] if rows and header else _find_top(rows)
        below = [row for row in rows if top and row.line > top.line]
        below = list(itertools.dropwhile(_has_only_words, below))
        if top is None or not below:
            raise DataError(
                "found no map, which has a row of numbers along the top, and then rows that each "
                "start with a number. If the top row has labels, add --header"
            )
        self.line, self._next_line = top.line, below[0].line
        self.passed_over = [row.line for row in rows if top.line != row.line < self._next_line]
        top = _with_corner(top, below)
        # A spreadsheet may have a margin on the left, with the name of the side in it.
        self._side = _side_column(top, below)
        corner, *self._keys = _trimmed(top.cells[self._side :])
        self._corner, self.names = corner, [*_names_in(corner), DEFAULT_NAMES[2]]
        self._check_top(corner, [row for row in rows if row.line < top.line], below)

    def rows(self) -> Iterator[Row]:
        """Each has the line of the map's row, and as its text the heading above its cell."""
        sides, second_top = set[str](), None
        for row in self._rows_of_the_map():
            side, *values = row.cells[self._side :] or [""]
            if _trimmed(values) == self._keys and not is_number(side) and side == self._corner:
                second_top = row.line
            elif second_top and side in sides:
                raise DataError(
                    f"line {second_top} starts a second map, with the same top and side; save each "
                    "map in a file of its own"
                )
            sides.add(side)
            if len(values) < len(self._keys) or any(values[len(self._keys) :]):
                raise DataError(
                    f"line {row.line} has {counted(len(_trimmed(values)), 'value')}, but the top "
                    f"of the map, on line {self.line}, has {len(self._keys):,}"
                )
            for key, value in zip(self._keys, values, strict=False):
                yield Row(row.line, [side, key, value], key)

    def _rows_of_the_map(self) -> Iterator[Row]:
        for block in self._source.blocks(self._next_line, _BLOCK_LINES):
            rows = block if isinstance(block, list) else block.all_rows()
            for row in itertools.filterfalse(is_decoration, rows):
                if not COMMENT.match(row.cells[0]):
                    yield row

    def _check_top(self, corner: str, above: list[Row], below: list[Row]) -> None:
        """The first row of an ordinary table must not pass for the top of a map."""
        where = f"line {self.line} should be the top of the map, but"
        if not self._keys or not all(self._keys):
            raise DataError(f"{where} it has an empty heading")
        if is_number(self._keys[-1]) and (gaps := list(filter(is_missing, self._keys))):
            raise DataError(f"{where} it has the heading {quoted(gaps[0])}")
        key, count = Counter(self._keys).most_common(1)[0]
        if count > 1:
            raise DataError(f"{where} it has {quoted(key)} twice")
        names = set(above[-1].cells[self._side + 1 :]) - {""} if above else set()
        has_names = len(names) == len(self._keys) and all(map(is_word, names))
        if has_names and corner and "\\" not in corner:
            line = above[-1].line
            skip = f"--skip {line - 1} " * (line > 1)
            raise DataError(
                f"line {line} names each column, as in a table that needs no --map. If it is the "
                f"top of a map, add {skip}--header; if the top is below it, add --skip {line}"
            )
        side = list(filter(is_number, column_of(below, self._side)))
        if is_number(corner) and not (_is_monotonic(self._keys) and len(set(side)) == len(side)):
            raise DataError(f"{where} it looks like a row of data, in a table that needs no --map")


def top_of_a_map(rows: list[Row]) -> Row | None:
    """The top row, if a table that was not said to be a map looks like one."""
    top = _find_top(rows)
    if top is None or len(below := [row for row in rows if row.line > top.line]) < 2:
        return None
    whole = _with_corner(top, below)
    side = _side_column(whole, below)
    corner, *keys = _trimmed(whole.cells[side:])
    if "\\" in corner:
        # A path or a label may have a backslash too, and so may a name such as \alpha.
        has_rows_above = any(
            len(row.cells) == len(whole.cells) and any(map(is_number, row.cells))
            for row in rows
            if row.line < top.line
        )
        is_alone = not any("\\" in cell for cell in column_of(below, side))
        has_two_names = _TWO_NAMES.match(corner) or _is_monotonic(keys)
        return top if is_alone and has_two_names and not has_rows_above else None
    if not (_is_monotonic(keys) and _is_monotonic(list(filter(is_number, column_of(below, side))))):
        return None
    if not is_number(corner):
        is_first = not any(len(set(row.cells)) > len(keys) for row in rows if row.line < top.line)
        return top if is_first else None
    # MATLAB's users put 0 in the corner. Then only even steps tell the top from a row of data.
    evenness = [_is_even(list(filter(is_number, row.cells[side + 1 :]))) for row in (whole, *below)]
    is_like = top is rows[0] and not provisional_values([corner])[0] and evenness[0]
    return top if is_like and not any(evenness[1:]) else None


def _find_top(rows: list[Row]) -> Row | None:
    """The first row that has a corner such as rpm\\load, or numbers over those of the next row."""
    for row, below in itertools.pairwise(
        it for it in rows if "\\" in "".join(it.cells) or not _has_only_words(it)
    ):
        cells, next_cells = _trimmed(row.cells), _trimmed(below.cells)
        corner, *keys = list(itertools.dropwhile(lambda cell: not cell, cells)) or [""]
        is_wide = len(keys) + is_number(corner) > 1 and len(cells) + 1 >= len(next_cells)
        are_numbers = all(is_number(key) or known_fault(key) for key in keys if key)
        if is_wide and ("\\" in corner or are_numbers):
            return row
    return None


def _has_only_words(row: Row) -> bool:
    """True for a title, or for a row of units."""
    return not any(map(is_number, row.cells)) and not any(map(is_percentage, row.cells))


def _with_corner(top: Row, below: list[Row]) -> Row:
    """An empty corner is lost between spaces, and R leaves it out."""
    longer = sum(len(row.cells) == len(top.cells) + 1 for row in below)
    is_short = 2 * longer > len(below) and is_number(top.cells[0])
    is_short &= any(len(_trimmed(row.cells)) > len(_trimmed(top.cells)) for row in below)
    return top._replace(cells=["", *top.cells]) if is_short else top


def _side_column(top: Row, below: list[Row]) -> int:
    """The first column that is filled in most rows."""
    for column in range(len(top.cells)):
        if 2 * sum(map(bool, column_of(below, column))) > len(below):
            return column
    return 0


def _names_in(corner: str) -> list[str]:
    """The names of the side and the top, from a corner such as rpm\\load or rpm / load."""
    if is_number(corner) or is_missing(corner):
        corner = ""
    parts = re.split(r"\\+" if "\\" in corner else r"/(?![^([]*[)\]])", corner)
    if len(parts) != 2 or ("\\" not in corner and is_unit(parts[1])):  # km/h is one name
        parts = [corner, ""]
    return [part.strip() or default for part, default in zip(parts, DEFAULT_NAMES, strict=False)]


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max(filled_length(cells), 1)]


def _is_monotonic(cells: list[str]) -> bool:
    if len(cells) < 2 or not all(map(is_number, cells)):
        return False
    values = provisional_values(cells)
    return bool((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all())


def _is_even(numbers: list[str]) -> bool:
    with np.errstate(all="ignore"):
        steps = np.diff(provisional_values(numbers))
        return len(steps) > 1 and bool(np.allclose(steps, steps[0]))
