"""The header and the domain check of exported C."""

import ctypes
import re

import numpy as np
import pytest

import uat
from c_compilers import C99, CPP, PRECISIONS, run
from exported_networks import assert_matches
from test_format_support import FILE

EVERYTHING = dict.fromkeys(["with_jacobian", "with_error_bars", "with_support"], True)


def test_c_and_cpp_programs_call_two_models_through_their_headers(net, tmp_path):
    net.notes = "*/ #error"
    net.to_c(tmp_path / "steam.c", with_header=True, with_domain_check=True)
    net.to_c(tmp_path / "a.b", name="Steam", precision="float_only", with_header=True)
    (tmp_path / "a.b").rename(tmp_path / "a.c")
    (tmp_path / "main.c").write_text("""
        #include <stdio.h>
        #include "steam.h"
        #include "a.h"
        #include "steam.h"
        int main(void) {
          const double x[steam_INPUTS] = {0.5, 1, -2};
          const float u[Steam_INPUTS] = {0.5, 1, -2};
          double y[steam_OUTPUTS];
          float v[Steam_OUTPUTS];
          steam(x, y);
          Steam(u, v);
          printf("%.17g %.17g %.9g %.9g", y[0], y[1], (double)v[0], (double)v[1]);
          return steam_in_domain(x) != 1 || steam_INPUTS != 3 || Steam_OUTPUTS != 2;
        }
    """)
    objects = [tmp_path / "steam.o", tmp_path / "a.o"]
    for path in objects:
        run(*C99, "-c", path.with_suffix(".c"), "-o", path)
    for compiler in C99, CPP:
        run(*compiler, tmp_path / "main.c", "-x", "none", *objects, "-o", tmp_path / "program")
        printed = np.array(run(tmp_path / "program").split(), float)
        assert_matches(printed[:2], net([0.5, 1, -2]))
        assert_matches(printed[2:], net([0.5, 1, -2]), np.float32)


# The second name is also that of a parameter of NAME_interval.
@pytest.mark.parametrize(("name", "precision"), [("net", "double"), ("level", "float_only")])
def test_the_header_declares_just_what_the_source_defines(name, precision, tmp_path):
    source, header = tmp_path / "net.c", tmp_path / "net.h"
    uat.load(FILE).to_c(source, name, precision=precision, with_header=True, **EVERYTHING)
    run(*C99, "-include", header, "-c", source, "-o", tmp_path / "net.o")
    defined = run("nm", "--defined-only", "--extern-only", tmp_path / "net.o").split()[2::3]
    assert len(defined) == 6
    assert set(re.findall(r"(?m)^UAT_FUNCTION \w+ (\w+)\(", header.read_text())) == set(defined)


def test_an_export_with_no_flags_leaves_a_programs_own_header_and_check(net, tmp_path):
    (tmp_path / "steam.h").write_text("mine")
    net.to_c(tmp_path / "steam.c")
    assert (tmp_path / "steam.h").read_text() == "mine"
    assert "in_domain" not in (tmp_path / "steam.c").read_text()


def test_a_failed_export_leaves_both_files(net, tmp_path):
    source, header = tmp_path / "net.c", tmp_path / "net.h"
    for blocked, kept in (source, header), (header, source):
        blocked.mkdir()
        kept.write_text("old")
        with pytest.raises(OSError, match="it is a directory"):
            net.to_c(source, with_header=True)
        assert kept.read_text() == "old"
        assert set(tmp_path.iterdir()) == {source, header}
        blocked.rmdir()
        kept.unlink()

    source.write_text("old")
    header.write_text("old")
    with pytest.raises(ValueError, match=r"must not end in \.h when with_header"):
        net.to_c(header, with_header=True)
    net.input_scaling = 1e50, 1
    with pytest.raises(ValueError, match=r"1e\+50, which is beyond the range of float"):
        net.to_c(source, precision="float_only", with_header=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old", "old"]


@pytest.mark.parametrize("precision", PRECISIONS)
def test_the_domain_check_is_the_librarys(precision, net, rng, tmp_path):
    net.domain = [0.1, -np.inf, -1e300], [0.7, 0.3, np.inf]
    net.to_c(tmp_path / "net.c", precision=precision, with_domain_check=True)
    run(*C99, "-shared", "-fPIC", tmp_path / "net.c", "-o", tmp_path / "net.so")
    dtype = PRECISIONS[precision]
    faces = dtype([0.1, 0.3, 0.7])
    values = [*faces, *np.nextafter(faces, 0), *np.nextafter(faces, 1), np.nan, np.inf, -np.inf]
    x = rng.choice(dtype(values), (500, 3))
    check = ctypes.CDLL(str(tmp_path / "net.so")).net_in_domain
    inside = [check(row.ctypes) for row in x]
    assert inside == list(net.in_domain(x))
    assert 50 < sum(inside) < 450
