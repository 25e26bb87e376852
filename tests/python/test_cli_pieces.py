"""The subcommands on models of pieces."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import commands
import uat
from commands import MODEL, cells, figure, write
from piece_models import labels_of, sample_model

run = commands.run  # a fixture

X = np.random.default_rng(0).uniform(0.5, 2, (40, 3))
LABELS = labels_of(X)
OUTSIDE = (LABELS < 0).sum()

FUNCTIONS = """
import numpy as np

print("loaded")

def f(x):
    return np.where(x[..., 0] < 0.3, np.sin(x[..., 0]), 2 + x[..., 0] ** 2)

def phase(x):
    return x[..., 0] >= 0.3

def root(x):
    return np.where(x[:, 0] < 0.3, np.nan, np.sqrt(1 + x[:, 0]))

def fails(x):
    raise RuntimeError("no licence")
"""


@pytest.fixture
def net(run):
    """It is saved, and rows.csv has targets that it misses by 0.5 wherever it has a value."""
    net = sample_model(outputs=1)
    net.input_names, net.output_names = ["a", "b", "c"], ["y"]
    net.save(MODEL)
    write("rows.csv", "a,b,c,y", X, np.nan_to_num(net(X)) + 0.5)
    return net


@pytest.fixture
def approximate(run, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("f.py").write_text(FUNCTIONS)
    return lambda line, code=0: run(f"approximate {line} -o {MODEL}", code)


def test_info(run, net):
    out = run(f"info {MODEL}").out
    assert re.search(
        r"Pieces +3, with 53 parameters in all\n +a tree of depth 3, with 5 cells", out
    )
    assert re.search(r"Hidden layers +3-4 \(sin\), in 2 pieces\n +3-3-2 \(sin, sin\)", out)
    assert re.search(r"Labels +-7 \(outside\), 0, 2, 4\n", out)
    assert json.loads(run(f"info {MODEL} --json").out)["pieces"]["count"] == 3


def test_predict(run, net):
    result = run(f"predict {MODEL} rows.csv --region")
    header, *rows = cells(result.out)
    assert header[-2:] == ["predicted y", "predicted region"]
    np.testing.assert_array_equal(np.array(rows, float)[:, -2:], np.c_[net(X), LABELS])
    assert re.search(f"{OUTSIDE} of 40 rows lie outside .* no values there", result.err)


def test_check_counts_the_rows_that_have_no_prediction(run, net):
    out = run(f"check {MODEL} rows.csv").out
    assert figure(out, "Error") == 0.5
    assert f"40, of which {OUTSIDE} outside the model's domain; the errors leave out" in out
    assert "no prediction misses" in run(f"check {MODEL} rows.csv --tolerance 1", 1).err
    write("outside.csv", "a,b,c,y", X[LABELS < 0], np.ones(OUTSIDE))
    assert "every row" in run(f"check {MODEL} outside.csv", 3).err


def test_plot_and_convert(run, net):
    run(f"plot {MODEL} rows.csv -o model.png")
    assert Path("model.png").read_bytes().startswith(b"\x89PNG")
    run(f"convert {MODEL} m.onnx")
    np.testing.assert_allclose(
        onnxruntime.InferenceSession("m.onnx").run(None, {"x": X})[0], net(X)
    )
    run(f"convert {MODEL} m.c --name pump")
    net.to_c("same.c", name="pump")
    assert Path("m.c").read_text() == Path("same.c").read_text()


def test_a_start_gives_its_names(approximate):
    approximate("f.py:f --box t=0.5:1 --tolerance 1e-2")
    approximate(f"f.py:f --box 0.5:1 --tolerance 1e-4 --start {MODEL}")
    net = uat.load(MODEL)
    assert net.input_names == ("t",)
    assert net([0.7]) == pytest.approx(2.49, abs=1e-4)
    for box, message in ("u=0:1", "inputs of --start: 't'"), ("0:1 0:1", "but --start has 1"):
        assert message in approximate(f"f.py:f --box {box} --tolerance 1 --start {MODEL}", 2).err


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        ("--regions other", 2, "no function 'other'"),
        ("--regions f.py", 2, "FILE.py:FUNCTION"),
        ("--regions none.py:phase", 3, "No such file"),
        ("--regions fails", 3, "fails raised RuntimeError on line 16: no licence"),
        ("--regions f.py:root", 3, "whole numbers"),
        ("--regions phase --form plain", 2, '--form is "plain"'),
        ("--border-distance 2", 2, "--border-distance"),
        ("--start none.safetensors", 3, "none.safetensors"),
    ],
)
def test_mistakes(approximate, flags, code, message):
    err = approximate(f"f.py:f --box 0:1 --tolerance 1e-3 {flags}", code).err
    assert message in err
    assert err.count("loaded") <= 1
    assert not MODEL.exists()


@pytest.mark.parametrize("flags", ["--regions phase", "--regions ./f.py:phase --no-vectorized"])
def test_approximating_with_regions(approximate, flags):
    result = approximate(f"f.py:f --box 0:1 --tolerance 1e-7 --border-distance 1e-4 {flags}")
    assert result.err.count("loaded") == 1
    assert re.search(r"Regions +0, 1\nBorders +the goal holds beyond 0.0001", result.out)
    net = uat.load(MODEL)
    assert net.region([0.299, 0.301]).tolist() == [0, 1]
    assert net([0.299, 0.301]) == pytest.approx([np.sin(0.299), 2 + 0.301**2], abs=1e-7)


def test_approximating_past_invalid_points(approximate):
    approximate("f.py:root --box 0:1 --tolerance 1e-7 --invalid skip --form any")
    net = uat.load(MODEL)
    assert net.in_domain([0.299, 0.301]).tolist() == [False, True]
    assert net([0.44]) == pytest.approx(1.2, abs=1e-7)


def test_a_fit_of_any_form_names_its_groups(run):
    x = np.random.default_rng(0).random((300, 2))
    write("rows.csv", "a,b,u,v", x, np.sin(5 * x))
    quick = "--hidden 6 --activation tanh --effort 0.1"
    run(f"fit rows.csv --target u,v --form any {quick} -o {MODEL}")
    assert re.search(r"Output groups +2, .*\n +u: 2-6-1 .*\n +v: 2-6-1 ", run(f"info {MODEL}").out)
    run(f"check {MODEL} rows.csv --tolerance 0.01")
