"""`uat approximate`."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest

import commands
import uat
from commands import MODEL

run = commands.run  # a fixture

FUNCTIONS = """\
import math
import numpy as np

def smooth(x):
    print("called")
    return np.sin(x[:, 0]) + x[:, 1]

def point(x):
    return math.sin(x[0])

def step(x):
    return np.sign(x[:, 0] - 0.3)

def fails(x):
    raise RuntimeError("no licence")

def undefined(x):
    return np.full(len(x), np.nan)

calls = []
def interrupted(x):
    calls.append(x)
    if len(calls) == 3:
        raise KeyboardInterrupt
    return step(x)
"""


@pytest.fixture
def approximate(run, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("f.py").write_text(FUNCTIONS)
    return lambda line, code=0: run(f"approximate {line} -o {MODEL}", code)


def test_approximate(approximate):
    result = approximate("f.py:smooth --box -1:.5 v=-2e-1:3 --tolerance 1e-2")
    net = uat.load(MODEL)
    assert np.array(net.domain).tolist() == [[-1, -0.2], [0.5, 3]]
    assert net.input_names == ("x1", "v")
    assert net([-0.5, 2])[0] == pytest.approx(np.sin(-0.5) + 2, abs=1e-2)
    assert "Largest error" in result.out
    assert "called" not in result.out
    approximate("f.py:point --no-vectorized --box 1:2 --log-inputs 1 --relative 1e-2")
    assert uat.load(MODEL)([1.5])[0] == pytest.approx(np.sin(1.5), rel=1e-2)


def test_approximate_takes_a_period(approximate):
    for periodic in "t=2pi", f"1={2 * np.pi}":
        approximate(
            f"f.py:point --no-vectorized --box t=0:7 --periodic {periodic} --tolerance 1e-3"
        )
        net = uat.load(MODEL)
        assert net.periodic == {"t": 2 * np.pi}
        assert net([100])[0] == pytest.approx(np.sin(100), abs=1e-3)
    assert (
        "not one of 't'" in approximate("f.py:step --box t=0:1 --periodic u=1 --tolerance 1", 2).err
    )


def test_an_unfinished_approximation_is_saved(approximate):
    result = approximate("f.py:step --box 0:1 --tolerance 1e-6 --max-evaluations 300", 1)
    assert "the tolerance was not met; saved" in result.err
    assert uat.load(MODEL).report.max_error > 1e-6
    assert "saved the best" in approximate("f.py:interrupted --box 0:1 --tolerance 1e-6", 130).err


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("f.py --box 0:1 --tolerance 1", 2, "FILE.py:FUNCTION"),
        ("f.py:other --box 0:1 --tolerance 1", 2, "no function 'other'"),
        ("f.py:step --box 1:0 --tolerance 1", 2, "low end first"),
        ("f.py:step --box 1 --tolerance 1", 2, "not LOW:HIGH"),
        ("f.py:step --box 0:1", 2, "--tolerance"),
        ("f.py:step --box 0:1 --tolerance -1e-3", 2, "--tolerance"),
        ("f.py:step --box -1:1 --tolerance 1 --log-inputs", 2, "logarithm"),
        ("none.py:f --box 0:1 --tolerance 1", 3, "No such file"),
        ("t.csv:f --box 0:1 --tolerance 1", 3, "loading t.csv raised NameError on line 1"),
        ("f.py:fails --box 0:1 --tolerance 1", 3, "RuntimeError on line 15: no licence"),
        ("f.py:point --box 0:1 0:1 --tolerance 1", 3, "--no-vectorized"),
        ("f.py:undefined --box 0:1 --tolerance 1", 3, "(?i)nan"),
    ],
)
def test_a_mistake_in_approximating(approximate, line, code, message):
    assert re.search(message, approximate(line, code).err)
    assert not MODEL.exists()
