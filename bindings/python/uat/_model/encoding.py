"""Which of a model's inputs are categories, may be missing or are angles, and reading such rows."""

import contextlib
import ctypes
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from uat._binding.library import ModelHandle, lib
from uat._convert.arrays import DOUBLE, FLOAT, Array, as_real
from uat._convert.categories import as_indices
from uat._convert.frames import split_columns


class Encoding:
    """From the "encoding" of uat_describe, which may be empty. Inputs are known by position."""

    def __init__(self, model: ModelHandle, entries: Sequence[Mapping[str, Any]]) -> None:
        self.inputs = len(entries)
        self.labels = {at: tuple(it["labels"]) for at, it in enumerate(entries) if "labels" in it}
        self.missing = [at for at, it in enumerate(entries) if it["missing"]]
        self.periods = {at: float(it["period"]) for at, it in enumerate(entries) if "period" in it}
        self.index_of = {at: _fitted(model, at, labels) for at, labels in self.labels.items()}

    def read(self, name: str, table: Any, names: Sequence[str] | None, refuse: bool) -> Array:
        """As `as_table`, with labels as indices. `refuse` makes an unseen label an error."""
        if not self.labels and type(table) is np.ndarray and table.dtype in (DOUBLE, FLOAT):
            return as_real(name, table)
        columns = split_columns(name, table, names, self.inputs)
        rows = as_indices(columns, self.index_of, refuse)
        return rows[..., 0] if self.inputs == 1 and columns[0].title == name else rows

    def phrases(self, names: Sequence[str] | None) -> list[str]:
        """For a model's repr."""
        kinds = {"categories": self.labels, "missing": self.missing, "periodic": self.periods}
        return [
            f"{kind} {[names[at] if names else at for at in inputs]}"
            for kind, inputs in kinds.items()
            if inputs
        ]


def _fitted(model: ModelHandle, position: int, labels: Sequence[str]) -> dict[str, int]:
    """The index of each label, but for those that the model lists though no fitted row had them."""
    index, index_of = ctypes.c_int64(), {}
    for label in labels:
        with contextlib.suppress(ValueError):
            lib.uat_category_index(model, position, label.encode(), index)
            index_of[label] = index.value
    return index_of
