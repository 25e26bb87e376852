"""Lends arrays to the library as a uat_data, without copying those that it can read in place."""

import ctypes
from collections.abc import Callable, Sequence

import numpy as np

from uat._binding.library import lib
from uat._binding.signatures import DOUBLES, FLOATS
from uat._convert.arrays import DOUBLE, FLOAT, Array, as_real
from uat._convert.scalars import as_text


class DataHandle(ctypes.c_void_p):
    """Owns a uat_data, and keeps its arrays alive."""

    def __init__(self, **tables: Array | None) -> None:
        super().__init__()
        lib.uat_data_create(self)
        self._tables = tables
        for name, table in tables.items():
            if table is None:
                continue
            rows, columns = table.shape
            stride = table.strides[0] // table.itemsize if rows > 1 and columns else columns
            double = table.dtype == DOUBLE
            values = table.ctypes.data_as(DOUBLES) if double else table.ctypes.data_as(FLOATS)
            setter = lib.uat_data_set if double else lib.uat_data_set_f32
            setter(self, name.encode(), values, rows, columns, stride)

    def set_categories(self, column: int, labels: Sequence[str]) -> None:
        texts = (ctypes.c_char_p * len(labels))(*(as_text("a label", it) for it in labels))
        lib.uat_data_set_categories(self, column, texts, len(texts))

    def __del__(self, destroy: Callable[[object], None] = lib.uat_data_destroy) -> None:
        destroy(self)


def as_rows(name: str, value: object) -> Array:
    """A table of floats or doubles whose rows are each contiguous. A vector is one column."""
    table = value if _is_readable(value) else as_real(name, value)
    assert isinstance(table, np.ndarray)
    if table.ndim not in (1, 2):
        raise ValueError(f"{name} has shape {table.shape}, but must be (rows, columns) or (rows,)")
    return table[:, np.newaxis] if table.ndim == 1 else table


def _is_readable(value: object) -> bool:
    """Whether this is a table, or some adjacent columns of one, that needs no conversion."""
    if not isinstance(value, np.ndarray) or hasattr(value, "mask") or value.ndim not in (1, 2):
        return False
    columns = value.shape[1] if value.ndim == 2 else 1
    return (
        value.dtype in (DOUBLE, FLOAT)
        and value.flags.aligned
        and (columns == 1 or value.strides[1] == value.itemsize)
        and value.strides[0] >= columns * value.itemsize
    )
