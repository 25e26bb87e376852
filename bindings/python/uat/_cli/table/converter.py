"""Turns blocks of cells into numbers. A row that cannot be used is named, or counted."""

import array
import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from uat._cli.messages import DataError, listed_lines, quoted
from uat._cli.table.blocks import Block, Column, Indices, ListColumn, Row, column_of
from uat._cli.table.cells import TRUTHS, is_gap, is_number, is_word
from uat._cli.table.faults import Faults
from uat._cli.table.labels import NO_LABEL, KnownLabels
from uat._cli.table.numbers import Numbers
from uat._cli.table.rows import COMMENT, is_decoration
from uat._cli.table.structure import Reading, Structure
from uat._convert.arrays import Array
from uat._convert.text import counted

_SUMMARY = r"(?i:(?:grand |sub)?totals?|sum|mean|median|average|avg|st(?:d|andard)?\W*dev\w*)[.:]?"
_MAP_VALUE = 2  # the column of a map that has its cells

_Mask = NDArray[np.bool_]


class Chunk(NamedTuple):
    """The rows of one block that can be used."""

    lines: Indices
    values: Array  # (rows, the columns asked for), with indices for labels and NaN for gaps
    cells: Sequence[Column]  # of all the table's columns


class Converter:
    def __init__(
        self,
        table: Structure,
        numbers: Numbers,
        used: Sequence[int],
        reading: Reading,
        *,
        truths: Collection[int],
        drops: bool,
    ) -> None:
        self._table, self._numbers, self._used, self._reading = table, numbers, used, reading
        self._truths, self._drops = truths, drops
        self._faults = Faults(table, numbers, reading)
        self._width, self._is_map = len(table.headings), table.map_line is not None
        self._margins = sorted(set(range(self._width)) - set(table.columns))
        labels = Counter(column_of(table.head, table.columns[0]))
        self._repeated_labels = {label for label, count in labels.items() if count > 1}
        self._dropped, self._comments = array.array("q"), array.array("q")  # their lines
        self._holes, self._has_dropped_gaps = 0, False

    def convert(self, block: Block | list[Row]) -> Chunk | None:
        """Gives the rows that can be used, if there are any."""
        if isinstance(block, list):
            rows = [row for row in block if self._is_data(row)]
            block = Block.from_rows(rows, self._width)
        if not (count := len(block.lines)):
            return None
        padding = [ListColumn([""] * count) for _ in range(len(block.columns), self._width)]
        columns = [*block.columns, *padding][: self._width]
        self._settle_the_mark(block.lines, columns)
        values = np.empty((count, len(self._used)))
        is_bad = np.empty(values.shape, bool, order="F")
        for at, column in enumerate(self._used):
            values[:, at], is_bad[:, at] = self._values(column, columns[column])
        faults: dict[int, str] = {}
        for column in self._table.columns[: 1 + self._is_map]:
            faults |= self._summaries(column, columns[column])
        faults |= self._misshapen_rows(block)
        is_kept = np.asarray(~is_bad.any(axis=1))
        is_kept[list(faults)] = False
        if not is_kept.all():
            self._refuse_or_drop(block, columns, np.flatnonzero(~is_kept), is_bad, faults)
        if self._is_map and _MAP_VALUE in self._used:
            is_hole = is_kept & np.isnan(values[:, self._used.index(_MAP_VALUE)])
            self._holes += int(is_hole.sum())
            is_kept &= ~is_hole
        if is_kept.all():
            return Chunk(block.lines, values, columns)
        kept = np.flatnonzero(is_kept)
        cells = [column.take(kept) for column in columns]
        return Chunk(block.lines[kept], values[kept], cells) if kept.size else None

    def what_was_left_out(self) -> Iterator[str]:
        if self._comments:
            yield f"passed over comments among the rows, on {listed_lines(self._comments)}"
        if self._holes:
            yield f"passed over {counted(self._holes, 'cell')} of the map with no value"
        if self._dropped:
            dropped = counted(len(self._dropped), "incomplete row")
            advice = "; --missing keeps rows with gaps" * self._has_dropped_gaps
            yield f"dropped {dropped}, on {listed_lines(self._dropped)}{advice}"

    def _is_data(self, row: Row) -> bool:
        if not is_decoration(row):
            return not self._is_comment(row)
        # Where a model takes a gap in every input, a row of bare delimiters asks for a prediction.
        is_all_gaps = (
            len(row.cells) == self._width and bool(row.text.strip()) and not any(row.cells)
        )
        reading = self._reading
        return is_all_gaps and set(self._used) <= set(reading.model_inputs) & set(reading.gaps)

    def _is_comment(self, row: Row) -> bool:
        """A label such as #12 may begin a row, if the first column is one of labels."""
        shape = self._table.shape
        if not (self._table.has_comments and (mark := COMMENT.match(row.cells[0]))):
            return False
        is_label = 0 not in shape.numeric and row.cells[0][mark.end() :][:1].strip()
        if 0 in self._reading.labels and len(row.cells) == self._width:
            is_data = not any(map(is_word, shape.in_numeric(row.cells)))  # it may have only gaps
        else:
            is_data = shape.is_data(row.cells)
        if is_label and is_data:
            return False
        if shape.numbers(row.cells):  # perhaps a row after all
            self._comments.append(row.line)
        return True

    def _settle_the_mark(self, lines: Indices, columns: list[Column]) -> None:
        numeric = self._table.shape.numeric
        used = [c for c in self._used if c in numeric or c not in self._reading.labels]
        others = sorted(c for c in numeric - set(used) if c < self._width)
        self._numbers.settle(lines, [columns[c] for c in used], [columns[c] for c in others])

    def _values(self, column: int, cells: Column) -> tuple[Array, _Mask]:
        """The values, and which of them cannot be used."""
        has_gaps = column in self._reading.gaps
        if labels := self._reading.labels.get(column):
            indices, distinct = cells.distinct()
            values = np.array(list(map(labels.index, distinct)), np.float64)[indices]
            return values, (values == NO_LABEL) | (np.isnan(values) & (not has_gaps))
        has_gaps |= self._is_map and column == _MAP_VALUE
        values = self._numbers.values(cells)
        is_bad = np.isnan(values)
        if (has_gaps or column in self._truths) and (rest := np.flatnonzero(is_bad)).size:
            indices, distinct = cells.take(rest).distinct()
            if column in self._truths:
                truths = np.array([TRUTHS.get(cell.lower(), math.nan) for cell in distinct])
                values[rest] = truths[indices]
            is_allowed = np.array([has_gaps and is_gap(cell) for cell in distinct])[indices]
            is_bad[rest] = np.isnan(values[rest]) & ~is_allowed
        return values, is_bad

    def _summaries(self, column: int, cells: Column) -> dict[int, str]:
        """The rows whose label says that they sum up the others. A repeated label does not."""
        labels = self._reading.labels.get(column)
        if column in self._table.shape.numeric and not labels:
            return {}
        rows, faults = cells.matching(_SUMMARY), dict[int, str]()
        indices, distinct = cells.take(rows).distinct()
        for at, cell in enumerate(distinct):
            these = rows[indices == at].tolist()
            if labels and len(these) > 1:
                self._repeated_labels.add(cell)
            is_known = isinstance(labels, KnownLabels) and labels.index(cell) >= 0
            # Unfolding a map repeats every label.
            if not (is_known or (cell in self._repeated_labels and not self._is_map)):
                faults |= dict.fromkeys(these, f"{quoted(cell)} marks a summary of other rows")
        return faults

    def _misshapen_rows(self, block: Block) -> dict[int, str]:
        suspects: Collection[int] = range(len(block.lines))
        is_even = block.rows is None and len(block.columns) == self._table.shape.length
        if is_even and not self._misshapen(block.row(0)):
            beyond = [
                c for c in range(len(block.columns)) if c >= self._width or c in self._margins
            ]
            filled = (block.columns[column].matching("(?s:.+)").tolist() for column in beyond)
            suspects = set(itertools.chain.from_iterable(filled))
        rows = block.all_rows() if suspects else []
        return {index: fault for index in suspects if (fault := self._misshapen(rows[index]))}

    def _misshapen(self, row: Row) -> str | None:
        """Why the row's cells may lie in the wrong columns."""
        cells, width, (usual, numeric, _) = row.cells, self._width, self._table.shape
        if not len(cells) == width == usual:
            needed = width if self._table.is_spaced else max(numeric, default=0) + 1
            is_short = len(cells) < needed
            # One delimiter too many pushes a number into a last column that should have none.
            is_long = len(cells) > max(width, usual) and width - 1 not in numeric
            # A lost cell must not pass for a gap.
            is_short |= len(cells) < usual and any(c >= len(cells) for c in self._reading.gaps)
            if is_short or any(cells[width:]) or (is_long and is_number(cells[width - 1])):
                return f"it has {counted(len(cells), 'cell')}, but the table has {width}"
        for column in self._margins:
            if column < len(cells) and is_number(cells[column]):
                return f"it has a number in column {column + 1}, which was empty"
        return None

    def _refuse_or_drop(
        self,
        block: Block,
        columns: list[Column],
        rows: Indices,
        is_bad: _Mask,
        faults: dict[int, str],
    ) -> None:
        """Even with --drop-incomplete, it refuses a cell that was surely meant as a number."""
        refused = [] if self._drops else [int(rows[0])]
        blamed = np.where(np.isin(rows, list(faults)), -1, is_bad[rows].argmax(axis=1))
        for at in np.unique(blamed[blamed >= 0]).tolist() if self._drops else ():
            column, these = self._used[at], rows[blamed == at]
            indices, cells = columns[column].take(these).distinct()
            is_refused = np.array([bool(self._faults.of_cell(column, cell)[1]) for cell in cells])
            refused += these[is_refused[indices]][:1].tolist()
            is_fixed = column in (*self._reading.model_inputs, *self._reading.groups)
            self._has_dropped_gaps |= not is_fixed and any(map(is_gap, cells))
        if refused:
            index = min(refused)
            column = self._used[is_bad[index].argmax()]
            raise DataError(self._faults.message(block.row(index), faults.get(index), column))
        self._dropped.extend(block.lines[rows].tolist())
