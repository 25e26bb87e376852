"""Exported FMUs, validated and run by FMPy and held to the library."""

import copy
import json
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import uat
from encoded_models import ENCODING, encoded_network
from every_part import CASES, TEXTS, assert_within_1e_12, library_results
from exported_networks import scaled_network
from fmu_runs import INTERFACES, assert_simulates, export, fmpy, instance_of, names_of, unpack
from model_files import read, write
from uncertain_models import ring

Refused = fmpy.fmi1.FMICallException


def pump():
    net = scaled_network([3, 5, 2])
    net.input_names, net.output_names = ["speed", "flow", "inlet"], ["head", "power"]
    net.domain = [0.5, -1, -np.inf], [2, 0.1, 0.25]
    return net


def interfaces_with_derivatives(path):
    """FMPy does not read this attribute in FMI 3."""
    return zipfile.ZipFile(path).read("modelDescription.xml").count(b"providesDirectional")


@pytest.fixture(scope="module", params=[2, 3], ids=["fmi2", "fmi3"])
def plain(request, tmp_path_factory):
    return export(pump(), tmp_path_factory.mktemp("fmu") / "pump.fmu", fmi_version=request.param)


@pytest.mark.parametrize("interface", INTERFACES)
def test_fmpy_simulates_a_plain_model(plain, interface):
    _, result = assert_simulates(pump(), plain, interface, [0.6, -0.9, -3], [2.5, 0, 0.2])
    assert set(result["in_domain"]) == {0, 1}


def test_variables_have_the_models_names_and_limits(plain):
    description = fmpy.read_model_description(plain)
    assert names_of(description, "output") == ["head", "power", "in_domain"]
    assert [(it.name, it.min, it.start, it.max) for it in description.modelVariables[1:4]] == [
        ("speed", "0.5", "1.25", "2.0"),
        ("flow", "-1.0", "-0.45", "0.1"),
        ("inlet", None, "0.25", "0.25"),
    ]
    assert interfaces_with_derivatives(plain) == 2


@pytest.mark.parametrize("interface", INTERFACES)
def test_derivatives_take_any_variables_in_any_order(plain, interface):
    with instance_of(unpack(plain), interface) as it:
        for x in [1.25, -0.45, 0.25], [0.7, 0, -1]:
            it.set(it.inputs, x)
            expected = np.vstack([pump().jacobian(x), np.zeros(3)])[::-1, [2, 0]]
            outputs, inputs = it.outputs[::-1], ["inlet", "speed"]
            assert_allclose(it.along(outputs, inputs, [2, -3]), expected @ [2, -3], rtol=1e-12)
            if not it.is_2:
                references = it.references(outputs), it.references(inputs)
                adjoint = it.fmu.getAdjointDerivative(*references, [5, 2, -3], 2)
                assert_allclose(adjoint, [5, 2, -3] @ expected, rtol=1e-12)


def test_instances_are_apart_and_can_be_saved_and_reset(plain):
    with instance_of(folder := unpack(plain)) as it, instance_of(folder) as other:
        start = other.get(other.outputs)
        assert_allclose(start, [*pump()([1.25, -0.45, 0.25]), 1], rtol=1e-12)
        suffix = "FMUstate" if it.is_2 else "FMUState"
        get, restore, free = (getattr(it.fmu, verb + suffix) for verb in ("get", "set", "free"))
        it.set(["speed"], [1.9])
        moved, state = it.get(it.outputs), get()
        content = getattr(it.fmu, "serialize" + suffix)(state)
        free(state)
        assert not np.allclose(moved, start)
        assert_array_equal(other.get(other.outputs), start)
        it.fmu.reset()
        assert_array_equal(it.get(it.outputs), start)
        read_back = it.fmu.deSerializeFMUstate if it.is_2 else it.fmu.deserializeFMUState
        restore(state := read_back(content))
        free(state)
        assert_array_equal(it.get(it.outputs), moved)
        with pytest.raises(Refused):
            read_back(content[:-1])


def test_a_wrong_call_is_an_error_with_a_message(plain, capfd):
    with instance_of(folder := unpack(plain)) as it:
        for call, message in [
            (lambda: it.set(["head"], [1]), "no input of that type has the reference 4"),
            (lambda: it.set(["time"], [1]), "no input of that type has the reference 0"),
            (lambda: (it.fmu.getReal if it.is_2 else it.fmu.getFloat64)([7]), "reference 7"),
            (lambda: it.fmu.getBoolean([1]), "no variable of that kind"),
            (lambda: it.along(["speed"], ["flow"], [1]), "the unknown 1 must be an output"),
            (lambda: it.along(["head"], ["power"], [1]), "the known 5 must be an input"),
        ]:
            with pytest.raises(Refused):
                call()
            assert message in capfd.readouterr().out
    description = fmpy.read_model_description(folder)
    description.guid = description.instantiationToken = "{another}"
    with pytest.raises(Exception, match="instantiate"):
        fmpy.instantiate_fmu(folder, description)


