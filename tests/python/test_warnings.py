"""`report.warnings`, and what a fit that is stopped early says of its error."""

import time

import numpy as np
import pytest

import uat

X = np.random.default_rng(0).random((120, 2))
Y = np.sin(3 * X[:, 0]) + X[:, 1] + np.random.default_rng(1).normal(0, 0.1, 120)


def the_warning(net):
    (warning,) = net.report.warnings
    assert " ".join(warning.split()) in " ".join(str(net.report).split())
    assert uat.Network.from_bytes(net.to_bytes()).report.warnings == [warning]
    return warning


def test_a_sound_result_has_none():
    assert uat.fit(X, Y, effort=0.02).report.warnings == []
    assert uat.approximate(np.sin, 0, 1, 1e-6).report.warnings == []


def test_float_is_not_blamed_for_large_targets_of_little_weight():
    y = np.exp(14 * X[:, 0])
    net = uat.fit(X[:, :1], y, weights=y**-2, log_outputs=True, effort=0.02)
    assert not any("float" in warning for warning in net.report.warnings)


def test_float_is_not_blamed_for_a_jump_where_an_angle_wraps():
    report = uat.approximate(lambda x: x % 360, 0, 360, 1e-6, periodic=360).report
    assert report.float_error < 1e-3
    assert report.warnings == []


def test_pieces_whose_weights_cancel_in_float():
    def enthalpy(kelvin):
        """It is zero at 300 K, where a relative goal is very fine."""
        sensible = 0.2 * (kelvin - 300) + 1e-4 * (kelvin**2 - 300**2) + 30 * np.log(kelvin / 300)
        return sensible + 59 * np.clip(kelvin - 505, 0, 1)

    goal = {"relative": 1e-8, "regions": lambda x: np.digitize(x[:, 0], [505, 506])}
    fine, loose = (uat.approximate(enthalpy, 300, 800, it, **goal) for it in (1e-12, 1e-4))
    assert "in double" in the_warning(fine)
    x = np.linspace(300, 800, 5001, dtype=np.float32)[:, None]
    assert 1 / 3 < abs(fine(x) - fine(x.astype(float))).max() / fine.report.float_error < 3
    assert loose.report.warnings == []


@pytest.mark.parametrize(
    ("offset", "unit", "words"), [(1e7, 1, "adds an error of up to"), (0, 1e100, "not finite")]
)
def test_a_fit_that_float_cannot_follow(offset, unit, words):
    net = uat.fit(offset + X, unit * Y, hidden=[3], optimizer="lm", iterations=20)
    assert words in the_warning(net)


def test_too_few_distinct_rows():
    net = uat.fit(np.tile(X[:5], (8, 1)), np.tile(Y[:5], 8), effort=0.02)
    assert "too few distinct rows" in the_warning(net)


@pytest.mark.parametrize(("last", "target"), [("sigmoid", 1.5), ("tanh", -2), ("relu", -0.25)])
def test_a_target_that_the_output_activation_cannot_reach(last, target):
    y = np.full((120, 2), 0.5)
    y[17, 1] = target
    net = uat.fit(X, y, output_activation=last, optimizer="lm", hidden=[2], iterations=2)
    assert f"Output 1 has a target of {target}" in the_warning(net)


@pytest.mark.parametrize("optimizer", ["lm", "lbfgs", "adamw", "sgd"])
def test_one_run_that_reaches_max_seconds_says_that_its_error_is_unknown(optimizer):
    net = uat.fit(X, Y, optimizer=optimizer, max_seconds=1e-9)
    assert net.report.stop_reason == "time_limit"
    assert "reached max_seconds" in the_warning(net)
    assert "error on new rows is unknown" in the_warning(net)


def test_a_default_fit_that_reaches_max_seconds_gives_the_error_so_far():
    def use_up_the_time(progress):
        if progress.error < 0.5:
            time.sleep(max(0, 0.5 - progress.seconds))

    for options in ({"max_seconds": 1e-9}, {"max_seconds": 0.5, "progress": use_up_the_time}):
        net = uat.fit(X, Y, effort=100, **options)
        report = net.report
        assert "reached max_seconds" in the_warning(net)
        assert "unknown" not in the_warning(net)
        # The rows are one fold's, so with the others they make up the error on all rows.
        assert report.held_out_rows == 20
        assert report.held_out_max_error <= report.training_max_error
        assert 0.4 < report.held_out_rmse / report.training_rmse < 2.5


def test_validation_rows_are_measured_after_max_seconds():
    net = uat.fit(X[:80], Y[:80], validation=(X[80:], Y[80:]), max_seconds=1e-9)
    errors = net(X[80:])[:, 0] - Y[80:]
    assert net.report.held_out_rmse == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_a_cancelled_fit():
    assert "was cancelled" in the_warning(uat.fit(X, Y, progress=lambda _: True))


def test_an_approximation_that_few_points_have_checked():
    net = uat.approximate(lambda x: x[:, 0] * x[:, 1], [0, 0], [1, 1], 0.01, max_evaluations=100)
    assert f"Only {net.report.held_out_rows} points checked" in the_warning(net)


def test_an_approximation_that_ends_before_its_check():
    net = uat.approximate(lambda x: np.sin(40 * x), 0, 1, 1e-9, progress=lambda _: True)
    assert "before its check" in the_warning(net)
