"""Functions that cannot be approximated, that misbehave, or that are trivial."""

import pickle
import re
import signal

import numpy as np
import pytest

import uat
from probing import (
    UNIT_SQUARE,
    errors,
    probes,
    quickly_missed,
    wave,
)


def step(x):
    return np.where(x[:, 0] > 0.3, 1.0, 0.0)


def pole(x):
    return 1 / (x[:, 0] - 0.3)


@pytest.mark.parametrize("inputs", [1, 2])
@pytest.mark.parametrize(("f", "cause"), [(step, "jump"), (pole, "pole")])
def test_a_step_or_a_pole_is_found_and_named(f, cause, inputs):
    error = quickly_missed(
        f, [0] * inputs, [1] * inputs, 1e-3, max_evaluations=20_000, max_parameters=300
    )
    net, report = error.network, error.network.report
    assert report.likely_cause == cause
    assert cause in str(error)
    assert report.evaluations <= 20_000
    assert report.worst_point[0] == pytest.approx(0.3, abs=0.01)
    assert report.max_error == pytest.approx(errors(net, f, np.array([report.worst_point])).max())
    assert report.max_error >= 0.45


def test_away_from_a_step_the_best_model_is_good():
    net = quickly_missed(step, 0, 1, 1e-3).network
    x = probes(0, 1)
    assert np.median(errors(net, step, x)) < 1e-2
    assert errors(net, step, x).max() <= 1.5 * net.report.max_error


@pytest.mark.parametrize("inputs", [1, 2])
def test_noise_is_named_and_smoothed(inputs, rng):
    def clean(x):
        return np.sin(3 * x[:, 0])

    box = [0] * inputs, [1] * inputs
    error = quickly_missed(lambda x: rng.normal(clean(x), 0.01), *box, 1e-4, max_parameters=300)
    assert error.network.report.likely_cause == "noise"
    assert "noisy" in str(error)
    assert 0.02 < error.network.report.max_error < 0.1
    assert errors(error.network, clean, probes(*box)).mean() < 0.01


def test_a_tolerance_below_rounding():
    error = quickly_missed(np.sin, -3, 3, 1e-18)
    report = error.network.report
    assert report.likely_cause == "rounding"
    assert "rounding" in str(error)
    assert 1e-18 < report.max_error < 1e-13
    assert errors(error.network, np.sin, probes(-3, 3)).max() < 1e-13
    assert report.diagnosis in str(report)


def test_a_miss_can_cross_to_another_process():
    error = quickly_missed(np.sin, -3, 3, 1e-12, max_parameters=20)
    copy = pickle.loads(pickle.dumps(error))
    assert str(copy) == str(error)
    assert copy.network.report == error.network.report
    np.testing.assert_array_equal(copy.samples.x, error.samples.x)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_patch_that_is_not_finite_is_named_and_the_other_samples_are_kept(bad):
    good = []

    def in_patch(x):
        return (abs(x - [0.6, 0.4]) < 0.05).all(axis=-1)

    def f(x):
        good.extend(x[~in_patch(x)])
        return np.where(in_patch(x), bad, wave(x))

    with pytest.raises(ValueError, match="finite") as raised:
        uat.approximate(f, *UNIT_SQUARE, 1e-3)
    point = re.search(r"point \((.*?), (.*?)\)", str(raised.value)).groups()
    assert in_patch(np.array(point, float))
    np.testing.assert_array_equal(raised.value.samples.x, good)


