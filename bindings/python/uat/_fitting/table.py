"""Reads the table of a fit: its names, its rows, and the labels of its categories.

Each step is taken by all ranks together, since they must agree on names and labels.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from uat._binding.data import as_rows
from uat._convert.arrays import Array, as_cells
from uat._convert.categories import (
    MAX_LABELS,
    Labelled,
    as_indices,
    as_label,
    as_labelled,
    holds_text,
    in_order,
    index_of,
    number_of,
    some_of,
)
from uat._convert.columns import Names, position_of
from uat._convert.frames import (
    Column,
    as_table,
    is_frame,
    own_names,
    split_columns,
)
from uat._fitting.columns import positions_of
from uat._fitting.mpi import Alone
from uat._model.network import Network

Labels = dict[int, tuple[str, ...]]

# Text is taken for numbers that were not parsed if this share of its labels are numbers, and they
# are more than a category of sizes or grades would have.
_NUMERIC_SHARE = 0.75
_FEW_LABELS = 16
# Enough to show that a column holds identifiers, without the cost of naming them all.
_FIRST_ROWS = 4 * MAX_LABELS


class Table(NamedTuple):
    """This rank's rows, with each category as indices into its labels."""

    rows: Array
    names: Names
    labels: Labels

    def read_alike(self, name: str, table: Any, gaps: bool) -> Array:
        """More rows of the same columns."""
        if self.labels and _has_rows(table):
            columns = split_columns(name, table, self.names, self.rows.shape[1])
            return _coded(name, columns, self.labels)
        return _widened(_numbers(name, table, self.names, gaps), self.rows.shape[1])


def read_targets(y: Any, start: Network | None, gaps: bool, ranks: Alone) -> Table:
    names = _shared_names("y", y, start.output_names if start else None, ranks)
    with ranks.together():
        rows = _numbers("y", y, names, gaps)
    columns = ranks.first(rows.shape[1] if len(rows) else None)
    return Table(_widened(rows, columns or rows.shape[1]), names, {})


def read_inputs(x: Any, categories: Any, start: Network | None, gaps: bool, ranks: Alone) -> Table:
    names = _shared_names("x", x, start.input_names if start else None, ranks)
    labels = dict(start._encoding.labels) if start else {}
    with ranks.together():
        rows, columns = np.empty((0, 0)), []
        if _has_rows(x) and (is_frame(x) or labels or categories is not None):
            columns = [_loaded(column) for column in split_columns("x", x, names)]
        else:
            rows = _numbers_advising_categories(x, names, gaps)
        coded = {at for at, it in enumerate(columns) if isinstance(it.cells, Labelled)}
        text = {at for at, it in enumerate(columns) if at not in coded and holds_text(it.cells)}
    count = ranks.first(len(columns) or (rows.shape[1] if len(rows) else None)) or rows.shape[1]
    kinds = ranks.gather((coded, text if is_frame(x) and start is None else set()))
    with ranks.together():
        named = positions_of("categories", categories, names, count).union(*(c for c, _ in kinds))
        labels |= _given_labels(categories, names, count)
        sought = sorted(named.union(*(text for _, text in kinds)) - labels.keys())
        if sought and len(rows):
            columns = split_columns("x", rows, names)
        found = _find_labels(columns, sought)
    found_by_rank = ranks.gather(found)
    with ranks.together():
        for at in sought:
            title = f"column {names[at] if names else at!r} of x"
            parts = [each[at] for each in found_by_rank if at in each]
            distinct = set().union(*(some for some, _ in parts))
            _require_category(title, distinct, sum(cells for _, cells in parts), at in named)
            labels[at] = in_order(distinct)
        if columns:
            rows = _coded("x", columns, labels)
    return Table(_widened(rows, count), names, labels)


def usable_names(name: str, labels: Names) -> Names:
    """Has the library check the names now, so that bad ones do not fail after the work."""
    if labels is None:
        return None
    trial = Network([len(labels), 1])
    try:
        trial.input_names = labels
    except ValueError as error:
        raise ValueError(f"the columns of {name} cannot name a network's: {error}") from None
    return trial.input_names


