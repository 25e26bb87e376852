"""Print a table as CSV, with a model's predictions in the last columns."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import uat
from uat._cli import columns, csv_output, intervals, messages, model_table, saving, table_flags
from uat._cli.copied_text import Copy
from uat._cli.domain import Outsiders, Unsupported
from uat._cli.model_table import ModelTable
from uat._convert.arrays import Array

USAGE = "MODEL TABLE [-o CSV] [options]"

_NOT_CSV = (".parquet", ".xlsx", ".xlsm", ".xls", ".npy", ".gz", ".safetensors", ".onnx")


class _Predictions(NamedTuple):
    """The added columns: each output, followed by its interval's ends, and last the region."""

    net: uat.Network
    level: float | None
    with_region: bool

    def names(self) -> list[str]:
        endings = [""] if self.level is None else ["", " low", " high"]
        names = [name + ending for name in columns.output_names(self.net) for ending in endings]
        return names + ["region"] * self.with_region

    def columns_at(self, x: Array) -> list[Array]:
        tables = [self.net(x), *(() if self.level is None else self.net.interval(x, self.level))]
        added = [table[:, output] for output in range(self.net.output_count) for table in tables]
        return [*added, self.net.region(x)] if self.with_region else added


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL")
    add("table", metavar="TABLE", help="its columns are matched by name")
    add("-o", "--output", metavar="CSV", help="a file to write instead, only if all goes well")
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
    path = None if arguments.output == "-" else arguments.output
    if path is not None:
        saving.check_destination(path, arguments.model, arguments.table)
        if (suffix := Path(path).suffix.lower()) in _NOT_CSV:
            raise messages.UsageError(f"predictions are written as CSV, not as a {suffix} file")
    net = uat.load(arguments.model)._by_index()
    if arguments.interval is not None:
        intervals.require_level(net, arguments.interval)
    matched = model_table.open_for(net, arguments, has_targets=False)
    counters = Outsiders(net), Unsupported(net)
    texts = _csv(_Predictions(net, arguments.interval, arguments.region), matched, counters)
    if path is None:
        sys.stdout.writelines(texts)
        sys.stdout.flush()
    else:
        with saving.replacing(path) as file:
            file.writelines(map(str.encode, texts))
    for counter in counters:
        counter.tell(matched.table)
    return messages.SUCCESS


def _csv(
    predictions: _Predictions, matched: ModelTable, counters: Sequence[Outsiders | Unsupported]
) -> Iterator[str]:
    table, inputs, _, reading = matched
    names = [table.headings[c] if table.has_header else table.names[c] for c in table.columns]
    for name in predictions.names():
        name = f"predicted {name}"
        while name in names:
            name += " again"
        names.append(name)
    as_spelt = [column for column in reading.labels if not table.holds_numbers(column)]
    header = csv_output.header_line(names)  # it waits, in case the first rows are bad
    for piece in table.pieces(inputs, reading):
        added = predictions.columns_at(piece.values)
        copies = [
            Copy(piece.cells[c], None if c in as_spelt else table.numbers) for c in table.columns
        ]
        for text in csv_output.lines(copies, added):
            yield header + text
            header = ""
        for counter in counters:
            counter.add(piece.values, piece.lines)
