"""Which of a table's columns are the inputs, and which the targets."""

import difflib
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from uat import Network
from uat._cli import option_flags
from uat._cli.messages import DataError, UsageError, listed, quoted
from uat._cli.table import Table, tidy
from uat._cli.table.maps import DEFAULT_NAMES
from uat._convert.text import counted

_UNNAMED = re.compile(r"column (\d+)")
_HOLDS_TRUTHS = "holds true and false; --categories, --inputs or --target would use it"


class _Side(NamedTuple):
    """A model's inputs or its outputs, and the flag that can choose their columns."""

    flag: str
    words: Sequence[str]
    names: Sequence[str] | None
    size: int


def find_columns(table: Table, words: Sequence[str]) -> list[int]:
    """The columns that a flag gives, by name or by number from 1, singly or between commas."""
    columns = []
    for word in words:
        for part in [word] if _named(table, word) else word.split(","):
            matches, part = _named(table, part), part.strip()
            if not matches and part.isdecimal() and 1 <= int(part) <= len(table.names):
                matches = [int(part) - 1]
            if len(matches) != 1:
                raise UsageError(_not_found(table, [part]))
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


def choose_for_fit(
    table: Table,
    inputs: Sequence[str],
    targets: Sequence[str],
    ignored: Sequence[str],
    *,
    categories: Collection[int] = (),
    gaps: Collection[int] = (),
) -> tuple[list[int], list[int]]:
    """By default the last column of numbers is the target, and the others are the inputs."""
    x, y, unwanted = (find_columns(table, words) for words in (inputs, targets, ignored))
    free = [column for column in table.columns if column not in x + y + unwanted]
    if not table.is_map:
        reasons = {c: _reason_to_leave_out(table, c) for c in free if c not in categories}
        truths = [c for c in reasons if not reasons[c] and table.holds_stored_truths(c)]
        # Stored true and false are used unasked only where there could be no fit without them.
        if len(free) - sum(map(bool, reasons.values())) - len(truths) >= (not x) + (not y):
            reasons |= dict.fromkeys(truths, _HOLDS_TRUTHS)
        for column, reason in reasons.items():
            if reason and not (x and y):
                table.say(f"leaving out {quoted(table.names[column])}, which {reason}")
        free = [column for column in free if not reasons.get(column)]
    if not y:
        numeric = [column for column in free if column not in categories]
        y = _default_target(
            table, numeric, [column for column in x if column not in categories], bool(x)
        )
    if not x:
        for column in (column for column in free if column not in y):
            if table.has_any(column) or column in gaps:
                x.append(column)
            else:
                name = quoted(table.names[column])
                table.say(f"leaving out {name}, whose first rows are empty; --missing would use it")
    if not x:
        raise DataError(
            f"{table.name}: no column of numbers is left for an input; it has "
            f"{listed(table.names)}. If those should be split further, set --delimiter"
        )
    if not y:
        raise DataError(f"{table.name}: no column of numbers is left for the target")
    _require_distinct(table, x + y + sorted(set(unwanted)), UsageError)
    return x, y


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
    _require_distinct(table, x + y, DataError)
    return x, y


def by_name(table: Table, names: Sequence[str]) -> dict[int, int]:
    """{position among the names: column}, for those names that the table has."""
    matches = {position: _named(table, name) for position, name in enumerate(names)}
    if repeated := [names[position] for position, found in matches.items() if len(found) > 1]:
        raise DataError(_not_found(table, repeated))
    return {position: found[0] for position, found in matches.items() if found}


def input_names(net: Network) -> Sequence[str]:
    return net.input_names or [f"x{index + 1}" for index in range(net.input_count)]


def output_names(net: Network) -> Sequence[str]:
    count = net.output_count
    return net.output_names or [f"y{index + 1}" if count > 1 else "y" for index in range(count)]


def given_names(net: Network) -> list[str]:
    """The names of a model's inputs, without those that only stand for a place."""
    return [name for name in net.input_names or () if not _UNNAMED.fullmatch(name)]


def _default_target(
    table: Table, free: list[int], inputs: list[int], has_inputs: bool
) -> list[int]:
    if has_inputs and (not free or free[-1] < max(inputs, default=0)):
        raise UsageError("the last column is not free to be the target; give --target")
    if free and not (table.is_map or table.has_any(free[-1])):
        raise DataError(
            f"{table.name}: the last column, {quoted(table.names[free[-1]])}, is empty in its "
            f"first rows; choose the target from {listed(table.names)} with --target"
        )
    return free[-1:]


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
        and not all(_named(table, name) for name in names)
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
    matches = [_named(table, name) for name in names]
    if lacking := [name for name, found in zip(names, matches, strict=True) if len(found) != 1]:
        raise DataError(f"{_not_found(table, lacking)}. {flag} gives the model other columns")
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
    numeric = [column for column in rest if not _reason_to_leave_out(table, column)]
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


def _named(table: Table, name: str) -> list[int]:
    """The exact name wins, since T and t may be different columns."""
    name = tidy(name)
    for labels in (table.names, table.headings):
        for fold in (str, str.casefold):
            if name and (found := [c for c, it in enumerate(labels) if fold(it) == fold(name)]):
                return found
    return []


def _not_found(table: Table, names: list[str]) -> str:
    if len(matches := _named(table, names[0])) > 1:
        numbers = " and ".join(str(column + 1) for column in matches)
        return f"{table.name}: {quoted(names[0])} could be columns {numbers}; give a number"
    if not table.has_header:
        count = len(table.names)
        return f"{table.name} has no column {listed(names)}; it has no header, and {count} columns"
    close = difflib.get_close_matches(names[0], table.names, 1)
    hint = f" (is it {quoted(close[0])}?)" if close else ""
    return f"{table.name} has no column {listed(names)}{hint}; it has {listed(table.names)}"


def _reason_to_leave_out(table: Table, column: int) -> str | None:
    if table.holds_text(column):
        return "holds no numbers; --categories would use it as labels"
    cells = table.sample(column)
    is_unnamed_first = (
        table.has_header and column == table.columns[0] and not table.headings[column]
    )
    if is_unnamed_first and all(map(str.isdecimal, cells)):
        return "has no name and looks like row numbers"
    return None


def _require_distinct(table: Table, columns: list[int], error: type[Exception]) -> None:
    if len(set(columns)) < len(columns):
        twice = max(columns, key=columns.count)
        raise error(f"{table.name}: {quoted(table.names[twice])} would be used twice")
