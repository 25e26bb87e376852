"""pyarrow, NumPy alone and the row-by-row reader give the same output, and none loses a file."""

import datetime
import os
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest

import commands
import uat
from commands import MODEL, cells, write
from uat._cli import main
from uat._cli.table.cells import TypedNumber
from uat._cli.table.numbers import Numbers

run = commands.run  # a fixture

ODD_CELLS = [
    *(
        "",
        "x",
        " 3 ",
        '"4"',
        ' "5"',
        '"a,b;c"',
        '"q""r"',
        '5"',
        '"',
        '"x\ny"',
        "é",
        "\xa07",
        "a\x1bb",
    ),
    *(
        "1D3",
        "1 000",
        "\u22122",
        "+3",
        "5.",
        ".5",
        "1e999",
        "1_0",
        "1,5",
        '"1,500"',
        "0.5-100",
        "007",
    ),
    *("nan", "NA", "-inf", "#N/A", "=1+1", "@x", "# c", "1 # c", "---", "Total", "\ufeff1"),
]


@pytest.fixture(autouse=True)
def copier(run):
    """A model that gives its input a."""
    net = uat.Network.from_layers([([[1.0], [0.0]], None)])
    net.input_names = ["a", "b"]
    net.save(MODEL)


@pytest.fixture
def each_way(monkeypatch, capsys):
    """Predicts in each way, checks that they agree, and gives the output."""

    def predict(*arguments):
        results = []
        for way in "pyarrow", "numpy", "rows":
            with monkeypatch.context() as patch:
                least = 0 if way == "pyarrow" else np.inf
                patch.setattr("uat._cli.table.text.ARROW_CHARACTERS", least)
                patch.setattr("uat._cli.csv_output.ARROW_CELLS", least)
                if way == "rows":
                    patch.setattr("uat._cli.table.text._split_if_clean", lambda *_: None)
                results.append((main(["predict", str(MODEL), *arguments]), *capsys.readouterr()))
        assert results[0] == results[1] == results[2]
        return results[0][1]

    return predict


@pytest.mark.parametrize("marks", [",.", ";,"])
def test_an_odd_cell_is_read_alike(each_way, marks):
    delimiter, mark = marks
    for index, cell in enumerate(ODD_CELLS):
        for column in range(3):
            rows = [[f"{row}{mark}5", "p", "-2"] for row in range(6)]
            rows[4 + index % 2][column] = cell
            lines = map(delimiter.join, [["a", "note", "b"], *rows])
            Path("t.csv").write_text("\n".join(lines))
            each_way("t.csv", *["--drop-incomplete"] * (column == 2))


def test_rows_and_lines_hold_across_blocks(each_way, run, monkeypatch):
    monkeypatch.setattr("uat._cli.table.CHUNK_CELLS", 12)
    notes = ['"two\nlines"' if row % 7 == 4 else "one" for row in range(330)]
    rows = [f"{row},1,{note}\n" + "\n" * (row % 11 == 0) for row, note in enumerate(notes)]
    Path("t.csv").write_text(text := "a,b,note\n" + "".join(rows))
    expected = [[str(row), "1", note.strip('"'), f"{row}.0"] for row, note in enumerate(notes)]
    assert cells(each_way("t.csv"))[1:] == expected
    Path("t.csv").write_text(text + "1,x,one\n")
    assert f"line {len(text.splitlines()) + 1}, column 2" in run(f"predict {MODEL} t.csv", 3).err


def test_floats_are_spelt_as_python_spells_them(each_way, rng):
    values = rng.normal(size=2000) * 10.0 ** rng.integers(-12, 20, 2000)
    powers = np.array([float(f"1e{power}") for power in range(-12, 20)])
    values = np.r_[values, powers, -powers, np.nextafter(powers, 0), 0, 1e-300, 3e-5, 12]
    np.save("t.npy", np.c_[values, np.round(values)])
    expected = [[repr(it), repr(round(it, 0)), repr(it)] for it in values.tolist()]
    assert cells(each_way("t.npy"))[1:] == expected


