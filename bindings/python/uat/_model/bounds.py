"""Limits that a network's outputs or slopes provably keep over a box."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from uat._binding.interrupts import interruptible
from uat._binding.library import ModelHandle
from uat._binding.options import as_options
from uat._convert.arrays import Array, pointer


@dataclass(frozen=True, eq=False)
class Bounds(Sequence[Array]):
    """Unpacks as `low, high`. Those and `gap` have one entry for each output.

    Row j of `lowest_point` and of `highest_point` is the point with the least and the greatest
    output j that was found. Neither limit is further than `gap` from the value at its point.

    For slopes, each array has an axis for the inputs after that for the outputs.
    """

    low: Array
    high: Array
    gap: Array
    lowest_point: Array
    highest_point: Array

    def __len__(self) -> int:
        return 2

    def __getitem__(self, index: Any) -> Any:
        return (self.low, self.high)[index]


def find_bounds(
    function: Callable[..., int],
    model: ModelHandle,
    shape: tuple[int, ...],
    lower: Array,
    upper: Array,
    options: Mapping[str, object],
    with_labels: Callable[[Array], Array],
) -> Bounds:
    """`function` is uat_bounds or uat_jacobian_bounds, and `shape` is that of its limits."""
    results = (*np.empty((3, *shape)), *np.empty((2, *shape, lower.size)))
    settings = as_options(options)
    search = interruptible(function, work=np.inf)  # which is not known in advance
    search(model, pointer(lower), pointer(upper), settings, *map(pointer, results))
    return Bounds(*results[:3], *map(with_labels, results[3:]))
