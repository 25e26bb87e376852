"""Asking and telling, samples from earlier runs, progress and cancelling."""

import numpy as np
import pytest

import uat
from probing import (
    UNIT_SQUARE,
    errors,
    probes,
    quickly_missed,
    wave,
    wave_with_jacobians,
)


def recording(f, points):
    def record(x):
        points.extend(map(tuple, x))
        return f(x)

    return record


@pytest.mark.parametrize(
    ("f", "box", "options"),
    [(np.abs, (-1, 1), {}), (wave, UNIT_SQUARE, {}), (wave, UNIT_SQUARE, {"max_evaluations": 200})],
    ids=["one input", "two inputs", "small budget"],
)
def test_no_point_is_paid_for_twice(f, box, options):
    points = []
    net = uat.approximate(recording(f, points), *box, 1e-2, effort=0.1, **options)
    assert len(set(points)) == len(points) == net.report.evaluations
    np.testing.assert_array_equal(net.samples.x, points)
    np.testing.assert_array_equal(net.samples.y.ravel(), f(net.samples.x).ravel())


def test_samples_given_back_are_used_and_not_paid_for_again():
    first = uat.approximate(wave, *UNIT_SQUARE, 1e-2)
    points = []
    net = uat.approximate(recording(wave, points), *UNIT_SQUARE, 1e-4, samples=first.samples)
    assert not set(points) & set(map(tuple, first.samples.x))
    assert net.report.evaluations == len(points)
    assert net.report.rows == len(first.samples.x) + len(points)
    assert 1000 < net.report.held_out_rows <= len(points)
    assert errors(net, wave, probes(*UNIT_SQUARE)).max() <= 1e-4


def test_samples_given_back_do_not_count_against_the_cap():
    samples = quickly_missed(np.sin, -3, 3, 1e-12, max_parameters=20).samples
    net = uat.approximate(np.sin, -3, 3, 1e-12, samples=samples, max_evaluations=100)
    assert net.report.evaluations <= 100 < len(samples.x)


def test_samples_outside_the_box_and_repeats_are_passed_over():
    x = np.array([0.25, 0.25, 0.5, 7.0])
    search = uat.Approximation(0, 1, 1e-3, samples=(x, np.sin(x)))
    np.testing.assert_array_equal(search.samples.x, [[0.25], [0.5]])


def test_samples_keep_their_jacobians(rng):
    x = rng.random((5, 2))
    y, jacobians = wave_with_jacobians(x)
    search = uat.Approximation(*UNIT_SQUARE, 1e-3, jacobians=True, samples=(x, y, jacobians))
    np.testing.assert_array_equal(search.samples.jacobians, jacobians)


@pytest.mark.parametrize(
    ("samples", "options", "message"),
    [
        ((np.zeros((3, 1)), np.zeros(3)), {}, r"shape \(3, 1\)"),
        ((np.zeros((3, 2)), np.zeros(4)), {}, r"shape \(3, 2\)"),
        ((np.zeros((3, 2)), [0, np.nan, 0]), {}, "row 1"),
        ((np.zeros((3, 2)), np.zeros(3)), {"jacobians": True}, "jacobians"),
    ],
)
def test_bad_samples(samples, options, message):
    with pytest.raises(ValueError, match=message):
        uat.Approximation(*UNIT_SQUARE, 1e-3, samples=samples, **options)


@pytest.mark.parametrize("most_rows", [None, 100])
def test_telling_all_or_some_gives_the_bits_of_approximate(most_rows):
    def f(x):
        return x[:, 0] * x[:, 1]

    search = uat.Approximation(*UNIT_SQUARE, 1e-3)
    while len(x := search.ask()):
        np.testing.assert_array_equal(search.ask(), x)
        search.tell(f(x[:most_rows]))
    assert search.ask().shape == (0, 2)
    expected = uat.approximate(f, *UNIT_SQUARE, 1e-3)
    np.testing.assert_array_equal(search.result().parameters, expected.parameters)


def test_a_point_that_failed_stays_pending():
    search = uat.Approximation(*UNIT_SQUARE, 1e-2)
    x = search.ask()
    y = wave(x)
    y[[1, 3]] = np.nan
    with pytest.raises(ValueError, match="finite"):
        search.tell(y)
    np.testing.assert_array_equal(search.ask(), x[[1, 3]])
    while len(x := search.ask()):
        search.tell(wave(x))
    assert search.result().report.stop_reason == "tolerance_met"


def test_a_refused_tell_changes_nothing():
    search = uat.Approximation(*UNIT_SQUARE, 1e-2)
    x = search.ask()
    with pytest.raises(ValueError, match="pending"):
        search.tell(np.zeros(len(x) + 1))
    with pytest.raises(ValueError, match="jacobians"):
        search.tell(*wave_with_jacobians(x))
    with pytest.raises(ValueError, match="no model"):
        search.result()
    np.testing.assert_array_equal(search.ask(), x)


def test_an_empty_tell_changes_nothing():
    search = uat.Approximation(*UNIT_SQUARE, 1e-2)
    x = search.ask()
    search.tell([])
    search.tell(x[:2])
    search.tell([])
    np.testing.assert_array_equal(search.ask(), x[2:])


def test_progress_is_told_and_changes_nothing():
    seen = []
    net = uat.approximate(wave, *UNIT_SQUARE, 1e-4, progress=seen.append)
    assert "fitting" in {progress.stage for progress in seen}
    fractions = [progress.fraction for progress in seen]
    assert fractions == sorted(fractions)
    assert 0 <= fractions[0] < fractions[-1] <= 1
    assert seen[-1].error < seen[0].error
    np.testing.assert_array_equal(
        net.parameters, uat.approximate(wave, *UNIT_SQUARE, 1e-4).parameters
    )


def test_cancelling_gives_the_best_network_so_far():
    networks = []

    def stop_when_near(progress):
        networks.append(progress.network())
        return progress.error < 1e8

    net = uat.approximate(wave, *UNIT_SQUARE, 1e-10, progress=stop_when_near)
    assert net.report.stop_reason == "cancelled"
    assert errors(net, wave, probes(*UNIT_SQUARE)).max() < 0.1
    np.testing.assert_array_equal(net.parameters, networks[-1].parameters)


def test_cancelling_at_once_still_uses_the_first_samples():
    net = uat.approximate(lambda x: 5 + np.sin(x), 0, 1, 1e-9, progress=lambda progress: True)
    assert net.report.stop_reason == "cancelled"
    assert net.report.max_error < 1


def test_an_exception_in_the_progress_callback_carries_the_work_so_far():
    def interrupt(progress):
        if progress.error < 1e8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as raised:
        uat.approximate(wave, *UNIT_SQUARE, 1e-10, progress=interrupt)
    assert raised.value.network.report.max_error < 0.1
    assert len(raised.value.samples.x) == raised.value.network.report.evaluations
