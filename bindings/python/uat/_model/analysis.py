"""The methods of a Network that solve, prove bounds and look inside."""

from __future__ import annotations

from typing import Literal, overload

from numpy.typing import ArrayLike

from uat._binding.library import lib
from uat._convert.arrays import (
    Array,
)
from uat._convert.columns import Keys
from uat._convert.frames import as_point, point_names
from uat._convert.scalars import as_flag
from uat._model.bounds import Bounds, find_bounds
from uat._model.evaluation import Evaluation
from uat._model.hidden import HiddenValues, read_hidden_values
from uat._model.layout import layout_of
from uat._model.regions import Region, find_regions
from uat._model.solving import (
    NotSolved,
    System,
    named_outputs,
    solve_rows,
    why_unsolved,
    with_guesses,
)


class Analysis(Evaluation):
    __slots__ = ()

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
        x = self._as_table("x", x)
        lead = layout_of(x.shape, x.dtype, self._inputs, self._outputs).lead
        return read_hidden_values(self._model, self._widths("hidden_values"), layer, x, lead)

    def _as_side(self, name: str, side: ArrayLike) -> Array:
        """A side of a box. By name a category is a label, and by position an index."""
        if self._encoding.labels and point_names(side):
            side = self._as_table(name, side).ravel()
        return as_point(name, side, self._input_names, self._inputs)
