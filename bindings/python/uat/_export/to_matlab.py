"""Writes a model as one function for MATLAB and Octave: its help, its numbers, and evaluate.m."""

import os
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from uat._binding.library import VERSION
from uat._convert.scalars import Path, as_path
from uat._export.description import (
    Dense,
    Description,
    OutputGroup,
    as_branches,
    split_activation,
)
from uat._export.files import packaged_source, replace_file
from uat._export.manual import Input, Manual, closing_lines, domain_phrase, one_line

# As for C source. That is about 100 MB of text.
_MOST_NUMBERS = 4_194_304
_NUMBERS_IN_A_LINE = 4

# Those of either language.
KEYWORDS = """
    break case catch classdef continue do else elseif end end_try_catch end_unwind_protect
    endarguments endclassdef endenumeration endevents endfor endfunction endif endmethods endparfor
    endproperties endspmd endswitch endwhile for function global if otherwise parfor persistent
    return spmd switch try until unwind_protect unwind_protect_cleanup while"""
# The built-in functions that the file calls. A model of the same name would take their place.
CALLED = """
    NaN abs any cell cos cosh deal double eps erfc error exp expm1 false find floor full Inf isempty
    isfinite islogical ismatrix isnan isnumeric isreal log log1p max mfilename mod nargin nargout
    nnz numel ones pi reshape sin size sqrt strcmp struct tanh true zeros"""

_HELP = """\
{title} A neural network, exported by uat {version}.
  y = {name}(x) evaluates each row of x, (rows, {inputs}), into y, (rows, {outputs}).

  [y, jacobian, in_domain, region] = {name}(x) also gives:
    jacobian   (rows, {outputs}, {inputs}), in which (r, j, i) is d y(r, j) / d x(r, i)
    in_domain  whether each row is in the domain below; outside it, y means little
    region     each row's label, or 0 without regions; where it is negative, y is NaN
"""
_HELP_FOR_A_POINT = """
  One point may also be a column, as solvers pass it. Then y is a column, and jacobian is
  ({outputs}, {inputs}).
"""
_BODY = """
  persistent kept_numbers
  if isempty(kept_numbers)
    kept_numbers = model_numbers();
  end
  if nargin < 1
    error('uat:invalidArgument', '%s: x is missing', mfilename());
  end
  [y, jacobian, in_domain, region] = evaluate_model(kept_numbers, x, nargout > 1);
end
"""


def save_matlab(model: Description, manual: Manual, destination: Path) -> None:
    path = os.fsdecode(as_path(destination))
    evaluation = packaged_source("evaluate.m")
    name = _function_name(path, evaluation)
    numbers = _Numbers(evaluation).lines(model, manual)
    parts = [
        f"function [y, jacobian, in_domain, region] = {name}(x)\n",
        *(_comment(line) for line in _help(name, manual)),
        _BODY,
        f"\n{evaluation}\nfunction model = model_numbers()\n",
        *(f"  {line};\n" for line in numbers),
        "end\n",
    ]
    replace_file(path, "".join(parts).encode())


def _function_name(path: str, evaluation: str) -> str:
    """Both languages call a function by the name of its file."""
    name, suffix = os.path.splitext(os.path.basename(path))
    local = re.findall(r"(?m)^function .*= (\w+)\(", evaluation)
    if suffix != ".m":
        rule = "it must end in .m"
    elif not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,62}", name):
        rule = "its name must be an ASCII letter and up to 62 more letters, digits and underscores"
    elif name in KEYWORDS.split():
        rule = f"{name} is a keyword"
    elif name in [*CALLED.split(), *local, "model_numbers"]:
        rule = f"it would hide the function {name}, which it needs"
    else:
        return name
    raise ValueError(f"MATLAB and Octave could not call {path!r}: {rule}")


def _comment(line: str) -> str:
    """The space keeps the text from opening a block. MATLAB's help makes a command of a link."""
    return re.sub(r"(?i)<(?=a\s)", r"\\x3c", f"% {one_line(line)}").rstrip(" ") + "\n"


