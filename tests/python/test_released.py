"""Each release's pickles and Python examples. Other languages and pages are beside today's."""

import pickle
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose
from released import each_release, examples

import uat

pytestmark = each_release


@pytest.fixture
def expected(release):
    with np.load(release / "pickles/expected.npz") as arrays:
        return dict(arrays)


def test_pickles(release, expected):
    things, x = pickle.loads((release / "pickles/uat.pickle").read_bytes()), expected["x"]
    net, report, missed = things["network"], things["report"], things["missed"]
    assert_allclose(net({"b": x[:, 1], "a": x[:, 0]}), expected["values"], atol=1e-12)
    assert_allclose(things["method"](x), expected["jacobians"], atol=1e-12)
    assert_allclose(things["partial"](x), expected["applied"], atol=1e-12)
    assert np.array_equal(things["parameters"], net.parameters)
    assert (report, str(report), report.warnings) == (net.report, expected["summary"], [])
    assert str(missed.network.report) == expected["missed_summary"]
    assert (type(missed), type(things["diverged"])) == (uat.ToleranceNotMet, uat.Diverged)
    assert len(missed.samples.x) == missed.network.report.rows
    assert things["progress"].stage in str(things["progress"])
    for name, result in things["results"].items():
        assert type(result) is getattr(uat, name)
    assert things["results"]["Bounds"].high >= expected["values"].max()
    for module, functions in ((uat, things["public"]), (uat.plot, things["plots"])):
        assert functions == {name: getattr(module, name) for name in functions}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_pickled_estimators_predict_and_go_on_training(release, expected):
    estimators = pickle.loads((release / "pickles/sklearn.pickle").read_bytes())
    x, y = expected["x"], expected["y"]
    for solver, model in estimators.items():
        assert_allclose(model.predict(x), expected[solver], atol=1e-12)
    for solver in ("adam", "sgd"):
        further = estimators[solver].partial_fit(x, y).predict(x)
        assert_allclose(further, expected[f"{solver} further"], atol=1e-12)


def test_pickles_load_in_a_program_that_has_not_imported_uat(release, run_python):
    program = "import pickle, sys; pickle.loads(b'cuat._fit\\nfit\\n.'); "
    program += "pickle.load(open(sys.argv[1], 'rb'))['adam'].network_"
    run_python("-c", program, release / "pickles/sklearn.pickle")


def test_the_demo(release, run_python, rng, tmp_path):
    (demo,) = examples(release, "demo.py")
    x = rng.uniform(-1, 1, 50)
    np.savetxt(tmp_path / "t.csv", np.c_[x, x**2], delimiter=",", header="x,y", comments="")
    assert "50 rows" in run_python(demo, tmp_path / "t.csv").stdout
    assert "No such file" in run_python(demo, tmp_path / "none.csv", check=False).stderr


def test_the_step_by_step_loop(release, run_python):
    assert "held-out RMSE" in run_python(*examples(release, "step_by_step.py")).stdout


def test_steam(release, root, linking, run_python, tmp_path):
    script, source = examples(release, "steam/make_model.py", "steam/temperature.c")
    coolprop = pytest.importorskip("CoolProp.CoolProp")
    model, program = tmp_path / "steam.safetensors", tmp_path / "temperature"
    run_python(script, model)
    subprocess.run(["cc", f"-I{root}/include", source, *linking, "-lm", "-o", program], check=True)
    enthalpy = coolprop.PropsSI("H", "T", 823.4, "P", 7.5e6, "Water") / 1e3
    printed = subprocess.check_output([program, model, str(enthalpy), "7.5"], text=True)
    assert float(printed.split()[0]) == pytest.approx(823.4, abs=1e-3)
