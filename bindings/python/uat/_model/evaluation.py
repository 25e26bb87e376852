"""The methods of a Network that give a result for each row."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import c_double
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from uat._binding.interrupts import interruptible
from uat._binding.library import lib
from uat._binding.row_functions import address
from uat._convert.arrays import (
    DOUBLE,
    FLOAT,
    Array,
    as_real,
    pointer,
)
from uat._convert.scalars import as_number
from uat._model.layout import Layout, layout_of
from uat._model.state import State

_PRECISIONS = {DOUBLE, FLOAT}
_FLOATS = {float, np.float64}


class Evaluation(State):
    """One row costs less in C than any one line here, so each line on its way counts."""

    __slots__ = ()

    def __call__(self, x: ArrayLike) -> Array:
        """Evaluates (rows, inputs) into (rows, outputs). float32 stays float32.

        A vector is one row, and gives (outputs,). For a network of one input it is a column
        instead, and gives (rows, outputs), or (rows,) if there is one output too.

        A category takes its labels, from a frame, a list or an array of objects.
        """
        data, layout = self._as_rows(x)
        if layout.rows != 1:
            y = np.empty(layout.values, layout.dtype)
            function = interruptible(layout.functions.apply, layout.rows * self._size)
            function(self._model, data, layout.count, address(y))
            return y
        try:
            spare = layout.spare_values.pop()
        except IndexError:
            y = np.empty(layout.values, layout.dtype)
            spare = y, address(y)
        layout.functions.apply(self._model, data, layout.count, spare[1])
        y = spare[0].copy()
        layout.spare_values.append(spare)
        return y

    def jacobian(self, x: ArrayLike) -> Array:
        """d y / d x, as (rows, outputs, inputs). One row given as a vector has no rows axis."""
        data, layout = self._as_rows(x)
        return self._jacobian(data, layout, None)

    def value_and_jacobian(self, x: ArrayLike) -> tuple[Array, Array]:
        """The outputs (rows, outputs) and `jacobian`, for the price of the latter."""
        data, layout = self._as_rows(x)
        y = np.empty(layout.jacobians[:-1], layout.dtype)
        return y, self._jacobian(data, layout, address(y))

    def _jacobian(self, data: object, layout: Layout, y: object) -> Array:
        jacobian = np.empty(layout.jacobians, layout.dtype)
        work = layout.rows * self._outputs * self._size
        function = interruptible(layout.functions.jacobian, work)
        function(self._model, data, layout.count, y, address(jacobian))
        return jacobian

    def hessian(self, x: ArrayLike) -> Array:
        """The second derivatives, as (rows, outputs, inputs, inputs)."""
        data, layout = self._as_rows(x)
        hessian = np.empty((*layout.jacobians, self._inputs), layout.dtype)
        work = layout.rows * self._inputs * self._outputs * self._size
        function = interruptible(layout.functions.hessian, work)
        function(self._model, data, layout.count, address(hessian))
        return hessian

    def in_domain(self, x: ArrayLike) -> Array:
        """A bool for each row: whether it lies in `domain`, faces included. NaN is outside.

        So is a row whose `region` is negative, or with a label that the fit never saw. A gap in
        one of `missing` is inside, and an angle may be in any period.
        """
        data, layout = self._as_rows(x, refuse_unseen=False)
        return self._integers(layout.functions.in_domain, data, layout).astype(bool)[()]

    def in_support(self, x: ArrayLike) -> Array:
        """A bool for each row: whether it is near the rows that were fitted.

        For an approximation it is `in_domain`. A model that knows nothing of its data raises
        ValueError, which says why.
        """
        data, layout = self._as_rows(x, refuse_unseen=False)
        return self._integers(layout.functions.in_support, data, layout).astype(bool)[()]

    def std(self, x: ArrayLike) -> Array:
        """The standard deviation of the error at each row, noise included, shaped as `net(x)`.

        A model without error bars raises ValueError, which says why.
        """
        data, layout = self._as_rows(x)
        deviations = np.empty(layout.values, layout.dtype)
        function = interruptible(layout.functions.std, layout.rows * self._size)
        function(self._model, data, layout.count, address(deviations))
        return deviations

    def interval(self, x: ArrayLike, level: float = 0.9) -> tuple[Array, Array]:
        """`low, high`, each shaped as `net(x)`, which hold the share `level` of new targets.

        That is so on average, over rows like those that were fitted. A level that the held-out rows
        were too few to back raises ValueError. An approximation gives its measured error.
        """
        share = c_double(as_number("level", level))
        data, layout = self._as_rows(x)
        low, high = np.empty(layout.values, layout.dtype), np.empty(layout.values, layout.dtype)
        function = interruptible(layout.functions.interval, layout.rows * self._size)
        function(self._model, data, layout.count, share, address(low), address(high))
        return low, high

    def region(self, x: ArrayLike) -> Array:
        """Each row's label, as the model learnt it from `regions`. It is 0 without them.

        Where it is negative, the row is outside the domain and its outputs are NaN.
        """
        data, layout = self._as_rows(x)
        return self._integers(layout.functions.region, data, layout)[()]

    def _piece_indices(self, x: Array) -> Array:
        """Each row's piece, or -1 outside the domain, for contiguous doubles x[rows, inputs]."""
        indices = np.empty(len(x), np.int32)
        lib.uat_piece_index(self._model, pointer(x), len(x), pointer(indices))
        return indices

    def _integers(self, function: Callable[..., int], data: object, layout: Layout) -> Array:
        integers = np.empty(layout.lead, np.int32)
        function(self._model, data, layout.count, address(integers))
        return integers

    def _as_rows(self, x: Any, refuse_unseen: bool = True) -> tuple[object, Layout]:
        """Converts inputs to an argument for one of the layout's functions."""
        kind = type(x)
        if kind is not self._ready_type or x.dtype not in _PRECISIONS:
            is_floats = kind in _FLOATS or (kind in (list, tuple) and {*map(type, x)} <= _FLOATS)
            is_ready = is_floats and self._ready_type is not None
            x = np.array(x) if is_ready else self._as_table("x", x, refuse_unseen)
        layout = layout_of(x.shape, x.dtype, self._inputs, self._outputs)
        if layout.is_small:
            return x.tobytes(), layout
        return pointer(x if x.flags.carray else as_real("x", x)), layout
