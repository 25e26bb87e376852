"""The reader that goes with docs/file-format.md agrees with the library on every kind of model."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import uat
from model_files import write
from piece_models import CModel, sample_parts, without_tests

FILES = Path(__file__).parent / "files"


@pytest.fixture(scope="module")
def reader(root):
    return runpy.run_path(root / "docs/examples/read_model.py")


@pytest.fixture
def assert_agrees(reader, tmp_path):
    def check(data, x):
        model, path = CModel(data), tmp_path / "model.safetensors"
        path.write_bytes(model.to_bytes())
        assert reader["is_intact"](path)
        assert_allclose(reader["evaluate"](path, x), model(x), 1e-12, 1e-12)

    return check


@pytest.mark.parametrize("name", ["format-1", "format-2", "format-2-groups"])
def test_a_kept_file(name, assert_agrees, rng):
    assert_agrees((FILES / f"{name}.safetensors").read_bytes(), rng.uniform(0.5, 2, (50, 3)))


def test_an_encoding(assert_agrees, rng):
    """A number, an angle and a category, which may be missing, and a wrapped angle."""
    x = rng.uniform([0.4, -900, 0, -20], [2.2, 900, 1, 20], (100, 4))
    x[:, 2] = rng.choice([0, 2], len(x))
    x[:, :3][rng.random((len(x), 3)) < 0.2] = np.nan
    assert_agrees((FILES / "format-2-encoding.safetensors").read_bytes(), x)


def test_deep_pieces_and_a_tree_without_tests(assert_agrees, rng):
    for parts in sample_parts(2, 1, [[40], [5, 6, 7]]), without_tests(*sample_parts(2, 6)):
        assert_agrees(write(*parts), rng.uniform(0.3, 3, (50, 2)))


def test_every_activation(reader, assert_agrees, rng):
    for activation in reader["ACTIVATIONS"]:
        assert_agrees(uat.Network([2, 5, 1], activation).to_bytes(), rng.normal(size=(5, 2)))


def test_damage_is_found(reader, tmp_path):
    data = bytearray((FILES / "format-1.safetensors").read_bytes())
    data[-1] ^= 1
    (tmp_path / "damaged").write_bytes(data)
    assert not reader["is_intact"](tmp_path / "damaged")
