"""`groups` in Python and in the command."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import commands
import uat
from thread_ranks import on_ranks, the_exception, the_network

run = commands.run  # a fixture


def runs_with_offsets(count, seed):
    """Each run has a setting of its own, by which a network can learn the run's offset."""
    rng = np.random.default_rng(seed)
    runs = np.repeat(np.arange(count), 10)
    x = np.c_[rng.random((count, 2))[runs], rng.random(runs.size)]
    return x, x.sum(axis=1) + rng.normal(0, 0.3, count)[runs] + rng.normal(0, 0.01, runs.size), runs


X, Y, RUNS = runs_with_offsets(16, seed=0)
NAMES = np.array([f"run {number}" for number in RUNS])
QUICK = {"hidden": [2], "optimizer": "lm", "iterations": 3, "folds": 4}
PLANE = {"hidden": [], "optimizer": "lm"}
FLAGS = "--hidden 2 --optimizer lm --iterations 3 --folds 4"


def fold_error(groups):
    return uat.fit(X, Y, groups=groups, **QUICK).report.cross_validation_rmse


def error_on_new_runs(net):
    x, y, _ = runs_with_offsets(200, seed=1)
    return np.sqrt(np.mean((net(x)[:, 0] - y) ** 2))


def test_the_held_out_error_is_honest_only_with_groups():
    x, y, runs = runs_with_offsets(30, seed=0)
    split, whole = (uat.fit(x, y, groups=it, effort=0.05) for it in (None, runs))
    assert split.report.held_out_rmse < error_on_new_runs(split) / 1.5
    assert 1 / 1.5 < whole.report.held_out_rmse / error_on_new_runs(whole) < 1.5


def error_of_a_plane_on_each_run_left_out():
    basis, errors = np.c_[X, np.ones(len(X))], []
    for held in (number == RUNS for number in range(16)):
        errors += list(basis[held] @ np.linalg.lstsq(basis[~held], Y[~held])[0] - Y[held])
    return np.sqrt(np.mean(np.square(errors)))


def test_each_fold_is_a_group_if_there_are_as_many():
    report = uat.fit(X, Y, groups=NAMES, folds=16, **PLANE).report
    assert report.cross_validation_rmse == pytest.approx(error_of_a_plane_on_each_run_left_out())
    with pytest.raises(ValueError, match="16 groups"):
        uat.fit(X, Y, groups=NAMES, folds=17, **PLANE)


@pytest.mark.parametrize("labels", [RUNS, NAMES], ids=["numbers", "text"])
def test_any_kind_of_column_gives_the_same_groups(labels):
    series = pd.Series(labels, name="run")
    columns = [labels.tolist(), labels[:, None], labels.astype(str), series, series.to_frame()]
    columns += [series.astype("category"), pl.Series(labels), pa.table({"run": labels})["run"]]
    assert set(map(fold_error, columns)) == {fold_error(labels)} != {fold_error(None)}


@pytest.mark.parametrize(
    "labels", [["7", "07", "7.0", " 7"], [2**60 + at for at in range(4)], [0.1, -1, "a", "inf"]]
)
def test_labels_that_differ_stay_apart(labels):
    with pytest.raises(ValueError, match=" 4 groups"):
        uat.fit(X, Y, groups=labels * 40, **{**QUICK, "folds": 5})


@pytest.mark.parametrize(
    ("groups", "kind", "message"),
    [
        (RUNS[1:], ValueError, r"shape \(159,\), but must have one label for each of the 160 rows"),
        (np.c_[RUNS, RUNS], ValueError, r"groups has shape \(160, 2\)"),
        (np.where(RUNS == 3, np.nan, RUNS), ValueError, "groups has a gap at row 30 "),
        ([*NAMES[:-1], None], ValueError, "groups has a gap at row 159 "),
        (pd.Series(NAMES).where(RUNS != 1), ValueError, "groups has a gap at row 10 "),
        (RUNS * 1j, TypeError, "groups must hold text or numbers"),
        ("run", TypeError, r"such as frame\['run'\]"),
    ],
)
def test_bad_groups_are_refused(groups, kind, message):
    with pytest.raises(kind, match=message):
        uat.fit(X, Y, groups=groups, **QUICK)


def test_a_group_may_lie_on_several_ranks():
    shards = [np.arange(45), np.arange(0), np.arange(159, 44, -1)]

    def fit_shards(groups):
        def work(rank, comm):
            rows = shards[rank]
            return uat.fit(
                X[rows], Y[rows], groups=list(groups[rows]), comm=comm, folds=16, **PLANE
            )

        return on_ranks(3, work)

    report = the_network(fit_shards(NAMES)).report
    assert report.cross_validation_rmse == pytest.approx(error_of_a_plane_on_each_run_left_out())
    with_a_gap = np.where(RUNS == 15, "", NAMES)
    the_exception(fit_shards(with_a_gap), ValueError, "on rank 2: groups has a gap at row 0")


def save(labels):
    frame = pd.DataFrame(X, columns=["a", "b", "c"]).assign(y=Y, run=labels)
    frame.to_csv("runs.csv", index=False)


@pytest.mark.parametrize("labels", [RUNS, NAMES], ids=["numbers", "text"])
@pytest.mark.parametrize("flags", ["", "--categories --missing"])
def test_the_command_takes_a_column_that_is_then_no_input(run, labels, flags):
    save(labels)
    assert not run(f"fit runs.csv --groups run {flags} {FLAGS} -o m").err
    net = uat.load("m")
    assert (net.input_names, net.output_names) == (("a", "b", "c"), ("y",))
    assert net.report.cross_validation_rmse == pytest.approx(fold_error(labels))


def test_the_command_takes_more_groups_than_a_category_has_labels(run):
    rows = (f"run {row // 2},{row},{row % 7}" for row in range(10_000))
    Path("many.csv").write_text("\n".join(["run,x,y", *rows]))
    assert "4-fold error" in run(f"fit many.csv --groups 1 {FLAGS}").out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--groups a,b", "--groups takes one column, not 'a', 'b'"),
        ("--groups run --target run", "'run' would be used twice"),
        ("--groups batch", "has no column 'batch'"),
    ],
)
def test_the_command_refuses_a_column_that_cannot_be_the_groups(run, flags, message):
    save(RUNS)
    assert message in run(f"fit runs.csv {flags} {FLAGS}", code=2).err


def test_the_command_names_the_line_of_a_gap(run):
    save(np.where(np.arange(160) == 20, "", NAMES))
    said = run(f"fit runs.csv --groups run --missing {FLAGS}", code=3).err
    assert "line 22, column 5 ('run'): the cell is empty; every row must have a group" in said
    assert (
        "dropped 1 incomplete row"
        in run(f"fit runs.csv --groups run --drop-incomplete {FLAGS}").err
    )
