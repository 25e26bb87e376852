"""The subcommands and their arguments."""

import argparse
import re
from collections.abc import Mapping, Sequence
from typing import NoReturn

import uat
from uat._cli import approximate, check, convert, fit, info, plot, predict, solve
from uat._convert.text import printable

_COMMANDS = {
    "fit": fit,
    "approximate": approximate,
    "predict": predict,
    "solve": solve,
    "check": check,
    "info": info,
    "plot": plot,
    "convert": convert,
}
_EXIT_CODES = (
    "`uat COMMAND --help` gives the details. Exit codes: 0 success, 1 a missed tolerance or "
    "target, 2 bad usage, 3 bad data, 130 interrupted."
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if re.search(r"required: .*TABLE", message):
            message += ". Put it first, as a flag such as --missing takes the next word as a column"
        super().error(printable(message))


def parsers() -> tuple[argparse.ArgumentParser, Mapping[str, argparse.ArgumentParser]]:
    """The main parser, and each subcommand's."""
    parser = _Parser(prog="uat", description=uat.__doc__, epilog=_EXIT_CODES)
    parser.add_argument("--version", action="version", version=f"uat {uat.__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", dest="command", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(
            name,
            usage=f"uat {name} {module.USAGE}",
            help=module.__doc__,
            description=module.__doc__,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser, commands.choices


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser, commands = parsers()
    # argparse takes -3:3 or -1e-3 for a flag, unless it has a space in it.
    words = [f" {word}" if re.match(r"-\.?\d|-inf:", word) else word for word in argv]
    arguments, unknown = parser.parse_known_args(words or ["--help"])
    if unknown:
        is_flag = any(word.startswith("-") for word in unknown)
        advice = "see --help" if is_flag else "separate a flag's values with commas, not spaces"
        commands[arguments.command].error(f"did not expect {' '.join(unknown)}; {advice}")
    return arguments
