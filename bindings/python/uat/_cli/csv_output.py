"""Writes a table's cells as CSV, with columns of numbers after them."""

import csv
import importlib.util
import io
from collections.abc import Iterator, Sequence

import numpy as np

from uat._cli.copied_text import Copy, as_text
from uat._cli.table.blocks import ListColumn, StoredColumn
from uat._convert.arrays import Array

# Fewer cells are written sooner than pyarrow is imported.
ARROW_CELLS = 10_000
_MOST_CELLS = 1_000_000  # at a time, so that a model of many outputs does not fill the memory


def header_line(names: list[str]) -> str:
    return _lines([[name] for name in as_text(names)])


def lines(copies: Sequence[Copy], added: Sequence[Array]) -> Iterator[str]:
    """The rows, a stretch at a time. A float has the shortest digits that read back exactly."""
    count, width = len(added[0]), len(copies) + len(added)
    copies = list(map(_guarded, copies))
    step = _MOST_CELLS // width + 1
    for start in range(0, count, step):
        rows = np.arange(start, min(start + step, count))
        part = [it._replace(cells=it.cells.take(rows)) for it in copies] if step < count else copies
        numbers = [Copy(StoredColumn(values[start : start + step])) for values in added]
        yield _as_csv([*part, *numbers], len(rows))


def _guarded(copy: Copy) -> Copy:
    """A spreadsheet would run -inf as a formula, so a column that has it is copied as text."""
    if isinstance(copy.cells, StoredColumn) and (copy.cells.array == -np.inf).any():
        return copy._replace(cells=ListColumn(copy.cells.cells()))
    return copy


def _as_csv(copies: list[Copy], count: int) -> str:
    if count * len(copies) >= ARROW_CELLS and importlib.util.find_spec("pyarrow"):
        from uat._cli.arrow_output import as_csv

        return as_csv(copies)
    return _lines([_texts(copy) for copy in copies])


def _texts(copy: Copy) -> list[str]:
    cells = copy.cells
    if isinstance(cells, StoredColumn):
        return list(map(str, cells.items()))
    if isinstance(cells, ListColumn) and (plain := cells.as_plain(copy.mark)):
        return plain[0]
    indices, distinct = cells.distinct()
    return list(map(copy.texts(distinct).__getitem__, indices.tolist()))


def _lines(columns: Sequence[list[str]]) -> str:
    rows = zip(*columns, strict=True)
    if not any(mark in text for text in map("".join, columns) for mark in '",\n'):
        return "\n".join(map(",".join, rows)) + "\n"  # the writer takes three times as long
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
