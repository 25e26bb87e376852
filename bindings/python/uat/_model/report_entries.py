"""Reads a report's entries by type. They come from a file, which anyone may have edited."""

import math
import reprlib
from collections.abc import Mapping
from typing import Any

_INTEGER, _TEXT = (int,), (str,)
_NUMBER = (int, float, type(None))  # JSON has no infinity, so a report writes null


class DamagedReport(ValueError):
    """An entry is missing, or is not what uat writes."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"the model's file has a damaged report: {fault}")

    def __reduce__(self) -> tuple[Any, ...]:
        return ValueError, self.args


class Entries:
    def __init__(self, report: Mapping[str, Any]) -> None:
        self._report = report

    def __contains__(self, name: str) -> bool:
        return name in self._report

    def integer(self, name: str) -> int:
        return int(self._one(name, _INTEGER, "an integer"))

    def number(self, name: str) -> float:
        return _as_float(self._one(name, _NUMBER, "a number"))

    def text(self, name: str) -> str:
        return str(self._one(name, _TEXT, "text"))

    def integers(self, name: str) -> list[int]:
        return self._list(name, _INTEGER, "integers")

    def numbers(self, name: str, count: int | None = None) -> list[float]:
        numbers = self._list(name, _NUMBER, "numbers")
        if count not in (None, len(numbers)):
            raise DamagedReport(f"{name!r} has {len(numbers):,} numbers, not {count:,}")
        return list(map(_as_float, numbers))

    def texts(self, name: str) -> list[str]:
        return self._list(name, _TEXT, "sentences")

    def objects(self, name: str) -> list["Entries"]:
        return list(map(Entries, self._list(name, (dict,), "objects")))

    def count(self, name: str) -> int:
        """The length of a list of lists."""
        return len(self._list(name, (list,), "lists"))

    def _one(self, name: str, types: tuple[type, ...], wanted: str) -> Any:
        if name not in self._report:
            raise DamagedReport(f"it has no {name!r}")
        if type(value := self._report[name]) not in types:
            raise DamagedReport(f"{name!r} is {reprlib.repr(value)}, not {wanted}")
        return value

    def _list(self, name: str, types: tuple[type, ...], wanted: str) -> list[Any]:
        values = self._one(name, (list,), f"a list of {wanted}")
        if any(type(value) not in types for value in values):
            raise DamagedReport(f"{name!r} is {reprlib.repr(values)}, not a list of {wanted}")
        return list(values)


def _as_float(value: float | None) -> float:
    return math.inf if value is None else float(value)
