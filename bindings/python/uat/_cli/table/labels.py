"""The labels of a category: those that a table has for a fit, and those that a model knows."""

import difflib
import functools
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Protocol

import numpy as np

from uat._cli.messages import DataError, listed, quoted
from uat._cli.table.cells import (
    TRUTHS,
    UNSAVED_FORMULA,
    TypedNumber,
    is_blank,
    is_gap,
    is_number,
    marks_of,
    spelt_plainly,
    tidy,
)
from uat._cli.table.numbers import Numbers
from uat._convert.arrays import Array
from uat._convert.categories import MAX_LABELS, Labelled, as_label

NO_LABEL = -1.0

_LEADING_ZERO = re.compile(r"0\d+")  # a code such as 007, whose zeros are part of it


class Labels(Protocol):
    def index(self, cell: str) -> float:
        """NaN for a gap, and NO_LABEL for a cell that cannot be used."""

    def fault(self, cell: str) -> str:
        """Why the cell gave NO_LABEL."""


class FoundLabels:
    """Collects a column's labels as a fit reads it."""

    def __init__(
        self, name: str, numbers: Numbers, *, is_numeric: bool, is_category: bool = True
    ) -> None:
        self._is_category = is_category  # as against groups, of which there may be any number
        self._name, self._numbers, self._is_numeric = name, numbers, is_numeric
        self._index_of: dict[tuple[type, str], int] = {}

    def index(self, cell: str) -> float:
        if is_blank(cell) or (self._is_numeric and is_gap(cell)):
            return math.nan
        if cell == UNSAVED_FORMULA or (cell.startswith("#") and cell.endswith(("!", "NAME?"))):
            return NO_LABEL
        index = self._index_of.setdefault((type(cell), cell), len(self._index_of))
        if index == MAX_LABELS and self._is_category:
            raise DataError(
                f"{quoted(self._name)} has more than {MAX_LABELS:,} labels, the most that a "
                "category may have. It looks like a column of identifiers, dates or measurements; "
                "--ignore leaves it out"
            )
        return index

    def fault(self, cell: str) -> str:
        return self._numbers.fault(cell)[0]

    def finish(self, indices: Array, say: Callable[[str], None], *, has_gaps: bool) -> Labelled:
        """Spells the labels as the model will keep them. `has_gaps` means --missing named it."""
        cells = [cell for _, cell in self._index_of]
        labels = list(map(tidy, cells))
        values = [_exact_value(cell, self._numbers) for cell in cells]
        are_numbers = None not in values
        for at, (cell, value) in enumerate(zip(cells, values, strict=True)):
            is_respelt = isinstance(cell, TypedNumber) or are_numbers
            if value is not None and is_respelt and not _LEADING_ZERO.fullmatch(cell):
                labels[at] = as_label(self._name, value)
        name = quoted(self._name)
        if merged := _alike(zip(labels, map(tidy, cells), strict=True)):
            say(f"in {name}, {listed(merged)} are one label, as they are the same number")
        if words := sorted(set(filter(is_gap, labels))):
            if has_gaps and not np.isnan(indices).any():
                say(f"in {name}, taking {listed(words)} as a gap")
                labels = ["" if label in words else label for label in labels]
            else:
                say(f"in {name}, taking {listed(words)} as a label; an empty cell would be a gap")
        if self._is_numeric and (
            odd := [it for it, value in zip(labels, values, strict=True) if value is None]
        ):
            say(f"in {name}, most labels are numbers, but not {listed(odd)}")
        folded = [
            _folded(it) if value is None else value
            for it, value in zip(labels, values, strict=True)
        ]
        if alike := _alike(zip(folded, labels, strict=True)):
            say(f"in {name}, {listed(alike)} are different labels; respell them if they are one")
        return Labelled(indices, labels)


class KnownLabels:
    """Finds a cell among a model's labels: as it is, or else as the same number."""

    def __init__(
        self,
        name: str,
        index_of: Mapping[str, int],
        numbers: Numbers,
        say: Callable[[str], None],
        *,
        has_gaps: bool,
    ) -> None:
        self._name, self._index_of, self._numbers = name, index_of, numbers
        self._say, self._has_gaps, self._told = say, has_gaps, set[str]()
        values = [_any_value(label, Numbers(None)) for label in index_of]
        self._by_value = _unique(values, index_of.values())
        self._by_text = _unique(map(tidy, index_of), index_of.values())
        self._is_numeric = None not in values
        # Each block of rows asks again. A stored number and its text may differ in meaning.
        self._cached_index = functools.lru_cache(4 * MAX_LABELS, typed=True)(self._index)

    def index(self, cell: str) -> float:
        return self._cached_index(cell)

    def _index(self, cell: str) -> float:
        if is_blank(cell):
            return math.nan
        is_code = not self._is_numeric and re.search(r"\d[dDeE]", cell)  # as the seats 1D2 and 1E2
        value = None if is_code else _any_value(cell, self._numbers)
        # A number is looked up as one first, since its text may have another decimal mark.
        for found in (
            self._by_value.get(value),
            self._index_of.get(cell),
            self._by_text.get(tidy(cell)),
        ):
            if found is not None:
                return found
        if not (self._has_gaps and is_gap(cell)):
            return NO_LABEL
        if not self._is_numeric and cell not in self._told:
            self._told.add(cell)
            self._say(f"in {quoted(self._name)}, taking {quoted(cell)} as a gap")
        return math.nan

    def fault(self, cell: str) -> str:
        if cell == UNSAVED_FORMULA:
            return self._numbers.fault(cell)[0]
        folded = {_folded(label): label for label in self._index_of}
        close = difflib.get_close_matches(_folded(cell), folded, 1, cutoff=0.8)
        hint = f" (is it {quoted(folded[close[0]])}?)" if close else ""
        return f"the fit never saw the label {quoted(cell)}{hint}; it saw {listed(self._index_of)}"


def _folded(label: str) -> str:
    return re.sub(
        r"[\s_\xad\u200b-\u200f\ufeff]|(?<=[a-z])-(?=[a-z])|\.$",
        "",
        unicodedata.normalize("NFKC", label).casefold(),
    )


def _exact_value(cell: str, numbers: Numbers) -> float | None:
    """A whole number stays an int, since a long code has more digits than a double."""
    if not is_number(cell):
        return None
    if re.fullmatch(r"-?\d{1,100}", cell):
        return int(cell)
    value = numbers.value(cell)
    if math.isnan(value) and numbers.mark is None and marks_of(cell) == [","]:
        value = float(spelt_plainly(cell, ","))
    return value if math.isfinite(value) else None


def _any_value(cell: str, numbers: Numbers) -> float | None:
    return TRUTHS.get(cell.lower(), _exact_value(cell, numbers))


def _unique(keys: Iterable[Hashable], indices: Iterable[int]) -> dict[Hashable, int | None]:
    """The index of each key, or None for a key that is repeated or is None."""
    places: dict[Hashable, int | None] = {None: None}
    for key, place in zip(keys, indices, strict=True):
        places[key] = None if key in places else place
    return places


def _alike(pairs: Iterable[tuple[Hashable, str]]) -> list[str]:
    """The first set of different texts that have one key."""
    texts = defaultdict(set)
    for key, text in pairs:
        texts[key].add(text)
    return next((sorted(group) for group in texts.values() if len(group) > 1), [])
