"""Builds a model as a casadi.Function, by docs/file-format.md.

It is a graph of matrix operations (MX), whose size does not grow with a layer's width. A tree is
nested conditional calls, so that a point pays only for its own tests and its own piece.

CasADi differentiates what is written. So no formula uses fabs or fmax, whose slopes at 0 would be
wrong for a smooth activation and which lose a NaN. And a branch that is not taken stays finite, as
reverse mode multiplies its slope by zero.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from uat._convert.arrays import Array
from uat._export.description import (
    BORDER,
    LEAF,
    Branches,
    Description,
    InputEncoding,
    OutputGroup,
    Plain,
    as_branches,
    split_activation,
)
from uat._optional import require

Column = Any  # a casadi.MX


def casadi_function(model: Description) -> Any:
    return _Graph(require("casadi", "casadi")).function(model)


def _is_number(x: Column) -> Column:
    """CasADi would simplify x == x."""
    return x <= math.inf


class _Graph:
    def __init__(self, casadi: Any) -> None:
        self._casadi = casadi
        self._constants: dict[int, tuple[Array, Column]] = {}

    def function(self, model: Description) -> Any:
        casadi = self._casadi
        x = features = casadi.MX.sym("x", len(model.inputs))
        if model.is_encoded:
            features = casadi.vcat(
                [self._features(x[index], entry) for index, entry in enumerate(model.inputs)]
            )
        y = casadi.vcat([self._group(features, group) for group in model.output_groups])
        return casadi.Function("network", [x], [y[model.output_places.tolist()]], ["x"], ["y"])

    def _features(self, x: Column, entry: InputEncoding) -> Column:
        casadi = self._casadi
        is_known = _is_number(x)
        if entry.kind == "category":
            return self._codes(x, is_known, entry)
        known = casadi.if_else(is_known, x, 0) if entry.missing else x
        values = self._angle(known, entry) if entry.kind == "angle" else known
        if not entry.missing:
            return values
        return casadi.vertcat(casadi.if_else(is_known, values, entry.fill), 1 - is_known)

    def _codes(self, x: Column, is_known: Column, entry: InputEncoding) -> Column:
        """The row of the codes that x names, or NaN. Its slope is zero."""
        casadi = self._casadi
        is_level = x == casadi.DM(np.arange(len(entry.labels)))
        if entry.missing:
            is_level = casadi.vertcat(is_level, 1 - is_known)
        fitted = np.flatnonzero(~np.isnan(entry.codes[:, 0]))
        is_level = is_level[fitted.tolist()]
        codes = casadi.sparsify(casadi.DM(entry.codes[fitted].T)) @ is_level
        return casadi.if_else(casadi.sum1(is_level), codes, math.nan)

    def _angle(self, x: Column, entry: InputEncoding) -> Column:
        casadi, period = self._casadi, entry.period
        rest = casadi.fmod(x - entry.start, period)
        phase = rest + period * (rest < 0)
        if not entry.harmonics:
            return entry.start + phase
        radians = casadi.DM(entry.frequencies) * phase
        return casadi.vec(casadi.horzcat(casadi.cos(radians), casadi.sin(radians)).T)

    def _group(self, features: Column, group: OutputGroup) -> Column:
        casadi = self._casadi
        logged = self._on_rows(casadi.log, features, group.logarithmic_inputs)
        if isinstance(group.body, Plain):
            values = self._network(logged, group.body)
        else:
            tree = self._tree(as_branches(group.body), features.numel(), group.outputs.size)
            values = tree(features, logged)
        # With SX symbols a weight of zero drops its term, and any NaN with it.
        values += casadi.if_else(casadi.sum1(_is_number(logged)) == logged.numel(), 0, math.nan)
        values = values * casadi.DM(group.output_scale) + casadi.DM(group.output_shift)
        return self._on_rows(casadi.exp, values, group.logarithmic_outputs)

    def _on_rows(self, function: Callable[[Column], Column], x: Column, flags: Array) -> Column:
        result = self._casadi.MX(x)
        if rows := np.flatnonzero(flags).tolist():
            result[rows] = function(x[rows])
        return result

    def _tree(self, tree: Branches, features: int, outputs: int) -> Any:
        """A function of the features as they are, for the cuts, and after their logarithms."""
        casadi = self._casadi
        raw, logged = casadi.MX.sym("raw", features), casadi.MX.sym("logged", features)
        subtrees: dict[int, Any] = {}
        for at in reversed(range(len(tree.nodes))):  # a child comes after its parent
            kind, index, below, above = tree.nodes[at].tolist()
            if kind == LEAF and index < 0:
                values = casadi.DM.nan(outputs) * casadi.sum1(raw)  # its slopes are NaN too
            elif kind == LEAF:
                values = self._network(logged, tree.pieces[index])
            else:
                value = self._network(logged, tree.borders[index]) if kind == BORDER else raw[index]
                choice = casadi.Function.if_else(f"test{at}", subtrees[below], subtrees[above])
                values = choice(value < tree.thresholds[at], raw, logged)
            subtrees[at] = casadi.Function(f"node{at}", [raw, logged], [values])
        return subtrees[0]

    def _network(self, x: Column, network: Plain) -> Column:
        casadi = self._casadi
        values = (x - casadi.DM(network.shift)) / casadi.DM(network.scale)
        for weights, bias, activation in network.layers:
            values = self._transposed(weights) @ values
            if bias is not None:
                values += casadi.DM(bias)
            values = self._activate(values, *split_activation(activation))
        return values

    def _transposed(self, weights: Array) -> Column:
        """One node for all the pieces that share these weights. Keeping them keeps their id."""
        if id(weights) not in self._constants:
            self._constants[id(weights)] = weights, self._casadi.MX(self._casadi.DM(weights.T))
        return self._constants[id(weights)][1]

    def _activate(self, z: Column, kind: str, constant: float | None) -> Column:
        casadi, where = self._casadi, self._casadi.if_else
        decay = casadi.exp(where(z < 0, z, -z))
        sigmoid = where(z < 0, decay, 1) / (1 + decay)
        formulas: dict[str, Callable[[], Column]] = {
            "identity": lambda: z,
            "sigmoid": lambda: sigmoid,
            "tanh": lambda: casadi.tanh(z),
            "relu": lambda: where(z <= 0, 0, z),
            "leaky_relu": lambda: where(z < 0, constant * z, z),
            "elu": lambda: where(z > 0, z, constant * casadi.expm1(where(z > 0, 0, z))),
            "softplus": lambda: where(z < 0, 0, z) + casadi.log1p(decay),
            "silu": lambda: z * sigmoid,
            "gelu": lambda: z * (1 + casadi.erf(z / math.sqrt(2))) / 2,
            "sin": lambda: casadi.sin(z),
        }
        if kind not in formulas:
            raise ValueError(f"to_casadi cannot express the activation {kind}")
        return formulas[kind]()
