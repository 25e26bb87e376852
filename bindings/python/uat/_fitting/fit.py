"""Fitting a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from uat._binding.data import DataHandle, as_rows
from uat._binding.library import ModelHandle, lib
from uat._binding.options import as_options
from uat._convert.arrays import Array, as_real
from uat._convert.columns import Key, Keys, as_list
from uat._convert.frames import as_table, column_labels
from uat._convert.text import with_names
from uat._fitting.columns import ShapeKeys, as_periods, logarithm_flags, positions_of, shape_flags
from uat._fitting.groups import as_groups
from uat._fitting.mpi import ranks_of
from uat._fitting.progress import ProgressOption
from uat._fitting.table import Table, read_inputs, read_targets
from uat._model.network import Network


def fit(
    x: ArrayLike,
    y: ArrayLike,
    *,
    categories: Keys | Mapping[Key, Sequence[object]] | None = None,
    missing: Keys | None = None,
    missing_targets: Keys | None = None,
    periodic: Mapping[Key, float] | ArrayLike | None = None,
    increasing: ShapeKeys | None = None,
    decreasing: ShapeKeys | None = None,
    convex: ShapeKeys | None = None,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    jacobians: ArrayLike | None = None,
    validation: Sequence[ArrayLike] | None = None,
    start: Network | None = None,
    progress: ProgressOption = None,
    comm: object = None,
    **options: object,
) -> Network:
    """Fits a network to inputs x[rows, inputs] and targets y[rows, outputs], as they are.

    A vector is one column. A data frame's column names are kept. A column is chosen by its name or
    its index. See docs/tables.md.

    categories: the inputs that hold labels, as text or numbers. A frame's text columns are
        categories without being named. {column: labels} also fixes the labels' order.
    missing: the inputs in which NaN or None means "not known", or True for all.
    missing_targets: the outputs whose NaN targets and Jacobian entries are left out, or True.
    periodic: {column: period} for the inputs in which the model must repeat.
    increasing, decreasing, convex: the inputs in which every output is guaranteed to have that
        shape, or {output: inputs}. See docs/shapes.md.
    weights: one for each row. 2 counts a row twice, and 0 leaves it out.
    groups: a label for each row, as text or numbers. Rows with one label are held out together.
    jacobians: d y / d x, as (rows, outputs, inputs), to fit along with the values.
    validation: (x, y) or (x, y, weights), to choose on in place of cross-validation.
    start: a network to continue from. It is not changed.
    progress: a function that is given a `Progress`, and may return True to stop with the best
        network so far. By default a terminal shows a long fit; True or False settles that.
    comm: an mpi4py communicator, all of whose ranks make this call, each with its own rows or none.
        They all get the same network, or all raise. See docs/large-data.md.
    options: `hidden`, `activation`, `optimizer`, `loss`, `penalty`, `effort`, `seed`, `log_inputs`,
        `log_outputs` and the rest of docs/options.md. `form="any"` lets uat choose logarithms,
        groups of outputs and pieces, for a model that you will only call.

    After Ctrl-C, or an exception in `progress`, the exception's `network` is the best so far.
    """
    with ranks_of(comm) as ranks:
        with ranks.together():
            if start is not None and not isinstance(start, Network):
                raise TypeError(f"start must be a uat.Network, not {type(start).__name__}")
        gaps = missing is not None or missing_targets is not None
        inputs = read_inputs(x, categories, start, gaps, ranks)
        targets = read_targets(y, start, gaps, ranks)
        rows, columns = inputs.rows.shape
        with ranks.together():
            if jacobians is not None:
                slopes = _in_input_order(jacobians, inputs.names, gaps)
                jacobians = as_jacobians(slopes, rows, targets.rows.shape[1], columns)
            data = DataHandle(
                inputs=inputs.rows,
                targets=targets.rows,
                weights=None if weights is None else as_rows("weights", weights),
                groups=None if groups is None else as_groups(groups, rows),
                jacobians=None if jacobians is None else np.asarray(jacobians),
                **_validation(validation, inputs, targets, gaps),
            )
            for column, labels in inputs.labels.items():
                data.set_categories(column, labels)
            ranks.join(data)
            for option, table in (("log_inputs", inputs), ("log_outputs", targets)):
                options[option] = logarithm_flags(option, options.get(option), table.names)
            options.update(increasing=increasing, decreasing=decreasing, convex=convex)
            shape_flags(options, inputs.names, columns, targets.names, targets.rows.shape[1])
            flags = _gap_options(missing, missing_targets, inputs, targets)
            periods = as_periods(periodic, inputs.names, columns)
            settings = as_options({**options, **flags, "periodic": periods})
            watcher = ranks.watcher(progress, settings)
            model = ModelHandle()
        try:
            with watcher:
                lib.uat_fit(data, start and start._model, settings, model)
        except ValueError as error:
            # Ranks must raise alike, and each sees only its own gaps.
            advice = "" if comm is not None else _advice_on_gaps(str(error), inputs, targets, flags)
            error.args = (with_names(str(error), inputs.names, targets.names) + advice,)
            raise
        with ranks.together():
            network = Network._from_model(model)
            network.input_names, network.output_names = inputs.names, targets.names
        with ranks.together(network=network):
            watcher.reraise(network=network)
    return network


def as_jacobians(value: ArrayLike, rows: int, outputs: int, inputs: int) -> Array:
    """Flattens each row's Jacobian. An axis of length 1 may be left out."""
    array = as_real("jacobians", value)
    shape = (rows, outputs, inputs)
    if array.shape[:1] != (rows,) or (rows and _long(array.shape[1:]) != _long(shape[1:])):
        raise ValueError(f"jacobians has shape {array.shape}, but must have shape {shape}")
    return array.reshape(rows, outputs * inputs)


