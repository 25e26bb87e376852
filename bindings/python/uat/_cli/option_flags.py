"""A flag for each of the library's options, made from its own table."""

import argparse
import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from uat._binding.options import as_options, option_table
from uat._cli.messages import UsageError, explained, flag, listed, quoted
from uat._fitting.columns import SHAPE_OPTIONS

# These take columns, where the library takes a flag for each column.
_BY_COLUMN = {
    "log_inputs": "these, or all if none is given",
    "log_outputs": "these, or all if none is given",
    "missing": "these, or with none given, all that have gaps. A target's gaps are left out",
}
# --missing takes targets too, so this option needs no flag of its own.
_WITHOUT_A_FLAG = "missing_targets"
_PERIODS = re.compile(r"(.+?)=([^=,]+)(?:,|$)")


def add_option_flags(parser: argparse.ArgumentParser, call: str) -> None:
    group = parser.add_argument_group("the library's options", "Separate a list with commas.")
    for name, entry in _entries(call).items():
        text, default = entry["description"], entry["default"]
        settings: dict[str, Any]
        if name in _BY_COLUMN:
            text = f"{text.partition(': one flag')[0]}: {_BY_COLUMN[name]}."
            settings = {"action": "append", "default": [], "nargs": "?", "metavar": "COLUMN"}
        elif name in SHAPE_OPTIONS:
            text = f"{re.split('[:.] ', text)[0]}. OUTPUT:INPUT applies to that output alone."
            settings = {"action": "append", "default": [], "metavar": "[OUTPUT:]INPUT"}
        elif name == "periodic":
            text = "The period of inputs that repeat, such as heading=360 or phase=2pi."
            settings = {"action": "append", "default": [], "metavar": "COLUMN=PERIOD"}
        elif entry["type"] == "flag":
            text += "" if default is None else f" It is {'on' if default else 'off'} by default."
            settings = {"action": argparse.BooleanOptionalAction}
        else:
            if default is not None:
                shown = ",".join(map(str, default)) if isinstance(default, list) else default
                text += f" The default is {shown}."
            convert, metavar = _TYPES[entry["type"]]
            settings = {"type": convert, "metavar": "|".join(entry["choices"]) or metavar}
        group.add_argument(flag(name), help=text.replace("%", "%%"), **settings)


def chosen_options(arguments: argparse.Namespace, call: str) -> dict[str, Any]:
    """The options that were given, checked before any long work, without those of columns."""
    names = (
        name for name in _entries(call) if name not in (*_BY_COLUMN, *SHAPE_OPTIONS, "periodic")
    )
    given = {name: getattr(arguments, name) for name in names}
    try:
        as_options(given)
    except (ValueError, OverflowError) as error:
        raise UsageError(explained(error)) from None
    return {name: value for name, value in given.items() if value is not None}


def picked_names(
    option: str, words: list[str | None], names: Sequence[str], find: Callable[[str], list[str]]
) -> list[str]:
    """Which of `names` a flag such as --log-inputs picks. `find` turns a word into names."""
    picked = [name for word in words for name in (names if word is None else find(word))]
    if strangers := [name for name in picked if name not in names]:
        raise UsageError(f"{flag(option)} has {quoted(strangers[0])}, not one of {listed(names)}")
    return picked


def shape_options(
    arguments: argparse.Namespace,
    inputs: Sequence[str],
    outputs: Sequence[str],
    find: Callable[[str], list[str]],
) -> dict[str, dict[int, list[int]]]:
    """{output: inputs} for each shape that a flag asks for. `find` turns a word into names."""
    options: dict[str, dict[int, list[int]]] = {}
    for option in SHAPE_OPTIONS:
        for word in getattr(arguments, option):
            output, rest = output_and_inputs(word, inputs)
            picked = [inputs.index(name) for name in picked_names(option, [rest], inputs, find)]
            for name in picked_names(option, [output or None], outputs, find):
                options.setdefault(option, {}).setdefault(outputs.index(name), []).extend(picked)
    return options


def output_and_inputs(word: str, inputs: Sequence[str]) -> tuple[str, str]:
    """The two parts of [OUTPUT:]INPUT. An input's own name may hold a colon."""
    output, _, rest = ("", "", word) if word in inputs else word.rpartition(":")
    return output, rest


def periods(words: list[str]) -> Iterator[tuple[str, float]]:
    """Each COLUMN=PERIOD of --periodic. One word may hold several, with commas."""
    for word in words:
        if not word or _PERIODS.sub("", word):
            raise UsageError(
                f"--periodic has {quoted(word)}, but needs COLUMN=PERIOD, as in heading=360"
            )
        for column, text in _PERIODS.findall(word):
            try:
                period = math.tau if text.strip() == "2pi" else float(text)
            except ValueError:
                period = math.nan
            if not 0 < period < math.inf:
                raise UsageError(
                    f"--periodic has the period {quoted(text)}, but needs a positive number or 2pi"
                )
            yield column.strip(), period


def _entries(call: str) -> dict[str, dict[str, Any]]:
    options = option_table().items()
    return {name: it for name, it in options if call in it["calls"] and name != _WITHOUT_A_FLAG}


def _list_of(convert: Callable[[str], object]) -> Callable[[str], list[object]]:
    def convert_all(text: str) -> list[object]:
        return [convert(word) for word in text.split(",") if text]

    convert_all.__name__ = f"list of {convert.__name__}"  # for argparse's message
    return convert_all


_TYPES = {
    "int": (int, "N"),
    "double": (float, "X"),
    "string": (str, "NAME"),
    "ints": (_list_of(int), "N,..."),
    "flags": (_list_of(int), "0|1,..."),
    "doubles": (_list_of(float), "X,..."),
}
