"""What an exporter needs to know of a model, read from the bytes of its file.

docs/file-format.md says what each tensor holds. The library wrote them, so none is checked.
"""

import json
import struct
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from uat._convert.arrays import Array

CUT, BORDER, LEAF = range(3)

_TYPES = {"F64": "<f8", "I32": "<i4"}
_DEFAULT_CONSTANTS = {"leaky_relu": 0.01, "elu": 1.0}


class Dense(NamedTuple):
    weights: Array  # [in, out]
    bias: Array | None
    activation: str


class Group(NamedTuple):
    """The pieces, or the borders, that share one basis."""

    members: Array  # their indices, rising
    basis: list[Dense]
    shift: Array  # [members, inputs]
    scale: Array
    weights: Array  # [members, units, width]
    bias: Array  # [members, width]


class Plain(NamedTuple):
    shift: Array
    scale: Array
    layers: list[Dense]


class Tree(NamedTuple):
    nodes: Array  # [nodes, 4]: the kind, an input or border or piece, and two children
    thresholds: Array  # one for each cut
    pieces: list[Group]
    borders: list[Group]
    mixing: Array | None


class OutputGroup(NamedTuple):
    """The logarithms of some features, the body, and then the output scaling."""

    outputs: Array  # which of the model's it gives, rising
    logarithmic_inputs: Array
    body: Plain | Tree
    output_shift: Array
    output_scale: Array
    logarithmic_outputs: Array


class Description(NamedTuple):
    """The encoding, and then each group of outputs. Most models have just one group.

    `encoding` has the file's entry for each input, with a category's "codes", or is empty.
    """

    encoding: list[dict[str, Any]]
    output_groups: list[OutputGroup]


class Branches(NamedTuple):
    """Any body as a tree of whole networks, for formats that treat each network by itself.

    Networks that share a layer hold the same Dense object.
    """

    nodes: Array  # as in Tree
    thresholds: Array  # one for each node, of which only the cuts' are used
    pieces: list[Plain]
    borders: list[Plain]


def split_activation(activation: str) -> tuple[str, float | None]:
    """The kind, and the constant if it has one: "elu(1.5)" gives ("elu", 1.5)."""
    kind, _, constant = activation.removesuffix(")").partition("(")
    return kind, float(constant) if constant else _DEFAULT_CONSTANTS.get(kind)


def as_branches(body: Plain | Tree) -> Branches:
    """A plain network is a tree of one leaf, and a mixing is one more layer of each piece."""
    if isinstance(body, Plain):
        return Branches(np.array([[LEAF, 0, 0, 0]]), np.zeros(1), [body], [])
    thresholds = np.zeros(len(body.nodes))
    thresholds[body.nodes[:, 0] == CUT] = body.thresholds
    mixing = [] if body.mixing is None else [Dense(body.mixing, None, "identity")]
    return Branches(
        body.nodes, thresholds, _networks(body.pieces, mixing), _networks(body.borders, [])
    )


def _networks(groups: list[Group], after: list[Dense]) -> list[Plain]:
    networks = {}
    for group in groups:
        for place, member in enumerate(group.members.tolist()):
            last = Dense(group.weights[place], group.bias[place], "identity")
            layers = [*group.basis, last, *after]
            networks[member] = Plain(group.shift[place], group.scale[place], layers)
    return [networks[member] for member in sorted(networks)]


def describe_file(content: bytes) -> Description:
    start = 8 + struct.unpack_from("<Q", content)[0]
    header = json.loads(content[8:start])
    metadata = header.pop("__metadata__")
    activations = json.loads(metadata["activations"])
    tensors = {}
    for name, entry in header.items():
        first, last = entry["data_offsets"]
        data = memoryview(content)[start + first : start + last]
        tensors[name] = np.frombuffer(data, _TYPES[entry["dtype"]]).reshape(entry["shape"])
    encoding = json.loads(metadata.get("encoding", "[]"))
    for index, entry in enumerate(encoding):
        if entry["kind"] == "category":
            entry["codes"] = tensors[f"encoding.{index}.codes"]
    return Description(encoding, list(_output_groups(tensors, activations)))


def _output_groups(tensors: dict[str, Array], activations: Sequence[str]) -> Iterator[OutputGroup]:
    if "groups.of_output" not in tensors:
        yield _output_group(np.arange(len(tensors["output.shift"])), tensors, activations)
        return
    for index, count in enumerate(tensors["groups.activation_counts"].tolist()):
        prefix = f"groups.{index}."
        own = {name[len(prefix) :]: it for name, it in tensors.items() if name.startswith(prefix)}
        outputs = np.flatnonzero(tensors["groups.of_output"] == index)
        yield _output_group(outputs, own, activations[:count])
        activations = activations[count:]


def _output_group(
    outputs: Array, tensors: dict[str, Array], activations: Sequence[str]
) -> OutputGroup:
    return OutputGroup(
        outputs,
        tensors["input.logarithmic"] == 1,
        (_tree if "tree.nodes" in tensors else _plain)(tensors, activations),
        tensors["output.shift"],
        tensors["output.scale"],
        tensors["output.logarithmic"] == 1,
    )


def _plain(tensors: dict[str, Array], activations: Sequence[str]) -> Plain:
    layers = [
        Dense(tensors[f"layers.{layer}.weight"], tensors.get(f"layers.{layer}.bias"), activation)
        for layer, activation in enumerate(activations)
    ]
    return Plain(tensors["input.shift"], tensors["input.scale"], layers)


def _tree(tensors: dict[str, Array], activations: Sequence[str]) -> Tree:
    bases: list[list[Dense]] = []
    rest = tensors["bases.parameters"]
    for basis, units, activation, has_bias in tensors["bases.layers"].tolist():
        if basis == len(bases):
            bases.append([])
            inputs = len(tensors["input.logarithmic"])
        weights, bias, rest = np.split(rest, [inputs * units, (inputs + has_bias) * units])
        bases[basis].append(
            Dense(
                weights.reshape(inputs, units), bias if has_bias else None, activations[activation]
            )
        )
        inputs = units
    mixing = tensors.get("mixing")
    width = len(tensors["output.shift"] if mixing is None else mixing)
    return Tree(
        tensors["tree.nodes"],
        tensors.get("tree.thresholds", np.empty(0)),
        list(_groups(tensors, "pieces", bases, width)),
        list(_groups(tensors, "borders", bases, 1)),
        mixing,
    )


def _groups(
    tensors: dict[str, Array], kind: str, bases: list[list[Dense]], width: int
) -> Iterator[Group]:
    basis_of = tensors.get(f"{kind}.basis", np.empty(0, int))
    heights = np.array([basis[-1].weights.shape[1] + 1 for basis in bases])
    ends = np.cumsum(heights[basis_of])
    for basis in np.unique(basis_of):
        members = np.flatnonzero(basis_of == basis)
        rows = ends[members, np.newaxis] + np.arange(-heights[basis], 0)
        last = tensors[f"{kind}.weights"].reshape(-1, width)[rows]
        shift, scale = tensors[f"{kind}.shift"][members], tensors[f"{kind}.scale"][members]
        yield Group(members, bases[basis], shift, scale, last[:, :-1], last[:, -1])
