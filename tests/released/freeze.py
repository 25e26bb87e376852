"""Writes this release's folder: its examples, the code of its manual, and its pickles.

Run it with the release's own package and library. It replaces the folder of that version.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import uat

HERE = Path(__file__).parent
ROOT = HERE.parents[1]

BLOCK = re.compile(r"^```(\w+)\n.*?^```\n", re.MULTILINE | re.DOTALL)
# The blocks that the tests run. Only the command line's page has shell blocks that stand alone.
LANGUAGES = {"python", "c", "cpp", "fortran"}
SHELL_PAGE = "command-line.md"


def code_blocks(page: Path) -> list[str]:
    languages = LANGUAGES | {"sh"} if page.name == SHELL_PAGE else LANGUAGES
    blocks = BLOCK.finditer(page.read_text(encoding="utf-8"))
    return [block[0] for block in blocks if block[1] in languages]


def write_pages(folder: Path, release: str) -> None:
    folder.mkdir()
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        if blocks := code_blocks(page):
            title = f"# {page.name} of release {release}: its code\n"
            (folder / page.name).write_text("\n".join([title, *blocks]), encoding="utf-8")


def main() -> None:
    release = ".".join(uat.__version__.split(".")[:2])
    folder = HERE / release
    if folder.exists():
        shutil.rmtree(folder)
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "docs/examples", folder / "examples", ignore=caches)
    write_pages(folder / "pages", release)
    subprocess.run([sys.executable, HERE / "make_pickles.py", folder / "pickles"], check=True)


if __name__ == "__main__":
    main()
