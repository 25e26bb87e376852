"""Turns keyword arguments into a uat_options, going by the library's own table of options."""

import ctypes
import functools
import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from uat._binding.library import lib, read_text
from uat._convert.arrays import as_integers, pointer
from uat._convert.scalars import as_flag, as_integer, as_number, as_text


class OptionsHandle(ctypes.c_void_p):
    """Owns a uat_options."""

    def __del__(self, destroy: Callable[[object], None] = lib.uat_options_destroy) -> None:
        destroy(self)


@functools.cache
def option_table() -> dict[str, dict[str, Any]]:
    """The entries of uat_options_describe, by name."""
    return {entry["name"]: entry for entry in json.loads(read_text(lib.uat_options_describe))}


def as_options(values: Mapping[str, object]) -> OptionsHandle:
    """A value of None leaves that option at its default."""
    options = OptionsHandle()
    lib.uat_options_create(options)
    table = option_table()
    for name, value in values.items():
        if name in ("input_names", "output_names"):
            raise ValueError(
                f'"{name}" is not an option; assign net.{name} once you have the model'
            )
        if name not in table:
            # The library refuses this, and suggests the nearest name.
            lib.uat_options_set_int(options, as_text("an option's name", name), 0)
        elif value is not None:
            _set(options, name, table[name]["type"], value)
    return options


def _set(options: OptionsHandle, name: str, kind: str, value: object) -> None:
    key = name.encode()
    match kind:
        case "flag":
            lib.uat_options_set_int(options, key, as_flag(name, value))
        case "int":
            lib.uat_options_set_int(options, key, as_integer(name, value))
        case "double":
            lib.uat_options_set_double(options, key, as_number(name, value))
        case "string":
            words = [as_text(name, word) for word in _listed(value)]
            lib.uat_options_set_string(options, key, b",".join(words))
        case "flags":
            flags = np.array([as_flag(name, flag) for flag in _listed(value)], np.int64)
            lib.uat_options_set_ints(options, key, pointer(flags), flags.size)
        case "ints":
            integers = as_integers(name, _listed(value))
            lib.uat_options_set_ints(options, key, pointer(integers), integers.size)
        case "doubles" if isinstance(value, Mapping):
            raise TypeError(f"{name} must be a number or a list of numbers, not a dictionary")
        case "doubles":
            numbers = np.array([as_number(name, number) for number in _listed(value)], np.float64)
            lib.uat_options_set_doubles(options, key, pointer(numbers), numbers.size)
        case _:
            raise TypeError(f"option {name} has type {kind}, which needs a later uat package")


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | bytes) or not np.iterable(value) else list(value)
