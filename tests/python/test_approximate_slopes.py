"""A goal on the slopes, against exact derivatives."""

import numpy as np
import pytest

import uat
from probing import SQUARE, Counted, cube, missed, probes


def exact_jacobians(f, x):
    """By the complex step, as (rows, outputs, inputs)."""
    steps = 1e-30j * np.eye(x.shape[1])
    return np.stack([f(x + step).imag.reshape(len(x), -1) / 1e-30 for step in steps], -1)


def with_jacobians(f):
    return lambda x: (f(x), exact_jacobians(f, x))


def slope_errors(net, f, x):
    """The largest along each input."""
    return abs(net.jacobian(x) - exact_jacobians(f, x)).max(axis=(0, 1))


def ripple(x):
    return np.sin(3 * x[:, 0] + x[:, 1] ** 2) / (2.2 + x[:, 0] * x[:, 1])


def gentle(x):
    return np.exp(x[:, 0] * x[:, 1] / 2)


def is_in_disc(x):
    return ((x.real**2).sum(1) < 0.5).astype(int)


def two_phases(x):
    return np.where(is_in_disc(x), np.sin(2 * x[:, 0]) * x[:, 1], 2 + np.cos(x.sum(1)))


# The function, its box, its goal on the slopes, and options. The goal on the values is loose.
CASES = {
    "grid": (lambda x: 1 / (1 + 9 * x**2), [-1], [1], 1e-7, {}),
    "logarithm": (np.sqrt, [1e-3], [100], 1e-5, {"log_inputs": True}),
    "series": (lambda x: np.exp(np.sin(x)), [0], [2 * np.pi], 1e-8, {"periodic": 2 * np.pi}),
    "growth": (gentle, *SQUARE, 1e-3, {}),
    "pieces": (ripple, *SQUARE, 1e-7, {"form": "any"}),
    "regions": (two_phases, *SQUARE, 1e-6, {"regions": is_in_disc}),
}


@pytest.mark.parametrize("jacobians", [False, True], ids=["differences", "jacobians"])
@pytest.mark.parametrize("name", CASES)
def test_the_goal_is_met_and_the_report_is_true(name, jacobians):
    f, lower, upper, goal, options = CASES[name]
    given = with_jacobians(f) if jacobians else f
    net = uat.approximate(
        given, lower, upper, 0.01, slope_tolerance=goal, jacobians=jacobians, **options
    )
    report = net.report
    worst = slope_errors(net, f, probes(lower, upper, 5000)).max()
    assert worst <= goal
    assert worst <= 1.3 * report.max_slope_error + 0.02 * goal
    assert report.max_slope_error / goal <= report.goal_ratio <= 1
    assert ("slope_noise" in report) != jacobians
    assert report.get("seam_slope_step", 0) <= 2 * goal
    assert "Slope error" in str(report)
    assert not report.warnings


def test_each_input_has_a_goal_of_its_own():
    net = uat.approximate(ripple, *SQUARE, 0.01, slope_tolerance=[0, 1e-6], form="any")
    unmeasured, second = net.report.max_slope_error_by_input
    assert unmeasured is None
    assert second == net.report.max_slope_error
    assert slope_errors(net, ripple, probes(*SQUARE, 5000))[1] <= 1e-6


def test_differences_are_paid_for_and_stay_in_the_domain():
    def label(x):
        return np.where(is_in_disc(x), -1, 0)

    f = Counted(ripple)
    net = uat.approximate(f, *SQUARE, 1e-3, slope_tolerance=1e-4, regions=label)
    assert len(np.unique(f.points, axis=0)) == len(f.points) == net.report.evaluations
    assert abs(f.points).max() <= 1
    assert not is_in_disc(f.points).any()


@pytest.mark.parametrize("most", [4, 9, 30, 200])
def test_a_small_budget_holds_and_claims_nothing_unmeasured(most):
    f = Counted(ripple)
    report = missed(
        f, *SQUARE, 10, slope_tolerance=1e-6, max_evaluations=most, effort=0.02
    ).network.report
    assert len(f.points) <= most
    assert report.likely_cause == "budget"
    assert "slope" in report.diagnosis


@pytest.mark.parametrize(("inputs", "most"), [(1, 4), (1, 6), (3, 10), (8, 30)])
def test_slopes_that_the_cap_leaves_unmeasured_ask_for_a_larger_one(inputs, most):
    report = missed(
        lambda x: x.sum(1), *cube(inputs), 10, slope_tolerance=5, max_evaluations=most
    ).network.report
    assert report.stop_reason == "evaluation_limit"
    assert "not measured" in report.diagnosis
    assert "a larger max_evaluations" in report.diagnosis


