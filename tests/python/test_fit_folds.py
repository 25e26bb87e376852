"""The option `folds`, which cross-validates a whole fit."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat

RNG = np.random.default_rng(0)
X = RNG.random((14, 2))
Y = np.c_[X @ [2, -1], 100 * X[:, 0]] + RNG.normal(0, [0.1, 5], (14, 2))
# This is least squares, whose errors on rows that are left out can be had without uat.
LINEAR = {"optimizer": "lm", "hidden": [2], "activation": "identity", "iterations": 100}


def left_out_errors(x, y, weights, parts):
    design, roots = np.c_[x, np.ones(len(x))], np.sqrt(weights)[:, None]
    errors = np.empty_like(y)
    for part in np.unique(parts):
        kept = parts != part
        solution = np.linalg.lstsq((roots * design)[kept], (roots * y)[kept])[0]
        errors[~kept] = abs(design @ solution - y)[~kept]
    return errors


def assert_reported(report, errors, weights):
    squares, sizes = (np.average(e, axis=0, weights=weights) for e in (errors**2, errors))
    expected = {
        "rows": len(errors),
        "rmse": np.sqrt(squares.mean()),
        "rmse_by_output": np.sqrt(squares),
        "mae": sizes.mean(),
        "mae_by_output": sizes,
        "max_error": errors.max(),
        "max_error_by_output": errors.max(axis=0),
    }
    for name, value in expected.items():
        assert_allclose(report[f"cross_validation_{name}"], value, rtol=1e-5, err_msg=name)


@pytest.mark.parametrize("weights", [np.ones(14), RNG.uniform(0.2, 3, 14)], ids=["equal", "varied"])
def test_leaving_one_out(weights):
    report = uat.fit(X, Y, weights=weights, folds=14, **LINEAR).report
    assert report.folds == 14
    assert_reported(report, left_out_errors(X, Y, weights, np.arange(14)), weights)


def test_rows_with_equal_inputs_are_left_out_together():
    x, y, ones = np.r_[X, X], np.r_[Y, Y + RNG.normal(0, 0.01, Y.shape)], np.ones(28)
    report = uat.fit(x, y, folds=14, **LINEAR).report
    assert_reported(report, left_out_errors(x, y, ones, np.arange(28) % 14), ones)
    with pytest.raises(ValueError, match="from 2 to the 14 distinct rows"):
        uat.fit(x, y, folds=15, **LINEAR)


def test_rows_of_no_weight_are_in_no_fold():
    x, y, weights = np.r_[X, [[9, 9]]], np.r_[Y, [[1e9, 1e9]]], np.r_[np.ones(14), 0]
    report = uat.fit(x, y, weights=weights, folds=14, **LINEAR).report
    assert_reported(report, left_out_errors(X, Y, weights[:14], np.arange(14)), weights[:14])


def test_two_folds_are_an_even_split():
    x, y, ones = X[:8], Y[:8], np.ones(8)
    reported = uat.fit(x, y, folds=2, **LINEAR).report.cross_validation_rmse
    splits = [bits >> np.arange(8) & 1 for bits in range(128) if bits.bit_count() == 4]
    by_hand = [np.sqrt(np.mean(left_out_errors(x, y, ones, split) ** 2)) for split in splits]
    assert np.isclose(by_hand, reported, rtol=1e-5).sum() == 1


def test_each_fold_is_a_whole_default_fit():
    x = np.repeat(np.linspace(0, 1, 4), 2)[:, None]
    y = np.sin(3 * x) + RNG.normal(0, 0.05, x.shape)
    errors = np.empty_like(y)
    for value in np.unique(x):
        out = x[:, 0] == value
        errors[out] = abs(uat.fit(x[~out], y[~out], effort=0.05)(x[out]) - y[out])
    assert_reported(uat.fit(x, y, folds=4, effort=0.05).report, errors, None)


def test_the_network_and_its_other_figures_are_those_without_folds():
    plain, folded = (uat.fit(X, Y, effort=0.02, **options) for options in ({}, {"folds": 2}))
    assert_array_equal(folded.parameters, plain.parameters)
    assert folded.report.held_out_rmse == plain.report.held_out_rmse
    assert "2-fold error" in str(folded.report)
    assert "cross_validation_rmse" not in plain.report


def test_cancelling_the_folds_keeps_the_finished_network():
    seen = []

    def watch(progress):
        seen.append(progress.fraction)
        return progress.stage == "validating"

    # There are so many folds that the callback is sure to be due in one.
    x, options = RNG.random((2000, 2)), {**LINEAR, "iterations": 3}
    net = uat.fit(x, x[:, 0], folds=2000, progress=watch, **options)
    assert_array_equal(net.parameters, uat.fit(x, x[:, 0], **options).parameters)
    assert net.report.stop_reason != "cancelled"
    assert "folds" not in net.report
    assert net.report.warnings == ["The cross-validation was cancelled after the fit was done."]
    assert seen == sorted(seen)


def test_cancelling_the_fit_skips_the_folds():
    report = uat.fit(X, Y, folds=3, progress=lambda _: True).report
    assert report.stop_reason == "cancelled"
    assert "cross_validation_rmse" not in report


def test_folds_that_run_out_of_time_are_mentioned():
    report = uat.fit(X, Y, folds=2, max_seconds=1e-9).report
    assert any("2 of the 2 folds reached max_seconds" in line for line in report.warnings)


# Without the many rows at 0, the inputs' mean square is too large for this learning rate.
FRAGILE_X = np.r_[np.zeros(98), 10, 11][:, None]
FRAGILE = {"optimizer": "sgd", "hidden": [], "standardize": False, "learning_rate": 0.1}


def test_a_fold_that_fails_does_not_lose_the_network():
    net = uat.fit(FRAGILE_X, 2 * FRAGILE_X, folds=3, **FRAGILE)
    assert_array_equal(net.parameters, uat.fit(FRAGILE_X, 2 * FRAGILE_X, **FRAGILE).parameters)
    (warning,) = net.report.warnings
    assert "cross-validation failed: sgd diverged" in warning
    assert "cross_validation_rmse" not in net.report


def test_nor_does_it_on_ranks():
    from thread_ranks import on_ranks  # skips the test without mpi4py

    def work(rank, comm):
        x = FRAGILE_X[rank::2]
        return uat.fit(x, 2 * x, folds=3, comm=comm, iterations=300, **FRAGILE)

    for net in on_ranks(2, work):
        assert "sgd diverged" in net.report.warnings[0]
        assert_allclose(net(5.0), 10, atol=1e-3)


def test_progress_shows_the_finished_network_during_the_folds():
    seen = []

    def watch(progress):
        if progress.stage == "validating":
            seen.append(progress.network().parameters.copy())
        return len(seen) == 3

    x = RNG.random((2000, 2))
    net = uat.fit(x, x[:, 0] ** 2, folds=2000, progress=watch, **{**LINEAR, "iterations": 3})
    assert_array_equal(seen, [net.parameters] * 3)


def test_ranks_agree_with_least_squares():
    from thread_ranks import on_ranks  # skips the test without mpi4py

    shards = [slice(0, 3), slice(0, 0), slice(3, None)]
    nets = on_ranks(
        3,
        lambda rank, comm: uat.fit(X[shards[rank]], Y[shards[rank]], folds=14, comm=comm, **LINEAR),
    )
    for net in nets:
        assert_reported(net.report, left_out_errors(X, Y, np.ones(14), np.arange(14)), None)
