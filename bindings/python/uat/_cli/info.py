"""Describe a model: its columns, domain, layers and measured errors."""

import argparse
import json
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

import uat
from uat._cli import messages, model_columns
from uat._convert.arrays import Array
from uat._convert.text import counted
from uat._model.report_entries import Entries
from uat._model.report_summary import joined, shape_fields

USAGE = "MODEL [--json]"

# Up to this many inputs or outputs get a line each. Of more, only the first few do.
_MOST_COLUMNS = 30
_FIRST_COLUMNS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("--json", action="store_true", help="print it all as JSON")


def run(arguments: argparse.Namespace) -> int:
    net = uat.load(arguments.model)
    if arguments.json:
        print(json.dumps(net._describe(), indent=2))
        return messages.SUCCESS

    names = model_columns.input_names(net)
    inputs = [f"{name}, {values}" for name, values in zip(names, _input_values(net), strict=True)]
    outputs = [
        f"{name}{', logarithmic' * bool(is_logged)}"
        for name, is_logged in zip(
            model_columns.output_names(net), net.output_scaling[2], strict=True
        )
    ]
    sections = {
        "Inputs": _shortened(inputs),
        "Outputs": _shortened(outputs),
        **_structure(net._describe(), model_columns.output_names(net)),
        **_uncertainty(net),
        "Notes": net.notes.splitlines(),
    }
    report = str(net.report or f"{'Report':<16}none: no fit has measured this model's error")
    for label, lines in sections.items():
        messages.print_fields(("" if index else label, line) for index, line in enumerate(lines))
    # A report gives the guarantee itself, but a new domain clears the report and not the guarantee.
    if "shape" not in (net.report or ()):
        messages.print_fields(
            shape_fields(Entries(net._describe()), net.input_names, net.output_names)
        )
    print(report)
    return messages.SUCCESS


def _input_values(net: uat.Network) -> Iterator[str]:
    encoding = net._encoding
    ranges = zip(*net.domain, net._logarithmic_inputs, strict=True)
    for position, (lower, upper, is_logged) in enumerate(ranges):
        text = f"from {lower:.6g} to {upper:.6g}{', logarithmic' * bool(is_logged)}"
        if labels := encoding.index_of.get(position):
            text = f"one of {counted(len(labels), 'label')}: {messages.listed(labels)}"
        if period := encoding.periods.get(position):
            text += f", with period {period:.6g}"
        yield text + ", may be missing" * (position in encoding.missing)


def _structure(model: dict[str, Any], outputs: Sequence[str]) -> dict[str, list[str]]:
    parameters = counted(model["parameter_count"], "parameter")
    if groups := model.get("output_groups"):
        lines = [f"{joined([outputs[at] for at in it['outputs']])}: {_body(it)}" for it in groups]
        return {"Output groups": [f"{len(groups)}, with {parameters} in all", *_shortened(lines)]}
    if (pieces := model.get("pieces")) is None:
        return {"Layers": [f"{_layers(model)}, {parameters}"]}
    lines = [
        f"{pieces['count']:,}, with {parameters} in all",
        f"a tree of depth {pieces['depth']}, with {counted(pieces['cells'], 'cell')} and "
        f"{counted(pieces['borders'], 'curved border')}",
    ]
    if combinations := pieces["combinations"]:
        lines.append(f"each gives {counted(combinations, 'combination')} of the outputs")
    bases = [
        f"{_layers(basis)}, in {counted(basis['pieces'], 'piece')}"
        for basis in pieces["bases"]
        if basis["pieces"]
    ]
    labels = [f"{label}{' (outside)' * (label < 0)}" for label in pieces["labels"]]
    return {"Pieces": lines, "Hidden layers": _shortened(bases), "Labels": [joined(labels)]}


def _uncertainty(net: uat.Network) -> dict[str, list[str]]:
    uncertainty = net._uncertainty()
    error_bars = f"yes, for levels up to {math.floor(1e4 * uncertainty.max_level) / 1e4:g}"
    support = "yes, near the fitted rows"
    if uncertainty.is_measured:
        error_bars, support = "yes, the measured error", "yes, the domain"
    return {
        "Error bars": [_why_none(net, uat.Network.std) or error_bars],
        "Support": [_why_none(net, uat.Network.in_support) or support],
    }


def _why_none(net: uat.Network, call: Callable[[uat.Network, Array], Array]) -> str:
    """The library's reason for refusing the call, or nothing if it works."""
    try:
        call(net._by_index(), np.empty((0, net.input_count)))
    except ValueError as error:
        return "none: " + messages.explained(error).split("because ", 1)[-1]
    return ""


def _body(group: dict[str, Any]) -> str:
    return counted(group["pieces"]["count"], "piece") if "pieces" in group else _layers(group)


def _layers(stack: dict[str, Any]) -> str:
    return f"{'-'.join(map(str, stack['widths']))} ({', '.join(stack['activations'])})"


def _shortened(lines: list[str]) -> list[str]:
    if len(lines) <= _MOST_COLUMNS:
        return lines
    return [*lines[:_FIRST_COLUMNS], f"and {len(lines) - _FIRST_COLUMNS:,} more; --json lists all"]
