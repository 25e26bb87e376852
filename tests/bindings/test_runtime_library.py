"""libuat_runtime: what it has, its size, and that Fortran, Julia and Rust run on it."""

import ctypes
import json
import platform
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import uat
from uat._binding.signatures import SIGNATURES

ROOT = Path(__file__).parents[2]
UNSUPPORTED = -8


@pytest.fixture(scope="module")
def runtime(library):
    path = library.with_name("libuat_runtime.so.1")
    return path if path.exists() else pytest.skip(f"{path} is not built")


def test_the_manual_lists_exactly_the_functions_that_work(runtime):
    functions, working = ctypes.CDLL(str(runtime)), set()
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(functions, name)
        function.argtypes, function.restype = arguments, ctypes.c_int32
        if result is not None and function(*(kind() for kind in arguments)) != UNSUPPORTED:
            working.add(name)
    page = (ROOT / "docs/runtime.md").read_text(encoding="utf-8")
    table = "".join(re.findall(r"(?m)^\|.*", page.split("## What it has")[1].split("\n## ")[0]))
    listed = set(re.findall(r"`(uat_\w+)`", table))
    assert working | {"uat_destroy"} == listed | ({f"{it}_f32" for it in listed} & set(SIGNATURES))


def test_it_has_no_blas_and_starts_no_threads(runtime):
    symbols = subprocess.check_output(["nm", runtime], text=True)
    assert "uat_apply" in symbols
    assert re.findall(r"cblas_\w+|gotoblas\w*|_gfortran_\w+|pthread_\w+", symbols) == []


def test_stripped_it_is_at_most_a_megabyte(runtime, tmp_path):
    buffer = ctypes.create_string_buffer(1000)
    ctypes.CDLL(str(runtime)).uat_build_info(buffer, ctypes.c_int64(len(buffer)), None)
    compiler = json.loads(buffer.value)["compiler"]
    if platform.machine() != "x86_64" or not compiler.startswith("GNU 12."):
        pytest.skip("the size is stated for GCC 12 on x86-64")
    subprocess.run(["strip", "-o", tmp_path / "stripped", runtime], check=True)
    assert (tmp_path / "stripped").stat().st_size <= 1_000_000


@pytest.fixture
def check(run):
    """Runs a program like evaluate/evaluate.c, whose first numbers are the values at 7 rows."""
    net = uat.Network.from_layers([(np.eye(3) + 0.5, None), (np.eye(3)[:, :2], None)])
    x = np.linspace(-1, 1, 21).reshape(7, 3)

    def check(*command, folder):
        net.save(folder / "model.safetensors")
        rows = "".join(f"{value!r}\n" for value in x.ravel().tolist())
        printed = run(*command, folder / "model.safetensors", stdin=rows).split()
        np.testing.assert_allclose(np.array(printed[:14], float), net(x).ravel(), rtol=1e-14)

    return check


def links_only_the_runtime(program):
    headers = subprocess.check_output(["objdump", "--private-headers", program], text=True)
    return re.findall(r"NEEDED\s+(libuat\w*)", headers) == ["libuat_runtime"]


def test_fortran_links_it(check, runtime, tmp_path):
    program = runtime.parent / "tests/bindings/evaluate_runtime_f90"
    if not program.exists():
        pytest.skip(f"{program} is not built")
    check(program, folder=tmp_path)
    assert links_only_the_runtime(program)


def test_julia_loads_it(check, runtime, julia, tmp_path):
    script = "tests/bindings/evaluate/evaluate.jl"
    check("env", f"UAT_LIBRARY={runtime}", *julia, "--compile=min", script, folder=tmp_path)


@pytest.mark.usefixtures("runtime")
def test_rust_links_it(check, cargo, tmp_path):
    # A folder of its own, since other tests run the same example with the full library.
    target = ROOT / "build/cargo-runtime"
    flags = "--features=runtime", f"--target-dir={target}", "--example=evaluate"
    check(*cargo("run", *flags, "--"), folder=tmp_path)
    assert links_only_the_runtime(target / "debug/examples/evaluate")
