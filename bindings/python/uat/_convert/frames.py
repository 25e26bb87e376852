"""Picks columns by name from anything that names them.

A frame is an object that lists its columns' labels and gives a column as `frame[label]`. That is
what pandas, Polars, pyarrow, NumPy's structured arrays and mappings have in common, so none of
those packages is imported.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from uat._convert.arrays import Array, as_cells, as_columnwise, as_real, count_rows


class Column(NamedTuple):
    """One column as the user gave it, or one cell of a single row, and what to call it."""

    title: str
    cells: Any


def column_labels(table: Any) -> list[Any] | None:
    """The labels of a frame's columns, or None unless it is one and some label is text."""
    if isinstance(table, np.ndarray | np.void):
        return _if_text(table.dtype.names or ())
    if isinstance(table, Mapping):
        return _if_text(table)
    # Arrow's `columns` are the data. The class is asked, as pandas makes columns into attributes.
    if hasattr(type(table), "column_names"):
        return _if_text(table.column_names)
    return _if_text(getattr(_without_xarray(table), "columns", ()))


def is_frame(table: Any) -> bool:
    """Whether this is a frame or one of its columns, in which each column has a type of its own."""
    return bool(column_labels(table) or own_names(table)) or hasattr(type(table), "iloc")


def own_names(table: Any) -> list[str] | None:
    """The names that a frame or a series can give to a network's columns: all text, or None."""
    labels = column_labels(table) or [getattr(table, "name", None) or None]
    return labels if all(isinstance(label, str) for label in labels) else None


def as_table(name: str, table: Any, names: Sequence[str] | None, gaps: bool = False) -> Array:
    """Converts like `as_real`, picking the columns called `names` from a table that has labels."""
    if type(table) is np.ndarray and table.dtype.names is None:  # the usual case, kept quick
        return as_real(name, table, gaps)
    if names is None:
        if hasattr(type(table), "column_names"):  # Arrow's, whose names may repeat
            columns = [Column(f"column {at} of {name}", it) for at, it in enumerate(table.columns)]
            return _as_numbers(columns, gaps)
        # NumPy converts the other frames whole, in the order of their columns.
        if isinstance(table, Mapping | np.ndarray | np.void) and (labels := column_labels(table)):
            return _as_numbers(_pick(name, table, labels, labels), gaps)
        return as_real(name, table, gaps)
    if type(table) in (list, tuple):
        if _has_labelled_rows(table, names):
            rows = enumerate(table)
            table = [as_table(f"row {row} of {name}", it, names, gaps) for row, it in rows]
    elif labelled := _labelled(table, names):
        return _as_numbers(_pick(name, *labelled, names), gaps)
    return as_real(name, table, gaps)


def split_columns(
    name: str, table: Any, names: Sequence[str] | None, count: int | None = None
) -> list[Column]:
    """The columns that `as_table` would pick, not yet converted. There must be `count`, if given.

    Without `count`, or if it is 1, a vector is the only column, and has the table's name as title.
    """
    if names and type(table) in (list, tuple) and _has_labelled_rows(table, names):
        rows = [split_columns(f"row {i} of {name}", it, names, count) for i, it in enumerate(table)]
        table = [[column.cells for column in row] for row in rows]
    elif names and (labelled := _labelled(table, names)):
        return _pick(name, *labelled, names)
    elif not names and (labels := column_labels(table)):
        count_rows(name, (1, len(labels)), count or len(labels))
        return _pick(name, _without_xarray(table), labels, labels)
    cells = as_cells(table)
    count = count or (cells.shape[1] if cells.ndim > 1 else 1)
    count_rows(name, cells.shape, count)
    if count == 1 and cells.ndim < 2:
        return [Column(name, cells)]
    keys = names if names and len(names) == count else range(count)
    return [Column(f"column {key!r} of {name}", cells[..., at]) for at, key in enumerate(keys)]


def stack_columns(titles: Sequence[str], columns: Sequence[Array]) -> Array:
    for title, values in zip(titles, columns, strict=True):
        if values.ndim > 1 or values.shape != columns[0].shape:
            raise ValueError(
                f"{title} has shape {values.shape}; the columns must be all single numbers, or all "
                "vectors of one length"
            )
    return np.stack(columns, axis=-1)


def as_point(name: str, point: Any, names: Sequence[str] | None, columns: int) -> Array:
    """One double for each column: from a labelled row, a vector, or a single number."""
    return as_columnwise(name, as_table(name, point, names), columns)


def point_names(point: Any) -> list[str] | None:
    """The labels of one row, if they are all text."""
    labels = _if_text(point.index) if _is_series(point) else column_labels(point)
    return labels if labels and all(isinstance(label, str) for label in labels) else None


def _labelled(table: Any, names: Sequence[str]) -> tuple[Any, list[Any]] | None:
    """A frame or one row of it, with its labels. None if it goes by position."""
    table = _without_xarray(table)
    if isinstance(table, tuple):
        # A named tuple is a plain tuple too, unless it has some of the names.
        fields = getattr(table, "_fields", ())
        table = dict(zip(fields, table, strict=True)) if set(fields) & set(names) else None
    if not _is_series(table):
        labels = column_labels(table)
    elif len(names) > 1 or (table.name != names[0] and names[0] in table.index):
        labels = _if_text(table.index)
    else:
        labels = None  # the only column, whose index labels the rows
    return (table, labels) if labels else None


def _pick(name: str, table: Any, labels: list[Any], names: Sequence[str]) -> list[Column]:
    counts = Counter(labels)
    if missing := [column for column in names if not counts[column]]:
        raise ValueError(f"{name} has no column {', '.join(map(repr, missing))}; it has {labels}")
    if repeated := [column for column in names if counts[column] > 1]:
        raise ValueError(f"{name} has more than one column {', '.join(map(repr, repeated))}")
    return [Column(f"column {column!r} of {name}", table[column]) for column in names]


def _as_numbers(columns: Sequence[Column], gaps: bool) -> Array:
    numbers = [as_real(title, cells, gaps) for title, cells in columns]
    return stack_columns([title for title, _ in columns], numbers)


def _has_labelled_rows(rows: Sequence[Any], names: Sequence[str]) -> bool:
    return bool(rows and not isinstance(rows[0], float | int) and _labelled(rows[0], names))


def _is_series(table: Any) -> bool:
    return hasattr(type(table), "iloc") and table.ndim == 1


def _without_xarray(table: Any) -> Any:
    """A DataArray keeps its labels as coordinates, which pandas makes into a frame's."""
    is_data_array = hasattr(type(table), "to_dataset") and getattr(table, "ndim", 0) in (1, 2)
    return table.to_pandas() if is_data_array else table


def _if_text(labels: Iterable[Any]) -> list[Any] | None:
    return list(labels) if any(isinstance(label, str) for label in labels) else None
