"""scikit-learn's MLPRegressor, computed by uat."""

from __future__ import annotations

import copy
import inspect
import itertools
import math
import warnings
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from sklearn import neural_network
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state, column_or_1d
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from uat._convert.arrays import Array
from uat._fitting.fit import fit
from uat._model.network import Network
from uat.sklearn._epochs import run_epochs
from uat.sklearn._objective import Objective, Rows, dense, evaluate, squared_weights
from uat.sklearn._steps import Stepper

_RULES = neural_network.MLPRegressor._parameter_constraints
_STOCHASTIC = ("adam", "sgd")
_ONLY_STOCHASTIC = (
    *("batch_size", "shuffle", "early_stopping", "validation_fraction", "n_iter_no_change"),
    *("learning_rate", "learning_rate_init", "power_t", "momentum", "nesterovs_momentum"),
    *("beta_1", "beta_2", "epsilon"),
)
_LBFGS_LOSS_TOLERANCE = 1e7 * math.ulp(1.0)  # SciPy's, which scikit-learn leaves as it is


class MLPRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A multi-layer perceptron with the arguments and attributes of scikit-learn's.

    There are two more solvers. "lm" is Levenberg-Marquardt, on the objective of "lbfgs". "auto" is
    `uat.fit`, which scales the columns and chooses the optimiser. With it, `hidden_layer_sizes` and
    `activation` may be None for uat to choose, and `loss`, `alpha`, `max_iter`, `max_fun` and `tol`
    are uat's to choose while they have their defaults.

    `network_` is the fitted `uat.Network`.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **_RULES,
        "solver": [StrOptions({"adam", "sgd", "lbfgs", "lm", "auto"})],
        "hidden_layer_sizes": [*_RULES["hidden_layer_sizes"], None],
        "activation": [*_RULES["activation"], None],
    }

    def __init__(
        self,
        loss: str = "squared_error",
        hidden_layer_sizes: Any = (100,),
        activation: str | None = "relu",
        *,
        solver: str = "adam",
        alpha: float = 1e-4,
        batch_size: int | str = "auto",
        learning_rate: str = "constant",
        learning_rate_init: float = 1e-3,
        power_t: float = 0.5,
        max_iter: int = 200,
        shuffle: bool = True,
        random_state: Any = None,
        tol: float = 1e-4,
        verbose: bool | int = False,
        warm_start: bool = False,
        momentum: float = 0.9,
        nesterovs_momentum: bool = True,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-8,
        n_iter_no_change: float = 10,
        max_fun: int = 15000,
    ) -> None:
        self.loss = loss
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.solver = solver
        self.alpha = alpha
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.learning_rate_init = learning_rate_init
        self.power_t = power_t
        self.max_iter = max_iter
        self.shuffle = shuffle
        self.random_state = random_state
        self.tol = tol
        self.verbose = verbose
        self.warm_start = warm_start
        self.momentum = momentum
        self.nesterovs_momentum = nesterovs_momentum
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.beta_1 = beta_1
        self.beta_2 = beta_2
        self.epsilon = epsilon
        self.n_iter_no_change = n_iter_no_change
        self.max_fun = max_fun

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> MLPRegressor:
        """Fits from a random start, or with `warm_start` from the present weights."""
        return self._fit(X, y, sample_weight, incremental=False)

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> MLPRegressor:
        """Goes on from the present weights: for one epoch with adam or sgd, and else to the end."""
        return self._fit(X, y, sample_weight, incremental=True)

    def predict(self, X: Any) -> Array:
        """Gives (rows,) for one output, and else (rows, outputs)."""
        network = self.network_
        x = validate_data(self, X, accept_sparse="csr", reset=False)
        single = x.dtype == np.asarray(self.coefs_[0]).dtype == np.float32
        y = evaluate(network, x.astype(np.float32 if single else np.float64, copy=False))
        return y.ravel() if y.shape[1] == 1 else y

    @property
    def network_(self) -> Network:
        """A copy of the fitted network, with any changes made to `coefs_` and `intercepts_`."""
        check_is_fitted(self, "coefs_")
        network = copy.copy(self._network) if self._is_unedited() else self._unscaled()
        if hasattr(self, "feature_names_in_") and all(self.feature_names_in_):
            network.input_names = self.feature_names_in_
        return network

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    # Setting up

    def _fit(self, X: Any, y: Any, sample_weight: Any, incremental: bool) -> MLPRegressor:
        self._check_arguments(incremental)
        anew = not hasattr(self, "coefs_") or not (self.warm_start or incremental)
        rows = self._as_rows(X, y, sample_weight, anew)
        random = check_random_state(self.random_state)
        objective = Objective(self.loss == "poisson", rows.y.shape[1], self.alpha)
        if anew:
            self._forget()
        if self.solver == "auto":
            network = self._run_default_fit(
                None if anew else self.network_, objective, rows, random
            )
        else:
            network = self._random_start(rows, random) if anew else self._unscaled()
            if self.solver in _STOCHASTIC:
                network = run_epochs(self, network, objective, rows, random, incremental)
            else:
                network = self._run_full_batch(network, objective, rows)
        self._keep(network, np.float64 if self.solver in ("lm", "auto") else rows.x.dtype)
        return self

    def _check_arguments(self, incremental: bool) -> None:
        self._validate_params()
        if self.solver != "auto" and (self.hidden_layer_sizes is None or self.activation is None):
            raise ValueError("hidden_layer_sizes and activation may be None only for solver='auto'")
        if any(width <= 0 for width in self._hidden() or ()):
            raise ValueError(f"hidden_layer_sizes must be > 0, got {self._hidden()}.")
        if self.solver in ("lm", "auto"):
            for name in filter(self._is_set, _ONLY_STOCHASTIC):
                raise ValueError(f"{name} applies to adam or sgd, not to solver={self.solver!r}")
        if self.early_stopping and incremental and self.solver in _STOCHASTIC:
            raise ValueError("partial_fit does not support early_stopping=True")

    def _is_set(self, name: str) -> bool:
        default = inspect.signature(MLPRegressor.__init__).parameters[name].default
        return bool(getattr(self, name) != default)

    def _hidden(self) -> list[int] | None:
        sizes = self.hidden_layer_sizes
        return None if sizes is None else list(sizes) if np.iterable(sizes) else [sizes]

    def _activation(self) -> str:
        if self.activation is None:
            return self._network.activations[0]
        return "sigmoid" if self.activation == "logistic" else self.activation

    def _as_rows(self, X: Any, y: Any, weights: Any, anew: bool) -> Rows:
        x, y = validate_data(
            self,
            X,
            y,
            accept_sparse="csr",
            multi_output=True,
            y_numeric=True,
            dtype=(np.float64, np.float32),
            reset=anew,
        )
        y = np.asarray(dense(y), np.float64)
        if y.shape[1:] == (1,):
            y = column_or_1d(y, warn=True)
        if self.loss == "poisson" and y.min() < 0:
            raise ValueError(f"y holds {y.min()}, but the Poisson loss needs counts of 0 or more")
        if weights is not None:
            weights = _check_sample_weight(weights, x, ensure_non_negative=True)
        return Rows(x, y.reshape(len(y), -1), weights)

    def _forget(self) -> None:
        self._stepper: Stepper | None = None
        self._stale_epochs = 0
        self.t_ = 0
        self.loss_curve_: list[float] = []
        self.best_loss_: float | None = None
        self.validation_scores_: list[float] | None = None
        self.best_validation_score_: float | None = None
        self.out_activation_ = "exp" if self.loss == "poisson" else "identity"

    def _random_start(self, rows: Rows, random: Any) -> Network:
        """Glorot and Bengio's start, drawn in scikit-learn's order."""
        spread = 2 if self.activation == "logistic" else 6
        widths = [rows.x.shape[1], *(self._hidden() or ()), rows.y.shape[1]]
        layers = []
        for shape in itertools.pairwise(widths):
            bound = math.sqrt(spread / sum(shape))
            weights = random.uniform(-bound, bound, shape)
            layers.append((weights, random.uniform(-bound, bound, shape[1])))
        return self._from_layers(layers)

    def _unscaled(self) -> Network:
        return self._from_layers(list(zip(self.coefs_, self.intercepts_, strict=True)))

    def _from_layers(self, layers: list[tuple[Array, Array]]) -> Network:
        network = Network.from_layers(layers, self._activation())
        network.output_scaling = 0, 1, self.out_activation_ == "exp"
        return network

    def _keep(self, network: Network, dtype: Any) -> None:
        layers = network.layers
        self.coefs_ = [weights.astype(dtype) for weights, _ in layers]
        self.intercepts_ = [np.array(bias, dtype) for _, bias in layers]
        self.n_layers_, self.n_outputs_ = len(network.widths), network.widths[-1]
        self._network = self._unscaled() if dtype == np.float32 else network

    def _is_unedited(self) -> bool:
        """Whether the attributes still describe the network that was fitted, with its report."""
        if not hasattr(self, "_network"):
            return False
        weights, biases = zip(*self._network.layers, strict=True)
        fitted, now = [*weights, *biases], [*self.coefs_, *self.intercepts_]
        return (
            set(self._network.activations[:-1]) <= {self._activation()}
            and len(fitted) == len(now)
            and all(map(np.array_equal, fitted, now))
        )

    # Solvers that see all rows at once. The others are in _epochs.py.

    def _run_default_fit(
        self, start: Network | None, objective: Objective, rows: Rows, random: Any
    ) -> Network:
        options: dict[str, Any] = {
            option: value
            for name, option, value in (
                ("alpha", "penalty", objective.penalty(rows)),
                ("max_iter", "iterations", self.max_iter),
                ("max_fun", "max_evaluations", self.max_fun),
                ("tol", "gradient_tolerance", self.tol / objective.factor),
            )
            if self._is_set(name)
        }
        if start is None:
            options.update(hidden=self._hidden(), activation=self.activation and self._activation())
        given = isinstance(self.random_state, Integral)
        options["seed"] = self.random_state if given else random.randint(2**31)
        return self._solve(start, objective, rows, options)

    def _run_full_batch(self, start: Network, objective: Objective, rows: Rows) -> Network:
        options = {
            "optimizer": self.solver,
            "penalty": objective.penalty(rows),
            "iterations": self.max_iter,
            "max_evaluations": self.max_fun,
            "gradient_tolerance": self.tol / objective.factor,
        }
        if self.solver == "lbfgs":
            options["loss_tolerance"] = _LBFGS_LOSS_TOLERANCE
        network = self._solve(start, objective, rows, options)
        self.loss_ += objective.factor * objective.penalty(rows) * squared_weights(network)
        return network

    def _solve(
        self, start: Network | None, objective: Objective, rows: Rows, options: dict[str, Any]
    ) -> Network:
        network = fit(
            dense(rows.x),
            rows.y,
            weights=rows.weights,
            start=start,
            loss=objective.loss if self._is_set("loss") else None,
            progress=bool(self.verbose),
            **options,
        )
        report = network.report
        assert report is not None
        unit = objective.shown_factor * np.mean(network.output_scaling.scale**2)
        self.loss_curve_ += [float(unit * loss) for loss in report.history_loss[1:]]
        self.loss_: float = float(unit * report.history_loss[-1])
        self.n_iter_: int = report.iterations
        self._stepper = None
        if self.verbose:
            print(report)
        limit = {"iteration_limit": "max_iter", "evaluation_limit": "max_fun"}
        if name := limit.get(report.stop_reason):
            warnings.warn(
                f"{self.solver} failed to converge after {self.n_iter_} iteration(s). "
                f"Increase {name} ({getattr(self, name)}), or scale the data.",
                ConvergenceWarning,
                stacklevel=5,
            )
        return network
