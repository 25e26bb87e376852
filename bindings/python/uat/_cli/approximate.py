"""Approximate a Python function on a box, to a tolerance."""

import argparse
import contextlib
import math
import shlex
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import uat
from uat._cli import messages, option_flags, saving
from uat._cli.messages import DataError, UsageError
from uat._cli.user_functions import file_and_name, load_all
from uat._convert.text import counted
from uat._fitting.columns import SHAPE_OPTIONS

USAGE = "FILE.py:FUNCTION --box LOW:HIGH... --tolerance T -o MODEL [options]"


class _Side(NamedTuple):
    name: str
    lower: float
    upper: float


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "function", metavar="FILE.py:FUNCTION", help="maps an array of (rows, inputs) to its values"
    )
    add(
        "--box",
        type=_side,
        nargs="+",
        action="extend",
        required=True,
        metavar="LOW:HIGH",
        help="the range of each input in turn; NAME=LOW:HIGH names it too",
    )
    add("-o", "--output", required=True, metavar="MODEL", help="the .safetensors file to write")
    add(
        "--regions",
        metavar="[FILE.py:]FUNCTION",
        help="gives each row's label, such as its phase, or a negative one outside the domain; "
        "by default it is in the function's file",
    )
    add("--start", metavar="MODEL", help="a model to continue from")
    add(
        "--vectorized",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="whether the functions take many rows, or one point of (inputs,)",
    )
    option_flags.add_option_flags(parser, "approximate")


def run(arguments: argparse.Namespace) -> int:
    wanted = {"f": file_and_name(arguments.function)}
    if arguments.regions is not None:
        wanted["regions"] = file_and_name(arguments.regions, default_file=wanted["f"][0])
    path = arguments.output
    for file, _ in wanted.values():
        saving.check_model_destination(path, file)
    given, lower, upper = zip(*arguments.box, strict=True)
    start = None if arguments.start is None else uat.load(arguments.start)
    if start is not None:
        given = _names_with_start(given, start)
    names = [name or f"x{number}" for number, name in enumerate(given, 1)]
    if len(set(names)) < len(names):
        raise UsageError(f"--box gives two inputs one name: {messages.listed(names)}")
    options = option_flags.chosen_options(arguments, "approximate")
    if "tolerance" not in options and "relative" not in options:
        raise UsageError("give the goal with --tolerance, --relative or both")
    options |= _options_by_input(arguments, names) | _shapes(arguments, names, start)

    def named(net: uat.Network) -> uat.Network:
        net.input_names = names if any(given) else None
        return net

    try:
        # What the function prints is not the command's result.
        with contextlib.redirect_stdout(sys.stderr):
            options.update(load_all(wanted), start=start, vectorized=arguments.vectorized)
            net = uat.approximate(lower=lower, upper=upper, **options)
    except KeyboardInterrupt as interrupt:
        best = getattr(interrupt, "network", None)
        return saving.save_interrupted(best and named(best), path)
    except uat.ToleranceNotMet as missed:
        saved = saving.save_unfinished(named(missed.network), path)
        print(missed.network.report, flush=True)
        messages.say(f"the tolerance was not met; {saved}")
        return messages.MISSED
    except (ValueError, TypeError) as error:
        has_started = hasattr(error, "samples")
        text = messages.explained(error).replace("vectorized=False", "--no-vectorized")
        raise (DataError if has_started else UsageError)(text) from None
    named(net).save(path)
    print(net.report)
    command = shlex.join(["uat", "plot", path, "-o", "model.png"])
    messages.print_fields([("Saved", path), ("Try next", command)])
    return messages.SUCCESS


def _finder(names: Sequence[str]) -> Callable[[str], list[str]]:
    """Turns a word of names, or of numbers from 1, into names."""
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    return lambda word: [by_number.get(part, part) for part in word.split(",")]


def _shapes(
    arguments: argparse.Namespace, names: list[str], start: uat.Network | None
) -> dict[str, Any]:
    """The function has not run yet, so its outputs go by number unless a start names them."""
    outputs = start.output_names if start else None
    shapes: dict[str, Any] = {}
    for option in SHAPE_OPTIONS:
        by_output: dict[str, list[int]] = {}
        for word in getattr(arguments, option):
            output, rest = option_flags.output_and_inputs(word, names)
            picked = option_flags.picked_names(option, [rest], names, _finder(names))
            by_output.setdefault(output, []).extend(map(names.index, picked))
        if "" in by_output and len(by_output) > 1:
            raise UsageError(f"give {messages.flag(option)} an OUTPUT: each time, or never")
        shapes[option] = by_output.get("") or {
            _output_index(option, output, outputs): own for output, own in by_output.items()
        }
    return {option: keys for option, keys in shapes.items() if keys}


def _output_index(option: str, word: str, names: Sequence[str] | None) -> int:
    if names and word in names:
        return names.index(word)
    if not (word.isdecimal() and int(word) > 0):
        raise UsageError(
            f"{messages.flag(option)} has the output {messages.quoted(word)}, "
            "but needs its number, counted from 1"
        )
    return int(word) - 1


def _options_by_input(arguments: argparse.Namespace, names: list[str]) -> dict[str, Any]:
    find = _finder(names)
    logged = option_flags.picked_names("log_inputs", arguments.log_inputs, names, find)
    periods = {
        name: period
        for word, period in option_flags.periods(arguments.periodic)
        for name in option_flags.picked_names("periodic", [word], names, find)
    }
    return {
        "log_inputs": [name in logged for name in names] if logged else None,
        "periodic": [periods.get(name, 0.0) for name in names] if periods else None,
    }


def _names_with_start(given: tuple[str, ...], start: uat.Network) -> tuple[str, ...]:
    if start.input_count != len(given):
        raise UsageError(
            f"--box has {counted(len(given), 'input')}, but --start has {start.input_count:,}"
        )
    names = start.input_names or given
    if any(name and name != known for name, known in zip(given, names, strict=True)):
        raise UsageError(f"--box must have the inputs of --start: {messages.listed(names)}")
    return names


def _side(text: str) -> _Side:
    name, _, ends = text.strip().rpartition("=")
    try:
        lower, upper = map(float, ends.split(":"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text.strip()!r} is not LOW:HIGH") from None
    if not -math.inf < lower <= upper < math.inf:
        raise argparse.ArgumentTypeError(f"{ends!r} must be finite, with the low end first")
    return _Side(name, lower, upper)
