"""Checks each page's links, and runs its Python blocks as one program in an empty folder."""

import re
from pathlib import Path

import pytest
from released import RELEASES, skip_if_repeated

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def program(page):
    """The page with all but its Python blanked, so that a traceback gives the page's lines."""
    text, code = page.read_text(encoding="utf-8"), ""
    for block in BLOCK.finditer(text):
        code += "\n" * (text.count("\n", 0, block.start(1)) - code.count("\n")) + block[1]
    return code


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def links(page):
    """The file and the anchor, which may be empty, of each relative link and picture."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_somewhere():
    broken = [
        f"{page.name} -> {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken, "\n".join(broken)


def test_links_lead_from_the_readme_to_every_page_and_picture():
    reached, waiting = set(), {ROOT / "README.md"}
    while waiting:
        reached.add(page := waiting.pop())
        if page in PAGES:
            waiting |= {target for target, _ in links(page)} - reached
    assert reached >= {*PAGES, *ROOT.glob("docs/images/*")}


def test_the_paths_in_the_architecture_exist():
    paths = re.findall(r"`(\w+/[\w/.]*)`", prose(ROOT / "docs/architecture.md"))
    assert paths
    assert not [it for it in paths if not ((ROOT / it).exists() or (ROOT / "src" / it).exists())]


def test_every_picture_is_saved_by_an_example():
    """docs/write_images.py draws them by running those examples."""
    saved = re.findall(r'savefig\("(.+?)"', "".join(map(program, PAGES)))
    assert sorted(saved) == sorted(path.name for path in ROOT.glob("docs/images/*"))


@pytest.mark.parametrize("page", list(filter(program, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, run_python, tmp_path):
    script = tmp_path / f"{page.stem}_page.py"
    script.write_text(program(page), encoding="utf-8")
    run_python(script, cwd=tmp_path)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "page",
    [page for release in RELEASES for page in sorted(release.glob("pages/*.md")) if blocks(page)],
    ids=lambda page: f"{page.parents[1].name}-{page.name}",
)
def test_the_released_examples_run(page, run_python, tmp_path):
    skip_if_repeated(blocks(page) in map(blocks, PAGES))
    test_the_examples_run(page, run_python, tmp_path)
