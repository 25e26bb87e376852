"""Draws docs/images anew, by running the examples that save them.

python docs/write_images.py [PAGE ...]
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

DOCS = Path(__file__).resolve().parent
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
SAVED = re.compile(r'savefig\("(.+?)"')


def keep(picture: Path) -> None:
    """A palette of 256 colours looks the same, in a third of the size."""
    Image.open(picture).convert("RGB").quantize().save(
        DOCS / "images" / picture.name, optimize=True
    )
    print(picture.name)


def draw(page: Path) -> None:
    """Runs the page's Python up to its last picture, in an empty folder."""
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    while blocks and not SAVED.search(blocks[-1]):
        blocks.pop()
    program = "".join(blocks)
    if not program:
        return
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-c", program], cwd=folder, check=True)
        for name in SAVED.findall(program):
            keep(Path(folder, name))


if __name__ == "__main__":
    for page in map(Path, sys.argv[1:] or sorted(DOCS.glob("*.md"))):
        draw(page)
