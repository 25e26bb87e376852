"""MLPRegressor's loop of epochs for adam and sgd, with scikit-learn's rules for stopping.

These functions read the estimator's arguments, and keep its attributes up to date.
"""

from __future__ import annotations

import copy
import math
import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.utils import gen_batches

from uat._convert.arrays import Array
from uat._model.network import Network
from uat.sklearn._objective import Objective, Rows, evaluate
from uat.sklearn._steps import Stepper

_AUTO_BATCH_ROWS = 200
_MOST_BLUNTING = 0.05  # the share of the weights' effect that batches may lose without a warning


def run_epochs(
    mlp: Any, network: Network, objective: Objective, rows: Rows, random: Any, incremental: bool
) -> Network:
    stepper = getattr(mlp, "_stepper", None)
    if not incremental or stepper is None or stepper.solver != mlp.solver:
        stepper = mlp._stepper = Stepper(mlp, network.parameters.size)
    rows, validation = _split(mlp, rows, random) if mlp.early_stopping else (rows, None)
    count = len(rows.y)
    slices = list(gen_batches(count, _batch_rows(mlp, count)))
    _warn_if_batches_blunt(rows.weights, slices[0].stop)
    order = np.arange(count)
    # If no epoch beats an earlier fit's score, scikit-learn ends with the last epoch's weights.
    best = copy.copy(network) if mlp.best_validation_score_ is None else network
    mlp.n_iter_ = 0
    try:
        for _ in range(mlp.max_iter):
            if mlp.shuffle:
                order = order[random.permutation(count)]
            batches = (rows.take(order[part]) for part in slices)
            _record_epoch(mlp, stepper.epoch(network, objective, batches) / count, count)
            if validation is None:
                _judge_loss(mlp)
            elif _judge_score(mlp, network, validation):
                best = copy.copy(network)
            stepper.end_epoch(mlp.t_)
            if _has_converged(mlp, stepper) or incremental:
                break
        else:
            warnings.warn(
                f"Stochastic Optimizer: Maximum iterations ({mlp.max_iter}) reached and the "
                "optimization hasn't converged yet.",
                ConvergenceWarning,
                stacklevel=4,
            )
    except KeyboardInterrupt:
        warnings.warn("Training interrupted by user.", stacklevel=4)
    return network if validation is None else best


def _split(mlp: Any, rows: Rows, random: Any) -> tuple[Rows, Rows]:
    training, validation = train_test_split(
        np.arange(len(rows.y)), test_size=mlp.validation_fraction, random_state=random
    )
    if len(validation) < 2:
        raise ValueError(
            "The validation set is too small. Raise validation_fraction, or give more rows."
        )
    return rows.take(training), rows.take(validation)


def _batch_rows(mlp: Any, count: int) -> int:
    if isinstance(mlp.batch_size, str):
        return _AUTO_BATCH_ROWS
    if mlp.batch_size > count:
        warnings.warn(f"`batch_size` is clipped to the {count} rows", stacklevel=5)
    return int(mlp.batch_size)


def _record_epoch(mlp: Any, loss: float, count: int) -> None:
    mlp.n_iter_ += 1
    mlp.t_ += count
    mlp.loss_ = loss
    mlp.loss_curve_.append(loss)
    _say(mlp, f"Iteration {mlp.n_iter_}, loss = {loss:.8f}")


def _judge_loss(mlp: Any) -> None:
    best = math.inf if mlp.best_loss_ is None else mlp.best_loss_
    mlp._stale_epochs = mlp._stale_epochs + 1 if mlp.loss_ > best - mlp.tol else 0
    mlp.best_loss_ = min(best, mlp.loss_)


def _judge_score(mlp: Any, network: Network, rows: Rows) -> bool:
    """Scores the validation rows, and tells whether that is the best score yet."""
    y = evaluate(network, rows.x)
    finite = np.isfinite(y).all()
    score = r2_score(rows.y, y, sample_weight=rows.weights) if finite else math.nan
    mlp.validation_scores_ = [*(mlp.validation_scores_ or ()), score]
    _say(mlp, f"Validation score: {score:f}")
    best = -math.inf if mlp.best_validation_score_ is None else mlp.best_validation_score_
    mlp._stale_epochs = mlp._stale_epochs + 1 if score < best + mlp.tol else 0
    mlp.best_validation_score_ = max(best, score)
    return bool(score > best)


def _has_converged(mlp: Any, stepper: Stepper) -> bool:
    if mlp._stale_epochs <= mlp.n_iter_no_change:
        return False
    measure = "Validation score" if mlp.early_stopping else "Training loss"
    slowed = stepper.slow_down()
    _say(
        mlp,
        f"{measure} did not improve more than tol={mlp.tol:f} for {mlp.n_iter_no_change} "
        "consecutive epochs. "
        + (f"Setting learning rate to {stepper.rate:f}" if slowed else "Stopping."),
    )
    if slowed:
        mlp._stale_epochs = 0
    return not slowed


def _say(mlp: Any, line: str) -> None:
    if mlp.verbose:
        print(line)


def _warn_if_batches_blunt(weights: Array | None, batch_rows: int) -> None:
    """scikit-learn divides a batch by its own weight, so a row only competes with its batch.

    That ratio's bias is about the weights' squared coefficient of variation over the batch's rows.
    """
    if weights is None or batch_rows >= len(weights) or not weights.any():
        return
    if np.var(weights / weights.mean()) > _MOST_BLUNTING * batch_rows:
        warnings.warn(
            f"As in scikit-learn, each batch is divided by its own weight, so with batch_size="
            f"{batch_rows} this sample_weight loses some or all of its effect. Use larger batches, "
            'or the solver "lbfgs", "lm" or "auto".',
            stacklevel=5,
        )
