"""What the user of an exported model must be told: its inputs, outputs, errors and notes."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from uat._convert.text import printable
from uat._export.description import Description


class Input(NamedTuple):
    name: str
    lower: float  # infinite where unknown
    upper: float
    missing: bool  # whether it may be a gap
    period: float | None
    labels: list[str]  # of a category, in the order of their indices
    fitted: list[int]  # the indices of the labels that some fitted row had


class Manual(NamedTuple):
    """The user's text in it is as they gave it, and may hold any character but NUL."""

    inputs: list[Input]
    outputs: list[str]
    report: str
    notes: str


def read_manual(model: Description, facts: Mapping[str, Any], report: object) -> Manual:
    """`facts` are those of uat_describe. Columns with no names are called as `uat` calls them."""
    lowers, uppers = facts["domain"]["lower"], facts["domain"]["upper"]
    names = facts["input_names"] or [f"x{index + 1}" for index in range(len(lowers))]
    entries = model.encoding or [{}] * len(names)
    inputs = list(map(_input, names, lowers, uppers, entries))
    count = sum(group.outputs.size for group in model.output_groups)
    unnamed = [f"y{index + 1}" for index in range(count)] if count > 1 else ["y"]
    text = "No error has been measured for this model." if report is None else str(report)
    return Manual(inputs, facts["output_names"] or unnamed, text, facts["notes"])


def _input(name: str, lower: float | None, upper: float | None, entry: Mapping[str, Any]) -> Input:
    labels = entry.get("labels", [])
    return Input(
        name,
        -math.inf if lower is None else float(lower),
        math.inf if upper is None else float(upper),
        entry.get("missing", False),
        entry.get("period"),
        labels,
        [index for index in range(len(labels)) if not np.isnan(entry["codes"][index, 0])],
    )


def one_line(text: str) -> str:
    """Spells out all that would break a line of source, and all that a name in XML cannot hold."""
    return re.sub("[\t\ufffe\uffff]", lambda found: ascii(found[0])[1:-1], printable(text))


def number_domain(column: Input) -> str:
    """A phrase for an input that is not a category."""
    is_bounded = math.isfinite(column.lower) or math.isfinite(column.upper)
    phrases = [f"from {column.lower!r} to {column.upper!r}" if is_bounded else "no bounds known"]
    if column.period:
        phrases.append(f"with the period {column.period!r}")
    if column.missing:
        phrases.append("or NaN if it is not known")
    return ", ".join(phrases)


def closing_lines(manual: Manual) -> list[str]:
    """The report and the notes."""
    lines = ["Report", *(f"  {line}" for line in manual.report.split("\n"))]
    if manual.notes:
        lines += ["", "Notes", *(f"  {line}" for line in manual.notes.split("\n"))]
    return lines
