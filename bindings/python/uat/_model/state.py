"""What every method of a Network works from: the model, and what is known of its columns."""

from __future__ import annotations

import json
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from uat._binding.library import ModelHandle, lib, read_text
from uat._convert.arrays import (
    Array,
    pointer,
)
from uat._convert.frames import as_table
from uat._model.encoding import Encoding
from uat._model.names import get_names
from uat._model.samples import Samples
from uat._model.solving import (
    with_labels,
)

_Self = TypeVar("_Self", bound="State")


class State:
    """The base of the classes that each give Network one group of its methods."""

    # Sizes and names are kept here as well, because every call needs them.
    __slots__ = (
        "__weakref__",
        "_encoding",
        "_group_count",
        "_has_pieces",
        "_input_names",
        "_inputs",
        "_model",
        "_output_names",
        "_outputs",
        "_ready_type",
        "_samples",
        "_size",
        "_takes_indices",
    )

    _samples: Samples

    @classmethod
    def _from_model(cls: type[_Self], model: ModelHandle) -> _Self:
        net = cls.__new__(cls)
        net._adopt(model)
        return net

    def _adopt(self, model: ModelHandle) -> None:
        self._model = model
        description = {} if self._is_plain else self._describe()
        self._encoding = Encoding(model, description.get("encoding", ()))
        groups = description.get("output_groups", [description])
        self._group_count = len(groups)
        self._has_pieces = any("pieces" in group for group in groups)
        self._takes_indices = False
        # An array that may hold labels is never ready for the library.
        self._ready_type = None if self._encoding.labels else np.ndarray
        self._inputs: int = lib.uat_input_count(model)
        self._outputs: int = lib.uat_output_count(model)
        self._size: int = lib.uat_parameter_count(model)
        self._read_names()

    def _read_names(self) -> None:
        self._input_names = get_names(lib.uat_get_input_name, self._model, self._inputs)
        self._output_names = get_names(lib.uat_get_output_name, self._model, self._outputs)

    def _by_index(self: _Self) -> _Self:
        """The same model, whose calls take a category's index as C does, and not its label."""
        if self._takes_indices or not self._encoding.labels:
            return self
        view = object.__new__(type(self))
        for slot in set(State.__slots__) - {"__weakref__", "_samples"}:
            setattr(view, slot, getattr(self, slot))
        view._takes_indices, view._ready_type = True, np.ndarray
        return view

    @property
    def _is_plain(self) -> bool:
        return bool(lib.uat_layer_count(self._model) >= 0)

    def _widths(self, wanted: str) -> tuple[int, ...]:
        """The widths, or a refusal that names what they were wanted for."""
        if not self._is_plain:
            parts = " and ".join(self._encoding.phrases(self._input_names))
            kind = "is a model of pieces" if self._has_pieces else f"model encodes {parts} first"
            if self._group_count > 1:
                kind = f"model has {self._group_count} groups of outputs, each with its own"
            raise ValueError(f"{wanted} needs a single stack of layers, but this {kind}")
        widths = np.empty(lib.uat_layer_count(self._model) + 1, np.int64)
        lib.uat_get_widths(self._model, pointer(widths))
        return tuple(widths.tolist())

    def _describe(self) -> dict[str, Any]:
        """Everything but the parameters, as uat_describe gives it."""
        return dict(json.loads(read_text(lib.uat_describe, self._model)))

    def _as_table(self, name: str, x: ArrayLike, refuse_unseen: bool = True) -> Array:
        """Converts inputs to what the library reads, in which a category is an index."""
        if self._encoding.inputs and not self._takes_indices:
            return self._encoding.read(name, x, self._input_names, refuse_unseen)
        return as_table(name, x, self._input_names)

    def _with_labels(self, x: Array) -> Array:
        """The reverse of `_as_table`."""
        has_labels = self._encoding.labels and not self._takes_indices
        return with_labels(x, self._encoding.labels) if has_labels else x
