"""The level of --interval, and how many of a table's targets their intervals hold."""

from collections.abc import Sequence

import numpy as np

from uat import Network
from uat._cli import messages
from uat._convert.arrays import Array
from uat._model.report_summary import Field, output_fields


def require_level(net: Network, level: float) -> None:
    """Refuses, before any row is read, what `interval` would."""
    try:
        net.interval(np.empty((0, net.input_count)), level)
    except ValueError as error:
        if 0 < level < 1 and not net._uncertainty().max_level:
            raise  # the model is at fault, and not the flag
        raise messages.UsageError(f"--interval: {messages.explained(error)}") from None


class Coverage:
    """Running counts of each output's targets, and of those that lie in their intervals."""

    def __init__(self, net: Network, level: float | None) -> None:
        if level is not None:
            require_level(net, level)
        self._net, self._uncertainty = net, net._uncertainty()
        self._level = level or self._uncertainty.level
        self._known, self._held = np.zeros((2, net.output_count), np.int64)

    def add(self, x: Array, y: Array) -> None:
        if self._level:
            low, high = self._net.interval(x, self._level)
            self._known += (~np.isnan(y)).sum(axis=0)
            self._held += ((low <= y) & (y <= high)).sum(axis=0)

    def fields(self, names: Sequence[str]) -> list[Field]:
        if not self._level:
            return []
        interval = self._uncertainty.interval_name(self._level)

        def text(held: int, known: int) -> str:
            return f"the {interval} holds {held / known:.1%} of the targets ({held:,} of {known:,})"

        return output_fields(
            "Coverage",
            names,
            (1 - self._held / self._known).tolist(),
            lambda output: text(self._held[output], self._known[output]),
            text(self._held.sum(), self._known.sum()),
        )
