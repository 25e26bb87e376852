"""Intervals and support in the subcommands."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import commands
import uat
from uncertain_models import approximation, metals, ring, ring_table

run = commands.run  # a fixture

X, Y = ring_table(200, seed=1)
X.iloc[[3, 7]] = 0  # the ring's middle is in the domain


@pytest.fixture
def command(run):
    ring().save("ring.safetensors")
    uat.Network([2, 3, 2]).save("new.safetensors")
    approximation().save("sine.safetensors")
    X.join(Y).to_csv("ring.csv", index=False)
    return run


def read(text):
    return pd.read_csv(io.StringIO(text))


@pytest.mark.parametrize("repeats", [1, 200], ids=["one block", "several blocks"])
def test_predict_adds_the_ends_and_counts_rows_without_support(command, repeats):
    x = pd.concat([X] * repeats)
    x.to_csv("rows.csv", index=False)
    result = command("predict ring.safetensors rows.csv --interval 0.8 --region")
    table = read(result.out)
    added = [f"predicted {name}{end}" for name in Y for end in ("", " low", " high")]
    assert list(table) == [*X, *added, "predicted region"]
    expected = np.stack([ring()(x), *ring().interval(x, 0.8)], axis=2).reshape(-1, 6)
    np.testing.assert_allclose(table[added], expected, atol=1e-12)
    is_far = ~ring().in_support(x)
    counts = f"{is_far.sum():,} of {len(x):,} rows have no support"
    assert f"{counts}, first on line {is_far.argmax() + 2}" in result.err


def test_without_the_flag_the_columns_are_as_released(command):
    result = command("predict ring.safetensors ring.csv")
    assert list(read(result.out)) == [*X, *Y, "predicted depth", "predicted flow"]
    assert "no support" in result.err
    Path("near.csv").write_text("east,north\n0.9,0\n")
    assert not command("predict ring.safetensors near.csv").err


def test_predict_with_labels_and_gaps(command):
    metals().save("metals.safetensors")
    Path("rows.csv").write_text("metal,load\nsteel,\nbrass,4.5\n")
    result = command("predict metals.safetensors rows.csv --interval .5")
    expected = np.hstack(metals().interval([["steel", None], ["brass", 4.5]], 0.5))
    np.testing.assert_allclose(read(result.out).iloc[:, -2:], expected)
    assert "1 of 2 rows has no support, first on line 3" in result.err


@pytest.mark.parametrize("name", ["predict", "check"])
@pytest.mark.parametrize(
    ("model", "level", "code", "words"),
    [
        *(("ring", level, 2, "above 0 and below 1") for level in ("0", "1", "90", "-0.5", "nan")),
        ("ring", "0.99999", 2, "too few"),
        ("ring", "90%", 2, "--interval"),
        ("new", "0.9", 3, "no error bars, because"),
    ],
)
def test_a_refused_level_fails_before_any_output(command, name, model, level, code, words):
    result = command(f"{name} {model}.safetensors ring.csv --interval {level}", code)
    assert words in result.err
    assert not result.out


@pytest.mark.parametrize(("flag", "level"), [("", 0.9), ("--interval 0.5", 0.5)])
def test_check_gives_the_coverage_of_the_known_targets(command, flag, level):
    y = Y.copy()
    y.iloc[:10, 1] = np.nan
    y.iloc[3, 0] = 99
    X.join(y).to_csv("gaps.csv", index=False)
    out = command(f"check ring.safetensors gaps.csv --missing flow {flag}").out
    low, high = ring().interval(X, level)
    for name, held in ((low <= y) & (y <= high)).sum().items():
        known = y[name].count()
        share = f"{held / known:.1%} of the targets ({held} of {known})"
        assert f"{name}: the {level:.0%} interval holds {share}" in out
    assert re.search(f"Support +{(~ring().in_support(X)).sum()} of 200 rows have no support", out)
    assert re.search(r"\n +5 +99 .* no support\n", out)


def test_check_of_other_models(command):
    out = command("check new.safetensors ring.csv").out
    assert "Coverage" not in out
    assert "Support" not in out
    Path("sine.csv").write_text("x,y\n0.5,9\n3,9\n")
    result = command("check sine.safetensors sine.csv")
    assert "the measured error holds 0.0% of the targets (0 of 2)" in result.out
    assert "support" not in result.out + result.err  # its rows outside the domain are counted


@pytest.mark.parametrize(
    ("model", "error_bars", "support"),
    [
        ("ring", r"yes, for levels up to 0\.9\d+", "yes, near the fitted rows"),
        ("sine", "yes, the measured error", "yes, the domain"),
        ("new", "none: it was not made by a fit.*", "none: it .*"),
    ],
)
def test_info_says_whether_there_are_any(command, model, error_bars, support):
    out = command(f"info {model}.safetensors").out
    assert re.search(f"\nError bars +{error_bars}\nSupport +{support}\n", out)


def test_convert_passes_the_options_to_c(command):
    for flag, functions in [
        ("--with-error-bars", {"std", "interval"}),
        ("--with-support", {"in_support"}),
    ]:
        command(f"convert ring.safetensors ring.c {flag}")
        found = re.findall(r"ring_(std|interval|in_support)\(", Path("ring.c").read_text())
        assert set(found) == functions
        assert flag in command(f"convert ring.safetensors ring.onnx {flag}", 2).err
        assert "because" in command(f"convert new.safetensors new.c {flag}", 2).err


def test_plot_hatches_what_has_no_support_on_request(command):
    for flag in "", "--everywhere":
        command(f"plot ring.safetensors -o ring.svg {flag}")
        assert ("<pattern" in Path("ring.svg").read_text()) == bool(flag)
