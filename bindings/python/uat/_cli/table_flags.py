"""The flags of every subcommand that reads a table."""

import argparse
import dataclasses
import io
import shlex
from collections.abc import Sequence

from uat._cli.table import Format, Table

_DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}


def add_table_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading the table",
        "TABLE is text, .xlsx, .parquet or .npy, or - for standard input. "
        "A message says when one of these is needed.",
    )
    add = group.add_argument
    add("--skip", type=_count, default=0, metavar="N", help="pass over the first N lines")
    add("--delimiter", type=_delimiter, metavar="D", help="comma, semicolon, tab, space or any one")
    add("--decimal", type=_decimal, metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", type=_encoding, metavar="NAME", help="such as utf-16 or cp1252, if not UTF-8")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row is names")
    add("--sheet", metavar="NAME", help="the sheet of a workbook, if not the first visible")
    add("--drop-incomplete", action="store_true", help="skip and count rows that lack a number")
    add("--map", action="store_true", help="read a two-way map as (row, column) -> value")


def add_column_flags(parser: argparse.ArgumentParser, *, targets: bool) -> None:
    """For matching a table to a model."""
    for name, role in [("--inputs", "inputs"), ("--target", "outputs")][: 1 + targets]:
        parser.add_argument(
            name,
            action="append",
            default=[],
            metavar="COLUMN",
            help=f"the columns for the model's {role}, in order, if they have other names",
        )
    if targets:
        parser.add_argument(
            "--missing",
            action="append",
            default=[],
            nargs="?",
            metavar="COLUMN",
            help="a target whose gaps are left out; with none given, every target",
        )


def open_table(arguments: argparse.Namespace, expected_names: Sequence[str] | None = None) -> Table:
    return Table(arguments.table, _format(arguments), expected_names)


def repeated_flags(arguments: argparse.Namespace) -> str:
    """The flags that another command needs to read the same table."""
    words = []
    for name, value in dataclasses.asdict(_format(arguments)).items():
        if value == getattr(Format, name):
            continue
        words.append(f"--{'no-' * (value is False)}{name.replace('_', '-')}")
        if not isinstance(value, bool):
            words.append("tab" if value == "\t" else str(value))
    return shlex.join(words)


def _format(arguments: argparse.Namespace) -> Format:
    return Format(*(getattr(arguments, field.name) for field in dataclasses.fields(Format)))


def _count(text: str) -> int:
    if not text.isdecimal() or len(text) > 12:
        raise argparse.ArgumentTypeError(f"{text.strip()!r} is not a number of lines")
    return int(text)


def _delimiter(text: str) -> str:
    delimiter = _DELIMITERS.get(text.lower(), text)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"_\r\n':
        raise argparse.ArgumentTypeError("give comma, semicolon, tab, space or one character")
    return delimiter


def _decimal(text: str) -> str:
    mark = {"point": ".", "comma": ","}.get(text.lower(), text)
    if mark not in (".", ","):
        raise argparse.ArgumentTypeError("give . or ,")
    return mark


def _encoding(text: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), text)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a known encoding of text") from None
    return text
