"""The inputs that give a target."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from uat._binding.interrupts import interruptible
from uat._binding.library import ModelHandle, lib
from uat._convert.arrays import DOUBLE, FLOAT, Array, as_columnwise, count_rows, pointer
from uat._convert.columns import Keys, Names, positions_in_order
from uat._convert.frames import as_table
from uat._convert.text import counted

_ROWS_SHOWN = 5
_JACOBIANS_FOR_ROW = 100  # as a target out of reach takes


class NotSolved(ValueError):
    """Some rows were not solved. `solved` says which were, and `x` has the nearest points."""

    def __init__(self, message: str, x: Array, solved: Array) -> None:
        super().__init__(message)
        self.x = x
        self.solved = solved

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.x, self.solved), vars(self)


class System(NamedTuple):
    """Which inputs to find, so that which outputs meet their targets."""

    unknowns: list[int]
    outputs: list[int]
    output_names: Names
    tolerance: Array | None

    @classmethod
    def of(
        cls,
        model: ModelHandle,
        names: tuple[Names, Names],
        unknowns: Keys | None,
        outputs: Keys | None,
        tolerance: ArrayLike | None,
    ) -> "System":
        """`names` are those of the inputs and of the outputs. None chooses all of either."""
        if isinstance(outputs, set | frozenset):
            raise TypeError("outputs must be a list, not a set, as the targets come in its order")
        sizes = lib.uat_input_count(model), lib.uat_output_count(model)
        found, met = (
            positions_in_order(option, True if keys is None else keys, known, size)
            for option, keys, known, size in zip(
                ("unknowns", "outputs"), (unknowns, outputs), names, sizes, strict=True
            )
        )
        if len(found) != len(met) or not found:
            raise ValueError(
                f"there {'is' if len(found) == 1 else 'are'} {counted(len(found), 'unknown')} for "
                f"{counted(len(met), 'output')}; choose as many of each, and at least one, with "
                "`unknowns` and `outputs`"
            )
        met_names = [names[1][output] for output in met] if names[1] else None
        if tolerance is not None:
            given = as_table("tolerance", tolerance, met_names)
            return cls(found, met, met_names, as_columnwise("tolerance", given, len(met)))
        return cls(found, met, met_names, None)


def named_outputs(target: object, names: Names) -> list[str] | None:
    """The outputs that a dictionary of targets names, if it is one."""
    if not (isinstance(target, Mapping) and names):
        return None
    return [name for name in names if name in target] or None


def with_guesses(start: Any, unknowns: Sequence[int], names: Names) -> Any:
    """Fills in NaN for the unknowns that a dictionary leaves out."""
    if not (isinstance(start, Mapping) and names):
        return start
    shape = np.shape(next(iter(start.values()), 0))
    return {names[input]: np.full(shape, np.nan)[()] for input in unknowns} | dict(start)


def solve_rows(
    model: ModelHandle, system: System, target: ArrayLike, start: Array
) -> tuple[Array, Array]:
    """`x, solved` for a converted start. A single row of either argument serves for all."""
    inputs, count = lib.uat_input_count(model), len(system.unknowns)
    goals = as_table("target", target, system.output_names)
    if goals.ndim == 0 and type(target) in (int, float):
        goals = goals.astype(start.dtype)  # as NumPy takes a Python number
    leads = _lead("target", goals, count), _lead("start", start, inputs)
    try:
        lead = np.broadcast_shapes(*leads)
    except ValueError:
        raise ValueError(f"target has {leads[0][0]} rows, but start has {leads[1][0]}") from None

    dtype = FLOAT if goals.dtype == start.dtype == FLOAT else DOUBLE
    wanted, x = np.empty((*lead, count), dtype), np.empty((*lead, inputs), dtype)
    wanted[...], x[...] = goals.reshape(*leads[0], count), start.reshape(*leads[1], inputs)
    solved = np.empty(lead, np.int32)
    work = solved.size * _JACOBIANS_FOR_ROW * lib.uat_parameter_count(model)
    interruptible(lib.uat_solve if dtype == DOUBLE else lib.uat_solve_f32, work)(
        model,
        pointer(wanted),
        pointer(x),
        solved.size,
        pointer(np.array(system.unknowns, np.int64)),
        pointer(np.array(system.outputs, np.int64)),
        count,
        None if system.tolerance is None else pointer(system.tolerance),
        pointer(x),
        pointer(solved),
    )
    return x.reshape(lead) if inputs == 1 and start.ndim < 2 else x, np.not_equal(solved, 0)


def _lead(name: str, table: Array, columns: int) -> tuple[int, ...]:
    """(rows,), or () for one row that was given without that axis."""
    count_rows(name, table.shape, columns)
    return table.shape[:1] if table.ndim == 2 or columns == 1 else ()


def with_labels(x: Array, labels: Mapping[int, Sequence[str]]) -> Array:
    """The rows as objects, with each category's label for its index. A gap stays NaN."""
    rows = x.astype(object)
    for position, texts in labels.items():
        indices = np.nan_to_num(x[..., position], nan=len(texts)).astype(np.intp)
        rows[..., position] = np.array([*texts, np.nan], object)[indices]
    return rows


def why_unsolved(x: Array, solved: Array, is_inside: Array, unknowns: Sequence[int]) -> str:
    """For x[rows, inputs], with a flag of each kind for each row."""
    rows = np.flatnonzero(~solved)
    if np.isnan(x[rows[0], unknowns]).any():
        cause = "the target is not finite, or the model has no value there"
    elif not is_inside[rows[0]]:
        cause = "a known input is outside the model's domain"
    else:
        cause = "no point that was found in the domain meets the target"
    advice = (
        "The error's `x` has the nearest points; return_solved=True returns `x, solved` instead"
    )
    if solved.size == 1:
        return f"not solved: {cause}. {advice}"
    shown = ", ".join(map(str, rows[:_ROWS_SHOWN]))
    more = f" and {len(rows) - _ROWS_SHOWN:,} more" if len(rows) > _ROWS_SHOWN else ""
    return (
        f"{len(rows):,} of {solved.size:,} rows not solved: {shown}{more} (counting from 0). "
        f"In row {rows[0]}, {cause}. {advice}"
    )
