"""What an exporter needs to know of a model, read from the bytes of its file.

docs/file-format.md says what each tensor holds. The library wrote them, so none is checked.
"""

import json
import math
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from uat._convert.arrays import Array

CUT, BORDER, LEAF = range(3)

_TYPES = {"F64": "<f8", "I32": "<i4"}
_DEFAULT_CONSTANTS = {"leaky_relu": 0.01, "elu": 1.0}


class InputEncoding(NamedTuple):
    """How one input becomes features. By default it is a number, and its own feature."""

    kind: str = "number"  # or "angle" or "category"
    missing: bool = False  # whether NaN is a gap
    fill: float = 0  # what a number's or an angle's features are in a gap
    period: float = 0
    start: float = 0
    harmonics: int = 0
    labels: Sequence[str] = ()
    codes: Array = np.empty((0, 1))  # a row for each label, and then one for any gap

    @property
    def fitted(self) -> list[int]:
        """The indices of the labels that some fitted row had."""
        return [index for index in range(len(self.labels)) if not np.isnan(self.codes[index, 0])]

    @property
    def frequencies(self) -> Array:
        """Of each harmonic, in radians for one unit of the angle."""
        return np.arange(1, self.harmonics + 1) * (math.tau / self.period)


class Dense(NamedTuple):
    weights: Array  # [in, out]
    bias: Array | None
    activation: str


class SharedBasis(NamedTuple):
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
    thresholds: Array  # for each node, the value below which a test goes to the first child
    pieces: list[SharedBasis]
    borders: list[SharedBasis]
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
    """Each input's encoding, and then each group of outputs. Most models have just one group."""

    inputs: list[InputEncoding]
    output_groups: list[OutputGroup]

    @property
    def is_encoded(self) -> bool:
        return any(it.kind != "number" or it.missing for it in self.inputs)

    @property
    def output_places(self) -> Array:
        """Where each output is, if the groups' outputs are put one after another."""
        return np.argsort(np.concatenate([group.outputs for group in self.output_groups]))


class Branches(NamedTuple):
    """Any body as a tree of whole networks, for formats that treat each network by itself.

    Networks that share a layer hold the same Dense object.
    """

    nodes: Array  # these two are as in Tree
    thresholds: Array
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
    mixing = [] if body.mixing is None else [Dense(body.mixing, None, "identity")]
    return Branches(
        body.nodes, body.thresholds, _networks(body.pieces, mixing), _networks(body.borders, [])
    )


def _networks(bases: list[SharedBasis], after: list[Dense]) -> list[Plain]:
    networks = {}
    for shared in bases:
        for place, member in enumerate(shared.members.tolist()):
            last = Dense(shared.weights[place], shared.bias[place], "identity")
            layers = [*shared.basis, last, *after]
            networks[member] = Plain(shared.shift[place], shared.scale[place], layers)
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
    inputs = [InputEncoding()] * len(tensors["domain.lower"])
    for index, entry in enumerate(json.loads(metadata.get("encoding", "[]"))):
        if entry["kind"] == "category":
            del entry["width"]
            entry["codes"] = tensors[f"encoding.{index}.codes"]
        inputs[index] = InputEncoding(**entry)
    return Description(inputs, list(_output_groups(tensors, activations)))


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
    nodes = tensors["tree.nodes"]
    thresholds = np.zeros(len(nodes))  # a border's is 0
    thresholds[nodes[:, 0] == CUT] = tensors.get("tree.thresholds", [])
    return Tree(
        nodes,
        thresholds,
        list(_by_basis(tensors, "pieces", bases, width)),
        list(_by_basis(tensors, "borders", bases, 1)),
        mixing,
    )


def _by_basis(
    tensors: dict[str, Array], kind: str, bases: list[list[Dense]], width: int
) -> Iterator[SharedBasis]:
    basis_of = tensors.get(f"{kind}.basis", np.empty(0, int))
    heights = np.array([basis[-1].weights.shape[1] + 1 for basis in bases])
    ends = np.cumsum(heights[basis_of])
    for basis in np.unique(basis_of):
        members = np.flatnonzero(basis_of == basis)
        rows = ends[members, np.newaxis] + np.arange(-heights[basis], 0)
        last = tensors[f"{kind}.weights"].reshape(-1, width)[rows]
        shift, scale = tensors[f"{kind}.shift"][members], tensors[f"{kind}.scale"][members]
        yield SharedBasis(members, bases[basis], shift, scale, last[:, :-1], last[:, -1])
