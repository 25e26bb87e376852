"""The subcommands, called in this process unless a test needs a process of their own."""

import csv
import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from released import each_release, skip_if_repeated

import uat
from uat._binding.options import option_table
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


def test_fit_is_the_fit_of_the_python_package(run):
    result = run(f"fit t.csv -o {MODEL} {QUICK} --seed 3 --no-standardize --activation silu")
    net = uat.load(MODEL)
    options = {"seed": 3, "standardize": False, "activation": "silu"}
    same = uat.fit(X, Y, optimizer="lm", hidden=4, iterations=30, **options)
    assert net.parameters.tolist() == same.parameters.tolist()
    assert (net.input_names, net.output_names) == (("a", "b"), ("y",))
    assert re.search(r"Inputs +a, b\nTarget +y\nRows +60\n", result.out)
    assert result.err == ""


def test_columns_are_chosen_by_name_or_number(run):
    run(f"fit t.csv --target A --target 2 --log-outputs b --log-inputs -o {MODEL} {QUICK}")
    net = uat.load(MODEL)
    assert (net.input_names, net.output_names) == (("y",), ("a", "b"))
    assert (list(net.input_scaling[2]), list(net.output_scaling[2])) == ([1], [0, 1])
    run(f"fit t.csv --ignore a -o {MODEL} {QUICK}")
    assert uat.load(MODEL).input_names == ("b",)


def test_folds_measure_rows_that_were_left_out(run):
    noise = np.random.default_rng(1).normal(size=20)
    write("noise.csv", "a,b,y", np.tile(X[:20], (3, 1)), np.tile(noise, 3))
    out = run("fit noise.csv --folds 4 --optimizer lm --hidden 12 --iterations 200").out
    assert figure(out, "Training error") < 0.01
    assert figure(out, "4-fold error") > 0.5
    assert figure(run(f"fit t.csv --folds 4 {QUICK}").out, "4-fold error") < 0.02
    assert re.search(r"\n4-fold error    RMSE \S+, mean absolute \S+, largest \S+\n", out)
    assert not MODEL.exists()


def test_a_warning_is_printed(run):
    printed = run(f"fit t.csv -o {MODEL} --max-seconds 1e-9").out
    assert re.findall(r"Warning +(.*)", printed) == uat.load(MODEL).report.warnings != []


def test_help_has_every_option_of_the_library(run):
    text = "".join(run("fit --help").out.split())
    for name, entry in option_table().items():
        if "fit" in entry["calls"] and name != "missing_targets":  # --missing covers it
            assert "--" + name.replace("_", "-") in text
            assert "".join(entry["description"].split())[:30] in text