def noisy_sine(size):
    random = np.random.default_rng(0)
    return lambda x: np.sin(x) + size * random.normal(size=x.shape)


@pytest.mark.parametrize(
    ("f", "goal"),
    [(noisy_sine(1e-7), 1e-6), (lambda x: np.sin(x, dtype=np.float32), 1e-7), (np.sin, 1e-15)],
    ids=["random", "float", "rounding"],
)
def test_noise_above_the_goal_is_named(f, goal):
    report = missed(
        f, 0, 3, 1e-4, slope_tolerance=goal, effort=0.01, max_parameters=200
    ).network.report
    assert report.likely_cause == "noise"
    assert "noise of the differences" in report.diagnosis
    assert report.slope_noise > goal
    assert report.max_error <= 1e-4


def test_longer_steps_get_past_slight_noise():
    net = uat.approximate(noisy_sine(1e-9), 0, 3, 1e-3, slope_tolerance=1e-4)
    assert 1e-7 < net.report.slope_noise < 1e-5
    assert slope_errors(net, np.sin, probes(0, 3)) <= 1e-4
    (warning,) = net.report.warnings
    assert "steps of up to 0.0" in warning


@pytest.mark.parametrize(
    "f",
    [lambda x: x * np.sin(x, dtype=np.float32), lambda x: np.round(np.sin(x), 7)],
    ids=["float", "rounded"],
)
def test_the_stairs_of_rounded_values_are_not_taken_for_slopes(f):
    assert uat.approximate(f, 0, 3, 1e-3, slope_tolerance=1e-2).report.goal_ratio <= 1


@pytest.mark.parametrize(
    ("f", "lower", "goal"),
    [(np.sin, 0, 1e-10), (np.sin, 1e6, 1e-5), (lambda x: (1 - np.cos(x)) / x**2, 1e-3, 1e-2)],
    ids=["tight", "far", "cancelling"],
)
def test_rounding_alone_gives_no_warning(f, lower, goal):
    report = uat.approximate(f, lower, lower + 3, 1e-3, slope_tolerance=goal).report
    of_float = [True] if lower >= 1e6 else []  # floats near 1e6 are coarse
    assert ["Computing in float" in it for it in report.warnings] == of_float


KNOTS = np.linspace(0, 3, 20_001)


# The function, its goal, and the largest gap between its slope and that of a smooth one.
@pytest.mark.parametrize("form", ["plain", "any"])
@pytest.mark.parametrize(
    ("f", "goal", "gap"),
    [
        (lambda x: np.interp(x, KNOTS, np.sin(KNOTS)), 3e-5, 7.5e-5),
        (lambda x: np.sin(x) + 1e-7 * np.sin(1e5 * x), 1e-3, 1e-2),
    ],
    ids=["table", "ripple"],
)
def test_structure_that_is_finer_than_the_step_is_found(f, goal, gap, form):
    report = missed(f, 0, 3, 1e-3, slope_tolerance=goal, form=form).network.report
    assert report.likely_cause == "noise"
    assert "finer structure" in report.diagnosis
    assert report.max_slope_error == pytest.approx(gap, rel=0.35)
    assert report.goal_ratio > 1
    assert uat.approximate(f, 0, 3, 1e-3, slope_tolerance=10 * gap, form=form).report.warnings


@pytest.mark.parametrize(
    ("f", "face"),
    [(lambda x: x**1.1, 0), (lambda x: 5 + (1 - x) ** 1.05, 1)],
    ids=["lower", "upper"],
)
def test_a_power_law_at_a_face_is_not_underrated(f, face):
    net = missed(f, 0, 1, 1e-3, slope_tolerance=0.1).network
    assert net.report.likely_cause == "kink"
    assert net.report.worst_point == pytest.approx([face])
    # The function's slope is 0 there.
    assert net.report.max_slope_error == pytest.approx(abs(net.jacobian([face]).item()), rel=0.05)


def pair(x):
    return np.c_[np.sin(x[:, 0]) * x[:, 1], np.exp(x[:, 0] + x[:, 1] / 2)]


MISTAKES = {
    "sign": lambda slopes: -slopes,
    "factor": lambda slopes: 1.05 * slopes,
    "transposed": lambda slopes: slopes.transpose(0, 2, 1),
}


@pytest.mark.parametrize(
    "options",
    [{}, {"slope_tolerance": 1e-3, "form": "any"}, {"max_evaluations": 100}],
    ids=["plain", "slopes", "few"],
)
@pytest.mark.parametrize("mistake", MISTAKES)
def test_wrong_jacobians_are_named_early(mistake, options):
    def f(x):
        return pair(x), MISTAKES[mistake](exact_jacobians(pair, x))

    report = missed(f, *SQUARE, 1e-6, jacobians=True, effort=0.05, **options).network.report
    assert report.likely_cause == "jacobian"
    assert "Jacobians contradict the values" in report.diagnosis
    assert report.evaluations < 6000


