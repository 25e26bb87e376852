"""`uat.sklearn.Regressor`, the default fit as an estimator."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import uat
from uat.sklearn import Regressor

EFFORT = 0.01
RNG = np.random.default_rng(0)
X = RNG.uniform(-1, 1, (90, 2))
Y = np.sin(2 * X[:, 0]) + X[:, 1] ** 2 + RNG.normal(0, 0.02, 90)
TWO = np.c_[Y, X[:, 0] - X[:, 1]]
MIXED = pd.DataFrame(
    {
        "metal": RNG.choice(["brass", "steel"], 90),
        "blades": RNG.choice([2, 3], 90),
        "load": np.where(np.arange(90) % 9, X[:, 0], np.nan),
        "heading": 180 * X[:, 1],
    }
)
WEAR = ((MIXED.metal == "steel") + MIXED.load.fillna(2) + np.cos(np.pi * X[:, 1])).rename("wear")
KINDS = {"categories": ["blades"], "missing": ["load"], "periodic": {"heading": 360}}


@pytest.fixture(scope="module")
def mixed():
    return Regressor(effort=EFFORT, **KINDS).fit(MIXED, WEAR)


def test_check_estimator():
    regressor = Regressor(effort=EFFORT, n_jobs=1)
    results = estimator_checks.check_estimator(regressor, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 50
    estimator_checks.check_dataframe_column_names_consistency("Regressor", regressor)


@pytest.mark.parametrize("y", [Y, Y[:, None], TWO], ids=["vector", "column", "two"])
def test_it_is_the_default_fit(y):
    weights, options = np.arange(90) % 3, {"effort": EFFORT, "max_parameters": 40}
    regressor = Regressor(random_state=7, n_jobs=-1, **options).fit(X, y, weights)
    net = uat.fit(X, y, weights=weights, seed=7, **options)
    assert_array_equal(regressor.predict(X), net(X).reshape(y.shape), strict=True)
    assert regressor.network_.parameters.size <= 40
    assert regressor.report_.held_out_rmse == net.report.held_out_rmse
    assert regressor.predict(X.astype(np.float32)).dtype == np.float64


def test_a_random_state_gives_the_seed():
    def seed(state):
        return Regressor(effort=EFFORT, random_state=state).fit(X[:9], Y[:9]).report_.seed

    state = np.random.RandomState(1)
    assert seed(state) == seed(np.random.RandomState(1)) != seed(state)


def test_a_grid_search_over_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), Regressor(effort=EFFORT))
    search = GridSearchCV(pipeline, {"regressor__max_parameters": [5, 60]}, cv=2).fit(X, Y)
    assert search.best_params_ == {"regressor__max_parameters": 60}
    assert search.best_score_ > 0.9


def test_a_search_routes_groups_to_the_fit():
    runs = np.arange(90) // 10
    with config_context(enable_metadata_routing=True):
        regressor = Regressor(effort=EFFORT).set_fit_request(groups=True)
        search = GridSearchCV(regressor, {"max_parameters": [20]}, cv=GroupKFold(2))
        report = search.fit(X, Y, groups=runs).best_estimator_.report_
    whole, split = (
        uat.fit(X, Y, groups=it, effort=EFFORT, max_parameters=20) for it in (runs, None)
    )
    assert report.held_out_rmse == whole.report.held_out_rmse != split.report.held_out_rmse


def test_a_frame_keeps_its_names_and_kinds(mixed):
    net = mixed.network_
    assert list(mixed.feature_names_in_) == list(net.input_names) == list(MIXED)
    assert net.output_names == ("wear",)
    assert net.categories == {"metal": ("brass", "steel"), "blades": ("2", "3")}
    assert (net.missing, net.periodic) == (("load",), {"heading": 360})
    assert mixed.score(MIXED, WEAR) > 0.95
    assert_array_equal(mixed.predict(pl.from_pandas(MIXED)), net(MIXED)[:, 0])


def test_pickles_and_clones_predict_alike(mixed):
    for twin in pickle.loads(pickle.dumps(mixed)), clone(mixed).fit(MIXED, WEAR):
        assert_array_equal(twin.predict(MIXED), mixed.predict(MIXED))
        assert twin.report_.held_out_rmse == mixed.report_.held_out_rmse


def test_lists_and_arrays_of_objects_go_by_position(mixed):
    rows = MIXED.to_numpy()
    kinds = {"categories": [0, 1], "missing": [2], "periodic": {3: 360}}
    regressor = Regressor(effort=EFFORT, **kinds).fit(rows.tolist(), list(WEAR))
    assert_array_equal(regressor.predict(rows), mixed.predict(MIXED))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"metal": "tin"}, "the label 'tin'"),
        ({"heading": np.nan}, "column 'heading' of X has NaN at row 0"),
        ({"load": np.inf}, "column 'load' of X has infinity at row 0"),
        ({"speed": 1}, "unseen at fit time:\n- speed"),
    ],
)
def test_predict_refuses_what_it_cannot_predict(mixed, change, message):
    with pytest.raises(ValueError, match=message):
        mixed.predict(MIXED.assign(**change))


def test_a_fit_that_fails_leaves_it_unfitted():
    regressor = Regressor()
    with pytest.raises(ValueError, match=r"pass missing=\['load'\]"):
        regressor.fit(MIXED, WEAR)
    with pytest.raises(NotFittedError):
        regressor.predict(MIXED)
    assert not hasattr(regressor, "report_")


@pytest.mark.parametrize(("name", "value"), [("effort", 0), ("form", "big"), ("n_jobs", 0)])
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        Regressor(**{name: value}).fit(X, Y)
