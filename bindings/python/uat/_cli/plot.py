"""Draw a model, with its errors on a table if one is given."""

import argparse
from pathlib import Path

import numpy as np

import uat
from uat._cli import messages, model_table, saving, table_flags
from uat._optional import require

USAGE = "MODEL [TABLE] -o PNG [options]"

_FORMATS = ("png", "svg", "pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("table", metavar="TABLE", nargs="?", help="rows with inputs and targets")
    parser.add_argument("-o", "--output", required=True, metavar="PNG", help="or .svg or .pdf")
    parser.add_argument(
        "--everywhere", action="store_true", help="also draw where the model has no support"
    )
    table_flags.add_column_flags(parser, targets=True)
    table_flags.add_table_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    path = Path(arguments.output)
    if (kind := path.suffix.lower()[1:]) not in _FORMATS:
        raise messages.UsageError(f"{path} must end in .png, .svg or .pdf")
    saving.check_destination(arguments.output, arguments.model, arguments.table)
    net = uat.load(arguments.model)._by_index()
    x = y = None
    if arguments.table is not None:
        table, inputs, targets, reading = model_table.open_for(net, arguments, has_targets=True)
        x, y = np.hsplit(table.read(inputs + targets, reading).values, [len(inputs)])
    require("matplotlib", "plot").use("agg")  # no window is wanted
    figure = uat.plot.overview(net, x, y, everywhere=arguments.everywhere)
    with saving.replacing(arguments.output) as file:
        figure.savefig(file, format=kind)
    messages.print_fields([("Saved", arguments.output)])
    return messages.SUCCESS
