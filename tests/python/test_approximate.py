"""Goals, boxes, caps and the report of `approximate`."""

import time

import numpy as np
import pytest

import uat
from probing import (
    UNIT_SQUARE,
    errors,
    errors_by_output,
    probes,
    quickly_missed,
    wave,
    wave_with_jacobians,
)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("f", "lower", "upper", "tolerance"),
    [
        (np.sin, -3, 3, 1e-12),
        (lambda x: np.sin(20 * x), -1, 1, 1e-12),
        (lambda x: 1 / (1 + 25 * x**2), -1, 1, 1e-12),
        (lambda x: 1e12 * np.sin(x - 1e6), 1e6, 1e6 + 3, 1e5),
        (lambda x: 1e-12 * np.exp(1e9 * x), 0, 1e-9, 1e-20),
        (np.abs, -1, 1, 1e-3),
        (lambda x: abs(x - 0.3), -1, 1, 1e-3),
        (wave, *UNIT_SQUARE, 1e-4),
        (lambda x: np.exp(-x.prod(axis=1)), [0, 0, 0], [1, 1, 1], 1e-3),
    ],
    ids=["sine", "fast", "runge", "large", "small", "kink", "offset kink", "wave", "three inputs"],
)
def test_the_goal_is_met_and_the_reported_error_is_true(f, lower, upper, tolerance, seed):
    net = uat.approximate(f, lower, upper, tolerance, seed=seed)
    error = errors(net, f, probes(lower, upper)).max()
    assert net.report.stop_reason == "tolerance_met"
    assert error <= tolerance
    assert error <= max(1.5 * net.report.max_error, tolerance / 10)
    assert net.parameters.size <= 400


def test_the_report_can_be_recomputed_from_the_samples():
    def f(x):
        return np.c_[np.sin(x), 100 * np.exp(x)]

    tolerance = np.array([1e-5, 1e-2])
    net = uat.approximate(f, 0, 3, tolerance, seed=5)
    x, y, _ = net.samples
    report, error = net.report, abs(net(x) - y)
    assert (report.call, report.seed) == ("approximate", 5)
    assert report.evaluations == report.rows == len(x)
    assert 1000 <= report.held_out_rows < len(x)
    assert report.max_error_by_output == pytest.approx(error.max(axis=0))
    assert report.max_error == pytest.approx(error.max())
    assert report.goal_ratio == pytest.approx((error / tolerance).max())
    worst = errors_by_output(net, f, np.array([report.worst_point])) / tolerance
    assert worst.max() == pytest.approx(report.goal_ratio, rel=1e-4)
    assert report.float_error == pytest.approx(abs(net(np.float32(x)) - net(x)).max(), rel=0.5)
    assert report.parameter_count == net.parameters.size
    assert tuple(report.hidden) == net.widths[1:-1]
    assert "likely_cause" not in report
    assert "tolerance met" in str(report)
    assert uat.Network.from_bytes(net.to_bytes()).report == report


def test_the_domain_is_the_box():
    net = uat.approximate(wave, [0, -1], [1, 0.5], 1e-2)
    np.testing.assert_array_equal(net.domain, [[0, -1], [1, 0.5]])


def test_the_seed_decides_the_bits_and_the_threads_do_not():
    one, two, other = (
        uat.approximate(wave, *UNIT_SQUARE, 1e-4, seed=seed, threads=threads).parameters.tobytes()
        for seed, threads in [(0, 1), (0, 2), (1, 2)]
    )
    assert one == two != other


@pytest.mark.parametrize(
    ("lower", "upper", "message"),
    [
        ([], [], "inputs is 0"),
        ([0, 2], [1, 1], "input 1 runs from 2 to 1"),
        ([0, 0], [1, np.inf], "input 1 .*finite"),
        (-np.inf, 0, "input 0 .*finite"),
        (-1e308, 1e308, "input 0"),
        (np.nan, 1, "input 0 .*finite"),
        ([0, 0], [1, 1, 1], r"\(2,\).*\(3,\)"),
        ([[0, 0]], [[1, 1]], r"\(1, 2\)"),
    ],
)
def test_a_bad_box_is_refused_before_any_evaluation(lower, upper, message):
    with pytest.raises(ValueError, match=message):
        uat.approximate(pytest.fail, lower, upper, 1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "goal of output 0 is zero"),
        ({"tolerance": [1, 0]}, "goal of output 1 is zero"),
        ({"tolerance": -1}, "tolerance"),
        ({"tolerance": np.nan}, "tolerance"),
        ({"tolerance": []}, "tolerance"),
        ({"relative": -1}, "relative"),
        ({"tolerance": [1, 1], "relative": [1, 1, 1]}, "2 entries for 3 outputs"),
        ({"tolerance": 1, "log_inputs": True}, "input 0 .*positive"),
        ({"tolerance": 1, "log_inputs": [0, 0, 0]}, "log_inputs"),
        ({"tolerance": 1, "max_evaluations": 3}, "max_evaluations.*at least 4"),
        ({"tolerance": 1, "max_evaluation": 9}, "max_evaluations"),
        ({"tolerance": 1, "optimizer": "lm"}, "optimizer"),
    ],
)
def test_a_bad_goal_or_option_is_refused_before_any_evaluation(options, message):
    with pytest.raises(ValueError, match=message):
        uat.approximate(pytest.fail, *UNIT_SQUARE, **options)


