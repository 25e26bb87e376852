"""Exported .m files, run in one Octave process and held to the library."""

import re
import shutil
import subprocess

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose, assert_array_equal

import uat
from every_part import CASES, TEXTS, assert_within_1e_12, library_results, one_unit
from exported_networks import ACTIVATIONS, scaled_network
from uat._cli import main
from uat._export import to_matlab
from uat._export.files import packaged_source
from uncertain_models import metals

TAILS = np.array([[-900], [-300], [-30], [-1e-9], [0], [1e-9], [30], [300], [900]])

# The warning makes Octave refuse its own additions to the operators, as it parses each model.
SCRIPT = """
load inputs.mat
for name = fieldnames(rows).'
  x = rows.(name{1});
  warning('error', 'Octave:language-extension');
  f = eval(['@' name{1}]);
  nargin(name{1});
  warning('off', 'Octave:language-extension');
  [r.y, r.jacobian, r.in_domain, r.region] = f(x);
  r.alone = f(x);
  [r.first, r.first_jacobian] = f(x(1, :));
  [r.column, r.column_jacobian] = f(x(1, :).');
  [none, no_jacobian] = f(x([], :));
  r.sizes = [size(none), size(no_jacobian, 3)];
  results.(name{1}) = r;
end
more.from_row = single_case([1, 2, 3]);
more.from_integers = deep_case(int32([1, 2, 3]));
more.help = get_help_text('awkward_case');
for call = {'deep_case([1, 2])', 'deep_case([1i, 2, 3])', 'deep_case(''abc'')', 'deep_case()'}
  try
    eval(call{1});
  catch failure
    messages{end + 1} = failure.message;
  end
end
more.messages = strjoin(messages, '|');
more.functions = strjoin(words(cellfun(@(word) any(exist(word) == [2, 5]), words)), ' ');
more.keywords = strjoin(iskeyword().', ' ');
save -v6 results.mat results more
"""


def code_of(text):
    """Without comments and quoted text."""
    return re.sub(r"(?<![.\w])'[^'\n]*'|%.*", "", text)


def awkward():
    net = scaled_network([len(TEXTS), 3, len(TEXTS)])
    net.input_names, net.output_names, net.notes = TEXTS, TEXTS, "\n".join(["%{", *TEXTS, "..."])
    return net, np.linspace(1, 2, 3 * len(TEXTS)).reshape(3, -1)


def fitted():
    return metals(), np.array([[0, 0.5], [1, 4.5], [1, np.nan]])


@pytest.fixture(scope="module")
def cases():
    made = {name: make() for name, make in {**CASES, "awkward": awkward, "fitted": fitted}.items()}
    return made | {f"unit{at}": (one_unit(it), TAILS) for at, it in enumerate(ACTIVATIONS)}


@pytest.fixture(scope="module")
def octave(cases, tmp_path_factory):
    if not shutil.which("octave-cli"):
        pytest.skip("Octave is not installed")
    folder = tmp_path_factory.mktemp("octave")
    for name, (net, _) in cases.items():
        net.to_matlab(folder / f"{name}_case.m")
    code = code_of("".join(path.read_text("utf-8") for path in folder.glob("*.m")))
    words = np.array(sorted(set(re.findall(r"(?<![.\w])[A-Za-z]\w*", code))), object)
    rows = {f"{name}_case": np.float64(x) for name, (_, x) in cases.items()}
    scipy.io.savemat(folder / "inputs.mat", {"rows": rows, "words": words})
    command = ["octave-cli", "--norc", "--no-history", "--eval", "messages = {};" + SCRIPT]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
    saved = scipy.io.loadmat(folder / "results.mat")
    results = {name: saved["results"][0, 0][f"{name}_case"][0, 0] for name in cases}
    return results, saved["more"][0, 0]


