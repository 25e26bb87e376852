"""The properties of a Network, which read and change what it holds."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from uat._binding.library import lib, read_text
from uat._convert.arrays import (
    DOUBLE,
    Array,
    as_vector,
    pointer,
    read_only,
)
from uat._convert.scalars import as_text
from uat._convert.text import counted
from uat._model.layers import Layer, get_layer
from uat._model.names import set_names
from uat._model.parameters import Parameters
from uat._model.report import Report
from uat._model.samples import Samples
from uat._model.scaling import Domain, Scaling, get_domain, get_scaling, set_domain, set_scaling
from uat._model.state import State
from uat._model.uncertainty import Uncertainty


class Contents(State):
    __slots__ = ()

    @property
    def widths(self) -> tuple[int, ...]:
        """The inputs, each hidden layer and the outputs."""
        return self._widths("widths")

    @property
    def input_count(self) -> int:
        """The number of inputs."""
        return self._inputs

    @property
    def output_count(self) -> int:
        """The number of outputs."""
        return self._outputs

    @property
    def piece_count(self) -> int:
        """The number of pieces, which is 1 for a plain network."""
        return int(lib.uat_piece_count(self._model))

    @property
    def categories(self) -> dict[int | str, tuple[str, ...]]:
        """{input: labels}, in the order of their indices. An input with no name is its index."""
        return {self._key(at): labels for at, labels in self._encoding.labels.items()}

    @property
    def missing(self) -> tuple[int | str, ...]:
        """The inputs in which NaN means "not known"."""
        return tuple(map(self._key, self._encoding.missing))

    @property
    def periodic(self) -> dict[int | str, float]:
        """{input: period}, for the inputs in which the model repeats."""
        return {self._key(at): period for at, period in self._encoding.periods.items()}

    @property
    def guaranteed_shape(self) -> dict[str, dict[int | str, list[int | str]]]:
        """{output: inputs} under "increasing", "decreasing" and "convex", as `uat.fit` takes them.

        Any change to the function empties them. See docs/shapes.md.
        """
        outputs = self._output_names or range(self._outputs)
        rules = self._describe().get("shape", [])
        return {
            word: {
                outputs[output]: [self._key(at) for at in rule[word]]
                for rule in rules
                for output in rule["outputs"]
                if rule[word]
            }
            for word in ("increasing", "decreasing", "convex")
        }

    def _key(self, position: int) -> int | str:
        return self._input_names[position] if self._input_names else position

    @property
    def activations(self) -> tuple[str, ...]:
        """Each layer's activation, the last layer's included."""
        layers = range(len(self._widths("activations")) - 1)
        return tuple(read_text(lib.uat_get_activation, self._model, layer) for layer in layers)

    @property
    def parameters(self) -> Array:
        """A read-only copy of the flat vector: each layer's weights, then its bias. Assignable."""
        parameters = Parameters(self._size, DOUBLE)
        lib.uat_get_parameters(self._model, pointer(parameters))
        return read_only(parameters)

    @parameters.setter
    def parameters(self, values: ArrayLike) -> None:
        lib.uat_set_parameters(self._model, pointer(as_vector("parameters", values, self._size)))

    @property
    def layers(self) -> tuple[Layer, ...]:
        """Each layer's (weights[in, out], bias or None), with the shifts and scales folded in."""
        widths = self._widths("layers")
        return tuple(get_layer(self._model, layer, widths) for layer in range(len(widths) - 1))

    @property
    def input_scaling(self) -> Scaling:
        """(shift, scale, logarithmic): the layers see (x - shift) / scale, or that of log(x)."""
        return get_scaling(lib.uat_get_input_scaling, self._model, self._inputs)

    @input_scaling.setter
    def input_scaling(self, scaling: Sequence[ArrayLike]) -> None:
        names, count = self._input_names, self._inputs
        set_scaling(lib.uat_set_input_scaling, self._model, names, count, scaling)

    @property
    def _logarithmic_inputs(self) -> Array:
        """The part of `input_scaling` that a model of pieces has too."""
        flags = np.empty(self._inputs, np.int32)
        lib.uat_get_input_scaling(self._model, None, None, pointer(flags))
        return flags.astype(bool)

    @property
    def output_scaling(self) -> Scaling:
        """(shift, scale, logarithmic): an output is h * scale + shift, or exp of that."""
        return get_scaling(lib.uat_get_output_scaling, self._model, self._outputs)

    @output_scaling.setter
    def output_scaling(self, scaling: Sequence[ArrayLike]) -> None:
        names, count = self._output_names, self._outputs
        set_scaling(lib.uat_set_output_scaling, self._model, names, count, scaling)

    @property
    def domain(self) -> Domain:
        """(lower, upper): the box in which the network is meant to be used.

        A category's sides are indices into its labels.
        """
        return get_domain(self._model, self._inputs)

    @domain.setter
    def domain(self, domain: Sequence[ArrayLike]) -> None:
        set_domain(self._model, self._input_names, self._inputs, domain)

    @property
    def input_names(self) -> tuple[str, ...] | None:
        """A name for each input, or None. A data frame's columns are matched to them."""
        return self._input_names

    @input_names.setter
    def input_names(self, names: Iterable[str] | None) -> None:
        set_names(lib.uat_set_input_names, self._model, names)
        self._read_names()

    @property
    def output_names(self) -> tuple[str, ...] | None:
        """A name for each output, or None."""
        return self._output_names

    @output_names.setter
    def output_names(self, names: Iterable[str] | None) -> None:
        set_names(lib.uat_set_output_names, self._model, names)
        self._read_names()

    @property
    def notes(self) -> str:
        """Free text that travels with the network."""
        return read_text(lib.uat_get_notes, self._model)

    @notes.setter
    def notes(self, notes: str) -> None:
        lib.uat_set_notes(self._model, as_text("notes", notes))

    @property
    def report(self) -> Report | None:
        """What made this network and how well it does, or None if it has changed since."""
        entries = json.loads(read_text(lib.uat_report_json, self._model))
        return None if entries is None else Report(entries, self._input_names, self._output_names)

    @property
    def samples(self) -> Samples | None:
        """What `approximate` paid for, to give to a later run. They are not saved or copied."""
        return getattr(self, "_samples", None)

    def _uncertainty(self) -> Uncertainty:
        return Uncertainty.of(self._describe())

    def __repr__(self) -> str:
        if self._is_plain:
            *hidden, last = self.activations
            parts = ["-".join(map(str, self.widths))]
            if hidden:
                parts.append(hidden[0] if len(set(hidden)) == 1 else "/".join(hidden))
            if last != "identity":
                parts.append(f"{last} output")
        else:
            sizes = f"{counted(self._inputs, 'input')} to {counted(self._outputs, 'output')}"
            pieces = f" in {counted(self.piece_count, 'piece')}" if self._has_pieces else ""
            parts = [sizes + pieces]
            if self._group_count > 1:
                parts = [f"{sizes} in {self._group_count} groups"]
                parts += [f"one of them{pieces}"] * self._has_pieces
        parts.append(counted(self._size, "parameter"))
        if self._input_names:
            parts.append(f"inputs {list(self._input_names)}")
        if self._output_names:
            parts.append(f"outputs {list(self._output_names)}")
        parts += self._encoding.phrases(self._input_names)
        return f"<uat.Network {', '.join(parts)}>"
