"""Writes a model as a Functional Mock-up Unit: a ZIP of its description, C sources and binaries."""

import hashlib
import io
import os
import re
import tempfile
import uuid
import warnings
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from uat._convert import scalars
from uat._convert.arrays import Array
from uat._export.files import replace_file
from uat._export.fmu_binaries import add_binaries
from uat._export.fmu_files import network_name, text_files
from uat._export.fmu_variables import Extras, find_start, list_variables
from uat._export.fmu_xml import Fmu
from uat._export.manual import Manual

# With its prefix and suffix, the network's name in C then has at most 63 characters.
_LONGEST_IDENTIFIER = 48
_WINDOWS_DEVICES = r"(?i)con|prn|aux|nul|com\d|lpt\d"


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
        write_c(network, network_name(identifier), **calls, **parts)

        has_regions = facts.get("pieces", {}).get("labels", [0]) != [0]
        flags = ["in_domain"] + ["region"] * has_regions + ["in_support"] * parts["with_support"]
        extras = Extras(flags, facts["error_bars"]["max_level"] if with_error_bars else 0)
        variables = list_variables(manual, extras, find_start(manual.inputs, in_domain))
        digest = hashlib.sha256(network.read_bytes() + ascii((version, variables)).encode())
        token = f"{{{uuid.UUID(bytes=digest.digest()[:16])}}}"
        fmu = Fmu(version, identifier, token, variables, has_derivatives=not with_error_bars)

        for name, content in text_files(fmu, manual, extras).items():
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


def _warnings(platforms: list[str], failures: list[str]) -> list[str]:
    if platforms:
        return [f"the FMU lacks a binary, as {failure}" for failure in failures]
    reason = "; ".join(failures) or "no C compiler was found"
    return [
        f"the FMU has its C sources but no binary, as {reason}. Install GCC or Clang, or name one "
        "in CC, unless the tool that imports the FMU compiles it"
    ]


def _archive(root: Path) -> bytes:
    """Its entries have no dates, so that the same model gives the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for file in sorted(filter(Path.is_file, root.rglob("*"))):
            entry = zipfile.ZipInfo(file.relative_to(root).as_posix())
            entry.external_attr = 0o100644 << 16  # a regular file that all may read
            archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)
    return content.getvalue()
