"""Print a table as CSV, with a model's predictions in the last columns."""

import argparse
from typing import NamedTuple

import uat
from uat._cli import (
    extended_table,
    intervals,
    messages,
    model_columns,
    model_table,
    table_flags,
)
from uat._cli.domain import Outsiders, Unsupported
from uat._cli.table import Chunk
from uat._convert.arrays import Array

USAGE = "MODEL TABLE [-o CSV] [options]"


class _Predictions(NamedTuple):
    """The added columns: each output, followed by its interval's ends, and last the region."""

    net: uat.Network
    level: float | None
    with_region: bool

    def names(self) -> list[str]:
        endings = [""] if self.level is None else ["", " low", " high"]
        names = [
            name + ending for name in model_columns.output_names(self.net) for ending in endings
        ]
        return names + ["region"] * self.with_region

    def columns_at(self, x: Array) -> list[Array]:
        tables = [self.net(x), *(() if self.level is None else self.net.interval(x, self.level))]
        added = [table[:, output] for output in range(self.net.output_count) for table in tables]
        return [*added, self.net.region(x)] if self.with_region else added


def add_arguments(parser: argparse.ArgumentParser) -> None:
    extended_table.add_arguments(parser)
    add = parser.add_argument
    add(
        "--interval",
        type=float,
        metavar="LEVEL",
        help="add the low and high ends of each output's interval at this level, such as 0.9",
    )
    add("--region", action="store_true", help="add each row's label, negative outside the domain")
    table_flags.add_column_flags(parser, targets=False)
    table_flags.add_table_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    path = extended_table.destination(arguments, "predictions")
    net = uat.load(arguments.model)._by_index()
    if arguments.interval is not None:
        intervals.require_level(net, arguments.interval)
    matched = model_table.open_for(net, arguments, has_targets=False)
    counters = Outsiders(net), Unsupported(net)
    predictions = _Predictions(net, arguments.interval, arguments.region)

    def columns_for(chunk: Chunk) -> list[Array]:
        for counter in counters:
            counter.add(chunk.values, chunk.lines)
        return predictions.columns_at(chunk.values)

    names = [f"predicted {name}" for name in predictions.names()]
    extended_table.write(path, matched, names, columns_for)
    for counter in counters:
        counter.tell(matched.table)
    return messages.SUCCESS
