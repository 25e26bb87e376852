"""Turns a column of labels into the indices that the library reads.

A label is text. A number stands for its shortest text, so 4, 4.0 and "4" are one label.
"""

import contextlib
import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from uat._convert.arrays import DOUBLE, FLOAT, Array, as_cells, as_real, is_gap
from uat._convert.frames import Column, stack_columns

MAX_LABELS = 4096  # UAT_MAX_CATEGORY_LABELS
# The index of a label that a model lacks, where that is no error. No model accepts it.
_UNSEEN = -1.0
_MOST_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Labelled:
    """A column as indices into `labels`, which may repeat or be unused. NaN is a gap."""

    indices: Array
    labels: Sequence[str]

    def __len__(self) -> int:
        return len(self.indices)

    def used_labels(self) -> set[str]:
        counts = np.bincount(self._places().ravel(), minlength=len(self.labels))
        return {label for label, count in zip(self.labels, counts, strict=False) if count} - {""}

    def recoded(self, name: str, index_of: Mapping[str, int], refuse: bool = True) -> Array:
        """The indices among other labels, as float32, which holds any of them exactly."""
        table = [index_of.get(label, _UNSEEN) if label else math.nan for label in self.labels]
        indices = self.mapped(table, FLOAT)
        if refuse and _UNSEEN in table and (rows := np.flatnonzero(indices == _UNSEEN)).size:
            places = self._places()
            label = self.labels[places.flat[rows[0]]]
            where = f" at row {rows[0]} (counting from 0)" if places.size > 1 else ""
            raise ValueError(
                f"{name} has the label {label!r}{where}, which the fit never saw; the labels are "
                f"{some_of(list(index_of))}"
            )
        return indices

    def mapped(self, numbers: Sequence[float], dtype: np.dtype[Any]) -> Array:
        """Each row's entry in `numbers`, which has one for each label. A gap gives NaN."""
        values: Array = np.array([*numbers, math.nan], dtype)[self._places()]
        return values

    def _places(self) -> Array:
        """The indices as integers, with a gap as one past the last."""
        return np.where(np.isnan(self.indices), len(self.labels), self.indices).astype(np.intp)


def index_of(labels: Sequence[str]) -> dict[str, int]:
    return {label: index for index, label in enumerate(labels)}


def as_indices(
    columns: Sequence[Column], categories: Mapping[int, Mapping[str, int]], refuse: bool = True
) -> Array:
    """Joins columns into rows. `categories` has the `index_of` each column of labels.

    The columns of numbers set the precision. `refuse` makes an unseen label an error.
    """
    converted = [
        as_labelled(title, cells).recoded(title, categories[at], refuse)
        if at in categories
        else as_real(title, cells, gaps=True)
        for at, (title, cells) in enumerate(columns)
    ]
    rows = stack_columns([title for title, _ in columns], converted)
    if len(categories) < len(columns) or getattr(columns[0].cells, "dtype", None) is FLOAT:
        return rows
    return rows.astype(DOUBLE)


def as_labelled(name: str, column: Any) -> Labelled:
    """From text or numbers. None, NaN, pandas' NA, empty text and masked values are gaps."""
    if isinstance(column, Labelled):
        return column
    values = as_cells(column)
    distinct: Iterable[Any]
    if values.dtype.kind in "biuf" and values.size > 1:
        distinct, indices = np.unique(values, return_inverse=True)
    elif values.dtype.kind in "biuf":
        distinct, indices = values.flat, np.zeros(values.shape, np.intp)
    elif values.dtype.kind in "OSUT":
        cells = values.ravel().tolist()
        try:
            distinct = {cell: index for index, cell in enumerate(dict.fromkeys(cells))}
        except TypeError as error:
            raise TypeError(f"{name} must hold text or numbers: {error}") from None
        indices = np.fromiter(map(distinct.__getitem__, cells), np.intp, len(cells))
    else:
        raise TypeError(f"{name} must hold text or numbers, not {values.dtype}")
    indices = indices.reshape(values.shape)
    if isinstance(values, np.ma.MaskedArray):
        indices = np.where(values.mask, math.nan, indices)
    return Labelled(indices, [as_label(name, value) for value in distinct])


def as_label(name: str, value: Any) -> str:
    """The text of one label, which is empty for a gap."""
    if isinstance(value, str):
        return str.__str__(value)  # an enumeration's own text would be its name
    if isinstance(value, bytes):
        return value.decode()
    if is_gap(value) or value is np.ma.masked:
        return ""
    if isinstance(value, int | np.integer | np.bool_):
        return str(int(value))
    if isinstance(value, np.complexfloating) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must hold text or numbers, not {type(value).__name__}")
    if math.isnan(value):
        return ""
    # Through its text, a float32's 0.1 is the double 0.1.
    number = float(str(value)) if isinstance(value, np.floating) else float(value)
    if 2**53 <= abs(number) <= 2**64:  # as a column of long integers becomes if it has a gap
        raise ValueError(
            f"{name} has the label {number:.0f}, which may be rounded; pass it as text"
        )
    return str(int(number)) if number.is_integer() and abs(number) < 2**53 else repr(number)


def holds_text(cells: Array) -> bool:
    if cells.dtype.kind == "O":
        return any(issubclass(kind, str | bytes) for kind in set(map(type, cells.flat)))
    return cells.dtype.kind in "SUT"


def number_of(label: str) -> float | None:
    """The finite number that a label spells, if any."""
    with contextlib.suppress(ValueError):
        if math.isfinite(number := float(label)):
            return number
    return None


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    """Numbers by value and then text by code point, so that the rows' order does not matter."""
    keys = ((number_of(label), label) for label in labels)
    ranked = sorted((math.inf if number is None else number, label) for number, label in keys)
    return tuple(label for _, label in ranked)


def some_of(labels: Sequence[str]) -> str:
    more = len(labels) - _MOST_SHOWN
    shown = ", ".join(map(reprlib.repr, labels[:_MOST_SHOWN]))
    return shown + (f" and {more:,} more" if more > 0 else "")
