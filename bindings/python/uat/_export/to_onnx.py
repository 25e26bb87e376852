"""Writes a network as an ONNX file."""

import json
import os
from typing import Any

import numpy as np

from uat._convert.arrays import DOUBLE, FLOAT
from uat._convert.scalars import Path
from uat._export.description import Description, OutputGroup, Plain
from uat._export.files import replace_file
from uat._export.onnx_builder import Builder
from uat._export.onnx_encoding import add_encoding, keep_nan
from uat._export.onnx_pieces import add_pieces
from uat._optional import require

_PRECISIONS: dict[str, np.dtype[Any]] = {"double": DOUBLE, "float": FLOAT}
_METADATA = (
    "input_names",
    "output_names",
    "domain",
    "notes",
    "report",
    "pieces",
    "encoding",
    "output_groups",
)


def save_onnx(model: Description, facts: dict[str, Any], path: Path, precision: str) -> None:
    """`facts` are those of uat_describe."""
    if precision not in _PRECISIONS:
        raise ValueError(f"precision must be 'double' or 'float', not {precision!r}")
    graph = Builder(require("onnx", "onnx"), _PRECISIONS[precision])
    x = add_encoding(graph, "x", model.inputs) if model.is_encoded else "x"
    parts = [_add_group(graph, x, group, model.is_encoded) for group in model.output_groups]
    places = model.output_places
    if len(parts) > 1:
        joined = graph.node("Concat", *parts, axis=1)
        graph.node("Gather", joined, graph.integers(places), axis=1)

    metadata = json.dumps(
        {key: facts[key] for key in _METADATA if key in facts}, ensure_ascii=False
    )
    replace_file(os.fsdecode(path), graph.serialize(len(model.inputs), places.size, metadata))


def _add_group(graph: Builder, x: str, group: OutputGroup, is_encoded: bool) -> str:
    if isinstance(group.body, Plain):
        tensor = graph.network(graph.on_columns("Log", x, group.logarithmic_inputs), *group.body)
        if is_encoded:
            tensor = keep_nan(graph, x, tensor)
    else:
        tensor = add_pieces(graph, x, group.body, group.logarithmic_inputs)
    tensor = graph.unless_neutral("Mul", tensor, group.output_scale, 1)
    tensor = graph.unless_neutral("Add", tensor, group.output_shift, 0)
    return graph.on_columns("Exp", tensor, group.logarithmic_outputs)
