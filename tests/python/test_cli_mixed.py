"""The subcommands on tables with categories, gaps and angles."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import commands
import uat
from commands import MODEL, QUICK, cells, figure, last_column

run = commands.run  # a fixture

FLAGS = "--categories --missing --periodic heading=360"


@pytest.fixture
def frame(run, rng):
    """It is saved as mixed.csv."""
    metal = rng.choice(["brass", "cast iron", "steel"], 90)
    load, heading = rng.uniform(1, 2, 90).round(3), rng.uniform(0, 360, 90).round(1)
    load[5::9] = np.nan
    wear = (metal == "steel") + np.nan_to_num(load, nan=3) + np.cos(np.radians(heading))
    frame = pd.DataFrame({"metal": metal, "load": load, "heading": heading, "wear": wear.round(4)})
    frame.to_csv("mixed.csv", index=False)
    return frame


@pytest.fixture
def fitted(run, frame):
    run(f"fit mixed.csv {FLAGS} -o {MODEL} {QUICK}")
    return uat.load(MODEL)


@pytest.fixture
def fit_labels(run):
    """Fits a column of these cells, and gives the model and the messages."""

    def fit(labels, flags="--categories kind", delimiter=","):
        rows = [(label, row, at) for row in range(5) for at, label in enumerate(labels)]
        lines = [delimiter.join(map(str, row)) for row in [("kind", "x", "y"), *rows]]
        Path("kinds.csv").write_text("\n".join(lines))
        said = run(f"fit kinds.csv {flags} -o {MODEL} {QUICK}").err
        return uat.load(MODEL), said

    return fit


def predicted(run, *labels, code=0):
    Path("new.csv").write_text("x,kind\n" + "".join(f"1,{label}\n" for label in labels))
    result = run(f"predict {MODEL} new.csv", code)
    return result.err if code else np.round(last_column(result.out)).tolist()


def test_the_fit_is_that_of_the_python_package(run, frame):
    options = {"optimizer": "lm", "hidden": 4, "iterations": 30, "periodic": {"heading": 360}}
    same = uat.fit(frame.iloc[:, :3], frame[["wear"]], missing=["load"], **options)
    frame.to_parquet("mixed.parquet")
    frame.astype({"metal": "category"}).to_parquet("coded.parquet")
    frame.to_excel("mixed.xlsx", index=False)
    frame.to_csv("r.csv", index=False, na_rep="NA", sep=";", decimal=",")
    for table in "mixed.csv", "mixed.parquet", "coded.parquet", "mixed.xlsx", "r.csv":
        result = run(f"fit {table} {FLAGS} -o {MODEL} {QUICK}")
        assert uat.load(MODEL)(frame).tolist() == same(frame).tolist()
        assert last_column(run(f"predict {MODEL} {table}").out) == same(frame)[:, 0].tolist()
        assert result.err == ""
    fields = r"Categories +metal \(3 labels\)\nGaps in +load\nPeriodic +heading \(period 360\)"
    assert re.search(fields, result.out)


def test_a_flag_that_takes_the_table_for_a_column_is_explained(run, frame):
    assert "TABLE. Put it first" in run(f"fit --categories mixed.csv -o {MODEL}", 2).err


def test_true_and_false_are_a_category_in_any_kind_of_file(run, frame):
    frame.insert(0, "oiled", frame.heading > 100)
    frame.to_csv("mixed.csv", index=False)
    frame.to_parquet("mixed.parquet")
    for table, other in ("mixed.csv", "mixed.parquet"), ("mixed.parquet", "mixed.csv"):
        run(f"fit {table} {FLAGS} -o {MODEL} {QUICK}")
        assert list(uat.load(MODEL).categories) == ["oiled", "metal"]
        results = [last_column(run(f"predict {MODEL} {it}").out) for it in (table, other)]
        assert results[0] == results[1]


def test_what_is_left_out_names_its_flag(run, frame):
    said = run(f"fit mixed.csv -o {MODEL}", 3).err
    assert re.search(r"leaving out 'metal'.*--categories.*\n.*line 7, .*--missing", said)
    said = run(f"fit mixed.csv --drop-incomplete -o {MODEL} {QUICK}").err
    assert re.search(r"dropped 10 incomplete rows.*--missing", said)
    assert uat.load(MODEL).widths == (2, 4, 1)
    assert "--categories 1" in run(f"fit mixed.csv --inputs metal -o {MODEL}", 3).err


def test_check_info_plot_and_convert(run, frame, fitted):
    rmse = np.sqrt(np.mean((fitted(frame)[:, 0] - frame.wear) ** 2))
    assert figure(run(f"check {MODEL} mixed.csv").out, "Error") == pytest.approx(rmse, rel=1e-3)
    out = run(f"info {MODEL}").out
    assert "metal, one of 3 labels: 'brass', 'cast iron', 'steel'\n" in out
    assert re.search(r"load, from .*, may be missing\n +heading, from .*, with period 360\n", out)
    run(f"plot {MODEL} mixed.csv -o m.png")
    assert Path("m.png").read_bytes().startswith(b"\x89PNG")
    run(f"convert {MODEL} m.c")
    assert "cast iron" in Path("m.c").read_text()


def test_a_table_without_names(run, frame, fitted):
    frame.to_csv("bare.csv", index=False, header=False)
    assert last_column(run(f"predict {MODEL} bare.csv").out) == fitted(frame)[:, 0].tolist()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("tin,1,0", r"line 3, column 1 \('metal'\): the fit never saw the label 'tin'; it saw 'b"),
        ("Steel,1,0", r"line 3, .*'Steel' \(is it 'steel'\?\)"),
        (",1,0", "line 3, column 1 .*takes no gaps"),
        ("steel,1,", "line 3, column 3 .*takes no gaps"),
        ("steel,inf,0", "line 3, column 2 .*'inf'"),
        ("steel,#DIV/0!,0", "line 3, column 2 .*spreadsheet's error"),
    ],
)
def test_a_bad_cell_is_named(run, fitted, row, message):
    Path("new.csv").write_text(f"metal,load,heading\nsteel,,720\n{row}\n")
    assert re.search(message, run(f"predict {MODEL} new.csv", 3).err)
    assert len(cells(run(f"predict {MODEL} new.csv --drop-incomplete").out)) == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--categories wear --target wear", "--categories has 'wear', not one of"),
        ("--categories metals", "is it 'metal'"),
        ("--missing metal", "--missing has 'metal'"),
        ("--periodic heading", "COLUMN=PERIOD"),
        ("--periodic heading=0", "positive"),
        ("--periodic heading=full", "positive"),
        ("--categories --periodic metal=3", "--periodic has 'metal'"),
        ("--categories --log-inputs metal", "--log-inputs has 'metal'"),
    ],
)
def test_a_mistaken_flag(run, frame, flags, message):
    assert message in run(f"fit mixed.csv {flags} -o {MODEL}", 2).err


def test_flags_take_several_columns(run, frame):
    flags = "--periodic 2=2pi,HEADING=360 --missing load,metal --categories 1"
    run(f"fit mixed.csv {flags} --log-inputs -o {MODEL} {QUICK}")
    net = uat.load(MODEL)
    assert (net.periodic, net.missing) == ({"load": 2 * np.pi, "heading": 360}, ("metal", "load"))


def test_targets_may_have_gaps(run, frame):
    frame["twice"] = (2 * frame.wear).where(frame.index % 3 > 0)
    frame.loc[[0, 1], "wear"] = np.nan
    frame.to_csv("two.csv", index=False)
    result = run(f"fit two.csv --target wear,twice {FLAGS} -o {MODEL} {QUICK}")
    assert "leaving out 1 row with no target, on line 2" in result.err
    assert re.search(r"Gaps in +load, wear, twice\n(.*\n)?Rows +89\n", result.out)
    assert result.out.endswith("-o fit.png --missing\n")
    assert "--missing" in run(f"check {MODEL} two.csv", 3).err
    out = run(f"check {MODEL} two.csv --missing").out
    assert "leave out 32 missing targets" in out
    rmse = np.sqrt(np.nanmean((uat.load(MODEL)(frame)[:, 1] - frame.twice) ** 2))
    assert f"twice: RMSE {rmse:.4g}" in out


def test_a_column_that_starts_empty_is_used_only_with_the_flag(run):
    rows = (f"{row},{'' if row < 320 else row % 7},,{row / 9}\n" for row in range(350))
    Path("late.csv").write_text("a,late,never,y\n" + "".join(rows))
    assert re.search("'late'.*--missing", run(f"fit late.csv -o {MODEL} {QUICK}").err)
    assert "'never', which has no value" in run(f"fit late.csv --missing -o {MODEL} {QUICK}").err
    assert uat.load(MODEL).input_names == ("a", "late")


def test_a_row_of_nothing_but_gaps_is_predicted(run):
    run(f"fit t.csv --missing a,b -o {MODEL} {QUICK}")
    rows = np.array([[np.nan, np.nan], [1, 2], [np.nan, np.nan]])
    pd.DataFrame(rows, columns=["a", "b"]).to_csv("new.csv", index=False)
    assert last_column(run(f"predict {MODEL} new.csv").out) == uat.load(MODEL)(rows)[:, 0].tolist()


def test_identifiers(run, frame):
    frame.assign(part=[f"P{row}" for row in frame.index]).to_csv("parts.csv", index=False)
    said = run(f"fit parts.csv {FLAGS} -o {MODEL} {QUICK}").err
    assert re.search("leaving out 'part', which has 90 labels in 90 rows.*identifiers", said)
    assert list(uat.load(MODEL).categories) == ["metal"]
    said = run(f"fit parts.csv --categories part --missing -o {MODEL}", 3).err
    assert re.search("'part'.*identifiers", said)
    Path("many.csv").write_text("id,y\n" + "".join(f"P{row},1\n" for row in range(5000)))
    said = run(f"fit many.csv --categories -o {MODEL}", 3).err
    assert re.search("'id' has more than 4,096 labels.*identifiers", said)


@pytest.mark.parametrize("form", ["{:02}.03.2026", "3/{}/2026", "2026-03-{:02} 10:00"])
def test_dates_are_labels_only_if_named(fit_labels, form):
    dates = [form.format(day) for day in (1, 2, 13)]
    net, said = fit_labels(dates, "--categories")
    assert net.input_names == ("x",)
    assert "leaving out 'kind', which holds dates" in said
    assert set(fit_labels(dates)[0].categories["kind"]) == set(dates)


def test_labels_of_three_numbers_are_not_dates(fit_labels):
    assert len(fit_labels(["10-10-10", "20-10-10"], "--categories")[0].categories["kind"]) == 2


def test_numbers_as_labels(run, fit_labels):
    net, said = fit_labels(["4.0", "007", "2.50", "9007199254740993"])
    assert (net.categories["kind"], said) == (("2.5", "4", "007", "9007199254740993"), "")
    assert predicted(run, "4", "4e0", "007", "7", "2.5") == [0, 0, 1, 1, 2]
    assert "never saw" in predicted(run, "9007199254740992", code=3)
    net, said = fit_labels(["4", "4.0", "7", "007"])
    assert net.categories["kind"] == ("4", "007", "7")
    assert re.search("'4', '4.0' are one label.*\n.*'007', '7' are different labels", said)
    assert predicted(run, "7", "007") == [2, 3]
    assert fit_labels(["1,5", "2,0"], delimiter=";")[0].categories["kind"] == ("1.5", "2")


def test_a_word_among_numeric_labels_is_pointed_out(run, fit_labels):
    assert "numbers, but not '5 or more'" in fit_labels(["2", "3", "4", "5 or more"])[1]
    Path("sum.csv").write_text(Path("kinds.csv").read_text() + "\nTotal,40,30")
    assert "line 22: 'Total' marks" in run(f"fit sum.csv --categories kind -o {MODEL}", 3).err


def test_codes_that_look_like_numbers_stay_as_they_are(run, fit_labels):
    assert fit_labels(["1E2", "1A", "2B"])[0].categories["kind"] == ("1E2", "1A", "2B")
    assert "never saw the label '1D2'" in predicted(run, "1D2", code=3)


def test_spaces_and_letter_case(run, fit_labels):
    net, said = fit_labels([" cast  iron ", "cast\xa0iron", "Steel", "steel"])
    assert net.categories["kind"] == ("Steel", "cast iron", "steel")
    assert "'Steel', 'steel' are different labels" in said
    assert "same number" not in said
    assert predicted(run, "steel ", '" Steel"') == [3, 2]


def test_na_is_a_label_among_words_and_a_gap_among_numbers(run, fit_labels):
    net, said = fit_labels(["EU", "NA", "", "AS"], "--categories --missing")
    assert (net.categories["kind"], net.missing) == (("AS", "EU", "NA"), ("kind",))
    assert "taking 'NA' as a label" in said
    assert predicted(run, "NA", "") == [1, 2]
    net, said = fit_labels(["EU", "NA", "AS"], "--categories --missing kind")
    assert (net.categories["kind"], net.missing) == (("AS", "EU"), ("kind",))
    assert "taking 'NA' as a gap" in said
    assert predicted(run, "NA", "") == [1, 1]
    net, _ = fit_labels(["4", "NA", "6"], "--categories kind --missing")
    assert (net.categories["kind"], net.missing) == (("4", "6"), ("kind",))


def test_labels_that_look_like_summaries_or_comments(run, fit_labels):
    fit_labels(["Poor", "Average", "#1", "=top"])
    Path("new.csv").write_text("kind,x\nAverage,1\n#1,1\n=top,1\n")
    out = run(f"predict {MODEL} new.csv").out
    assert [row[0] for row in cells(out)] == ["kind", "Average", "#1", "'=top"]
    assert np.round(last_column(out)).tolist() == [1, 2, 3]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_of_labels_alone(run, fit_labels, delimiter):
    fit_labels(["red", "dark blue"], "--categories --ignore x")
    for text in "kind\ndark blue\nred\n", "note,kind\na,dark blue\nb,red\n":
        Path("new.csv").write_text(text.replace(",", delimiter))
        assert np.round(last_column(run(f"predict {MODEL} new.csv").out)).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("name", "flags", "categories", "missing"),
    [
        ("mpg", "--target mpg", {"origin": 3}, ("horsepower",)),
        ("abalone", "", {"sex": 3}, ()),
        ("california", "", {"ocean_proximity": 5}, ("total_bedrooms",)),
    ],
)
def test_real_tables_are_fitted_as_saved(run, data_dir, name, flags, categories, missing):
    path, quick = data_dir / f"mixed/{name}.csv", "--optimizer lm --hidden 3 --iterations 8"
    run(f"fit {path} --categories --missing {flags} -o {MODEL} {quick}")
    net, frame = uat.load(MODEL), pd.read_csv(path)
    assert {column: len(labels) for column, labels in net.categories.items()} == categories
    assert (net.missing, net.report.rows) == (missing, len(frame))
    assert last_column(run(f"predict {MODEL} {path}").out) == pytest.approx(net(frame)[:, 0])
    assert (
        figure(run(f"check {MODEL} {path}").out, "Error") < 0.8 * frame[net.output_names[0]].std()
    )
