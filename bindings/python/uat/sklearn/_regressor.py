"""The default fit as a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, ClassVar, Literal, overload

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from uat._convert.arrays import Array, as_cells
from uat._convert.columns import Key, Keys
from uat._convert.frames import is_frame
from uat._fitting.columns import ShapeKeys
from uat._fitting.fit import fit
from uat._model.network import Network
from uat._model.report import Report

_COLUMNS = ["array-like", "boolean", str, Integral, None]
_MOST_THREADS = 256  # UAT_MAX_THREADS


class Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """`uat.fit`, which scales the columns and chooses the network, as an estimator.

    effort: trades time for accuracy.
    max_parameters: the most parameters that the model may have.
    form: "plain" gives one network, and "any" whatever structure is best.
    categories: the inputs that hold labels, by name or index. A frame's text columns always do.
    missing: the inputs in which NaN or None means "not known", or True for all.
    periodic: {column: period} for the inputs in which the model must repeat.
    increasing, decreasing, convex: the inputs in which the model is guaranteed to have that shape,
        or {output: inputs}.
    random_state: the fit's seed, or a RandomState to draw it from, or None for NumPy's own.
    n_jobs: the most threads, with -1 for one on each CPU. None leaves it to `uat.set_num_threads`.

    After `fit`, `network_` is the `uat.Network` and `report_` is its report.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "effort": [Interval(Real, 0, None, closed="neither")],
        "max_parameters": [Interval(Integral, 1, None, closed="left"), None],
        "form": [StrOptions({"plain", "any"})],
        "categories": [*_COLUMNS, Mapping],
        "missing": _COLUMNS,
        "periodic": [Mapping, "array-like", None],
        "increasing": [*_COLUMNS, Mapping],
        "decreasing": [*_COLUMNS, Mapping],
        "convex": [*_COLUMNS, Mapping],
        "random_state": ["random_state"],
        "n_jobs": [Integral, None],
    }

    def __init__(
        self,
        *,
        effort: float = 1.0,
        max_parameters: int | None = None,
        form: str = "plain",
        categories: Keys | Mapping[Key, Any] | None = None,
        missing: Keys | None = None,
        periodic: Mapping[Key, float] | None = None,
        increasing: ShapeKeys | None = None,
        decreasing: ShapeKeys | None = None,
        convex: ShapeKeys | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.effort = effort
        self.max_parameters = max_parameters
        self.form = form
        self.categories = categories
        self.missing = missing
        self.periodic = periodic
        self.increasing = increasing
        self.decreasing = decreasing
        self.convex = convex
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Regressor:
        """Fits y[rows] or y[rows, outputs]. Each of the `groups` is held out whole."""
        self._validate_params()
        validate_data(self, y=y, skip_check_array=True)  # refuses None
        x = self._checked(X, self.categories is not None, reset=True)
        targets = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y", estimator=self)
        check_consistent_length(x, targets)
        if sample_weight is not None:
            sample_weight = _check_sample_weight(sample_weight, targets, ensure_non_negative=True)
        threads = self._threads()
        self.network_: Network = fit(
            x,
            y if is_frame(y) else targets,  # for its names
            weights=sample_weight,
            groups=groups,
            categories=self.categories,
            missing=self.missing,
            periodic=self.periodic,
            increasing=self.increasing,
            decreasing=self.decreasing,
            convex=self.convex,
            effort=self.effort,
            max_parameters=self.max_parameters,
            form=None if self.form == "plain" else self.form,
            seed=self._seed(),
            threads=threads,
            progress=False,
        )
        self.network_.configure(threads=threads)
        self._row_shape = targets.shape[1:]
        return self

    @overload
    def predict(self, X: Any, return_std: Literal[False] = False) -> Array: ...

    @overload
    def predict(self, X: Any, return_std: Literal[True]) -> tuple[Array, Array]: ...

    def predict(self, X: Any, return_std: bool = False) -> Array | tuple[Array, Array]:
        """Gives (rows,) if y was a vector, and else (rows, outputs), in double precision.

        With `return_std` it gives `mean, std`, where `std` is that of the error, noise included.
        """
        check_is_fitted(self)
        network = self.network_
        x = self._checked(X, bool(network.categories), reset=False)
        rows = network._as_table("X", x).astype(np.float64, copy=False)
        _require_known(rows, network)
        network, shape = network._by_index(), (len(rows), *self._row_shape)
        mean = network(rows).reshape(shape)
        return (mean, network.std(rows).reshape(shape)) if return_std else mean

    @property
    def report_(self) -> Report | None:
        """The report of `network_`, with the held-out error and any warnings."""
        check_is_fitted(self)
        return self.network_.report

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.missing is not None and self.missing is not False
        tags.target_tags.multi_output = True
        return tags

    def _checked(self, X: Any, has_labels: bool, reset: bool) -> Any:
        """A frame stays one, since uat reads each of its columns by its own type."""
        if is_frame(X) and len(getattr(X, "shape", ())) == 2:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return validate_data(
            self,
            as_cells(X) if has_labels and isinstance(X, list | tuple) else X,
            reset=reset,
            dtype=None if has_labels else (np.float64, np.float32),
            ensure_all_finite=False,  # the rule is for each column
        )

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _threads(self) -> int | None:
        if self.n_jobs is None:
            return None
        return int(min(effective_n_jobs(self.n_jobs), _MOST_THREADS))


def _require_known(rows: Array, network: Network) -> None:
    """A network gives NaN for such a row, but an estimator is expected to refuse it."""
    keys = network.input_names or range(network.input_count)
    takes_gaps = np.array([key in network.missing for key in keys])
    is_bad = np.isinf(rows) | (np.isnan(rows) & ~takes_gaps)
    if is_bad.any():
        row, column = np.unravel_index(is_bad.argmax(), rows.shape)
        raise ValueError(
            f"column {keys[column]!r} of X has "
            + ("infinity" if np.isinf(rows[row, column]) else "NaN")
            + f" at row {row} (counting from 0); it must be finite, or a gap in one of `missing`"
        )