def on_third_call(action):
    """Gives a function that is `wave` until then, and the list of the batches that it has done."""
    batches = []

    def f(x):
        if len(batches) == 2:
            return action(x)
        batches.append(x.copy())
        return wave(x)

    return f, batches


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda x: np.zeros(len(x) + 1), r"shape \(\d+,\)"),
        (lambda x: np.zeros(len(x) - 1), r"shape \(\d+,\)"),
        (lambda x: np.zeros((1, len(x))), r"shape \(1, \d+\)"),
        (lambda x: np.zeros((len(x), 1, 1)), r"shape \(\d+, 1, 1\)"),
        (lambda x: 1.0, r"shape \(\).*vectorized=False"),
        (lambda x: x, "2 outputs.* 1"),
    ],
    ids=["long", "short", "transposed", "three axes", "number", "more outputs"],
)
def test_a_wrong_shape_is_named_and_the_samples_are_kept(wrong, message):
    f, batches = on_third_call(wrong)
    with pytest.raises(ValueError, match=message) as raised:
        uat.approximate(f, *UNIT_SQUARE, 1e-4)
    np.testing.assert_array_equal(raised.value.samples.x, np.concatenate(batches))


def test_the_functions_own_exception_reaches_the_caller():
    failure = LookupError("no licence")

    def fail(x):
        raise failure

    f, batches = on_third_call(fail)
    with pytest.raises(LookupError) as raised:
        uat.approximate(f, *UNIT_SQUARE, 1e-4)
    assert raised.value is failure
    np.testing.assert_array_equal(failure.samples.x, np.concatenate(batches))
    assert failure.network.report.stop_reason == "cancelled"


def test_ctrl_c_inside_the_function_reaches_the_caller():
    f, batches = on_third_call(lambda x: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt) as raised:
        uat.approximate(f, *UNIT_SQUARE, 1e-4)
    np.testing.assert_array_equal(raised.value.samples.x, np.concatenate(batches))


def test_an_exception_in_the_first_call_has_no_network():
    with pytest.raises(ZeroDivisionError) as raised:
        uat.approximate(lambda x: 1 / 0, *UNIT_SQUARE, 1e-4)
    assert raised.value.network is None
    assert len(raised.value.samples.x) == 0


@pytest.mark.parametrize("logarithmic", [False, True])
@pytest.mark.parametrize("inputs", [1, 2])
def test_the_function_is_called_on_the_corners_and_never_outside(inputs, logarithmic):
    # These do not survive a round trip through a shift and a scale.
    lower, upper = [0.1, 1 / 3][:inputs], [0.7, np.pi][:inputs]

    def f(x):
        assert ((lower <= x) & (x <= upper)).all()
        return np.sin(x.sum(axis=1))

    x = uat.approximate(f, lower, upper, 1e-3, log_inputs=logarithmic).samples.x.tolist()
    assert lower in x
    assert upper in x


@pytest.mark.parametrize("vectorized", [True, False])
def test_a_function_may_overwrite_its_argument(vectorized):
    in_place = uat.approximate(lambda x: np.square(x, out=x), -3, 3, 1e-8, vectorized=vectorized)
    clean = uat.approximate(np.square, -3, 3, 1e-8)
    np.testing.assert_array_equal(in_place.parameters, clean.parameters)
    np.testing.assert_array_equal(in_place.samples.x, clean.samples.x)


@pytest.mark.parametrize("inputs", [1, 3, 12])
@pytest.mark.parametrize(
    "f",
    [
        lambda x: np.zeros(len(x)),
        lambda x: np.full(len(x), 2.5),
        lambda x: 3 * x[:, 0] - x[:, -1] / 7 + 1,
    ],
    ids=["zero", "constant", "line"],
)
def test_a_constant_or_a_line_needs_no_hidden_unit(f, inputs):
    box = [-1] * inputs, [2] * inputs
    net = uat.approximate(f, *box, 1e-12)
    assert net.widths == (inputs, 1)
    assert errors(net, f, probes(*box)).max() <= 1e-12
    assert net.report.evaluations - net.report.held_out_rows < 200


def test_an_input_with_no_effect_leaves_the_model_small():
    def f(x):
        return np.sin(x[:, 1])

    box = [0, 0, 0], [1, 3, 1]
    net = uat.approximate(f, *box, 1e-4)
    assert errors(net, f, probes(*box)).max() <= 1e-4
    assert net.parameters.size <= 100
