"""Measures an approximation on points that it has not seen."""

import numpy as np

import uat

SQUARE = [-1, -1], [1, 1]
UNIT_SQUARE = [0, 0], [1, 1]


def wave(x):
    return np.sin(3 * x[:, 0]) * np.exp(x[:, 1])


def wave_with_jacobians(x):
    return wave(x), np.c_[3 * np.cos(3 * x[:, 0]) * np.exp(x[:, 1]), wave(x)][:, None]


def cube(inputs):
    return [-1] * inputs, [1] * inputs


def probes(lower, upper, count=20_000):
    """A third of the coordinates are on a face."""
    lower, upper = np.atleast_1d(lower, upper)
    unit = np.random.default_rng(0).uniform(-0.25, 1.25, (count, len(lower))).clip(0, 1)
    return (lower + unit * (upper - lower)).clip(lower, upper)


def errors_by_output(net, f, x):
    return abs(net(x) - np.reshape(f(x), (len(x), -1)))


def errors(net, f, x):
    return errors_by_output(net, f, x).max(axis=1)


def assert_honestly_met(net, f, x, tolerance):
    worst = errors(net, f, x).max()
    assert worst <= tolerance
    assert worst <= 1.5 * net.report.max_error + 1e-3 * tolerance


def missed(*arguments, **options):
    """The exception of a search that must miss its goal."""
    try:
        uat.approximate(*arguments, **options)
    except uat.ToleranceNotMet as exception:
        return exception
    raise AssertionError("the goal was met")


def quickly_missed(*arguments, **options):
    return missed(*arguments, effort=0.05, **options)


class Counted:
    """A function that keeps the points it was called at."""

    def __init__(self, function):
        self.function, self.batches = function, []

    def __call__(self, x):
        self.batches.append(x.copy())
        return self.function(x)

    @property
    def points(self):
        return np.vstack(self.batches)