def _long(shape: tuple[int, ...]) -> list[int]:
    return [length for length in shape if length != 1]


def _gap_options(missing: Any, missing_targets: Any, x: Table, y: Table) -> dict[str, Any]:
    """The library's flags, or None for no flag. `missing` may name a target too."""
    inputs, outputs = x.rows.shape[1], y.rows.shape[1]
    in_y = positions_of("missing_targets", missing_targets, y.names, outputs)
    if missing is not None and not isinstance(missing, bool | np.bool_):
        only_of_y = [name for name in y.names or () if name not in (x.names or ())]
        keys = as_list(missing)
        in_y |= positions_of("missing", [it for it in keys if it in only_of_y], y.names, outputs)
        missing = [it for it in keys if it not in only_of_y]
    in_x = positions_of("missing", missing, x.names, inputs)
    return {
        "missing": [at in in_x for at in range(inputs)] if in_x else None,
        "missing_targets": [at in in_y for at in range(outputs)] if in_y else None,
    }


def _advice_on_gaps(message: str, x: Table, y: Table, flags: Mapping[str, Any]) -> str:
    """If the library refused a NaN, gives the argument that would allow each one."""
    advice = ""
    for name, table, option in ("x", x, "missing"), ("y", y, "missing_targets"):
        if f'"{option}"' not in message:
            continue
        declared = np.array(flags[option] or False)
        has_gaps = np.isnan(table.rows).any(axis=0)
        if (has_gaps & ~declared).any():
            columns = np.flatnonzero(has_gaps | declared).tolist()
            keys = [table.names[at] for at in columns] if table.names else columns
            advice = f'. If the gaps in {name} mean "not known", pass {option}={keys}'
    return advice


def _in_input_order(jacobians: Any, names: Sequence[str] | None, gaps: bool) -> Any:
    """One output's slopes may be a frame with the inputs' names. Other labels are not matched."""
    is_named_alike = names is not None and set(names) <= set(column_labels(jacobians) or ())
    return as_table("jacobians", jacobians, names if is_named_alike else None, gaps)


def _validation(
    validation: Sequence[ArrayLike] | None, inputs: Table, targets: Table, gaps: bool
) -> dict[str, Array | None]:
    if validation is None:
        return {}
    if not isinstance(validation, tuple | list) or len(validation) not in (2, 3):
        raise TypeError("validation must be (x, y) or (x, y, weights)")
    x, y, *weights = validation
    return {
        "validation_inputs": inputs.read_alike("the validation x", x, gaps),
        "validation_targets": targets.read_alike("the validation y", y, gaps),
        "validation_weights": as_rows("the validation weights", weights[0]) if weights else None,
    }
