"""Arguments that choose columns, each by its name or its index."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from uat._convert.scalars import as_integer

Key = int | str
Keys = bool | Key | Sequence[Key]
Names = Sequence[str] | None


def position_of(option: str, key: object, names: Names, count: int) -> int:
    if isinstance(key, str):
        if not names or key not in names:
            known = list(names) if names else "not named"
            raise ValueError(f"{option} names {key!r}, but the columns are {known}")
        return names.index(key)
    index = as_integer(f"a column of {option}", key)
    if not -count <= index < count:
        raise ValueError(f"{option} has column {index}, but there are {count}, counted from 0")
    return index % count


def positions_in_order(option: str, keys: Any, names: Names, count: int) -> list[int]:
    """From names and indices, from a bool for each column, or from one bool for all."""
    if keys is None or isinstance(keys, bool | np.bool_):
        return list(range(count) if keys else ())
    listed = as_list(keys)
    if not (listed and all(isinstance(key, bool | np.bool_) for key in listed)):
        return [position_of(option, key, names, count) for key in listed]
    if len(listed) != count:
        raise ValueError(f"{option} has {len(listed)} flags, but there are {count} columns")
    return [position for position, flag in enumerate(listed) if flag]


def as_list(keys: Any) -> list[Any]:
    """Flags with labels, as `frame.isna().any()` gives, stand for the labels that are flagged."""
    if hasattr(keys, "items") and all(isinstance(it, bool | np.bool_) for _, it in keys.items()):
        return [key for key, flag in keys.items() if flag]
    return [keys] if isinstance(keys, str) or not np.iterable(keys) else list(keys)
