"""Measure a model's errors and coverage on a table, and list the worst rows."""

import argparse
import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import uat
from uat._cli import messages, model_table, table_flags
from uat._cli.domain import Outsiders, Unsupported
from uat._cli.intervals import Coverage
from uat._convert.arrays import Array
from uat._convert.text import counted, printable
from uat._model.report_summary import Field, joined, output_fields, outputs_to_show

USAGE = "MODEL TABLE [--tolerance T] [options]"

_WORST_ROWS = 5


class _Errors:
    """Running totals of each output's errors."""

    def __init__(self, outputs: int) -> None:
        self.rows = 0
        self.counts = np.zeros(outputs, np.int64)  # of the targets that are known
        self._norm, self._absolute, self.largest = np.zeros((3, outputs))

    def add(self, errors: Array, is_known: Array) -> None:
        sizes = np.where(is_known, np.where(np.isnan(errors), np.inf, abs(errors)), 0)
        self.rows += len(sizes)
        self.counts += is_known.sum(axis=0)
        self._norm = np.hypot(self._norm, np.hypot.reduce(sizes))  # squares could overflow
        self._absolute += sizes.sum(axis=0)
        self.largest = np.maximum(self.largest, sizes.max(axis=0))

    def fields(self, label: str, names: Sequence[str]) -> list[Field]:
        rmse, mean = self._norm / self.counts**0.5, self._absolute / self.counts
        form = "RMSE {:.4g}, mean absolute {:.4g}, largest {:.4g}".format
        whole = form(np.hypot.reduce(rmse) / len(names) ** 0.5, mean.mean(), self.largest.max())
        return output_fields(
            label,
            names,
            rmse.tolist(),
            lambda it: form(rmse[it], mean[it], self.largest[it]),
            whole,
        )


class _Miss(NamedTuple):
    size: float
    line: int
    target: float
    predicted: float
    is_inside: bool
    has_support: bool


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("table", metavar="TABLE", help="rows that the model has not seen")
    parser.add_argument(
        "--tolerance", type=float, metavar="T", help="exit with 1 if any error is larger"
    )
    parser.add_argument(
        "--interval",
        type=float,
        metavar="LEVEL",
        help="the level at which the coverage is measured, 0.9 by default",
    )
    table_flags.add_column_flags(parser, targets=True)
    table_flags.add_table_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    tolerance = arguments.tolerance
    if tolerance is not None and not tolerance >= 0:
        raise messages.UsageError(f"--tolerance is {tolerance:g}, but must be at least 0")
    net = uat.load(arguments.model)._by_index()
    coverage = Coverage(net, arguments.interval)
    table, inputs, targets, reading = model_table.open_for(net, arguments, has_targets=True)
    errors, outsiders, unsupported = _Errors(len(targets)), Outsiders(net), Unsupported(net)
    worst: list[list[_Miss]] = [[] for _ in targets]
    for chunk in table.chunks(inputs + targets, reading):
        x, y = np.hsplit(chunk.values, [len(inputs)])
        predicted, is_inside = net(x), outsiders.add(x, chunk.lines)
        lines, is_near = chunk.lines, unsupported.add(x, chunk.lines)
        if net._has_pieces:
            kept = net.region(x) >= 0
            if not kept.any():
                continue
            x, y, predicted, lines = x[kept], y[kept], predicted[kept], lines[kept]
            is_inside, is_near = is_inside[kept], is_near[kept]
        coverage.add(x, y)
        errors.add(predicted - y, ~np.isnan(y))
        for output, sizes in enumerate(np.nan_to_num(abs(predicted - y), nan=np.inf).T):
            rows = np.flatnonzero(~np.isnan(y[:, output]))
            rows = rows[np.argsort(-sizes[rows], kind="stable")[:_WORST_ROWS]]
            found = (sizes, lines, y[:, output], predicted[:, output], is_inside, is_near)
            misses = map(_Miss, *(values[rows].tolist() for values in found))
            worst[output] = heapq.nlargest(
                _WORST_ROWS, [*worst[output], *misses], key=lambda miss: miss.size
            )

    if not errors.rows:
        raise messages.DataError(f"every row of {table.name} is outside the model's domain")
    total = errors.rows + outsiders.without_values
    counts = f"{total:,}, of which {outsiders.count:,} outside the model's domain"
    if outsiders.without_values:
        counts += f"; the errors leave out {outsiders.without_values:,} with no prediction"
    names = [table.names[column] for column in targets]
    if not errors.counts.all():
        name = messages.quoted(names[errors.counts.argmin()])
        raise messages.DataError(f"{table.name}: the target {name} has no value in any row")
    if gaps := int((errors.rows - errors.counts).sum()):
        counts += f"; the errors leave out {counted(gaps, 'missing target')}"
    messages.print_fields(
        [
            ("Inputs", joined([table.names[column] for column in inputs])),
            ("Target", joined(names)),
            ("Rows", counts),
            *[("Support", str(unsupported))] * unsupported.is_counted,
            *errors.fields("Error", names),
            *coverage.fields(names),
        ]
    )
    for output in outputs_to_show(errors.largest.tolist()):
        _print_worst(printable(names[output]), worst[output])
    outsiders.tell(table)
    if tolerance is not None and errors.largest.max() > tolerance:
        messages.say(f"the largest error, {errors.largest.max():.4g}, is over {tolerance:g}")
        return messages.MISSED
    if tolerance is not None and outsiders.without_values:
        messages.say("a row with no prediction misses any tolerance")
        return messages.MISSED
    return messages.SUCCESS


def _print_worst(name: str, misses: list[_Miss]) -> None:
    print(f"\nWorst rows for {name}\n{'line':>10}{'target':>15}{'predicted':>15}{'error':>12}")
    for _, line, target, predicted, is_inside, has_support in misses:
        note = "  no support" * (not has_support) if is_inside else "  outside the domain"
        print(f"{line:>10}{target:>15.7g}{predicted:>15.7g}{predicted - target:>12.4g}{note}")