def _help(name: str, manual: Manual) -> Iterator[str]:
    sizes = {"inputs": len(manual.inputs), "outputs": len(manual.outputs)}
    usage = _HELP + _HELP_FOR_A_POINT * (len(manual.inputs) > 1)
    yield from usage.format(title=name.upper(), name=name, version=VERSION, **sizes).split("\n")
    yield "Inputs, and the domain in which the model is meant to be used"
    for place, column in enumerate(manual.inputs, 1):
        yield f'  x(:, {place}) "{column.name}": {domain_phrase(column)}'
        for index in column.encoding.fitted:
            yield f'    {index}: "{column.encoding.labels[index]}"'
    yield from ("", "Outputs")
    yield from (f'  y(:, {place}) "{output}"' for place, output in enumerate(manual.outputs, 1))
    yield from ("", *closing_lines(manual))


class _Numbers:
    """The statements that fill the struct that evaluate.m reads. None holds a user's text."""

    def __init__(self, evaluation: str) -> None:
        self._cases = re.findall(r"case '(\w+)'", evaluation)
        self._lines: list[str] = []
        self._layers: dict[int, tuple[Dense, int]] = {}
        self._count = 0

    def lines(self, model: Description, manual: Manual) -> list[str]:
        self._lines.append(f"model.outputs = {len(manual.outputs)}")
        for place, column in enumerate(manual.inputs, 1):
            self._add_input(f"model.inputs{{{place}}}", column)
        for place, group in enumerate(model.output_groups, 1):
            self._add_group(f"model.groups{{{place}}}", group)
        return self._lines

    def _add_input(self, target: str, column: Input) -> None:
        entry = column.encoding
        self._add(target, kind=entry.kind, lower=column.lower, upper=column.upper)
        self._add(target, missing=entry.missing)
        if entry.kind == "angle":
            self._add(target, period=entry.period, start=entry.start, harmonics=entry.harmonics)
        if entry.kind == "category":
            self._add(target, codes=entry.codes)
        elif entry.missing:
            self._add(target, fill=entry.fill)

    def _add_group(self, target: str, group: OutputGroup) -> None:
        tree = as_branches(group.body)
        self._add(
            target,
            outputs=group.outputs + 1,
            logarithmic_inputs=np.flatnonzero(group.logarithmic_inputs) + 1,
            logarithmic_outputs=np.flatnonzero(group.logarithmic_outputs) + 1,
            shift=group.output_shift,
            scale=group.output_scale,
            nodes=tree.nodes,
            thresholds=tree.thresholds,
        )
        for kind, networks in [("pieces", tree.pieces), ("borders", tree.borders)]:
            for place, (shift, scale, layers) in enumerate(networks, 1):
                places = list(map(self._place_of, layers))
                self._add(f"{target}.{kind}{{{place}}}", shift=shift, scale=scale, layers=places)

    def _place_of(self, layer: Dense) -> int:
        """A layer that pieces share is written once. Keeping it keeps its id."""
        if id(layer) not in self._layers:
            place = len(self._layers) + 1
            self._layers[id(layer)] = layer, place
            kind, constant = split_activation(layer.activation)
            self._add(
                f"model.layers{{{place}}}",
                activation=kind,
                **({} if constant is None else {"constant": constant}),
                weights=layer.weights,
                bias=0 if layer.bias is None else layer.bias,
            )
        return self._layers[id(layer)][1]

    def _add(self, target: str, /, **fields: ArrayLike) -> None:
        self._lines += [f"{target}.{key} = {self._literal(it)}" for key, it in fields.items()]

    def _literal(self, value: ArrayLike) -> str:
        if isinstance(value, str):
            if value not in self._cases:
                raise ValueError(f"to_matlab cannot express {value}")
            return f"'{value}'"
        array = np.atleast_2d(value)
        self._count += array.size
        if self._count > _MOST_NUMBERS:
            raise ValueError(
                f"the model has over {_MOST_NUMBERS:,} numbers, the limit for a .m file"
            )
        if array.size == 1:
            return _number(array.item())
        return "[" + "\n    ".join(map(_row, array.tolist())) + "]"


def _row(values: list[float]) -> str:
    starts = range(0, len(values), _NUMBERS_IN_A_LINE)
    lines = (", ".join(map(_number, values[at : at + _NUMBERS_IN_A_LINE])) for at in starts)
    return ", ...\n      ".join(lines)


def _number(value: float) -> str:
    """The shortest digits that read back as the same double."""
    return repr(value).lower().replace("nan", "NaN").replace("inf", "Inf")
