"""Where a result goes: checked before the work, and written so that nothing is lost."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from uat import Network
from uat._cli.messages import INTERRUPTED, UsageError, say

_OTHER_SUFFIXES = (".onnx", ".c", ".fmu", ".m", ".csv", ".xlsx", ".py", ".png")


def check_destination(path: str, *sources: str | None) -> None:
    folder = Path(path).parent
    if Path(path).is_dir() or path.endswith("/"):
        raise UsageError(f"cannot write {path}: it is a folder")
    if not folder.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {folder}")
    if not (_is_stream(path) or os.access(folder, os.W_OK)):
        raise UsageError(f"cannot write {path}: no permission to write in {folder}")
    for source in filter(None, sources):
        if os.path.exists(path) and os.path.exists(source) and os.path.samefile(path, source):
            raise UsageError(f"writing {path} would overwrite the input")


def check_model_destination(path: str, source: str) -> None:
    check_destination(path, source)
    if (suffix := Path(path).suffix.lower()) in _OTHER_SUFFIXES:
        raise UsageError(
            f"a model is a .safetensors file, not {suffix}; `uat convert` makes others"
        )


@contextlib.contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when it is whole."""
    if _is_stream(path):
        with open(path, "ab") as stream:
            yield stream
        return
    target = Path(path).resolve()
    draft = target.with_name(f".uat-{secrets.token_hex(8)}.tmp")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: str) -> bool:
    """A pipe, a device, or a file that the shell has opened: none of them can be replaced."""
    is_opened = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/"))
    return is_opened or (os.path.exists(path) and not os.path.isfile(path))


def save_unfinished(net: Network, path: str) -> str:
    """Saves a model that may be worse than the one it replaces, and says where both are."""
    kept = ""
    if os.path.isfile(path):
        names = (f"{path}.{number}.bak" for number in range(1, 1 << 30))
        backup = next(name for name in names if not os.path.exists(name))
        shutil.copy2(path, backup)
        kept = f", and kept the earlier one as {backup}"
    net.save(path)
    return f"saved the best model so far to {path}{kept}"


def save_interrupted(net: Network | None, path: str | None) -> int:
    say(f"interrupted; {save_unfinished(net, path) if net and path else 'nothing was saved'}")
    return INTERRUPTED
