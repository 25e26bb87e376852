"""Approximating a Python function."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from uat._convert.arrays import Array, as_doubles
from uat._convert.columns import Key
from uat._fitting.approximation import Approximation
from uat._fitting.columns import ShapeKeys
from uat._fitting.labels import Function
from uat._fitting.progress import ProgressOption
from uat._model.network import Network


def approximate(
    f: Function,
    lower: ArrayLike,
    upper: ArrayLike,
    tolerance: ArrayLike = 0.0,
    *,
    relative: ArrayLike = 0.0,
    slope_tolerance: ArrayLike | None = None,
    vectorized: bool = True,
    jacobians: bool = False,
    regions: Function | None = None,
    periodic: Mapping[Key, float] | ArrayLike | None = None,
    increasing: ShapeKeys | None = None,
    decreasing: ShapeKeys | None = None,
    convex: ShapeKeys | None = None,
    start: Network | None = None,
    samples: Sequence[ArrayLike | None] | None = None,
    progress: ProgressOption = None,
    **options: object,
) -> Network:
    """Finds a network with |error| <= tolerance + relative * |f| from lower to upper.

    f maps (rows, inputs) to (rows,) or (rows, outputs). Each part of the goal is one number, or one
    for each output. `report.max_error` is measured on fresh points; it is not a proof.

    slope_tolerance: the most that any slope may be off: one number, or one for each input, with 0
        for no goal. Without `jacobians` it is checked by differences, which cost evaluations.
    vectorized: if False, f takes one point, (inputs,), and gives a number or (outputs,). Then
        `regions` takes one point too, and a single NaN serves for all outputs of a skipped point.
    jacobians: if True, f gives a pair: its values, and their Jacobians as (rows, outputs, inputs).
    regions: maps (rows, inputs) to an integer label for each row, such as its phase. f need only be
        smooth within a region. A negative label is outside the domain, where f is never called.
    periodic: {input: period}, by name or index, for the inputs in which f repeats. So will the
        network, exactly.
    increasing, decreasing, convex: the inputs in which every output is guaranteed to have that
        shape, or {output: inputs}. The result is then one network. See docs/shapes.md.
    start: a network to continue from. The result is no worse, and has its names. Its samples are
        not used, since f may have changed. If f has not, pass `samples=start.samples` too.
    samples: the `samples` of an earlier network or exception, which are not paid for again.
    progress: as for `fit`.
    options: `form="any"` lets uat choose the structure, which may be pieces. `invalid="skip"` puts
        the points where f is not finite outside the domain. The goal holds further than
        `border_distance` from a border, as a share of the box. The others are `max_evaluations`,
        `max_parameters`, `max_seconds`, `effort`, `log_inputs`, `seed` and `threads`.

    Raises ToleranceNotMet if the goal is missed. Any exception on the way, from f, `regions` or
    Ctrl-C too, carries the `samples` so far and the best `network`, which is None before there is
    one.
    """
    if not callable(f):
        raise TypeError(f"f must be a function, not {type(f).__name__}")
    if not (regions is None or callable(regions)):
        raise TypeError(f"regions must be a function, not {type(regions).__name__}")
    search = Approximation(
        lower,
        upper,
        tolerance,
        relative=relative,
        slope_tolerance=slope_tolerance,
        vectorized=vectorized,
        jacobians=jacobians,
        regions=regions,
        periodic=periodic,
        increasing=increasing,
        decreasing=decreasing,
        convex=convex,
        start=start,
        samples=samples,
        progress=progress,
        **options,
    )
    try:
        while len(x := search._ask(None)):
            if vectorized:
                _tell_batch(search, f, x, jacobians)
            else:
                _tell_points(search, f, x, jacobians, skips=options.get("invalid") == "skip")
    except BaseException as exception:
        vars(exception).update(search._so_far())
        raise
    return search.result()


def _tell_batch(search: Approximation, f: Function, x: Array, jacobians: bool) -> None:
    shape = x.shape
    y, slopes = _split(f(x), jacobians)
    if y.ndim not in (1, 2) or len(y) != shape[0]:
        raise ValueError(
            f"f gave shape {y.shape} for points of shape {shape}, but must give ({shape[0]},) or "
            f"({shape[0]}, outputs). For a function of one point, pass vectorized=False"
        )
    search.tell(y, slopes)


def _tell_points(
    search: Approximation, f: Function, x: Array, jacobians: bool, skips: bool
) -> None:
    """A lone NaN stands for all of a skipped point's outputs, so it waits for their number."""
    waiting = 0
    for point in x:
        y, slopes = _split(f(point), jacobians)
        if skips and y.ndim == 0 and math.isnan(y):
            waiting += 1
            continue
        if y.ndim > 1:
            raise ValueError(
                f"f gave shape {y.shape} for one point, but must give () or (outputs,)"
            )
        if waiting:
            search._skip(waiting, y.size)
            waiting = 0
        search.tell(y.reshape(1, -1), None if slopes is None else slopes[np.newaxis])
    if waiting:
        search._skip(waiting, 1)


def _split(result: Any, jacobians: bool) -> tuple[Array, Array | None]:
    if not jacobians:
        return as_doubles("f's result", result), None
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise TypeError("with jacobians=True, f must give a pair: its values and their Jacobians")
    return as_doubles("f's values", result[0]), as_doubles("f's Jacobians", result[1])