@pytest.mark.parametrize("case", [*CASES, "awkward", "fitted"])
def test_octave_matches_the_library_to_1e_12(case, cases, octave):
    (net, x), ours = cases[case], octave[0][case]
    y, jacobian, in_domain = library_results(net, x)
    assert_within_1e_12(ours["y"], y)
    assert_within_1e_12(np.atleast_3d(ours["jacobian"]), jacobian)
    assert_array_equal(ours["alone"], ours["y"])
    assert_array_equal(ours["in_domain"][:, 0], in_domain)
    if not net.categories:
        assert_array_equal(ours["region"][:, 0], net.region(x))

    assert_allclose(ours["first"], y[:1], rtol=1e-12, strict=True)
    assert_allclose(np.atleast_3d(ours["first_jacobian"]), jacobian[:1], 1e-10, strict=True)
    assert_allclose(ours["column"], y[:1].T, rtol=1e-12, strict=True)
    assert_allclose(ours["column_jacobian"], jacobian[0], rtol=1e-10, strict=True)
    assert ours["sizes"].tolist() == [[0, net.output_count, net.input_count]]


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_each_activation_is_right_at_zero_and_far_out(activation, octave):
    net, ours = one_unit(activation), octave[0][f"unit{ACTIVATIONS.index(activation)}"]
    assert_allclose(ours["y"], net(TAILS), rtol=1e-12)
    assert_allclose(ours["jacobian"], net.jacobian(TAILS)[:, 0], rtol=1e-12)


def test_other_arguments_are_converted_or_refused(cases, octave):
    more = octave[1]
    assert_within_1e_12(more["from_row"], cases["single"][0]([[1], [2], [3]]))
    assert_within_1e_12(more["from_integers"], cases["deep"][0]([[1, 2, 3]]))
    assert more["messages"][0].split("|") == [
        "deep_case: x is 1 by 2, but needs a column for each of 3 inputs",
        *["deep_case: x must be a real matrix"] * 2,
        "deep_case: x is missing",
    ]


def test_the_refused_names_are_octaves_keywords_and_the_functions_that_are_called(octave):
    functions = {word for word in octave[1]["functions"][0].split() if not word.endswith("_case")}
    assert functions - set(to_matlab.KEYWORDS.split()) == set(to_matlab.CALLED.split())
    keywords = {word for word in octave[1]["keywords"][0].split() if word[0] != "_"}
    assert keywords <= set(to_matlab.KEYWORDS.split())


def test_the_help_has_the_names(octave):
    assert all(text in octave[1]["help"][0] for text in (TEXTS[0], TEXTS[2], "Notes"))


def test_users_text_changes_only_plain_comments(tmp_path):
    named, _ = awkward()
    texts = []
    for net in named, scaled_network(named.widths):
        net.to_matlab(tmp_path / "model.m")
        texts.append((tmp_path / "model.m").read_bytes().decode())
    named_code, plain_code = (re.sub(r"(?m)^%( .*)?\n", "", text) for text in texts)
    assert named_code == plain_code
    assert texts[0].replace("\n", "").isprintable()
    assert "温度" in texts[0]
    assert "<a " not in texts[0]


def test_the_help_has_the_labels_and_the_report(tmp_path):
    metals().to_matlab(tmp_path / "wear.m")
    text = (tmp_path / "wear.m").read_text("utf-8")
    assert '%     0: "brass"\n%     1: "steel"\n' in text
    assert all(line.rstrip() in text for line in str(metals().report).splitlines())


def test_the_code_has_none_of_octaves_own_spellings():
    """The warning in SCRIPT covers operators, but not these."""
    code = code_of(packaged_source("evaluate.m"))
    assert not re.search(r'[#"!]|\bend[a-z_]|\buntil\b|unwind|[)\]]\(', code)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("model.txt", "must end in .m"),
        ("my model.m", "ASCII letter"),
        ("x');quit;%.m", "ASCII letter"),
        ("温度.m", "ASCII letter"),
        ("a" * 64 + ".m", "up to 62"),
        ("end.m", "keyword"),
        ("tanh.m", "hide the function tanh"),
        ("evaluate_model.m", "hide the function"),
    ],
)
def test_a_file_that_could_not_be_called_is_refused(name, reason, net, tmp_path):
    with pytest.raises(ValueError, match=reason):
        net.to_matlab(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_failed_export_leaves_the_old_file(tmp_path):
    (path := tmp_path / "model.m").write_text("old")
    with pytest.raises(ValueError, match="over 4,194,304 numbers"):
        uat.Network([2049, 2049]).to_matlab(path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_convert_writes_the_same_file(net, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    net.save("m.safetensors")
    net.to_matlab(path := tmp_path / "pump.m")
    expected = path.read_bytes()
    path.unlink()
    assert main(["convert", "m.safetensors", "pump.m"]) == 0
    assert path.read_bytes() == expected
    for words, reason in [
        (["m.safetensors", "pump.m", "--with-error-bars"], "--with-error-bars does not apply"),
        (["m.safetensors", "2x.m"], "ASCII letter"),
        (["pump.m", "back.safetensors"], "cannot be read back"),
    ]:
        assert main(["convert", *words]) == 2
        assert reason in capsys.readouterr().err
