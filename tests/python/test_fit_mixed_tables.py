"""Fitting tables with categories, gaps and angles, as the frames' libraries hold them."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import uat
from thread_ranks import on_ranks
from uat._convert.categories import Labelled

QUICK = {"optimizer": "lm", "hidden": [3], "iterations": 3}
ASKED = {"categories": "gear", "missing": ["length", "fluid"], "periodic": {"heading": 360}}
STEPS = {"oil": 2.0, "air": -1.0, "water": 0.0, None: 4.0}

RNG = np.random.default_rng(0)
X = {
    "fluid": [list(STEPS)[row * 4 // 120] for row in range(120)],  # sorted
    "gear": RNG.choice([10, 2, -1], 120).tolist(),
    "length": [None if row % 7 == 0 else RNG.uniform(-1, 1) for row in range(120)],
    "heading": RNG.uniform(0, 720, 120).tolist(),
}
ROWS = [list(row) for row in zip(*X.values(), strict=True)]
FRAME = pd.DataFrame(X)


def truth(fluid, gear, length, heading):
    return (
        STEPS[fluid] + (gear == 2) + (3 if length is None else length) + np.cos(np.radians(heading))
    )


Y = pd.Series([truth(*row) for row in ROWS], name="drag")


def test_the_fit_learns_each_kind_of_column():
    net = uat.fit(FRAME, Y, **ASKED, **{**QUICK, "iterations": 100}, folds=2)
    assert net.categories == {"fluid": ("air", "oil", "water"), "gear": ("-1", "2", "10")}
    assert (net.missing, net.periodic) == (("fluid", "length"), {"heading": 360})
    rows = [["air", 2, 0.5, -30], [None, 10, None, 1000], ["oil", -1, None, 0]]
    assert net(rows)[:, 0] == pytest.approx([truth(*row) for row in rows], abs=0.05)
    assert net.jacobian(rows[0])[0] == pytest.approx([0, 0, 1, np.radians(0.5)], rel=0.05)
    assert "2-fold error" in str(net.report)


LABELLED = Labelled(np.repeat([3, 0, 1, np.nan], 30), ["air", "water", "unused", "oil"])
KINDS = {
    "pandas NA": FRAME.convert_dtypes(),
    "pandas categorical": FRAME.astype(
        {"fluid": pd.CategoricalDtype(["water", "unused", "oil", "air"]), "gear": "category"}
    ),
    "Polars": pl.DataFrame(X),
    "Polars categorical": pl.DataFrame(X).cast({"fluid": pl.Categorical}),
    "Arrow": pa.table(X),
    "Arrow dictionary": pa.table({**X, "fluid": pa.array(X["fluid"]).dictionary_encode()}),
    "dict": X,
    "coded": {**X, "fluid": LABELLED},
}


@pytest.fixture(scope="module")
def fitted():
    return uat.fit(FRAME, Y, **ASKED, **QUICK)


@pytest.mark.parametrize("x", KINDS.values(), ids=KINDS)
def test_every_kind_of_frame_gives_the_same_model(x, fitted):
    net = uat.fit(x, Y, **ASKED, **QUICK)
    assert net.categories == fitted.categories
    assert_array_equal(net(x), fitted(FRAME))


@pytest.mark.parametrize("x", [ROWS, np.array(ROWS, object)], ids=["list", "objects"])
def test_columns_are_chosen_by_index_too(x, fitted):
    net = uat.fit(x, Y, categories=[0, 1], missing=[0, -2], periodic={3: 360}, **QUICK)
    assert list(net.categories) == [0, 1]
    assert_array_equal(net(x), fitted(FRAME))


def test_a_series_chooses_columns_by_name(fitted):
    asked = {"missing": FRAME.isna().any()[::-1], "periodic": pd.Series({"heading": 360})}
    assert_array_equal(uat.fit(FRAME, Y, categories="gear", **asked, **QUICK)(X), fitted(X))


def test_an_array_of_numbers_holds_labels_not_indices():
    x = np.float32([X["gear"], X["heading"]]).T
    net = uat.fit(x, 1.0 * (x[:, 0] == 2), categories=[0], **{**QUICK, "iterations": 30})
    assert net(np.float32([[2, 50], [10, 50]]))[:, 0] == pytest.approx([1, 0], abs=0.01)
    assert net(x).dtype == np.float32


def test_a_category_may_be_the_only_input():
    fluid = FRAME["fluid"][:90]
    net = uat.fit(fluid, fluid.map(STEPS), **{**QUICK, "iterations": 30})
    assert net(["oil", "air"]) == pytest.approx([2, -1], abs=0.01)
    assert (net("oil").shape, net("oil").dtype, net(FRAME[:3]).shape) == ((), np.float64, (3, 1))


def test_the_order_of_the_labels_can_be_fixed():
    net = uat.fit(FRAME[["gear"]], Y, categories={"gear": [10, -1, 2]}, **QUICK)
    assert net.categories == {"gear": ("10", "-1", "2")}
    with pytest.raises(ValueError, match="the label '2'"):
        uat.fit(FRAME[["gear"]], Y, categories={"gear": [10, -1]}, **QUICK)


def test_a_categorical_of_numbers_stays_a_number_unless_named():
    assert uat.fit(FRAME[["gear"]].astype("category"), Y, **QUICK).widths == (1, 3, 1)


def test_validation_rows_and_a_second_fit_use_the_same_labels(fitted):
    some = pl.DataFrame(X)[60:90, ::-1]
    net = uat.fit(FRAME, Y, validation=(some, Y[60:90]), **ASKED, **QUICK)
    rmse = np.sqrt(np.mean((net(some)[:, 0] - Y[60:90]) ** 2))
    assert net.report.held_out_rmse == pytest.approx(rmse)
    more = uat.fit(some, Y[60:90], start=fitted, iterations=2)
    assert (more.categories, more.missing) == (fitted.categories, fitted.missing)
    other = FRAME.assign(fluid="tar")
    with pytest.raises(ValueError, match="'fluid' of the validation x has the label 'tar'"):
        uat.fit(FRAME, Y, validation=(other, Y), **ASKED, **QUICK)
    with pytest.raises(ValueError, match="'fluid' of x has the label 'tar'"):
        uat.fit(other, Y, start=fitted)


def test_a_missing_target_does_not_lose_its_row():
    x = FRAME[["heading"]] / 720
    y = pa.table(
        {"a": x.heading, "b": [None if at % 2 else -it for at, it in enumerate(x.heading)]}
    )
    asked = [{"missing": "b"}, {"missing_targets": "b"}, {"missing_targets": [1]}]
    nets = [uat.fit(x, y, **options, **{**QUICK, "iterations": 40}) for options in asked]
    assert nets[0]([0.5])[0] == pytest.approx([0.5, -0.5], abs=0.01)
    assert nets[0].report.rows == 120
    for net in nets:
        assert_array_equal(net.parameters, nets[0].parameters)
    with pytest.raises(ValueError, match=r"pass missing_targets=\['b'\]"):
        uat.fit(x, y, **QUICK)


def test_the_report_names_an_unused_category():
    net = uat.fit(FRAME.assign(site="north"), Y, **ASKED, **QUICK)
    assert "Unused inputs   site" in str(net.report)


def test_warnings_name_the_columns():
    report = uat.fit(FRAME, Y, **{**ASKED, "missing": True}, **QUICK).report
    assert any("gap in inputs 'gear', 'heading'," in it for it in report.warnings)
    assert "'gear', 'heading'" in str(report)


def test_an_output_with_no_held_out_target_has_no_error():
    x, y = FRAME[["heading"]], pd.DataFrame({"a": Y, "b": Y})
    net = uat.fit(x, y, validation=(x, y.assign(b=None)), missing="b", **QUICK)
    assert "b: not known" in str(net.report)
    assert any("output 'b'" in it for it in net.report.warnings)


def test_ranks_agree_on_the_labels(fitted):
    shards = [slice(0, 30), slice(0, 0), slice(30, 90), slice(90, None)]  # the last has only gaps

    def work(rank, comm):
        x = {name: column[shards[rank]] for name, column in X.items()} if rank != 1 else []
        return uat.fit(x, Y[shards[rank]], comm=comm, **ASKED, **QUICK)

    for net in on_ranks(4, work):
        assert net.categories == fitted.categories
        assert net(FRAME) == pytest.approx(fitted(FRAME), abs=1e-6)


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({}, {"missing": None}, r"pass missing=\['fluid', 'length'\]"),
        ({}, {"categories": "geer"}, "categories names 'geer', but the columns are"),
        ({}, {"missing": [4]}, "missing has column 4, but there are 4"),
        ({}, {"missing": [True, False]}, "2 flags, but there are 4 columns"),
        ({}, {"periodic": {"heading": 0}}, "period of 'heading' is 0.0"),
        ({}, {"periodic": {"gear": 5}}, "input 'gear' is a category"),
        ({"gear": pd.array([2**60, None, 2**60 + 1] * 40)}, {}, "may be rounded"),
        ({"gear": np.nan}, {}, "'gear' of x is a category, but has no label"),
        ({"id": [f"n{row % 70}" for row in range(120)]}, {}, "'id' of x has 70 .* identifiers"),
        ({"hp": ["?", *(f"{row % 40}" for row in range(119))]}, {}, r"'hp' .* beside '\?'"),
        ({"hp": [f"{row % 40}.5" for row in range(120)]}, {}, "'hp' of x is text, but holds num"),
    ],
)
def test_mistakes_are_named(changes, options, message):
    with pytest.raises(ValueError, match=message):
        uat.fit(FRAME.assign(**changes), Y, **{**ASKED, **options}, **QUICK)


@pytest.mark.parametrize("ids", [np.arange(20_000) % 4097, np.arange(4097).repeat(5)])
def test_too_many_labels_are_refused_even_if_named(ids):
    x = {"id": ids}
    with pytest.raises(ValueError, match=r"'id' of x has more than the 4,096 labels.*identifiers"):
        uat.fit(x, x["id"], categories="id")


def test_an_approximation_repeats():
    def f(x):
        return x[:, 0] * np.sin(np.radians(x[:, 1]))

    lower, upper = {"radius": 1, "crank": 0}, {"radius": 2, "crank": 360}
    net = uat.approximate(f, lower, upper, 1e-2, periodic={"crank": 360})
    assert net.periodic == {"crank": 360}
    assert net([1.5, 30]) == net([1.5, -690]) == pytest.approx([0.75], abs=1e-2)


@pytest.mark.parametrize(
    ("name", "target", "left_out", "missing", "category"),
    [
        ("abalone", "rings", [], None, "sex"),
        ("california", "median_house_value", [], "total_bedrooms", "ocean_proximity"),
        ("mpg", "mpg", ["name"], "horsepower", "origin"),
    ],
)
def test_real_tables_are_fitted_as_saved(name, target, left_out, missing, category, data_dir):
    table = pd.read_csv(data_dir / "mixed" / f"{name}.csv")
    x, y = table.drop(columns=[target, *left_out]), table[target]
    net = uat.fit(x, y, missing=missing, **{**QUICK, "iterations": 15})
    assert net.categories == {category: tuple(sorted(set(table[category])))}
    assert np.std(net(table)[:, 0] - y) < 0.7 * np.std(y)


def test_text_outside_a_frame_is_told_of_categories():
    rows = [["air", 1.0], ["oil", 2.0]]
    for x in rows, np.array(rows, object), pa.array(["air", "oil"]):
        with pytest.raises(TypeError, match="list them in categories"):
            uat.fit(x, [1.0, 2.0], **QUICK)
