"""An FMU's sources and binaries, with each compiler and with none, and exports that fail."""

import os
import re
import shutil
import subprocess
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pytest

from c_compilers import WARNINGS
from c_compilers import run as run_quietly
from commands import run  # noqa: F401
from every_part import CASES
from fmu_runs import assert_simulates, fmpy, instance_of, names_of, unpack, validate_fmu
from test_to_fmu import pump
from uat._export import fmu_binaries
from uncertain_models import ring

MINGW = "x86_64-w64-mingw32-gcc"
HEADERS = Path(fmpy.__file__).parent / "c-code"  # the standard's own

# Gives the outputs at one point, through FMI 2 or 3.
IMPORTER = r"""
#include <stdio.h>
#include <windows.h>
#include "fmi2FunctionTypes.h"
#include "fmi3FunctionTypes.h"
#define CALL(name) ((name##TYPE*)(void (*)(void))GetProcAddress(library, #name))
int main(int count, char** words) {
  const HMODULE library = LoadLibraryA(words[1]);
  const unsigned inputs[] = {1, 2, 3}, outputs[] = {4, 5};
  double x[] = {0.7, 0, -1}, y[2];
  if (CALL(fmi2Instantiate)) {
    const fmi2CallbackFunctions callbacks = {0};
    void* it = CALL(fmi2Instantiate)("it", fmi2CoSimulation, words[2], "", &callbacks, 0, 0);
    if (CALL(fmi2SetReal)(it, inputs, 3, x) || CALL(fmi2GetReal)(it, outputs, 2, y)) return 1;
  } else {
    void* it = CALL(fmi3InstantiateModelExchange)("it", words[2], NULL, 0, 0, NULL, NULL);
    if (CALL(fmi3SetFloat64)(it, inputs, 3, x, 3)) return 1;
    if (CALL(fmi3GetFloat64)(it, outputs, 2, y, 2)) return 1;
  }
  printf("%.17g %.17g\n", y[0], y[1]);
  return 0;
}
"""


@pytest.fixture
def no_compiler(monkeypatch, tmp_path):
    """Gives a call that brings the compilers back."""
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    monkeypatch.delenv("CC", raising=False)
    return monkeypatch.undo


def sources_only(net, path, **options):
    with pytest.warns(UserWarning, match="no binary, as no C compiler was found") as caught:
        assert net.to_fmu(path, **options) == ()
    assert caught[0].filename == __file__
    assert validate_fmu(str(path)) == []
    return path


def standard_functions(version):
    header = (HEADERS / f"fmi{version}FunctionTypes.h").read_text()
    return set(re.findall(r"(fmi\d\w+)TYPE", re.sub(r"(?s)/\*.*?\*/", "", header)))


@pytest.mark.parametrize("version", [2, 3])
def test_fmpy_compiles_the_sources_with_the_standards_headers(version, no_compiler, tmp_path):
    folder = unpack(sources_only(pump(), tmp_path / "pump.fmu", fmi_version=version))
    assert not (folder / "binaries").exists()
    no_compiler()
    (build := tmp_path / "build").mkdir()
    pytest.importorskip("fmpy.build").build_platform_binary(
        folder,
        build,
        configuration="Debug",
        cmake_options={"CMAKE_C_FLAGS:STRING": " ".join(WARNINGS)},
    )
    assert_simulates(pump(), folder, "ModelExchange", [0.6, -0.9, -3], [2.5, 0, 0.2])


def test_the_sources_take_the_standards_prefix(no_compiler, tmp_path):
    options = {"fmi_version": 3, "with_error_bars": True, "with_support": True}
    folder = unpack(sources_only(ring(), tmp_path / "ring.fmu", **options))
    no_compiler()
    source, result = folder / "sources/ring.c", tmp_path / "ring.o"
    run_quietly("cc", "-std=c99", *WARNINGS, f"-I{HEADERS}", "-c", source, "-o", result)
    names = run_quietly("nm", "--extern-only", "--defined-only", "--format=just-symbols", result)
    assert set(names.split()) == {f"ring_{name}" for name in standard_functions(3)}


@pytest.fixture(scope="module", params=[(2, "win64"), (3, "x86_64-windows")], ids=["fmi2", "fmi3"])
def dll(request, tmp_path_factory):
    if not shutil.which(MINGW):
        pytest.skip("MinGW is not installed")
    version, platform = request.param
    path = tmp_path_factory.mktemp("windows") / "pump.fmu"
    assert pump().to_fmu(path, fmi_version=version)[1:] == (platform,)
    return version, unpack(path) / "binaries" / platform / "pump.dll"


def test_mingw_adds_a_dll_that_has_every_function_and_needs_only_windows(dll):
    listing = run_quietly(MINGW.replace("gcc", "objdump"), "-p", dll[1])
    assert set(re.findall(r"DLL Name: (\S+)", listing)) == {"KERNEL32.dll", "msvcrt.dll"}
    assert set(re.findall(r"(?m)^\t\[ *\d+\] (\w+)$", listing)) == standard_functions(dll[0])


@pytest.mark.skipif(not os.environ.get("UAT_FMU_WINE"), reason="UAT_FMU_WINE is not set")
def test_the_dll_runs_under_wine(dll, tmp_path):
    (source := tmp_path / "importer.c").write_text(IMPORTER)
    run_quietly(MINGW, f"-I{HEADERS}", source, "-o", program := tmp_path / "importer.exe")
    token = fmpy.read_model_description(dll[1].parents[2]).guid
    result = subprocess.run(["wine", program, dll[1], token], capture_output=True, check=True)
    np.testing.assert_allclose(np.float64(result.stdout.split()), pump()([0.7, 0, -1]), 1e-12)


