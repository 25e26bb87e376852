"""Lists what programs can depend on, a fact a line. Running it adds new ones to the kept list."""

import functools
import inspect
import re
from pathlib import Path

import numpy as np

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
        # A class may keep its methods in bases of the package's own, whose names are private.
        parts = [value, *(base for base in value.__mro__ if base.__module__.startswith("uat._"))]
        bases = set(value.__bases__) - {object, *parts}
        yield from (f"python {path} is {base.__name__}" for base in bases)
        special = ["__call__"] + ["__init__"] * (value not in RESULTS)
        for name, member in (item for part in parts for item in vars(part).items()):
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


def report_entries():
    """From short runs that between them have every optional entry."""
    x = np.array([(a, b) for a in range(5) for b in np.linspace(0, 1, 8)])
    y, quick = x**2, {"effort": 0.01, "threads": 1}
    slopes = 2 * x[:, None] * np.eye(2)
    nets = [
        uat.fit(x, y, jacobians=slopes, increasing=True, **quick),
        uat.fit(x, y, optimizer="lm", iterations=1, folds=2, **quick),
        uat.fit(x, y, form="any", **quick),
        uat.approximate(np.exp, 0, 1, 0.1, slope_tolerance=0.1, increasing=True, **quick),
        uat.approximate(np.exp, 0, 1, 1e-3, regions=lambda x: x > 0.5, **quick),
        uat.approximate(np.cos, 0, 2 * np.pi, 0.1, periodic=2 * np.pi, **quick),
    ]
    try:
        uat.approximate(np.exp, 0, 1, 1e-12, max_parameters=4, **quick)
    except uat.ToleranceNotMet as missed:
        nets.append(missed.network)
    for net in nets:
        yield from (f"report {name}, for {net.report.call}" for name in net.report)


def found_in(files, pattern):
    texts = (path.read_text(encoding="utf-8") for path in ROOT.glob(files))
    return [match for text in texts for match in re.findall(pattern, text, re.MULTILINE)]


def other_languages():
    """Only the names. The programs in tests/released and tests/bindings check the arguments."""
    for folder in (".", "src", "capi", "bindings/fortran"):
        for files in ("CMakeLists.txt", "*.cmake"):
            options = found_in(f"{folder}/{files}", r"option\((UAT_\w+)")
            yield from (f"cmake {name}" for name in options)
    for names in found_in("bindings/fortran/network.f90", r"^ +(?:procedure|generic) :: ([\w, ]+)"):
        yield from (f"fortran uat_network%{name.strip()}" for name in names.split(","))
    documented = found_in("bindings/julia/src/*.jl", r'^"""\n    ([\w!]+)\(')
    yield from (f"julia UAT.{name}" for name in documented)
    exported = " ".join(found_in("bindings/rust/src/lib.rs", r"^pub use \w+::(.*)"))
    for kind in re.findall(r"\w+", exported):
        yield f"rust {kind}"
        for block in found_in("bindings/rust/src/*.rs", rf"^impl(?:<.*>)? {kind}\b(?s:.*?)^}}"):
            yield from (f"rust {kind}::{name}" for name in re.findall(r"pub fn (\w+)", block))


@functools.cache
def current():
    modules = [*python("uat", uat), *python("uat.sklearn", uat.sklearn)]
    return {*constants(), *options(), *modules, *flags(), *report_entries(), *other_languages()}


def kept():
    return set(KEPT.read_text().splitlines())


if __name__ == "__main__":
    KEPT.write_text("".join(f"{line}\n" for line in sorted(kept() | current())))
