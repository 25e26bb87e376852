"""Each way of saving a table gives the clean table's numbers, or a message that settles it."""

import io
import re
import shlex
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from uat._cli import arguments, columns, table_flags
from uat._cli.messages import DataError

NAMES = ["speed", "load factor", "drag"]
HEADER = "speed,load factor,drag\n"
BODY = "1.5,20,-3.25\n2.25,1500,1234.5\n4,-40,0.001\n5.5,60,12\n"
CLEAN = HEADER + BODY
VALUES = [[1.5, 20, -3.25], [2.25, 1500, 1234.5], [4, -40, 0.001], [5.5, 60, 12]]
UNNAMED = ["column 1", "column 2", "column 3"]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SPACED = BODY.replace(",", "   ")


def each_line(text, form):
    return "".join(form.format(line, i) + "\n" for i, line in enumerate(text.splitlines()))


def read_file(path, *flags):
    """The names and values that `uat fit` would use."""
    given = arguments.parse(["fit", str(path), *flags])
    table = table_flags.open_table(given)
    x, y = columns.choose_for_fit(table, given.inputs, given.target, given.ignore)
    return [table.names[column] for column in x + y], table.read(x + y).values.tolist()


@pytest.fixture
def read(tmp_path):
    def read(content, *flags):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(path, *flags)

    return read


def cases(table):
    return pytest.mark.parametrize("case", table.values(), ids=table)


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


def test_three_digits_after_a_comma_are_never_guessed(read):
    content = "a;b\n1,250;7\n2,500;8\n"
    with pytest.raises(DataError, match="ambiguous"):
        read(content, "--drop-incomplete")
    assert read(content, "--decimal", ",")[1] == [[1.25, 7], [2.5, 8]]
    assert read(content, "--decimal", ".")[1] == [[1250, 7], [2500, 8]]
    with pytest.raises(DataError, match=r"'1\.250' is ambiguous"):
        read("a;b;c\n1.250;7;0,5\n2.500;8;1,5\n", "--ignore", "c")


@pytest.mark.parametrize("delimiter", "\t;,")
def test_spaces_between_thousands_in_every_row(read, delimiter):
    content = "1 000,5\n2 500,7\n10 250,9\n".replace(",", delimiter)
    assert read(content)[1] == [[1000, 5], [2500, 7], [10250, 9]]


def test_leading_zeros_between_spaces(read):
    assert read("7 001 2.5\n8 002 1.5\n3 100 4\n")[1] == [[7, 1, 2.5], [8, 2, 1.5], [3, 100, 4]]
    assert read("7 001\n8 002\n3 100\n")[1] == [[7, 1], [8, 2], [3, 100]]


@pytest.mark.parametrize("label", ["Mean:", "Avg.", "Median", "Std. dev.", "Standard deviation"])
def test_a_row_of_statistics_is_not_data(read, label):
    content = "run," + HEADER + each_line(BODY, "A{1},{0}") + f"{label},3,385,311\n"
    with pytest.raises(DataError, match=r"line 6.*summary"):
        read(content)


def test_names(read):
    assert read("# made, by, hand\nT,m1,m2\n" + BODY)[0] == ["T", "m1", "m2"]
    assert read("x,x,y\n" + BODY)[0] == ["x [1]", "x [2]", "y"]
    assert read("T,t,y\n" + BODY, "--target", "t")[0] == ["T", "y", "t"]
    assert read("%RH,T,y\n" + BODY)[0] == ["%RH", "T", "y"]
    assert read("Wind tunnel, run 3\nspeed,drag\n1,2.5\n")[0] == ["speed", "drag"]
    assert read("Na,K,Cl\n" + BODY)[0] == ["Na", "K", "Cl"]
    assert read("T,V,m\n(K),(l),(g)\n" + BODY)[0] == ["T", "V", "m"]
    assert read("t (s) u (m/s) F (kN m)\n" + SPACED)[0] == ["t (s)", "u (m/s)", "F (kN m)"]
    assert read('a,"b, c",d\n' + BODY, "--target", "b, c", "--inputs", "3,A")[0] == [
        "d",
        "a",
        "b, c",
    ]


