"""Small networks of random widths, weights and scalings, for tests of properties."""

import uat

SMOOTH = ["sigmoid", "tanh", "elu", "softplus", "silu", "gelu", "sin", "identity"]
KINKED = ["relu", "leaky_relu(0.1)", "leaky_relu(-2)", "elu(0.3)", "elu(-1.5)"]


def random_network(rng, activations, output_activation=None):
    widths = [rng.integers(1, 4), *rng.integers(1, 7, len(activations)), rng.integers(1, 3)]
    net = uat.Network(widths, list(activations), output_activation=output_activation)
    net.parameters = rng.normal(size=net.parameters.size) * rng.choice([0.3, 1, 3])
    for side, count in ("input_scaling", widths[0]), ("output_scaling", widths[-1]):
        scales = rng.choice([-1, 1], count) * rng.uniform(0.2, 1, count)
        setattr(net, side, (rng.normal(size=count), scales, rng.random(count) < 0.4))
    return net