def test_help_imports_nothing_heavy(run_python):
    result = run_python("-X", "importtime", "-m", "uat", "--help")
    assert "predict" in result.stdout
    assert not re.search("pandas|matplotlib|onnx$|scipy", result.stderr)


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("fit t.csv", 2, "-o model.safetensors"),
        ("fit t.csv -o t.csv", 2, "would overwrite the input"),
        ("fit t.csv -o no/m.safetensors", 2, "there is no folder no"),
        ("fit t.csv -o m.onnx", 2, "uat convert"),
        ("fit t.csv -o MODEL --target yy", 2, r"no column 'yy' \(is it 'y'\?\)"),
        ("fit t.csv -o MODEL --target 0", 2, "no column '0'"),
        ("fit t.csv -o MODEL --target y --inputs a,y", 2, "'y' would be used twice"),
        ("fit t.csv -o MODEL --inputs y", 2, "give --target"),
        ("fit t.csv -o MODEL --inputs a b", 2, "commas"),
        ("fit t.csv -o MODEL --hidden 0", 2, "--hidden has 0"),
        ("fit t.csv -o MODEL --hidden x", 2, "--hidden"),
        ("fit t.csv -o MODEL --seed 99999999999999999999", 2, "seed"),
        ("fit t.csv -o MODEL --optimizer lm --learning-rate 1", 2, "--learning-rate does not"),
        ("fit t.csv -o MODEL --optimizer sgd --learning-rate 1e9", 2, "diverged"),
        ("fit t.csv -o MODEL --log-inputs y", 2, "not one of 'a', 'b'"),
        ("fit t.csv -o MODEL --folds 61", 2, "--folds"),
        ("fit t.csv -o MODEL --encoding klingon", 2, "not a known encoding"),
        ("fit t.csv -o MODEL --skip -1", 2, "--skip"),
        ("fit t.csv -o MODEL --skip 99", 3, "no rows"),
        ("fit none.csv -o MODEL", 3, "none.csv: No such file"),
        ("fit . -o MODEL", 3, "directory"),
        ("fit bad.csv -o MODEL", 3, r"bad.csv: line 3, column 1 \('a'\)"),
        ("fit bad.csv -o MODEL --drop-incomplete --log-outputs", 3, "line 4, .*no logarithm"),
        ("predict MODEL bad.csv", 3, "no column 'b'"),
        ("predict MODEL t.csv --inputs a", 2, "1 column, not 2"),
        ("predict t.csv MODEL", 3, "t.csv"),
        ("predict MODEL MODEL", 3, "not utf-8 text"),
        ("info none.safetensors", 3, "none.safetensors"),
        ("train", 2, "invalid choice"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_the_model(run, fitted, line, code, message):
    Path("bad.csv").write_text("a,y\n1,2\nx,3\n4,-5\n")
    result = run(line.replace("MODEL", str(MODEL)), code)
    assert re.search(message, result.err)
    assert result.out == ""
    assert MODEL.read_bytes() == fitted.to_bytes()


def test_a_missing_package_names_its_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert "libuat[tables]" in run(f"fit t.xlsx -o {MODEL}", 2).err


def test_numpy_is_enough_for_text_and_each_other_need_names_its_extra(run, tmp_path):
    (packages := tmp_path / "packages").mkdir()
    for folder in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / folder.name).symlink_to(folder)
    script = f"""
        uat() {{ PYTHONPATH=$PYTHONPATH:packages {shlex.quote(sys.executable)} -S -m uat "$@"; }}
        uat fit t.csv -o {MODEL} {QUICK} && uat predict {MODEL} t.csv || exit
        uat plot {MODEL} -o m.png; uat check {MODEL} t.parquet; uat convert {MODEL} m.onnx
    """
    result = shell(script, tmp_path)
    assert "a,b,y,predicted y" in result.stdout
    assert re.findall(r"libuat\[(\w+)", result.stderr) == ["plot", "tables", "onnx"]
    assert "Traceback" not in result.stderr


def test_ctrl_c_saves_the_best_so_far_and_keeps_the_earlier_model(run, fitted, monkeypatch):
    def interrupt(progress):
        if progress.error < 0.1:
            signal.raise_signal(signal.SIGINT)

    fit = uat.fit
    monkeypatch.setattr(uat, "fit", lambda *data, **more: fit(*data, progress=interrupt, **more))
    result = run(f"fit t.csv -o {MODEL} --optimizer lm --hidden 9 --iterations 999999", 130)
    assert f"saved the best model so far to {MODEL}" in result.err
    net = uat.load(MODEL)
    assert (net.widths, net.input_names) == ((2, 9, 1), ("a", "b"))
    assert np.std(net(X)[:, 0] - Y) < 0.5 * np.std(Y)
    assert Path(f"{MODEL}.1.bak").read_bytes() == fitted.to_bytes()


def test_ctrl_c_among_the_folds_saves_the_finished_model(run, fitted, monkeypatch):
    def interrupt(progress):
        if progress.stage == "validating":
            signal.raise_signal(signal.SIGINT)

    fit = uat.fit
    monkeypatch.setattr(uat, "fit", lambda *data, **more: fit(*data, progress=interrupt, **more))
    result = run(f"fit t.csv -o new.safetensors --folds 60 {QUICK}", 130)
    assert "while cross-validating; the model is saved in new.safetensors" in result.err
    assert "fold error" not in result.out
    assert uat.load("new.safetensors").parameters.tolist() == fitted.parameters.tolist()


