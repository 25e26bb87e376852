"""A file of format version 2 must load for good. Never write files/format-2.safetensors anew."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat
from model_files import read, write
from piece_models import BORDER, CUT, LEAF, CModel, sample_parts

FILE = Path(__file__).parent / "files/format-2.safetensors"
X = np.array([[0.6, 1, 0.7], [1, 1, 1.9], [1.2, 0.5, 1], [1.5, 2, 1.5], [1.9, 0.75, 1.9]])
Y = [
    [1.7210572773169004, 1.2894275934622965],
    [np.nan, np.nan],
    [-0.15256312657883347, 1.6703747425124427],
    [-0.5917979694270359, 0.40925903014098397],
    [0.7779897934383716, 1.096055258311223],
]


def test_it_gives_the_same_outputs_and_is_saved_unchanged():
    model = CModel(FILE.read_bytes())
    assert_allclose(model(X), Y, rtol=1e-13)
    assert_array_equal(model.locate("region", X), [4, -7, 0, 0, 2])
    assert model.to_bytes() == FILE.read_bytes()


def test_saving_keeps_every_tensor_and_little_else():
    metadata, tensors = sample_parts(2, 2, [[300]])
    saved = CModel(write(metadata, tensors)).to_bytes()
    np.testing.assert_equal(read(saved)[1], tensors)
    assert len(saved) < 2500 + 8 * (tensors["pieces.weights"].size + 900)


def test_a_plain_model_stays_in_format_1_and_names_the_sine():
    for activation, features in [("tanh", []), ("sin", ["sin"])]:
        data = uat.Network([1, 2, 1], activation).to_bytes()
        metadata, _ = read(data)
        assert metadata["format_version"] == "1"
        assert json.loads(metadata["required_features"]) == features
        assert uat.Network.from_bytes(data).activations[0] == activation


def test_optional_tensors_are_passed_over_in_version_2_alone(net, x):
    extra = {"optional.a": np.ones((2, 3), np.float32), "optional.b": np.ones(2)}
    metadata, tensors = read(FILE.read_bytes())
    assert_allclose(CModel(write({**metadata, "later": ""}, tensors | extra))(X), Y, rtol=1e-13)
    metadata, tensors = read(net.to_bytes())
    assert_array_equal(
        CModel(write(metadata | {"format_version": "2"}, tensors | extra))(x), net(x)
    )
    with pytest.raises(ValueError, match=r"optional\.a.*no part"):
        CModel(write(metadata, tensors | extra))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"required_features": '["pieces","encodings"]'}, 'feature "encodings".*upgrade'),
        ({"format_version": "3"}, 'version "3".*upgrade'),
        ({"format_version": "1"}, 'feature "pieces"'),
        ({"required_features": "[]"}, "layers.0.weight"),
        ({"activations": '["sin"]'}, "unknown activation"),
        ({"activations": '["sin","cosh"]'}, "cosh"),
    ],
)
def test_metadata_that_cannot_be_met_are_named(change, message):
    metadata, tensors = sample_parts()
    with pytest.raises(ValueError, match=message):
        CModel(write(metadata | change, tensors))


@pytest.mark.parametrize(
    ("name", "place", "value", "message"),
    [
        ("tree.nodes", (6, 2), 2, "node 6 has the child 2"),
        ("tree.nodes", (6, 2), 6, "node 6 has the child 6"),
        ("tree.nodes", (6, 3), 2**31 - 1, "child 2147483647"),
        ("tree.nodes", (2, 2), 3, "node 3 is a child twice"),
        ("tree.nodes", (0, 0), 3, "node 0 is no cut"),
        ("tree.nodes", (0, 1), 3, "input 3"),
        ("tree.nodes", (1, 0), CUT, "thresholds.*too short"),
        ("tree.nodes", (0, 0), BORDER, r"thresholds.*shape \[2\]"),
        ("tree.nodes", 1, [LEAF, 0, 0, 0], "node 3 has no parent"),
        ("tree.nodes", (1, 1), 1, "border 1"),
        ("tree.nodes", (3, 1), -2, "piece -2"),
        ("tree.nodes", (4, 2), 7, "label 7"),
        ("tree.thresholds", 1, np.inf, "cuts at inf"),
        ("bases.layers", (0, 0), 1, "out of order"),
        ("bases.layers", (0, 1), 0, "at least 1"),
        ("bases.layers", (0, 1), 2**31 - 1, "limit is 65536"),
        ("bases.layers", (0, 1), 60000, "too short"),
        ("bases.layers", (0, 2), -1, "unknown activation"),
        ("bases.layers", (0, 3), 2, "not 0 or 1"),
        ("bases.parameters", 3, np.nan, "basis 0"),
        ("pieces.basis", 1, 3, r"basis\[1\] is 3"),
        ("pieces.basis", 0, 1, "pieces.weights.*must have shape"),
        ("borders.basis", 0, -1, r"basis\[0\] is -1"),
        ("pieces.scale", (1, 1), 0, "piece 1 has the scale 0"),
        ("borders.shift", (0, 0), np.inf, "border 0"),
        ("mixing", (0, 0), np.nan, "mixing"),
        ("input.logarithmic", 1, 0.5, "0 or 1"),
    ],
)
def test_a_damaged_value_is_refused(name, place, value, message):
    metadata, tensors = sample_parts(combinations=3)
    tensors[name][place] = value
    with pytest.raises(ValueError, match=message):
        CModel(write(metadata, tensors))


def test_a_missing_misshapen_or_mistyped_tensor_is_refused():
    metadata, tensors = sample_parts(combinations=3)
    for name, tensor in tensors.items():
        others = {key: value for key, value in tensors.items() if key != name}
        longer = np.concatenate([tensor, tensor[-1:]])
        for wrong in None, longer, tensor[:-1], tensor[None], np.float32(tensor):
            with pytest.raises(ValueError, match="uat_load_bytes"):
                CModel(write(metadata, others if wrong is None else {**others, name: wrong}))


def test_a_huge_count_is_refused_by_its_limit():
    metadata, tensors = sample_parts()
    with pytest.raises(ValueError, match="1048577 rows; the limit is 1048576"):
        CModel(write(metadata, {**tensors, "pieces.basis": np.zeros(2**20 + 1, np.int32)}))
