"""Reads the table of a fit, with the categories, gaps and angles that the flags ask for."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from uat._cli import columns, fit_columns, option_flags
from uat._cli.messages import DataError, UsageError, listed, listed_lines, quoted
from uat._cli.table import Reading, Table
from uat._cli.table.blocks import Indices
from uat._cli.table.labels import FoundLabels
from uat._convert.arrays import Array
from uat._convert.categories import Labelled
from uat._convert.text import counted

# A column of text with more labels than this, and than half its rows, is taken for identifiers.
_FEW_LABELS = 16
# A date, with or without a time. It needs a year of four digits, since 10-20-10 may be a label.
_DATE = re.compile(r"((19|20)\d\d([-./]\d\d?){2}|(\d\d?[-./]){2}(19|20)\d\d)([ T]\d.*)?")


class FitData(NamedTuple):
    x: dict[str, Array | Labelled]
    y: dict[str, Array]
    options: dict[str, Any]  # those that choose columns, for `uat.fit`


def read(table: Table, arguments: argparse.Namespace) -> FitData:
    named_categories = columns.named_by(table, arguments.categories)
    takes_text, takes_gaps = None in arguments.categories, None in arguments.missing
    named_gaps = columns.named_by(table, arguments.missing)
    labelled = {
        c
        for c in table.columns
        if takes_text
        and (table.holds_text(c) or table.holds_mostly_text(c) or table.holds_stored_truths(c))
    }
    groups = _groups(table, arguments.groups)
    inputs, targets = fit_columns.choose_for_fit(
        table,
        arguments.inputs,
        arguments.target,
        arguments.ignore + [arguments.groups] * len(groups),
        categories=labelled.union(named_categories),
        gaps=table.columns if takes_gaps else named_gaps,
    )
    _require_among("--categories", table, named_categories, inputs)
    _require_among("--missing", table, named_gaps, inputs + targets)
    gaps = {*named_gaps, *(inputs + targets) * takes_gaps}
    labels = {
        column: FoundLabels(
            table.names[column], table.numbers, is_numeric=table.holds_numbers(column)
        )
        for column in inputs
        if column in labelled or column in named_categories
    }
    periods = _periods(table, arguments.periodic, inputs, list(labels))
    on_a_line = [column for column in inputs if column not in labels and column not in periods]
    logged = columns.chosen_by(table, "log_inputs", arguments.log_inputs, on_a_line)
    logged += columns.chosen_by(table, "log_outputs", arguments.log_outputs, targets)

    used = [*groups, *inputs, *targets]
    lines, rows, _ = table.read(used, Reading(gaps, labels | groups, groups=groups))
    lines, rows = _rows_with_a_target(table, lines, rows, targets)
    values = dict(zip(used, rows.T, strict=True))
    _check_signs(table, lines, values, logged, targets if arguments.loss == "poisson" else [])
    cells: dict[int, Array | Labelled] = {}
    for column in inputs:
        cells[column], notes = values[column], list[str]()
        if column in labels:
            has_gaps = column in named_gaps
            cells[column] = labels[column].finish(values[column], notes.append, has_gaps=has_gaps)
        is_asked_for = arguments.inputs or column in named_categories
        if reason := _why_useless(cells[column], is_asked_for=bool(is_asked_for)):
            notes = [f"leaving out {quoted(table.names[column])}, which {reason}"]
            del cells[column]
        for note in notes:
            table.say(note)
    if not cells:
        raise DataError(f"{table.name}: no column is left for an input")

    def flags(chosen: Sequence[int], among: Sequence[int]) -> list[bool] | None:
        return [column in chosen for column in among] if set(chosen) & set(among) else None

    inputs = list(cells)
    missing = [c for c in inputs + targets if c in named_gaps or np.isnan(values[c]).any()]
    options: dict[str, Any] = {
        "log_inputs": flags(logged, inputs),
        "log_outputs": flags(logged, targets),
        "missing": flags(missing, inputs),
        "missing_targets": flags(missing, targets),
        "periodic": [periods.get(column, 0.0) for column in inputs] if periods else None,
    }
    options |= option_flags.shape_options(
        arguments,
        [table.names[column] for column in inputs],
        [table.names[column] for column in targets],
        lambda word: [table.names[column] for column in columns.find_columns(table, [word])],
    )
    for column, found in groups.items():
        options["groups"] = found.finish(values[column], table.say, has_gaps=False)
    return FitData(
        {table.names[column]: cells[column] for column in inputs},
        {table.names[column]: values[column] for column in targets},
        {name: value for name, value in options.items() if value is not None},
    )


def _groups(table: Table, word: str | None) -> dict[int, FoundLabels]:
    """The column that --groups names, if any, and what reads it."""
    chosen = columns.named_by(table, [word])
    if len(chosen) > 1:
        raise UsageError(f"--groups takes one column, not {listed(table.names[c] for c in chosen)}")
    return {
        c: FoundLabels(
            table.names[c], table.numbers, is_numeric=table.holds_numbers(c), is_category=False
        )
        for c in chosen
    }


def _require_among(flag: str, table: Table, chosen: list[int], among: list[int]) -> None:
    if strangers := [table.names[column] for column in chosen if column not in among]:
        names = listed(table.names[column] for column in among)
        raise UsageError(f"{flag} has {quoted(strangers[0])}, not one of {names}")


def _periods(
    table: Table, words: list[str], inputs: list[int], categories: list[int]
) -> dict[int, float]:
    periods = {
        column: period
        for word, period in option_flags.periods(words)
        for column in columns.find_columns(table, [word])
    }
    _require_among("--periodic", table, list(periods), [c for c in inputs if c not in categories])
    return periods


def _rows_with_a_target(
    table: Table, lines: Indices, rows: Array, targets: list[int]
) -> tuple[Indices, Array]:
    is_gap = np.isnan(rows[:, -len(targets) :])
    if (is_empty := is_gap.all(axis=0)).any():
        name = table.names[targets[is_empty.argmax()]]
        raise DataError(f"{table.name}: the target {quoted(name)} has no value in any row")
    if not (is_lost := is_gap.all(axis=1)).any():
        return lines, rows
    lost = lines[is_lost].tolist()
    table.say(f"leaving out {counted(len(lost), 'row')} with no target, on {listed_lines(lost)}")
    return lines[~is_lost], rows[~is_lost]


def _why_useless(cells: Array | Labelled, *, is_asked_for: bool) -> str | None:
    known = int((~np.isnan(cells.indices if isinstance(cells, Labelled) else cells)).sum())
    if not known:
        return "has no value in any row"
    if is_asked_for or not isinstance(cells, Labelled):
        return None
    labels, remedy = cells.used_labels(), "name it after --categories to use it even so"
    count = len(labels)
    if all(map(_DATE.fullmatch, labels)):
        return f"holds dates, and the model would refuse any other date; {remedy}"
    if 2 * count > known and (count > _FEW_LABELS or count == known > 1):
        return (
            f"has {count:,} labels in {known:,} rows, and so looks like a column of identifiers; "
            + remedy
        )
    return None


def _check_signs(
    table: Table, lines: Indices, values: dict[int, Array], logged: list[int], counts: list[int]
) -> None:
    """The library would refuse these values too, but cannot name their lines."""
    for column, cells in values.items():
        if column in logged:
            rows, fault = np.flatnonzero(cells <= 0), "has no logarithm"
        elif column in counts:
            rows, fault = np.flatnonzero(cells < 0), "is not a count"
        else:
            continue
        if rows.size:
            where = f"line {lines[rows[0]]}, column {quoted(table.names[column])}"
            raise DataError(f"{table.name}: {where}: {cells[rows[0]]:g} {fault}")
