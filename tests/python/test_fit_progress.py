"""Watching a fit, and stopping it."""

import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat

X = np.random.default_rng(0).random((400, 3))
Y = np.sin(5 * X[:, :1]) * X[:, 1:2]
ENDLESS = {"optimizer": "adamw", "hidden": [16], "iterations": 10**8, "schedule": "constant"}


def test_progress_comes_in_order_on_the_calling_thread(capsys):
    seen, threads = [], set()

    def watch(progress):
        seen.append(progress)
        threads.add(threading.get_ident())

    watched = uat.fit(X, Y, effort=0.05, progress=watch)
    assert threads == {threading.get_ident()}
    for name in ("fraction", "seconds"):
        values = [getattr(progress, name) for progress in seen]
        assert values == sorted(values)
    assert 0 <= seen[0].fraction < seen[-1].fraction <= 1
    with pytest.raises(ValueError, match="only during the callback"):
        seen[0].network()
    assert_array_equal(watched.parameters, uat.fit(X, Y, effort=0.05).parameters)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("optimizer", ["auto", "lm", "lbfgs", "adamw", "sgd"])
def test_cancelling_gives_the_best_so_far(optimizer):
    best = []

    def watch(progress):
        if progress.error < 0.5:
            best.append(progress.network())
        return bool(best)

    net = uat.fit(X, Y, optimizer=optimizer, effort=3, progress=watch)
    assert net.report.stop_reason == "cancelled"
    assert len(best) == 1
    assert np.mean((net(X) - Y) ** 2) < 0.6 * Y.var()
    assert net.report.training_rmse == pytest.approx(np.sqrt(np.mean((net(X) - Y) ** 2)))


def test_cancelling_at_once_gives_the_mean():
    net = uat.fit(X, Y, progress=lambda _: True)
    assert net.report.stop_reason == "cancelled"
    assert_allclose(net(2 * X), Y.mean())


def test_an_exception_reaches_the_caller_with_the_network():
    with pytest.raises(ZeroDivisionError) as caught:
        uat.fit(X, Y, progress=lambda _: 1 / 0, **ENDLESS)
    assert caught.value.network.report.stop_reason == "cancelled"


def test_a_time_limit_and_the_progress_line(capsys):
    net = uat.fit(X, Y, max_seconds=1.5, progress=True, **ENDLESS)
    assert net.report.stop_reason == "time_limit"
    out, err = capsys.readouterr()
    assert (out, "% " in err, err[-1]) == ("", True, "\r")


def test_an_endless_fit_that_is_stopped_has_learnt():
    net = uat.fit(X, Y, progress=lambda progress: progress.seconds > 1, **ENDLESS)
    assert net.report.training_rmse < 0.5 * Y.std()


INTERRUPTED = """
import os, signal, sys, threading
import numpy as np, uat

signal.signal(signal.SIGINT, signal.default_int_handler)
x = np.random.default_rng(0).random((3000, 5))
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    uat.fit(x, np.sin(9 * x).prod(axis=1), optimizer=sys.argv[1], effort=1000)
except KeyboardInterrupt as interrupt:
    print(interrupt.network.report.stop_reason)
"""


@pytest.mark.parametrize("optimizer", ["auto", "lbfgs"])
def test_ctrl_c(optimizer, run_python):
    result = run_python("-c", INTERRUPTED, optimizer)
    assert (result.stdout, result.stderr) == ("cancelled\n", "")
