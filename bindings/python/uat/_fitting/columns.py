"""The options of a fit or an approximation that choose columns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from uat._convert.columns import Key, Keys, Names, as_list, position_of, positions_in_order
from uat._convert.scalars import as_number

ShapeKeys = Keys | Mapping[Key, Keys]  # inputs, or {output: inputs}

SHAPE_OPTIONS = ("increasing", "decreasing", "convex")


def positions_of(option: str, keys: Any, names: Names, count: int) -> set[int]:
    return set(positions_in_order(option, keys, names, count))


def as_periods(periodic: Any, names: Names, count: int) -> object:
    """Turns {column: period} into a period for each input. A list is left for the library."""
    if not hasattr(periodic, "items"):
        if periodic is not None and any(isinstance(it, str) for it in as_list(periodic)):
            raise TypeError(f"periodic must be {{column: period}}, not {periodic!r}")
        return periodic
    periods = [0.0] * count
    for key, period in periodic.items():
        if not 0 < (period := as_number(f"the period of {key!r}", period)) < np.inf:
            raise ValueError(f"the period of {key!r} is {period}, but must be positive and finite")
        periods[position_of("periodic", key, names, count)] = period
    return periods if any(periods) else None


def _shaped_inputs(option: str, keys: Any, names: Names, count: int) -> list[int]:
    """Numbers that look like flags, or like scikit-learn's signs, must not pass for indices."""
    positions = positions_in_order(option, keys, names, count)
    numbers = [key for key in as_list(keys) if isinstance(key, int | np.integer)]
    if len(set(positions)) < len(positions) or (
        len(numbers) == count and set(numbers) == {-1, 0, 1}
    ):
        raise ValueError(
            f"{option} is {keys!r}, but must list each input once, by name or index; for a flag "
            "on each input, use True and False"
        )
    return positions


def shape_flags(
    options: dict[str, Any], input_names: Names, inputs: int, output_names: Names, outputs: int
) -> None:
    """Turns the inputs, or the {output: inputs}, of each shape in `options` into its flags."""
    for option in SHAPE_OPTIONS:
        keys = options.get(option)
        if isinstance(keys, Mapping):
            flags = np.zeros((outputs, inputs), bool)
            for output, own in keys.items():
                row = position_of(f"{option}, as an output,", output, output_names, outputs)
                flags[row, _shaped_inputs(option, own, input_names, inputs)] = True
        else:
            flags = np.zeros((1, inputs), bool)
            flags[0, _shaped_inputs(option, keys, input_names, inputs)] = True
        options[option] = flags.ravel().tolist() if flags.any() else None


def logarithm_flags(option: str, value: object, names: Names) -> object:
    """Turns column names into a flag for each column. Anything else is left for the library."""
    chosen = [value] if isinstance(value, str) else value
    if not (isinstance(chosen, list | tuple) and all(isinstance(name, str) for name in chosen)):
        return value
    if unknown := [name for name in chosen if name not in (names or ())]:
        raise ValueError(f"{option} names {unknown}, but the columns are {names or 'not named'}")
    return [name in chosen for name in names] if names else None
