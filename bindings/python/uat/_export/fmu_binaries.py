"""Compiles an FMU's sources with the compilers at hand: this machine's, and MinGW for Windows."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from uat._convert.text import printable
from uat._export.fmu_xml import Fmu

_NATIVE_COMPILERS = ("cc", "gcc", "clang")
_WINDOWS_COMPILER = "x86_64-w64-mingw32-gcc"
_FLAGS = ("-std=c99", "-O2", "-shared", "-DUAT_FMU_STANDALONE")
_LONGEST_COMPLAINT = 500


class _System(NamedTuple):
    pattern: str  # in a compiler's target, such as x86_64-linux-gnu
    names: dict[int, str]  # by the version of FMI
    suffix: str
    flags: tuple[str, ...]


_HIDDEN = ("-fPIC", "-fvisibility=hidden")
# The DLL must need nothing that Windows lacks, and with no time stamp it is the same every time.
_FOR_MINGW = ("-s", "-static", "-Wl,--no-insert-timestamp")
_SYSTEMS = (
    _System("linux", {2: "linux", 3: "linux"}, ".so", (*_HIDDEN, "-s")),
    _System("darwin", {2: "darwin", 3: "darwin"}, ".dylib", _HIDDEN),
    _System("mingw|windows-gnu", {2: "win", 3: "windows"}, ".dll", _FOR_MINGW),
)
# The pattern of a processor in a compiler's target, its name in FMI 3, and its bits.
_PROCESSORS = (
    ("x86_64|amd64", "x86_64", 64),
    ("aarch64|arm64", "aarch64", 64),
    ("i.86", "x86", 32),
)


class Binaries(NamedTuple):
    platforms: list[str]  # the folders in binaries/
    failures: list[str]


class _Failure(Exception):
    """A compiler gave no binary."""


def add_binaries(root: Path, fmu: Fmu) -> Binaries:
    """Fills binaries/ from sources/. A compiler that fails costs only its own binary."""
    binaries = Binaries([], [])
    for compiler in _compilers():
        try:
            system, platform = _platform(_run([*compiler, "-dumpmachine"], root), fmu.version)
            if platform in binaries.platforms:
                continue
            name = fmu.identifier + system.suffix
            arguments = [*_FLAGS, *system.flags, *fmu.compiled_files, "-lm", "-o", f"../{name}"]
            _run([*compiler, *arguments], root / "sources")
            (root / "binaries" / platform).mkdir(parents=True)
            (root / name).rename(root / "binaries" / platform / name)
            binaries.platforms.append(platform)
        except _Failure as failure:
            binaries.failures.append(printable(f"{shlex.join(compiler)} failed: {failure}"))
    return binaries


def _compilers() -> list[list[str]]:
    """CC may hold flags too, as it does for make."""
    chosen = os.environ.get("CC", "")
    try:
        native = [chosen] if shutil.which(chosen) else shlex.split(chosen)
    except ValueError as error:
        raise ValueError(f"CC is {chosen!r}, which is not a command: {error}") from None
    native = native or list(filter(shutil.which, _NATIVE_COMPILERS))[:1]
    cross = [_WINDOWS_COMPILER] if shutil.which(_WINDOWS_COMPILER) else []
    return [command for command in (native, cross) if command]


def _platform(target: str, version: int) -> tuple[_System, str]:
    """FMI 2 names a platform by its system and bits alone, and FMI 3 by processor and system."""
    for system in _SYSTEMS:
        for pattern, processor, bits in _PROCESSORS:
            if re.match(f"({pattern})-.*({system.pattern})", target):
                name = system.names[version]
                return system, f"{name}{bits}" if version == 2 else f"{processor}-{name}"
    raise _Failure(f"uat knows no FMI platform for its target {target.strip()!r}")


def _run(command: list[str], folder: Path) -> str:
    program = os.path.abspath(shutil.which(command[0]) or command[0])
    try:
        result = subprocess.run(
            [program, *command[1:]],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
    except OSError as error:
        raise _Failure(error.strerror) from None
    if result.returncode != 0:
        complaint = result.stderr.strip()[:_LONGEST_COMPLAINT]
        raise _Failure(complaint or f"its exit code was {result.returncode}")
    return result.stdout
