"""Calling and drawing a model with categories, gaps and angles, from every kind of table."""

import copy
import enum
import io
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import uat
from drawing import legend
from encoded_models import COLUMNS, FLUIDS, GEARS, INDEXED, NAMES, encoded_network, wrapped_pieces

SHUFFLED = {"other": list("abcd"), **dict(reversed(COLUMNS.items()))}
ROWS = [list(row) for row in zip(*COLUMNS.values(), strict=True)]
DICTIONARY = pa.array(COLUMNS["fluid"]).dictionary_encode()
TABLES = {
    "pandas": pd.DataFrame(SHUFFLED),
    "pandas objects": pd.DataFrame(SHUFFLED, dtype=object),
    "pandas NA": pd.DataFrame(SHUFFLED).convert_dtypes(),
    "pandas on Arrow": pd.DataFrame(SHUFFLED).convert_dtypes(dtype_backend="pyarrow"),
    "pandas categorical": pd.DataFrame(SHUFFLED).astype(
        {"fluid": pd.CategoricalDtype(["unused", *FLUIDS[::-1]]), "gear": "category"}
    ),
    "pandas without names": pd.DataFrame(ROWS),
    "Polars": pl.DataFrame(SHUFFLED),
    "Polars categorical": pl.DataFrame(SHUFFLED).cast({"fluid": pl.Categorical}),
    "Polars enum": pl.DataFrame(SHUFFLED).cast({"fluid": pl.Enum(["unused", *FLUIDS[::-1]])}),
    "Arrow": pa.table(SHUFFLED),
    "Arrow dictionary": pa.table({**SHUFFLED, "fluid": DICTIONARY}),
    "Arrow chunks": pa.table(
        {**SHUFFLED, "fluid": pa.chunked_array([DICTIONARY[:1], DICTIONARY[1:]])}
    ),
    "pandas on an Arrow dictionary": pa.table({**SHUFFLED, "fluid": DICTIONARY}).to_pandas(
        types_mapper=pd.ArrowDtype
    ),
    "Arrow batch": pa.record_batch({**SHUFFLED, "fluid": DICTIONARY}),
    "dict": SHUFFLED,
    "numbers as text": {**SHUFFLED, "gear": ["-1", "0.1", "4", "4"]},
    "float32 labels": {**SHUFFLED, "gear": np.float32(COLUMNS["gear"])},
    "empty text": {**SHUFFLED, "fluid": np.array(["air", "sea water", "水", ""])},
    "masked": {**SHUFFLED, "fluid": np.ma.array([*COLUMNS["fluid"][:3], "?"], mask=[0, 0, 0, 1])},
    "records": pd.DataFrame(SHUFFLED).to_records(index=False),
    "list of lists": ROWS,
    "list of dicts": [dict(zip(NAMES, row, strict=True)) for row in ROWS],
    "objects": np.array(ROWS, object),
}


@pytest.fixture
def net():
    return encoded_network()


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_every_kind_of_table_gives_the_values_of_its_indices(net, table):
    assert np.isfinite(net(table)).all()
    for call in ("__call__", "jacobian", "hessian", "in_domain", "region"):
        expected = getattr(net._by_index(), call)(INDEXED)
        assert_array_equal(getattr(net, call)(table), expected, strict=True)


@pytest.mark.parametrize("row", range(4))
def test_one_row(net, row):
    expected = net._by_index()(INDEXED[row])
    named = dict(zip(NAMES, ROWS[row], strict=True))
    frame = TABLES["pandas NA"]
    scalars = {name: TABLES["Arrow"][name][row] for name in NAMES}
    for form in ROWS[row], named, scalars, frame.iloc[row], list(frame.itertuples())[row]:
        assert_array_equal(net(form), expected, strict=True)
        assert net.jacobian(form).shape == (2, 5)


def test_a_number_or_an_enumeration_is_its_text(net):
    fluid = enum.Enum("Fluid", {"AIR": "air"}, type=str)
    for gear in 4, 4.0, np.int8(4), "4", b"4":
        assert_array_equal(net([1, fluid.AIR, 0, 0, gear]), net([1, "air", 0, 0, 4]))


def test_the_columns_of_numbers_set_the_precision(net):
    narrow = TABLES["pandas"].astype(dict.fromkeys(["mass", "length", "heading"], np.float32))
    assert_array_equal(net(narrow), net._by_index()(np.float32(INDEXED)), strict=True)
    assert net.hessian(narrow).dtype == np.float32
    assert net(narrow[:0]).shape == (0, 2)


def test_an_unseen_label_is_named(net):
    with pytest.raises(ValueError, match=r"'fluid' of x has the label 'oil' at row 2.*'air', 'sea"):
        net({**COLUMNS, "fluid": ["air", "air", "oil", "air"]})
    with pytest.raises(ValueError, match="'gear' of x has the label '5', which the fit never saw"):
        net.jacobian([1, "air", 0, 0, 5])
    with pytest.raises(ValueError, match="'fluid' of x has the label '0'"):
        net(INDEXED)  # an index is not a label
    for rows in [1, "tar", 0, 0, 4], [[1, "tar", 0, 0, 4]] * 2:  # listed, but never fitted
        with pytest.raises(ValueError, match="tar"):
            net(rows)
    assert net.in_domain([[1, it, 0, 0, 4] for it in ("air", "oil", "tar")]).tolist() == [1, 0, 0]


