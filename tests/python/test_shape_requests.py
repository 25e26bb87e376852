"""How a shape is asked for, refused, recorded and continued. test_fit_shapes.py has the fits."""

import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import commands
import model_files
import uat
from shape_checks import FRAME, NOTHING, QUICK, X, Y, assert_no_breach
from uat.sklearn import Regressor

run = commands.run  # a fixture


@pytest.fixture(scope="module")
def shaped():
    y = pd.DataFrame({"p": Y, "q": X[:, 1]})
    return uat.fit(FRAME, y, increasing={"p": "a", "q": ["b"]}, convex={"p": ["a", 1]}, **QUICK)


def test_the_report_and_the_file_record_it(shaped):
    assert shaped.report.shape == [
        {"outputs": [0], "increasing": [0], "decreasing": [], "convex": [0, 1]},
        {"outputs": [1], "increasing": [1], "decreasing": [], "convex": []},
    ]
    assert "Guaranteed      p: increasing in a; convex in a, b" in str(shaped.report)
    expected = NOTHING | {"increasing": {"p": ["a"], "q": ["b"]}, "convex": {"p": ["a", "b"]}}
    for same in copy.copy(shaped), pickle.loads(pickle.dumps(shaped)):
        assert same.guaranteed_shape == expected
    assert json.loads(model_files.read(shaped.to_bytes())[0]["shape"]) == shaped.report.shape


def test_a_change_to_the_function_clears_it_and_a_new_domain_does_not(shaped):
    for name, value in ("parameters", 0 * shaped.parameters), ("input_scaling", (0, -1, False)):
        net = copy.copy(shaped)
        setattr(net, name, value)
        assert net.guaranteed_shape == NOTHING
        assert "shape" not in model_files.read(net.to_bytes())[0]
    net = copy.copy(shaped)
    net.domain = [-9] * 3, [9] * 3
    assert net.guaranteed_shape == shaped.guaranteed_shape


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ({"increasing": [0, 2]}, "do not prove"),
        ({"decreasing": [0]}, "do not prove"),
        ({"convex": [3]}, "indices must rise, from 0 to 2"),
        ({"convex": [1, 0]}, "indices must rise"),
        ({"outputs": [0, 1]}, "output 1 twice"),
    ],
    ids=str,
)
def test_a_file_cannot_claim_what_its_weights_do_not_prove(shaped, change, text):
    metadata, tensors = model_files.read(shaped.to_bytes())
    first, second = json.loads(metadata["shape"])
    metadata["shape"] = json.dumps([first | change, second])
    with pytest.raises(ValueError, match=text):
        uat.Network.from_bytes(model_files.write(metadata, tensors))


def test_a_model_is_continued_with_its_shape_only_if_that_is_asked_for(shaped):
    y = pd.DataFrame({"p": Y + 1, "q": -X[:, 1]})
    net = uat.fit(FRAME, y, start=shaped, iterations=20, **shaped.guaranteed_shape)
    assert net.guaranteed_shape == shaped.guaranteed_shape
    assert net.report.training_rmse_by_output[0] < 0.3
    assert_no_breach(net, X, {"increasing": {0: [0], 1: [1]}, "convex": {0: [0, 1]}})
    assert uat.fit(FRAME, y, start=shaped, iterations=2).guaranteed_shape == NOTHING
    with pytest.raises(ValueError, match="start model's weights do not prove"):
        uat.fit(FRAME, y, start=shaped, increasing="c")


def test_rows_that_no_new_model_could_be_fitted_to_can_continue_one(shaped):
    y = pd.DataFrame({"p": Y, "q": np.nan})
    options = {"iterations": 2, "missing_targets": True, **shaped.guaranteed_shape}
    net = uat.fit(FRAME, y, start=shaped, **options)
    assert net.guaranteed_shape == shaped.guaranteed_shape
    assert "was not tested" in net.report.warnings[-1]


REFUSED = {
    "both have input 'a'": {"increasing": "a", "decreasing": ["a", "b"]},
    "input 'c', which is a category": {"convex": "c", "categories": "c"},
    "input 'b', which has a period": {"decreasing": "b", "periodic": {"b": 1}},
    "through a logarithm": {"convex": "a", "log_inputs": "a"},
    '"activation" has silu': {"increasing": "a", "activation": "silu"},
    '"activation" has tanh': {"convex": "a", "activation": "tanh"},
    '"output_activation" has sigmoid': {"convex": "a", "output_activation": "sigmoid"},
    'needs option "hidden"': {"increasing": True, "activation": "tanh,relu", "optimizer": "lm"},
    "2 different shapes": {"increasing": {0: "a"}, "hidden": [1]},
    "increasing names 'z'": {"increasing": "z"},
    "convex has column 3": {"convex": [3]},
    "as an output, has column 2": {"convex": {2: "a"}},
}


@pytest.mark.parametrize("text", REFUSED)
def test_what_cannot_be_guaranteed_is_refused_before_any_work(text):
    with pytest.raises(ValueError, match=text):
        uat.fit(FRAME.round(), np.c_[Y, Y], progress=pytest.fail, **REFUSED[text])


def test_there_is_a_limit_on_different_shapes():
    subsets = {at: [bool(at >> bit & 1) for bit in range(9)] for at in range(300)}
    with pytest.raises(ValueError, match="limit of 256"):
        uat.fit(np.eye(9), np.ones((9, 300)), increasing=subsets)


def test_the_estimator_takes_a_shape():
    estimator = clone(Regressor(effort=0.02, decreasing=["b"], convex="a")).fit(FRAME, Y)
    assert estimator.network_.guaranteed_shape["convex"] == {0: ["a"]}
    assert_no_breach(estimator.network_, X, {"decreasing": {0: [1]}, "convex": {0: [0]}})


def test_the_command_takes_a_shape_and_shows_it(run):
    FRAME.assign(p=Y, q=X[:, 1]).to_csv("t.csv", index=False)
    fit = "fit t.csv --target p,q -o m.safetensors --optimizer lm --hidden 4 --iterations 5"
    line = "p: increasing in a; decreasing in b; convex in a, b\n                q: increasing in a"
    assert line in run(f"{fit} --increasing a --convex p:1,b --decreasing p:b").out

    net = uat.load("m.safetensors")
    net.domain = [0] * 3, [3] * 3
    net.save("m.safetensors")
    assert line in run("info m.safetensors").out
    assert "both have input 'a'" in run(f"{fit} --increasing a --decreasing q:a", 2).err


@pytest.mark.parametrize("numbers", [[0, 0, 1], [1, 0, -1]])
def test_numbers_that_look_like_flags_are_refused(numbers, rng):
    with pytest.raises(ValueError, match="use True and False"):
        uat.fit(rng.random((20, 3)), rng.random(20), increasing=numbers)
