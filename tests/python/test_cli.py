"""What the subcommands have in common, the small ones, and the manual's walk-through."""

import json
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
from released import each_release, skip_if_repeated

import commands
import uat
from commands import MODEL, QUICK, X, last_column, shell

run, fitted = commands.run, commands.fitted  # fixtures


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


def test_info(run, fitted):
    described = json.loads(run(f"info {MODEL} --json").out)
    assert described["widths"] == [2, 4, 1]
    assert (described["input_names"], described["output_names"]) == (["a", "b"], ["y"])
    assert described["report"]["rows"] == 60
    assert f"a, from {X[:, 0].min():.6g} to {X[:, 0].max():.6g}" in run(f"info {MODEL}").out
    uat.Network([2, 3, 2]).save(MODEL)
    assert "no fit has measured" in run(f"info {MODEL}").out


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
