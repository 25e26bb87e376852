"""Columns that pyarrow splits, decodes and converts. Only import this where it is installed.

Arrays and scalars are made from buffers, because pyarrow's own constructors import pandas, which
takes as long as reading a million rows.
"""

import contextlib
import math
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from uat._cli.table.blocks import Column, Indices, ListColumn, StoredColumn, finite
from uat._cli.table.cells import TypedNumber
from uat._cli.table.splitting import may_be_padded
from uat._convert.arrays import Array

# The numbers that need no respelling, but for a decimal comma.
_PLAIN = {
    ".": r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?",
    ",": r"[-+]?(?:\d+|\d*,\d+)(?:[eE][-+]?\d+)?",
}
_TRIAL_ROWS = 50  # a cast is slow to fail, so it is tried on these first


def from_numpy(array: Array) -> Any:
    is_bool = array.dtype == bool
    data = np.packbits(array, bitorder="little") if is_bool else np.ascontiguousarray(array)
    kind = pa.from_numpy_dtype(array.dtype)
    return pa.Array.from_buffers(kind, len(array), [None, pa.py_buffer(data)])


def to_numpy(array: Any) -> Array:
    """For numbers and bools. What it gives for a null is arbitrary."""
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8())).astype(bool)
    kind = "f" if pa.types.is_floating(array.type) else "ui"[pa.types.is_signed_integer(array.type)]
    dtype = np.dtype(f"{kind}{array.type.bit_width // 8}")
    return np.frombuffer(
        array.buffers()[1] or b"", dtype, len(array), array.offset * dtype.itemsize
    )


def strings(cells: list[str]) -> Any:
    encoded = [cell.encode() for cell in cells]
    buffers = np.cumsum([0, *map(len, encoded)], dtype=np.int32), b"".join(encoded)
    return pa.Array.from_buffers(pa.string(), len(cells), [None, *map(pa.py_buffer, buffers)])


def scalar(text: str) -> Any:
    return strings([text])[0]


def matches(text: Any, pattern: str) -> Array:
    """Whether all of each cell matches."""
    return to_numpy(pc.match_substring_regex(text, f"^(?:{pattern})$"))


class TextColumn(Column):
    """Text with no padding. A null is a gap."""

    def __init__(self, text: Any) -> None:
        self.text = text
        self._values: dict[str, Array] = {}

    def cells(self) -> list[str]:
        return [TypedNumber(math.nan) if it is None else it for it in self.text.to_pylist()]

    def take(self, rows: Indices) -> Column:
        return type(self)(self.text.take(from_numpy(rows)))

    def plain_values(self, mark: str) -> Array:
        if mark not in self._values:
            self._values[mark] = finite(self._cast(mark))
        return self._values[mark]

    def with_points(self, mark: str) -> Any:
        return self.text if mark == "." else pc.replace_substring(self.text, mark, ".")

    @cached_property
    def encoded(self) -> tuple[Indices, Any]:
        """As `distinct`, with the cells still in pyarrow."""
        encoded = self.text.dictionary_encode(null_encoding="encode")
        return to_numpy(encoded.indices).astype(np.intp), encoded.dictionary

    def distinct(self) -> tuple[Indices, list[str]]:
        indices, cells = self.encoded
        return indices, type(self)(cells).cells()

    def contains(self, character: str) -> bool:
        return character.encode() in self._bytes

    def matching(self, pattern: str) -> Indices:
        is_encoded = "encoded" in vars(self)  # as labels are, whose distinct cells are few
        indices, cells = self.encoded if is_encoded else (slice(None), self.text)
        return np.flatnonzero(matches(cells.fill_null(scalar("")), pattern)[indices])

    def _cast(self, mark: str) -> Array:
        """A cast is all or nothing, so it is given only the cells that look like numbers."""
        text = self.with_points(mark)
        if mark == "." or not self.contains("."):
            with contextlib.suppress(pa.ArrowInvalid):
                return _cast_some(text, self._ends_like_a_number())
        return _cast_some(text, matches(self.text.fill_null(scalar("")), _PLAIN[mark]))

    def _ends_like_a_number(self) -> Array:
        """A quick test that tells numbers from the usual gaps."""
        text = self.text
        _, offsets, data = text.buffers()
        if not data or not data.size:
            return np.zeros(len(text), bool)
        ends = np.frombuffer(offsets, np.int32, len(text) + 1, 4 * text.offset)
        last = np.frombuffer(data, np.uint8)[ends[1:] - 1]
        return (ends[1:] > ends[:-1]) & (last >= ord(".")) & (last <= ord("9"))

    @cached_property
    def _bytes(self) -> bytes:
        return bytes(self.text.buffers()[2] or b"")


class DecimalColumn(TextColumn):
    """Stored decimals, as their exact text, which has a point whatever the file's mark."""

    def cells(self) -> list[str]:
        cells = self.text.to_pylist()
        return [TypedNumber(math.nan if it is None else Decimal(it)) for it in cells]

    def plain_values(self, mark: str) -> Array:
        return super().plain_values(".")

    def with_points(self, mark: str) -> Any:
        return self.text

    def contains(self, character: str) -> bool:
        return False

    def matching(self, pattern: str) -> Indices:
        return np.empty(0, np.intp)


def _cast_some(text: Any, is_chosen: Array) -> Array:
    chosen = text if is_chosen.all() else text.filter(from_numpy(is_chosen))
    chosen[:_TRIAL_ROWS].cast(pa.float64())
    values = np.full(len(text), math.nan)
    values[is_chosen] = to_numpy(chosen.cast(pa.float64()))
    if text.null_count:
        values[to_numpy(text.is_null())] = math.nan
    return values


def split_columns(text: str, delimiter: str, count: int, width: int) -> list[TextColumn] | None:
    """Gives None unless the text has so many rows, each of that width."""
    data, names = text.encode(), list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=min(len(data) + 1, 2**31 - 1)
            ),
            pyarrow.csv.ParseOptions(delimiter=delimiter),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != count:
        return None
    columns = [pa.concat_arrays(column.chunks) for column in table.columns]
    if may_be_padded(text, delimiter):
        columns = list(map(pc.utf8_trim_whitespace, columns))
    return list(map(TextColumn, columns))


def stored_column(array: Any) -> Column:
    """A column of a Parquet file."""
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    kind = array.type
    if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return StoredColumn(to_numpy(array), to_numpy(array.is_null()))
    if pa.types.is_decimal(kind):
        return DecimalColumn(array.cast(pa.string()))
    if pa.types.is_timestamp(kind):
        return TextColumn(_timestamps(array))
    if str(kind) in ("string", "large_string", "string_view", "date32[day]", "null"):
        return TextColumn(pc.utf8_trim_whitespace(array.cast(pa.string())))
    values = array.to_pylist()  # lists, bytes and the like, which can only be copied
    return ListColumn([TypedNumber(math.nan) if it is None else str(it).strip() for it in values])


def _timestamps(array: Any) -> Any:
    """As Python prints them: a fraction has 0, 6 or 9 digits, and a zone has a colon."""
    zone = array.type.tz
    if array.type.unit != "ns":
        array = array.cast(pa.timestamp("us", zone))
    text = array.cast(pa.string())
    if array.type.unit == "ns":
        text = pc.replace_substring(text, ".000000000", "")
        if pc.any(pc.match_substring(text, ".")).as_py():
            text = pc.replace_substring_regex(text, r"(\.\d{6})000", r"\1")
    else:
        text = pc.replace_substring(text, ".000000", "")
    if zone:
        text = pc.binary_replace_slice(pc.replace_substring(text, "Z", "+0000"), -2, -2, ":")
    return text
