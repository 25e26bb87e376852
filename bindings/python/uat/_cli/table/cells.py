"""What a cell may hold: a number as people write it, a gap, or the trace of a failure."""

import math
import re
import unicodedata
from typing import SupportsFloat

import numpy as np

from uat._cli.messages import quoted
from uat._convert.arrays import Array

OTHER_MARK = {".": ",", ",": "."}
# Stands for a workbook's formula that has no saved value. It is spelt as a spreadsheet's error.
UNSAVED_FORMULA = "#FORMULA!"
TRUTHS = {"true": 1.0, "false": 0.0}

_SPACERS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\u2019"
_SIGN = "[-+\u2212]"
# Fortran drops the E to make room for an exponent of three digits, as in 0.12345-100.
_BARE_EXPONENT = r"[-+][1-3]\d\d"


def _pattern(mark: str) -> str:
    """In the syntax that Python and pyarrow share."""
    separator = f"[{OTHER_MARK[mark]}{_SPACERS}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{separator}\d{{3}})+)"
    fraction = r"\.\d*" if mark == "." else r",\d+"
    usual = rf"(?:{whole}(?:{fraction})?|[{mark}]\d+)(?:[eEdD]{_SIGN}?\d+)?"
    return rf"{_SIGN}?(?:{usual}|\d?[{mark}]\d+{_BARE_EXPONENT})"


NUMBER = {mark: re.compile(_pattern(mark)) for mark in ".,"}
_EITHER = re.compile(f"{_pattern('.')}|{_pattern(',')}")
_DECORATED = re.compile(rf"\W*(?:{_EITHER.pattern})\D*")
_PERCENTAGE = re.compile(rf"(?:{_EITHER.pattern})\s*%")
_ENDS_IN_BARE_EXPONENT = re.compile(rf"(?<=\d)(?={_BARE_EXPONENT}$)")
_MISSING = re.compile(r"|[-+]?(?:nan|inf|infinity)|#?n/?a|null|none|[?.]|\*+|#\S+", re.IGNORECASE)
_GAP = re.compile(r"(?i)|[-+]?nan|#?n/?a|n\.a\.|<na>|#nv|null|none|\\N|[?.\u2013\u2014]|-+")
_SPREADSHEET_ERROR = re.compile(r"#N/A|#NV|#[A-Z/0]+[!?]")
_TO_PYTHON = {
    mark: str.maketrans(f"{mark}dD\u2212", ".ee-", OTHER_MARK[mark] + _SPACERS) for mark in ".,"
}


class TypedNumber(str):
    """A cell that its file stores as a number, or as true or false. The text is for showing it."""

    __slots__ = ("value",)
    value: float

    def __new__(cls, number: SupportsFloat) -> "TypedNumber":
        cell = super().__new__(cls, number)
        cell.value = value if math.isfinite(value := float(number)) else math.nan
        return cell


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    if isinstance(cell, TypedNumber):
        return not math.isnan(cell.value)
    return bool(_EITHER.fullmatch(cell))


def is_truth(cell: str) -> bool:
    return cell.lower() in TRUTHS


def is_missing(cell: str) -> bool:
    """Whether the cell stands where a number might have: a gap, an overflow or an error."""
    return bool(_MISSING.fullmatch(cell))


def is_gap(cell: str) -> bool:
    """Whether the cell, among numbers, says "not known". An overflow or an error does not."""
    return bool(_GAP.fullmatch(cell))


def is_blank(cell: str) -> bool:
    """Whether the cell is a gap even among labels, where NA could be Namibia."""
    return not cell or (isinstance(cell, TypedNumber) and cell == "nan")


def is_word(cell: str) -> bool:
    return not (is_number(cell) or is_missing(cell))


def is_quantity(cell: str) -> bool:
    """Whether the cell was meant as a number, perhaps with a unit or a sign such as $."""
    return bool(_DECORATED.fullmatch(cell))


def is_percentage(cell: str) -> bool:
    return bool(_PERCENTAGE.fullmatch(cell))


def tidy(text: str) -> str:
    """Without the differences that cannot be seen: padding, kinds of space, ways to add accents."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def known_fault(cell: str) -> str | None:
    """Why the cell is no number, if there is more to say than that it is none."""
    if cell == UNSAVED_FORMULA:
        return "its formula has no saved value (open the workbook in a spreadsheet, and save it)"
    if _SPREADSHEET_ERROR.fullmatch(cell):
        return f"{quoted(cell)} is a spreadsheet's error"
    if is_percentage(cell):
        return (
            f"{quoted(cell)} is a percentage, which could be meant with or without dividing by 100"
        )
    return None


def marks_of(cell: str) -> list[str]:
    """The decimal marks under which the cell is a number. 1,234 and 1.234 have both."""
    return [mark for mark, number in NUMBER.items() if number.fullmatch(cell)]


def spelt_plainly(number: str, mark: str) -> str:
    """The number as Python reads it."""
    return _ENDS_IN_BARE_EXPONENT.sub("e", number.translate(_TO_PYTHON[mark]))


def provisional_values(numbers: list[str]) -> Array:
    """For guessing at a layout, before the decimal mark is known."""
    return np.array(
        [
            cell.value
            if isinstance(cell, TypedNumber)
            else float(spelt_plainly(cell, marks_of(cell)[0]))
            for cell in numbers
        ]
    )
