"""The Network class: a uat_model that takes and gives NumPy arrays."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from uat._binding.interrupts import interruptible
from uat._binding.library import ModelHandle, lib, read_bytes, read_text
from uat._binding.options import as_options
from uat._convert.arrays import (
    DOUBLE,
    FLOAT,
    Array,
    as_integers,
    as_vector,
    count_rows,
    pointer,
    read_only,
)
from uat._convert.columns import Keys
from uat._convert.frames import as_point, as_table, point_names
from uat._convert.scalars import Path, as_flag, as_number, as_path, as_text
from uat._convert.text import counted
from uat._export.description import describe_file
from uat._export.manual import read_manual
from uat._export.to_casadi import casadi_function
from uat._export.to_fmu import save_fmu
from uat._export.to_matlab import save_matlab
from uat._export.to_onnx import save_onnx
from uat._model.bounds import Bounds, find_bounds
from uat._model.encoding import Encoding
from uat._model.hidden import HiddenValues, read_hidden_values
from uat._model.layers import Layer, flatten, get_layer
from uat._model.names import get_names, set_names
from uat._model.parameters import Parameters
from uat._model.regions import Region, find_regions
from uat._model.report import Report
from uat._model.samples import Samples
from uat._model.scaling import Domain, Scaling, get_domain, get_scaling, set_domain, set_scaling
from uat._model.solving import (
    NotSolved,
    System,
    named_outputs,
    solve_rows,
    why_unsolved,
    with_guesses,
    with_labels,
)
from uat._model.uncertainty import Uncertainty

_Self = TypeVar("_Self", bound="Network")


class Network:
    """Dense layers, between a scaling of the inputs and a scaling of the outputs.

    `widths` gives the inputs, each hidden layer and the outputs. `activation` is one name, or a
    list with one for each hidden layer, or one for each layer. The other options are those of
    uat_create: `output_activation` and `hidden_bias`.

    `form="any"` can also give a model of pieces, in which a tree of tests picks a small network
    for each row, or one with a network for each group of outputs. What needs a single stack of
    layers, such as `layers` or `grad`, refuses those.
    So it does a model with `categories`, `missing` or `periodic`, which encodes its inputs first.

    Any number of threads may use a network at once, as long as none of them changes it.
    """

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

    def __init__(
        self,
        widths: Iterable[int],
        activation: str | Sequence[str] = "sigmoid",
        *,
        seed: int = 0,
        output_bias: bool = True,
        **options: object,
    ) -> None:
        sizes = as_integers("widths", widths)
        if sizes.size == 2 and isinstance(activation, list | tuple) and len(activation) == 1:
            # As text, a list for the only layer would read as one name for the hidden layers.
            options["output_activation"] = options.get("output_activation") or activation[0]
        options.update(activation=activation, seed=seed, output_bias=output_bias)
        model = ModelHandle()
        lib.uat_create(pointer(sizes), sizes.size, as_options(options), model)
        self._adopt(model)

    @classmethod
    def from_layers(
        cls: type[_Self],
        layers: Iterable[tuple[ArrayLike, ArrayLike | None]],
        activation: str | Sequence[str] = "sigmoid",
        *,
        output_activation: str | None = None,
    ) -> _Self:
        """Copies (weights[in, out], bias or None) pairs. The last layer is linear by default."""
        widths, has_bias, parameters = flatten(layers)
        net = cls(
            widths,
            activation,
            output_activation=output_activation,
            hidden_bias=has_bias[:-1] or None,
            output_bias=has_bias[-1],
        )
        net.parameters = parameters
        return net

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

    def _by_index(self) -> Network:
        """The same model, whose calls take a category's index as C does, and not its label."""
        if self._takes_indices or not self._encoding.labels:
            return self
        view = Network.__new__(Network)
        for slot in set(Network.__slots__) - {"__weakref__", "_samples"}:
            setattr(view, slot, getattr(self, slot))
        view._takes_indices, view._ready_type = True, np.ndarray
        return view

    # Evaluating and training

    def __call__(self, x: ArrayLike) -> Array:
        """Evaluates (rows, inputs) into (rows, outputs). float32 stays float32.

        A vector is one row, and gives (outputs,). For a network of one input it is a column
        instead, and gives (rows, outputs), or (rows,) if there is one output too.

        A category takes its labels, from a frame, a list or an array of objects.
        """
        # One row costs less in C than each Python call here, so ready arrays skip the conversion.
        if type(x) is not self._ready_type or x.dtype not in (DOUBLE, FLOAT) or not x.flags.carray:
            x = self._as_table("x", x)
        rows, y = count_rows("x", x.shape, self._inputs), self._empty_outputs(x)
        function = lib.uat_apply if x.dtype == DOUBLE else lib.uat_apply_f32
        if rows > 1:
            function = interruptible(function, rows * self._size)
        function(self._model, pointer(x), rows, pointer(y))
        return y

    def jacobian(self, x: ArrayLike) -> Array:
        """d y / d x, as (rows, outputs, inputs). One row given as a vector has no rows axis."""
        return self.value_and_jacobian(x)[1]

    def value_and_jacobian(self, x: ArrayLike) -> tuple[Array, Array]:
        """The outputs (rows, outputs) and `jacobian`, for the price of the latter."""
        x, rows, lead = self._as_rows(x)
        y = np.empty((*lead, self._outputs), x.dtype)
        jacobian = np.empty((*y.shape, self._inputs), x.dtype)
        function = lib.uat_jacobian if x.dtype == DOUBLE else lib.uat_jacobian_f32
        function = interruptible(function, y.size * self._size)
        function(self._model, pointer(x), rows, pointer(y), pointer(jacobian))
        return y, jacobian

    def hessian(self, x: ArrayLike) -> Array:
        """The second derivatives, as (rows, outputs, inputs, inputs)."""
        x, rows, lead = self._as_rows(x)
        hessian = np.empty((*lead, self._outputs, self._inputs, self._inputs), x.dtype)
        function = lib.uat_hessian if x.dtype == DOUBLE else lib.uat_hessian_f32
        function = interruptible(function, x.size * self._outputs * self._size)
        function(self._model, pointer(x), rows, pointer(hessian))
        return hessian

    @overload
    def solve(
        self,
        target: ArrayLike,
        start: ArrayLike,
        unknowns: Keys | None = None,
        *,
        outputs: Keys | None = None,
        tolerance: ArrayLike | None = None,
        return_solved: Literal[False] = False,
    ) -> Array: ...

    @overload
    def solve(
        self,
        target: ArrayLike,
        start: ArrayLike,
        unknowns: Keys | None = None,
        *,
        outputs: Keys | None = None,
        tolerance: ArrayLike | None = None,
        return_solved: Literal[True],
    ) -> tuple[Array, Array]: ...

    def solve(
        self,
        target: ArrayLike,
        start: ArrayLike,
        unknowns: Keys | None = None,
        *,
        outputs: Keys | None = None,
        tolerance: ArrayLike | None = None,
        return_solved: bool = False,
    ) -> Array | tuple[Array, Array]:
        """`start`, with the `unknowns` changed within the domain so that `outputs` equal `target`.

        Both are names or indices, as many of each, and all columns by default. `target` has a
        column for each of `outputs`. One row of `target` or of `start` serves for all, and an
        unknown may start as NaN. Targets are met to rounding, or to within `tolerance`.

        If any row is not solved, this raises NotSolved, which has the nearest points. With
        `return_solved` it returns `x, solved` instead, with a bool for each row.
        """
        return_solved = bool(as_flag("return_solved", return_solved))
        names = self._input_names, self._output_names
        outputs = named_outputs(target, self._output_names) if outputs is None else outputs
        system = System.of(self._model, names, unknowns, outputs, tolerance)
        start = with_guesses(start, system.unknowns, self._input_names)
        found, solved = solve_rows(self._model, system, target, self._as_table("start", start))
        x = self._with_labels(found)
        if return_solved:
            return x, solved
        if not solved.all():
            rows = found.reshape(-1, self._inputs)
            is_inside = self._by_index().in_domain(rows)
            raise NotSolved(
                why_unsolved(rows, solved.ravel(), is_inside, system.unknowns), x, solved
            )
        return x

    def in_domain(self, x: ArrayLike) -> Array:
        """A bool for each row: whether it lies in `domain`, faces included. NaN is outside.

        So is a row whose `region` is negative, or with a label that the fit never saw. A gap in
        one of `missing` is inside, and an angle may be in any period.
        """
        x, rows, lead = self._as_rows(x, refuse_unseen=False)
        inside = np.empty(lead, np.int32)
        function = lib.uat_in_domain if x.dtype == DOUBLE else lib.uat_in_domain_f32
        function(self._model, pointer(x), rows, pointer(inside))
        return np.not_equal(inside, 0)

    def in_support(self, x: ArrayLike) -> Array:
        """A bool for each row: whether it is near the rows that were fitted.

        For an approximation it is `in_domain`. A model that knows nothing of its data raises
        ValueError, which says why.
        """
        x, rows, lead = self._as_rows(x, refuse_unseen=False)
        inside = np.empty(lead, np.int32)
        function = lib.uat_in_support if x.dtype == DOUBLE else lib.uat_in_support_f32
        function(self._model, pointer(x), rows, pointer(inside))
        return np.not_equal(inside, 0)

    def std(self, x: ArrayLike) -> Array:
        """The standard deviation of the error at each row, noise included, shaped as `net(x)`.

        A model without error bars raises ValueError, which says why.
        """
        x, rows, _ = self._as_rows(x)
        deviations = self._empty_outputs(x)
        function = lib.uat_std if x.dtype == DOUBLE else lib.uat_std_f32
        function = interruptible(function, rows * self._size)
        function(self._model, pointer(x), rows, pointer(deviations))
        return deviations

    def interval(self, x: ArrayLike, level: float = 0.9) -> tuple[Array, Array]:
        """`low, high`, each shaped as `net(x)`, which hold the share `level` of new targets.

        That is so on average, over rows like those that were fitted. A level that the held-out rows
        were too few to back raises ValueError. An approximation gives its measured error.
        """
        level = as_number("level", level)
        x, rows, _ = self._as_rows(x)
        low, high = self._empty_outputs(x), self._empty_outputs(x)
        function = lib.uat_interval if x.dtype == DOUBLE else lib.uat_interval_f32
        function = interruptible(function, rows * self._size)
        function(self._model, pointer(x), rows, level, pointer(low), pointer(high))
        return low, high

    def region(self, x: ArrayLike) -> Array:
        """Each row's label, as the model learnt it from `regions`. It is 0 without them.

        Where it is negative, the row is outside the domain and its outputs are NaN.
        """
        x, rows, lead = self._as_rows(x)
        labels = np.empty(lead, np.int32)
        function = lib.uat_region if x.dtype == DOUBLE else lib.uat_region_f32
        function(self._model, pointer(x), rows, pointer(labels))
        return labels[()]

    def _piece_indices(self, x: Array) -> Array:
        """Each row's piece, or -1 outside the domain, for contiguous doubles x[rows, inputs]."""
        indices = np.empty(len(x), np.int32)
        lib.uat_piece_index(self._model, pointer(x), len(x), pointer(indices))
        return indices

    def grad(
        self, x: ArrayLike, y: ArrayLike, loss: str = "mse", **options: object
    ) -> tuple[float, Array]:
        """Gives the loss, averaged over rows and outputs, and its gradient for `parameters`.

        `loss` is "mse", "mae" or "huber", which takes `huber_delta`. The work is done in float if
        x and y are both float32. The gradient is always float64.
        """
        x, y, rows = self._as_batch(x, "y", y)
        value, gradient = np.empty(1), np.empty(self._size)
        function = lib.uat_grad if x.dtype == DOUBLE else lib.uat_grad_f32
        function = interruptible(function, rows * self._size)
        settings = as_options({"loss": loss, **options})
        function(
            self._model, pointer(x), pointer(y), rows, settings, pointer(value), pointer(gradient)
        )
        return value.item(), gradient

    def vjp(self, x: ArrayLike, output_gradient: ArrayLike) -> tuple[Array, Array]:
        """Given d loss / d output, gives d loss / d parameters and d loss / d x."""
        x, seed, rows = self._as_batch(x, "output_gradient", output_gradient)
        for_parameters, for_x = np.empty(self._size), np.empty_like(x)
        function = lib.uat_vjp if x.dtype == DOUBLE else lib.uat_vjp_f32
        function = interruptible(function, rows * self._size)
        function(
            self._model, pointer(x), pointer(seed), rows, pointer(for_parameters), pointer(for_x)
        )
        return for_parameters, for_x

    def sgd_step(
        self,
        gradient: ArrayLike,
        learning_rate: float,
        momentum: float = 0.0,
        velocity: Array | None = None,
    ) -> None:
        """velocity = momentum * velocity + gradient; parameters -= learning_rate * velocity.

        `velocity` starts as `np.zeros(net.parameters.size)`, and is updated in place.
        """
        gradient = as_vector("gradient", gradient, self._size)
        if velocity is not None:
            if not (
                isinstance(velocity, np.ndarray)
                and velocity.dtype == DOUBLE
                and velocity.flags.carray
            ):
                raise TypeError(
                    "velocity is updated in place, so it must be a writable, contiguous NumPy "
                    f"array of float64, such as np.zeros({self._size})"
                )
            velocity = as_vector("velocity", velocity, self._size)
            if np.may_share_memory(velocity, gradient):
                gradient = gradient.copy()
        lib.uat_sgd_step(
            self._model,
            pointer(gradient),
            as_number("learning_rate", learning_rate),
            as_number("momentum", momentum),
            None if velocity is None else pointer(velocity),
        )

    def configure(self, **options: object) -> None:
        """Sets how this network is computed: `threads` and `force_gemm`. Neither is saved."""
        lib.uat_configure(self._model, as_options(options))

    def _as_table(self, name: str, x: ArrayLike, refuse_unseen: bool = True) -> Array:
        """Converts inputs to what the library reads, in which a category is an index."""
        if self._encoding.inputs and not self._takes_indices:
            return self._encoding.read(name, x, self._input_names, refuse_unseen)
        return as_table(name, x, self._input_names)

    def _with_labels(self, x: Array) -> Array:
        """The reverse of `_as_table`."""
        has_labels = self._encoding.labels and not self._takes_indices
        return with_labels(x, self._encoding.labels) if has_labels else x

    def _as_side(self, name: str, side: ArrayLike) -> Array:
        """A side of a box. By name a category is a label, and by position an index."""
        if self._encoding.labels and point_names(side):
            side = self._as_table(name, side).ravel()
        return as_point(name, side, self._input_names, self._inputs)

    def _as_rows(
        self, x: ArrayLike, refuse_unseen: bool = True
    ) -> tuple[Array, int, tuple[int, ...]]:
        """Converts inputs, counts their rows, and gives the leading shape of a result for them."""
        if type(x) is not self._ready_type or x.dtype not in (DOUBLE, FLOAT) or not x.flags.carray:
            x = self._as_table("x", x, refuse_unseen)
        rows = count_rows("x", x.shape, self._inputs)
        return x, rows, x.shape[:1] if x.ndim == 2 or self._inputs == 1 else ()

    def _empty_outputs(self, x: Array) -> Array:
        """Room for a value of each output at converted rows, in the shape that a call gives."""
        if x.ndim == 2:
            return np.empty((len(x), self._outputs), x.dtype)
        if self._inputs > 1:
            return np.empty(self._outputs, x.dtype)
        return np.empty(x.shape if self._outputs == 1 else (*x.shape, self._outputs), x.dtype)

    def _as_batch(self, x: ArrayLike, name: str, y: ArrayLike) -> tuple[Array, Array, int]:
        """Converts inputs, and values for the outputs, to one precision, and counts their rows."""
        x = self._as_table("x", x)
        y = as_table(name, y, self._output_names)
        rows = count_rows("x", x.shape, self._inputs)
        if count_rows(name, y.shape, self._outputs) != rows:
            raise ValueError(f"{name} has shape {y.shape}, but x has {rows} rows")
        if x.dtype != y.dtype:
            x, y = x.astype(DOUBLE, copy=False), y.astype(DOUBLE, copy=False)
        return x, y, rows

    # Seeing inside

    def bounds(self, lower: ArrayLike, upper: ArrayLike, **options: object) -> Bounds:
        """`low, high`: limits that each output provably keeps over the box, in double precision.

        The result also has the `gap` that remains, and the best points, `lowest_point` and
        `highest_point`. The search ends at `relative_gap`, or after `max_boxes`.

        A category's sides are labels in a box given by name, and otherwise indices, as in `domain`.
        """
        box = self._as_side("lower", lower), self._as_side("upper", upper)
        shape = (self._outputs,)
        return find_bounds(lib.uat_bounds, self._model, shape, *box, options, self._with_labels)

    def jacobian_bounds(self, lower: ArrayLike, upper: ArrayLike, **options: object) -> Bounds:
        """`low, high`, each (outputs, inputs): limits that each slope provably keeps over the box.

        The rest is as for `bounds`. They hold on both sides of a kink, and within each piece, but
        say nothing of the steps between pieces.
        """
        box = self._as_side("lower", lower), self._as_side("upper", upper)
        shape = self._outputs, self._inputs
        return find_bounds(
            lib.uat_jacobian_bounds, self._model, shape, *box, options, self._with_labels
        )

    def linear_regions(
        self,
        lower: ArrayLike,
        upper: ArrayLike,
        *,
        origin: ArrayLike | None = None,
        directions: ArrayLike | None = None,
        **options: object,
    ) -> list[Region]:
        """The exact intervals or polygons of the box on which a ReLU network is affine.

        With one or two `directions`, the box and the regions are in t, where
        x = origin + t @ directions. More than `max_regions` regions are refused.
        """
        names = self._input_names
        return find_regions(self._model, names, lower, upper, origin, directions, options)

    def hidden_values(self, x: ArrayLike, layer: int) -> HiddenValues:
        """A layer's `pre_activations, activations`, each (rows, units), in float64.

        Layers count from 0, as in `layers`. The last one's are those before the output scaling.
        """
        x, _, lead = self._as_rows(x)
        return read_hidden_values(self._model, self._widths("hidden_values"), layer, x, lead)

    # Reading and changing

    @property
    def widths(self) -> tuple[int, ...]:
        """The inputs, each hidden layer and the outputs."""
        return self._widths("widths")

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
    def _is_plain(self) -> bool:
        return bool(lib.uat_layer_count(self._model) >= 0)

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

    def _describe(self) -> dict[str, Any]:
        """Everything but the parameters, as uat_describe gives it."""
        return dict(json.loads(read_text(lib.uat_describe, self._model)))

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

    # Saving and copying

    def save(self, path: Path) -> None:
        """Writes one safetensors file, which is replaced whole or not at all."""
        lib.uat_save(self._model, as_path(path))

    def to_c(
        self,
        path: Path,
        name: str | None = None,
        *,
        precision: str = "double",
        with_header: bool = False,
        with_domain_check: bool = False,
        with_jacobian: bool = False,
        with_error_bars: bool = False,
        with_support: bool = False,
    ) -> None:
        """Writes one C99 file that needs only libm: `void name(const double* x, double* y)`.

        `name` comes from the path by default. `precision` may be "float", or "float_only" for a
        processor with no double. `with_header` also writes a .h file beside it. `with_domain_check`
        adds `name_in_domain`, `with_jacobian` adds `name_jacobian`, `with_error_bars` adds
        `name_std` and `name_interval`, and `with_support` adds `name_in_support`.
        """
        function = None if name is None else as_text("name", name)
        options = as_options(
            {
                "precision": precision,
                "with_header": with_header,
                "with_domain_check": with_domain_check,
                "with_jacobian": with_jacobian,
                "with_error_bars": with_error_bars,
                "with_support": with_support,
            }
        )
        lib.uat_save_c(self._model, as_path(path), function, options)

    def to_onnx(self, path: Path, *, precision: str = "double") -> None:
        """Writes an ONNX graph from x[rows, inputs] to y[rows, outputs], in "double" or "float"."""
        save_onnx(describe_file(self.to_bytes()), self._describe(), path, precision)

    def to_fmu(
        self,
        path: Path,
        *,
        fmi_version: int = 2,
        with_error_bars: bool = False,
        with_support: bool = False,
    ) -> tuple[str, ...]:
        """Writes an FMU of FMI 2 or 3, for both Model Exchange and Co-Simulation.

        It holds C sources, and a binary from each compiler at hand: this machine's, and MinGW for
        Windows. Gives the platforms of those binaries, and warns if there is none.
        """
        facts = self._describe()
        return save_fmu(
            read_manual(describe_file(self.to_bytes()), facts, self.report),
            facts,
            self.to_c,
            self._by_index().in_domain,
            path,
            fmi_version=fmi_version,
            with_error_bars=with_error_bars,
            with_support=with_support,
        )

    def to_matlab(self, path: Path) -> None:
        """Writes NAME.m for MATLAB and Octave: `[y, jacobian, in_domain, region] = NAME(x)`."""
        model = describe_file(self.to_bytes())
        save_matlab(model, read_manual(model, self._describe(), self.report), path)

    def to_casadi(self) -> Any:
        """A symbolic casadi.Function from the column `x` to the column `y`."""
        return casadi_function(describe_file(self.to_bytes()))

    def to_bytes(self) -> bytes:
        """The bytes that `save` writes."""
        return read_bytes(lib.uat_save_bytes, self._model)

    @classmethod
    def from_bytes(cls: type[_Self], data: bytes | bytearray | memoryview) -> _Self:
        """Reads the bytes of a model file."""
        content = data if isinstance(data, bytes) else memoryview(data).tobytes()
        model = ModelHandle()
        lib.uat_load_bytes(content, len(content), model)
        return cls._from_model(model)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),)

    def __copy__(self: _Self) -> _Self:
        model = ModelHandle()
        lib.uat_copy(self._model, model)
        net = self._from_model(model)
        net._takes_indices, net._ready_type = self._takes_indices, self._ready_type
        return net

    def __deepcopy__(self: _Self, memo: object) -> _Self:
        return self.__copy__()


def load(path: Path) -> Network:
    """Reads a file that `Network.save` or uat_save wrote."""
    model = ModelHandle()
    lib.uat_load(as_path(path), model)
    return Network._from_model(model)
