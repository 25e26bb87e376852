"""Models that between them have every part, each with rows that try it, and awkward names."""

import contextlib

import numpy as np

import uat
from encoded_models import INDEXED, encoded_network, wrapped_pieces
from exported_networks import ACTIVATIONS, rows_for, scaled_network
from grouped_models import GROUPS_FILE, encoded_groups
from model_files import read, write
from piece_models import sample_model, sample_parts, without_tests

TEXTS = [
    "a\"b'c<d>&amp;]]>",
    "%{\n%}\nerror('ran')\r%{",
    "*/ #error ran /*??/\\",
    "\x01\x1b[0m\t\x85\u2028\uffff",
    '温度 ρ <a href="matlab:quit">x</a>',  # noqa: RUF001
    "end",
]

# As C takes them: a label that no row had, no label at all, and gaps that were not declared.
_UNKNOWN = [
    [1, 2, 0, 0, 0],
    [1, 4, 0, 0, 0],
    [1, 0.5, 0, 0, 0],
    [1, 0, 0, 0, -1],
    [1, 0, 0, 0, np.nan],
    [1, 0, np.nan, 0, 0],
]


def _plain(net):
    net.domain = np.full(net.input_count, -1.0), np.full(net.input_count, 1.5)
    x = rows_for(net)
    x[-1, 0], x[-2, -1] = -1, np.nan  # the first has no logarithm
    return net, x


def _in_box(net):
    x = np.random.default_rng(2).uniform(0.4, 2.1, (40, 3))
    x[:3] = [1.1, 1, 1.3], [1.7, 2, 1.3], [1.5, np.nan, 1]  # on the cuts, and unknown
    return net, x


def _arc():
    """The heading's domain is part of the circle."""
    metadata, tensors = read(encoded_network("relu").to_bytes())
    tensors["domain.lower"][3], tensors["domain.upper"][3] = -100, 10
    return uat.Network.from_bytes(write(metadata, tensors))


CASES = {
    "deep": lambda: _plain(scaled_network([3, *[4] * len(ACTIVATIONS), 2], ACTIVATIONS)),
    "gated": lambda: _plain(
        scaled_network([4, 4, 3], "gelu", hidden_bias=False, output_activation="softplus")
    ),
    "single": lambda: _plain(scaled_network([1, 1])),
    "encoded": lambda: (encoded_network(), np.vstack([INDEXED, _UNKNOWN])),
    "arc": lambda: (_arc(), np.vstack([INDEXED, _UNKNOWN])),
    "pieces": lambda: _in_box(sample_model()),
    "mixed_pieces": lambda: _in_box(sample_model(outputs=5, combinations=2, activation="relu")),
    "wrapped_pieces": lambda: _in_box(wrapped_pieces()),
    "one_piece": lambda: _in_box(uat.Network.from_bytes(write(*without_tests(*sample_parts())))),
    "groups": lambda: _in_box(uat.load(GROUPS_FILE)),
    "encoded_groups": lambda: (encoded_groups(), INDEXED),
}


def library_results(net, x):
    """Values, Jacobians and the domain's flags. A row that the library refuses gives NaN."""
    y = np.full((len(x), net.output_count), np.nan)
    jacobian = np.full((*y.shape, net.input_count), np.nan)
    for at in range(len(x)):
        with contextlib.suppress(ValueError):
            (y[at],), (jacobian[at],) = net._by_index().value_and_jacobian(x[at : at + 1])
    return y, jacobian, net._by_index().in_domain(x)


def assert_within_1e_12(actual, expected):
    """Of the largest value in each column, and NaN in the same places."""
    assert np.shape(actual) == np.shape(expected)
    sizes = np.nanmax(np.abs(expected), axis=0)
    sizes[sizes == 0] = 1
    np.testing.assert_allclose(actual / sizes, expected / sizes, rtol=0, atol=1e-12)


def one_unit(activation):
    """Its output is the activation of its input."""
    return uat.Network.from_layers([([[1.0]], None)], output_activation=activation)
