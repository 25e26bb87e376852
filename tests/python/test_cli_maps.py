"""Two-way lookup maps, with --map and without it."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import commands
import saved_tables
import uat
from commands import MODEL, QUICK, cells, figure
from saved_tables import cases, each_line, read_file
from uat._cli.messages import DataError

run, read = commands.run, saved_tables.read  # fixtures

TOP = "rpm\\load,10,20,30,40\n"
BODY = "1000,1.5,2.5,3.25,4\n2000,2,4.5,6,7.5\n3500,3,6.25,9,11\n"
MAP = TOP + BODY
GRID = np.loadtxt(BODY.splitlines(), delimiter=",")
LONG = [[row[0], 10 * at, row[at]] for row in GRID.tolist() for at in (1, 2, 3, 4)]
NAMES, UNNAMED = ["rpm", "load", "value"], ["row", "column", "value"]

FORMS = {
    "clean": (MAP, NAMES),
    "a slash": (MAP.replace("\\", " / "), NAMES),
    "one name": (MAP.replace("rpm\\load", "km/h"), ["km/h", "column", "value"]),
    "units": (MAP.replace("rpm\\load", "v (m/s)/load"), ["v (m/s)", "load", "value"]),
    "an empty corner": (MAP.replace("rpm\\load", ""), UNNAMED),
    "0 in the corner": (MAP.replace("rpm\\load", "0"), UNNAMED),
    "NaN in the corner": (MAP.replace("rpm\\load", "NaN"), UNNAMED),
    "spaces and no corner": (MAP.replace("rpm\\load", "").replace(",", "  "), UNNAMED),
    "decimal commas": (MAP.replace(",", ";").replace(".", ","), NAMES),
    "a title": ("Torque in Nm,,,,\n\n" + MAP, NAMES),
    "a name above": (",load,,,\n" + MAP, NAMES),
    "comments": ("# made today\n" + MAP + "# end\n", NAMES),
    "margins": (each_line(MAP, ",{},"), NAMES),
    "a row of units": (TOP + "1/min,Nm,Nm,Nm,Nm\n" + BODY, NAMES),
    "a ruled line": (TOP + "---,---,---,---,---\n" + BODY, NAMES),
}


@cases(FORMS)
def test_a_map_is_unfolded(read, case):
    assert read(case[0], "--map") == (case[1], LONG)


@cases(FORMS)
def test_without_the_flag_a_map_is_recognised(read, capsys, case):
    try:
        read(case[0])
        said = ""
    except DataError as error:
        said = str(error)
    assert re.search(r"line \d looks like .* map. Add --map", capsys.readouterr().err + said)


def test_a_table_is_not_taken_for_a_map(read, capsys):
    paths = "file,x,y\n" + "".join(f"runs\\{at},{at},{at + 1}\n" for at in range(4))
    label = "kind,x,y\nin,1,2\nin\\out,2,3\nout,3,5\nin,4,1\n"
    latex = "$\\alpha$,b,c,d,e\n" + BODY
    for content in "a,b,c,d,e\n" + BODY, BODY, "0,0,0\n1,2,3\n2,4,6\n", paths, label, latex:
        read(content)
        assert "--map" not in capsys.readouterr().err
    assert read(MAP, "--header")[0] == TOP.strip().split(",")


@cases(
    {
        "a table with names": ("a,b,c,d,e\n" + BODY, "line 1 names each column"),
        "a table without": ("1,5,3,4\n2,4,6,1\n3,9,1,2\n", "line 1 .* a row of data"),
        "an unfolded map": ("1,10,3\n2,10,6\n2,20,1\n", "line 1 .* a row of data"),
        "a repeated heading": (MAP.replace("30", "20"), "line 1 .*'20' twice"),
        "an empty heading": (MAP.replace("30", ""), "line 1 .* empty heading"),
        "a gap for a heading": (MAP.replace("30", "NaN"), "line 1 .* the heading 'NaN'"),
        "a short row": (MAP.replace(",7.5", ""), "line 3 has 3 values, .* has 4"),
        "a long row": (MAP.replace("7.5", "7,5"), "line 3 has 5 values"),
        "a word": (MAP.replace("4.5", "high"), "line 3, under '20': 'high' is not a number"),
        "a total": (MAP + "Total,1,2,3,4\n", "line 5: 'Total'"),
        "percentages": ("n\\load,10%,20%,30%,40%\n" + BODY, "line 1: '10%' is a percentage"),
        "nothing below": (TOP, "found no map"),
    }
)
def test_a_bad_map_is_refused(read, case):
    with pytest.raises(DataError, match=case[1]):
        read(case[0], "--map")


def test_two_maps_in_a_file_are_not_merged(read):
    for one in MAP, MAP.replace("rpm\\load", ""):
        with pytest.raises(DataError, match="line 6 starts a second map"):
            read(f"{one}\n{one.replace('.5', '.7')}", "--map", "--drop-incomplete")
    next_page = MAP.replace("\n3500", f"\n{TOP}3500")
    assert read(next_page, "--map", "--drop-incomplete") == (NAMES, LONG)


def test_empty_cells_are_counted(read, capsys):
    assert read(MAP.replace("1.5", "").replace("11", "-"), "--map")[1] == LONG[1:-1]
    assert "passed over 2 cells of the map with no value" in capsys.readouterr().err


def test_typed_files(tmp_path):
    frame = pd.DataFrame(GRID[:, 1:], pd.Index(GRID[:, 0], name="rpm\\load"), [10, 20, 30, 40])
    frame.to_excel(tmp_path / "t.xlsx")
    frame.rename(columns=str).to_parquet(tmp_path / "t.parquet")
    np.save(tmp_path / "t.npy", np.r_[[[np.nan, 10, 20, 30, 40]], GRID])
    for suffix, names in ("xlsx", NAMES), ("parquet", NAMES), ("npy", UNNAMED):
        assert read_file(tmp_path / f"t.{suffix}", "--map") == (names, LONG)


def test_every_command_takes_a_map(run):
    Path("map.csv").write_text(MAP)
    assert "--map" in run(f"fit map.csv -o {MODEL}", 3).err
    assert "-o fit.png --map" in run(f"fit map.csv --map -o {MODEL} {QUICK}").out
    assert uat.load(MODEL)({"load": 20, "rpm": 2000}).item() == pytest.approx(4.5, abs=0.2)
    assert figure(run(f"check {MODEL} map.csv --map").out, "Error") < 0.2

    Path("grid.csv").write_text("load\\rpm,1000,2000\n10,,\n20,,\n")
    header, *rows = cells(run(f"predict {MODEL} grid.csv --map").out)
    assert header == ["load", "rpm", "value", "predicted value"]
    assert [float(row[-1]) for row in rows] == pytest.approx([1.5, 2, 2.5, 4.5], abs=0.2)

    Path("bare.csv").write_text(MAP.replace("rpm\\load", ""))
    assert "assuming --inputs 1,2" in run(f"check {MODEL} bare.csv --map --tolerance 0.5").err


def test_a_side_may_have_labels(run):
    Path("map.csv").write_text("gear\\load,10,20,30\nlow,1,2,3\nhigh,4,6,8\n")
    assert "--categories 1" in run(f"fit map.csv --map -o {MODEL}", 3).err
    run(f"fit map.csv --map --categories -o {MODEL} {QUICK}")
    assert uat.load(MODEL).categories == {"gear": ("high", "low")}
    Path("map.csv").write_text(Path("map.csv").read_text() + "Total,5,8,11\n")
    assert "line 4: 'Total' marks" in run(f"fit map.csv --map --categories -o {MODEL}", 3).err
