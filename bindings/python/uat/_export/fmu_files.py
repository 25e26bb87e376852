"""The text files of an FMU, apart from the network's exported C.

The FMI functions are the headers in sources/. The file that joins them to the network is made here.
"""

import html
from collections.abc import Iterable

from uat._binding.library import VERSION
from uat._export.files import packaged_source
from uat._export.fmu_variables import Extras
from uat._export.fmu_xml import Fmu, build_description, model_description
from uat._export.manual import Manual, closing_lines, one_line

_MAIN_FILE = """\
/* {identifier}: an FMU of FMI {version}, exported by uat {uat_version}.
 * Compile it with {identifier}_network.c. documentation/index.html says how. */
#include "{identifier}_network.h"

/* The standard prefixes the functions, but not in a shared library, as when CMake builds one. */
#if !defined(FMI{version}_FUNCTION_PREFIX) && !defined({identifier}_EXPORTS)
#define FMI{version}_FUNCTION_PREFIX {identifier}_
#endif

enum {{
  kInputs = {inputs},
  kOutputs = {outputs},
  kFirstOutput = {first_output},
  kFirstErrorBar = {first_error_bar},
  kVariables = {variables}
}};

static const char kToken[] = "{token}";
static const double kMaxLevel = {max_level!r};
static const double kStart[kFirstOutput] = {{{start}}};

/* For each input: the number of its enumeration's items, or 0 if it is a number. */
static const int kItems[kInputs] = {{{items}}};
/* Items count from 1. For each, input after input: its label's index, or -1 for a gap. */
static const int kLabelOfItem[] = {{{labels}}};

static void Compute(const double* x, double* values) {{
  {statements}
}}

static void ComputeJacobian(const double* x, double* y, double* jacobian) {{
  {network}_jacobian(x, y, jacobian);
}}

#include "uat_fmi{version}.h"
"""
_HOW_TO_BUILD = """\
Building a binary
  Tools that accept source code compile this FMU themselves. To do it by hand, run this in sources/
  with any C99 compiler, and add the result to the FMU in binaries/PLATFORM/. For 64-bit Windows,
  PLATFORM is {windows} and the result is called {identifier}.dll.
    cc -O2 -shared -fPIC -DUAT_FMU_STANDALONE {files} -lm -o {identifier}.so"""


def network_name(identifier: str) -> str:
    return f"fmu_{identifier}_network"


def text_files(fmu: Fmu, manual: Manual, extras: Extras) -> dict[str, bytes]:
    """By their paths in the archive."""
    files = {
        "modelDescription.xml": model_description(fmu),
        "documentation/index.html": _documentation(fmu, manual).encode(),
        f"sources/{fmu.identifier}.c": _main_file(fmu, manual, extras).encode(),
    }
    for header in ("uat_instance.h", f"uat_fmi{fmu.version}.h"):
        files[f"sources/{header}"] = packaged_source(header).encode()
    if fmu.version == 3:
        files["sources/buildDescription.xml"] = build_description(fmu)
    return files


def _main_file(fmu: Fmu, manual: Manual, extras: Extras) -> str:
    """It holds no text of the user's but the identifier. uat_instance.h says what it defines."""
    network, outputs = network_name(fmu.identifier), len(manual.outputs)
    settable = [variable for variable in fmu.variables if variable.causality != "output"]
    first_flag = len(settable) + outputs
    statements = [f"{network}(x, values + kFirstOutput);"]
    for place, flag in enumerate(extras.flags, first_flag):
        statements.append(f"values[{place}] = {network}_{flag}(x);")
    if extras.max_level:
        statements += [
            "double* const bars = values + kFirstErrorBar;",
            "const double level = values[kFirstOutput - 1];",
            f"{network}_std(x, bars);",
            f"{network}_interval(x, level, bars + kOutputs, bars + 2 * kOutputs);",
        ]
    labels = [0]  # there is no item 0
    for entry in (column.encoding for column in manual.inputs if column.encoding.labels):
        labels += entry.fitted + [-1] * entry.missing
    return _MAIN_FILE.format(
        identifier=fmu.identifier,
        version=fmu.version,
        uat_version=VERSION,
        network=network,
        token=fmu.token,
        inputs=len(manual.inputs),
        outputs=outputs,
        first_output=len(settable),
        first_error_bar=first_flag + len(extras.flags),
        variables=len(fmu.variables),
        max_level=extras.max_level,
        start=_initializer(variable.start or 0 for variable in settable),
        items=_initializer(len(it.items) for it in settable if it.causality == "input"),
        labels=_initializer(labels),
        statements="\n  ".join(statements),
    )


def _initializer(values: Iterable[float]) -> str:
    return ",".join(f"\n    {value!r}" for value in values)


def _documentation(fmu: Fmu, manual: Manual) -> str:
    lines = [f"{fmu.identifier}: a neural network, exported by uat {VERSION}.", "", "Variables"]
    for variable in fmu.variables[1:]:
        lines.append(f"  {variable.name} ({variable.causality}) {variable.description}".rstrip())
        lines += [f"    {value}: {name}" for value, name in enumerate(variable.items, 1)]
    windows = "win64" if fmu.version == 2 else "x86_64-windows"
    files = " ".join(fmu.compiled_files)
    building = _HOW_TO_BUILD.format(identifier=fmu.identifier, windows=windows, files=files)
    lines += ["", *closing_lines(manual), "", *building.split("\n")]
    text = "\n".join(html.escape(one_line(line)) for line in lines)
    head = f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{fmu.identifier}</title>'
    return f"{head}\n<pre>\n{text}\n</pre>\n"
