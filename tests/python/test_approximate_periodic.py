"""Approximating functions of angles."""

import numpy as np
import pytest

import uat

TURN = [0, 0], [360, 1]


def crank(degrees, ratio=0.3):
    """The torque on a crank from a steady force on its slider."""
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    return np.ravel(sine * (1 + ratio * cosine / np.sqrt(1 - (ratio * sine) ** 2)))


def cranks(x):
    return crank(x[:, 0], 0.1 + 0.3 * x[:, 1])


def peak(sharpness):
    return lambda x: np.exp(sharpness * (np.cos(np.radians(x - 0.1)) - 1)).ravel()


def torus(x):
    return np.cos(np.radians(x[:, 0])) + np.sin(np.radians(x[:, 1] - x[:, 0])) / 2


def swing(x):
    """With its Jacobian."""
    angle, gain = np.radians(x[:, 0]), x[:, -1] if x.shape[1] > 1 else 1
    y = np.exp(gain * np.sin(angle))
    slopes = np.c_[y * gain * np.cos(angle) * np.pi / 180, y * np.sin(angle)]
    return y, slopes[:, None, : x.shape[1]]


def points(lower, upper):
    """They are multiples of 1/64 along the first input, so that adding a period is exact."""
    x = np.random.default_rng(0).uniform(lower, upper, (2000, np.size(lower)))
    x[:, 0] = np.floor(64 * x[:, 0]) / 64
    return x


def error(net, f, x):
    return abs(net(x).reshape(len(x), -1) - f(x).reshape(len(x), -1)).max()


def assert_repeats(net, x):
    for turns in (-3, 1):
        moved = x + 360 * turns * np.eye(x.shape[1])[0]
        np.testing.assert_array_equal(net(moved), net(x))
        np.testing.assert_array_equal(net.jacobian(moved), net.jacobian(x))


def steps_at_wrap(net, lower, upper):
    first, last = points(lower, upper), points(lower, upper)
    first[:, 0], last[:, 0] = np.ravel(lower)[0], np.nextafter(np.ravel(upper)[0], 0)
    return abs(net(first) - net(last)).max(), abs(net.jacobian(first) - net.jacobian(last)).max()


def missed(f, lower, upper, tolerance, **options):
    with pytest.raises(uat.ToleranceNotMet) as caught:
        uat.approximate(f, lower, upper, tolerance, **options)
    return caught.value.network


SMOOTH = {
    "crank": (crank, 0, 360, 1e-12, {}),
    "centred": (crank, -180, 180, 1e-12, {}),
    "peak_across_the_wrap": (peak(200), 0, 360, 1e-9, {}),
    "few_evaluations": (crank, 0, 360, 1e-6, {"max_evaluations": 60}),
    "few_parameters": (crank, 0, 360, 1e-6, {"max_parameters": 20}),
    "any_form": (crank, 0, 360, 1e-10, {"form": "any"}),
    "any_form_loosely": (crank, 0, 360, 1e-2, {"form": "any"}),
    "nothing_to_skip": (crank, 0, 360, 1e-8, {"invalid": "skip"}),
    "two_inputs": (cranks, *TURN, 1e-3, {}),
    "two_inputs_few_evaluations": (cranks, *TURN, 0.02, {"max_evaluations": 200, "effort": 0.2}),
    "linear_in_the_rest": (lambda x: np.sin(np.radians(x[:, 0])) + x[:, 1], *TURN, 1e-12, {}),
    "torus": (torus, [0, 0], [360, 360], 1e-2, {"periodic": 360}),
}


@pytest.mark.parametrize("name", SMOOTH)
def test_a_smooth_function_gets_a_model_with_no_seam(name):
    f, lower, upper, tolerance, options = SMOOTH[name]
    net = uat.approximate(f, lower, upper, tolerance, **{"periodic": {0: 360}, **options})
    x = points(lower, upper)
    assert error(net, f, x) <= tolerance
    assert_repeats(net, x)
    assert max(steps_at_wrap(net, lower, upper)) < 1e-12
    assert "seam_step" not in net.report
    assert net.report.parameter_count <= options.get("max_parameters", 250)
    assert net.report.evaluations <= options.get("max_evaluations", 10_000)


SEAMED = {
    "kink_at_the_wrap": (lambda x: np.sin(np.radians(x) / 2), 0, 360, 1e-9, {}),
    "crease_at_the_wrap": (lambda x: np.sin(np.radians(x[:, 0]) / 2) * x[:, 1], *TURN, 1e-3, {}),
    "kink_inside": (lambda x: abs(np.sin(np.radians(x - 50))), 0, 360, 1e-4, {}),
    "sawtooth": (lambda x: np.exp(x % 360 / 360), 0, 360, 1e-9, {}),
    "needle": (peak(1e5), 0, 360, 1e-6, {}),
    "pieces": (lambda x: peak(20)(x[:, 0]) * np.exp(x[:, 1]), *TURN, 1e-8, {"form": "any"}),
}