@pytest.mark.parametrize("flags", [[], ["--header"]], ids=str)
@pytest.mark.parametrize("body", [BODY, each_line(BODY, "{},")], ids=["plain", "trailing"])
@cases(
    {
        "one": ["Mach (input)", "Altitude (ft, input)", "Thrust"],
        "all": ["u [m/s,in]", "f(a, g(b, c), d)", "k {x,y}"],
    }
)
def test_delimiters_inside_a_names_brackets(read, case, body, flags):
    content = ", ".join(case) + "\n" + body
    assert read(content, *flags) == (case, VALUES)
    names = [name.replace(",", ";") for name in case]
    assert read(content.replace(",", ";"), *flags) == (names, VALUES)


def test_brackets_in_comments_beside_quotes_and_across_columns(read):
    assert read("# u (m, in),v,w\n" + BODY)[0] == ["u (m, in)", "v", "w"]
    assert read('"u, 1",v (m, in),w\n' + BODY)[0] == ["u, 1", "v (m, in)", "w"]
    assert read("(u,v),w\n" + BODY)[0] == ["(u", "v)", "w"]


@pytest.mark.parametrize("flags", [[], ["--header"], ["--drop-incomplete"]], ids=str)
@cases(
    {
        "a bare comma": "speed, m/s,load,drag\n" + BODY,
        "an open bracket": "speed (m, s,load,drag\n" + BODY,
        "too many even with brackets": "u (m, s),v,w,z\n" + BODY,
        "split and padded": '"u (m","s)","v","w"\n' + each_line(BODY, "{},"),
        "too few": "speed,drag\n" + BODY,
        "spaces": "u v w z\n" + SPACED,
        "tabs": ("u,v,w,z\n" + BODY).replace(",", "\t"),
    }
)
def test_names_that_do_not_match_the_columns_are_refused(read, case, flags):
    with pytest.raises(DataError, match=r"\d (cells|names)"):
        read(case, *flags, "--inputs", "1", "--target", "2")


def test_a_last_column_may_be_left_out_of_most_rows(read):
    assert read("speed,load factor,drag,note\n" + BODY.replace("12\n", "12,ok\n"))[1] == VALUES


def test_what_is_passed_over_is_told(read, capsys):
    read("Title\n," + HEADER + ",m/s,-,N\n" + each_line(BODY, "{1},{0}") + "#4,1,2,3\n")
    said = capsys.readouterr().err
    assert "names from line 2; passed over lines 1, 3" in said
    assert "leaving out 'column 1'" in said
    assert "comments among the rows, on line 8" in said


def test_decisions_and_line_numbers_hold_across_pieces(read, monkeypatch):
    monkeypatch.setattr("uat._cli.table.PIECE_CELLS", 200)
    whole = "a;b\n" + "1;2\n\n" * 400
    assert read(whole + "1,5;2\n")[1] == [[1, 2]] * 400 + [[1.5, 2]]
    with pytest.raises(DataError, match=r"line 803, column 2.*decimal point"):
        read(whole.replace("1;2", "1,5;2", 1) + "# note\n1;2.5\n")
    with pytest.raises(DataError, match=r"line 802, column 1.*decimal comma"):
        read(whole.replace("1;2", "1.500;2", 1) + "1,5;2\n")
    for count in range(398, 403):  # on each side of a piece's first row
        with pytest.raises(DataError, match=f"line {count + 2}: it has 3 cells"):
            read("a;b\n" + "1;2\n" * count + "1;2;3\n1;2\n")


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(EUROPEAN.encode())))
    assert read_file("-") == (NAMES, VALUES)


def test_percentages_are_named_and_never_all_dropped(read):
    for content in "a,load,y\n1,50%,2\n2,7.5 %,3\n", "a;load\n1;50%\n2;7,5%\n":
        for flags in [], ["--drop-incomplete"]:
            with pytest.raises(DataError, match=r"line 2.*'50%' is a percentage.*plain") as caught:
                read(content, *flags)
            assert "--drop-incomplete" not in str(caught.value)
    with pytest.raises(DataError, match="'5%' is a percentage"):
        read("a,b\n5%,6%\n7%,8%\n")
    assert read("a,b\n1,2\n3,4%\n5,6\n", "--drop-incomplete")[1] == [[1, 2], [5, 6]]


