"""Files that PyTorch and tf2onnx wrote, and small graphs for the corners of the standard.

test_from_sklearn.py covers skl2onnx.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import pytest
from onnx.reference import ReferenceEvaluator

import uat
from exported_networks import assert_matches
from grouped_models import GROUPS_FILE

FIXTURES = Path(__file__).with_name("onnx_fixtures")


@pytest.mark.parametrize("expected", sorted(FIXTURES.glob("*.json")), ids=lambda path: path.stem)
def test_an_exporters_file_gives_its_sources_outputs(expected):
    source = json.loads(expected.read_text())
    net = uat.from_onnx(expected.with_suffix(".onnx"))
    assert_matches(net(source["x"]), source["y"], np.float32)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("layer_norm", r"node '\w+' \(LayerNormalization\)"),
        ("gelu_tanh", r"node '\w+' \(Gelu\): its tanh approximation"),
        ("residual", r"node '\w+' \(Add\): it joins the input and node '\w+' \(Tanh\)"),
    ],
)
def test_what_a_network_cannot_hold_is_named(name, message):
    with pytest.raises(ValueError, match=message):
        uat.from_onnx(FIXTURES / f"torch_{name}.onnx")


def write(folder, body, signature="(double[N, 2] x) => (double[N, 2] y)", opset=20):
    path = folder / "model.onnx"
    constants = """<
        double[2, 2] w = {1, 2, -3, 0.5}, double[2] v = {0.3, -2}, double[2] gate = {0, 2},
        double[2, 1] column = {1, 2}, double low = {5}, int64[2] flat = {-1, 1}, bool yes = {1}
    >"""
    header = f'<ir_version: 9, opset_import: ["": {opset}, "own": 1]>'
    text = f"{header} g {signature} {constants} {{{body}}}"
    onnx.save(onnx.parser.parse_model(text), path)
    return path


@pytest.mark.parametrize(
    "body",
    [
        "y = Gemm <alpha = 0.5, beta = 2.0, transB = 1> (x, w, v)",
        "t = Transpose(w)  a = MatMul(x, t)  b = Sub(v, a)  y = Tanh(b)",
        "a = Mul(gate, x)  b = Add(a, v)  c = MatMul(b, w)  d = Add(c, v)  y = Add(d, v)",
        "a = Neg(x)  b = MatMul(a, w)  c = Tanh(b)  d = Div(c, v)  e = Sigmoid(d)  y = Mul(e, v)",
        "a = Sub(x, v)  b = Relu(a)  c = MatMul(b, w)  unused = Tan(c)  y = MatMul(c, w)",
        "a = MatMul(x, w)  y = Sigmoid(a)",
    ],
)
def test_other_ways_to_write_a_network(body, rng, tmp_path):
    path, x = write(tmp_path, body), rng.normal(size=(7, 2))
    (expected,) = ReferenceEvaluator(str(path)).run(None, {"x": x})
    assert_matches(uat.from_onnx(path)(x), expected)


def test_operators_mean_what_the_files_opset_says(tmp_path):
    body = "b = Unsqueeze <axes = [0]> (v)  y = Gemm(x, w, b)"
    assert_matches(uat.from_onnx(write(tmp_path, body, opset=11))([[1, 0]]), [[1.3, 0]])
    body = "a = MatMul(x, w)  y, m, s, n, t = BatchNormalization(a, v, v, v, gate)"
    with pytest.raises(ValueError, match="training mode"):
        uat.from_onnx(write(tmp_path, body, opset=11))


@pytest.mark.parametrize("shape", ["1, -1", "-1, 2", "0, 0", "-1, 0"])
def test_a_reshape_that_keeps_a_fixed_number_of_rows(shape, tmp_path):
    body = f"s = Constant <value_ints = [{shape}]> ()  a = Reshape(x, s)  y = MatMul(a, w)"
    path = write(tmp_path, body, "(double[1, 2] x) => (double[1, 2] y)")
    assert_matches(uat.from_onnx(path)(np.eye(2)), [[1, 2], [-3, 0.5]])


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("y = Softmax(a)", r"node 'y' \(Softmax\)"),
        ("y = own.Tanh(a)", r"own\.Tanh"),
        ("y = Div(v, a)", "first operand is not the data"),
        ("y = MatMul(w, a)", "first operand is not the data"),
        ("y = Gemm <transA = 1> (a, w)", "transposes the data"),
        ("y = Add(a, column)", r"shape \(2, 1\)"),
        ("y = Div(a, gate)", "divides by zero"),
        ("b = Cast <to = 10> (a)  y = Cast <to = 11> (b)", "rounds"),
        ("b = Reshape(a, flat)  y = Mul(b, v)", "changes what a row is"),
        ("s = Constant <value_ints = [3]> ()  b = Reshape(v, s)  y = Mul(a, b)", "node 'b'"),
        ("b = Exp(a)  y = MatMul(b, w)", "follows an exponential"),
        ("y = Log(a)", "logarithm"),
        ("y = Dropout(a, low, yes)", "training mode"),
        ("b = Greater(a, low)  c = Softplus(a)  y = Where(b, a, c)", "threshold"),
        ("b = Sigmoid(x)  y = Mul(a, b)", "joins"),
        ("y = Tanh(absent)", "not a whole ONNX model"),
    ],
)
def test_near_misses_are_refused(rest, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        uat.from_onnx(write(tmp_path, f"a = MatMul(x, w)  {rest}"))


@pytest.mark.parametrize(
    ("signature", "message"),
    [
        ("(double[N, 2] x, double[N, 2] u) => (double[N, 2] y)", r"inputs \['x', 'u'\]"),
        ("(double[N, 5, 2] x) => (double[N, 5, 2] y)", r"must be \(rows, inputs\)"),
    ],
)
def test_other_inputs_are_refused(signature, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        uat.from_onnx(write(tmp_path, "y = MatMul(x, w)", signature))


def test_groups_are_refused_as_groups_even_if_one_has_pieces(tmp_path):
    uat.load(GROUPS_FILE).to_onnx(tmp_path / "model.onnx")
    with pytest.raises(ValueError, match="has groups of outputs"):
        uat.from_onnx(tmp_path / "model.onnx")


@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "not a JSON object"), ("[]", "not a JSON object"), ("{}", "do not fit the graph")],
)
def test_damaged_metadata_are_named(text, message, tmp_path):
    model = onnx.load(path := write(tmp_path, "y = MatMul(x, w)"))
    onnx.helper.set_model_props(model, {"uat": text})
    onnx.save(model, path)
    with pytest.raises(ValueError, match=f"the metadata 'uat' .*{message}"):
        uat.from_onnx(path)


def test_missing_and_damaged_files(tmp_path):
    path = tmp_path / "torch_external_data.onnx"
    with pytest.raises(FileNotFoundError):
        uat.from_onnx(path)
    shutil.copy(FIXTURES / path.name, path)
    with pytest.raises(ValueError, match=r"torch_external_data\.onnx\.data"):
        uat.from_onnx(path)
    whole = (FIXTURES / "torch_shared.onnx").read_bytes()
    for content in b"", b"a,b\n1,2\n", whole[: len(whole) // 2]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match="not a whole ONNX model"):
            uat.from_onnx(path)
