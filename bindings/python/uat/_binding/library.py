"""Loads libuat, checks its version, and makes its functions raise when they fail."""

import ctypes
import os
import sys
from collections.abc import Callable

from uat._binding.signatures import SIGNATURES, STATUS
from uat._binding.status import EXCEPTIONS

# The first version with every function in SIGNATURES. The ABI only grows, so later ones serve too.
_OLDEST_LIBRARY = (1, 0)

_FILE_NAME = {"win32": "uat.dll", "darwin": "libuat.dylib"}.get(sys.platform, "libuat.so")


def _path() -> str:
    if path := os.environ.get("UAT_LIBRARY"):
        return path
    # An editable install keeps the sources and the library in different folders.
    bundled = [os.path.join(folder, _FILE_NAME) for folder in sys.modules["uat"].__path__]
    return next(filter(os.path.exists, bundled), bundled[0])


def _open(path: str) -> tuple[ctypes.CDLL, str]:
    try:
        library = ctypes.CDLL(path)
        library.uat_version.restype = ctypes.c_char_p
        version = library.uat_version().decode()
        if tuple(map(int, version.split(".")[:2])) < _OLDEST_LIBRARY:
            oldest = ".".join(map(str, _OLDEST_LIBRARY))
            raise ImportError(f"{path} is libuat {version}; this package needs {oldest} or later")
        for name, (result, *arguments) in SIGNATURES.items():
            function = getattr(library, name)
            function.argtypes = arguments
            function.restype = ctypes.c_int32 if result is STATUS else result
            if result is STATUS:
                function.errcheck = check_status
    except (OSError, AttributeError) as error:
        raise ImportError(
            f"cannot load libuat: {error}. Install the package with pip, or set UAT_LIBRARY to "
            f"the path of a {_FILE_NAME} built from the same sources."
        ) from error
    return library, version


def check_status(status: int, _function: object, _arguments: object) -> int:
    if status < 0:
        message = lib.uat_last_error().decode(errors="replace")
        raise EXCEPTIONS.get(status, RuntimeError)(message)
    return status


lib, VERSION = _open(_path())


class ModelHandle(ctypes.c_void_p):
    """Owns a uat_model. Pass an empty one to the call that makes the model."""

    # The default argument outlives this module's globals at interpreter exit.
    def __del__(self, destroy: Callable[[object], None] = lib.uat_destroy) -> None:
        destroy(self)


def read_bytes(function: Callable[..., int], *arguments: object) -> bytes:
    """Calls a function whose last arguments are (buffer, capacity, length)."""
    length = ctypes.c_int64()
    function(*arguments, None, 0, length)
    buffer = ctypes.create_string_buffer(length.value + 1)
    function(*arguments, buffer, len(buffer), length)
    return bytes(memoryview(buffer)[: length.value])


def read_text(function: Callable[..., int], *arguments: object) -> str:
    return read_bytes(function, *arguments).decode()
