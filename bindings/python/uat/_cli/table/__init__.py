"""Tables as people saved them: the columns' names, and each row either converted or reported.

`text` and `typed` split a file into cells, `layout` finds the header, `maps` unfolds a two-way map,
and `converter` turns blocks of cells into numbers.
"""

import contextlib
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from uat._cli.messages import DataError, listed_lines, say, show_progress
from uat._cli.table.blocks import Row, column_of
from uat._cli.table.cells import is_gap, is_number, is_quantity, is_truth, is_word, tidy
from uat._cli.table.converter import Chunk, Converter
from uat._cli.table.header import require_a_column_for_each_name
from uat._cli.table.layout import Layout, find_layout, layout_without_numbers
from uat._cli.table.maps import Map, top_of_a_map
from uat._cli.table.numbers import Numbers
from uat._cli.table.rows import COMMENT, HEAD_ROWS, NUMBERED, Format, Source, in_blocks, read_head
from uat._cli.table.structure import Reading, Structure
from uat._cli.table.text import open_text
from uat._cli.table.typed import open_array, open_parquet, open_workbook

__all__ = ["Chunk", "Format", "Reading", "Table", "as_heading"]

CHUNK_CELLS = 100_000  # read at a time, which bounds the memory
_QUIET_ROWS = 200_000  # a shorter table shows no progress
_OPENERS = {
    ".xlsx": open_workbook,
    ".xlsm": open_workbook,
    ".parquet": open_parquet,
    ".npy": open_array,
}


class Table:
    """Opening one reads its first rows. The rest can be read once, by `chunks` or `read`.

    A table for a model of categories or gaps may have no numbers. `expected_names` allows that,
    and is then how the header is known.
    """

    def __init__(
        self, path: str, form: Format, expected_names: Sequence[str] | None = None
    ) -> None:
        self.name = "standard input" if path == "-" else path
        self.is_map, self.numbers = form.map, Numbers(form.decimal)
        self._form = form
        with self._naming_the_file():
            source, map_line = _open(path, form), None
            head = read_head(source)
            if form.map:
                source, map_line = self._unfolded(source, head)
                head = read_head(source)
            rows = _without_comments(head)
            with self._pointing_out_a_map(source, rows):
                shape, first_line, header = _layout(source, head, rows, form, expected_names)
            self._head = [row for row in rows if row.line >= first_line]
            if header:
                require_a_column_for_each_name(header, self._head)
        self._blocks = source.blocks
        above = [row.next_line for row in head if row.line < first_line]
        self._first_line = above[-1] if above else head[0].line
        self.has_header = header is not None
        self.headings = list(map(as_heading, header.cells)) if header else [""] * shape.length
        self.names = _distinct(self.headings)
        # Those without a name or a value are only the margins of a spreadsheet.
        self.columns = [c for c, name in enumerate(self.headings) if name or self.has_any(c)]
        self._structure = Structure(
            shape=shape,
            headings=self.headings,
            columns=self.columns,
            head=self._head,
            is_spaced=source.delimiter == " ",
            has_comments=source.names is None,
            map_line=map_line,
        )
        if header and (passed := [r.line for r in rows if header.line != r.line < first_line]):
            self.say(f"names from line {header.line}; passed over {listed_lines(passed)}")

    def say(self, message: str) -> None:
        say(f"{self.name}: {message}")

    def sample(self, column: int) -> list[str]:
        return column_of(self._head, column)

    def has_any(self, column: int) -> bool:
        return any(self.sample(column))

    def holds_numbers(self, column: int) -> bool:
        """Whether the column has more numbers than words."""
        return column in self._structure.shape.numeric

    def holds_text(self, column: int) -> bool:
        """Whether the column holds labels or dates, as against numbers, even damaged ones."""
        cells = self.sample(column)
        if all(map(NUMBERED.fullmatch, cells)):
            return bool(cells)
        return self.holds_mostly_text(column) and not any(map(is_number, cells))

    def holds_mostly_text(self, column: int) -> bool:
        words = list(filter(is_word, self.sample(column)))
        return 2 * sum(map(is_quantity, words)) < len(words) and not self.holds_numbers(column)

    def holds_truths(self, column: int) -> bool:
        cells = list(itertools.filterfalse(is_gap, self.sample(column)))
        return bool(cells) and all(map(is_truth, cells))

    def holds_stored_truths(self, column: int) -> bool:
        """Whether its only numbers are true and false, which a workbook may have among words."""
        numbers = list(filter(is_number, self.sample(column)))
        return bool(numbers) and all(map(is_truth, numbers))

    def read(self, used: Sequence[int], reading: Reading | None = None) -> Chunk:
        parts = [(chunk.lines, chunk.values) for chunk in self.chunks(used, reading)]
        lines, values = map(np.concatenate, zip(*parts, strict=True))
        return Chunk(lines, values, [])

    def chunks(self, used: Sequence[int], reading: Reading | None = None) -> Iterator[Chunk]:
        """Gives every row with values in the `used` columns; any other is an error, or counted."""
        converter = Converter(
            self._structure,
            self.numbers,
            used,
            reading or Reading(),
            truths=set(filter(self.holds_truths, used)),
            drops=self._form.drop_incomplete,
        )
        count, size = 0, CHUNK_CELLS // len(self.names) + 1
        with self._naming_the_file():
            for block in self._blocks(self._first_line, size):
                if chunk := converter.convert(block):
                    count += len(chunk.lines)
                    show_progress("")
                    yield chunk
                if count > _QUIET_ROWS:
                    show_progress(f"{count:,} rows")
            show_progress("")
            for message in converter.what_was_left_out():
                self.say(message)
            if not count:
                raise DataError("it has no complete row")

    def _unfolded(self, source: Source, head: list[Row]) -> tuple[Source, int]:
        """The map as a table of three columns, and the line of its top."""
        found = Map(source, head, self._form.header)
        if found.passed_over:
            self.say(f"map from line {found.line}; passed over {listed_lines(found.passed_over)}")
        rows = list(found.rows())
        return Source(iter(rows), in_blocks(rows), names=found.names), found.line

    @contextlib.contextmanager
    def _pointing_out_a_map(self, source: Source, rows: list[Row]) -> Iterator[None]:
        """What looks like a map is still read as a table if it can be, but not silently."""
        if source.names is not None:
            rows = [Row(0, source.names), *rows] if source.names else rows
        if self.is_map or self._form.header is not None or not (top := top_of_a_map(rows)):
            yield
            return
        advice = (
            f"{f'line {top.line}' if top.line else 'the header'} looks like the top of a two-way "
            "map. Add --map to read each of its cells as (row, column) -> value"
        )
        try:
            yield
        except DataError as error:
            raise DataError(f"{advice}. If it is no map: {error}") from None
        self.say(advice)

    @contextlib.contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            show_progress("")
            raise DataError(f"{self.name}: {error}") from None


