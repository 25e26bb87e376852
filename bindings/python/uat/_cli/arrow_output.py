"""Has pyarrow make the same text as `csv_output`. Only import this where it is installed.

pyarrow's own writer quotes all text or none, so the cells are joined by its string functions.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from uat._cli.copied_text import Copy
from uat._cli.table.arrow import TextColumn, from_numpy, matches, scalar, strings, to_numpy
from uat._cli.table.blocks import StoredColumn
from uat._cli.table.cells import NUMBER
from uat._convert.arrays import Array

# Takes in every cell that `as_text` would change.
_UNSAFE = r"(?s:[-+=@#].*|.*[\p{Cc}\p{Cf}\p{Zl}\p{Zp}].*)"


def as_csv(copies: Sequence[Copy]) -> str:
    lines = pc.binary_join_element_wise(*map(_texts, copies), scalar(","))
    whole = pa.ListArray.from_arrays(from_numpy(np.array([0, len(lines)], np.int32)), lines)
    return str(pc.binary_join(whole, scalar("\n"))[0].as_buffer(), "utf-8") + "\n"


def _texts(copy: Copy) -> Any:
    column = copy.cells
    if isinstance(column, StoredColumn):
        return _stored(column.array, column.is_null)
    if not isinstance(column, TextColumn):
        return _quoted(strings(copy.texts(column.cells())))
    is_other = np.isnan(column.plain_values(copy.mark))
    if not is_other.any():
        return column.with_points(copy.mark)
    if is_other.all():
        return _other_than_numbers(column, copy)
    others = TextColumn(column.text.filter(from_numpy(is_other)))
    texts = _other_than_numbers(others, copy)
    if copy.mark == "." and texts is others.text:
        return column.text
    return _replaced(column.with_points(copy.mark), (is_other, lambda rows: texts))


def _other_than_numbers(column: TextColumn, copy: Copy) -> Any:
    """Only the distinct cells that may need a change pass through Python."""
    indices, distinct = column.encoded
    cells = distinct.fill_null(scalar("nan")) if distinct.null_count else distinct
    is_odd = matches(cells, f"{_UNSAFE}|{NUMBER[copy.mark].pattern}")

    def respelt(rows: Array) -> Any:
        return strings(copy.texts(_take(cells, rows).to_pylist()))

    texts = _quoted(_replaced(cells, (is_odd, respelt)))
    return column.text if texts is distinct else _take(texts, indices)


def _quoted(cells: Any) -> Any:
    def quote(rows: Array) -> Any:
        return _joined('"', pc.replace_substring(_take(cells, rows), '"', '""'), '"')

    return _replaced(cells, (to_numpy(pc.match_substring_regex(cells, '[",\n]')), quote))


def _stored(array: Array, is_null: Array) -> Any:
    if array.dtype.kind == "f" and array.dtype.itemsize <= 8:
        return _floats(np.where(is_null, np.nan, array.astype(np.float64)))
    if array.dtype.kind == "f":
        return strings(list(map(str, array)))
    if array.dtype == bool:
        return _take(strings(["False", "True", "nan"]), np.where(is_null, 2, array))
    texts = from_numpy(array).cast(pa.string())
    return _replaced(texts, (is_null, lambda rows: pa.repeat(scalar("nan"), len(rows))))


def _floats(values: Array) -> Any:
    """As Python spells them. pyarrow has the same digits, but moves the point at other sizes."""
    texts, sizes = from_numpy(values).cast(pa.string()), abs(values)

    def between(low: float, high: float) -> Array:
        return (low <= sizes) & (sizes < high)

    def with_exponent(rows: Array, exponent: str) -> Any:
        digits = pc.ascii_ltrim(_take(texts, rows), "-0.")
        mantissas = pc.ascii_rtrim(pc.binary_replace_slice(digits, 1, 1, "."), ".")
        signs = _take(strings(["", "-"]), (values[rows] < 0).astype(np.int8))
        return _joined(signs, mantissas, exponent)

    is_whole = values == np.floor(values)
    if not (is_whole | ~between(1e-4, 1e10)).any():
        return texts
    return _replaced(
        texts,
        (between(0, 1e10) & is_whole, lambda rows: _joined(_take(texts, rows), ".0")),
        (between(1e-9, 1e-6), lambda rows: pc.replace_substring(_take(texts, rows), "e-", "e-0")),
        (between(1e-6, 1e-5), lambda rows: with_exponent(rows, "e-06")),
        (between(1e-5, 1e-4), lambda rows: with_exponent(rows, "e-05")),
        (between(1e10, 1e16), lambda rows: strings(list(map(repr, values[rows].tolist())))),
    )


def _replaced(cells: Any, *changes: tuple[Array, Callable[[Array], Any]]) -> Any:
    """Each change is a mask, and a function that gives the new cells for the rows in it."""
    parts, sources, count = [cells], np.arange(len(cells), dtype=np.int32), len(cells)
    for mask, replacements in changes:
        if (rows := np.flatnonzero(mask)).size:
            parts.append(replacements(rows))
            sources[rows], count = np.arange(count, count + len(rows)), count + len(rows)
    return _take(pa.concat_arrays(parts), sources) if len(parts) > 1 else cells


def _take(cells: Any, rows: Array) -> Any:
    return cells.take(from_numpy(rows))


def _joined(*parts: Any) -> Any:
    """Joins arrays and fixed texts, cell by cell."""
    return pc.binary_join_element_wise(
        *(scalar(it) if isinstance(it, str) else it for it in (*parts, ""))
    )
