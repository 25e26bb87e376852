"""Approximations with a guaranteed shape."""

import numpy as np
import pytest

import uat
from probing import SQUARE, Counted, errors, missed, probes
from uat._cli import main

ROUNDING = 1e-9


def assert_has_shape(net, rules):
    """Far outside the box too. `rules` has (word, inputs) for each output."""
    x = np.random.default_rng(1).uniform(-5, 5, (500, net.input_count))
    slopes, curvatures = net.jacobian(x), net.hessian(x)
    for output, (word, inputs) in enumerate(rules):
        assert any(
            output in rule["outputs"] and set(inputs) <= set(rule[word])
            for rule in net.report.shape
        )
        if word == "convex":
            block = curvatures[:, output][:, inputs][:, :, inputs]
            assert np.linalg.eigvalsh(block).min() >= -ROUNDING
        else:
            assert (slopes[:, output, inputs] * (1 if word == "increasing" else -1)).min() >= 0


def s_curve(x):
    return np.tanh(2 * x[:, 0] + x[:, 1] ** 2)


def bowl(x):
    return np.log(np.exp(x[:, 0]) + np.exp(2 * x[:, 1])) + x[:, 0] ** 2 / 4


# The function, its box, its tolerance, the shape and its inputs, and options.
CASES = {
    "s_curve_on_a_grid": (lambda x: x / np.hypot(1, 3 * x), -1, 2, 1e-8, "increasing", [0], {}),
    "decay_on_a_grid": (lambda x: np.exp(-2 * x), -1, 1, 1e-7, "decreasing", [0], {"convex": 0}),
    "valley_on_a_grid": (np.cosh, -1, 2, 1e-7, "convex", [0], {}),
    "kink_on_a_grid": (lambda x: abs(x - 0.3), -1, 1, 1e-3, "convex", [0], {}),
    "plane": (lambda x: 1 - x[:, 1], *SQUARE, 1e-12, "increasing", [0], {}),
    "s_curve": (s_curve, *SQUARE, 3e-3, "increasing", [0], {}),
    "bowl": (bowl, *SQUARE, 3e-3, "convex", [0, 1], {"form": "any"}),
    "with_slopes": (bowl, *SQUARE, 0.1, "convex", [0, 1], {"slope_tolerance": 0.02}),
    "few": (bowl, *SQUARE, 0.1, "increasing", [1], {"max_evaluations": 100, "effort": 0.05}),
}


@pytest.mark.parametrize("name", CASES)
def test_the_goal_is_met_with_the_shape(name):
    f, lower, upper, tolerance, word, inputs, options = CASES[name]
    net = uat.approximate(f, lower, upper, tolerance, **{word: inputs}, **options)
    assert errors(net, f, probes(lower, upper, 5000)).max() <= tolerance
    assert net.report.pieces == 1
    assert_has_shape(net, [(word, inputs)])


def test_outputs_have_shapes_of_their_own():
    def f(x):
        return np.c_[x**3 + x, np.exp(-x), np.sin(5 * x)]

    net = uat.approximate(f, -1, 1, 1e-5, increasing={0: [0]}, decreasing={1: [0]})
    assert errors(net, f, probes(-1, 1, 2000)).max() <= 1e-5
    assert_has_shape(net, [("increasing", [0]), ("decreasing", [0])])
    with pytest.raises(ValueError, match="output 3, but the function's last output is 2"):
        uat.approximate(f, -1, 1, 1e-5, increasing={3: [0]})


def test_an_angle_beside_a_shaped_input():
    def f(x):
        return np.sin(np.pi * x[:, 0]) + x[:, 1] ** 3 + x[:, 1]

    net = uat.approximate(f, *SQUARE, 0.01, periodic={0: 2}, increasing=[1])
    assert errors(net, f, probes(*SQUARE, 2000)).max() <= 0.01
    assert_has_shape(net, [("increasing", [1])])


