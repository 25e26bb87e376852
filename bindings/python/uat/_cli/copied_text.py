"""How `predict` copies a cell: numbers are spelt plainly, and text must stay text."""

import re
from typing import NamedTuple

from uat._cli.table.blocks import Column
from uat._cli.table.cells import UNSAVED_FORMULA
from uat._cli.table.numbers import Numbers
from uat._convert.text import printable

# What a spreadsheet would run as a formula: a cell that starts like one and is not a number.
_FORMULA = re.compile(r"\0(?=\s*[-+=@])(?![-+](?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\0)")


class Copy(NamedTuple):
    cells: Column
    numbers: Numbers | None = None  # None for labels, which are copied as they are spelt

    @property
    def mark(self) -> str:
        return (self.numbers and self.numbers.mark) or "."

    def texts(self, cells: list[str]) -> list[str]:
        """Any of the column's cells, as they are to be written."""
        if UNSAVED_FORMULA in cells:
            cells = ["" if cell == UNSAVED_FORMULA else cell for cell in cells]
        return as_text(list(map(self.numbers.respelt, cells)) if self.numbers else cells)


def as_text(cells: list[str]) -> list[str]:
    """Spells out control characters, and puts an apostrophe before each would-be formula.

    One pass over the whole column is quickest.
    """
    if not "".join(cells).isprintable():
        cells = [printable(cell, keep_lines=True) for cell in cells]
    joined, count = _FORMULA.subn("\0'", "\0".join(["", *cells, ""]))
    return joined.split("\0")[1:-1] if count else cells
