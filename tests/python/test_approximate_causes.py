"""What a missed goal is blamed on, and errors that hide inside the box."""

import numpy as np
import pytest

import uat


def best_network(f, lower, upper, tolerance, **options):
    try:
        return uat.approximate(f, lower, upper, tolerance, **options)
    except uat.ToleranceNotMet as missed:
        return missed.network


def cause(f, lower, upper, tolerance):
    """Of a miss by a network that is too small to meet any of these goals."""
    most = 100 if np.ndim(lower) == 0 else 40
    net = best_network(f, lower, upper, tolerance, max_parameters=most, effort=0.02)
    return net.report.get("likely_cause")


def radius(x):
    return np.hypot(x[:, 0] - 0.13, x[:, 1] + 0.21)


SQUARE = [-1, -1], [1, 1]
SMOOTH = {
    "wave_packet": (lambda x: np.cos(300 * x) / np.hypot(1, 40 * x), -1, 1.5),
    "narrow_bells": (lambda x: np.exp(-((x / 20) ** 2)) * (2 + np.cos(x / 3)), -1e3, 3e3),
    "early_peak": (lambda x: x * x * np.exp(-x), 0, 1e3),
    "front": (lambda x: np.tanh(1e5 * (x - 0.37)), 0, 1),
    "resonance": (lambda x: 1 / (1e-8 + (x - 0.61) ** 2), 0, 1),
    "pole_just_outside": (lambda x: 1 / (x + 1e-5), 0, 1),
    "far_from_the_origin": (lambda x: np.sin(300 * (x - 1e6)), 1e6, 1e6 + 1),
    "rounded_corner": (lambda x: np.hypot(x - 0.4, 1e-4), 0, 1),
    "curved_front": (lambda x: np.tanh(2e3 * (radius(x) - 0.6)), *SQUARE),
}
SINGULAR = {
    "small_step_on_a_slope": ("jump", lambda x: 5 * x + 0.02 * (x > 0.71), 0, 1),
    "step_on_a_wave": ("jump", lambda x: np.sin(5 * x) - (x > 2.2), 0, 3),
    "step_near_a_face": ("jump", lambda x: 1.0 * (x > 0.998), 0, 1),
    "step_at_a_face": ("jump", lambda x: 1.0 * (x > 0), 0, 1),
    "curved_step": ("jump", lambda x: x[:, 0] + (radius(x) > 0.6), *SQUARE),
    "odd_pole": ("pole", np.tan, 0, 2),
    "even_pole": ("pole", lambda x: (x - 0.3137) ** -2, 0, 1),
    "weak_pole": ("pole", lambda x: abs(x - 0.3137) ** -0.25, 0, 1),
    "logarithm": ("pole", lambda x: np.log(abs(x - 0.3137)), 0, 1),
    "logarithm_on_an_offset": ("pole", lambda x: 1000 + np.log(abs(x - 0.3137)), 0, 1),
    "pole_at_a_face": ("pole", lambda x: 1 / (x + 1e-30), 0, 1),
    "curved_pole": ("pole", lambda x: 1 / (radius(x) - 0.6), *SQUARE),
    "corner": ("kink", lambda x: abs(x - 0.3137), 0, 1),
    "corner_on_a_wave": ("kink", lambda x: np.maximum(np.sin(3 * x), 0.5), 0, 1),
    "cusp": ("kink", lambda x: np.sqrt(abs(x - 0.3137)), 0, 1),
    "root_at_a_face": ("kink", np.sqrt, 0, 1),
    "cube_root": ("kink", lambda x: np.cbrt(x - 0.3137), 0, 1),
    "curved_crease": ("kink", lambda x: abs(x[:, 1] - x[:, 0] ** 2 + 0.3), *SQUARE),
    "root_along_a_face": ("kink", lambda x: np.sqrt(1 - x[:, 0]) + x[:, 1], *SQUARE),
}


@pytest.mark.parametrize("name", SMOOTH)
def test_a_steep_smooth_function_is_not_called_singular(name):
    assert cause(*SMOOTH[name], 1e-6) == "budget"


