"""Print a table as CSV, with a model's predictions in the last columns."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import uat
from uat._cli import columns, csv_output, messages, model_table, saving, table_flags
from uat._cli.copied_text import Copy
from uat._cli.domain import Outsiders
from uat._cli.model_table import ModelTable

USAGE = "MODEL TABLE [-o CSV] [options]"

_NOT_CSV = (".parquet", ".xlsx", ".xlsm", ".xls", ".npy", ".gz", ".safetensors", ".onnx")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL")
    add("table", metavar="TABLE", help="its columns are matched by name")
    add("-o", "--output", metavar="CSV", help="a file to write instead, only if all goes well")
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
    matched, outsiders = model_table.open_for(net, arguments, has_targets=False), Outsiders(net)
    texts = _csv(net, matched, outsiders, with_region=arguments.region)
    if path is None:
        sys.stdout.writelines(texts)
        sys.stdout.flush()
    else:
        with saving.replacing(path) as file:
            file.writelines(map(str.encode, texts))
    outsiders.tell(matched.table)
    return messages.SUCCESS


def _csv(
    net: uat.Network, matched: ModelTable, outsiders: Outsiders, *, with_region: bool
) -> Iterator[str]:
    table, inputs, _, reading = matched
    names = [table.headings[c] if table.has_header else table.names[c] for c in table.columns]
    for name in [*columns.output_names(net), *["region"] * with_region]:
        name = f"predicted {name}"
        while name in names:
            name += " again"
        names.append(name)
    as_spelt = [column for column in reading.labels if not table.holds_numbers(column)]
    header = csv_output.header_line(names)  # it waits, in case the first rows are bad
    for piece in table.pieces(inputs, reading):
        added = [*net(piece.values).T, *([net.region(piece.values)] if with_region else [])]
        copies = [
            Copy(piece.cells[c], None if c in as_spelt else table.numbers) for c in table.columns
        ]
        for text in csv_output.lines(copies, added):
            yield header + text
            header = ""
        outsiders.add(piece.values, piece.lines)
