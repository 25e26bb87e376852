"""Checks and evaluates a model file without uat, by the rules of docs/file-format.md.

It is written to be read and ported, not to be quick. It ignores error bars and support.

    python read_model.py model.safetensors 0.5 2.0
"""

import json
import math
import re
import sys
import zlib
from pathlib import Path

import numpy as np
from safetensors import safe_open

KNOWN_FEATURES = {"pieces", "encoding", "output_groups", "sin"}
CUT, BORDER, LEAF = range(3)
ACTIVATIONS = {
    "identity": lambda z: z,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "leaky_relu": lambda z, slope=0.01: np.where(z > 0, z, slope * z),
    "elu": lambda z, alpha=1: np.where(z > 0, z, alpha * np.expm1(z)),
    "softplus": lambda z: np.logaddexp(z, 0),
    "silu": lambda z: z / (1 + np.exp(-z)),
    "gelu": lambda z: z * np.vectorize(math.erfc)(-z / math.sqrt(2)) / 2,
    "sin": np.sin,
}


def is_intact(path):
    data = Path(path).read_bytes()
    digits = re.search(rb'"crc32:([0-9a-f]{8})"', data)
    blank = data[: digits.start(1)] + b"00000000" + data[digits.end(1) :]
    return zlib.crc32(blank) == int(digits[1], 16)


def activate(activation, z):
    name, *constant = activation.rstrip(")").split("(")
    return ACTIVATIONS[name](z, *map(float, constant))


def with_logarithms(tensors, x):
    return np.log(x, out=np.array(x, float), where=tensors["input.logarithmic"] == 1)


def scaled_outputs(tensors, h):
    y = h * tensors["output.scale"] + tensors["output.shift"]
    return np.exp(y, out=y, where=tensors["output.logarithmic"] == 1)


def plain(tensors, activations, x):
    h = (with_logarithms(tensors, x) - tensors["input.shift"]) / tensors["input.scale"]
    for layer, activation in enumerate(activations):
        weights, bias = tensors[f"layers.{layer}.weight"], tensors.get(f"layers.{layer}.bias", 0)
        h = activate(activation, h @ weights + bias)
    return scaled_outputs(tensors, h)


def read_bases(tensors, activations, inputs):
    """The layers of each basis, as (weights, bias, activation)."""
    bases, flat = {}, tensors["bases.parameters"]
    for basis, units, activation, has_bias in tensors["bases.layers"]:
        layers = bases.setdefault(basis, [])
        width = layers[-1][0].shape[1] if layers else inputs
        weights, bias, flat = np.split(flat, [width * units, (width + has_bias) * units])
        bias = bias if has_bias else 0
        layers.append((weights.reshape(width, units), bias, activations[activation]))
    return bases


def pieces(tensors, activations, x):
    bases = read_bases(tensors, activations, len(x))

    def network(kind, index, width):
        """The values of one of the "pieces" or "borders"."""
        shift, scale = tensors[f"{kind}.shift"][index], tensors[f"{kind}.scale"][index]
        h = (with_logarithms(tensors, x) - shift) / scale
        for weights, bias, activation in bases[tensors[f"{kind}.basis"][index]]:
            h = activate(activation, h @ weights + bias)
        sizes = [(bases[basis][-1][0].shape[1] + 1) * width for basis in tensors[f"{kind}.basis"]]
        last_layer = np.split(tensors[f"{kind}.weights"], np.cumsum(sizes))[index]
        return np.append(h, 1) @ last_layer.reshape(-1, width)

    nodes, node = tensors["tree.nodes"], 0
    while nodes[node, 0] != LEAF:
        kind, index, below, above = nodes[node]
        if kind == CUT:
            is_below = x[index] < tensors["tree.thresholds"][np.sum(nodes[:node, 0] == CUT)]
        else:
            is_below = network("borders", index, 1)[0] < 0
        node = below if is_below else above

    outputs, piece = len(tensors["output.shift"]), nodes[node, 1]
    if piece < 0:
        return np.full(outputs, np.nan)
    mixing = tensors.get("mixing", np.eye(outputs))
    return scaled_outputs(tensors, network("pieces", piece, len(mixing)) @ mixing)


def groups(tensors, activations, x):
    y = np.empty(len(tensors["groups.of_output"]))
    for group, count in enumerate(tensors["groups.activation_counts"]):
        prefix = f"groups.{group}."
        own = {name[len(prefix) :]: it for name, it in tensors.items() if name.startswith(prefix)}
        y[tensors["groups.of_output"] == group] = function(own, activations[:count], x)
        activations = activations[count:]
    return y


def function(tensors, activations, x):
    if "groups.of_output" in tensors:
        return groups(tensors, activations, x)
    return (pieces if "tree.nodes" in tensors else plain)(tensors, activations, x)


def features(entry, codes, value):
    """Those of one input, given its entry in the encoding."""
    is_gap = entry["missing"] and math.isnan(value)
    if entry["kind"] == "category":
        return list(codes[-1 if is_gap else int(value)])
    values = [value]
    if entry["kind"] == "angle":
        rest = (value - entry["start"]) % entry["period"]
        angles = 2 * np.pi * np.arange(1, entry["harmonics"] + 1) * rest / entry["period"]
        waves = [wave(angle) for angle in angles for wave in (np.cos, np.sin)]
        values = waves or [entry["start"] + rest]
    if is_gap:
        values = [entry.get("fill", 0)] * len(values)
    return [*values, float(is_gap)] if entry["missing"] else values


def encoded(tensors, encoding, x):
    codes = [tensors.get(f"encoding.{index}.codes") for index in range(len(x))]
    return np.concatenate(list(map(features, encoding, codes, x)))


def evaluate(path, rows):
    """The outputs for (rows, inputs), in which a category is given by its label's index."""
    with safe_open(path, "numpy") as file:
        names, metadata = file.keys(), file.metadata()
        tensors = {name: file.get_tensor(name) for name in names}
    required = set(json.loads(metadata["required_features"]))
    if metadata["format_version"] not in ("1", "2") or required - KNOWN_FEATURES:
        raise ValueError(f"{path} needs a later reader")
    rows = np.array(rows, float)
    if "encoding" in required:
        rows = [encoded(tensors, json.loads(metadata["encoding"]), x) for x in rows]
    return np.array([function(tensors, json.loads(metadata["activations"]), x) for x in rows])


if __name__ == "__main__":
    path, *row = sys.argv[1:]
    if not is_intact(path):
        sys.exit(f"{path} is damaged")
    print(*evaluate(path, [row])[0])