@pytest.mark.parametrize(
    ("case", "version"),
    [("deep", 2), ("encoded", 2), ("encoded_groups", 3), ("wrapped_pieces", 3), ("groups", 2)],
)
def test_every_part_matches_the_library(case, version, tmp_path):
    net, x = CASES[case]()
    x = x[:4] if net.categories else x  # an enumeration cannot hold the others
    with instance_of(unpack(export(net, tmp_path / "m.fmu", fmi_version=version))) as it:
        assert it.get(["in_domain"]) == 1
        numbers = [at for at, name in enumerate(it.inputs) if it.variables[name].type[0] != "E"]
        outputs, knowns = it.outputs[: net.output_count], [it.inputs[at] for at in numbers]
        values, slopes = [], []
        for row in x.copy():
            if net.categories:  # the items count from 1, and skip the label that was not fitted
                row[1], row[4] = {0: 1, 1: 2, 3: 3}.get(row[1], 4), row[4] + 1
            it.set(it.inputs, row)
            values.append(it.get(it.outputs))
            slopes.append([it.along(outputs, [name], [1]) for name in knowns])
    y, jacobian, in_domain = library_results(net, x)
    flags = [in_domain, net.region(x)] if case == "wrapped_pieces" else [in_domain]
    assert_within_1e_12(np.array(values), np.column_stack([y, *flags]))
    assert_within_1e_12(np.swapaxes(slopes, 1, 2), jacobian[:, :, numbers])


def test_error_bars_and_support_are_outputs_on_request(tmp_path):
    net, path = ring(), tmp_path / "ring.fmu"
    export(net, path, fmi_version=3, with_error_bars=True, with_support=True)
    with instance_of(unpack(path)) as it:
        bars = [f"{name}_{end}" for end in ("std", "low", "high") for name in net.output_names]
        assert it.outputs == ["depth", "flow", "in_domain", "in_support", *bars]
        assert interfaces_with_derivatives(path) == 0
        assert it.get(["level"]) == 0.9
        for x, level, is_supported in ([0.9, 0], 0.9, True), ([0, 0], 0.5, False):
            it.set([*it.inputs, "level"], [*x, level])
            expected = np.hstack([net(x), 1, is_supported, net.std(x), *net.interval(x, level)])
            assert_allclose(it.get(it.outputs), expected, rtol=1e-11)
        with pytest.raises(Refused):
            it.set(["level"], [0.99999])
        with pytest.raises(Refused):
            it.along(["depth_std"], ["east"], [1])


def relabelled(labels):
    metadata, tensors = read(encoded_network().to_bytes())
    encoding = copy.deepcopy(ENCODING)
    encoding[1]["labels"] = labels
    return uat.Network.from_bytes(write(metadata | {"encoding": json.dumps(encoding)}, tensors))


@pytest.mark.parametrize("version", [2, 3])
def test_users_text_stays_text(version, tmp_path):
    net = relabelled([TEXTS[0], "missing", "never fitted", TEXTS[3]])
    net.input_names, net.notes = TEXTS[:5], "</pre><script>\n*/ #error ran"
    net.output_names = [TEXTS[0], "in_domain"]
    path = export(net, tmp_path / '9 "é"; $(x).fmu', fmi_version=version)
    with instance_of(unpack(path)) as it:
        controls = r"\x01\x1b[0m\t\x85\u2028\uffff"
        assert it.description.modelExchange.modelIdentifier == "model_9_x"
        assert it.inputs == [TEXTS[0], r"%{\n%}\nerror('ran')\r%{", TEXTS[2], controls, TEXTS[4]]
        assert it.outputs == [TEXTS[0] + "_2", "in_domain", "in_domain_2"]
        fluid, heading = it.variables[it.inputs[1]], it.variables[it.inputs[3]]
        items = [(item.name, int(item.value)) for item in fluid.declaredType.items]
        assert items == [(TEXTS[0], 1), ("missing", 2), (controls, 3), ("missing_2", 4)]
        assert (heading.min, heading.max) == (None, None)
        it.set([fluid.name], [3])
        assert it.get([fluid.name]) == 3
        for value in 0, 5:
            with pytest.raises(Refused):
                it.set([fluid.name], [value])
        read_back = it.fmu.deSerializeFMUstate if it.is_2 else it.fmu.deserializeFMUState
        it.fmu.freeFMUState(read_back(np.ones(6).tobytes()))
        with pytest.raises(Refused):  # 9 is no item
            read_back(np.full(6, 9.0).tobytes())
    page = zipfile.ZipFile(path).read("documentation/index.html").decode()
    assert "&lt;/pre&gt;&lt;script&gt;" in page
    assert "<a " not in page
