"""Fitting on three real ranks of Open MPI, each run under a time limit."""

import json
import runpy
import tempfile
from pathlib import Path

import numpy as np
import pytest
from released import each_release, examples

import uat

SCRIPTS = Path(__file__).parents[1] / "mpi"
LAUNCHER = runpy.run_path(str(SCRIPTS / "python_ranks.py"))


@pytest.fixture(scope="module")
def run():
    if obstacle := LAUNCHER["obstacle"]():
        pytest.skip(obstacle)

    def run(script, *arguments, check=True):
        result = LAUNCHER["run"](3, script, *arguments)
        assert result.returncode == 0 or not check, result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def model_path():
    """A file that the ranks can write, though they may run as another user."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder) / "model.safetensors"


@pytest.fixture(scope="module")
def fits(run):
    return json.loads(run(SCRIPTS / "sorted_shards.py").stdout)


@pytest.mark.parametrize("ranks", ["1", "2", "3"])
def test_all_ranks_end_alike_with_the_serial_error(fits, ranks):
    assert fits[ranks] == [fits[ranks][0]] * int(ranks)
    for name, serial in fits["serial"].items():
        assert fits[ranks][0][name]["rmse"] == pytest.approx(serial["rmse"], rel=1e-3), name


def test_support_does_not_depend_on_how_the_rows_are_shared(run):
    serial, *ranks = json.loads(run(SCRIPTS / "support_shards.py").stdout)
    assert "optional.support.combinations.0.keys" in serial
    assert ranks == [serial] * 3


@pytest.mark.parametrize("ranks", ["1", "2", "3"])
def test_the_first_steps_are_the_serial_ones_to_rounding(fits, ranks):
    shared, serial = (own["first steps"]["parameters"] for own in (fits[ranks][0], fits["serial"]))
    np.testing.assert_allclose(shared, serial, rtol=0, atol=1e-11)


def test_a_killed_run_continues_from_its_file(run, model_path):
    killed = run(SCRIPTS / "killed.py", model_path, check=False)
    assert "signal 9" in killed.stdout + killed.stderr
    errors = json.loads(run(SCRIPTS / "killed.py", model_path).stdout)
    assert errors["saved"] < 0.16
    assert errors["first"] == pytest.approx(errors["saved"])
    assert errors["last"] < 0.5 * errors["saved"]


def test_the_example_runs(run, root, model_path):
    result = run(root / "docs/examples/mpi/fit.py", model_path)
    assert "3 ranks, 600 rows" in result.stdout
    assert uat.load(model_path)([0.4, 0.7]) == pytest.approx(np.sin(1.2) * np.exp(-0.7), abs=2e-3)


@each_release
def test_the_released_example_runs(release, run, model_path):
    assert "3 ranks" in run(*examples(release, "mpi/fit.py"), model_path).stdout


def test_ranks_with_different_kernels_are_refused(run):
    if len(uat.build_info()["simd_targets"]) < 2:
        pytest.skip("this CPU runs only one SIMD target")
    result = run(SCRIPTS / "mixed_kernels.py", *uat.build_info()["simd_targets"][:2])
    assert result.stdout.count("on rank 2: the library and its kernels") == 3
