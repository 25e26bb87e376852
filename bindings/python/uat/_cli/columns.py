"""Finds the columns of a table that flags name."""

import difflib
from collections.abc import Sequence

from uat._cli import option_flags
from uat._cli.messages import UsageError, listed, quoted
from uat._cli.table import Table, as_heading


def find_columns(table: Table, words: Sequence[str]) -> list[int]:
    """The columns that a flag gives, by name or by number from 1, singly or between commas."""
    columns = []
    for word in words:
        for part in [word] if named(table, word) else word.split(","):
            matches, part = named(table, part), part.strip()
            if not matches and part.isdecimal() and 1 <= int(part) <= len(table.names):
                matches = [int(part) - 1]
            if len(matches) != 1:
                raise UsageError(not_found(table, [part]))
            columns += matches
    return columns


def named_by(table: Table, words: Sequence[str | None]) -> list[int]:
    """The columns that a flag names, which may also have been given with none."""
    return find_columns(table, [word for word in words if word is not None])


def chosen_by(table: Table, option: str, words: list[str | None], among: list[int]) -> list[int]:
    """The columns that a flag such as --log-inputs picks. With none given, it picks all."""

    def find(word: str) -> list[str]:
        return [table.names[column] for column in find_columns(table, [word])]

    picked = option_flags.picked_names(option, words, [table.names[c] for c in among], find)
    return [column for column in among if table.names[column] in picked]


def named(table: Table, name: str) -> list[int]:
    """The exact name wins, since T and t may be different columns."""
    name = as_heading(name)
    for labels in (table.names, table.headings):
        for fold in (str, str.casefold):
            if name and (found := [c for c, it in enumerate(labels) if fold(it) == fold(name)]):
                return found
    return []


def not_found(table: Table, names: list[str]) -> str:
    if len(matches := named(table, names[0])) > 1:
        numbers = " and ".join(str(column + 1) for column in matches)
        return f"{table.name}: {quoted(names[0])} could be columns {numbers}; give a number"
    if not table.has_header:
        count = len(table.names)
        return f"{table.name} has no column {listed(names)}; it has no header, and {count} columns"
    close = difflib.get_close_matches(names[0], table.names, 1)
    hint = f" (is it {quoted(close[0])}?)" if close else ""
    return f"{table.name} has no column {listed(names)}{hint}; it has {listed(table.names)}"


def reason_to_leave_out(table: Table, column: int) -> str | None:
    if table.holds_text(column):
        return "holds no numbers; --categories would use it as labels"
    cells = table.sample(column)
    is_unnamed_first = (
        table.has_header and column == table.columns[0] and not table.headings[column]
    )
    if is_unnamed_first and all(map(str.isdecimal, cells)):
        return "has no name and looks like row numbers"
    return None


def require_distinct(table: Table, columns: list[int], error: type[Exception]) -> None:
    if len(set(columns)) < len(columns):
        twice = max(columns, key=columns.count)
        raise error(f"{table.name}: {quoted(table.names[twice])} would be used twice")
