"""Chooses the inputs and the targets of a fit."""

from collections.abc import Collection, Sequence

from uat._cli.columns import find_columns, reason_to_leave_out, require_distinct
from uat._cli.messages import DataError, UsageError, listed, quoted
from uat._cli.table import Table

_HOLDS_TRUTHS = "holds true and false; --categories, --inputs or --target would use it"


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
        reasons = {c: reason_to_leave_out(table, c) for c in free if c not in categories}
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
    require_distinct(table, x + y + sorted(set(unwanted)), UsageError)
    return x, y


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
