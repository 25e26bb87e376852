"""`uat solve` on a table."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

import commands
import uat
from commands import MODEL
from encoded_models import encoded_network
from uat._cli.messages import MISSED

run = commands.run  # a fixture


@pytest.fixture
def sums(run):
    """total = a + b and difference = a - b, from 0 to 10."""
    net = uat.Network.from_layers([([[1, 1], [1, -1]], None)])
    net.input_names, net.output_names, net.domain = ["a", "b"], ["total", "difference"], (0, 10)
    net.save(MODEL)


def solve(run, table, flags="", code=0):
    Path("rows.csv").write_text(table)
    result = run(f"solve {MODEL} rows.csv {flags}", code)
    return list(csv.DictReader(io.StringIO(result.out))), result.err


def test_the_unknowns_are_the_inputs_that_the_table_lacks(run, sums):
    rows, _ = solve(run, "note,total,b\nfirst,7,2\nsecond,4,4\n")
    assert list(rows[0]) == ["note", "total", "b", "found a", "solved"]
    assert [(float(row["found a"]), row["solved"]) for row in rows] == [(5, "1"), (0, "1")]
    (row,), _ = solve(run, "difference,total\n1,7\n")
    assert (float(row["found a"]), float(row["found b"])) == pytest.approx((4, 3))


def test_an_unsolved_row_is_marked_and_named(run, sums):
    table = "a,b,total,difference\n1,2,7,0\n1,2,12.5,0\n"
    rows, said = solve(run, table, "--unknowns a --target total", code=1)
    assert [(float(row["found a"]), row["solved"]) for row in rows] == [(5, "1"), (10, "0")]
    assert "1 of 2 rows not solved, on line 3" in said
    solve(run, table, "--unknowns a --target total --tolerance 1")


def test_an_empty_guess_is_no_guess_and_an_empty_target_is_unsolved(run, sums):
    table = "a,b,total\n,2,5\n1,2,\n"
    rows, _ = solve(run, table, "--unknowns a --target total", MISSED)
    assert float(rows[0]["found a"]) == pytest.approx(3)
    assert [row["solved"] for row in rows] == ["1", "0"]


def test_labels_and_gaps(run):
    net = encoded_network()
    net.save(MODEL)
    target = net([np.nan, "sea water", 0.5, 10, "4"])[1]
    (row,), _ = solve(run, f"mass,fluid,heading,gear,cost\n,sea water,10,4,{target}\n")
    assert net([np.nan, "sea water", float(row["found length"]), 10, "4"])[1] == pytest.approx(
        target
    )


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        ("", 2, "the unknowns are 'a', and the outputs to meet are 'total', 'difference'"),
        ("--target sum", 2, "--target names 'sum'"),
        ("--unknowns b --target total", 3, "has no column 'a'"),
        ("--target total --tolerance -1", 2, "--tolerance is -1"),
    ],
)
def test_mistakes(run, sums, flags, code, message):
    assert message in solve(run, "b,total,difference\n1,2,3\n", flags, code)[1]