def as_heading(text: str) -> str:
    name = tidy(text)
    return "" if re.fullmatch(r"Unnamed: \d+", name) else name  # as pandas saves a lost index


def _open(path: str, form: Format) -> Source:
    suffix = Path(path).suffix.lower()
    if suffix in (".xls", ".ods", ".mat", ".gz", ".zip"):
        raise DataError(f"{suffix} files are not read; use text, .xlsx, .parquet or .npy")
    return _OPENERS.get(suffix, open_text)(path, form)


def _have_numbers(rows: list[Row]) -> bool:
    return any(is_number(cell) for row in rows for cell in row.cells)


def _without_comments(head: list[Row]) -> list[Row]:
    rows = [row for row in head if not COMMENT.match(row.cells[0])]
    if _have_numbers(rows):
        return rows
    return sorted(rows + [row for row in head if NUMBERED.match(row.cells[0])][:HEAD_ROWS])


def _layout(
    source: Source,
    head: list[Row],
    rows: list[Row],
    form: Format,
    expected_names: Sequence[str] | None,
) -> Layout:
    header = form.header if source.names is None else False
    if rows and not _have_numbers(rows) and expected_names is not None:
        layout = layout_without_numbers(rows, header, expected_names)
    else:
        layout = find_layout(head, rows, header, source.delimiter)
    if source.names is None:
        return layout
    return Layout(layout.shape, 1, Row(0, source.names) if source.names else None)


def _distinct(headings: list[str]) -> list[str]:
    counts, seen, names = Counter(headings), Counter[str](), []
    for column, heading in enumerate(headings, 1):
        seen[heading] += 1
        suffix = f" [{seen[heading]}]" if counts[heading] > 1 else ""
        names.append(heading + suffix if heading else f"column {column}")
    return names