def test_a_model_that_matches_wrong_jacobians_does_not_meet_a_goal_on_the_slopes():
    def f(x):
        return x, np.full((len(x), 1, 1), 1.01)

    report = missed(f, 0, 1, 1, slope_tolerance=8e-3, jacobians=True).network.report
    assert report.likely_cause == "jacobian"
    assert "is given as 1.01, but differences give 1," in report.diagnosis


@pytest.mark.parametrize(
    ("f", "cause"),
    [
        (lambda x: (abs(x - 0.3), np.sign(x - 0.3)[:, None]), "kink"),
        (lambda x: (noisy_sine(1e-3)(x), np.cos(x)[:, None]), "noise"),
    ],
    ids=["kink", "noise"],
)
def test_right_jacobians_are_not_blamed(f, cause):
    options = {"slope_tolerance": 1e-2, "jacobians": True, "effort": 0.02}
    assert missed(f, 0, 1, 1e-4, **options).network.report.likely_cause == cause


def test_a_kink_meets_the_values_but_not_the_slopes():
    def f(x):
        return abs(x - 0.3137)

    assert uat.approximate(f, 0, 1, 1e-2).report.goal_ratio <= 1
    report = missed(f, 0, 1, 1e-2, slope_tolerance=1e-2, effort=0.05).network.report
    assert report.likely_cause == "kink"
    assert "give regions" in report.diagnosis
    assert report.worst_point == pytest.approx([0.3137], abs=0.01)
    labelled = uat.approximate(
        f, 0, 1, 1e-2, slope_tolerance=1e-8, regions=lambda x: (x[:, 0] > 0.3137).astype(int)
    )
    assert labelled.jacobian([[0.3136], [0.3138]]).ravel() == pytest.approx([-1, 1], abs=1e-8)


@pytest.mark.parametrize("form", ["plain", "any"])
def test_a_start_that_meets_only_the_values_is_improved(form):
    start = uat.approximate(gentle, *SQUARE, 1e-3, form=form)
    x = probes(*SQUARE, 5000)
    assert slope_errors(start, gentle, x).max() > 5e-4
    net = uat.approximate(
        gentle, *SQUARE, 1e-3, slope_tolerance=5e-4, form=form, start=start, samples=start.samples
    )
    assert slope_errors(net, gentle, x).max() <= 5e-4


def test_a_kink_at_the_wrap_of_an_angle_needs_no_label():
    def arch(x):
        return np.sin(np.pi * x)

    net = uat.approximate(
        with_jacobians(arch), 0, 1, 1e-3, slope_tolerance=1e-5, jacobians=True, periodic=1
    )
    assert slope_errors(net, arch, probes(0, 0.999999, 2000)) <= 1e-5


def test_a_fixed_input_has_a_goal_only_with_jacobians():
    box = [-1, 0.5], [1, 0.5]
    net = uat.approximate(ripple, *box, 1e-3, slope_tolerance=1e-5)
    assert net.report.max_slope_error_by_input[1] is None
    with pytest.raises(ValueError, match="input 1, which is fixed"):
        uat.approximate(ripple, *box, 1e-3, slope_tolerance=[1e-5, 1e-5])
    net = uat.approximate(with_jacobians(ripple), *box, 1e-3, slope_tolerance=1e-5, jacobians=True)
    assert slope_errors(net, ripple, probes(*box, 2000)).max() <= 1e-5


@pytest.mark.parametrize("goal", [-1, np.nan, np.inf, [1e-3] * 3], ids=str)
def test_a_bad_goal_is_refused_before_any_work(goal):
    f = Counted(ripple)
    with pytest.raises(ValueError, match="slope_tolerance"):
        uat.approximate(f, *SQUARE, 1e-3, slope_tolerance=goal)
    assert not f.batches


def test_threads_do_not_change_the_result():
    one, two = (
        uat.approximate(ripple, *SQUARE, 1e-3, slope_tolerance=1e-6, form="any", threads=threads)
        for threads in (1, 2)
    )
    x = probes(*SQUARE, 100)
    assert np.array_equal(one(x), two(x))


def test_a_dictionary_is_not_read_by_its_keys():
    with pytest.raises(TypeError, match="slope_tolerance must be a number or a list"):
        uat.approximate(np.exp, 0, 1, 1e-3, slope_tolerance={0: 1e-6})
