"""The layouts and loops of exported C: right for any shape and flags, and vectorised."""

import platform
import re
import shutil
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose

import uat
from c_compilers import C99, DTYPES, PRECISIONS, WARNINGS, compiled, run
from exported_networks import ACTIVATIONS, assert_matches, rows_for, scaled_network
from piece_models import sample_model

CLANG = ["clang", "-std=c99", *WARNINGS]
needs_clang = pytest.mark.skipif(not shutil.which("clang"), reason="there is no Clang")
needs_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the flags are x86-64's")


def assert_all_match(nets, folder, precision, compiler, flags=()):
    for net, function in zip(nets, compiled(nets, folder, precision, compiler, flags), strict=True):
        x = rows_for(net)
        y, again, jacobians = function(x)
        assert_matches(y, net(x), y.dtype)
        assert_matches(again, net(x), y.dtype)
        assert_matches(jacobians, net.jacobian(x), y.dtype)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_any_shape_matches_and_reads_no_unset_padding(precision, rng, tmp_path):
    widths = [1, 2, 3, 4, 5, 8, 9, 16, 17, 33]
    shapes = [rng.choice(widths, rng.integers(2, 6)).tolist() for _ in range(16)]
    shapes += [[150, 3, 1], [5, 260, 2], [12, 3, 12]]
    nets = [scaled_network(shape, hidden_bias=bool(shape[0] % 2)) for shape in shapes]
    for net in nets:
        net.parameters = net.parameters / 2
    # The pattern is a NaN under Clang, and a huge number under GCC.
    compiler = CLANG if shutil.which("clang") else C99
    assert_all_match(nets, tmp_path, precision, compiler, ["-ftrivial-auto-var-init=pattern"])


def test_padding_keeps_an_infinite_input_from_becoming_nan(tmp_path):
    net = uat.Network([1, 5, 1], "tanh")
    (function,) = compiled([net], tmp_path)
    assert_allclose(function([[np.inf], [-np.inf]])[0], net([[1e300], [-1e300]]))


@pytest.mark.parametrize(
    ("compiler", "flags", "precision"),
    [
        pytest.param(C99, ["-O1", "-ffast-math"], "double", id="fast-math"),
        pytest.param(CLANG, ["-O2", "-ffast-math"], "float", id="clang", marks=needs_clang),
        pytest.param(["cc"], ["-O1", "-mfpmath=387"], "float", id="x87", marks=needs_x86),
    ],
)
def test_flags_that_change_the_arithmetic_do_no_harm(compiler, flags, precision, tmp_path):
    # In a program of its own, since a library built with -ffast-math changes its host's modes.
    net = scaled_network([3, *[4] * len(ACTIVATIONS), 2], ACTIVATIONS)
    net.to_c(tmp_path / "net.c", precision=precision)
    (tmp_path / "main.c").write_text(f"""
        #include <stdio.h>
        #include "net.c"
        int main(void) {{
          {precision} x[3], y[2];
          while (fread(x, sizeof x, 1, stdin) == 1) {{
            net(x, y);
            if (fwrite(y, sizeof y, 1, stdout) != 1) return 1;
          }}
          return 0;
        }}\n""")
    run(*compiler, *flags, tmp_path / "main.c", "-lm", "-o", tmp_path / "program")
    x = rows_for(net, 20).astype(DTYPES[precision])
    y = subprocess.run(tmp_path / "program", input=x.tobytes(), capture_output=True, check=True)
    assert_matches(np.frombuffer(y.stdout, x.dtype).reshape(-1, 2), net(x), x.dtype)


@needs_clang
def test_clang_finds_no_function_unused(tmp_path):
    for index, name in enumerate(ACTIVATIONS):
        net = uat.Network([2, 3, 1], name)
        net.to_c(tmp_path / f"value{index}.c")
        net.to_c(tmp_path / f"slopes{index}.c", precision="float_only", with_jacobian=True)
    sample_model().to_c(tmp_path / "pieces.c")
    run(*CLANG, "-O2", "-fsyntax-only", *tmp_path.iterdir())


@needs_x86
@pytest.mark.parametrize("precision", DTYPES)
def test_gcc_vectorises_every_loop_of_the_layers_at_o2(precision, tmp_path):
    if not shutil.which("gcc") or int(run("gcc", "-dumpversion").split(".")[0]) < 12:
        pytest.skip("GCC vectorises at -O2 from version 12 on")
    names = [name for name in ACTIVATIONS if "(" not in name]
    source, report = tmp_path / "net.c", tmp_path / "report"
    net = uat.Network([4, *[8] * len(names), 40, 2], [*names, "relu"])
    net.to_c(source, precision=precision, with_jacobian=True)
    run("gcc", "-O2", f"-fopt-info-vec-optimized={report}", "-S", source, "-o", tmp_path / "net.s")
    vectorised = set(map(int, re.findall(r":(\d+):\d+: optimized: loop vec", report.read_text())))
    lines = source.read_text().splitlines()
    loops = {n for n, line in enumerate(lines, 1) if line.lstrip().startswith("UAT_LOOP")}
    assert len(loops) > 4 * len(names)
    assert not [lines[number - 1] for number in loops - vectorised]
