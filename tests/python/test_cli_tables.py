"""Each way of saving a table gives the clean table's numbers, or a message that settles it."""

import io
import re
import shlex

import numpy as np
import pytest

import saved_tables
from saved_tables import (
    BODY,
    CLEAN,
    HEADER,
    NAMES,
    SPACED,
    UNNAMED,
    VALUES,
    cases,
    each_line,
    read_file,
)
from uat._cli.messages import DataError

read = saved_tables.read  # a fixture


EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@cases(
    {
        "clean": CLEAN,
        "byte-order mark": "\ufeff" + CLEAN,
        "byte-order mark and quotes": '\ufeff"speed","load factor","drag"\n' + BODY,
        "CRLF": CLEAN.replace("\n", "\r\n"),
        "CR": CLEAN.replace("\n", "\r"),
        "CRCRLF": CLEAN.replace("\n", "\r\r\n"),
        "no final line end": CLEAN.strip(),
        "DOS end mark": CLEAN + "\x1a",
        "semicolons": CLEAN.replace(",", ";"),
        "tabs": CLEAN.replace(",", "\t"),
        "commas and tabs": CLEAN.replace(",", ",\t"),
        "spaces": 'speed "load factor" drag\n' + BODY.replace(",", " "),
        "aligned": " speed   load factor   drag\n" + each_line(SPACED, "  {} "),
        "tabs and spaces": 'speed "load factor"\tdrag\n' + re.sub(",(.*),", r" \1\t", BODY),
        "Markdown": each_line(HEADER + "---,:--:,---\n" + BODY, "| {} |").replace(",", " | "),
        "code fence": f"```csv\n{CLEAN}```\n",
        "padding": each_line(CLEAN.replace(",", " , "), " {} "),
        "all quoted": each_line(CLEAN.replace(",", '","'), '"{}"'),
        "quoted and padded": each_line(CLEAN.replace(",", '" , "'), '"{}"'),
        "line break in a name": CLEAN.replace("load factor", '"load\nfactor"'),
        "empty rows": "\n" + each_line(CLEAN, "{}\n  \n,,"),
        "trailing separators": each_line(CLEAN, "{},,"),
        "trailing separator in rows": HEADER + each_line(BODY, "{},"),
        "trailing separator in header": each_line(HEADER, "{},") + BODY,
        "trailing separator in one row": CLEAN.replace("0.001", "0.001,"),
        "empty first column": each_line(CLEAN, ",{}"),
        "note in the margin": each_line(CLEAN, "{},").replace("0.001,", "0.001,check"),
        "remarks": each_line(CLEAN, "{},note"),
        "an empty column with a name": "spare," + HEADER + each_line(BODY, ",{}"),
        "comments": '# a, "b\n% 1,2,3\n' + each_line(CLEAN, "{}\n#1,2,3") + "// end",
        "comment after a row": CLEAN.replace("0.001", "0.001  # check"),
        "names in a comment": "# made today\n# " + CLEAN,
        "names and units in comments": "# " + HEADER + "# (m/s),(-),(N)\n" + BODY,
        "names in a comment above units": "% " + HEADER + "m/s,-,N\n" + BODY,
        "names in a comment below a title": "Wind tunnel\n# " + CLEAN,
        "units": HEADER + "m/s,-,N\n" + BODY,
        "units in brackets": HEADER + "[furlong],[],[stone]\n" + BODY,
        "units with gaps": HEADER + "knots,,\n" + BODY,
        "a unit of 1": HEADER + "m/s,1,kN\n" + BODY,
        "ruled header": HEADER + "-----,-----,-----\n" + BODY,
        "title": "Wind tunnel, run 3\n" + CLEAN,
        "padded title": "Wind tunnel,,\n,,\n" + CLEAN,
        "title of three cells": "Tunnel,Run A,Monday\n\n" + CLEAN,
        "details": "Operator,Kim\nRate,100\nDate,2024-01-02\n" + CLEAN,
        "group names": "Inputs,Inputs,Result\n" + CLEAN,
        "logger": '"TOA5","site","CR1000","1234"\n' + HEADER + "m/s,%,N\n,Avg,Avg\n" + BODY,
        "Excel's sep line": "sep=;\n" + EUROPEAN,
        "decimal commas": EUROPEAN,
        "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
        "decimal commas and spaces": EUROPEAN.replace(";", "  "),
        "decimal commas in quotes": each_line(EUROPEAN.replace(";", '","'), '"{}"'),
        "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
        "thousands points": EUROPEAN.replace("1234,5", "1.234,5"),
        "thousands spaces": EUROPEAN.replace("1234", "1 234").replace("1500", "1\xa0500"),
        "Fortran": HEADER + ".15D1,2.D+01,-0.325d1\n" + BODY.partition("\n")[2],
        "typographic minus": CLEAN.replace("-", "\u2212"),
        "pandas index": "," + HEADER + each_line(BODY, "{1},{0}"),
        "pandas index saved again": "Unnamed: 0," + HEADER + each_line(BODY, "{1},{0}"),
        "R row names": '"speed" "load factor" "drag"\n' + each_line(SPACED, '"{1}" {0}'),
        "dates": "when," + HEADER + each_line(BODY, "2024-01-0{1} 10:00,{0}"),
        "labels": "run," + HEADER + each_line(BODY, '"Run {1}; a, b\n""c""",{0}'),
        "labels with numbers": ("run," + HEADER + each_line(BODY, "Run {1},{0}")).replace(
            ",", "\t"
        ),
        "a label like a comment": "run," + HEADER + "!" + each_line(BODY, "bolt,{}"),
        "numbered labels": "run," + HEADER + each_line(BODY, "#{1},{0}"),
        "semicolons in text": each_line(HEADER, "{},note") + each_line(BODY, "{},see;{}"),
        "inch marks": "pipe," + HEADER + each_line(BODY, 'steel 5",{}'),
    }
)
def test_a_saved_form_gives_the_clean_result(read, case):
    assert read(case) == (NAMES, VALUES)


