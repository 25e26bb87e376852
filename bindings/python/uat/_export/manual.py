"""What the user of an exported model must be told: its inputs, outputs, errors and notes."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from uat._convert.text import printable
from uat._export.description import Description, InputEncoding


class Input(NamedTuple):
    name: str
    lower: float  # infinite where unknown
    upper: float
    encoding: InputEncoding


class Manual(NamedTuple):
    """The user's text in it is as they gave it, and may hold any character but NUL."""

    inputs: list[Input]
    outputs: list[str]
    report: str
    notes: str


def read_manual(model: Description, facts: Mapping[str, Any], report: object) -> Manual:
    """`facts` are those of uat_describe. Columns with no names are called as `uat` calls them."""
    lowers = [-math.inf if side is None else float(side) for side in facts["domain"]["lower"]]
    uppers = [math.inf if side is None else float(side) for side in facts["domain"]["upper"]]
    names = facts["input_names"] or [f"x{index + 1}" for index in range(len(lowers))]
    inputs = list(map(Input, names, lowers, uppers, model.inputs))
    count = model.output_places.size
    unnamed = [f"y{index + 1}" for index in range(count)] if count > 1 else ["y"]
    text = "No error has been measured for this model." if report is None else str(report)
    return Manual(inputs, facts["output_names"] or unnamed, text, facts["notes"])


def one_line(text: str) -> str:
    """Spells out all that would break a line of source, and all that a name in XML cannot hold."""
    return re.sub("[\t\ufffe\uffff]", lambda found: ascii(found[0])[1:-1], printable(text))


def domain_phrase(column: Input) -> str:
    """What values an input takes, as in "from 0.0 to 1.0, or NaN if it is not known"."""
    if column.encoding.labels:
        phrases = ["the index of a label"]
    elif math.isfinite(column.lower) or math.isfinite(column.upper):
        phrases = [f"from {column.lower!r} to {column.upper!r}"]
    else:
        phrases = ["no bounds known"]
    if column.encoding.period:
        phrases.append(f"with the period {column.encoding.period!r}")
    if column.encoding.missing:
        phrases.append("or NaN if it is not known")
    return ", ".join(phrases)


def closing_lines(manual: Manual) -> list[str]:
    """The report and the notes."""
    lines = ["Report", *(f"  {line}" for line in manual.report.split("\n"))]
    if manual.notes:
        lines += ["", "Notes", *(f"  {line}" for line in manual.notes.split("\n"))]
    return lines