@pytest.mark.parametrize(
    "problem",
    [
        (lambda x: np.cos(500 * x) / np.hypot(1, 50 * x), -1, 1, 1e-6),
        (lambda x: np.exp(-(x**2)), -1e4, 2e4, 1e-4),
        (lambda x: x * np.exp(-x), 0, 1e5, 1e-4),
    ],
    ids=["waves", "bell", "peak"],
)
def test_nor_is_a_narrow_feature_under_the_default_caps(problem):
    assert best_network(*problem, effort=0.02).report.get("likely_cause") in (None, "budget")


@pytest.mark.parametrize("name", SINGULAR)
def test_a_singularity_is_named(name):
    expected, *problem = SINGULAR[name]
    assert cause(*problem, 1e-6) == expected


@pytest.mark.parametrize("name", ["cusp", "curved_crease"])
def test_the_remedy_for_a_kink_is_regions(name):
    report = best_network(*SINGULAR[name][1:], 1e-9, effort=0.01).report
    assert report.likely_cause == "kink"
    assert report.diagnosis.count("give regions") == 1
    assert 'form="any" may come closer' in report.diagnosis
    assert ("about four digits" in report.diagnosis) == (name == "curved_crease")


@pytest.mark.parametrize(
    ("tip", "tilt"),
    [
        ([0, 0, 0], 0),
        ([0.4, -0.3, 0.55], 0.5),
        ([0, 0, 0, 0, 0, 0], 0),
        ([0.3, -0.4, 0.2, 0.5, -0.1], 0),
        ([0.3, -0.4, 0.2, 0.5], 1.5),  # so steep that the tip is not the lowest point
        ([0.5, -0.2, 0.1, 0.6, -0.5, 0.3, 0.1, -0.3], 0.3),
    ],
    ids=str,
)
def test_the_error_at_the_tip_of_a_cone_is_reported(tip, tilt):
    def cone(x):
        return np.linalg.norm(x - tip, axis=1) + tilt * x[:, 0]

    net = best_network(cone, [-1] * len(tip), [1.2] * len(tip), 0.1, effort=0.02)
    x = np.array([tip], float)
    assert abs(net(x) - cone(x)).max() < 1.5 * net.report.max_error


HARD_ON_A_LINE = {
    "kink": (lambda x: abs(x - 0.3), 1e-3),
    "kink_on_a_wave": (lambda x: np.sin(9 * x) + abs(x - 0.61) / 10, 3e-4),
    "step": (lambda x: np.sign(x - 0.3), 0.1),
}


@pytest.mark.parametrize("most", [20, 60, 400])
@pytest.mark.parametrize("name", HARD_ON_A_LINE)
def test_few_evaluations_on_a_line_do_not_hide_a_miss(name, most):
    f, tolerance = HARD_ON_A_LINE[name]
    x = np.linspace(0, 1, 2001)[:, None]
    for seed in range(4):
        net = best_network(f, 0, 1, tolerance, max_evaluations=most, seed=seed, effort=0.01)
        if net.report.stop_reason == "tolerance_met":
            assert abs(net(x) - f(x)).max() <= 1.2 * tolerance
            assert "points checked the model" in net.report.warnings[0]


def test_a_step_between_two_of_few_samples_is_no_success():
    # One steep unit can match every sample, wherever in that gap the true step lies.
    for seed in range(4):
        with pytest.raises(uat.ToleranceNotMet):
            uat.approximate(
                lambda x: np.sign(x - 0.3),
                0,
                1,
                max_evaluations=100,
                max_parameters=10,
                seed=seed,
                tolerance=1e-6,
            )


def test_a_hole_in_the_domain_is_no_step():
    def f(x):
        return np.where(abs(x - 0.5) > 0.1, x > 0.5, np.nan)

    net = uat.approximate(f, 0, 1, 1e-6, invalid="skip", max_evaluations=400)
    assert net([[0.2], [0.8]])[:, 0] == pytest.approx([0, 1], abs=1e-6)
