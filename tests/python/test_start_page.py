"""Follows docs/start.md as a new user would: saves its programs, and types its commands."""

import csv
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from commands import shell


@pytest.fixture
def follow(root, tmp_path):
    """Runs one section's commands, and gives what they printed and the section's blocks."""

    def follow(heading, preamble=""):
        page = (root / "docs/start.md").read_text(encoding="utf-8")
        section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
        blocks = re.findall(r"(?ms)^```(\w+)\n(.*?)^```", section)
        for _, code in blocks:
            if name := re.match(r"[#!] (\w+\.\w+)\n", code):
                (tmp_path / name[1]).write_text(code)
        commands = "".join(code for language, code in blocks if language == "sh")
        path = f'PATH="{Path(sys.executable).parent}:$PATH"'
        result = shell(f"set -eo pipefail\n{path}\n{preamble}\n{commands}", tmp_path)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout, dict(blocks)

    return follow


def test_a_function_with_a_phase_change_reaches_fortran(follow):
    build = Path(os.environ.get("UAT_LIBRARY", "")).absolute().parent
    if not (shutil.which("gfortran") and (build / "cmake_install.cmake").exists()):
        pytest.skip("needs gfortran, and a build folder to install from")
    install = f'PREFIX=$PWD/prefix; cmake --install "{build}" --prefix "$PREFIX"'
    printed, blocks = follow("Take a function with a phase change to Fortran", install)
    assert printed.endswith(blocks["text"])


def test_a_table_with_categories_reaches_an_fmu(follow, tmp_path):
    pytest.importorskip("fmpy")
    printed, _ = follow("Take a table with categories to an FMU")
    head, low, high = map(float, re.search(r"(?m)^oil,2000,5,(.*)", printed)[1].split(","))
    assert low < 30 < high < low + 1
    with open(tmp_path / "simulated.csv", newline="") as file:
        row = next(csv.DictReader(file))
    assert float(row["head"]) == pytest.approx(head, rel=1e-9)
    assert float(row["head_high"]) == pytest.approx(high, rel=1e-9)