def test_a_null_among_an_arrow_dictionary_of_numbers_is_nan():
    table, net = pa.table({"a": pa.array([2.0, None]).dictionary_encode()}), uat.Network([1, 1])
    for x in table, table["a"]:
        assert np.isnan(net(x)).ravel().tolist() == [False, True]


def test_an_undeclared_gap_gives_nan(net):
    assert np.isnan(net([[1, "air", None, 0, 4], [1, "air", 0, 0, None]])).all()


@pytest.mark.parametrize(
    ("x", "kind", "message"),
    [
        ([1, "air", "long", 0, 4], TypeError, "'length' of x must hold real numbers"),
        ([1, 2j, 0, 0, 4], TypeError, "'fluid' of x must hold text or numbers"),
        ([1, "air", 0, 0], ValueError, r"shape \(4,\)"),
        ({**COLUMNS, "fluid": ["air"]}, ValueError, r"'fluid' of x has shape \(1,\)"),
        ({"mass": 1}, ValueError, "no column 'fluid'"),
    ],
)
def test_bad_rows_are_refused(net, x, kind, message):
    with pytest.raises(kind, match=message):
        net(x)


def test_the_encoding_is_shown_and_survives_copies(net):
    for other in net, copy.copy(net), pickle.loads(pickle.dumps(net)):
        assert other.categories == {"fluid": tuple(FLUIDS), "gear": tuple(GEARS)}
        assert (other.missing, other.periodic) == (("mass", "fluid", "heading"), {"heading": 360})
        assert_array_equal(other(ROWS), net(ROWS))
    assert "5 inputs to 2 outputs" in repr(net)
    assert "categories ['fluid', 'gear'], missing ['mass', 'fluid', 'heading']" in repr(net)
    net.input_names = None
    assert (list(net.categories), net.missing, net.periodic) == ([1, 4], (0, 1, 3), {3: 360})
    assert_array_equal(net(pa.table(COLUMNS)), net(ROWS))
    plain = uat.Network([2, 1])
    assert (plain.categories, plain.missing, plain.periodic) == ({}, (), {})


@pytest.mark.parametrize(
    "call",
    [
        lambda net: net.layers,
        lambda net: net.widths,
        lambda net: net.activations,
        lambda net: net.parameters,
        lambda net: net.input_scaling,
        lambda net: net.hidden_values(ROWS, 0),
        lambda net: net.grad(ROWS, np.zeros((4, 2))),
        lambda net: net.vjp(ROWS, np.zeros((4, 2))),
        lambda net: net.bounds(*net.domain),
        lambda net: uat.compose(uat.Network([2, 1]), net),
        uat.plot.regions,
        uat.plot.contributions,
        uat.plot.folding,
    ],
)
def test_what_would_lose_the_encoding_refuses(net, call):
    with pytest.raises(ValueError, match="categories"):
        call(net)


@pytest.fixture
def ax(no_windows):
    return plt.figure().add_subplot()


def test_a_slice_along_a_category_has_a_dot_for_each_label(net, ax):
    uat.plot.slices(net, along="gear", through=ROWS[3], ax=ax)
    assert [label.get_text() for label in ax.get_xticklabels()] == GEARS
    expected = net([[*ROWS[3][:4], gear] for gear in GEARS])[:, 0]
    assert ax.lines[0].get_ydata() == pytest.approx(expected)
    assert ax.lines[0].get_linestyle() == "None"


def test_slices_are_named_by_their_labels(net, ax):
    through = [[1, fluid, 0, None, 4] for fluid in ("air", None)]
    uat.plot.slices(net, along="length", through=through, ax=ax)
    assert legend(ax) == ["fluid = air", "fluid = missing"]


def test_rows_with_gaps_are_compared(net, ax):
    y = net(ROWS) + 1
    uat.plot.residuals(net, TABLES["Polars"], y, along="gear", ax=ax)
    assert ax.lines[-1].get_ydata() == pytest.approx([-1] * 4)


@pytest.mark.filterwarnings("ignore:Glyph")
def test_contours_cells_and_overviews_are_drawn(net, ax):
    uat.plot.contours(net, along=["heading", "fluid"], ax=ax)
    assert [label.get_text() for label in ax.get_yticklabels()] == FLUIDS
    assert uat.plot.cells(net, along="fluid").get_xlabel() == "fluid"
    figure = uat.plot.overview(net, TABLES["Arrow"], net(ROWS))
    assert "predicted drag" in {panel.get_ylabel() for panel in figure.axes}
    assert {panel.get_xlabel() for panel in uat.plot.overview(net).axes} <= set(NAMES)
    assert "3 pieces" in uat.plot.overview(wrapped_pieces()).get_suptitle()
    ax.figure.savefig(io.BytesIO(), format="raw", dpi=30)