# The function, its box, the shape, and the least error that a model of that shape can have.
CONTRADICTIONS = {
    "hump": (np.sin, [0], [3], "increasing", (1 - np.sin(3)) / 2),
    "dip": (lambda x: x[:, 0] ** 2 + x[:, 1], *SQUARE, "decreasing", 1),
    # It is convex along each input, but not in both together.
    "saddle": (lambda x: (x**2).sum(1) + 3 * x.prod(1), *SQUARE, "convex", 0.5),
}


@pytest.mark.parametrize("name", CONTRADICTIONS)
def test_a_contradiction_is_named(name):
    f, lower, upper, word, least = CONTRADICTIONS[name]
    net = missed(f, lower, upper, 1e-3, **{word: True}, effort=0.01).network
    assert net.report.likely_cause == "shape"
    assert f"is not {word}" in net.report.diagnosis
    assert 0.99 * least <= net.report.max_error <= 2 * least
    assert_has_shape(net, [(word, list(range(len(lower))))])


def test_a_model_that_is_only_too_small_does_not_blame_the_shape():
    exception = missed(s_curve, *SQUARE, 1e-6, increasing=[0], max_parameters=40, effort=0.01)
    assert exception.network.report.likely_cause == "budget"


def test_every_model_on_the_way_has_the_shape():
    def f(x):
        return np.sin(3 * x[:, 0]) - x[:, 0] * x[:, 1]

    search = uat.Approximation(*SQUARE, 1e-3, convex=[0], effort=0.01)
    for _ in range(4):
        search.tell(f(search.ask()))
        assert search.result().report.stop_reason == "cancelled"
        assert_has_shape(search.result(), [("convex", [0])])


def test_a_start_must_have_the_shape():
    shaped = uat.approximate(s_curve, *SQUARE, 0.02, increasing=[0])
    net = uat.approximate(s_curve, *SQUARE, 0.005, increasing=[0], start=shaped)
    assert_has_shape(net, [("increasing", [0])])
    assert "shape" not in uat.approximate(s_curve, *SQUARE, 0.02, start=shaped).report
    with pytest.raises(ValueError, match="do not prove the shape"):
        uat.approximate(s_curve, *SQUARE, 0.02, decreasing=[0], start=shaped)


REFUSED = {
    "both_ways": ({"increasing": [0], "decreasing": [0]}, "both have input 0"),
    "angle": ({"increasing": [0], "periodic": {0: 1}}, "has a period"),
    "logarithm": ({"convex": [1], "log_inputs": True}, "logarithm"),
    "regions": ({"convex": [0], "regions": lambda x: x[:, 0] > 1.5}, "only for one network"),
    "skipping": ({"increasing": [0], "invalid": "skip"}, "only for one network"),
    "no_such_input": ({"increasing": [2]}, "has column 2"),
    "output_by_name": ({"increasing": {"price": [0]}}, "by its index"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_guaranteed_is_refused_before_any_work(name):
    options, message = REFUSED[name]
    f = Counted(bowl)
    with pytest.raises(ValueError, match=message):
        uat.approximate(f, [1, 1], [2, 2], 1e-3, **options)
    assert not f.batches


def test_the_command_takes_shapes_and_a_goal_on_the_slopes(tmp_path, capsys):
    source, path = tmp_path / "f.py", tmp_path / "model.safetensors"
    source.write_text("import numpy as np\ndef f(x): return np.c_[np.tanh(x), np.exp(-x)]\n")
    line = ["approximate", f"{source}:f", "--box", "t=-1:1", "--tolerance", "1e-3", "-o", str(path)]
    shapes = ["--increasing", "1:t", "--decreasing", "2:1"]
    assert main([*line, *shapes, "--slope-tolerance", "1e-5"]) == 0
    assert "increasing in t" in capsys.readouterr().out
    net = uat.load(path)
    assert net.report.max_slope_error <= 1e-5
    assert_has_shape(net, [("increasing", [0]), ("decreasing", [0])])
    assert main([*line, "--increasing", "price:t"]) == 2
    assert "needs its number" in capsys.readouterr().err
