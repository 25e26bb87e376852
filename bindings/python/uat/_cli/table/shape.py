"""What most rows of a table look like, by which data are told from headings."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from uat._cli.messages import DataError, quoted
from uat._cli.table.blocks import Row
from uat._cli.table.cells import is_missing, is_number, is_word, known_fault
from uat._cli.table.units import unit_share


class Shape(NamedTuple):
    length: int
    numeric: frozenset[int]  # the columns that hold mostly numbers
    filled: int  # the length without the last columns that are always empty

    def numbers(self, cells: list[str]) -> list[str]:
        return [cell for cell in self.in_numeric(cells) if is_number(cell)]

    def is_data(self, cells: list[str]) -> bool:
        return (
            len(cells) > max(self.numeric, default=0)
            and not any(map(is_number, cells[self.length :]))
            and bool(self.numbers(cells))
            and not any(map(is_word, self.in_numeric(cells)))
        )

    def is_heading(self, cells: list[str]) -> bool:
        """Whether there are words, and no numbers, where data have numbers. A unit may be 1."""
        if numbers := self.numbers(cells):
            is_units = unit_share(cells) >= 1 and any(re.search("[a-zA-Z]", c) for c in cells)
            return is_units and set(numbers) == {"1"}
        is_blank = all(map(is_missing, self.in_numeric(cells)))
        return not is_blank or len(cells) <= min(self.numeric, default=0)

    def in_numeric(self, cells: list[str]) -> list[str]:
        return [cell for column, cell in enumerate(cells) if column in self.numeric]


def find_shape(rows: list[Row]) -> Shape:
    data = [row.cells for row in rows if any(map(is_number, row.cells))]
    if not data:
        for row in rows:
            if fault := next(filter(None, map(known_fault, row.cells)), None):
                raise DataError(f"found no rows of numbers; in a cell on line {row.line}, {fault}")
        example = f"; line {rows[-1].line} reads {shown(rows[-1])}" if rows else ""
        advice = ". If that is data, check --delimiter; if they start lower down, use --skip"
        raise DataError(f"found no rows of numbers{example}{advice * (len(rows) > 1)}")
    # Ties go to the later rows, which are the more likely to be data.
    length = Counter(len(cells) for cells in reversed(data)).most_common(1)[0][0]
    columns = list(zip(*(cells for cells in data if len(cells) == length), strict=True))
    counts = [(sum(map(is_number, cells)), sum(map(is_word, cells))) for cells in columns]
    # In a tiny table, one word may be a name in a header that has a number too.
    numeric = [
        column
        for column, (numbers, words) in enumerate(counts)
        if numbers > words or (numbers == 1 and len(columns[0]) == 2)
    ]
    return Shape(
        length, frozenset(numeric or [counts.index(max(counts))]), filled_length(map(any, columns))
    )


def filled_length(cells: Iterable[object]) -> int:
    """The length without the empty cells at the end."""
    return max((count for count, cell in enumerate(cells, 1) if cell), default=0)


def shown(row: Row) -> str:
    return quoted(" ".join(row.text.split()) or ", ".join(row.cells))
