"""Models of pieces as C, compiled by real compilers and held to the library."""

import ctypes
import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from c_compilers import C99, CPP, PRECISIONS, run
from model_files import write
from piece_models import CUT, CModel, labels_of, sample_parts, without_tests


def unbounded(metadata, tensors):
    tensors["domain.lower"][0], tensors["domain.upper"][:] = -np.inf, 1e300
    return metadata, tensors


def with_cuts_alone(metadata, tensors):
    """The sample tree with a cut in place of its border."""
    if "borders.basis" in tensors:
        tensors["tree.nodes"][1, :2] = CUT, 1
        tensors["tree.thresholds"] = np.insert(tensors["tree.thresholds"], 1, 1.0)
    return metadata, {name: t for name, t in tensors.items() if not name.startswith("borders.")}


def sample_models(precision):
    parts = [
        sample_parts(),
        sample_parts(2, 1, [[33]]),
        sample_parts(2, 7, [[5, 3, 4], [6]], "gelu", combinations=2),
        unbounded(*sample_parts(4, 2, [[3]], "leaky_relu(0.25)", combinations=5)),
        without_tests(*sample_parts(2, 2)),
    ]
    if precision == "float_only":
        parts = [with_cuts_alone(*each) for each in parts]
    return [CModel(write(*each)) for each in parts]


def rows_for(model, dtype):
    """Inside the box and around it, then on a cut, on a face, with a NaN and with no logarithm."""
    x = np.random.default_rng(0).uniform(0.4, 2.1, (60, model.inputs))
    x[-4, 0], x[-3, 0], x[-2, -1], x[-1, 0] = 1.1, 2, np.nan, -1
    return x.astype(dtype)


@pytest.mark.parametrize(
    ("compiler", "precision"),
    [([*C99, "-O1"], "float"), (C99, "double"), (CPP, "double"), (CPP, "float_only")],
    ids=["c99-float", "c99-double", "c++-double", "c++-float_only"],
)
def test_every_function_matches_the_library(compiler, precision, tmp_path):
    models = sample_models(precision)
    for index, model in enumerate(models):
        model.to_c(tmp_path / f"net{index}.c", precision=precision, with_jacobian=True)
    (tmp_path / "all.c").write_text("".join(f'#include "net{i}.c"\n' for i in range(len(models))))
    run(*compiler, "-shared", "-fPIC", tmp_path / "all.c", "-o", tmp_path / "all.so", "-lm")
    library = ctypes.CDLL(str(tmp_path / "all.so"))
    tolerance = 1e-12 if precision == "double" else 1e-4
    for index, model in enumerate(models):
        x = rows_for(model, PRECISIONS[precision])
        expected, slopes = model.values_and_jacobians(x)
        y, again, jacobians = map(np.zeros_like, [expected, expected, slopes])
        for row in zip(x, y, again, jacobians, strict=True):
            library[f"net{index}"](row[0].ctypes, row[1].ctypes)
            library[f"net{index}_jacobian"](row[0].ctypes, row[2].ctypes, row[3].ctypes)
        for actual, wanted in (y, expected), (again, expected), (jacobians, slopes):
            assert_allclose(actual[:-1], wanted[:-1], tolerance, tolerance)
        assert np.isnan(y[-1]).all()
        for call in "region", "in_domain":
            found = [library[f"net{index}_{call}"](row.ctypes) for row in x]
            assert_array_equal(found, model.locate(call, x))


def test_float_only_refuses_curved_borders(tmp_path):
    with pytest.raises(ValueError, match=r"curved borders.*export it with the precision float,"):
        CModel(write(*sample_parts())).to_c(tmp_path / "net.c", precision="float_only")
    assert not list(tmp_path.iterdir())


def test_float_only_cuts_the_floats_where_the_library_does(tmp_path):
    metadata, tensors = with_cuts_alone(*sample_parts())
    for threshold in 1.1, 1.3:  # the nearest floats are above and below these
        tensors["tree.thresholds"][0] = threshold
        model = CModel(write(metadata, tensors))
        source, path = tmp_path / "net.c", tmp_path / f"{threshold}.so"
        model.to_c(source, precision="float_only")
        run(*C99, "-shared", "-fPIC", source, "-o", path, "-lm")
        x = np.repeat(rows_for(model, np.float32)[:20], 3, axis=0)
        x[:, 0] = np.tile(np.nextafter(np.float32(threshold), np.float32([0, threshold, 2])), 20)
        labels = model.locate("region", x)
        assert (labels[::3] != labels[2::3]).any()
        assert_array_equal([ctypes.CDLL(str(path)).net_region(row.ctypes) for row in x], labels)


def test_the_library_locates_rows_as_the_tree_says():
    model = CModel(write(*sample_parts()))
    x = rows_for(model, np.float64)[:-1]
    labels = labels_of(x)
    assert set(labels) == {-7, -1, 0, 2, 4}
    assert_array_equal(model.locate("region", x), labels)
    assert_array_equal(model.locate("in_domain", x), (labels >= 0) & (abs(x - 1.25) <= 0.75).all(1))


def test_without_the_jacobian_it_defines_three_functions(tmp_path):
    CModel(write(*sample_parts())).to_c(tmp_path / "steam.c")
    run(*C99, "-c", tmp_path / "steam.c", "-o", tmp_path / "steam.o")
    listing = run("nm", "--defined-only", "--extern-only", tmp_path / "steam.o")
    assert set(listing.split()[2::3]) == {"steam", "steam_region", "steam_in_domain"}


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
def test_a_cuda_kernel_compiles(tmp_path):
    model = CModel(write(*sample_parts(combinations=3)))
    model.to_c(tmp_path / "steam.c", precision="float", with_jacobian=True)
    source = tmp_path / "kernel.cu"
    source.write_text("""
        #include "steam.c"
        __global__ void kernel(const float* x, float* y) {
          if (steam_in_domain(x) && steam_region(x) == 4) steam(x, y);
          steam_jacobian(x, y + 2, y + 4);
        }
    """)
    run("nvcc", "-Werror", "all-warnings", "-c", source, "-o", tmp_path / "kernel.o")
