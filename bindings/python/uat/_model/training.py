"""The methods of a Network for those who write their own training loop."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from uat._binding.interrupts import interruptible
from uat._binding.library import lib
from uat._binding.options import as_options
from uat._convert.arrays import (
    DOUBLE,
    Array,
    as_vector,
    count_rows,
    pointer,
)
from uat._convert.frames import as_table
from uat._convert.scalars import as_number
from uat._model.state import State


class Training(State):
    __slots__ = ()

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
