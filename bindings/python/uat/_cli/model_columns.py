"""Finds a model's inputs and outputs among a table's columns, by name or else by order."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from uat import Network
from uat._cli.columns import find_columns, named, not_found, reason_to_leave_out, require_distinct
from uat._cli.messages import DataError, UsageError
from uat._cli.table import Table
from uat._cli.table.maps import DEFAULT_NAMES
from uat._convert.text import counted

_UNNAMED = re.compile(r"column (\d+)")


class _Side(NamedTuple):
    """A model's inputs or its outputs, and the flag that can choose their columns."""

    flag: str
    words: Sequence[str]
    names: Sequence[str] | None
    size: int


def match_model(
    table: Table, net: Network, inputs: Sequence[str], targets: Sequence[str] | None = None
) -> tuple[list[int], list[int]]:
    """The columns for a model's inputs, and for its outputs unless `targets` is None."""
    sides = [_Side("--inputs", inputs, net.input_names, net.input_count)]
    if targets is not None:
        sides.append(_Side("--target", targets, net.output_names, net.output_count))
    found = [_match_side(table, side, net.input_count + net.output_count) for side in sides]
    if not all(found):
        _match_by_order(table, net, sides, found)
    x, y = found[0], [] if targets is None else found[1]
    require_distinct(table, x + y, DataError)
    return x, y


def by_name(table: Table, names: Sequence[str]) -> dict[int, int]:
    """{position among the names: column}, for those names that the table has."""
    matches = {position: named(table, name) for position, name in enumerate(names)}
    if repeated := [names[position] for position, found in matches.items() if len(found) > 1]:
        raise DataError(not_found(table, repeated))
    return {position: found[0] for position, found in matches.items() if found}


def input_names(net: Network) -> Sequence[str]:
    return net.input_names or [f"x{index + 1}" for index in range(net.input_count)]


def output_names(net: Network) -> Sequence[str]:
    count = net.output_count
    return net.output_names or [f"y{index + 1}" if count > 1 else "y" for index in range(count)]


def given_names(net: Network) -> list[str]:
    """The names of a model's inputs, without those that only stand for a place."""
    return [name for name in net.input_names or () if not _UNNAMED.fullmatch(name)]


def _match_side(table: Table, side: _Side, model_width: int) -> list[int]:
    """Gives no columns if there are no names to match."""
    flag, words, names, count = side
    if words:
        columns = find_columns(table, words)
        if len(columns) != count:
            raise UsageError(f"{flag} gives {counted(len(columns), 'column')}, not {count}")
        return columns
    if names is None or (
        table.is_map
        and not all(named(table, name) for name in names)
        and _has_no_names_to_match(table, side)
    ):
        return []
    places = [int(match[1]) - 1 for match in map(_UNNAMED.fullmatch, names) if match]
    if len(places) == count:  # the model was fitted without a header
        if not set(places) <= set(table.columns):
            return []
        if table.has_header or len(table.columns) > model_width:
            _tell_assumed(table, flag, places)
        return places
    if not table.has_header:
        return []
    matches = [named(table, name) for name in names]
    if lacking := [name for name, found in zip(names, matches, strict=True) if len(found) != 1]:
        raise DataError(f"{not_found(table, lacking)}. {flag} gives the model other columns")
    return [found[0] for found in matches]


def _has_no_names_to_match(table: Table, side: _Side) -> bool:
    """A map never names its values, and its corner may not name its sides."""
    names = set(side.names or ())
    is_unnamed = any(it <= set(DEFAULT_NAMES) for it in (names, set(table.names)))
    return side.flag == "--target" or is_unnamed


def _match_by_order(table: Table, net: Network, sides: list[_Side], found: list[list[int]]) -> None:
    """Fills the empty lists of `found`, taking the inputs to come before the targets."""
    taken = [column for columns in found for column in columns]
    rest = [column for column in table.columns if column not in taken]
    numeric = [column for column in rest if not reason_to_leave_out(table, column)]
    readings = [[column for column in numeric if not table.holds_stored_truths(column)], numeric]
    if net.categories:
        readings.insert(0, [c for c in rest if c in numeric or table.holds_text(c)])
    needed = sum(side.size for side in sides) - len(taken)
    counts = needed, needed + (net.output_count if len(sides) == 1 else 0)
    free = next((columns for columns in readings if len(columns) in counts), numeric)
    if len(free) not in counts:
        raise DataError(
            f"{table.name} has {counted(len(taken) + len(free), 'column')} of numbers, and the "
            f"model has {counted(net.input_count, 'input')} and "
            f"{counted(net.output_count, 'output')}. "
            f"With no names to match, choose columns with {' and '.join(s.flag for s in sides)}"
        )
    for side, columns in zip(sides, found, strict=True):
        if not columns:
            columns += [free.pop(0) for _ in range(side.size)]
            if len(table.columns) > 1:
                _tell_assumed(table, side.flag, columns)


def _tell_assumed(table: Table, flag: str, columns: list[int]) -> None:
    table.say(f"with no names to match, assuming {flag} {','.join(str(c + 1) for c in columns)}")
