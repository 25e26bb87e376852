"""How scikit-learn's objective for MLPRegressor maps onto uat's.

With S the sum of the rows' weights, scikit-learn follows the gradient of
    (the weighted mean over rows of the sum over outputs of a loss) + alpha * sum(W^2) / (2 S),
where the loss is r^2 / 2 or half the Poisson deviance. uat's objective is that over `factor`.
"""

from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import gen_batches

from uat._convert.arrays import Array
from uat._model.network import Network

_DENSE_VALUES = 1 << 22  # of a sparse matrix, at a time


class Rows(NamedTuple):
    x: Any  # an array, or a sparse matrix in CSR form
    y: Array
    weights: Array | None

    def take(self, rows: Array | slice) -> "Rows":
        weights = None if self.weights is None else self.weights[rows]
        return Rows(self.x[rows], self.y[rows], weights)

    def total_weight(self) -> float:
        return len(self.y) if self.weights is None else float(self.weights.sum())


def dense(x: Any) -> Array:
    return x if isinstance(x, np.ndarray) else np.asarray(x.toarray(order="C"))


def evaluate(network: Network, x: Any) -> Array:
    if isinstance(x, np.ndarray):
        return network(x)
    pieces = gen_batches(x.shape[0], max(1, _DENSE_VALUES // x.shape[1]))
    return np.concatenate([network(dense(x[piece])) for piece in pieces])


class Objective(NamedTuple):
    poisson: bool
    outputs: int
    alpha: float

    @property
    def loss(self) -> str:
        return "poisson" if self.poisson else "mse"

    @property
    def factor(self) -> float:
        return self.outputs if self.poisson else self.outputs / 2

    @property
    def shown_factor(self) -> float:
        """The squared error that scikit-learn shows is a mean over outputs, unlike its gradient."""
        return self.outputs if self.poisson else 0.5

    def penalty(self, rows: Rows) -> float:
        return self.alpha / (2 * rows.total_weight() * self.factor)


def squared_weights(network: Network) -> float:
    return float(sum(np.square(weights).sum() for weights, _ in network.layers))
