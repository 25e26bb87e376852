"""`solve` finds the inputs that give a target, and never passes off another point as those."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat
from encoded_models import COLUMNS, encoded_network, wrapped_pieces
from grouped_models import GROUPS_FILE
from model_files import read
from piece_models import sample_model
from random_networks import KINKED, SMOOTH, random_network


def curve(weights, biases, heights, activation="tanh", domain=(-5, 5)):
    layers = [([weights], biases), (np.reshape(heights, (-1, 1)), None)]
    net = uat.Network.from_layers(layers, activation)
    net.domain = domain
    return net


@pytest.mark.parametrize("activation", SMOOTH + KINKED)
def test_one_unknown_always_converges_between_the_values_at_the_ends(activation, rng):
    for trial in range(10):
        net = random_network(rng, [activation] * (1 + trial % 2))
        net.domain = 0.1, 4
        start = rng.uniform(0.1, 4, (40, net.input_count))
        ends = [net(np.c_[np.full(40, end), start[:, 1:]])[:, -1] for end in (0.1, 4)]
        share = rng.uniform(-0.1, 1.1, 40).clip(0, 1)
        target = share * ends[0] + (1 - share) * ends[1]
        x = net.solve(target, start, [0], outputs=[-1])
        assert_allclose(net(x)[:, -1], target, rtol=1e-10, atol=1e-12)
        assert_array_equal(x[:, 1:], start[:, 1:])
        assert net.in_domain(x).all()


MODELS = {
    "pieces": sample_model,
    "wrapped": wrapped_pieces,
    "groups": lambda: uat.load(GROUPS_FILE),
}


@pytest.mark.parametrize("unknowns", [[0], [2], [0, 2], [1, 0]], ids=str)
@pytest.mark.parametrize("kind", MODELS)
def test_jumps_and_holes_do_not_hide_a_solution(kind, unknowns, rng):
    net, outputs = MODELS[kind](), [1, 0][: len(unknowns)]
    truth = rng.uniform(0.5, 2, (300, 3))
    truth = truth[net.in_domain(truth)]
    start, target = truth.copy(), net(truth)[:, outputs]
    start[:, unknowns] = rng.uniform(0.5, 2, target.shape)
    x, solved = net.solve(target, start, unknowns, outputs=outputs, return_solved=True)
    assert_allclose(net(x[solved])[:, outputs], target[solved], rtol=1e-10, atol=1e-12)
    assert solved.mean() > 0.98


@pytest.mark.parametrize("count", [2, 3, 12])
def test_several_unknowns_from_no_start(count, rng):
    net = uat.Network([count, 30, count], "tanh")
    net.domain = -1, 1
    net.output_scaling = 0, np.logspace(-6, 6, count), False
    target = net(rng.uniform(-1.1, 1.1, (30, count)).clip(-1, 1))
    x = net.solve(target, np.full(count, np.nan))
    assert_allclose(
        net(x) / net.output_scaling.scale, target / net.output_scaling.scale, atol=1e-12
    )


def test_roots_that_the_ends_do_not_bracket():
    bump = curve([40, 40], [-130, -131], [1, -1])  # a fortieth wide, and flat elsewhere
    peak = bump([3.2625]).item()
    for target in 0.5, peak - 1e-9, peak:
        assert bump(bump.solve(target, -4.0)) == pytest.approx(target, abs=1e-12)
    x, solved = bump.solve(peak + 1e-9, -4.0, return_solved=True)
    assert not solved
    assert x == pytest.approx(3.2625, abs=1e-6)


def test_a_target_out_of_reach_gives_the_nearest_point_and_an_error():
    net = curve([1], [0], [1], domain=(-1, 2))
    edge = np.tanh(2)
    targets = [0.5, edge + 1e-11, -3, 1e30, np.nan, edge]
    with pytest.raises(uat.NotSolved, match="4 of 6 rows not solved: 1, 2, 3, 4 ") as caught:
        net.solve(targets, 0.0)
    error = pickle.loads(pickle.dumps(caught.value))
    assert_allclose(error.x, [np.arctanh(0.5), 2, -1, 2, np.nan, 2])
    assert error.solved.tolist() == [True, False, False, False, False, True]
    assert net.solve(edge + 0.01, 0.0, tolerance=0.02) == pytest.approx(2, abs=0.3)


def test_the_nearest_point_in_several_unknowns():
    net = uat.Network.from_layers([([[1.0, 0], [1, 1]], None)])
    net.domain = 0, 1
    x, solved = net.solve([[2.2, 0.2], [-1, -1]], [0.5, 0.5], return_solved=True)
    assert not solved.any()
    assert_allclose(x, [[1, 0.7], [0, 0]], atol=1e-6)


def test_a_known_input_outside_the_domain_is_no_solution(net):
    net.domain = -1, 1
    start = [0.2, 1.5, 0]
    with pytest.raises(uat.NotSolved, match="a known input is outside"):
        net.solve(net(start)[0], start, 0, outputs=0)


@pytest.mark.parametrize("steepness", [1e6, 1e12, 1e200])
def test_a_cliff_is_not_taken_for_noise(steepness):
    net = curve([steepness], [-0.3 * steepness], [1])
    x, solved = net.solve([0.5, 1.001], 0.3, return_solved=True)
    assert not solved[1]
    assert not solved[0] or net(x)[0] == pytest.approx(0.5, abs=1e-15 * min(steepness, 1e12))


def test_weights_that_cancel_are_solved_to_their_noise(rng):
    weights, biases = 0.3 * rng.normal(size=(2, 30))
    points = np.linspace(-1, 1, 200)
    units = np.tanh(np.outer(points, weights) + biases)
    net = curve(weights, biases, np.linalg.lstsq(units, np.exp(4 * points))[0], domain=(-1, 1))
    assert abs(net.parameters).max() > 1e6
    assert_allclose(net.solve(net(points), 0.0), points, atol=1e-3)


def test_a_step_counts_only_within_the_measured_error():
    def f(x):
        return np.exp(3 * x[:, 0]) + np.sin(20 * x[:, 0]) / 10 + 5 * (x[:, 0] > 1.5)

    net = uat.approximate(f, 0, 2, 1e-4, form="any", regions=lambda x: x[:, 0] > 1.5)
    cuts = read(net.to_bytes())[1]["tree.thresholds"]
    below, above = net(np.nextafter(cuts, 0)), net(cuts)
    rises, middles = above - below, (above + below) / 2
    seams = middles[(rises > 1e-8) & (rises < 1)]
    assert len(seams) > 0
    assert_allclose(net(net.solve(seams, 1.0)), seams, atol=1e-4)
    assert not net.solve(seams, 1.0, tolerance=0, return_solved=True)[1].any()
    x, solved = net.solve(np.exp(4.5) + 2, 1.0, return_solved=True)
    assert not solved
    assert x == pytest.approx(1.5, abs=1e-5)
    assert not net.solve(net([2.0]) + 1e-7, 1.0, return_solved=True)[1]


def test_an_unbounded_domain_and_a_logarithm():
    net = curve([1e-4], [-300], [1], domain=(-np.inf, np.inf))
    assert net.solve(0.0, 0.0) == pytest.approx(3e6)
    assert not net.solve(2.0, 0.0, return_solved=True)[1]
    net = curve([0.1], [0], [1], domain=(-np.inf, np.inf))
    net.input_scaling = 0, 1, True
    assert_allclose(net.solve(np.tanh([-5, 5]), -1.0), np.exp([-50, 50]), rtol=1e-7)


def test_an_angle_comes_back_in_the_turn_of_its_start():
    net = encoded_network()
    row = {name: cells[0] for name, cells in COLUMNS.items()}
    target = net({**row, "heading": 181.0})[0]
    for start in 179.0, -181.0, 7379.0:
        x = net.solve(target, {**row, "heading": start}, "heading", outputs="drag")
        assert x[3] == pytest.approx(start + 2)


def test_labels_and_gaps_come_back_as_they_went_in():
    net, frame = encoded_network(), pd.DataFrame(COLUMNS)
    target = pd.DataFrame(net(frame), columns=net.output_names)
    x = net.solve(target, frame.assign(length=np.nan), "length", outputs="cost")
    assert x[:3, 1].tolist() == COLUMNS["fluid"][:3]
    assert_allclose(net(x)[:, 1], target["cost"])
    with pytest.raises(ValueError, match="input 1 is a category"):
        net.solve(target, frame, "fluid", outputs="cost")


def test_float32_gives_floats_that_solve_it(net, rng):
    net.domain = -0.3, 0.7
    truth = rng.uniform(-0.4, 0.8, (50, 3)).clip(-0.3, 0.7).astype(np.float32)
    target = net(truth.astype(float)).astype(np.float32)
    x = net.solve(target, truth * np.float32([0.5, 1, 0.5]), [0, 2])
    assert x.dtype == np.float32
    assert net.in_domain(x).all()
    assert_allclose(net(x), target, atol=1e-5)


def test_a_row_has_the_same_bits_alone_and_on_any_threads(net, rng):
    net.domain = -2, 2
    target, start = rng.normal(size=(100, 2)), rng.uniform(-2, 2, (100, 3))
    alone = [
        net.solve(*row, [0, 1], return_solved=True)[0] for row in zip(target, start, strict=True)
    ]
    for threads in 1, 3:
        net.configure(threads=threads)
        assert_array_equal(net.solve(target, start, [0, 1], return_solved=True)[0], alone)


def test_a_model_too_wide_for_the_stack():
    net = uat.Network([2, 1100, 1], "tanh")
    assert_allclose(net(net.solve(net([0.3, 0.1]), [[0, 0.1]], 0)), [net([0.3, 0.1])])


def test_shapes(net):
    start, line = np.zeros(3), curve([1], [0], [1])
    y = net(start)
    assert net.solve(y, start, [0, 1]).shape == (3,)
    assert net.solve([y] * 4, start, [True, False, True]).shape == (4, 3)
    assert net.solve(y[1], [start] * 5, 2, outputs=1).shape == (5, 3)
    assert net.solve(np.empty((0, 2)), start, [0, 1]).shape == (0, 3)
    assert [line.solve(0.5, it).shape for it in (0.0, [0, 0], [[0], [0]])] == [(), (2,), (2, 1)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"unknowns": None}, "3 unknowns for 2 outputs"),
        ({"unknowns": [0, 0]}, "unknowns has 0 twice"),
        ({"unknowns": [0, 3]}, "unknowns has column 3"),
        ({"outputs": [1, 1]}, "outputs has 1 twice"),
        ({"outputs": "lift"}, "outputs names 'lift'"),
        ({"tolerance": [0, -1]}, r"tolerance\[1\] is -1"),
        ({"target": [1, 2, 3]}, "target has shape"),
        ({"start": np.zeros((3, 3))}, "target has 2 rows, but start has 3"),
    ],
)
def test_bad_arguments(net, arguments, message):
    usual = {"target": np.zeros((2, 2)), "start": np.zeros(3), "unknowns": [0, 1]}
    with pytest.raises(ValueError, match=message):
        net.solve(**usual | arguments)


def test_a_jump_that_an_approximation_could_not_follow_is_no_solution():
    with pytest.raises(uat.ToleranceNotMet) as missed:
        uat.approximate(lambda x: x[:, 0] + (x[:, 0] > 0.3137), [0], [1], 1e-4, form="any")
    net, targets = missed.value.network, np.linspace(0.1, 1.9, 200)
    x, solved = net.solve(targets, 0.5, return_solved=True)
    assert solved.any()
    assert np.abs(net(x) - targets)[solved].max() <= 1e-4


@pytest.mark.parametrize(("dtype", "size"), [(np.float32, 1e6), (np.float64, 1e11)])
def test_a_target_of_zero_is_met_however_large_the_outputs_are(dtype, size, rng):
    for _ in range(10):
        weights, biases, heights = rng.uniform([[0.5], [-1], [0.5]], [[2], [1], [1]], (3, 8))
        net = curve(weights, biases, size * heights, domain=(-3, 3))
        assert abs(net(net.solve(dtype(0), dtype(2.5)).astype(float))) < 1e-5 * size


def test_dictionaries_need_name_only_what_is_known():
    net = uat.Network.from_layers([(np.eye(2) + 1, None)], "identity")
    net.domain, net.input_names, net.output_names = (-9, 9), ["a", "b"], ["u", "v"]
    assert_allclose(net.solve({"v": [5, 6]}, {"b": [1, 2]}, "a"), [[3, 1], [2, 2]])
    with pytest.raises(TypeError, match="not a set"):
        net.solve([1, 2], [0, 0], outputs={"u", "v"})