@cases(
    {
        "commas": BODY,
        "byte-order mark": "\ufeff" + BODY,
        "spaces": SPACED,
        "decimal commas": EUROPEAN.partition("\n")[2],
        "a comment": "# a note of several words\n" + SPACED,
        "trailing separators": each_line(BODY, "{},"),
    }
)
def test_no_row_is_taken_for_a_header(read, case):
    assert read(case) == (UNNAMED, VALUES)


@cases(
    {
        "UTF-16": (CLEAN.encode("utf-16"), "line 1", "--encoding utf-16", NAMES),
        "Latin-1": ((CLEAN + "# 5 °C").encode("cp1252"), "line 6", "--encoding cp1252", NAMES),
        "prose": ("Two words\n\nData: u v w\n" + SPACED, "line 3", "--skip 3", UNNAMED),
        "a title and no names": ("Results\n" + BODY, "line 1", "--skip 1", UNNAMED),
        "a count of rows": ("4\n" + SPACED, "line 1", "--skip 1", UNNAMED),
        "numbers above names": ("4,3,1\n" + CLEAN, "line 2", "--skip 1", NAMES),
        "some numeric names": ("t,100,200\n" + BODY, "line 1", "--header", ["t", "100", "200"]),
        "numbered columns": ("0,1,2\n" + BODY, "line 1", "--header", ["0", "1", "2"]),
        "wavelengths": ("9e5,8e5,5e5\n" + BODY, "line 1", "--header", ["9e5", "8e5", "5e5"]),
        "quoted numbers": ('"7","3","5"\n' + BODY, "line 1", "--header", ["7", "3", "5"]),
        "years": ("2019,2020,2021\n" + BODY, "line 1", "--header", ["2019", "2020", "2021"]),
        "two rows of names": (HEADER + "u,v,w\n" + BODY, "lines 1 and 2", "--header", NAMES),
        "thousands": (CLEAN.replace("1500", '"1,500"'), "line 3", "--decimal .", NAMES),
        "European thousands": (EUROPEAN.replace("1500", "1.500"), "line 3", "--decimal ,", NAMES),
        "a footer": (CLEAN + "End of data\n", "line 6", "--drop-incomplete", NAMES),
        "totals": (
            "run," + HEADER + each_line(BODY, "A{1},{0}") + "Total,13.25,1540,1243\n",
            "line 6",
            "--drop-incomplete",
            NAMES,
        ),
    }
)
def test_a_doubtful_form_names_its_line_and_the_flag_that_settles_it(read, case):
    content, line, flag, names = case
    with pytest.raises(DataError, match=rf"{line}\b.*{re.escape(flag)}"):
        read(content)
    assert read(content, *shlex.split(flag)) == (names, VALUES)


