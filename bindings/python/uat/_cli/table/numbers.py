"""Converts cells to numbers, holding all the text of one file to one decimal mark."""

import math
from collections.abc import Sequence

import numpy as np

from uat._cli.messages import quoted
from uat._cli.table.blocks import Column, Indices
from uat._cli.table.cells import (
    NUMBER,
    OTHER_MARK,
    TypedNumber,
    is_number,
    known_fault,
    marks_of,
    spelt_plainly,
)
from uat._convert.arrays import Array

_MARK_NAMES = {".": "point", ",": "comma"}
# Numbers such as 2,273.9 and 1,000,000, whose separators cannot be decimal marks.
_GROUPED = {
    mark: rf"[-+]?[1-9]\d{{0,2}}(?:[{other}]\d{{3}})+(?:[{mark}]\d+|[{other}]\d{{3}})"
    for mark, other in OTHER_MARK.items()
}


class Numbers:
    def __init__(self, mark: str | None) -> None:
        self.mark = mark
        self._has_thousands = mark is not None  # whether the other mark is known to separate them
        self._evidence = ""

    def settle(self, lines: Indices, used: Sequence[Column], others: Sequence[Column]) -> None:
        """Learns the mark from the first cell that allows only one, the used columns' first."""
        has_mark = (column.contains(mark) for column in (*used, *others) for mark in ".,")
        if self.mark is None and any(has_mark):
            if found := _first_with_one_mark(used) or _first_with_one_mark(others):
                row, cell = found
                self.mark = marks_of(cell)[0]
                self._evidence = f"{quoted(cell)} on line {lines[row]}"
            elif any(column.contains(".") for column in used):
                self.mark = "."
        if self.mark and not self._has_thousands:
            self._has_thousands = any(
                column.contains(OTHER_MARK[self.mark]) and len(column.matching(_GROUPED[self.mark]))
                for column in (*used, *others)
            )

    def values(self, column: Column) -> Array:
        """NaN where a cell is no number. Only the cells that are not plain are read one by one."""
        values = column.plain_values(self.mark or ".")
        if (rest := np.flatnonzero(np.isnan(values))).size:
            indices, cells = column.take(rest).distinct()
            values = values.copy()
            values[rest] = np.array(list(map(self.value, cells)))[indices]
        return values

    def value(self, cell: str) -> float:
        if isinstance(cell, TypedNumber):
            return cell.value
        value = float(self.respelt(cell)) if self._is_readable(cell) else math.nan
        return value if math.isfinite(value) else math.nan

    def respelt(self, cell: str) -> str:
        """A number with a decimal point and no separators. Other cells stay as they are."""
        return spelt_plainly(cell, self.mark or ".") if self._is_readable(cell) else cell

    def _is_readable(self, cell: str) -> bool:
        is_number = type(cell) is str and NUMBER[self.mark or "."].fullmatch(cell)
        return bool(is_number) and not self._is_ambiguous(cell)

    def _is_ambiguous(self, cell: str) -> bool:
        """A guess at the mark is not enough to multiply a number by a thousand."""
        has_other = OTHER_MARK[self.mark or "."] in cell
        return has_other and not self._has_thousands and len(marks_of(cell)) == 2

    def fault(self, cell: str) -> tuple[str, str | None]:
        """Why this cell has no value, and the flag that would settle it, if there is one."""
        mark = self.mark or "."
        other = OTHER_MARK[mark]
        if not cell:
            return "the cell is empty", None
        if isinstance(cell, TypedNumber):
            return f"{quoted(cell)} is not a finite number", None
        if self._is_ambiguous(cell):
            name = _MARK_NAMES[other]
            as_decimal = f"add --decimal {other} if its {name} is a decimal mark"
            as_thousands = f"add --decimal {mark} if its {name} separates thousands"
            if self._evidence:
                return f"{quoted(cell)} is ambiguous beside {self._evidence}", as_thousands
            return f"{quoted(cell)} is ambiguous", f"{as_decimal}, or {as_thousands}"
        if marks_of(cell) == [other]:
            expected = f"{self._evidence or 'the table'} has a decimal {_MARK_NAMES[mark]}"
            return f"{quoted(cell)} has a decimal {_MARK_NAMES[other]}, but {expected}", None
        plain_fault = f"{quoted(cell)} is not a {'finite ' * is_number(cell)}number"
        return known_fault(cell) or plain_fault, None


def _first_with_one_mark(columns: Sequence[Column]) -> tuple[int, str] | None:
    """The row and the cell."""
    found = []
    for column in columns:
        with_point, with_comma = (column.matching(number.pattern) for number in NUMBER.values())
        rows = np.setxor1d(with_point, with_comma, assume_unique=True)
        found += [(row, column.cell(row)) for row in rows[:1].tolist()]
    return min(found, key=lambda it: it[0], default=None)
