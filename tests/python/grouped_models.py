"""Models with groups of outputs, put together by docs/file-format.md alone."""

import json
from pathlib import Path

import numpy as np

from encoded_models import ENCODING, FEATURES, encoded_network, with_encoding
from exported_networks import scaled_network
from model_files import read

# A network for outputs 1 and 3, pieces for 0 and 4, and a network for 2.
GROUPS_FILE = Path(__file__).parent / "files/format-2-groups.safetensors"


def joined(files, of_output):
    """The metadata and tensors of these models as groups, by docs/file-format.md alone."""
    tensors, activations = {"groups.of_output": np.int32(of_output)}, []
    for index, (metadata, own) in enumerate(files):
        activations.append(json.loads(metadata["activations"]))
        for name, values in own.items():
            tensors[name if name.startswith("domain") else f"groups.{index}.{name}"] = values
    tensors["groups.activation_counts"] = np.int32(list(map(len, activations)))
    head = {"required_features": ["output_groups"], "activations": np.hstack(activations).tolist()}
    head |= {"input_names": [], "output_names": []}
    return metadata | {"format_version": "2"} | {k: json.dumps(head[k]) for k in head}, tensors


def encoded_groups():
    networks = scaled_network([FEATURES, 5, 1], "silu"), scaled_network([FEATURES, 4, 3, 2])
    metadata, tensors = joined([read(it.to_bytes()) for it in networks], [1, 0, 1])
    shared = read(encoded_network().to_bytes())[1]
    tensors |= {name: it for name, it in shared.items() if name.startswith(("encoding", "domain"))}
    return with_encoding(metadata, tensors, ENCODING)
