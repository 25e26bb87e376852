"""Turns each row's group into the number that the library reads.

A label's number depends on nothing but the label, so ranks agree without exchanging their labels,
of which there may be as many as rows.
"""

import hashlib

import numpy as np

from uat._convert.arrays import DOUBLE, Array
from uat._convert.categories import as_label, as_labelled, number_of

_EXACT = 2**53  # a double holds every whole number below this


def as_groups(groups: object, rows: int) -> Array:
    """(rows, 1) doubles, from a label for each row."""
    if isinstance(groups, str):
        raise TypeError(
            f"groups must be a label for each row, such as frame[{groups!r}], not a name"
        )
    column = as_labelled("groups", groups)
    if column.indices.shape not in ((rows,), (rows, 1)):
        raise ValueError(
            f"groups has shape {column.indices.shape}, but must have one label for each of the "
            f"{rows:,} rows of x"
        )
    numbers = column.mapped(list(map(_number, column.labels)), DOUBLE).reshape(rows, 1)
    if (gaps := np.flatnonzero(np.isnan(numbers))).size:
        raise ValueError(
            f"groups has a gap at row {gaps[0]} (counting from 0); every row must have a group"
        )
    return numbers


def _number(label: str) -> float:
    """A number stands for itself, as in C, and text for its hash. A gap is NaN.

    If two hashes were ever equal, their groups would only be held out together.
    """
    if not label:
        return np.nan
    number = number_of(label)
    if number is not None and abs(number) < _EXACT and as_label("groups", number) == label:
        return number
    digest = hashlib.blake2b(label.encode(errors="surrogatepass"), digest_size=8).digest()
    return float(int.from_bytes(digest, "little"))