@pytest.mark.parametrize("name", SEAMED)
def test_the_report_gives_the_steps_at_a_wrap(name):
    f, lower, upper, tolerance, options = SEAMED[name]
    net = uat.approximate(f, lower, upper, tolerance, periodic={0: 360}, **options)
    x = points(lower, upper)
    assert error(net, f, x) <= tolerance
    assert_repeats(net, x)
    step, slope_step = steps_at_wrap(net, lower, upper)
    assert 0 < step <= 1.1 * net.report.seam_step
    assert net.report.seam_step <= (np.e - 1 if name == "sawtooth" else 0) + 2 * tolerance
    assert slope_step <= 1.1 * net.report.seam_slope_step


def test_an_arc_is_the_domain():
    net = uat.approximate(np.cbrt, 300, 400, 1e-10, periodic=360)
    x = points(300, 400)
    assert error(net, np.cbrt, x) <= 1e-10
    assert_repeats(net, x)
    inside = net.in_domain(np.c_[[-60, 0, 40, 41, 299, 300]])
    assert inside.tolist() == [True, True, True, False, False, True]
    assert "seam_step" not in net.report


@pytest.mark.parametrize(
    ("f", "lower", "upper", "options"),
    [
        (crank, -360, 3600, {}),
        (crank, 0, 400, {"max_evaluations": 80}),
        (cranks, [0, 0], [1000, 1], {"form": "any"}),
    ],
    ids=["many_turns", "a_little_more", "pieces"],
)
def test_a_longer_side_is_fitted_once_and_checked_all_over(f, lower, upper, options):
    net = uat.approximate(f, lower, upper, 1e-8, periodic={0: 360}, **options)
    assert error(net, f, points(lower, upper)) <= 1e-8
    assert np.ravel(lower)[0] + 360 < net.samples.x[:, 0].max() <= np.ravel(upper)[0]
    np.testing.assert_array_equal(np.ravel(net.domain), np.ravel([lower, upper]))


def four_stroke(x):
    """It has the same value and slope at every multiple of 360, but a period of 720."""
    return np.sin(np.radians(x) / 2) ** 5


NOT_REPEATING = {
    "drift": (lambda x: crank(x) + 1e-7 * x.ravel(), 0, 360, 1e-6, {}),
    "wrong_units": (np.cos, 0, 360, 1e-2, {}),
    "two_inputs": (lambda x: cranks(x) + x[:, 0] * x[:, 1] / 3600, *TURN, 1e-3, {}),
    "pieces": (lambda x: cranks(x) + x[:, 0] / 3600, *TURN, 1e-8, {"form": "any"}),
    "few_evaluations": (lambda x: x / 360, 0, 360, 1e-3, {"max_evaluations": 10}),
    "side_short_by_rounding": (np.ravel, 0, np.nextafter(360, 0), 1e-3, {}),
    "twice_the_period": (four_stroke, 0, 720, 1e-4, {}),
    "twice_the_period_few_evaluations": (four_stroke, 0, 720, 1e-3, {"max_evaluations": 40}),
}


@pytest.mark.parametrize("name", NOT_REPEATING)
def test_a_function_that_does_not_repeat_is_named(name):
    f, lower, upper, tolerance, options = NOT_REPEATING[name]
    net = missed(f, lower, upper, tolerance, periodic={0: 360}, **options)
    report = net.report
    assert report.likely_cause == "period"
    assert "does not repeat" in report.diagnosis
    assert report.stop_reason != "tolerance_met"
    assert error(net, f, np.array([report.worst_point])) == pytest.approx(report.max_error)
    assert report.max_error > tolerance


@pytest.mark.parametrize("most", [4, 5, 7])
def test_a_few_evaluations_still_check_the_model(most):
    report = missed(crank, 0, 360, 1e-6, periodic=360, max_evaluations=most, effort=0.02).report
    assert report.evaluations <= most
    assert report.likely_cause == "budget"


def test_other_misses_are_not_blamed_on_the_period():
    random = np.random.default_rng(0)

    def cause(f, tolerance, **options):
        return missed(
            f, 0, 360, tolerance, periodic=360, effort=0.02, **options
        ).report.likely_cause

    assert cause(lambda x: crank(x) + random.normal(0, 0.01, len(x)), 1e-4) == "noise"
    assert cause(crank, 1e-18, max_parameters=100) == "rounding"
    assert cause(lambda x: 1.0 * (abs(x - 200) < 50), 1e-3, max_parameters=100) == "jump"
    assert cause(crank, 1e-9, max_parameters=10) == "budget"


