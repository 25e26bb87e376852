"""An FMU's modelDescription.xml, for FMI 2 or 3, and the buildDescription.xml of FMI 3."""

import math
import xml.etree.ElementTree as ElementTree
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from uat._binding.library import VERSION
from uat._export.fmu_variables import Variable

_INTERFACES = ("ModelExchange", "CoSimulation")


class Fmu(NamedTuple):
    version: int
    identifier: str
    token: str  # ties the binaries to this description
    variables: list[Variable]
    has_derivatives: bool  # of every output

    @property
    def compiled_files(self) -> list[str]:
        return [f"{self.identifier}.c", f"{self.identifier}_network.c"]


def model_description(fmu: Fmu) -> bytes:
    token = {"guid" if fmu.version == 2 else "instantiationToken": fmu.token}
    root = Element(
        "fmiModelDescription",
        {"fmiVersion": f"{fmu.version}.0", "modelName": fmu.identifier, **token},
        description="A neural network with no state; documentation/index.html gives its errors",
        generationTool=f"uat {VERSION}",
        variableNamingConvention="flat",
    )
    for interface in _INTERFACES:
        (_add_interface_2 if fmu.version == 2 else _add_interface_3)(root, interface, fmu)
    _add_enumerations(root, fmu)
    SubElement(SubElement(root, "LogCategories"), "Category", name="logStatusError")
    variables = SubElement(root, "ModelVariables")
    for reference, variable in enumerate(fmu.variables):
        _add_variable(variables, reference, variable, fmu.version)
    _add_structure(SubElement(root, "ModelStructure"), fmu)
    if fmu.version == 2:
        root.set("numberOfEventIndicators", "0")
    return _serialize(root)


def build_description(fmu: Fmu) -> bytes:
    root = Element("fmiBuildDescription", fmiVersion="3.0")
    configuration = SubElement(root, "BuildConfiguration", modelIdentifier=fmu.identifier)
    files = SubElement(configuration, "SourceFileSet", language="C99")
    for name in fmu.compiled_files:
        SubElement(files, "SourceFile", name=name)
    return _serialize(root)


def _add_interface_2(root: Element, interface: str, fmu: Fmu) -> None:
    abilities = ["canNotUseMemoryManagementFunctions", "canGetAndSetFMUstate"]
    abilities += ["canSerializeFMUstate", *["providesDirectionalDerivative"] * fmu.has_derivatives]
    if interface == "ModelExchange":
        abilities.append("completedIntegratorStepNotNeeded")
    files = SubElement(_add_interface(root, interface, fmu, abilities), "SourceFiles")
    for name in fmu.compiled_files:
        SubElement(files, "File", name=name)


def _add_interface_3(root: Element, interface: str, fmu: Fmu) -> None:
    abilities = ["canGetAndSetFMUState", "canSerializeFMUState"]
    if fmu.has_derivatives:
        abilities += ["providesDirectionalDerivatives", "providesAdjointDerivatives"]
    if interface == "CoSimulation":
        abilities.append("hasEventMode")
    _add_interface(root, interface, fmu, abilities)


def _add_interface(root: Element, interface: str, fmu: Fmu, abilities: list[str]) -> Element:
    if interface == "CoSimulation":
        abilities = [*abilities, "canHandleVariableCommunicationStepSize"]
    attributes = {"modelIdentifier": fmu.identifier} | dict.fromkeys(abilities, "true")
    return SubElement(root, interface, attributes)


def _type_name(reference: int) -> str:
    return f"uat_labels_of_input_{reference}"


def _add_enumerations(root: Element, fmu: Fmu) -> None:
    categories = {at: variable for at, variable in enumerate(fmu.variables) if variable.items}
    if not categories:
        return
    types = SubElement(root, "TypeDefinitions")
    for reference, variable in categories.items():
        tag = "SimpleType" if fmu.version == 2 else "EnumerationType"
        enumeration = SubElement(types, tag, name=_type_name(reference))
        if fmu.version == 2:
            enumeration = SubElement(enumeration, "Enumeration")
        for value, name in enumerate(variable.items, 1):
            SubElement(enumeration, "Item", name=name, value=str(value))


def _add_variable(parent: Element, reference: int, variable: Variable, version: int) -> None:
    variability = "discrete" if variable.items else "continuous"
    general = {
        "name": variable.name,
        "valueReference": str(reference),
        "causality": variable.causality,
        "variability": "tunable" if variable.causality == "parameter" else variability,
    }
    if variable.description:
        general["description"] = variable.description
    numbers = {"start": variable.start, "min": variable.lower, "max": variable.upper}
    typed = {key: repr(it) for key, it in numbers.items() if it is not None and math.isfinite(it)}
    tag = "Real" if version == 2 else "Float64"
    if variable.items:
        tag, typed["declaredType"] = "Enumeration", _type_name(reference)
    if version == 2:
        SubElement(SubElement(parent, "ScalarVariable", general), tag, typed)
    else:
        SubElement(parent, tag, general | typed)


def _add_structure(structure: Element, fmu: Fmu) -> None:
    """An unknown that lists no dependencies depends on every input."""
    outputs = [at for at, variable in enumerate(fmu.variables) if variable.causality == "output"]
    for kind in ("Output", "InitialUnknown"):
        if fmu.version == 2:
            unknowns = SubElement(structure, f"{kind}s")
            unknowns.extend([Element("Unknown", index=str(at + 1)) for at in outputs])
        else:
            structure.extend([Element(kind, valueReference=str(at)) for at in outputs])


def _serialize(root: Element) -> bytes:
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
