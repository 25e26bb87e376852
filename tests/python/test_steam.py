"""The worked example: one model of water in three phases, and the programs that use it."""

import contextlib
import importlib.util
import io
import re
import subprocess

import numpy as np
import pytest

import uat

coolprop = pytest.importorskip("CoolProp.CoolProp")

# Part of the example's box, with all three phases. The whole takes three times as long, and
# tests/bench/steam_table.py covers it.
LOWER, UPPER = [2, 700], [10, 3100]


@pytest.fixture(scope="module")
def made(root, tmp_path_factory):
    """The model's path, and what the script printed. It runs here, as CoolProp is slow to load."""
    spec = importlib.util.spec_from_file_location(
        "steam", root / "docs/examples/steam/make_model.py"
    )
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    script.LOWER, script.UPPER = LOWER, UPPER
    path = tmp_path_factory.mktemp("steam") / "steam.safetensors"
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        script.main(path)
    return path, printed.getvalue()


def c_command(root, library):
    flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{root}/include"]
    return ["cc", *flags, root / "docs/examples/steam/state.c"]


def fortran_command(root, library):
    built = library.parent / "bindings/fortran"
    if not (built / "libuat_fortran.a").exists():
        pytest.skip("the Fortran module was not built beside this library")
    flags = ["-std=f2008", "-Wall", "-Wextra", "-Werror", f"-I{built}/modules"]
    return ["gfortran", *flags, root / "docs/examples/steam/state.f90", built / "libuat_fortran.a"]


@pytest.fixture(scope="module", params=[c_command, fortran_command], ids=["c", "fortran"])
def state(request, root, made, library, linking):
    path, program = made[0], made[0].with_name(request.param.__name__)
    subprocess.run([*request.param(root, library), *linking, "-o", program], check=True)
    return lambda *point: subprocess.run(
        [program, path, *map(str, point)], capture_output=True, text=True
    )


def test_the_model_meets_its_goal(made):
    path, printed = made
    kelvin, relative, wrong_phases = (
        float(re.search(rf"{name}: (\S+)", printed)[1])
        for name in ("in temperature", "in density", "wrong phases")
    )
    assert max(kelvin / 5e-3, relative / 1e-4) <= min(1, 1.5 * uat.load(path).report.goal_ratio)
    assert wrong_phases == 0


def test_density_rises_with_pressure(made, rng):
    """A flow solver needs this, or its speed of sound is not real."""
    x = rng.uniform(LOWER, UPPER, (200_000, 2))
    assert uat.load(made[0]).jacobian(x)[:, 1, 0].min() > 0


def test_pressure_is_found_from_density_and_enthalpy(made, rng):
    net, x = uat.load(made[0]), rng.uniform(LOWER, UPPER, (10_000, 2))
    start = x * np.c_[rng.choice([0.95, 1.05], len(x)), np.ones(len(x))]
    found = net.solve(net(x)[:, 1], start, "pressure_MPa", outputs="density_kg_per_m3")
    np.testing.assert_allclose(net(found)[:, 1], net(x)[:, 1], rtol=1e-10)
    # Where a seam steps down, a density has two pressures.
    assert np.quantile(abs(found - x)[:, 0], 0.99) < 1e-6


def test_enthalpy_is_found_though_the_temperature_of_boiling_is_level(made, rng):
    net, x = uat.load(made[0]), rng.uniform(LOWER, UPPER, (3000, 2))
    found = net.solve(net(x)[:, 0], x * [1, np.nan], 1, outputs=0)
    np.testing.assert_allclose(net(found)[:, 0], net(x)[:, 0], atol=5e-3)


@pytest.mark.parametrize(
    ("megapascals", "enthalpy", "phase"),
    [(7.5, 800, "liquid"), (10, 2000, "boiling"), (2, 3100, "vapour")],
)
def test_the_program_agrees_with_coolprop(megapascals, enthalpy, phase, state):
    def exact(name, pressure=megapascals):
        return coolprop.PropsSI(name, "P", 1e6 * pressure, "H", 1e3 * enthalpy, "Water")

    result = state(megapascals, enthalpy)
    assert result.returncode == 0, result.stderr
    printed = dict(line.split()[:2] for line in result.stdout.splitlines())
    assert printed["phase"] == phase
    assert float(printed["temperature"]) == pytest.approx(exact("T"), abs=5e-3)
    assert float(printed["density"]) == pytest.approx(exact("D"), rel=1e-4)
    slope = (exact("D", megapascals + 0.01) - exact("D", megapascals - 0.01)) / 0.02
    assert float(printed["slope"]) == pytest.approx(slope, rel=0.02)
    assert float(printed["pressure"]) == pytest.approx(megapascals, abs=2e-6)


@pytest.mark.parametrize("point", [(5, 5000), (26, 2000), ("nan", 2000)])
def test_a_state_outside_the_box_is_refused(point, state):
    result = state(*point)
    assert result.returncode == 1
    assert "outside" in result.stderr


@pytest.mark.parametrize("version", [2, 3])
def test_fmpy_validates_and_simulates_its_fmu(version, made, tmp_path):
    """Water is boiled and superheated while its pressure falls."""
    runs, net = pytest.importorskip("fmu_runs"), uat.load(made[0])
    path = runs.export(net, tmp_path / "steam.fmu", fmi_version=version)
    for interface in runs.INTERFACES:
        x, result = runs.assert_simulates(net, path, interface, [9.5, 750], [2.5, 3050])
        assert result["region"].tolist() == net.region(x).tolist()
        assert set(result["region"]) == {0, 1, 2}
