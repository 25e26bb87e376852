"""Whether a model has error bars and a support, for the plots and commands that use them if so."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

_USUAL_LEVEL = 0.9


class Uncertainty(NamedTuple):
    max_level: float  # that `interval` takes: 0 without error bars, and 1 for an approximation
    has_support: bool

    @classmethod
    def of(cls, description: Mapping[str, Any]) -> "Uncertainty":
        return cls(description.get("error_bars", {}).get("max_level", 0), "support" in description)

    @property
    def is_measured(self) -> bool:
        """Whether the interval is an approximation's measured error, and the support its domain."""
        return self.max_level == 1

    @property
    def level(self) -> float:
        """The level to show unless another is asked for, in whole percent. 0 if there is none."""
        return min(_USUAL_LEVEL, math.floor(100 * self.max_level) / 100)

    def interval_name(self, level: float) -> str:
        return "measured error" if self.is_measured else f"{100 * level:.10g}% interval"
