"""Fit a network to a table."""

import argparse
import shlex
from typing import Any

import numpy as np

import uat
from uat._cli import fit_data, messages, option_flags, saving, table_flags
from uat._cli.messages import DataError, UsageError
from uat._convert.text import counted
from uat._fitting.columns import SHAPE_OPTIONS
from uat._model.report_summary import joined

USAGE = "TABLE [--target COLUMN]... [--inputs COLUMN]... -o MODEL [options]"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="one row for each case")
    parser.add_argument(
        "-o",
        "--output",
        metavar="MODEL",
        help="the .safetensors file to write; optional with --folds",
    )
    for name, text in (
        ("--target", "a column to predict, by name or by number from 1; by default the last"),
        ("--inputs", "a column to predict from; by default all the others that hold numbers"),
        ("--ignore", "a column to leave out"),
    ):
        parser.add_argument(name, action="append", default=[], metavar="COLUMN", help=text)
    parser.add_argument(
        "--categories",
        action="append",
        default=[],
        nargs="?",
        metavar="COLUMN",
        help="an input that holds labels, as text or numbers; with none given, each column of text "
        "that is not dates or identifiers",
    )
    parser.add_argument(
        "--groups",
        metavar="COLUMN",
        help="a column of text or numbers, and no input: rows that share one are held out together",
    )
    table_flags.add_table_flags(parser)
    option_flags.add_option_flags(parser, "fit")


def run(arguments: argparse.Namespace) -> int:
    path, folds = arguments.output, arguments.folds
    if path is not None:
        saving.check_model_destination(path, arguments.table)
    elif folds is None:
        raise UsageError("say where to save the model, as in -o model.safetensors")
    options = option_flags.chosen_options(arguments, "fit")
    table = table_flags.open_table(arguments)
    data = fit_data.read(table, arguments)
    input_names, output_names = list(data.x), list(data.y)

    is_interrupted = False
    try:
        net = _fit(data, options)
    except KeyboardInterrupt as interrupt:
        if best := getattr(interrupt, "network", None):
            best.input_names, best.output_names = input_names, output_names
        # The folds come after the fit itself, whose network is then finished.
        if not (folds and best and best.report.stop_reason != "cancelled"):
            return saving.save_interrupted(best, path)
        net, is_interrupted = best, True
    net.input_names, net.output_names = input_names, output_names
    if path is not None:
        net.save(path)
    messages.print_fields([("Inputs", joined(input_names)), ("Target", joined(output_names))])
    messages.print_fields(_encoding_fields(data, net))
    print(net.report, flush=True)
    if is_interrupted:
        saved = f"; the model is saved in {path}" if path else ""
        messages.say(f"interrupted while cross-validating{saved}")
        return messages.INTERRUPTED
    if path is not None:
        command = shlex.join(["uat", "plot", path, arguments.table, "-o", "fit.png"])
        command = f"{command} {table_flags.repeated_flags(arguments)}".strip()
        if arguments.missing:
            command += " --missing"
        messages.print_fields([("Saved", path), ("Try next", command)])
    return messages.SUCCESS


def _fit(data: fit_data.FitData, options: dict[str, Any]) -> uat.Network:
    x: Any = data.x
    y: Any = data.y
    try:
        return uat.fit(x, y, **options, **data.options)
    except ValueError as error:
        # The numbers have been checked, so with no options it is their amount or their size.
        is_default = not (
            options or data.options.keys() & {"log_inputs", "log_outputs", *SHAPE_OPTIONS}
        )
        raise (DataError if is_default else UsageError)(messages.explained(error)) from None


def _encoding_fields(data: fit_data.FitData, net: uat.Network) -> list[tuple[str, str]]:
    periods = [f"{name} (period {period:g})" for name, period in net.periodic.items()]
    labels = [f"{name} ({counted(len(it), 'label')})" for name, it in net.categories.items()]
    gaps = [*map(str, net.missing), *(name for name, y in data.y.items() if np.isnan(y).any())]
    fields = ("Categories", labels), ("Gaps in", gaps), ("Periodic", periods)
    return [(label, joined(names)) for label, names in fields if names]
