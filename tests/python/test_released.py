"""Each release's pickles and Python examples. Other languages and pages are beside today's."""

import pickle
import subprocess

import numpy as np
import pytest
from model_results import results
from numpy.testing import assert_allclose
from released import each_release, each_release_with, examples

import uat


@pytest.fixture
def expected(release):
    with np.load(release / "pickles/expected.npz") as arrays:
        return dict(arrays)


@pytest.fixture
def expected_of_models(release):
    with np.load(release / "pickles/models.npz") as arrays:
        return dict(arrays)


@pytest.fixture
def build(root, linking, tmp_path):
    """Compiles and links one source, and gives the program."""

    def build(compiler, source, *flags):
        program = tmp_path / source.name.replace(".", "_")
        command = [compiler, f"-I{root}/include", source, *flags, *linking, "-lm", "-o", program]
        subprocess.run(command, check=True)
        return program

    return build


@each_release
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
@each_release
def test_pickled_estimators_predict_and_go_on_training(release, expected):
    estimators = pickle.loads((release / "pickles/sklearn.pickle").read_bytes())
    x, y = expected["x"], expected["y"]
    for solver, model in estimators.items():
        assert_allclose(model.predict(x), expected[solver], atol=1e-12)
    for solver in ("adam", "sgd"):
        further = estimators[solver].partial_fit(x, y).predict(x)
        assert_allclose(further, expected[f"{solver} further"], atol=1e-12)


@each_release
def test_pickles_load_in_a_program_that_has_not_imported_uat(release, run_python):
    program = "import pickle, sys; pickle.loads(b'cuat._fit\\nfit\\n.'); "
    program += "pickle.load(open(sys.argv[1], 'rb'))['adam'].network_"
    run_python("-c", program, release / "pickles/sklearn.pickle")


@each_release_with("pickles/models.pickle")
@pytest.mark.parametrize("is_pickled", [True, False], ids=["pickle", "file"])
def test_each_kind_of_model(release, is_pickled, expected_of_models):
    models = pickle.loads((release / "pickles/models.pickle").read_bytes())["models"]
    if not is_pickled:
        models = {name: uat.load(release / f"pickles/{name}.safetensors") for name in models}
    for name, model in models.items():
        kept = {
            key.removeprefix(f"{name} "): values
            for key, values in expected_of_models.items()
            if key.startswith(f"{name} ")
        }
        found = results(model, kept.pop("x"))
        for call, values in kept.items():
            assert_allclose(found[call], values, 1e-9, 1e-9, err_msg=f"{name} {call}")
    assert models["regions"].report.regions == [0, 1]
    encoded = models["encoding"]
    assert encoded.categories == {0: ("0", "1", "2")}
    assert (encoded.missing, encoded.periodic) == ((1,), {2: 360})
    assert models["output_groups"].report.output_groups == [[0], [1]]
    shape = models["shape"].guaranteed_shape
    assert shape["increasing"] == shape["convex"] == {0: [0, 1]}


@each_release_with("pickles/models.pickle")
def test_a_pickled_failure_to_solve(release, expected_of_models):
    error = pickle.loads((release / "pickles/models.pickle").read_bytes())["not_solved"]
    assert (type(error), error.solved.tolist()) == (uat.NotSolved, [True, False])
    assert np.array_equal(error.x, expected_of_models["not_solved x"])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@each_release_with("pickles/regressor.pickle")
def test_a_pickled_regressor_predicts_and_fits_again(release, expected, expected_of_models):
    regressor = pickle.loads((release / "pickles/regressor.pickle").read_bytes())
    x, y = expected["x"], expected["y"]
    found = regressor.predict(x, return_std=True)
    assert_allclose(found, expected_of_models["regressor"], atol=1e-9)
    assert regressor.fit(x, -y).score(x, -y) > 0.9


@each_release_with("examples/read_model.py")
def test_the_reader_of_files(release, run_python, expected_of_models):
    (reader,) = examples(release, "read_model.py")
    row, values = (expected_of_models[f"regions {it}"][0] for it in ("x", "values"))
    printed = run_python(reader, release / "pickles/regions.safetensors", *row).stdout
    assert_allclose(float(printed), values, atol=1e-9, equal_nan=False)


@each_release_with("examples/demo/time_call.c")
def test_the_timer_of_the_demo(release, build):
    timer = build("cc", *examples(release, "demo/time_call.c"))
    assert float(subprocess.check_output([timer, release / "pickles/shape.safetensors"])) > 0


@each_release
def test_the_demo(release, run_python, rng, tmp_path):
    (demo,) = examples(release, "demo.py")
    x = rng.uniform(-1, 1, 50)
    np.savetxt(tmp_path / "t.csv", np.c_[x, x**2], delimiter=",", header="x,y", comments="")
    assert "50 rows" in run_python(demo, tmp_path / "t.csv").stdout
    assert "No such file" in run_python(demo, tmp_path / "none.csv", check=False).stderr


@each_release
def test_the_step_by_step_loop(release, run_python):
    assert "held-out RMSE" in run_python(*examples(release, "step_by_step.py")).stdout


@each_release_with("examples/steam/temperature.c")
def test_the_temperature_of_steam(release, build, run_python, tmp_path):
    script, source = examples(release, "steam/make_model.py", "steam/temperature.c")
    coolprop = pytest.importorskip("CoolProp.CoolProp")
    run_python(script, model := tmp_path / "steam.safetensors")
    enthalpy = coolprop.PropsSI("H", "T", 823.4, "P", 7.5e6, "Water") / 1e3
    printed = subprocess.check_output([build("cc", source), model, str(enthalpy), "7.5"], text=True)
    assert float(printed.split()[0]) == pytest.approx(823.4, abs=1e-3)


@each_release_with("examples/steam/state.c")
def test_the_state_of_steam(release, build, library, run_python, tmp_path):
    script, c, fortran = examples(
        release, "steam/make_model.py", "steam/state.c", "steam/state.f90"
    )
    coolprop = pytest.importorskip("CoolProp.CoolProp")
    programs, built = [build("cc", c)], library.parent / "bindings/fortran"
    if (module := built / "libuat_fortran.a").exists():
        programs.append(build("gfortran", fortran, f"-I{built}/modules", module))
    run_python(script, model := tmp_path / "steam.safetensors")
    kelvin = coolprop.PropsSI("T", "P", 10e6, "H", 2000e3, "Water")
    for program in programs:
        lines = subprocess.check_output([program, model, "10", "2000"], text=True).splitlines()
        printed = dict(line.split()[:2] for line in lines)
        assert printed["phase"] == "boiling"
        assert float(printed["temperature"]) == pytest.approx(kelvin, abs=5e-3)
        assert float(printed["pressure"]) == pytest.approx(10, abs=2e-6)
