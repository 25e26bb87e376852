"""`uat predict` and `uat check` with a plain model."""

import io
import re
from pathlib import Path

import numpy as np
import pytest

import commands
import uat
from commands import MODEL, QUICK, X, Y, cells, figure, last_column, shell, write

run, fitted = commands.run, commands.fitted  # fixtures


def test_unbuffered_output_is_not_written_row_by_row(run, fitted, monkeypatch):
    class Pipe(io.BytesIO):
        def write(self, data):
            writes.append(bytes(data))
            return len(data)

    writes = []
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(Pipe(), write_through=True))
    run(f"predict {MODEL} t.csv")
    assert [data.count(b"\n") for data in writes] == [len(X) + 1]


def test_predictions_read_back_exactly_across_chunks(run, fitted, monkeypatch):
    monkeypatch.setattr("uat._cli.table.CHUNK_CELLS", 60)
    result = run(f"predict {MODEL} t.csv")
    header, *rows = cells(result.out)
    assert header == ["a", "b", "y", "predicted y"]
    table = np.array(rows, float)
    assert table[:, :3].tolist() == np.column_stack([X, Y]).tolist()
    # A row's last bit may depend on its place in a batch, so the batches are those of the command.
    chunks = [fitted(rows)[:, 0] for rows in np.split(X, [21, 42])]
    assert table[:, 3].tolist() == np.concatenate(chunks).tolist()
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
    monkeypatch.setattr("uat._cli.table.CHUNK_CELLS", 60)
    y = Y.copy()
    y[[50, 3]] += [4, -2]
    write("test.csv", "y,a,b", y, X)
    out = run(f"check {MODEL} test.csv --tolerance 5").out
    rmse = np.sqrt(np.mean((fitted(X)[:, 0] - y) ** 2))
    assert figure(out, "Error") == pytest.approx(rmse, rel=1e-3)
    assert re.findall(r"^ +(\d+) ", out, re.MULTILINE)[:2] == ["52", "5"]
    assert "is over 3" in run(f"check {MODEL} test.csv --tolerance 3", 1).err


def test_a_redirected_table_is_utf8_in_any_locale(run, fitted, tmp_path):
    Path("named.csv").write_text("a,b,site\n1.5,1.5,Kraków 水\n", encoding="utf-8")
    shell(f"PYTHONIOENCODING=cp1252 uat predict {MODEL} named.csv > out.csv", tmp_path)
    assert cells(Path("out.csv").read_text(encoding="utf-8"))[1][2] == "Kraków 水"


def test_a_pipe_that_closes_early_is_no_error(run, fitted):
    write("long.csv", "a,b", np.tile(X, (100, 1)))
    result = shell(f"cat long.csv | uat predict {MODEL} - | head -1", Path.cwd())
    assert (result.stdout, result.stderr) == ("a,b,predicted y\n", "")