@pytest.mark.parametrize("row", [0, 2, 4])
@cases(
    {
        "empty": ("7,,9", "column 2 .'load factor'.: the cell is empty"),
        "word": ("7,high,9", "column 2 .*'high' is not a number"),
        "NaN": ("7,8,NaN", "column 3 .*'NaN'"),
        "all missing": ("NA,NA,NA", "column 1 .*'NA'"),
        "all words": ("lost,lost,lost", "column 1 .*'lost'"),
        "infinite": ("7,8,1e999", "column 3 .*not a finite number"),
        "spreadsheet error": ("#DIV/0!,8,9", "column 1 .*#DIV/0!"),
        "underscore": ("7,8_0,9", "column 2"),
        "brackets": ("7,(8),9", "column 2"),
        "short": ("7,8", "it has 2 cells, but the table has 3"),
        "long": ("7,1,234.5,9", "it has 4 cells, but the table has 3"),
    }
)
def test_a_bad_row_is_named_or_counted(read, capsys, case, row):
    lines = BODY.splitlines()
    lines.insert(row, case[0])
    content = "# banner\n\n" + HEADER + "\n".join(lines)
    with pytest.raises(DataError, match=f"line {row + 4}[,:] {case[1]}.*--drop-incomplete"):
        read(content)
    assert read(content, "--drop-incomplete") == (NAMES, VALUES)
    assert f"dropped 1 incomplete row, on line {row + 4}" in capsys.readouterr().err


@cases(
    {
        "empty": ("", "no rows of numbers"),
        "only names": (HEADER, "no rows of numbers"),
        "one column": ("x\n1\n2\n", "no column of numbers is left"),
        "damaged first row": ("1,high,3\n" + BODY, "line 1 .*--header.*--no-header"),
        "gap in the first row": ("1,,3\n" + BODY, "line 1, column 2"),
        "open quotation": (CLEAN + '7,"8,9\n1,2,3\n', "line 6 opens a quotation"),
        "ditto marks": (
            "n," + HEADER + "A,1,2,3\n" + each_line(BODY, '",{}'),
            "line 3 opens a quotation",
        ),
        "mixed marks": (EUROPEAN + "1;2;3.5\n", "line 6.*decimal point.*'1,5' on line 2"),
        "unquoted decimal commas": (EUROPEAN.replace(";", ","), "--decimal|cells"),
        "percentages": ("a,b,c\n1,5%,2\n2,6%,3\n", "line 2, column 2"),
        "empty target": ("a,b,c\n1,2,\n3,4,\n", "'c', is empty.*--target"),
        "line after a line break": ('n,a,b\n"x\ny",1,2\nz,3,\n', "line 4, column 3"),
    }
)
def test_a_bad_table_is_refused(read, case):
    with pytest.raises(DataError, match=case[1]):
        read(case[0])


def test_cells_that_may_have_moved_are_refused_even_if_the_used_ones_are_numbers(read):
    used = ("--inputs", "1", "--target", "2")
    for content in (
        "a b c\n1 2 3\n4 6\n7 8 9\n",
        "a,b,note\n1,2,\n4,1,234.5,\n7,8,\n",
        "a,b,\n1,2,\n4,1,234.5,\n7,8,\n",
    ):
        with pytest.raises(DataError, match="line 3: it has"):
            read(content, *used)


