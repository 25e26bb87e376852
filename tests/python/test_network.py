"""Making a Network, reading it and changing it."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat


def test_the_default_is_sigmoid_with_every_bias():
    net = uat.Network([2, 8, 1])
    assert net.widths == (2, 8, 1)
    assert net.activations == ("sigmoid", "identity")
    assert net.parameters.shape == (2 * 8 + 8 + 8 + 1,)
    assert (net.input_names, net.output_names, net.notes) == (None, None, "")
    assert_array_equal(net.domain, [[-np.inf] * 2, [np.inf] * 2])


def test_options_reach_the_library():
    net = uat.Network(
        np.array([2, 3, 4, 1]),
        ["relu", "leaky_relu(0.2)"],
        output_activation="softplus",
        hidden_bias=np.array([False, True]),
        output_bias=False,
    )
    assert net.activations == ("relu", "leaky_relu(0.2)", "softplus")
    assert [bias is not None for _, bias in net.layers] == [False, True, False]


def test_the_seed_decides_the_start():
    first, again, other = (uat.Network([2, 8, 1], seed=seed).parameters for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert (first != other).any()


def test_from_layers_keeps_square_weights_the_right_way_round(rng):
    w0, b0, w1, x = (rng.normal(size=shape) for shape in [(4, 4), 4, (4, 4), (5, 4)])
    net = uat.Network.from_layers([(w0, b0), (w1, None)], activation="tanh")
    assert_allclose(net(x), np.tanh(x @ w0 + b0) @ w1, atol=1e-14)
    assert_array_equal(net.parameters, np.concatenate([w0, b0, w1], axis=None))
    np.testing.assert_equal(net.layers, ((w0, b0), (w1, None)))


def test_a_list_names_the_activation_of_a_single_layer():
    assert uat.Network.from_layers([([[1.0]], None)], ["tanh"]).activations == ("tanh",)


def test_layers_have_the_scaling_folded_in(net, x):
    plain = net(x)
    net.input_scaling = [1, 2, 3], [4, 5, 6]
    net.output_scaling = -1, 10
    assert_allclose(net(x * [4, 5, 6] + [1, 2, 3]), plain * 10 - 1, atol=1e-12)
    assert_allclose(uat.Network.from_layers(net.layers, net.activations)(x), net(x), atol=1e-12)


def test_scaling_and_domain_read_back(net):
    net.input_scaling = 1, [4, 5, 6], [True, False, True]
    net.domain = [0, 1, -np.inf], 2
    np.testing.assert_equal(tuple(net.input_scaling), ([1, 1, 1], [4, 5, 6], [True, False, True]))
    assert_array_equal(net.domain.lower, [0, 1, -np.inf])
    assert_array_equal(net.domain.upper, [2, 2, 2])


def test_sgd_step_updates_the_velocity_in_place(net, rng):
    start, gradient = net.parameters, rng.normal(size=net.parameters.size)
    velocity = np.zeros_like(start)
    net.sgd_step(gradient, 0.1, 0.9, velocity)
    net.sgd_step(gradient, learning_rate=np.float32(0.5), momentum=0.9, velocity=velocity)
    assert_allclose(velocity, 1.9 * gradient)
    assert_allclose(net.parameters, start - 0.1 * gradient - 0.5 * 1.9 * gradient)


@pytest.mark.parametrize(
    "edit",
    [
        "net.parameters[0] = 1",
        "net.parameters[:2] -= 1",
        "net.parameters.fill(0)",
        "np.clip(net.parameters, 0, 1, out=net.parameters)",
        "net.layers[0][0][0, 0] = 1",
        "net.layers[0] = None",
        "for w, b in net.layers: b *= 2",
        "net.input_scaling.shift[0] = 1",
        "net.domain.lower[0] = 0",
        "net.widths = (1, 2)",
        "net.paramters = 0",
    ],
)
def test_an_edit_that_would_be_lost_fails(edit, net):
    with pytest.raises((ValueError, TypeError, AttributeError)):
        exec(edit, {"net": net, "np": np})


def test_augmented_assignment_changes_the_parameters(net):
    before = net.parameters
    net.parameters -= 1
    net.parameters *= 4
    net.parameters += before
    net.parameters /= 2
    assert_array_equal(net.parameters, ((before - 1) * 4 + before) / 2)


def test_what_is_made_from_the_parameters_is_ordinary(net):
    p = net.parameters
    for made in p.copy(), p + 1, np.array(p), pickle.loads(pickle.dumps(p)):
        assert type(made) is np.ndarray
        assert made.flags.writeable
    assert type(p.sum()) is np.float64
    assert repr(p).startswith("array(")


@pytest.mark.parametrize("make_copy", [copy.copy, copy.deepcopy])
def test_a_copy_is_independent(make_copy, net, x):
    net.input_names = ["a", "b", "c"]
    before, other = net(x), make_copy(net)
    net.parameters *= 2
    assert_array_equal(other(x), before)
    assert other.input_names == ("a", "b", "c")


def test_repr(net):
    assert repr(net) == "<uat.Network 3-5-2, tanh, 32 parameters>"
    net = uat.Network([1, 40, 40, 1], ["relu", "gelu", "tanh"])
    net.output_names = "cost"
    assert repr(net) == (
        "<uat.Network 1-40-40-1, relu/gelu, tanh output, 1,761 parameters, outputs ['cost']>"
    )


def test_threads_do_not_change_the_bits(rng):
    net = uat.Network([8, 64, 64, 1], "tanh")
    x, y = rng.normal(size=(5000, 8)), rng.normal(size=5000)
    default = uat.get_num_threads()
    uat.set_num_threads(3)
    try:
        assert uat.get_num_threads() == 3
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(lambda _: (net(x), net.grad(x, y)), range(4)))
    finally:
        uat.set_num_threads(0)
    assert uat.get_num_threads() == default
    net.configure(threads=1)
    np.testing.assert_equal(results, [(net(x), net.grad(x, y))] * 4)