def test_dropping_every_row_is_not_advised(read):
    with pytest.raises(DataError, match=r"--ignore 2, or read it as labels with --categories 2$"):
        read("a,mass,y\n1,5 kg,2\n2,7 kg,3\n")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("marks", [",.", ".,"])
def test_a_number_with_both_marks_settles_the_thousands(read, order, marks):
    rows = ["0.5;2,273.9", "1.25;2,459", "1,100;12"][::order]
    content = "\n".join(["a;b", *rows]).translate(str.maketrans(",.", marks))
    assert read(content)[1] == [[0.5, 2273.9], [1.25, 2459], [1100, 12]][::order]


def test_fortran_drops_the_e_of_a_long_exponent(read):
    content = "  0.12345-100  -0.5000+101\n  .25-308   1.5D+02\n  0.1E-99  2.50+300\n"
    assert read(content)[1] == [[0.12345e-100, -0.5e101], [0.25e-308, 150], [1e-100, 2.5e300]]
    for cell in "2024-101", "1.5-10", "12.5-100":  # a day of the year, and ranges
        with pytest.raises(DataError, match="not a number"):
            read(f"a,b\n1,2\n3,{cell}\n5,6\n")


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


XFOIL = """\
 
       XFOIL         Version 6.99
 
 Calculated polar for: NACA 2412
 
 1 1 Reynolds number fixed          Mach number fixed
 
 xtrf =   1.000 (top)        1.000 (bottom)
 Mach =   0.000     Re =     1.000 e 6     Ncrit =   9.000
 
  alpha     CL        CD       CDp       CM    Top Xtr Bot Xtr
 ------- -------- --------- --------- -------- ------- -------
  -2.000   0.0222   0.00616   0.00091  -0.0541  0.7712  0.3541
   0.000   0.2371   0.00565   0.00058  -0.0520  0.6517  0.6796
   2.000   0.4496   0.00578   0.00085  -0.0481  0.5249  0.9672
   4.000   0.7146   0.00693   0.00112  -0.0573  0.3980  1.0000
"""  # noqa: W293


@pytest.mark.parametrize("flags", [[], ["--skip", "10"], ["--skip", "10", "--header"]], ids=str)
@pytest.mark.parametrize("space", " _")
def test_an_xfoil_polar_keeps_its_names(read, flags, space):
    names, values = read(XFOIL.replace(" Xtr", f"{space}Xtr"), *flags)
    assert names == ["alpha", "CL", "CD", "CDp", "CM", f"Top{space}Xtr", f"Bot{space}Xtr"]
    assert values == np.loadtxt(XFOIL.splitlines()[12:]).tolist()


def test_other_ruled_names(read):
    unbroken = re.sub("(?m)^ ---.*", "-" * 62, XFOIL)
    assert read(unbroken) == read(XFOIL)
    with pytest.raises(DataError, match=r"line 11 has 7 names above its ruled line.* 9 cells"):
        read(re.sub(r"(?m)(\.\d{4})$", r"\1  0.5  0.25", XFOIL))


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


NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-2000, 2000)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    rows=st.lists(st.tuples(NUMBERS, NUMBERS, NUMBERS), min_size=1, max_size=6),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,"]),
    has_header=st.booleans(),
)
def test_any_numbers_are_read_exactly_or_a_flag_is_asked_for(
    tmp_path_factory, rows, marks, has_header
):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    lines = [marks[0].join(str(value).replace(".", marks[1]) for value in row) for row in rows]
    path.write_text("\n".join([marks[0].join("uvw")] * has_header + lines))
    try:
        values = read_file(path)[1]
    except DataError as error:
        flags = ["--decimal", marks[1]] if "ambiguous" in str(error) else ["--no-header"]
        values = read_file(path, *flags)[1]
    assert values == [list(row) for row in rows]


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


def test_a_real_file_with_commas_in_its_names(data_dir):
    names, values = read_file(data_dir / "tables/turbofan_28k.csv")
    assert (names[1], names[-1]) == ("Altitude (ft, input)", "NOx Rate (lb/h, output)")
    assert values[0] == [0, 0, 21, 1446.4, 0, 842.2, 4.7876]
