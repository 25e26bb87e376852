"""Lists what programs can depend on, a fact a line. Running it adds new ones to the kept list."""

import inspect
import re
from pathlib import Path

import uat
import uat.sklearn
from uat._binding.options import option_table
from uat._cli.arguments import parsers

ROOT = Path(__file__).parents[2]
KEPT = Path(__file__).with_name("public-names.txt")

# Only uat makes these, so their constructors may change.
RESULTS = (uat.Bounds, uat.Progress, uat.Report, uat.ToleranceNotMet)


def constants():
    """A status keeps its number. A limit may rise."""
    header = (ROOT / "include/uat/uat.h").read_text()
    for name, value in re.findall(r"^#define (UAT_\w+) \(?(-?\d+)", header, re.MULTILINE):
        yield f"c {name}" if re.match("UAT_(MAX|VERSION)_", name) else f"c {name} = {value}"


def options():
    for name, option in option_table().items():
        yield from (f"option {name}: {option['type']}, for {call}" for call in option["calls"])
        yield from (f"option {name} = {choice}" for choice in option["choices"])


def arguments(path, function):
    """A new optional argument at the end is no break; a new required one is."""
    required = []
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        if argument.name == "self":
            continue
        text = str(argument.replace(annotation=argument.empty))
        is_positional = argument.kind is argument.POSITIONAL_OR_KEYWORD
        if text == argument.name:
            required.append(text)
        else:
            yield f"python {path}({text})" + f" at {place}" * is_positional
    yield f"python {path}({', '.join(required)})"


def python(path, value):
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from arguments(path, value)
    elif inspect.ismodule(value):
        for name in value.__all__:
            yield from python(f"{path}.{name}", getattr(value, name))
    elif inspect.isclass(value):
        bases = set(value.__bases__) - {object}
        yield from (f"python {path} is {base.__name__}" for base in bases)
        special = ["__call__"] + ["__init__"] * (value not in RESULTS)
        for name, member in vars(value).items():
            is_ours = getattr(member, "__module__", "uat").split(".")[0] == "uat"
            if is_ours and (not name.startswith("_") or name in special):
                yield from python(f"{path}.{name}", getattr(value, name))
        yield from (f"python {path}.{name}" for name in getattr(value, "__dataclass_fields__", ()))
        if hasattr(value, "_fields"):
            yield f"python {path} unpacks to {', '.join(value._fields)}"
    else:
        yield f"python {path}"
        if getattr(value, "fset", None):
            yield f"python {path} can be set"


def flags():
    for name, command in parsers()[1].items():
        yield from (f"uat {name} {flag}" for flag in command._option_string_actions)


def current():
    modules = [*python("uat", uat), *python("uat.sklearn", uat.sklearn)]
    return {*constants(), *options(), *modules, *flags()}


def kept():
    return set(KEPT.read_text().splitlines())


if __name__ == "__main__":
    KEPT.write_text("".join(f"{line}\n" for line in sorted(kept() | current())))
