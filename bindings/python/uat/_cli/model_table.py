"""A table, matched to a model: which columns it reads, and how."""

import argparse
from typing import NamedTuple

from uat import Network
from uat._cli import columns, table_flags
from uat._cli.table import Reading, Table
from uat._cli.table.labels import KnownLabels


class ModelTable(NamedTuple):
    table: Table
    inputs: list[int]
    targets: list[int]
    reading: Reading  # it gives a category as an index, as `net._by_index()` takes it


def open_for(net: Network, arguments: argparse.Namespace, *, has_targets: bool) -> ModelTable:
    encoding = net._encoding
    may_lack_numbers = len({*encoding.labels, *encoding.missing}) == net.input_count
    table = table_flags.open_table(
        arguments, columns.given_names(net) if may_lack_numbers else None
    )
    wanted = arguments.target if has_targets else None
    inputs, targets = columns.match_model(table, net, arguments.inputs, wanted)
    gaps = [inputs[position] for position in encoding.missing]
    labels = {
        inputs[position]: KnownLabels(
            table.names[inputs[position]],
            index_of,
            table.numbers,
            table.say,
            has_gaps=position in encoding.missing,
        )
        for position, index_of in encoding.index_of.items()
    }
    if has_targets:
        # The flag may be as it was given to `fit`, so inputs that take gaps anyway are no mistake.
        gaps += columns.chosen_by(table, "missing", arguments.missing, targets + gaps)
    return ModelTable(table, inputs, targets, Reading(gaps, labels, model_inputs=inputs))
