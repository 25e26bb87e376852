"""Runs exported FMUs in FMPy."""

import contextlib
import zipfile
from unittest import mock

import numpy as np
import pytest

from uat._export import fmu_binaries

fmpy = pytest.importorskip("fmpy")
validate_fmu = pytest.importorskip("fmpy.validation").validate_fmu

INTERFACES = ["ModelExchange", "CoSimulation"]


def export(net, path, **options):
    """Validates the FMU too. It has no binary for Windows, which would double the time."""
    with mock.patch.object(fmu_binaries, "_WINDOWS_COMPILER", "no such compiler"):
        assert len(net.to_fmu(path, **options)) == 1
    assert validate_fmu(str(path)) == []
    return path


def unpack(path):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder := path.with_suffix(""))
    return folder


def names_of(description, causality):
    return [it.name for it in description.modelVariables if it.causality == causality]


def assert_simulates(net, path, interface, start, end):
    """Ramps the inputs for a second. Gives the inputs that the outputs answer, and the results."""
    description = fmpy.read_model_description(path)
    inputs, outputs = names_of(description, "input"), names_of(description, "output")
    signals = np.array([(0, *start), (1, *end)], [(name, float) for name in ["time", *inputs]])
    result = fmpy.simulate_fmu(
        path, fmi_type=interface, input=signals, stop_time=1, output_interval=0.02
    )
    assert len(result) >= 51
    # FMPy reads a Co-Simulation's outputs after a step, for which it has held the inputs.
    times = result["time"] if interface == "ModelExchange" else np.r_[0, result["time"][:-1]]
    x = start + np.outer(times, np.subtract(end, start))
    y = np.transpose([result[name] for name in outputs[: net.output_count]])
    np.testing.assert_allclose(y, net(x), rtol=1e-10)  # FMPy rounds the ramp in its own way
    assert (result["in_domain"] == net.in_domain(x)).all()
    return x, result


class Instance:
    """An initialised instance, whose variables are known by name, for either version."""

    def __init__(self, fmu, description):
        self.fmu, self.description = fmu, description
        self.variables = {it.name: it for it in description.modelVariables}
        self.inputs, self.outputs = names_of(description, "input"), names_of(description, "output")
        self.is_2 = description.fmiVersion == "2.0"

    def references(self, names):
        return [self.variables[name].valueReference for name in names]

    def _call(self, verb, name):
        types = ("Real", "Integer") if self.is_2 else ("Float64", "Int64")
        return getattr(self.fmu, verb + types[self.variables[name].type == "Enumeration"])

    def set(self, names, values):
        for name, value in zip(names, values, strict=True):
            is_category = self.variables[name].type == "Enumeration"
            self._call("set", name)(self.references([name]), [int(value) if is_category else value])

    def get(self, names):
        return np.array([self._call("get", name)(self.references([name]))[0] for name in names])

    def along(self, outputs, inputs, seed):
        unknowns, knowns = self.references(outputs), self.references(inputs)
        return np.array(self.fmu.getDirectionalDerivative(unknowns, knowns, list(seed)))


@contextlib.contextmanager
def instance_of(folder, interface="ModelExchange"):
    description = fmpy.read_model_description(folder)
    fmu = fmpy.instantiate_fmu(folder, description, interface)
    try:
        fmu.enterInitializationMode()
        fmu.exitInitializationMode()
        yield Instance(fmu, description)
    finally:
        fmu.freeInstance()
