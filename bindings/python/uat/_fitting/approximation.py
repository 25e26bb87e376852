"""Approximating a function by asking for points and telling their values."""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from uat._binding.library import ModelHandle, lib
from uat._binding.options import as_options
from uat._binding.signatures import REGIONS_CALLBACK
from uat._convert.arrays import Array, as_doubles, pointer
from uat._convert.columns import Key, Names
from uat._convert.frames import as_table, point_names
from uat._convert.scalars import as_integer
from uat._fitting.columns import ShapeKeys, as_periods, shape_flags
from uat._fitting.fit import as_jacobians
from uat._fitting.labels import Function, as_labels, label_batch, label_point
from uat._fitting.progress import ProgressOption, Watcher
from uat._fitting.table import usable_names
from uat._model.network import Network
from uat._model.samples import Samples

_TOLERANCE_NOT_MET = 1
_MOST_OUTPUTS = 65536  # UAT_MAX_WIDTH


class ToleranceNotMet(RuntimeError):
    """The goal was missed. `network` is the best one found, with its report and samples."""

    def __init__(self, message: str, network: Network) -> None:
        super().__init__(message)
        self.network = network
        self.samples = network.samples

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.network), vars(self)


class _Handle(ctypes.c_void_p):
    """Owns a uat_approximation."""

    def __del__(self, destroy: Callable[[object], None] = lib.uat_approximation_destroy) -> None:
        destroy(self)


