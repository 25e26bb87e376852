"""What a call on rows needs to know of its inputs' shape and type, worked out once for each."""

import ctypes
import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from uat._binding.row_functions import IN_DOUBLE, IN_FLOAT, RowFunctions
from uat._convert.arrays import DOUBLE, FLOAT, Array, count_rows

# Up to this many values, a copy as bytes takes less time to make than an array's address.
_SMALL = 256


@dataclass(frozen=True, slots=True)
class Layout:
    dtype: np.dtype[Any]
    functions: RowFunctions
    rows: int
    count: ctypes.c_int64  # the rows, as an argument
    is_small: bool
    # The shapes of the results: of one thing for each row, of `net(x)` and of the Jacobians.
    lead: tuple[int, ...]
    values: tuple[int, ...]
    jacobians: tuple[int, ...]
    # Arrays for one row's values, each with its address, which takes longer to get than a copy. A
    # call takes one out while it uses it, so that threads never share one.
    spare_values: list[tuple[Array, object]] = field(default_factory=list)


@functools.lru_cache(maxsize=256)
def layout_of(shape: tuple[int, ...], dtype: np.dtype[Any], inputs: int, outputs: int) -> Layout:
    """For float64 or float32. Raises if the shape is not that of rows of `inputs`."""
    rows = count_rows("x", shape, inputs)
    lead = shape[:1] if len(shape) == 2 or inputs == 1 else ()
    is_column = len(shape) < 2 and inputs == outputs == 1
    return Layout(
        dtype=DOUBLE if dtype == DOUBLE else FLOAT,
        functions=IN_DOUBLE if dtype == DOUBLE else IN_FLOAT,
        rows=rows,
        count=ctypes.c_int64(rows),
        is_small=rows * inputs <= _SMALL,
        lead=lead,
        values=lead if is_column else (*lead, outputs),
        jacobians=(*lead, outputs, inputs),
    )