def test_unbuffered_output_is_not_written_row_by_row(run, fitted, monkeypatch):
    class Pipe(io.BytesIO):
        def write(self, data):
            writes.append(bytes(data))
            return len(data)

    writes = []
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(Pipe(), write_through=True))
    run(f"predict {MODEL} t.csv")
    assert [data.count(b"\n") for data in writes] == [len(X) + 1]


def test_predictions_read_back_exactly_across_pieces(run, fitted, monkeypatch):
    monkeypatch.setattr("uat._cli.table.PIECE_CELLS", 60)
    result = run(f"predict {MODEL} t.csv")
    header, *rows = cells(result.out)
    assert header == ["a", "b", "y", "predicted y"]
    table = np.array(rows, float)
    assert table[:, :3].tolist() == np.column_stack([X, Y]).tolist()
    # A row's last bit may depend on its place in a batch, so the batches are those of the command.
    pieces = [fitted(rows)[:, 0] for rows in np.split(X, [21, 42])]
    assert table[:, 3].tolist() == np.concatenate(pieces).tolist()
    assert result.err == ""


def test_columns_are_matched_by_name_in_any_order(run, fitted):
    expected = fitted(X)[:, 0].tolist()
    write("other.csv", "extra, B ,A", Y, X[:, ::-1])
    assert last_column(run(f"predict {MODEL} other.csv").out) == expected
    write("other.csv", "q,p", X[:, ::-1])
    assert last_column(run(f"predict {MODEL} other.csv --inputs p,q").out) == expected
    write("other.csv", "a,b,a", X, Y)
    assert "could be columns 1 and 3" in run(f"predict {MODEL} other.csv", 3).err


def test_without_names_the_order_is_assumed_aloud(run, fitted):
    write("bare.csv", "", X)
    result = run(f"predict {MODEL} bare.csv")
    assert last_column(result.out) == fitted(X)[:, 0].tolist()
    assert "assuming --inputs 1,2" in result.err
    assert "2 columns of numbers" in run(f"check {MODEL} bare.csv", 3).err
    write("bare.csv", "", X, X)
    assert "--inputs" in run(f"predict {MODEL} bare.csv", 3).err


def test_a_model_of_a_table_without_names_remembers_its_columns(run):
    write("bare.csv", "", Y, X)
    run(f"fit bare.csv --target 1 -o {MODEL} {QUICK}")
    assert figure(run(f"check {MODEL} bare.csv").out, "Error") < 0.02
    write("new.csv", "", X)
    assert last_column(run(f"predict {MODEL} new.csv").out) == uat.load(MODEL)(X)[:, 0].tolist()


def test_copied_text_stays_text_and_numbers_stay_numbers(run, fitted):
    Path("new.csv").write_text(
        '=name;a;b;c\n=1+1;1,5;1,25;-2,5\n"@x, ""y""";1,5;1,25;-1+2\n007;1,5;1,25;+A1\n'
        "x;1,5;1,25;\n"
    )
    assert [row[:-1] for row in cells(run(f"predict {MODEL} new.csv").out)] == [
        ["'=name", "a", "b", "c"],
        ["'=1+1", "1.5", "1.25", "-2.5"],
        ['\'@x, "y"', "1.5", "1.25", "'-1+2"],
        ["007", "1.5", "1.25", "'+A1"],
        ["x", "1.5", "1.25", ""],
    ]


def test_dropped_rows_and_rows_outside_the_domain_are_counted(run, fitted):
    Path("new.csv").write_text("id,a,b\np,1.5,1.5\nq,,1.5\nr,1.5,9\ns,0,1.5\n")
    result = run(f"predict {MODEL} new.csv --drop-incomplete")
    assert [row[0] for row in cells(result.out)] == ["id", "p", "r", "s"]
    assert "dropped 1 incomplete row, on line 3" in result.err
    assert "2 of 3 rows lie outside the model's domain, first on line 4" in result.err


