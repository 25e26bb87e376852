"""What a report and the command print stays short, stays text, and blames a damaged file."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import model_files
import uat
from uat._cli import main

X = np.linspace(0, 1, 30)
ESCAPES = "\x1b[2J\x9b1m\x07\x7f\u202e"
SPELT = r"\x1b[2J\x9b1m\x07\x7f\u202e"
ABSENT = ...


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, and gives all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        try:
            actual = main(words)
        except SystemExit as exit:
            actual = exit.code
        printed = "".join(capsys.readouterr())
        assert actual == code, printed
        assert printed.replace("\n", "").isprintable()
        return printed

    return run


@pytest.fixture(scope="module")
def nets():
    fitted = uat.fit(X, np.c_[X, X**2], validation=(X, np.c_[X, X]), optimizer="lm", hidden=[2])
    fitted.input_names, fitted.output_names = ["x"], ["p", "q"]
    return {"fit": fitted, "approximate": uat.approximate(np.sin, 0, 1, 0.01)}


def with_report(net, **changes):
    """The network, from a file whose report was edited as docs/file-format.md allows."""
    metadata, tensors = model_files.read(net.to_bytes())
    entries = {name: it for name, it in {**net.report, **changes}.items() if it is not ABSENT}
    metadata["report"] = json.dumps(entries)
    return uat.Network.from_bytes(model_files.write(metadata, tensors))


def test_many_outputs_are_summed_up_with_the_worst(run):
    curvature = np.ones(300)
    curvature[[250, 7, 100]] = 40, 30, 20
    y = np.outer(X**2, curvature)
    header = ",".join(["x", *(f"y{output}" for output in range(300))])
    np.savetxt("t.csv", np.c_[X, y], delimiter=",", header=header, comments="")
    targets = ",".join(map(str, range(2, 302)))
    flags = ["--target", targets, "--hidden", "", "--optimizer", "lbfgs"]
    printed = [run("fit", "t.csv", "-o", "m", *flags), run("info", "m"), run("check", "m", "t.csv")]
    net = uat.load("m")
    for text in [*printed, str(net.report)]:
        assert len(text.splitlines()) < 35
        assert len(text) < 2500
        assert re.findall(r"worst: (\w+)", text) == ["y250", "y7", "y100"]
        whole = float(re.search(r"all 300 outputs: RMSE ([\d.]+)", text)[1])
        assert whole == pytest.approx(np.sqrt(np.mean((net(X) - y) ** 2)), rel=1e-3)
    assert re.findall(r"Worst rows for (\w+)", printed[2]) == ["y250", "y7", "y100"]


def test_many_outputs_of_an_approximation(nets):
    errors = np.roll(np.arange(300.0), 5).tolist()
    text = str(with_report(nets["approximate"], max_error_by_output=errors).report)
    assert re.findall(r"worst: column (\d+): (\d+)", text) == [
        ("4", "299"),
        ("3", "298"),
        ("2", "297"),
    ]
    assert len(text.splitlines()) < 12


@pytest.mark.parametrize("call", ["fit", "approximate"])
def test_warnings(run, nets, call):
    assert with_report(nets[call], warnings=ABSENT).report.warnings == []
    assert "Warning" not in str(with_report(nets[call], warnings=[]).report)
    net = with_report(nets[call], warnings=["Time ran out.", "Few rows."])
    assert net.report.warnings == ["Time ran out.", "Few rows."]
    net.save("m")
    for text in (str(net.report), run("info", "m")):
        assert re.findall(r"Warning +(.*)", text) == net.report.warnings


def test_a_models_text_stays_text(run, nets):
    words = ("activation", "loss", "optimizer", "stop_reason", "held_out_method")
    net = with_report(nets["fit"], warnings=[f"{ESCAPES}\nRows"], **dict.fromkeys(words, ESCAPES))
    net.input_names, net.output_names, net.notes = [ESCAPES], [ESCAPES, "温度"], f"a\n{ESCAPES}"
    assert str(net.report).count(SPELT) == 8
    assert f"{SPELT}\\nRows" in str(net.report)
    assert "温度" in str(net.report)
    assert repr(net).isprintable()
    net.save("m")
    assert run("info", "m").count(SPELT) == 11
    assert json.loads(run("info", "m", "--json"))["notes"] == net.notes
    assert SPELT in str(with_report(nets["approximate"], diagnosis=ESCAPES).report)


def test_a_tables_text_and_paths_stay_text(run):
    rows = "".join(f"{ESCAPES},{x},{x * x}\n" for x in X)
    Path(table := f"t{ESCAPES}.csv").write_text(
        f"l{ESCAPES},x{ESCAPES},y{ESCAPES}\n{rows}", "utf-8"
    )
    model = f"m{ESCAPES}"
    for words, code in (
        (["fit", table, "-o", model, "--optimizer", "lm", "--hidden", "2"], 0),
        (["check", model, table], 0),
        (["predict", model, table], 0),
        (["plot", model, table, "-o", f"{ESCAPES}.svg"], 0),
        (["convert", model, f"{ESCAPES}.safetensors"], 0),
        (["info", f"missing{ESCAPES}"], 3),
        (["info", model, ESCAPES], 2),
    ):
        assert SPELT in run(*words, code=code)
    assert "\x1b" not in Path(f"{ESCAPES}.svg").read_text("utf-8")


@pytest.mark.parametrize("call", ["fit", "approximate"])
@pytest.mark.parametrize(
    "wrong", [ABSENT, None, "many", 1.5, -1, True, [], [[1]], [99], {}], ids=repr
)
def test_any_entry_may_be_damaged(nets, call, wrong):
    """The summary either does not need the entry, or takes the value, or names the entry."""
    messages = {}
    for name in nets[call].report:
        try:
            str(with_report(nets[call], **{name: wrong}).report)
        except ValueError as error:
            messages[name] = str(error)
    assert messages.keys() & {"seed", "stop_reason"}
    for name, message in messages.items():
        assert "file has a damaged report" in message
        assert repr(name) in message or name == "call"


@pytest.mark.parametrize(
    ("words", "changes"),
    [
        (["info", "m"], {"rows": "many"}),
        (["info", "m"], {"warnings": "one"}),
        (["plot", "m", "-o", "m.png"], {"history_loss": 3}),
    ],
)
def test_the_command_names_the_damaged_file(run, nets, words, changes):
    with_report(nets["fit"], **changes).save("m")
    (name,) = changes
    assert re.fullmatch(rf"uat: m: .*damaged report: '{name}' is .*\n", run(*words, code=3))


def test_a_worst_point_that_a_narrower_domain_leaves_out(nets):
    assert "outside the domain" in str(with_report(nets["approximate"], worst_point=[]).report)


@pytest.mark.parametrize(
    ("weight", "text"), [(0.03, "weight 0.03"), (0, "weight 0, so they were not used")]
)
def test_the_weight_of_the_jacobians_is_shown(nets, weight, text):
    assert "Jacobians" not in str(nets["fit"].report)
    lines = str(with_report(nets["fit"], jacobian_weight=weight).report).splitlines()
    assert f"Jacobians       {text}" in lines


def test_the_error_between_levels_is_shown_for_each_output(nets):
    def shown(errors, **changes):
        return str(with_report(nets["fit"], between_levels_rmse_by_output=errors, **changes).report)

    assert f"Between levels  p: RMSE 0.5 (an estimate)\n{'':16}q: RMSE 2\n" in shown([0.5, 2])
    included = shown([0.5, 2], held_out_method="cross_validation")
    assert "p: RMSE 0.5 (an estimate, included in the held-out error)" in included
    with pytest.raises(ValueError, match="'between_levels_rmse_by_output' has 1 numbers, not 2"):
        shown([0.5])


def test_a_warning_names_the_columns_of_a_list_but_keeps_its_count():
    sentences = ["Few levels of inputs 0, 3, so 2 rows.", "Constant for outputs 1, 2 and 3 more."]
    report = uat.Report({"warnings": sentences}, ["a", "b", "c", "x1"], ["p", "q", "r", "s"])
    assert report.warnings == [
        "Few levels of inputs 'a', 'x1', so 2 rows.",
        "Constant for outputs 'q', 'r' and 3 more.",
    ]


def test_the_seam_of_a_single_network_is_shown(nets):
    steps = {"seam_step": 0.5, "seam_slope_step": 2}
    steps |= {f"{name}_by_output": [step] for name, step in steps.items()}
    assert "Steps at seams" not in str(nets["approximate"].report)
    shown = str(with_report(nets["approximate"], **steps).report)
    assert "Steps at seams  up to 0.5 in value and 2 in slope" in shown


def test_regions_without_seams_have_no_line_on_them():
    net = uat.approximate(lambda x: abs(x - 0.3), 0, 1, 1e-6, regions=lambda x: x[:, 0] > 0.3)
    assert (net.report.pieces, net.report.seam_step, net.report.seam_slope_step) == (2, 0, 0)
    assert "seams" not in str(net.report)
