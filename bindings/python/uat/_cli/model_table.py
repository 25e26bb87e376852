"""A table, matched to a model: which columns it reads, and how."""

import argparse
from collections.abc import Mapping
from typing import NamedTuple

from uat import Network
from uat._cli import columns, model_columns, table_flags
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
        arguments, model_columns.given_names(net) if may_lack_numbers else None
    )
    wanted = arguments.target if has_targets else None
    inputs, targets = model_columns.match_model(table, net, arguments.inputs, wanted)
    matched = matched_to(net, table, dict(enumerate(inputs)), targets)
    if not has_targets:
        return matched
    # The flag may be as it was given to `fit`, so inputs that take gaps anyway are no mistake.
    gaps = list(matched.reading.gaps)
    gaps += columns.chosen_by(table, "missing", arguments.missing, targets + gaps)
    return matched._replace(reading=Reading(gaps, matched.reading.labels, model_inputs=inputs))


def matched_to(
    net: Network, table: Table, column_of: Mapping[int, int], targets: list[int]
) -> ModelTable:
    """`column_of` has the table's column for each of the model's inputs that is read."""
    encoding, inputs = net._encoding, list(column_of.values())
    gaps = [column_of[position] for position in encoding.missing if position in column_of]
    labels = {
        column_of[position]: KnownLabels(
            table.names[column_of[position]],
            index_of,
            table.numbers,
            table.say,
            has_gaps=position in encoding.missing,
        )
        for position, index_of in encoding.index_of.items()
        if position in column_of
    }
    return ModelTable(table, inputs, targets, Reading(gaps, labels, model_inputs=inputs))
