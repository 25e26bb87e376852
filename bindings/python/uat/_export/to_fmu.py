"""Writes a model as a Functional Mock-up Unit: a ZIP of its description, C sources and binaries.

The network is the library's exported C. The FMI functions are the headers in sources/, and the file
that joins the two is written here.
"""

import hashlib
import html
import io
import os
import re
import tempfile
import uuid
import warnings
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from uat._binding.library import VERSION
from uat._convert import scalars
from uat._convert.arrays import Array
from uat._export.files import packaged_source, replace_file
from uat._export.fmu_binaries import add_binaries
from uat._export.fmu_variables import Extras, find_start, list_variables
from uat._export.fmu_xml import Fmu, build_description, model_description
from uat._export.manual import Manual, closing_lines, one_line

# With its prefix and suffix, the network's name in C then has at most 63 characters.
_LONGEST_IDENTIFIER = 48
_WINDOWS_DEVICES = r"(?i)con|prn|aux|nul|com\d|lpt\d"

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
static const double kMostLevel = {most_level!r};
static const double kStart[kFirstOutput] = {{{start}}};

/* For each input that is a category: its labels, and its levels, which include any gap. */
static const int kLabels[kInputs] = {{{labels}}};
static const int kLevels[kInputs] = {{{levels}}};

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


def save_fmu(
    manual: Manual,
    facts: Mapping[str, Any],
    write_c: Callable[..., None],
    in_domain: Callable[[Array], Array],
    destination: scalars.Path,
    *,
    fmi_version: int,
    with_error_bars: bool,
    with_support: bool,
) -> tuple[str, ...]:
    """`facts` are those of uat_describe, and `write_c` is the model's `to_c`."""
    path = os.fsdecode(scalars.as_path(destination))
    version = scalars.as_integer("fmi_version", fmi_version)
    if version not in (2, 3):
        raise ValueError(f"fmi_version must be 2 or 3, not {version}")
    parts = {"with_error_bars": with_error_bars, "with_support": with_support}
    parts = {name: bool(scalars.as_flag(name, flag)) for name, flag in parts.items()}
    identifier = _identifier(path)
    with tempfile.TemporaryDirectory(prefix="uat-") as folder:
        root = Path(folder)
        (root / "sources").mkdir()
        network = root / "sources" / f"{identifier}_network.c"
        calls = {"with_header": True, "with_domain_check": True, "with_jacobian": True}
        write_c(network, _network_name(identifier), **calls, **parts)

        has_regions = facts.get("pieces", {}).get("labels", [0]) != [0]
        flags = ["in_domain"] + ["region"] * has_regions + ["in_support"] * parts["with_support"]
        extras = Extras(flags, facts["error_bars"]["max_level"] if with_error_bars else 0)
        variables = list_variables(manual, extras, find_start(manual.inputs, in_domain))
        digest = hashlib.sha256(network.read_bytes() + ascii((version, variables)).encode())
        token = f"{{{uuid.UUID(bytes=digest.digest()[:16])}}}"
        fmu = Fmu(version, identifier, token, variables, has_derivatives=not with_error_bars)

        for name, content in _files(fmu, manual, extras).items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_bytes(content)
        platforms, failures = add_binaries(root, fmu)
        # Before the file is replaced, as a caller may have made warnings into errors.
        for sentence in _warnings(platforms, failures):
            warnings.warn(sentence, stacklevel=3)
        replace_file(path, _archive(root))
    return tuple(platforms)


def _identifier(path: str) -> str:
    """The file's name, made into the name of a C prefix and of a library on any system."""
    words = re.findall("[A-Za-z0-9]+", os.path.splitext(os.path.basename(path))[0])
    name = "_".join(words)
    if not name[:1].isalpha() or re.fullmatch(_WINDOWS_DEVICES, name):
        name = "_".join(["model", *words])
    return name[:_LONGEST_IDENTIFIER].rstrip("_")


def _network_name(identifier: str) -> str:
    return f"fmu_{identifier}_network"


def _warnings(platforms: list[str], failures: list[str]) -> list[str]:
    if platforms:
        return [f"the FMU lacks a binary, as {failure}" for failure in failures]
    reason = "; ".join(failures) or "no C compiler was found"
    return [
        f"the FMU has its C sources but no binary, as {reason}. Install GCC or Clang, or name one "
        "in CC, unless the tool that imports the FMU compiles it"
    ]


def _files(fmu: Fmu, manual: Manual, extras: Extras) -> dict[str, bytes]:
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
    network, outputs = _network_name(fmu.identifier), len(manual.outputs)
    settable = [variable for variable in fmu.variables if variable.causality != "output"]
    first_flag = len(settable) + outputs
    statements = [f"{network}(x, values + kFirstOutput);"]
    for place, flag in enumerate(extras.flags, first_flag):
        statements.append(f"values[{place}] = {network}_{flag}(x);")
    if extras.most_level:
        statements += [
            "double* const bars = values + kFirstErrorBar;",
            "const double level = values[kFirstOutput - 1];",
            f"{network}_std(x, bars);",
            f"{network}_interval(x, level, bars + kOutputs, bars + 2 * kOutputs);",
        ]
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
        most_level=extras.most_level,
        start=_initializer(variable.start or 0 for variable in settable),
        labels=_initializer(len(column.labels) for column in manual.inputs),
        levels=_initializer(
            len(it.labels) + it.missing if it.labels else 0 for it in manual.inputs
        ),
        statements="\n  ".join(statements),
    )


def _initializer(values: Iterable[float]) -> str:
    return ",".join(f"\n    {value!r}" for value in values)


def _documentation(fmu: Fmu, manual: Manual) -> str:
    lines = [f"{fmu.identifier}: a neural network, exported by uat {VERSION}.", "", "Variables"]
    for variable in fmu.variables[1:]:
        lines.append(f"  {variable.name} ({variable.causality}) {variable.description}".rstrip())
        lines += [f"    {value}: {name}" for name, value in variable.items]
    windows = "win64" if fmu.version == 2 else "x86_64-windows"
    files = " ".join(fmu.compiled_files)
    building = _HOW_TO_BUILD.format(identifier=fmu.identifier, windows=windows, files=files)
    lines += ["", *closing_lines(manual), "", *building.split("\n")]
    text = "\n".join(html.escape(one_line(line)) for line in lines)
    head = f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{fmu.identifier}</title>'
    return f"{head}\n<pre>\n{text}\n</pre>\n"


def _archive(root: Path) -> bytes:
    """Its entries have no dates, so that the same model gives the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for file in sorted(filter(Path.is_file, root.rglob("*"))):
            entry = zipfile.ZipInfo(file.relative_to(root).as_posix())
            entry.external_attr = 0o100644 << 16  # a regular file that all may read
            archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)
    return content.getvalue()
