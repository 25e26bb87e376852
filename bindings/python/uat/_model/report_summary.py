"""The labelled lines that sum up a report. Their number does not grow with the model."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence

from uat._convert.text import counted
from uat._model.report_entries import DamagedReport, Entries

Field = tuple[str, str]  # a label, which is empty on a line that goes on from the last, and text
Names = Sequence[str] | None

# Up to this many outputs get a line each. Of more, only the worst few do.
_MOST_OUTPUTS = 10
_WORST_OUTPUTS = 3
_MOST_NAMES = 20

_MEASURES = {"RMSE": "rmse", "mean absolute": "mae", "largest": "max_error"}
_OPTIMIZERS = {"lm": "Levenberg-Marquardt", "lbfgs": "L-BFGS", "adamw": "AdamW", "sgd": "SGD"}
_HELD_OUT_METHODS = {"validation_rows": "validation rows", "cross_validation": "cross-validation"}


def summary_fields(entries: Entries, input_names: Names, output_names: Names) -> list[Field]:
    if entries.text("call") == "fit":
        fields = list(_fit_fields(entries, input_names, output_names))
    else:
        fields = list(_approximation_fields(entries, input_names, output_names))
    fields += shape_fields(entries, input_names, output_names)
    reason = entries.text("stop_reason").replace("_", " ")
    seconds, seed = entries.number("seconds"), entries.integer("seed")
    fields.append(("Float adds", f"up to {_number(entries.number('float_error'))}"))
    fields.append(("Stopped", f"{reason}, after {seconds:.3g} s (seed {seed})"))
    return fields


def outputs_to_show(errors: Sequence[float]) -> list[int]:
    """All the outputs if they are few, and else the worst, with the worst first."""
    outputs = range(len(errors))
    if len(errors) <= _MOST_OUTPUTS:
        return list(outputs)
    return heapq.nlargest(_WORST_OUTPUTS, outputs, key=errors.__getitem__)


def output_fields(
    label: str, names: Names, errors: Sequence[float], describe: Callable[[int], str], whole: str
) -> list[Field]:
    """A line for each output to show. If that is not all, `whole` goes first and covers all."""
    if len(errors) <= 1:
        return [(label, whole)]
    shown = outputs_to_show(errors)
    lines = [f"{_name(names, output)}: {describe(output)}" for output in shown]
    if len(shown) < len(errors):
        lines = [f"all {len(errors):,} outputs: {whole}", *(f"  worst: {line}" for line in lines)]
    return [("" if index else label, line) for index, line in enumerate(lines)]


def shape_fields(entries: Entries, input_names: Names, output_names: Names) -> list[Field]:
    """A line for each rule of the guaranteed shape. The entries may also be a description's."""

    def listed(rule: Entries, key: str, names: Names) -> str:
        if names and not all(0 <= index < len(names) for index in rule.integers(key)):
            raise DamagedReport("'shape' has a column that the model lacks")
        return joined([_name(names, index) for index in rule.integers(key)])

    rules = entries.objects("shape") if "shape" in entries else []
    lines = []
    for rule in rules[:_MOST_OUTPUTS]:
        inputs = {
            it: listed(rule, it, input_names) for it in ("increasing", "decreasing", "convex")
        }
        text = "; ".join(f"{word} in {names}" for word, names in inputs.items() if names)
        lines.append(f"{listed(rule, 'outputs', output_names)}: {text}")
    if len(rules) > _MOST_OUTPUTS:
        lines.append(f"and {len(rules) - _MOST_OUTPUTS:,} more")
    return [("" if index else "Guaranteed", line) for index, line in enumerate(lines)]