def _shared_names(name: str, table: Any, known: Names, ranks: Alone) -> Names:
    """The names follow the first rank to have any."""
    with ranks.together():
        mine = known or usable_names(name, own_names(table))
    names = ranks.first(mine)
    with ranks.together():
        if mine and names and set(mine) != set(names):
            raise ValueError(f"{name} has the columns {mine}, but an earlier rank has {names}")
    return names


def _has_rows(table: Any) -> bool:
    """False for an empty list or array, which need not have the right number of columns."""
    if isinstance(table, np.ndarray):
        return table.ndim == 0 or len(table) > 0
    return not isinstance(table, list | tuple) or len(table) > 0


def _widened(rows: Array, columns: int) -> Array:
    """Gives a table of no rows, such as an empty list, the columns of its fellows."""
    return rows if len(rows) else rows.reshape(0, columns)


def _numbers(name: str, table: Any, names: Names, gaps: bool) -> Array:
    is_plain = isinstance(table, np.ndarray) and table.dtype.kind not in "OV"  # and so may be lent
    return as_rows(name, table if is_plain else as_table(name, table, names, gaps))


def _numbers_advising_categories(x: Any, names: Names, gaps: bool) -> Array:
    try:
        return _numbers("x", x, names, gaps)
    except TypeError as error:
        if not holds_text(as_cells(x)):
            raise
        raise TypeError(f"{error}. If some columns hold labels, list them in categories") from None


def _loaded(column: Column) -> Column:
    """Has a frame's library convert a column only once."""
    is_coded = isinstance(column.cells, Labelled)
    return column if is_coded else column._replace(cells=as_cells(column.cells))


def _given_labels(categories: Any, names: Names, count: int) -> Labels:
    """{column: labels} fixes the labels' order, and so their indices."""
    given = {}
    for key, labels in categories.items() if isinstance(categories, Mapping) else ():
        if isinstance(labels, str) or not np.iterable(labels):
            raise TypeError(f"the labels of {key!r} must be a list, not {labels!r}")
        title = f"the labels of {key!r}"
        given[position_of("categories", key, names, count)] = tuple(
            as_label(title, label) for label in labels
        )
    return given


def _find_labels(columns: list[Column], sought: Sequence[int]) -> dict[int, tuple[set[str], int]]:
    """Each sought column's labels, and its number of rows. The columns are left coded."""
    found = {}
    for at in sought if columns else ():
        title, cells = columns[at]
        if isinstance(cells, np.ndarray) and cells.ndim == 1 and len(cells) > _FIRST_ROWS:
            _require_few(title, as_labelled(title, cells[:_FIRST_ROWS]).used_labels())
        cells = as_labelled(title, cells)
        columns[at] = columns[at]._replace(cells=cells)
        found[at] = cells.used_labels(), cells.indices.size
    return found


def _require_few(title: str, labels: set[str]) -> None:
    if len(labels) > MAX_LABELS:
        raise ValueError(
            f"{title} has more than the {MAX_LABELS:,} labels that a category may have, so it "
            "looks like a column of identifiers"
        )


def _require_category(title: str, labels: set[str], rows: int, is_named: bool) -> None:
    _require_few(title, labels)
    if not labels:
        raise ValueError(f"{title} is a category, but has no label in any row")
    if is_named:
        return
    numbers = {label: number for label in labels if (number := number_of(label)) is not None}
    others = sorted(labels - numbers.keys())
    is_numeric = len(numbers) > max(_FEW_LABELS, _NUMERIC_SHARE * len(labels))
    # Whole numbers alone may well be codes, such as postal ones.
    if is_numeric and (others or not all(number.is_integer() for number in numbers.values())):
        beside = f", beside {some_of(others)}" if others else ""
        raise ValueError(
            f"{title} is text, but holds numbers such as {min(numbers)!r}{beside}. Convert it to "
            "numbers, with NaN for a gap, or name it in categories"
        )
    if 2 * len(labels) > rows:
        raise ValueError(
            f"{title} has {len(labels):,} labels in {rows:,} rows, so it looks like a column of "
            "identifiers. Leave it out, or name it in categories"
        )


def _coded(name: str, columns: Sequence[Column], labels: Labels) -> Array:
    return as_rows(name, as_indices(columns, {at: index_of(it) for at, it in labels.items()}))
