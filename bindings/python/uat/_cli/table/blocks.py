"""A block of a table's rows, held by column so that a library can convert each in one call."""

import contextlib
import itertools
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from uat._cli.table.cells import TypedNumber
from uat._convert.arrays import Array

Indices = NDArray[np.intp]

_PLAIN_CHARACTERS = {mark: b"0123456789eE+-\0" + mark.encode() for mark in ".,"}


class Column(ABC):
    @abstractmethod
    def cells(self) -> list[str]: ...

    @abstractmethod
    def take(self, rows: Indices) -> "Column": ...

    @abstractmethod
    def plain_values(self, mark: str) -> Array:
        """The finite numbers that a library's parser can read. Other cells give NaN."""

    @abstractmethod
    def distinct(self) -> tuple[Indices, list[str]]:
        """Each row's index into a list of the different cells."""

    @abstractmethod
    def contains(self, character: str) -> bool:
        """Whether a cell of text may have this character."""

    @abstractmethod
    def matching(self, pattern: str) -> Indices:
        """The rows whose cell is text, all of which matches."""

    def cell(self, row: int) -> str:
        return self.take(np.array([row])).cells()[0]


class ListColumn(Column):
    """Cells as Python holds them. A workbook's may be text and stored numbers, mixed."""

    def __init__(self, cells: list[str], *, has_typed: bool = True) -> None:
        self._cells = cells
        self._has_typed = has_typed and TypedNumber in map(type, cells)
        self._plain: dict[str, tuple[list[str], Array] | None] = {}

    def cells(self) -> list[str]:
        return self._cells

    def take(self, rows: Indices) -> Column:
        return ListColumn(list(map(self._cells.__getitem__, rows.tolist())))

    def as_plain(self, mark: str) -> tuple[list[str], Array] | None:
        """The text with decimal points, and its values, if each cell is a plain number or empty."""
        if mark not in self._plain:
            self._plain[mark] = self._cast(mark)
        return self._plain[mark]

    def plain_values(self, mark: str) -> Array:
        if self._has_typed:
            return np.array([getattr(cell, "value", math.nan) for cell in self._cells])
        plain = self.as_plain(mark)
        return plain[1] if plain else np.full(len(self._cells), math.nan)

    def distinct(self) -> tuple[Indices, list[str]]:
        # A stored 1.125 is not the text 1.125, whose point may separate thousands.
        keys: Sequence[Hashable] = self._cells
        if self._has_typed:
            keys = list(zip(map(type, keys), keys, strict=True))
        cell_of = dict(zip(keys, self._cells, strict=True))
        index_of = dict(zip(cell_of, itertools.count()))
        indices = np.fromiter(map(index_of.__getitem__, keys), np.intp, len(keys))
        return indices, list(cell_of.values())

    def contains(self, character: str) -> bool:
        return character in self._text

    def matching(self, pattern: str) -> Indices:
        matches = re.compile(pattern).fullmatch
        cells = self._cells
        return np.flatnonzero([type(cell) is str and bool(matches(cell)) for cell in cells])

    def _cast(self, mark: str) -> tuple[list[str], Array] | None:
        cells, text = self._cells, self._text
        if self._has_typed or text.encode().translate(None, _PLAIN_CHARACTERS[mark]):
            return None
        if mark == ",":
            if re.search(r",(?!\d)", text):
                return None
            cells = text.replace(",", ".").split("\0")
        with contextlib.suppress(ValueError):
            filled = [cell or "nan" for cell in cells] if "" in cells else cells
            return cells, finite(np.fromiter(map(float, filled), np.float64, len(cells)))
        return None

    @cached_property
    def _text(self) -> str:
        cells = self._cells
        return "\0".join([it for it in cells if type(it) is str] if self._has_typed else cells)


class StoredColumn(Column):
    """Numbers that the file stores as numbers, or true and false. NaN is a gap."""

    def __init__(self, array: Array, is_null: NDArray[np.bool_] | None = None) -> None:
        self.array = array
        self.is_null = np.zeros(len(array), bool) if is_null is None else is_null

    def cells(self) -> list[str]:
        return list(map(TypedNumber, self.items()))

    def items(self) -> list[float]:
        items: list[float] = self.array.tolist()
        for row in np.flatnonzero(self.is_null).tolist():
            items[row] = math.nan
        return items

    def take(self, rows: Indices) -> Column:
        return StoredColumn(self.array[rows], self.is_null[rows])

    def plain_values(self, mark: str) -> Array:
        with np.errstate(over="ignore"):
            return finite(np.where(self.is_null, math.nan, self.array.astype(np.float64)))

    def distinct(self) -> tuple[Indices, list[str]]:
        found, indices = np.unique(self.array[~self.is_null], return_inverse=True)
        cells = StoredColumn(found).cells() + [TypedNumber(math.nan)] * bool(self.is_null.any())
        all_indices = np.full(len(self.array), len(found), np.intp)
        all_indices[~self.is_null] = indices
        return all_indices, cells

    def contains(self, character: str) -> bool:
        return False

    def matching(self, pattern: str) -> Indices:
        return np.empty(0, np.intp)


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str = ""  # as a text file has it
    rule: str = ""  # the ruled line under it, if there is one

    @property
    def next_line(self) -> int:
        return self.line + self.text.count("\n") + 1


class Block(NamedTuple):
    lines: Indices
    columns: Sequence[Column]
    rows: list[Row] | None = None  # if they were split one by one, and so may differ in length

    @classmethod
    def from_rows(cls, rows: list[Row], width: int) -> "Block":
        lines = np.array([row.line for row in rows], np.intp)
        return cls(lines, [ListColumn(column_of(rows, column)) for column in range(width)], rows)

    def all_rows(self) -> list[Row]:
        if self.rows is not None:
            return self.rows
        cells = zip(*(column.cells() for column in self.columns), strict=True)
        return list(map(Row, self.lines.tolist(), map(list, cells)))

    def row(self, index: int) -> Row:
        if self.rows is not None:
            return self.rows[index]
        return Row(int(self.lines[index]), [column.cell(index) for column in self.columns])


def column_of(rows: list[Row], column: int) -> list[str]:
    return [row.cells[column] if column < len(row.cells) else "" for row in rows]


def finite(values: Array) -> Array:
    """With NaN for an infinity."""
    is_infinite = np.isinf(values)
    return np.where(is_infinite, math.nan, values) if is_infinite.any() else values
