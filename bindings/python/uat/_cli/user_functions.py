"""Loads the functions that FILE.py:FUNCTION names, and turns their failures into messages."""

import contextlib
import functools
import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from uat._cli.messages import DataError, UsageError
from uat._convert.arrays import Array


def file_and_name(text: str, default_file: str = "") -> tuple[str, str]:
    file, _, name = text.rpartition(":")
    if not ((file or default_file) and name.isidentifier()):
        raise UsageError(f"{text!r} is not of the form FILE.py:FUNCTION")
    return file or default_file, name


def load_all(wanted: dict[str, tuple[str, str]]) -> dict[str, Callable[[Array], Any]]:
    """Finds each (file, name). A file that holds two of them is run once."""
    modules: dict[Path, tuple[Path, ModuleType]] = {}
    functions = {}
    for role, (text, name) in wanted.items():
        file = Path(text)
        if file.resolve() not in modules:
            modules[file.resolve()] = file, _run_file(file, f"_uat_{role}")
        functions[role] = _find(*modules[file.resolve()], name)
    return functions


def _run_file(file: Path, module_name: str) -> ModuleType:
    """Runs the file as Python runs a script, but not as __main__."""
    if not file.is_file():
        raise DataError(f"{file}: No such file")
    loader = SourceFileLoader(module_name, str(file))
    spec = importlib.util.spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(file.resolve().parent))
    with _blaming(file, f"loading {file}"):
        loader.exec_module(module)
    return module


def _find(file: Path, module: ModuleType, name: str) -> Callable[[Array], Any]:
    function = getattr(module, name, None)
    if not callable(function):
        raise UsageError(f"{file} has no function {name!r}")

    @functools.wraps(function)
    def call(x: Array) -> Any:
        advice = ". If it takes one point at a time, add --no-vectorized" * (x.ndim == 2)
        with _blaming(file, f"given one array of shape {x.shape}, {name}", advice):
            return function(x)

    return call


@contextlib.contextmanager
def _blaming(file: Path, subject: str, advice: str = "") -> Iterator[None]:
    """Turns a failure of the user's code into a message with its line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        where = f" on line {lines[-1]}" if lines else ""
        advice *= isinstance(error, TypeError | ValueError | IndexError)
        raise DataError(
            f"{subject} raised {type(error).__name__}{where}: {error}{advice}"
        ) from None
