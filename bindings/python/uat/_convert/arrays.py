"""Converts array-likes to the contiguous, aligned arrays that the library reads."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uat._convert.scalars import as_integer

Array = NDArray[Any]

DOUBLE = np.dtype(np.float64)
FLOAT = np.dtype(np.float32)

# A C array of no elements, laid over a buffer, is the quickest way to an array's address: several
# times quicker than `array.ctypes`. It also lets ctypes check the element type.
_C_ARRAYS: dict[np.dtype[Any], Any] = {
    DOUBLE: ctypes.c_double * 0,
    FLOAT: ctypes.c_float * 0,
    np.dtype(np.int32): ctypes.c_int32 * 0,
    np.dtype(np.int64): ctypes.c_int64 * 0,
}
_USUAL = (np.ndarray, list, tuple, float)
_QUICK_TO_COPY = 4096  # elements that take less time to copy than `array.ctypes` takes


def pointer(array: Array) -> Any:
    """The address of a C-contiguous array, as an argument that keeps the array alive."""
    c_array = _C_ARRAYS[array.dtype]
    if array.flags.writeable:
        return c_array.from_buffer(array)
    # from_buffer refuses read-only memory.
    if array.size <= _QUICK_TO_COPY:
        return c_array.from_buffer(array.copy())
    return np.ascontiguousarray(array).ctypes.data_as(ctypes.POINTER(c_array._type_))


def is_gap(value: object) -> bool:
    """Whether this is None or pandas' NA, which is known by name so that pandas is not imported."""
    return value is None or type(value).__name__ == "NAType"


def as_cells(table: object) -> Array:
    """An array in which a list's numbers stay numbers, though there is text beside them."""
    if isinstance(table, np.ma.MaskedArray):
        return table
    return np.asarray(_without_arrow(table), object if isinstance(table, list | tuple) else None)


def as_real(name: str, value: object, gaps: bool = False) -> Array:
    """Converts to float64, except that float32 stays. Copies only if it must.

    A frame's nulls become NaN. With `gaps`, so does a None that the caller wrote.
    """
    try:
        array = np.asarray(value if type(value) in _USUAL else _without_arrow(value))
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None
    if array.dtype.kind == "O":  # a frame of mixed types, or a list with None in it
        is_foreign = hasattr(value, "__array__") and not isinstance(value, np.ndarray)
        array = _of_numbers(name, array, gaps or is_foreign)
    elif not np.can_cast(array.dtype, DOUBLE, "same_kind"):
        kind = "text" if array.dtype.kind in "SUT" else array.dtype
        raise TypeError(f"{name} must hold real numbers, not {kind}")
    array = np.asarray(array, FLOAT if array.dtype.type is np.float32 else DOUBLE, order="C")
    if isinstance(value, np.ndarray) and hasattr(value, "mask"):
        array = np.ascontiguousarray(np.where(value.mask, array.dtype.type("nan"), array))
    return array if array.flags.aligned else array.copy()


def _without_arrow(value: Any) -> Any:
    """NumPy reads a pyarrow text scalar as bytes, and a dictionary column's nulls as some label."""
    if hasattr(type(value), "as_py"):
        return value.as_py()
    is_dictionary = hasattr(type(value), "num_chunks") and hasattr(value.type, "index_type")
    return value.cast(value.type.value_type) if is_dictionary else value


def _of_numbers(name: str, objects: Array, gaps: bool) -> Array:
    examples = {type(item): item for item in objects.flat}
    for kind, item in examples.items():
        is_number = hasattr(item, "__float__") and not isinstance(
            item, str | bytes | np.complexfloating
        )
        if not (is_number or (gaps and is_gap(item))):
            raise TypeError(f"{name} must hold real numbers, not {kind.__name__}")
    if any(map(is_gap, examples.values())):
        return np.where(np.vectorize(is_gap)(objects), np.nan, objects)
    return objects


def as_doubles(name: str, value: object) -> Array:
    return as_real(name, value).astype(DOUBLE, copy=False)


def as_vector(name: str, value: object, size: int) -> Array:
    vector = as_doubles(name, value)
    if vector.shape != (size,):
        raise ValueError(f"{name} has shape {vector.shape}, but must have shape ({size},)")
    return vector


def as_columnwise(name: str, value: object, columns: int) -> Array:
    """One double for each column, from as many or from a single one."""
    vector = as_doubles(name, value)
    return np.full(columns, vector) if vector.ndim == 0 else as_vector(name, vector, columns)


def as_integers(name: str, values: Iterable[object]) -> Array:
    if isinstance(values, str | bytes) or not np.iterable(values):
        raise TypeError(f"{name} must be a sequence of integers, not {values!r}")
    return np.array([as_integer(f"{name}[{i}]", v) for i, v in enumerate(values)], np.int64)


def count_rows(name: str, shape: tuple[int, ...], columns: int) -> int:
    """The rows in a table. A vector is a column if the table has only one, and otherwise a row."""
    if len(shape) == 2:
        if shape[1] == columns:
            return shape[0]
    elif columns == 1:
        if len(shape) < 2:
            return shape[0] if shape else 1
    elif shape == (columns,):
        return 1
    vector = "(rows,)" if columns == 1 else f"({columns},)"
    raise ValueError(f"{name} has shape {shape}, but must have shape (rows, {columns}) or {vector}")


def read_only(array: Array) -> Array:
    """Marks a copy of a network's state, so that an edit fails rather than being lost."""
    array.flags.writeable = False
    return array
