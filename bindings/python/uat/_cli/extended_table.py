"""Writes a table as CSV, with columns that a model adds after its own."""

import argparse
import io
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from uat._cli import csv_output, messages, saving
from uat._cli.copied_text import Copy
from uat._cli.model_table import ModelTable
from uat._cli.table import Chunk
from uat._convert.arrays import Array

_NOT_CSV = (".parquet", ".xlsx", ".xlsm", ".xls", ".npy", ".gz", ".safetensors", ".onnx")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL")
    add("table", metavar="TABLE", help="its columns are matched by name")
    add("-o", "--output", metavar="CSV", help="a file to write instead, only if all goes well")


def destination(arguments: argparse.Namespace, results: str) -> str | None:
    """The checked path, or None for standard output. `results` says what will be written."""
    path: str | None = None if arguments.output == "-" else arguments.output
    if path is not None:
        saving.check_destination(path, arguments.model, arguments.table)
        if (suffix := Path(path).suffix.lower()) in _NOT_CSV:
            raise messages.UsageError(f"{results} are written as CSV, not as a {suffix} file")
    return path


def write(
    path: str | None,
    matched: ModelTable,
    names: Sequence[str],
    columns_for: Callable[[Chunk], list[Array]],
) -> None:
    """`columns_for` gives the named columns, for a chunk with the inputs and then the targets."""
    texts = _csv(matched, names, columns_for)
    if path is None:
        # A pipe or a file gets UTF-8, as with -o, since the locale may lack a label's letters.
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
        sys.stdout.writelines(texts)
        sys.stdout.flush()
    else:
        with saving.replacing(path) as file:
            file.writelines(map(str.encode, texts))


def _csv(
    matched: ModelTable, added_names: Sequence[str], columns_for: Callable[[Chunk], list[Array]]
) -> Iterator[str]:
    table, inputs, targets, reading = matched
    names = [table.headings[c] if table.has_header else table.names[c] for c in table.columns]
    for name in added_names:
        while name in names:
            name += " again"
        names.append(name)
    as_spelt = [column for column in reading.labels if not table.holds_numbers(column)]
    header = csv_output.header_line(names)  # it waits, in case the first rows are bad
    for chunk in table.chunks(inputs + targets, reading):
        added = columns_for(chunk)
        copies = [
            Copy(chunk.cells[c], None if c in as_spelt else table.numbers) for c in table.columns
        ]
        for text in csv_output.lines(copies, added):
            yield header + text
            header = ""