def fake_compiler(folder, target):
    """It knows its target, and compiles nothing."""
    script = (
        f'[ "$2" = -dumpmachine ] && echo {target} && exit\necho "it is \033broken" >&2; exit 1'
    )
    (path := folder / "fake cc").write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return f"'{path}' -flag"


@pytest.mark.parametrize(
    ("target", "reason"),
    [("x86_64-linux-gnu", r"it is \\x1bbroken"), ("avr", "no FMI platform"), ("", "No such file")],
)
def test_a_compiler_that_fails_is_named(target, reason, no_compiler, monkeypatch, tmp_path):
    monkeypatch.setenv("CC", fake_compiler(tmp_path, target) if target else "absent")
    with pytest.warns(UserWarning, match=f"no binary, as .* failed: .*{reason}"):
        assert pump().to_fmu(tmp_path / "pump.fmu") == ()
    assert validate_fmu(str(tmp_path / "pump.fmu")) == []


def test_a_cc_that_is_no_command_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("CC", "cc '-O1")
    with pytest.raises(ValueError, match=r"CC is .* which is not a command"):
        pump().to_fmu(tmp_path / "pump.fmu")


def test_a_second_compiler_that_fails_costs_only_its_binary(monkeypatch, tmp_path):
    monkeypatch.setattr(fmu_binaries, "_WINDOWS_COMPILER", "false")
    with pytest.warns(UserWarning, match="lacks a binary, as false failed: its exit code was 1"):
        assert len(pump().to_fmu(tmp_path / "pump.fmu")) == 1
    with instance_of(unpack(tmp_path / "pump.fmu")) as it:
        assert it.get(["in_domain"]) == 1


@pytest.mark.parametrize(
    ("target", "platforms"),
    [
        ("x86_64-pc-linux-gnu", ["linux64", "x86_64-linux"]),
        ("aarch64-linux-gnu", ["linux64", "aarch64-linux"]),
        ("arm64-apple-darwin23.1.0", ["darwin64", "aarch64-darwin"]),
        ("i686-w64-mingw32", ["win32", "x86-windows"]),
        ("x86_64-w64-windows-gnu", ["win64", "x86_64-windows"]),
    ],
)
def test_a_compilers_target_gives_the_platform(target, platforms):
    assert [fmu_binaries._platform(target, version)[1] for version in (2, 3)] == platforms


@pytest.mark.parametrize(
    ("stem", "identifier"),
    [("aux", "model_aux"), ("温度", "model"), ("int", "int"), ("a_" * 99, "a_" * 23 + "a")],
    ids=["device", "not ascii", "keyword", "long"],
)
def test_any_file_name_gives_an_identifier(stem, identifier, no_compiler, tmp_path):
    path = sources_only(pump(), tmp_path / f"{stem}.fmu")
    assert fmpy.read_model_description(path).coSimulation.modelIdentifier == identifier


def test_a_column_called_time_is_not_the_simulations(no_compiler, tmp_path):
    (net := pump()).input_names = ["time", "time_2", "head"]
    description = fmpy.read_model_description(sources_only(net, tmp_path / "m.fmu"))
    assert names_of(description, "input") == ["time_3", "time_2", "head"]
    assert names_of(description, "output") == ["head_2", "power", "in_domain"]


def test_the_start_is_in_a_valid_region(no_compiler, tmp_path):
    net, _ = CASES["pieces"]()
    net.domain = [0.9, 0.5, 0.9], [1.1, 2, 2]
    assert not net.in_domain(np.mean(net.domain, axis=0))
    description = fmpy.read_model_description(sources_only(net, tmp_path / "m.fmu"))
    assert net.in_domain([float(it.start) for it in description.modelVariables[1:4]])


def test_a_model_gives_the_same_bytes_and_another_a_new_token(no_compiler, tmp_path):
    first = sources_only(net := pump(), path := tmp_path / "m.fmu").read_bytes()
    token = fmpy.read_model_description(path).guid
    assert sources_only(net, path).read_bytes() == first
    net.parameters = 2 * net.parameters
    assert fmpy.read_model_description(sources_only(net, path)).guid != token


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"fmi_version": 1}, ValueError, "fmi_version must be 2 or 3, not 1"),
        ({"fmi_version": "2.0"}, TypeError, "fmi_version must be an integer"),
        ({"with_error_bars": True}, ValueError, "no error bars"),
        ({"with_support": True}, ValueError, "support"),
        ({}, UserWarning, "no binary"),
    ],
)
def test_a_failed_export_leaves_the_old_file(options, error, message, no_compiler, tmp_path):
    (path := tmp_path / "m.fmu").write_text("old")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(error, match=message):
            pump().to_fmu(path, **options)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_convert_says_which_binaries_there_are(run, no_compiler, monkeypatch):  # noqa: F811
    ring().save("m.safetensors")
    result = run("convert m.safetensors ring.fmu --fmi-version 3 --with-support")
    assert re.search(r"Binaries +none", result.out)
    assert "no C compiler was found" in result.err
    description = fmpy.read_model_description("ring.fmu")
    assert (description.fmiVersion, names_of(description, "output")[-1]) == ("3.0", "in_support")
    page = zipfile.ZipFile("ring.fmu").read("documentation/index.html").decode()
    assert "RMSE" in page
    assert "does not apply" in run("convert m.safetensors m.c --fmi-version 3", 2).err
    assert "does not apply" in run("convert m.safetensors m.fmu --precision float", 2).err
    assert "cannot be read back" in run("convert ring.fmu m.onnx", 2).err
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setattr(fmu_binaries, "_WINDOWS_COMPILER", "no such compiler")
    assert re.search(r"Binaries +linux64\n", run("convert m.safetensors ring.fmu").out)