def test_a_goal_for_other_outputs_is_refused_and_the_samples_are_kept():
    with pytest.raises(ValueError, match="2 entries for 1 output") as raised:
        uat.approximate(wave, *UNIT_SQUARE, [1e-3, 1e-3])
    assert len(raised.value.samples.x) > 0


def test_a_side_of_zero_width_is_a_fixed_input():
    box = [0, 0.5], [1, 0.5]
    net = uat.approximate(wave, *box, 1e-10)
    assert (net.samples.x[:, 1] == 0.5).all()
    assert errors(net, wave, probes(*box)).max() <= 1e-10
    assert net.jacobian([0.3, 0.5])[0, 1] == 0


def test_a_box_that_is_one_point_takes_one_evaluation():
    net = uat.approximate(wave, [1, 2], [1, 2], 1e-12)
    assert net.report.evaluations == 1
    assert errors(net, wave, np.array([[1.0, 2.0]])).max() <= 1e-12


def test_a_logarithmic_input_is_sampled_and_met_in_every_decade():
    def f(x):
        return np.sin(np.log10(x[:, 0]) / 2) + x[:, 1]

    net = uat.approximate(f, [1e-6, 0], [1e6, 1], 1e-3, log_inputs=[True, False])
    x = probes([-6, 0], [6, 1])
    x[:, 0] = 10 ** x[:, 0]
    assert errors(net, f, x).max() <= 1e-3
    assert np.mean(net.samples.x[:, 0] < 1) == pytest.approx(0.5, abs=0.2)


@pytest.mark.parametrize(
    ("f", "tolerance", "relative"),
    [
        (lambda x: np.exp(-20 * x) * (2 + np.sin(5 * x)), 0, 1e-8),
        (lambda x: -np.exp(-8 * x), 0, 1e-6),
        (lambda x: np.exp(10 * x) * np.sin(9 * x), 1e-6, 1e-5),
        (lambda x: np.c_[np.sin(5 * x), 1e9 * np.cos(x)], [1e-9, 1e3], 0),
        (lambda x: np.c_[np.sin(5 * x), np.exp(-20 * x**2)], [1e-7, 0], [0, 1e-5]),
    ],
    ids=["relative", "negative", "both", "by output", "mixed"],
)
def test_relative_goals_and_goals_by_output(f, tolerance, relative):
    net = uat.approximate(f, 0, 1, tolerance, relative=relative)
    x = probes(0, 1)
    assert (errors_by_output(net, f, x) <= np.add(tolerance, relative * abs(f(x)))).all()


def test_a_purely_relative_goal_is_refused_across_a_zero():
    with pytest.raises(ValueError, match="give a tolerance") as raised:
        uat.approximate(np.sin, -1, 1, relative=1e-3)
    assert len(raised.value.samples.x) > 0


def test_several_outputs_of_several_inputs():
    def f(x):
        return np.c_[wave(x), 1e6 * x[:, 0] * x[:, 1]]

    net = uat.approximate(f, *UNIT_SQUARE, [1e-3, 1e3])
    assert (errors_by_output(net, f, probes(*UNIT_SQUARE)) <= [1e-3, 1e3]).all()


@pytest.mark.parametrize("cap", [4, 10, 60, 400])
@pytest.mark.parametrize("inputs", [1, 2])
def test_max_evaluations(inputs, cap):
    rows = []

    def f(x):
        rows.append(len(x))
        return np.sin(2000 * x.sum(axis=1))

    report = quickly_missed(f, [0] * inputs, [1] * inputs, 1e-6, max_evaluations=cap).network.report
    assert cap / 4 <= sum(rows) == report.evaluations <= cap
    assert report.held_out_rows > 0