class Approximation:
    """The search of `approximate`, with the same arguments, for a function that runs elsewhere.

    while len(x := search.ask()):
        search.tell(f(x))
    net = search.result()

    `ask` calls a function given as `regions` itself. With `regions=True` the labels run elsewhere
    too: after an `ask` that leaves `wants_labels` true, answer with `tell_labels`.
    """

    def __init__(
        self,
        lower: ArrayLike,
        upper: ArrayLike,
        tolerance: ArrayLike = 0.0,
        *,
        relative: ArrayLike = 0.0,
        slope_tolerance: ArrayLike | None = None,
        vectorized: bool = True,
        jacobians: bool = False,
        regions: Function | bool | None = None,
        periodic: Mapping[Key, float] | ArrayLike | None = None,
        increasing: ShapeKeys | None = None,
        decreasing: ShapeKeys | None = None,
        convex: ShapeKeys | None = None,
        start: Network | None = None,
        samples: Sequence[ArrayLike | None] | None = None,
        progress: ProgressOption = None,
        **options: object,
    ) -> None:
        if not (regions is None or isinstance(regions, bool) or callable(regions)):
            raise TypeError(f"regions must be a function or True, not {type(regions).__name__}")
        if not (start is None or isinstance(start, Network)):
            raise TypeError(f"start must be a uat.Network, not {type(start).__name__}")
        self._names = _input_names(point_names(lower) or point_names(upper), start)
        self._output_names = start.output_names if start else None
        low, high = (
            np.atleast_1d(as_doubles(name, as_table(name, side, self._names)))
            for name, side in (("lower", lower), ("upper", upper))
        )
        if low.ndim != 1 or low.shape != high.shape:
            raise ValueError(
                f"lower has shape {low.shape} and upper {high.shape}; each must be (inputs,)"
            )
        options["periodic"] = as_periods(periodic, self._names, low.size)
        shapes = {"increasing": increasing, "decreasing": decreasing, "convex": convex}
        options |= _shape_options(shapes, self._names, low.size, start)
        goal = {"tolerance": tolerance, "relative": relative, "slope_tolerance": slope_tolerance}
        settings = as_options({**goal, "jacobians": jacobians, **options})
        self._watcher = Watcher(progress, settings)
        self._inputs, self._has_jacobians = low.size, bool(jacobians)
        self._regions, self._vectorized = regions if callable(regions) else None, vectorized
        self._handle = _Handle()
        outputs = start.output_count if start else 0
        lib.uat_approximation_create(
            pointer(low), pointer(high), low.size, outputs, settings, self._handle
        )
        if regions is True or callable(regions):
            # Labels are always asked for and told, so no exception has to cross the library.
            lib.uat_approximation_set_regions(self._handle, REGIONS_CALLBACK(), None)
        if start:
            lib.uat_approximation_set_start(self._handle, start._model)
        if samples is not None:
            self._add(*samples)

    def ask(self, n: int | None = None) -> Array:
        """Works until it needs the function, and gives (rows, inputs). No rows is the end.

        With `n`, it gives at most that many, and the result is the same. Until they are told, it
        gives the same points again. An exception carries the `samples` and the best `network`.
        """
        if n is not None and as_integer("n", n) < 1:
            raise ValueError(f"n is {n}, but must be at least 1")
        try:
            return self._ask(n)
        except BaseException as exception:
            vars(exception).update(self._so_far())
            raise

    @property
    def wants_labels(self) -> bool:
        """Whether the points of the last `ask` wait for labels, and not for values."""
        return bool(lib.uat_approximation_wants_labels(self._handle))

    def tell_labels(self, labels: ArrayLike) -> None:
        """Gives an integer for each of the points asked for, or for the first few."""
        told = as_labels("labels", labels)
        if told.ndim == 0 or told.shape[1:] not in ((), (1,)):
            raise ValueError(f"labels has shape {told.shape}, but must be (rows,)")
        self._tell_labels(told)

    def tell(self, y: ArrayLike, jacobians: ArrayLike | None = None) -> None:
        """Gives (rows,) or (rows, outputs) for the points asked for, or for the first few."""
        lib.uat_approximation_tell(self._handle, *self._values(y, jacobians))

    def result(self) -> Network:
        """The best network. Raises ToleranceNotMet if the search has ended short of the goal.

        Before the end it gives the best so far, whose `report.stop_reason` is "cancelled".
        """
        network, status = self._result()
        if status == _TOLERANCE_NOT_MET:
            assert network.report is not None
            raise ToleranceNotMet(f"the tolerance was not met: {network.report.diagnosis}", network)
        return network

    @property
    def samples(self) -> Samples:
        """Every point so far, with its values. Skipped points come last, and theirs are NaN."""
        rows, outputs = ctypes.c_int64(), ctypes.c_int64()
        lib.uat_approximation_get_samples(self._handle, None, None, None, 0, rows, outputs)
        x, y = np.empty((rows.value, self._inputs)), np.empty((rows.value, outputs.value))
        slopes = np.empty((*y.shape, self._inputs)) if self._has_jacobians else None
        arrays = pointer(x), pointer(y), None if slopes is None else pointer(slopes)
        lib.uat_approximation_get_samples(self._handle, *arrays, len(x), None, None)
        return Samples(x, y, slopes)

    def _ask(self, n: int | None) -> Array:
        with self._watcher:
            while (rows := self._work()) and self._regions is not None and self.wants_labels:
                x = self._pending(rows)
                if self._vectorized:
                    self._tell_labels(label_batch(self._regions, x))
                else:
                    for point in x:
                        self._tell_labels(label_point(self._regions, point))
        return self._pending(rows if n is None else min(rows, n))

    def _work(self) -> int:
        """Works until points are pending, and counts them."""
        rows = ctypes.c_int64()
        lib.uat_approximation_ask(self._handle, None, 0, rows)
        self._watcher.reraise()
        return rows.value

    def _pending(self, rows: int) -> Array:
        x = np.empty((rows, self._inputs))
        if rows:
            lib.uat_approximation_ask_at_most(self._handle, pointer(x), rows, ctypes.c_int64())
        return x

    def _tell_labels(self, labels: Array) -> None:
        lib.uat_approximation_tell_labels(self._handle, pointer(labels), len(labels))

    def _skip(self, rows: int, likely_outputs: int) -> None:
        """Tells NaN for the first pending points, in as many outputs as are known or likely."""
        known = ctypes.c_int64()
        lib.uat_approximation_get_samples(self._handle, None, None, None, 0, None, known)
        y = np.full((rows, known.value or likely_outputs), np.nan)
        self.tell(y, np.full((*y.shape, self._inputs), np.nan) if self._has_jacobians else None)

    def _result(self) -> tuple[Network, int]:
        model = ModelHandle()
        status = lib.uat_approximation_result(self._handle, model)
        network = Network._from_model(model)
        network.input_names, network.output_names = self._names, self._output_names
        network._samples = self.samples
        return network, status

    def _so_far(self) -> dict[str, object]:
        """What an exception carries out, so that nothing is lost."""
        try:
            network = self._result()[0]
        except ValueError:  # there are no values yet, or they do not match the goal
            network = None
        return {"network": network, "samples": self.samples}

    def _add(
        self, x: ArrayLike | None, y: ArrayLike | None, jacobians: ArrayLike | None = None
    ) -> None:
        points = as_doubles("the samples' x", as_table("the samples' x", x, self._names))
        if points.size == 0:
            return
        *values, rows, outputs = self._values(y, jacobians if self._has_jacobians else None)
        if points.shape != (rows, self._inputs) and (points.shape, self._inputs) != ((rows,), 1):
            raise ValueError(f"the samples' x has shape {points.shape}, not {(rows, self._inputs)}")
        lib.uat_approximation_add_samples(self._handle, pointer(points), *values, rows, outputs)

    def _values(
        self, y: ArrayLike | None, jacobians: ArrayLike | None
    ) -> tuple[Any, Any, int, int]:
        values = as_doubles("y", y)
        if values.ndim not in (1, 2):
            raise ValueError(f"y has shape {values.shape}, but must be (rows,) or (rows, outputs)")
        rows, outputs = len(values), values.shape[1] if values.ndim == 2 else 1
        if jacobians is None:
            return pointer(values), None, rows, outputs
        slopes = as_doubles("jacobians", as_jacobians(jacobians, rows, outputs, self._inputs))
        return pointer(values), pointer(slopes), rows, outputs


def _shape_options(
    shapes: dict[str, Any], names: Names, inputs: int, start: Network | None
) -> dict[str, Any]:
    """Without a start the outputs are not known yet, so a last row of flags stands for the rest."""
    outputs = start.output_count if start else 1
    for option, keys in shapes.items():
        for key in keys if isinstance(keys, Mapping) and not start else ():
            if (
                isinstance(key, str)
                or not 0 <= as_integer(f"an output of {option}", key) < _MOST_OUTPUTS
            ):
                raise ValueError(
                    f"{option} has the output {key!r}; without a start that has named outputs, "
                    "each must be given by its index, counted from 0"
                )
            outputs = max(outputs, key + 2)
    shape_flags(shapes, names, inputs, start.output_names if start else None, outputs)
    return shapes


def _input_names(of_box: Sequence[str] | None, start: Network | None) -> Sequence[str] | None:
    names = usable_names("the box", of_box)
    if start is None or start.input_names is None:
        return names
    # The function takes its columns in the box's order, so the box cannot be put in another.
    if names is not None and tuple(names) != start.input_names:
        raise ValueError(
            f"the box has the inputs {list(names)}, but the start has {list(start.input_names)}"
        )
    return start.input_names
