"""Exported C, compiled by real compilers and held to the library."""

import re
import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

import uat
from c_compilers import C99, CPP, DTYPES, PRECISIONS, compiled, run
from exported_networks import ACTIVATIONS, NAMES, assert_matches, rows_for, scaled_network


@pytest.fixture
def deep():
    return scaled_network([3, *[4] * len(ACTIVATIONS), 2], ACTIVATIONS)


@pytest.mark.parametrize(
    ("compiler", "flags", "precision"),
    [
        pytest.param(C99, ["-O2"], "float", id="c99-float"),
        pytest.param(C99, ["-O1"], "double", id="c99-double"),
        *(pytest.param(CPP, [], precision, id=f"c++-{precision}") for precision in PRECISIONS),
    ],
)
def test_values_and_jacobians_match_the_library(compiler, flags, precision, deep, tmp_path):
    nets = [
        deep,
        uat.Network([3, 5, 2], output_bias=False),
        scaled_network([4, 4, 4], "gelu", hidden_bias=False, output_activation="softplus"),
        scaled_network([1, 6, 210], "silu"),
        scaled_network([9, 2, 1], "elu", output_activation="sigmoid"),
        scaled_network([1, 1]),
    ]
    functions = compiled(nets, tmp_path, precision, compiler, flags)
    for net, function in zip(nets, functions, strict=True):
        x = rows_for(net)
        y, again, jacobians = function(x)
        assert_matches(y, net(x), y.dtype)
        assert_matches(again, net(x), y.dtype)
        assert_matches(jacobians, net.jacobian(x), y.dtype)


@pytest.mark.parametrize(
    ("precision", "relative", "absolute"), [("double", 5e-13, 1e-290), ("float", 3e-5, 1e-30)]
)
def test_tails_kinks_and_nan(precision, relative, absolute, tmp_path):
    sizes = np.float32([0, *np.geomspace(1e-25, 0.4, 20), *np.geomspace(2, 800, 60), 1e4, 1e30])
    points = np.concatenate([sizes, -sizes]).astype(float)[:, None]
    nets = [uat.Network.from_layers([([[1.0]], None)], output_activation=a) for a in ACTIVATIONS]
    for net, function in zip(nets, compiled(nets, tmp_path, precision), strict=True):
        # Neighbouring numbers near 1e30 are many periods apart, so no sine is promised there.
        z = points[abs(points[:, 0]) <= 1e4] if net.activations[-1] == "sin" else points
        y, _, slopes = function(z)
        assert_allclose(y, net(z), relative, absolute, err_msg=repr(net))
        assert_allclose(slopes, net.jacobian(z), relative, absolute, err_msg=repr(net))
        special = np.array([[np.nan], [-np.nan], [np.inf], [-np.inf]], y.dtype)
        assert_allclose(function(special)[0], net(special), relative, err_msg=repr(net))
        assert all(np.isnan(result).all() for result in function(special[:2])), repr(net)


@pytest.mark.parametrize("precision", DTYPES)
def test_constants_are_exact(precision, rng, tmp_path):
    limits = np.finfo(DTYPES[precision])
    weights = rng.normal(size=200) * 2.0 ** rng.integers(limits.minexp + 20, limits.maxexp - 3, 200)
    weights[:6] = 0, 1, -1e5, 123456789012345678901, limits.max, limits.tiny
    net = uat.Network.from_layers([([weights], None)])
    (function,) = compiled([net], tmp_path, precision)
    assert np.array_equal(function([[1]])[0][0], weights.astype(limits.dtype))


@pytest.mark.parametrize("precision", ["float", "float_only"])
def test_a_large_shift_costs_float_no_digits(precision, tmp_path):
    nets = [uat.Network([1, 4, 1], "tanh") for _ in range(3)]
    nets[0].input_scaling = 1e6 + 0.03, 1
    nets[1].input_scaling, nets[1].output_scaling = (60.1, 0.02, True), (-70.3, 0.1, True)
    nets[2].input_scaling, nets[2].output_scaling = (30, 40, True), (1e6 + 0.03, 1)
    steps = np.arange(4.0)[:, None] / 4
    rows = [1e6 + steps, np.exp(60.1 + 0.02 * steps), 10 ** (100 * steps - 37)]
    for net, function, x in zip(nets, compiled(nets, tmp_path, precision), rows, strict=True):
        exact = net(np.float32(x).astype(float))
        assert_allclose(function(x)[0], exact, 1e-5 if net is nets[0] else 2e-7)


