"""Encoded models with random weights, put together by docs/file-format.md alone."""

import json

import numpy as np

import uat
from exported_networks import scaled_network
from model_files import read, write
from piece_models import sample_parts

NAMES = ["mass", "fluid", "length", "heading", "gear"]
FLUIDS, GEARS = ["air", "sea water", "tar", "水"], ["-1", "0.1", "4"]
ENCODING = [
    {"kind": "number", "missing": True, "fill": 1.5},  # and logarithmic
    {"kind": "category", "missing": True, "labels": FLUIDS, "width": 2},
    {"kind": "number", "missing": False},
    {"kind": "angle", "missing": True, "period": 360, "start": -180, "harmonics": 3},
    {"kind": "category", "missing": False, "labels": GEARS, "width": 3},
]
FEATURES = 2 + 2 + 1 + 7 + 3
# As C takes them. No fitted row had tar.
INDEXED = np.array(
    [
        [1.25, 0, 0.5, 10, 0],
        [np.nan, 1, -1, -270, 1],
        [2, 3, 2, 7200.5, 2],
        [0.5, np.nan, 0, np.nan, 2],
    ]
)
COLUMNS = {
    "mass": [1.25, None, 2.0, 0.5],
    "fluid": ["air", "sea water", "水", None],
    "length": [0.5, -1.0, 2.0, 0.0],
    "heading": [10.0, -270.0, 7200.5, None],
    "gear": [-1.0, 0.1, 4.0, 4.0],
}


def with_encoding(metadata, tensors, encoding):
    features = [*json.loads(metadata["required_features"]), "encoding"]
    metadata = {**metadata, "format_version": "2", "required_features": json.dumps(features)}
    return uat.Network.from_bytes(write({**metadata, "encoding": json.dumps(encoding)}, tensors))


def encoded_network(activation="tanh"):
    metadata, tensors = read(scaled_network([FEATURES, 6, 2], activation).to_bytes())
    rng = np.random.default_rng(0)
    tensors["encoding.1.codes"] = rng.normal(size=(5, 2))
    tensors["encoding.1.codes"][2] = np.nan
    tensors["encoding.4.codes"] = np.eye(3)
    tensors["domain.lower"] = np.array([0.5, 0, -1, -180, 0])
    tensors["domain.upper"] = np.array([2.0, 3, 2, 180, 2])
    net = with_encoding(metadata, tensors, ENCODING)
    net.input_names, net.output_names = NAMES, ["drag", "cost"]
    return net


def wrapped_pieces():
    """The sample tree, whose last input repeats from 0.5 to 2."""
    number = {"kind": "number", "missing": False}
    angle = {"kind": "angle", "missing": False, "period": 1.5, "start": 0.5, "harmonics": 0}
    return with_encoding(*sample_parts(), [number, number, angle])