def test_a_small_budget_is_spent_well():
    error = quickly_missed(wave, *UNIT_SQUARE, 1e-9, max_evaluations=200)
    assert error.network.report.stop_reason == "evaluation_limit"
    assert "max_evaluations" in str(error)
    assert errors(error.network, wave, probes(*UNIT_SQUARE)).max() < 1e-2


@pytest.mark.parametrize(("f", "box"), [(np.sin, (-3, 3)), (wave, UNIT_SQUARE)], ids=["one", "two"])
def test_max_parameters(f, box):
    error = quickly_missed(f, *box, 1e-12, max_parameters=40)
    assert 20 <= error.network.parameters.size <= 40
    assert error.network.report.stop_reason == "parameter_limit"
    assert "max_parameters" in str(error)


def test_too_few_parameters_for_any_model():
    with pytest.raises(ValueError, match="max_parameters"):
        uat.approximate(wave, *UNIT_SQUARE, 1e-3, max_parameters=2)


def test_max_seconds_ends_the_search_with_a_checked_model():
    def outlast_the_limit(progress):
        if progress.stage == "fitting":
            time.sleep(max(0, 1 - progress.seconds))

    error = quickly_missed(wave, *UNIT_SQUARE, 1e-13, max_seconds=1, progress=outlast_the_limit)
    assert error.network.report.stop_reason == "time_limit"
    assert "max_seconds" in str(error)
    assert error.network.report.held_out_rows > 0


def test_max_seconds_allows_for_a_slow_function():
    def slow(x):
        time.sleep(0.005 * len(x))
        return wave(x)

    assert (
        quickly_missed(slow, *UNIT_SQUARE, 1e-9, max_seconds=0.5).network.report.evaluations <= 100
    )


def test_a_slow_first_call_does_not_shrink_the_budget():
    delays = [0.2]

    def compiled_at_first(x):
        time.sleep(delays.pop() if delays else 0)
        return wave(x)

    net = uat.approximate(compiled_at_first, *UNIT_SQUARE, 1e-3, max_seconds=20)
    assert net.report.held_out_rows > 1000


def test_a_function_of_one_point():
    def point(x):
        assert x.shape == (2,)
        return [x[0] * x[1], x[0] - x[1] * x[1]]

    def batch(x):
        return np.array([point(row) for row in x])

    by_point = uat.approximate(point, *UNIT_SQUARE, 1e-2, vectorized=False)
    by_batch = uat.approximate(batch, *UNIT_SQUARE, 1e-2)
    np.testing.assert_array_equal(by_point.parameters, by_batch.parameters)


@pytest.mark.parametrize("vectorized", [True, False])
def test_a_function_with_jacobians(vectorized):
    def point(x):
        value, jacobian = wave_with_jacobians(x[None])
        return value[0], jacobian[0, 0]

    f = wave_with_jacobians if vectorized else point
    net = uat.approximate(f, *UNIT_SQUARE, 1e-3, jacobians=True, vectorized=vectorized)
    x = probes(*UNIT_SQUARE)
    assert errors(net, wave, x).max() <= 1e-3
    assert abs(net.jacobian(x) - wave_with_jacobians(x)[1]).max() <= 0.05
    np.testing.assert_allclose(net.samples.jacobians, wave_with_jacobians(net.samples.x)[1])


def test_jacobians_make_a_few_evaluations_go_further():
    def f(x):
        return np.sin(6 * x), 6 * np.cos(6 * x)[:, None]

    options = {"max_evaluations": 16, "tolerance": 1e-9}
    alone = quickly_missed(lambda x: f(x)[0], -1, 1, **options).network
    sloped = quickly_missed(f, -1, 1, jacobians=True, **options).network
    x = probes(-1, 1)
    assert abs(sloped(x) - f(x)[0]).max() < abs(alone(x) - f(x)[0]).max() / 3


@pytest.mark.parametrize(
    ("f", "error", "message"),
    [
        (wave, TypeError, "pair"),
        (lambda x: (wave(x), np.ones((len(x), 1, 3))), ValueError, "jacobians has shape"),
        (lambda x: (wave(x), np.full((len(x), 1, 2), np.nan)), ValueError, "Jacobian is"),
    ],
    ids=["missing", "shape", "nan"],
)
def test_bad_jacobians(f, error, message):
    with pytest.raises(error, match=message):
        uat.approximate(f, *UNIT_SQUARE, 1e-3, jacobians=True)
