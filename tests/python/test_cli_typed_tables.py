"""Workbooks, Parquet and .npy files, whose cells have types."""

from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest

from saved_tables import CLEAN, NAMES, UNNAMED, VALUES, cases, read_file
from uat._cli.messages import DataError


def test_stored_true_and_false_are_one_and_zero(tmp_path, capsys):
    frame = pd.DataFrame({"u": [0.5, 1.5, 3], "on": [True, False, True], "y": [4.0, 5, 7]})
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    np.save(tmp_path / "t.npy", frame.to_records(index=False))
    frame.to_csv(tmp_path / "t.csv", index=False)
    expected = ["u", "on", "y"], [[0.5, 1, 4], [1.5, 0, 5], [3, 1, 7]]
    for suffix in ("parquet", "xlsx", "npy"):
        assert read_file(tmp_path / f"t.{suffix}", "--inputs", "u,on") == expected
        # As in 1.0, the column is left out unless it is asked for.
        assert read_file(tmp_path / f"t.{suffix}")[0] == ["u", "y"]
        assert "'on', which holds true and false; --categories, --inputs" in capsys.readouterr().err
    assert read_file(tmp_path / "t.csv")[0] == ["u", "y"]
    assert read_file(tmp_path / "t.csv", "--inputs", "u,on") == expected
    np.save(tmp_path / "t.npy", np.eye(2, dtype=bool))
    assert read_file(tmp_path / "t.npy")[1] == [[1, 0], [0, 1]]
    frame[["u", "y", "on"]].to_parquet(tmp_path / "t.parquet")
    assert read_file(tmp_path / "t.parquet")[0] == ["u", "y"]
    assert read_file(tmp_path / "t.parquet", "--target", "on")[0] == ["u", "y", "on"]
    frame.assign(on=[True, False, "unknown"]).to_excel(tmp_path / "t.xlsx", index=False)
    assert read_file(tmp_path / "t.xlsx")[0] == ["u", "y"]
    frame[["on", "y"]].to_parquet(tmp_path / "t.parquet")
    assert read_file(tmp_path / "t.parquet") == (["on", "y"], [[1, 4], [0, 5], [1, 7]])


def save_workbook(path, *sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for state, rows in sheets:
        sheet = book.create_sheet(state)
        sheet.sheet_state = state
        for row in rows:
            sheet.append(row)
    book.active = len(sheets) - 1
    book.save(path)
    return path


def test_the_first_visible_sheet_is_read(tmp_path):
    other = [["u", "v"], [1, 2], [3, 5]]
    sheets = ("hidden", other), ("veryHidden", other), ("visible", [NAMES, *VALUES])
    path = save_workbook(tmp_path / "t.xlsx", *sheets)
    assert read_file(path) == (NAMES, VALUES)
    assert read_file(path, "--sheet", "hidden")[1] == other[1:]


@cases(
    {
        "an error": (
            [*VALUES, [1, "#DIV/0!", 3]],
            "line 6, column 2 .*'#DIV/0!' is a spreadsheet's",
        ),
        "a formula": ([*VALUES, [1, 2, "=A6"]], "line 6, column 3 .*formula has no saved value"),
        "an input of formulas": ([[1, "=A2", 2], [3, "=A3", 5]], "line 2, column 2 .*formula"),
        "a target of formulas": ([[1, 2, "=A2"], [3, 5, "=A3"]], "line 2, column 3 .*formula"),
        "only formulas": ([["=1", "=2", "=3"]] * 2, "line 2, .*formula"),
    }
)
def test_a_workbooks_bad_cell_is_named_by_its_cause(tmp_path, case):
    with pytest.raises(DataError, match=case[1]):
        read_file(save_workbook(tmp_path / "t.xlsx", ("visible", [NAMES, *case[0]])))


def test_a_workbook(tmp_path):
    path = tmp_path / "book.XLSX"
    rows = [
        ["Wind tunnel", None, None],
        NAMES,
        ["m/s", "-", "N"],
        *VALUES[:2],
        [None] * 3,
        *VALUES[2:],
    ]
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        for sheet, more in (("good", []), ("bad", [[1, None, 3]])):
            place = {"sheet_name": sheet, "startrow": 1, "startcol": 1}
            pd.DataFrame(rows + more).to_excel(book, header=False, index=False, **place)
    assert read_file(path) == (NAMES, VALUES)
    with pytest.raises(DataError, match=r"line 10, column 3 .*empty"):
        read_file(path, "--sheet", "bad")


def test_parquet(tmp_path):
    frame = pd.DataFrame(VALUES, columns=NAMES, index=[7, 3, 9, 4])
    frame.to_parquet(tmp_path / "t.parquet")
    assert read_file(tmp_path / "t.parquet") == (NAMES, VALUES)
    frame.iloc[2, 1] = None
    frame.to_parquet(tmp_path / "t.parquet", index=False)
    with pytest.raises(DataError, match="line 3, column 2"):
        read_file(tmp_path / "t.parquet")


def test_npy(tmp_path, rng):
    path, values = tmp_path / "t.npy", rng.normal(size=(5, 3)).astype(np.float32)
    np.save(path, np.asfortranarray(values))
    assert read_file(path) == (UNNAMED, values.tolist())
    np.save(path, np.rec.fromarrays(np.transpose(VALUES), names=NAMES))
    assert read_file(path) == (NAMES, VALUES)
    np.save(path, np.zeros((2, 2, 2)))
    with pytest.raises(DataError, match=r"shape \(2, 2, 2\)"):
        read_file(path)


@pytest.mark.parametrize("flags", [[], ["--decimal", ","], ["--decimal", "."]], ids=str)
def test_stored_numbers_do_not_depend_on_the_decimal_mark(tmp_path, flags):
    decimals = [Decimal("6.096"), Decimal("1234.500"), Decimal("-0.001")]
    frame = pd.DataFrame({"u": decimals, "v": [1.125, 2.5, 1e-30], "w": [7, 8000, -9]})
    values = frame.to_numpy(float)
    frame.to_parquet(tmp_path / "t.parquet")
    frame.astype(float).to_excel(tmp_path / "t.xlsx", index=False)
    np.save(tmp_path / "t.npy", values.astype(np.longdouble))
    for suffix in ("parquet", "xlsx", "npy"):
        assert read_file(tmp_path / f"t.{suffix}", *flags)[1] == values.tolist()


def test_only_the_text_among_stored_numbers_has_a_decimal_mark(tmp_path):
    frame = pd.DataFrame({"u": [6.096, "2,5", 1.25], "v": [0.5, 1.125, 3]})
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    assert read_file(tmp_path / "t.xlsx")[1] == [[6.096, 0.5], [2.5, 1.125], [1.25, 3]]


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "npy"])
def test_a_damaged_binary_file(tmp_path, suffix):
    (path := tmp_path / f"t.{suffix}").write_text(CLEAN)
    with pytest.raises(DataError, match=f"cannot be read as a .{suffix} file"):
        read_file(path)
