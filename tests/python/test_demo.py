import importlib.util
import re
import subprocess

import numpy as np
import pytest


@pytest.fixture
def demo(root, run_python):
    return lambda *arguments, **keywords: run_python(
        root / "docs/examples/demo.py", *arguments, **keywords
    )


def figure(label, result):
    return float(re.search(rf"{label}\D*([\d.,e+-]+)", result.stdout)[1].replace(",", ""))


@pytest.fixture
def timer(root, linking, tmp_path):
    flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{root}/include"]
    source, program = root / "docs/examples/demo/time_call.c", tmp_path / "time_call"
    subprocess.run(["cc", *flags, source, *linking, "-o", program], check=True)
    return program


@pytest.mark.skipif(not importlib.util.find_spec("vega_datasets"), reason="needs vega_datasets")
def test_a_function_and_a_table(demo, timer):
    result = demo("--timer", timer)
    assert 0 < figure("Largest error", result) < 1e-10
    assert figure("One call", result) > 0
    assert "ns from C" in result.stdout
    assert figure("a straight line", result) == pytest.approx(3.36, abs=0.03)  # as by NumPy's lstsq
    assert figure("Held-out RMSE", result) < 0.87 * figure("a straight line", result)
    assert 0.85 < figure("intervals hold", result) / 398 < 0.95
    assert "docs/start.md" in result.stdout.splitlines()[-1]


def test_it_uses_only_public_names(root):
    assert not re.search(r"(uat|net)\._|import _", (root / "docs/examples/demo.py").read_text())


def test_a_spreadsheet_with_labels_gaps_and_repeated_names(demo, tmp_path):
    lines = ["Wear tests", "", "metal;load;load;-wear"]
    for row in range(60):
        metal, load = ["brass", "cast  iron", "cast iron"][row % 3], row // 3 % 7 / 4
        wear = "n/a" if row == 5 else 10 * (metal == "brass") + load
        lines.append(f"{metal};{load};{row % 2 if row % 10 else ''};{wear}".replace(".", ","))
    (tmp_path / "table.csv").write_text("\r\n".join(lines), encoding="utf-8-sig")
    result = demo(tmp_path / "table.csv")
    assert "59 rows" in result.stdout
    assert "'metal', 'load [1]', 'load [2]'" in result.stdout
    assert figure("Held-out RMSE", result) < 0.01 < 1 < figure("guessing the mean", result)
    assert "--categories --missing -o" in result.stdout


def test_a_table_too_small_for_error_bars(demo, tmp_path):
    (tmp_path / "table.csv").write_text("a,b\n" + "1,2\n2,4\n3,6\n" * 4)
    assert re.search("Error bars +none", demo(tmp_path / "table.csv").stdout)


def test_a_table_with_no_header_a_constant_column_and_large_units(demo, rng, tmp_path):
    x = rng.uniform(-1, 1, 200)
    np.savetxt(tmp_path / "table.csv", np.c_[x + 1e6, np.ones(200), 1e9 * x**2], delimiter=";")
    result = demo(tmp_path / "table.csv")
    assert "200 rows" in result.stdout
    assert figure("Held-out RMSE", result) < 0.1 * figure("guessing the mean", result)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        ("", "table.csv"),
        ("a,b\n1,2\n", "at least 10 rows"),
        ("a,b\n" + "1,2\n" * 20 + "1,high\n", "high"),
        ("a,b\n" + "1,2\n" * 20 + "1,inf\n", "line 22, column 2"),
    ],
    ids=["missing", "empty", "short", "text", "infinity"],
)
def test_a_bad_table_gets_one_line(content, message, demo, tmp_path):
    if content is not None:
        (tmp_path / "table.csv").write_text(content)
    result = demo(tmp_path / "table.csv", check=False)
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_the_step_by_step_loop(root, run_python):
    result = run_python(root / "docs/examples/step_by_step.py")
    assert figure("held-out RMSE", result) < 0.1 * figure("guessing the mean", result)
