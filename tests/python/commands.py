"""What the tests of the subcommands share."""

import csv
import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import uat
from uat._cli import main

QUICK = "--optimizer lm --hidden 4 --iterations 30"
MODEL = Path("m.safetensors")
X = np.random.default_rng(0).uniform(1, 2, (60, 2))
Y = X[:, 0] * X[:, 1] ** 2


def write(name, header, *columns):
    np.savetxt(name, np.column_stack(columns), "%.17g", ",", header=header, comments="")


def cells(text):
    return list(csv.reader(io.StringIO(text)))


def last_column(text):
    return [float(row[-1]) for row in cells(text)[1:]]


def figure(text, label):
    return float(re.search(rf"{label} +RMSE ([-+.e\d]+)", text)[1])


def shell(script, folder):
    command = f'uat() {{ {shlex.quote(sys.executable)} -m uat "$@"; }}\n'
    env = {**os.environ, "PYTHONPATH": str(Path(uat.__file__).parents[1])}
    return subprocess.run(
        ["bash", "-c", command + script], cwd=folder, env=env, capture_output=True, text=True
    )


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder that has t.csv, and checks its exit code."""
    monkeypatch.chdir(tmp_path)
    write("t.csv", "a,b,y", X, Y)

    def run(line, code=0):
        try:
            actual = main(shlex.split(line))
        except SystemExit as exit:
            actual = exit.code
        out, err = capsys.readouterr()
        assert actual == code, out + err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def fitted(run):
    run(f"fit t.csv -o {MODEL} {QUICK}")
    return uat.load(MODEL)
