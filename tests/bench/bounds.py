"""Prints how tight `bounds` and `jacobian_bounds` are, for docs/inside.md."""

from functools import partial

import numpy as np
from markdown_table import print_header, print_row, two_digits
from timing import cores, with_cpu_seconds

import uat

SEEDS = 3
# The widths, the activation, and the factor on the weights that a new network starts with.
RANDOM_NETWORKS = [
    ([3, 20, 20, 1], "tanh", 1),
    ([3, 20, 20, 1], "tanh", 3),
    ([3, 20, 20, 1], "relu", 1),
    ([8, 12, 12, 1], "tanh", 3),
    ([8, 64, 64, 1], "tanh", 1),
]


def random_network(widths, activation, factor, seed):
    net = uat.Network(widths, activation, seed=seed)
    noise = np.random.default_rng(seed).normal(size=net.parameters.size)
    net.parameters = factor * net.parameters + 0.05 * noise
    return net


def cancelling_network(activation, seed):
    """Least squares on a random hidden layer, whose output weights sum to about a million."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (1000, 2))
    y = np.sin(3 * x[:, :1]) * np.cos(2 * x[:, 1:])
    weights, bias = 0.4 * rng.normal(size=(2, 80)), rng.normal(size=80)
    units = getattr(np, activation)(x @ weights + bias)
    terms = np.linalg.lstsq(units, y, rcond=1e-10)[0]
    return uat.Network.from_layers([(weights, bias), (terms, None)], activation)


def looseness_and_seconds(net):
    """Of the values, then of the slopes: the limits' width over the range at their best points."""
    values, value_seconds = with_cpu_seconds(lambda: net.bounds(-1, 1))
    value_range = net(values.highest_point) - net(values.lowest_point)
    slopes, slope_seconds = with_cpu_seconds(lambda: net.jacobian_bounds(-1, 1))
    slope_ranges = net.jacobian(slopes.highest_point[0]) - net.jacobian(slopes.lowest_point[0])
    return (
        np.max((values.high - values.low) / value_range),
        value_seconds,
        np.max((slopes.high - slopes.low) / np.diag(slope_ranges[:, 0])),
        slope_seconds,
    )


def show(weights, make_network):
    networks = [make_network(seed) for seed in range(SEEDS)]
    values, value_seconds, slopes, slope_seconds = np.max(
        [looseness_and_seconds(net) for net in networks], axis=0
    )
    name = f"{'-'.join(map(str, networks[0].widths))} {networks[0].activations[0]}"
    print_row(
        *(name, weights, f"{values:.2f}", f"{value_seconds:.2f}"),
        *(f"{slopes:.2f}" if slopes < 10 else two_digits(slopes), f"{slope_seconds:.2f}"),
    )


def main():
    print(f"uat {uat.__version__} on {uat.build_info()['simd']}")
    columns = "Network", "Weights", "Looseness of values", "Seconds", "Of slopes", "Seconds"
    print_header(f"From -1 to 1, with the default options: the worst of {SEEDS} seeds", *columns)
    with cores(1):
        for widths, activation, factor in RANDOM_NETWORKS:
            weights = "Random" if factor == 1 else f"Random, {factor} times as large"
            show(weights, partial(random_network, widths, activation, factor))
        for activation in "tanh", "sin":
            show("Large, and cancelling", partial(cancelling_network, activation))


if __name__ == "__main__":
    main()
