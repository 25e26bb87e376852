"""Reads the files whose cells have types: workbooks, Parquet and .npy."""

import contextlib
import itertools
import math
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from uat._cli.messages import DataError, UsageError, listed, quoted, say
from uat._cli.table.blocks import Block, Column, ListColumn, Row, StoredColumn
from uat._cli.table.cells import UNSAVED_FORMULA, TypedNumber
from uat._cli.table.rows import HEAD_ROWS, Format, Source, in_blocks
from uat._cli.table.shape import filled_length
from uat._convert.arrays import Array
from uat._optional import require

_PARQUET_BUFFER_BYTES = 1 << 16  # without a buffer, each column of a row group is read whole

# Given a number of rows, it reads a file from the top as columns of that length, and that length.
_Batches = Callable[[int], Iterator[tuple[int, list[Column]]]]


@contextlib.contextmanager
def _blaming_the_file(path: str) -> Iterator[None]:
    try:
        yield
    except (DataError, UsageError, ImportError, FileNotFoundError, MemoryError):
        raise
    except Exception as error:  # a damaged file raises whatever its parser happens to meet
        raise DataError(f"it cannot be read as a {Path(path).suffix} file: {error}") from error


def open_workbook(path: str, form: Format) -> Source:
    openpyxl = require("openpyxl", "tables")

    def opened(*, values: bool) -> Any:
        book = openpyxl.load_workbook(path, read_only=True, data_only=values, keep_links=False)
        return contextlib.closing(book)

    with _blaming_the_file(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they are about styles
        with opened(values=True) as book:
            name = _choose_sheet(path, book, form.sheet)
            table, is_doubtful = [], False
            for cells in _sheet_rows(book[name]):
                table.append([_workbook_cell(cell.value) for cell in cells])
                is_doubtful = is_doubtful or any(map(_may_be_unsaved, cells))
        if is_doubtful:
            with opened(values=True) as book, opened(values=False) as formulas:
                _mark_unsaved_formulas(table, book[name], formulas[name])
    width = max(map(filled_length, table), default=0)
    rows = [Row(line, (cells + [""] * width)[:width]) for line, cells in enumerate(table, 1)]
    return Source(iter(rows[form.skip :]), in_blocks(rows))


def _choose_sheet(path: str, book: Any, wanted: str | None) -> str:
    names: list[str] = [sheet.title for sheet in book.worksheets]
    if wanted is not None:
        if wanted not in names:
            raise UsageError(f"{path} has no sheet {wanted!r}; it has {listed(names)}")
        return wanted
    name = next((name for name in names if book[name].sheet_state == "visible"), names[0])
    if len(names) > 1:
        say(f"{path}: reading the sheet {quoted(name)}; --sheet chooses another")
    return name


def _sheet_rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs record them wrongly
    return sheet.iter_rows()


def _workbook_cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else _cell(value)


def _may_be_unsaved(cell: Any) -> bool:
    """Whether the file has the cell, but no value. A formula that gave "" is saved as text."""
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "row")


def _mark_unsaved_formulas(table: list[list[str]], values: Any, formulas: Any) -> None:
    for cells, *pair in zip(table, _sheet_rows(values), _sheet_rows(formulas), strict=True):
        for column, (saved, written) in enumerate(zip(*pair, strict=True)):
            if written.data_type == "f" and _may_be_unsaved(saved):
                cells[column] = UNSAVED_FORMULA


def open_parquet(path: str, form: Format) -> Source:
    parquet = require("pyarrow.parquet", "tables")
    from uat._cli.table.arrow import stored_column

    with _blaming_the_file(path):
        file = parquet.ParquetFile(path, pre_buffer=False, buffer_size=_PARQUET_BUFFER_BYTES)
        schema = file.schema_arrow
        # pandas stores a frame's index last, where it would pass for the target.
        index = (schema.pandas_metadata or {}).get("index_columns", [])
    order = sorted(range(len(schema)), key=lambda column: schema.names[column] not in index)
    names = [re.sub(r"^__index_level_\d+__$", "", schema.names[column]) for column in order]

    def batches(size: int) -> Iterator[tuple[int, list[Column]]]:
        with _blaming_the_file(path):
            for batch in file.iter_batches(size, use_threads=False):
                yield len(batch), [stored_column(batch[column]) for column in order]

    return _in_columns(batches, names, form)


def open_array(path: str, form: Format) -> Source:
    with _blaming_the_file(path):
        array = np.lib.format.open_memmap(path, "r")
    names = list(array.dtype.names or ())
    if array.ndim != 1 and (names or array.ndim != 2):
        raise DataError(f"it has shape {array.shape}, but a table is (rows, columns)")

    def batches(size: int) -> Iterator[tuple[int, list[Column]]]:
        for start in range(0, len(array), size):
            # A new mapping for each block lets go of the pages of the one before.
            rows = np.array(np.load(path, "r")[start : start + size])
            columns = [rows[name] for name in names] or rows.reshape(len(rows), -1).T
            yield len(rows), list(map(_array_column, columns))

    return _in_columns(batches, names, form)


def _array_column(array: Array) -> Column:
    if array.ndim == 1 and array.dtype.kind in "biuf":
        return StoredColumn(array.astype(array.dtype.newbyteorder("="), copy=False))
    return ListColumn(list(map(_cell, array.tolist())))


def _cell(value: object) -> str:
    if isinstance(value, float | int):
        return TypedNumber(value)
    return TypedNumber(math.nan) if value is None else str(value).strip()


def _in_columns(batches: _Batches, names: list[str], form: Format) -> Source:
    def blocks(first_line: int, size: int) -> Iterator[Block]:
        end = 1
        for count, columns in batches(size):
            lines, end = np.arange(end, end + count), end + count
            if count and lines[0] >= first_line:
                yield Block(lines, columns)
            elif (kept := np.flatnonzero(lines >= first_line)).size:
                yield Block(lines[kept], [column.take(kept) for column in columns])

    rows = itertools.chain.from_iterable(map(Block.all_rows, blocks(form.skip + 1, HEAD_ROWS)))
    return Source(rows, blocks, names=names)
