"""Finds each release's frozen programs. One that today's manual still has is run there only."""

import os
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


def each_release_with(path):
    """Runs a test once for each release whose folder has this path."""
    releases = [release for release in RELEASES if (release / path).exists()]
    assert releases, f"no release has {path}"
    return pytest.mark.parametrize("release", releases, ids=lambda folder: folder.name)


each_release = each_release_with("examples")


def skip_if_repeated(is_repeated):
    if is_repeated and not os.environ.get("UAT_ALL_RELEASED"):
        pytest.skip("today's manual has the same code")


def examples(release, *names):
    """The paths of a release's examples, unless all of them are still today's."""
    frozen = [release / "examples" / name for name in names]
    current = [DOCS / "examples" / name for name in names]
    skip_if_repeated(list(map(_content, frozen)) == list(map(_content, current)))
    return frozen


def _content(path):
    return path.read_bytes() if path.exists() else None
