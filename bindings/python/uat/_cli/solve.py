"""Print a table as CSV, with the inputs that give each row's targets in the last columns."""

import argparse
from collections.abc import Sequence

import numpy as np

import uat
from uat._cli import (
    extended_table,
    messages,
    model_columns,
    model_table,
    table_flags,
)
from uat._cli.messages import DataError, UsageError, listed, quoted
from uat._cli.table import Chunk, Reading, Table
from uat._convert.arrays import Array
from uat._convert.text import counted

USAGE = "MODEL TABLE [--unknowns INPUT] [--target OUTPUT] [-o CSV] [options]"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    extended_table.add_arguments(parser)
    for flag, metavar, text in (
        (
            "--unknowns",
            "INPUT",
            "the inputs to find, by default those that the table lacks; a column gives the start",
        ),
        ("--target", "OUTPUT", "the outputs to meet, by default those that the table has"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=text)
    parser.add_argument(
        "--tolerance", type=float, metavar="T", help="how far an output may miss its target"
    )
    table_flags.add_table_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    tolerance = arguments.tolerance
    if tolerance is not None and not 0 <= tolerance < np.inf:
        raise UsageError(f"--tolerance is {tolerance:g}, but must be finite and at least 0")
    path = extended_table.destination(arguments, "solutions")
    net = uat.load(arguments.model)._by_index()
    table = table_flags.open_table(arguments)
    input_names, output_names = model_columns.input_names(net), model_columns.output_names(net)
    given, targets = (
        model_columns.by_name(table, input_names),
        model_columns.by_name(table, output_names),
    )
    lacking = [position for position in range(net.input_count) if position not in given]
    unknowns = _chosen("--unknowns", arguments.unknowns, input_names) or lacking
    outputs = _chosen("--target", arguments.target, output_names) or list(targets)
    _require_columns(table, [input_names[at] for at in lacking if at not in unknowns])
    _require_columns(table, [output_names[at] for at in outputs if at not in targets])
    _require_square([input_names[at] for at in unknowns], [output_names[at] for at in outputs])

    rows, unsolved = 0, list[int]()

    def columns_for(chunk: Chunk) -> list[Array]:
        nonlocal rows
        start = np.full((len(chunk.lines), net.input_count), np.nan)
        start[:, list(given)], target = np.hsplit(chunk.values, [len(given)])
        x, solved = net.solve(
            target, start, unknowns, outputs=outputs, tolerance=tolerance, return_solved=True
        )
        rows += len(x)
        unsolved.extend(chunk.lines[~solved].tolist())
        return [*x[:, unknowns].T, solved.astype(np.int32)]

    matched = model_table.matched_to(net, table, given, [targets[at] for at in outputs])
    # An empty cell is no guess for an unknown, and leaves a target's row unsolved.
    gaps = [*matched.reading.gaps, *matched.targets, *(given[at] for at in unknowns if at in given)]
    reading = Reading(gaps, matched.reading.labels, model_inputs=matched.inputs)
    names = [*(f"found {input_names[at]}" for at in unknowns), "solved"]
    extended_table.write(path, matched._replace(reading=reading), names, columns_for)
    if not unsolved:
        return messages.SUCCESS
    table.say(
        f"{len(unsolved):,} of {counted(rows, 'row')} not solved, on "
        f"{messages.listed_lines(unsolved)}; those have the nearest point, and 0 in the last column"
    )
    return messages.MISSED


def _chosen(flag: str, words: Sequence[str], names: Sequence[str]) -> list[int]:
    """The model's columns that a flag names, singly or between commas."""
    parts = [part for word in words for part in ([word] if word in names else word.split(","))]
    for part in parts:
        if part not in names:
            raise UsageError(f"{flag} names {quoted(part)}, but the model has {listed(names)}")
    return [names.index(part) for part in dict.fromkeys(parts)]


def _require_columns(table: Table, lacking: Sequence[str]) -> None:
    if lacking:
        raise DataError(
            f"{table.name} has no column {listed(lacking)}; it has {listed(table.names)}"
        )


def _require_square(unknowns: Sequence[str], outputs: Sequence[str]) -> None:
    if not unknowns or len(unknowns) != len(outputs):
        raise UsageError(
            f"the unknowns are {listed(unknowns) or 'none'}, and the outputs to meet are "
            f"{listed(outputs) or 'none'}; choose as many of each with --unknowns and --target"
        )