def joined(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")


def _fit_fields(entries: Entries, input_names: Names, output_names: Names) -> Iterator[Field]:
    yield "Rows", f"{entries.integer('rows'):,}"
    yield from _form_fields(entries)
    if "jacobian_weight" in entries:
        weight = entries.number("jacobian_weight")
        yield "Jacobians", f"weight {weight:.3g}" + ("" if weight else ", so they were not used")
    if unused := entries.integers("unused_inputs"):
        if input_names and not all(0 <= index < len(input_names) for index in unused):
            raise DamagedReport("'unused_inputs' has an input that the model lacks")
        yield "Unused inputs", joined([_name(input_names, index) for index in unused])
    yield from _error_fields(entries, "Training error", "training", output_names)
    if "held_out_rmse" in entries:
        method, rows = entries.text("held_out_method"), entries.integer("held_out_rows")
        (label, text), *rest = _error_fields(entries, "Held-out error", "held_out", output_names)
        yield label, f"{text} ({_HELD_OUT_METHODS.get(method, method)}, {rows:,} rows)"
        yield from rest
    if "between_levels_rmse_by_output" in entries:
        yield from _between_levels_fields(entries, output_names)
    if "folds" in entries:
        label = f"{entries.integer('folds')}-fold error"
        yield from _error_fields(entries, label, "cross_validation", output_names)


def _form_fields(entries: Entries) -> Iterator[Field]:
    groups = entries.count("output_groups") if "output_groups" in entries else 1
    pieces = entries.integer("pieces") if "pieces" in entries else 1
    if groups == 1 and "hidden" in entries:
        members = entries.integer("members")
        mean = f", the mean of {members} networks" if members > 1 else ""
        yield "Network", _layers(entries) + mean
        yield "Method", _method(entries)
        return
    form = counted(pieces, "piece")
    if groups > 1:
        form = f"{groups} groups of outputs" + (f", one of them in {form}" if pieces > 1 else "")
    yield "Network", f"{form}, {entries.integer('parameter_count'):,} parameters"


def _method(entries: Entries) -> str:
    optimizer, iterations = entries.text("optimizer"), entries.integer("iterations")
    parts = [_OPTIMIZERS.get(optimizer, optimizer), f"{iterations:,} iterations"]
    parts.append(f"loss {entries.text('loss')}")
    for name in ("penalty", "weight_decay"):
        if value := entries.number(name):
            parts.append(f"{name.replace('_', ' ')} {value:.3g}")
    return ", ".join(parts)


def _error_fields(entries: Entries, label: str, prefix: str, names: Names) -> list[Field]:
    measures = {word: f"{prefix}_{ending}" for word, ending in _MEASURES.items()}
    if measures["mean absolute"] not in entries:
        del measures["mean absolute"]
    rmse = entries.numbers(f"{prefix}_rmse_by_output", len(names) if names else None)
    each = {word: entries.numbers(f"{it}_by_output", len(rmse)) for word, it in measures.items()}
    whole = ", ".join(f"{word} {_number(entries.number(it))}" for word, it in measures.items())

    def describe(output: int) -> str:
        if rmse[output] == math.inf:  # null in the file
            return "not known, as these rows have no target for it"
        return ", ".join(f"{word} {_number(values[output])}" for word, values in each.items())

    return output_fields(label, names, rmse, describe, whole)


def _between_levels_fields(entries: Entries, names: Names) -> list[Field]:
    outputs = len(entries.numbers("training_rmse_by_output"))
    rmse = entries.numbers("between_levels_rmse_by_output", outputs)
    whole = math.hypot(*(it / math.sqrt(outputs) for it in rmse))
    (label, text), *rest = output_fields(
        "Between levels",
        names,
        rmse,
        lambda it: f"RMSE {_number(rmse[it])}",
        f"RMSE {_number(whole)}",
    )
    # The error on the user's validation rows is given as measured.
    is_included = (
        "held_out_method" in entries and entries.text("held_out_method") != "validation_rows"
    )
    note = "an estimate, included in the held-out error" if is_included else "an estimate"
    return [(label, f"{text} ({note})"), *rest]


def _approximation_fields(entries: Entries, input_names: Names, names: Names) -> Iterator[Field]:
    evaluations, checked = entries.integer("evaluations"), entries.integer("held_out_rows")
    labels = entries.integer("label_evaluations") if "label_evaluations" in entries else 0
    paid = f"{evaluations:,}, of which {checked:,} only checked"
    yield "Evaluations", paid + (f", and {counted(labels, 'label')}" if labels else "")
    pieces = entries.integer("pieces") if "pieces" in entries else 1
    form = _layers(entries) if pieces == 1 and "hidden" in entries else counted(pieces, "piece")
    yield "Network", f"{form}, {entries.integer('parameter_count'):,} parameters"
    yield from _border_fields(entries, input_names)
    errors = entries.numbers("max_error_by_output", len(names) if names else None)
    whole = _number(entries.number("max_error"))
    yield from output_fields("Largest error", names, errors, lambda it: _number(errors[it]), whole)
    if "max_slope_error" in entries:
        yield "Slope error", _slope_error(entries)
    point = ", ".join(f"{value:.6g}" for value in entries.numbers("worst_point"))
    where = f"({point})" if point else "outside the domain, since that was narrowed"
    yield "Worst point", f"{where}, at {_number(entries.number('goal_ratio'))} times the goal"
    if "seam_step" in entries:
        yield from _seam_fields(entries, names, len(errors))
    if "diagnosis" in entries:
        yield "Missed", entries.text("diagnosis")


def _slope_error(entries: Entries) -> str:
    error = entries.number("max_slope_error")
    if error == math.inf:
        return "not known"
    if "slope_noise" not in entries:
        return _number(error)
    return (
        f"{_number(error)}, by differences with noise of {_number(entries.number('slope_noise'))}"
    )


def _border_fields(entries: Entries, names: Names) -> Iterator[Field]:
    labels = entries.integers("regions") if "regions" in entries else []
    if len(labels) > 1:
        yield "Regions", joined([str(label) if label >= 0 else "outside" for label in labels])
    if "border_distance" in entries:
        text = f"the goal holds beyond {_number(entries.number('border_distance'))} of the box"
        if "border_distance_by_input" in entries:
            each = entries.numbers("border_distance_by_input", len(names) if names else None)
            parts = [f"{_number(it)} in {_name(names, index)}" for index, it in enumerate(each)]
            text += f" ({joined(parts)})"
        yield "Borders", text


def _seam_fields(entries: Entries, names: Names, outputs: int) -> list[Field]:
    def steps(value: float, slope: float) -> str:
        return f"up to {_number(value)} in value and {_number(slope)} in slope"

    values = entries.numbers("seam_step_by_output", outputs)
    slopes = entries.numbers("seam_slope_step_by_output", outputs)
    largest = entries.number("seam_step"), entries.number("seam_slope_step")
    if not any(largest):  # as when each region is one piece
        return []
    whole = steps(*largest)
    return output_fields(
        "Steps at seams", names, values, lambda it: steps(values[it], slopes[it]), whole
    )


def _layers(entries: Entries) -> str:
    if hidden := entries.integers("hidden"):
        return f"{'-'.join(map(str, hidden))} {entries.text('activation')} units"
    return "linear"


def _name(names: Names, index: int) -> str:
    return names[index] if names else f"column {index}"


def _number(value: float) -> str:
    return "infinity" if value == math.inf else f"{value:.4g}"
