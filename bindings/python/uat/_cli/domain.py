"""Counts the rows that lie outside a model's domain, and those without support."""

import numpy as np
from numpy.typing import NDArray

from uat import Network
from uat._cli.table import Table
from uat._convert.arrays import Array
from uat._convert.text import counted


class Outsiders:
    def __init__(self, net: Network) -> None:
        self.count = 0
        self.without_values = 0  # those of them that a model of pieces gives no prediction for
        self._net = net
        self._rows = self._first_line = 0

    def add(self, x: Array, lines: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Gives whether each row is inside."""
        is_inside = self._net.in_domain(x)
        if not self.count and not is_inside.all():
            self._first_line = lines[is_inside.argmin()]
        self.count += len(x) - int(is_inside.sum())
        if self._net._has_pieces:
            self.without_values += int((self._net.region(x[~is_inside]) < 0).sum())
        self._rows += len(x)
        return is_inside

    def tell(self, table: Table) -> None:
        if self.count:
            outcome = "predictions there are extrapolations"
            if self.without_values == self.count:
                outcome = "the model has no values there"
            elif self.without_values:
                outcome = f"it has no values at {self.without_values:,}, and extrapolates elsewhere"
            table.say(
                f"{self.count:,} of {self._rows:,} rows {'lies' if self.count == 1 else 'lie'} "
                f"outside the model's domain, first on line {self._first_line}; {outcome}"
            )


class Unsupported:
    """Counts nothing for an approximation, whose support is the domain that `Outsiders` covers."""

    def __init__(self, net: Network) -> None:
        uncertainty = net._uncertainty()
        self.is_counted = uncertainty.has_support and not uncertainty.is_measured
        self._net = net
        self._count = self._rows = self._first_line = 0

    def add(self, x: Array, lines: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Gives whether each row has support."""
        is_near = self._net.in_support(x) if self.is_counted else np.ones(len(x), bool)
        if not self._count and not is_near.all():
            self._first_line = lines[is_near.argmin()]
        self._count += len(x) - int(is_near.sum())
        self._rows += len(x)
        return is_near

    def __str__(self) -> str:
        verb = "has" if self._count == 1 else "have"
        where = f", first on line {self._first_line}" if self._count else ""
        return f"{self._count:,} of {counted(self._rows, 'row')} {verb} no support{where}"

    def tell(self, table: Table) -> None:
        if self._count:
            table.say(f"{self}; no fitted rows are near, so predictions there may be far off")