def test_two_models_link_into_one_strict_program(deep, net, tmp_path):
    deep.to_c(tmp_path / "first.c", name="steam", with_jacobian=True)
    net.to_c(tmp_path / "second.c", name="water", precision="float")
    (tmp_path / "main.c").write_text("""
        #include <stdio.h>
        void steam(const double* x, double* y);
        void water(const float* x, float* y);
        int main(void) {
          const double x[] = {0.5, 1, -2};
          const float u[] = {0.5, 1, -2};
          double y[2];
          float v[2];
          steam(x, y);
          water(u, v);
          return printf("%.17g %.17g %.9g %.9g", y[0], y[1], (double)v[0], (double)v[1]) < 0;
        }
    """)
    objects = [tmp_path / f"{name}.o" for name in ("first", "second", "main")]
    for path in objects:
        run(*C99, "-fno-stack-protector", "-c", path.with_suffix(".c"), "-o", path)
    run("cc", *objects, "-lm", "-o", tmp_path / "program")
    printed = np.array(run(tmp_path / "program").split(), float)
    assert_matches(printed[:2], deep([0.5, 1, -2]))
    assert_matches(printed[2:], net([0.5, 1, -2]), np.float32)

    symbols = re.findall(r" (\w) (\S+)$", run("nm", *objects[:2]), re.MULTILINE)
    assert {kind for kind, _ in symbols} == set("TtrU")  # code, read-only data and calls
    assert {name for kind, name in symbols if kind == "T"} == {"steam", "steam_jacobian", "water"}
    called = {name for kind, name in symbols if kind == "U"}
    assert called <= {"exp", "log"}


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
def test_a_cuda_kernel_compiles(deep, tmp_path):
    deep.input_names = NAMES
    deep.to_c(tmp_path / "steam.c", with_jacobian=True, with_header=True)
    scaled_network([2, 4, 3], "gelu").to_c(
        tmp_path / "water.c", precision="float", with_jacobian=True
    )
    source = tmp_path / "kernel.cu"
    source.write_text("""
        #include "steam.h"
        #include "steam.c"
        #include "water.c"
        __global__ void kernel(const double* x, double* y, const float* u, float* v) {
          const int row = threadIdx.x;
          steam(x + 3 * row, y + 10 * row);
          steam_jacobian(x + 3 * row, y + 10 * row + 2, y + 10 * row + 4);
          water_jacobian(u + 2 * row, v + 9 * row, v + 9 * row + 3);
        }
        void on_the_host(const double* x, double* y) { steam(x, y); }
    """)
    run("nvcc", "-O1", "-Werror", "all-warnings", "-c", source, "-o", tmp_path / "kernel.o")


def comment_of(net, folder):
    net.to_c(folder / "model.c")
    return (folder / "model.c").read_text(encoding="utf-8").partition("*/")[0]


def test_the_comment_gives_names_domain_and_error(rng, tmp_path):
    x = rng.uniform(0.1, 0.9, (40, 3))
    net = uat.fit(x, x[:, :2] ** 2, hidden=[3], effort=0.05)
    net.input_names, net.output_names = NAMES, ["p", "h"]
    comment = comment_of(net, tmp_path)
    assert f'x[1] "{NAMES[1]}": {x[:, 1].min()} to {x[:, 1].max()}\n' in comment
    assert f'x[0] "{NAMES[0]}"' in comment
    assert r'x[2] "a *\/ b"' in comment
    assert 'y[1] "h"' in comment
    report = net.report
    assert f"RMSE on training rows: {report.training_rmse:.3g}\n" in comment
    assert f"largest error on held-out rows: {report.held_out_max_error:.3g}\n" in comment
    assert f"y[1]: {report.held_out_max_error_by_output[1]:.3g}\n" in comment
    assert f"computing in float: {report.float_error:.3g}\n" in comment

    net.parameters = 2 * net.parameters
    assert "No error has been measured" in comment_of(net, tmp_path)


def test_users_text_stays_in_the_comment(net, x, tmp_path):
    texts = ["*/ #error\n/*", "*\\\n/ int a;", "*??/\n/", "???/", "/*/*//", "end\\", "\\ ", "$N %s"]
    texts += ["\r#error\r", "\x1b\x7f\x85\f\t", "\u202eright \u2066to left", "\u2028", "\\u0000 😀"]
    net.input_names, net.output_names = NAMES, texts[:2]
    net.notes = "\n".join([*texts, "the last line"])
    comment = comment_of(net, tmp_path)
    assert "the last line" in comment
    assert all(text in comment for text in ("$N %s", "<U+202E>right", "😀"))
    assert all(line.startswith(" *") and line.isprintable() for line in comment.split("\n")[1:-1])
    run(*CPP, "-fsyntax-only", tmp_path / "model.c")
    (function,) = compiled([net], tmp_path)
    assert_matches(function(x)[0], net(x))


@pytest.mark.parametrize(
    "name",
    [
        *("", "2d", "a b", "a-b", "f(){}", "é", "_steam", "steam_", "a__b", "x" * 64),
        *("int", "class", "main", "exp", "tanhf", "y1", "gamma", "NAN", "M_PI", "double_t"),
        *("malloc", "time", "float3", "uat_apply", "uat"),
    ],
)
def test_a_name_that_would_clash_is_refused(name, net, tmp_path):
    with pytest.raises(ValueError, match=f'name "{re.escape(name)}"'):
        net.to_c(tmp_path / "model.c", name=name)
    assert not list(tmp_path.iterdir())


def test_names_that_the_file_uses_inside_are_free(net, tmp_path):
    names = ["x", "y", "a", "j", "z", "jacobian", "parameters", "part", "sigmoid", "w", "x" * 63]
    for index, name in enumerate(names):
        net.to_c(tmp_path / f"{index}.c", name=name, with_jacobian=True)
    run(*C99, "-fsyntax-only", *tmp_path.iterdir())


@pytest.mark.parametrize(
    ("file", "name"),
    [("steam-table v2.c", "steam_table_v2"), ("exp.c", "model_exp"), ("水.c", "model")],
)
def test_the_default_name_is_the_files(file, name, net, tmp_path):
    net.to_c(tmp_path / file)
    source = (tmp_path / file).read_text()
    assert f"void {name}(const double* x, double* y) {{" in source
    assert "jacobian" not in source


def test_a_refusal_leaves_the_old_file(net, tmp_path):
    path = tmp_path / "model.c"
    path.write_text("old")
    with pytest.raises(ValueError, match=r"precision.*half"):
        net.to_c(path, precision="half")
    net.parameters = np.full(net.parameters.size, 1e39)
    with pytest.raises(ValueError, match=r"1e\+39, which is beyond the range of float"):
        net.to_c(path, precision="float")
    with pytest.raises(ValueError, match="limit for C source is 4194304"):
        uat.Network([2048, 2048]).to_c(path)
    with pytest.raises(FileNotFoundError, match="absent"):
        net.to_c(tmp_path / "absent" / "model.c")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
