"""`uat fit` on a clean table."""

import re
import signal
from pathlib import Path

import numpy as np

import commands
import uat
from commands import MODEL, QUICK, X, Y, figure, write
from uat._binding.options import option_table

run, fitted = commands.run, commands.fitted  # fixtures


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


def test_the_suggested_command_draws_the_fit(run):
    Path("my table.csv").write_text("Run 7\n" + Path("t.csv").read_text().partition("\n")[2])
    out = run(f"fit 'my table.csv' --skip 1 --target 1 -o {MODEL} {QUICK}").out
    run(re.search(r"Try next +uat (.*)", out)[1])
    assert Path("fit.png").read_bytes().startswith(b"\x89PNG")
    assert ".png, .svg or .pdf" in run(f"plot {MODEL} -o fit.doc", 2).err