def test_check_gives_the_errors_and_the_worst_lines(run, fitted, monkeypatch):
    monkeypatch.setattr("uat._cli.table.PIECE_CELLS", 60)
    y = Y.copy()
    y[[50, 3]] += [4, -2]
    write("test.csv", "y,a,b", y, X)
    out = run(f"check {MODEL} test.csv --tolerance 5").out
    rmse = np.sqrt(np.mean((fitted(X)[:, 0] - y) ** 2))
    assert figure(out, "Error") == pytest.approx(rmse, rel=1e-3)
    assert re.findall(r"^ +(\d+) ", out, re.MULTILINE)[:2] == ["52", "5"]
    assert "is over 3" in run(f"check {MODEL} test.csv --tolerance 3", 1).err


def test_info(run, fitted):
    described = json.loads(run(f"info {MODEL} --json").out)
    assert described["widths"] == [2, 4, 1]
    assert (described["input_names"], described["output_names"]) == (["a", "b"], ["y"])
    assert described["report"]["rows"] == 60
    assert f"a, from {X[:, 0].min():.6g} to {X[:, 0].max():.6g}" in run(f"info {MODEL}").out
    uat.Network([2, 3, 2]).save(MODEL)
    assert "no fit has measured" in run(f"info {MODEL}").out


def test_a_pipe_that_closes_early_is_no_error(run, fitted):
    write("long.csv", "a,b", np.tile(X, (100, 1)))
    result = shell(f"cat long.csv | uat predict {MODEL} - | head -1", Path.cwd())
    assert (result.stdout, result.stderr) == ("a,b,predicted y\n", "")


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


def test_the_suggested_command_draws_the_fit(run):
    Path("my table.csv").write_text("Run 7\n" + Path("t.csv").read_text().partition("\n")[2])
    out = run(f"fit 'my table.csv' --skip 1 --target 1 -o {MODEL} {QUICK}").out
    run(re.search(r"Try next +uat (.*)", out)[1])
    assert Path("fit.png").read_bytes().startswith(b"\x89PNG")
    assert ".png, .svg or .pdf" in run(f"plot {MODEL} -o fit.doc", 2).err


def test_convert(run, fitted):
    run(f"convert {MODEL} m.onnx")
    run("convert m.onnx back.safetensors")
    np.testing.assert_allclose(uat.load("back.safetensors")(X), fitted(X), rtol=1e-12)
    run(f"convert {MODEL} m.c --name pump --precision float --with-jacobian")
    fitted.to_c("same.c", name="pump", precision="float", with_jacobian=True)
    assert Path("m.c").read_text() == Path("same.c").read_text()
    assert "must end in" in run(f"convert {MODEL} m.txt", 2).err
    assert "does not apply" in run(f"convert {MODEL} m.onnx --with-jacobian", 2).err
    assert "2x" in run(f"convert {MODEL} m.c --name 2x", 2).err
    Path("junk.onnx").write_text("junk")
    assert "junk.onnx" in run("convert junk.onnx new.safetensors", 3).err


def walk_through(folder):
    page = (folder / "command-line.md").read_text(encoding="utf-8")
    return "set -eo pipefail\n" + "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", page))


@each_release
def test_the_released_walk_through(release, root, tmp_path):
    script = walk_through(release / "pages")
    skip_if_repeated(script == walk_through(root / "docs"))
    result = shell(script, tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_walk_through_in_the_manual(root, tmp_path):
    result = shell(walk_through(root / "docs"), tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Held-out error" in result.stdout
    assert last_column((tmp_path / "predicted.csv").read_text()) == [pytest.approx(32.5, abs=0.3)]
    assert (tmp_path / "pump.png").read_bytes().startswith(b"\x89PNG")
    assert last_column((tmp_path / "worn.csv").read_text()) == [pytest.approx(3.5, abs=0.6)]
    assert "void damped(" in (tmp_path / "damped.c").read_text()
