"""The files that exporters read from the package, and those that they write."""

import importlib.resources
import os
import shutil
import tempfile


def packaged_source(name: str) -> str:
    """The text of a file in sources/, which exports carry unchanged."""
    return (importlib.resources.files("uat._export") / "sources" / name).read_text("ascii")


def replace_file(path: str, content: bytes) -> None:
    """As uat_save does: whole or not at all, through any link, and keeping the permissions."""
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.path.isfile(target):
        raise OSError(f"cannot write {path!r}: it is not a regular file")
    try:
        with tempfile.TemporaryDirectory(prefix=".uat-", dir=os.path.dirname(target)) as folder:
            draft = os.path.join(folder, "draft")
            with open(draft, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if os.path.exists(target):
                shutil.copymode(target, draft)
            os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