def test_stored_cells_are_copied_as_python_prints_them(each_way):
    noon = datetime.datetime(2024, 1, 2, 12)
    times = [noon, noon.replace(microsecond=500), None]
    table = {
        "a": [Decimal("1.50"), Decimal("-0.01"), Decimal("2.00")],
        "b": [True, False, True],
        "count": [2**62 + 1, None, -3],
        "size": [0.5, None, 1e-7],
        "note": ['say "a, b"', None, "c"],
        "day": [noon.date(), None, noon.date()],
        "time": times,
        "zoned": [it and it.replace(tzinfo=datetime.timezone.utc) for it in times],
        "list": [[1, 2], None, []],
    }
    pyarrow.parquet.write_table(pa.table(table), "t.parquet", row_group_size=2)
    expected = [
        ["nan" if it is None else str(it) for it in row]
        for row in zip(*table.values(), strict=True)
    ]
    assert [row[:-1] for row in cells(each_way("t.parquet"))[1:]] == expected


@pytest.mark.parametrize("name", ["t.csv", "t.parquet", "t.npy", "t.csv without pyarrow"])
def test_clean_rows_are_not_converted_one_by_one(run, monkeypatch, rng, name):
    values = rng.normal(size=(6000, 2))
    write("t.csv", "a,b", values)
    np.save("t.npy", values)
    pyarrow.parquet.write_table(pa.table(list(values.T), names=["a", "b"]), "t.parquet")
    if "without" in name:
        monkeypatch.setitem(sys.modules, "pyarrow", None)
    calls = []
    for owner, method in (Numbers, "value"), (Numbers, "respelt"), (TypedNumber, "__new__"):
        original = getattr(owner, method)
        monkeypatch.setattr(owner, method, lambda *it, f=original: calls.append(1) or f(*it))
    out = run(f"predict {MODEL} {name.split()[0]}").out
    assert commands.last_column(out) == values[:, 0].tolist()
    assert len(calls) < 1000  # the first rows, which show the layout


def test_pandas_is_not_imported(run, run_python, rng):
    table = pa.table({"a": rng.normal(size=6000), "b": [1] * 6000, "note": ["=a, b", None] * 3000})
    pyarrow.parquet.write_table(table, "t.parquet")
    script = f"""
import sys
from uat._cli import main
assert main(["predict", "{MODEL}", "t.parquet", "-o", "p.csv"]) == 0
assert main(["predict", "{MODEL}", "p.csv", "-o", "q.csv"]) == 0
print("pandas" in sys.modules, "pyarrow.csv" in sys.modules)
"""
    assert run_python("-c", script).stdout == "False True\n"


def test_a_failure_part_way_leaves_the_earlier_output(run, monkeypatch):
    monkeypatch.setattr("uat._cli.table.CHUNK_CELLS", 30)
    Path("kept.csv").touch(0o600)
    Path("out.csv").symlink_to("kept.csv")
    assert run(f"predict {MODEL} t.csv -o out.csv").out == ""
    whole = run(f"predict {MODEL} t.csv").out
    assert (Path("kept.csv").read_text(), os.stat("kept.csv").st_mode & 0o777) == (whole, 0o600)
    Path("bad.csv").write_text(Path("t.csv").read_text() + "1,x,2\n")
    before = sorted(os.listdir())
    for name in "out.csv", "new.csv":
        assert "line 62" in run(f"predict {MODEL} bad.csv -o {name}", 3).err
    assert (Path("out.csv").read_text(), sorted(os.listdir())) == (whole, before)
    assert "would overwrite" in run(f"predict {MODEL} t.csv -o t.csv", 2).err
    assert "written as CSV" in run(f"predict {MODEL} t.csv -o out.parquet", 2).err


def test_a_decimal_comma_is_respelt_where_only_a_copied_column_has_one(run):
    net = uat.Network([1, 1])
    net.input_names = ["a"]
    net.save("one.safetensors")
    Path("commas.csv").write_text("a;b\n1;1,5\n2;2,25\n")
    rows = run("predict one.safetensors commas.csv").out.splitlines()[1:]
    assert [row.split(",")[1] for row in rows] == ["1.5", "2.25"]