@pytest.mark.parametrize(
    ("lower", "upper", "tolerance"),
    [(0, 360, 1e-10), (*TURN, 1e-3), ([0, 0.5], [360, 0.5], 1e-8), ([30, 0], [30, 1], 1e-8)],
    ids=["one_input", "two_inputs", "beside_a_fixed_input", "fixed_angle"],
)
def test_jacobians_are_fitted(lower, upper, tolerance):
    net = uat.approximate(swing, lower, upper, tolerance, jacobians=True, periodic={0: 360})
    x = points(lower, upper)
    y, slopes = swing(x)
    assert abs(net(x).ravel() - y).max() <= tolerance
    np.testing.assert_allclose(net.jacobian(x).ravel(), slopes.ravel(), atol=100 * tolerance)
    assert_repeats(net, x)


def test_many_outputs_with_jacobians():
    mixing = np.linspace(1, 2, 12)

    def f(x):
        y, slopes = swing(x)
        return y[:, None] * mixing, slopes * mixing[:, None]

    net = uat.approximate(f, *TURN, 0.01, jacobians=True, periodic=[360, 0], form="any")
    assert error(net, lambda x: f(x)[0], points(*TURN)) <= 0.01


def test_one_flag_for_logarithms_passes_over_the_angles():
    def f(x):
        return np.sin(np.radians(x[:, 0])) + np.log(x[:, 1])

    box = [0, 1e-3], [360, 1e3]
    net = uat.approximate(f, *box, 1e-10, periodic=[360, 0], log_inputs=True)
    assert error(net, f, points(*box)) <= 1e-10


@pytest.mark.parametrize("upper", [360, 900])
def test_the_wrap_may_be_a_border(upper):
    def stroke(x):
        return (x[:, 0] % 360 > 200 + 20 * x[:, 1]).astype(int)

    def f(x):
        return cranks(x) + stroke(x)

    net = uat.approximate(f, [0, 0], [upper, 1], 1e-6, periodic=[360, 0], regions=stroke)
    x = points([1, 0], [359, 1])
    x = x[abs(x[:, 0] - 200 - 20 * x[:, 1]) > 1]
    assert error(net, f, x) <= 1e-6
    assert_repeats(net, x)
    assert net.report.seam_step <= 2e-6


def test_skipped_points_repeat_too():
    def f(x):
        return np.where(abs(x - 200) < 30, np.nan, np.cos(np.radians(x)))

    net = uat.approximate(f, 0, 360, 1e-8, periodic=360, invalid="skip")
    assert net.in_domain(np.c_[[-160, 100, 460, 560]]).tolist() == [False, True, True, False]
    assert error(net, f, points(0, 160)) <= 1e-8


@pytest.mark.parametrize("form", ["plain", "any"])
def test_a_start_brings_its_periods(form):
    loose, tight = (2e-3, 1e-3) if form == "plain" else (1e-7, 1e-9)
    box = [0, 0], [720, 1]
    start = uat.approximate(cranks, *box, loose, periodic=[360, 0], form=form)
    x = points(*box)
    again = uat.approximate(cranks, *box, 2 * loose, start=start, form=form)
    np.testing.assert_array_equal(again(x), start(x))
    finer = uat.approximate(cranks, *box, tight / 2, start=start, samples=start.samples, form=form)
    assert error(finer, cranks, x) <= tight / 2
    assert_repeats(finer, x)


def test_a_start_without_periods_is_wrapped():
    start = uat.approximate(cranks, *TURN, 1e-2)
    net = uat.approximate(cranks, *TURN, 2e-2, start=start, periodic=[360, 0])
    x = points(*TURN)
    np.testing.assert_array_equal(net(x), start(x))
    assert_repeats(net, x)
    assert net.report.seam_step > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"periodic": [360, 0, 0]}, "periodic"),
        ({"periodic": [-360, 0]}, "periodic"),
        ({"periodic": [1e-20, 0]}, "lost in rounding"),
        ({"periodic": [360, 0], "log_inputs": [True, False]}, "input 0 has a period"),
    ],
)
def test_bad_periods_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        uat.Approximation([1, 0], [361, 1], 1e-3, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"categories": [1]}, "input 1 is a category"),
        ({"missing": [1]}, "input 1 may be missing"),
        ({"periodic": {0: 720}}, "the start has the period 720"),
    ],
)
def test_a_start_with_another_encoding_is_refused(options, message):
    x = np.c_[np.arange(60.0), np.arange(60) % 2]
    start = uat.fit(x, x[:, 0], hidden=[2], effort=0.01, **options)
    with pytest.raises((ValueError, NotImplementedError), match=message):
        uat.Approximation(*TURN, 1e-3, start=start, periodic=[360, 0])
