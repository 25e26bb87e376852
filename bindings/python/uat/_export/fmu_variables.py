"""An FMU's variables, whose places in their list are their value references.

Flags and labels are real outputs too. FMI lets a Boolean or an integer change only at an event, so
one would lag behind the inputs that it speaks of.

A category's items are numbered 1, 2, 3 and so on, and not by their labels' indices. FMI allows any
numbers, but Modelica numbers an enumeration that way, and an importer may assume it.
"""

import itertools
import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from uat._convert.arrays import Array
from uat._export.manual import Input, Manual, domain_phrase, one_line

_USUAL_LEVEL = 0.9
# The points that are tried for a start. They find a valid region that fills 1% of the box.
_TRIALS = 1000

_FLAGS = {
    "in_domain": "1 if the inputs are in the model's domain, and else 0",
    "region": "The label of the inputs' region; where it is negative, the outputs are NaN",
    "in_support": "1 if the inputs are near the data that were fitted, and else 0",
}
_ERROR_BARS = {
    "std": "The standard deviation of the error of",
    "low": "The lower limit of the interval of",
    "high": "The upper limit of the interval of",
}


class Variable(NamedTuple):
    name: str
    causality: str
    description: str
    start: float | None = None
    lower: float = -math.inf
    upper: float = math.inf
    items: tuple[str, ...] = ()  # of an enumeration; their values count from 1


class Extras(NamedTuple):
    """What the FMU gives beside the model's outputs."""

    flags: list[str]  # each NAME is the function network_NAME of the exported C
    max_level: float  # of the error bars, or 0 without them


def list_variables(manual: Manual, extras: Extras, start: Array) -> list[Variable]:
    """The time, the inputs, any level, the outputs, the flags, and any error bars."""
    users = [*(column.name for column in manual.inputs), *manual.outputs]
    names = _Names(users, reserved=["time"])
    variables = [Variable("time", "independent", "The time, on which no output depends")]
    for column, value in zip(manual.inputs, start.tolist(), strict=True):
        variables.append(_input(names.of_user(column.name), column, value))
    outputs = list(map(names.of_user, manual.outputs))
    if most := extras.max_level:
        description = "The share of new targets that the intervals hold"
        level = min(_USUAL_LEVEL, most)
        variables.append(Variable(names.new("level"), "parameter", description, level, 0.0, most))
    variables += [Variable(name, "output", "") for name in outputs]
    variables += [Variable(names.new(flag), "output", _FLAGS[flag]) for flag in extras.flags]
    for suffix, words in _ERROR_BARS.items() if most else ():
        variables += [
            Variable(names.new(f"{name}_{suffix}"), "output", f"{words} {name}") for name in outputs
        ]
    return variables


def _input(name: str, column: Input, start: float) -> Variable:
    entry = column.encoding
    if entry.labels:
        labels = [entry.labels[index] for index in entry.fitted]
        names = _Names(labels)
        items = [*map(names.of_user, labels), *[names.new("missing")] * entry.missing]
        return Variable(name, "input", "A category", start=1, items=tuple(items))
    phrase = domain_phrase(column)
    limits = () if entry.period else (column.lower, column.upper)  # an angle may be in any period
    return Variable(name, "input", phrase[0].upper() + phrase[1:], start, *limits)


class _Names:
    """Hands out distinct names that XML can hold. One of the user's gives way to no made-up one."""

    def __init__(self, users: Iterable[str], reserved: Iterable[str] = ()) -> None:
        self._given = set(reserved)
        self._users = set(users)

    def of_user(self, name: str) -> str:
        if name in self._given or name != one_line(name):
            return self.new(one_line(name))
        self._given.add(name)
        return name

    def new(self, wish: str) -> str:
        choices = itertools.chain([wish], (f"{wish}_{number}" for number in itertools.count(2)))
        name = next(it for it in choices if it not in self._given and it not in self._users)
        self._given.add(name)
        return name


def find_start(inputs: list[Input], in_domain: Callable[[Array], Array]) -> Array:
    """The middle of the box, or if that is in no valid region, the first point found that is."""
    lower, upper = np.transpose([_finite_sides(column) for column in inputs])
    shares = np.random.default_rng(0).random((_TRIALS, len(inputs)))
    shares[0] = 0.5
    points: Array = np.clip(lower * (1 - shares) + upper * shares, lower, upper)
    start: Array = points[np.argmax(in_domain(points))]
    return start


def _finite_sides(column: Input) -> tuple[float, float]:
    if column.encoding.labels:
        first = [*column.encoding.fitted, math.nan][0]  # the first item
        return first, first
    if math.isfinite(column.lower) and math.isfinite(column.upper):
        return column.lower, column.upper
    value = min(max(1.0, column.lower), column.upper)  # 1 has a logarithm
    return value, value
