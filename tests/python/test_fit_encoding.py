"""What a fit makes of many labels, rare ones, slopes along angles, and arcs."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import uat
from fit_measures import rmse, warns
from model_files import read

SMALL = {"optimizer": "lm", "hidden": [8], "iterations": 40}
BRIEF = {"optimizer": "lm", "hidden": [2], "iterations": 1}


def test_hundreds_of_labels_change_levels_and_slopes(rng):
    level, slope = rng.normal(size=(2, 200))

    def table(labels):
        u = rng.uniform(-1, 1, len(labels))
        return np.c_[labels, u], level[labels] + slope[labels] * u + u**2

    x, y = table(np.arange(2000) % 200)
    net = uat.fit(x, y + rng.normal(0, 0.1, len(y)), categories=[0], **SMALL)
    assert rmse(net, *table(rng.integers(0, 200, 1000))) < 0.12
    assert net.report.parameter_count < 100


def test_labels_that_say_nothing_do_not_flatter_the_held_out_error(rng):
    x, y = np.c_[np.arange(300) % 100, rng.normal(size=300)], rng.normal(size=300)
    net = uat.fit(x, y, categories=[0], hidden=[3], effort=0.05)
    assert net.report.held_out_rmse > 0.9
    assert rmse(net, x, 0) < 0.35


def test_rare_labels_cost_the_others_no_digits(rng):
    x = np.c_[np.arange(150) % 3, rng.uniform(-1, 1, 150)]
    x[:3, 0] = 7, 8, 9
    net = uat.fit(x, x[:, 0] ** 2 * 0.1 + np.sin(x[:, 1]), categories=[0], effort=0.2)
    assert rmse(net, [[2, 0.123]], 0.4 + np.sin(0.123)) < 1e-3
    assert warns(net, '"7", "8", "9"')


def test_a_fold_is_tested_on_labels_that_it_lacks(rng):
    x = np.c_[np.arange(60) % 2, rng.uniform(-1, 1, 60)]
    x[0, 0] = 5
    net = uat.fit(x, x.sum(axis=1), categories=[0], folds=3, **SMALL)
    assert net.report.cross_validation_rows == 60
    assert 3 < net.report.cross_validation_max_error < 6


def test_slopes_along_an_angle_and_beside_gaps_are_fitted(rng):
    def truth(x):
        turn, size = np.radians(x[:, 1]), np.nan_to_num(x[:, 2], nan=3)
        slopes = np.c_[0 * turn, -np.radians(2) * np.sin(2 * turn), 2 * size]
        return x[:, 0] + np.cos(2 * turn) + size**2, slopes

    x = np.c_[np.arange(424) % 2, rng.uniform(0, 360, 424), rng.uniform(1, 2, 424)]
    x[::6, 2] = np.nan
    y, slopes = (array[:24].copy() for array in truth(x))
    slopes[:, 0], slopes[::6, 2] = 1e6, np.nan  # both mean nothing
    y[1], slopes[2, 1] = np.nan, np.nan
    kinds = {"categories": [0], "periodic": {1: 360}, "missing": [2], "missing_targets": True}
    options = {**kinds, **SMALL, "iterations": 150}
    known = x[24:][x[24:, 2] > 0]
    errors = [
        rmse(uat.fit(x[:24], y, jacobians=given, **options), known, truth(known)[0])
        for given in (slopes, None)
    ]
    assert errors[0] < min(0.05, errors[1] / 5)


def test_a_gap_in_a_logarithmic_input_is_filled_with_the_geometric_mean():
    x = np.array([1, 100, 1, 100, np.nan, np.nan])
    net = uat.fit(x, [0, 1, 0, 1, 5, 5], missing=True, log_inputs=True, **SMALL)
    assert_allclose(net([[np.nan], [100]])[:, 0], [5, 1], atol=1e-3)
    assert json.loads(read(net.to_bytes())[0]["encoding"])[0]["fill"] == pytest.approx(10)


@pytest.mark.parametrize(
    ("angles", "arc"),
    [
        (np.arange(0, 360, 15), (0, 360)),
        (np.arange(-180, 180, 15), (-180, 180)),
        (np.arange(400, 500, 10), (400, 490)),
        (np.r_[0:11, 170:181], (0, 180)),
        (np.r_[340:360:5, 0:30:5], (-20, 25)),
    ],
)
def test_an_angles_domain_is_the_arc_that_the_rows_cover(angles, arc):
    net = uat.fit(angles, np.cos(np.radians(angles)), periodic={0: 360}, **BRIEF)
    assert_allclose(np.ravel(net.domain), arc)
    assert net.in_domain(angles[:, np.newaxis] + 720).all()


def test_a_gap_that_no_row_had_is_a_typical_angle(rng):
    x = rng.uniform(1, 2, (60, 2))
    net = uat.fit(x, x.sum(axis=1), missing=[0], periodic={0: 360}, **SMALL)
    assert net([np.nan, 1.5])[0] == pytest.approx(3, abs=0.2)
    assert warns(net, "No row has a gap")


def test_an_output_that_is_never_known_is_refused(rng):
    y = np.c_[rng.normal(size=20), np.full(20, np.nan)]
    with pytest.raises(ValueError, match=r"column 1 of targets.*no known value"):
        uat.fit(rng.normal(size=20), y, missing_targets=True, **BRIEF)
