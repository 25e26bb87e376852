"""What the command says on standard error, and the codes that it exits with."""

import re
import sys
from collections.abc import Iterable, Sequence

from uat._convert.text import printable

SUCCESS, MISSED, BAD_USAGE, BAD_DATA, INTERRUPTED, BROKEN_PIPE = 0, 1, 2, 3, 130, 141

_LONGEST_LIST = 20
_LONGEST_TEXT = 100
_LINES_SHOWN = 5


class UsageError(Exception):
    """The command line is at fault."""


class DataError(Exception):
    """A table, model or function is at fault."""


def say(message: str) -> None:
    print(f"uat: {printable(message)}", file=sys.stderr)


def explained(error: BaseException) -> str:
    """An exception's message, with flags for the library's options and no name of a C call."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    text = re.sub(r"^uat_\w+: ", "", str(error) or type(error).__name__)
    return re.sub(r'option "(\w+)"', lambda match: flag(match[1]), text)


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def show_progress(text: str) -> None:
    """Rewrites the current line of a terminal. Empty text clears it."""
    if sys.stderr.isatty():
        print(f"\x1b[K{text}\r", end="", file=sys.stderr, flush=True)


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "...")


def listed(texts: Iterable[str]) -> str:
    items = [quoted(text) for text in texts]
    more = len(items) - _LONGEST_LIST
    return ", ".join(items[:_LONGEST_LIST]) + (f" and {more:,} more" if more > 0 else "")


def listed_lines(lines: Sequence[int]) -> str:
    more = f" and {len(lines) - _LINES_SHOWN:,} more" if len(lines) > _LINES_SHOWN else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:_LINES_SHOWN]))}{more}"


def print_fields(fields: Iterable[tuple[str, str]]) -> None:
    """Prints labelled lines that align with those of a report."""
    for label, text in fields:
        print(f"{label:<16}{printable(text)}")
