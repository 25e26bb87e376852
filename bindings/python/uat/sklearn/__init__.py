"""Estimators for scikit-learn, computed by uat. See docs/from-sklearn.md."""

# ruff: noqa: E402
from uat._optional import require
from uat._pickles import publish

require("sklearn", "sklearn")

from uat.sklearn._mlp import MLPRegressor
from uat.sklearn._regressor import Regressor
from uat.sklearn._steps import Stepper as Stepper

__all__ = ["MLPRegressor", "Regressor"]

# A fitted estimator holds its Stepper, for `partial_fit` to go on with.
publish(__name__, [*__all__, "Stepper"], former_modules=["uat._sklearn_steps"])