def test_unused_columns_may_hold_anything(read):
    content = 'a,junk,b,note\n1,"1,5",2,x\n3,#N/A,4\n5.5,=A1,6,\n7,,8,"1,2"\n'
    assert read(content, "--inputs", "a", "--target", "B")[1] == [[1, 2], [3, 4], [5.5, 6], [7, 8]]


def test_small_whole_numbers_are_data(read):
    assert read("0,0,0\n0,1,1\n1,0,1\n1,1,0\n")[1][0] == [0, 0, 0]
    assert read("1,2,3\n4,5,9\n2,2,4\n")[1][0] == [1, 2, 3]
    for numbered in ("0,1,2\n0,0,0\n0,1,1\n", "0,1\n1,0.5\n2,0.25\n"):
        with pytest.raises(DataError, match="--header"):
            read(numbered)
    assert read("0 1\n0.5 0.88\n1 0.54\n", "--no-header")[1][0] == [0, 1]


@pytest.mark.parametrize("label", ["Mean:", "Avg.", "Median", "Std. dev.", "Standard deviation"])
def test_a_row_of_statistics_is_not_data(read, label):
    content = "run," + HEADER + each_line(BODY, "A{1},{0}") + f"{label},3,385,311\n"
    with pytest.raises(DataError, match=r"line 6.*summary"):
        read(content)


def test_a_last_column_may_be_left_out_of_most_rows(read):
    assert read("speed,load factor,drag,note\n" + BODY.replace("12\n", "12,ok\n"))[1] == VALUES


def test_what_is_passed_over_is_told(read, capsys):
    read("Title\n," + HEADER + ",m/s,-,N\n" + each_line(BODY, "{1},{0}") + "#4,1,2,3\n")
    said = capsys.readouterr().err
    assert "names from line 2; passed over lines 1, 3" in said
    assert "leaving out 'column 1'" in said
    assert "comments among the rows, on line 8" in said


def test_decisions_and_line_numbers_hold_across_chunks(read, monkeypatch):
    monkeypatch.setattr("uat._cli.table.CHUNK_CELLS", 200)
    whole = "a;b\n" + "1;2\n\n" * 400
    assert read(whole + "1,5;2\n")[1] == [[1, 2]] * 400 + [[1.5, 2]]
    with pytest.raises(DataError, match=r"line 803, column 2.*decimal point"):
        read(whole.replace("1;2", "1,5;2", 1) + "# note\n1;2.5\n")
    with pytest.raises(DataError, match=r"line 802, column 1.*decimal comma"):
        read(whole.replace("1;2", "1.500;2", 1) + "1,5;2\n")
    for count in range(398, 403):  # on each side of a chunk's first row
        with pytest.raises(DataError, match=f"line {count + 2}: it has 3 cells"):
            read("a;b\n" + "1;2\n" * count + "1;2;3\n1;2\n")


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(EUROPEAN.encode())))
    assert read_file("-") == (NAMES, VALUES)


def test_dropping_every_row_is_not_advised(read):
    with pytest.raises(DataError, match=r"--ignore 2, or read it as labels with --categories 2$"):
        read("a,mass,y\n1,5 kg,2\n2,7 kg,3\n")


@pytest.mark.parametrize(
    ("name", "flag", "shape"),
    [
        ("airfoil_self_noise.dat", "", (1503, 6)),
        ("airfoil_self_noise_header.dat", "", (1503, 6)),
        ("Concrete_Data_bom.csv", "", (1030, 9)),
        ("turbofan_28k.csv", "", (1111, 7)),
        ("winequality-red.csv", "", (1599, 12)),
        ("wakebench_two_line_header.txt", "", (9, 6)),
        ("logger_utf16.csv", "--encoding utf-16", (4, 3)),
        ("Hahn1.dat", "--skip 60", (236, 2)),
    ],
)
def test_real_files(data_dir, name, flag, shape):
    path = data_dir / "tables" / name
    if flag:
        with pytest.raises(DataError, match=flag):
            read_file(path)
    assert np.shape(read_file(path, *flag.split())[1]) == shape
