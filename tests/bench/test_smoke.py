"""Runs the comparisons with other methods at a small size."""

import numpy as np
import pytest


def table_rows(printed):
    rows = (line[2:-2].split(" | ") for line in printed.splitlines() if line.startswith("| "))
    return {title: cells for title, *cells in rows}


def test_every_rival_meets_an_easy_goal(capsys):
    pytest.importorskip("teneva")
    import rivals
    from problems import Problem

    def wave(x):
        return np.sin(x[:, 0] + 2 * x[:, 1]) / (2 + x[:, 0])

    rivals.compare({"wave": Problem(wave, [(0, 1), (-0.5, 0.3)], 1e-3, {"form": "any"})}, 600)
    errors = table_rows(capsys.readouterr().out.partition("The largest error")[2])
    assert errors.pop("") == ["wave"]
    assert errors.pop("The goal") == ["1.0e-3"]
    assert len(errors) == 6
    for (error,) in errors.values():
        assert error.startswith("**")
        assert float(error.strip("*")) <= 1e-3


def test_the_comparison_with_a_coarse_table(tmp_path):
    pytest.importorskip("CoolProp")
    import steam_table

    fluid = steam_table.Fluid(((2, 350), (2.5, 550)), steam_table.is_boiling)
    rows = steam_table.compare("CO2", fluid, tmp_path, side=40, points=500)

    assert rows["Temperature, K: largest error"][1] <= 5e-3
    assert rows["Density, relative: largest error"][1] <= 1e-4
    # A slope in the wrong units, or by the wrong formula in the dome, would be far off.
    assert max(rows[f"{steam_table.SLOPE}, relative: median error"]) < 0.02
    assert rows[f"{steam_table.SLOPE}, relative: largest error"][1] < 0.05
    assert 0 < rows["kB that this box needs"][0] < rows["kB on disk"][0]


def test_predict_beside_pyarrow(capsys):
    import predicting

    predicting.main(["--rows", "600", "--repeats", "1", "--table", "5 digits", "--no-numpy-alone"])
    kind, *_, peak, _ = table_rows(capsys.readouterr().out)["5 digits"]
    assert kind == "Parquet"
    assert 0 < float(peak) < 300


def test_exported_c_beside_the_library(capsys):
    import exported_c

    exported_c.main(["2-5-1:tanh", "--repeats", "1", "--jacobian", "--scaled"])
    assert all(float(cell) > 0 for cell in table_rows(capsys.readouterr().out)["2-5-1:tanh"])
