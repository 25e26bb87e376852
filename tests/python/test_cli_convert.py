"""The flags of `uat convert` for C that is to be shipped."""

import re
from pathlib import Path

from commands import run  # noqa: F401


def test_it_writes_a_header_a_domain_check_and_no_double(run, net):  # noqa: F811
    net.save("m.safetensors")
    flags = "--with-header --with-domain-check --precision float_only"
    assert run(f"convert m.safetensors pump.c {flags}").out.split()[1::2] == ["pump.c", "pump.h"]
    assert "int pump_in_domain(const float* x);" in Path("pump.h").read_text()
    assert "double" not in re.sub(r"(?s)/\*.*?\*/", "", Path("pump.c").read_text())
    assert "float_only" in run("convert m.safetensors m.onnx --precision float_only", 2).err
    Path("taken.h").mkdir()
    assert "folder" in run("convert m.safetensors taken.c --with-header", 2).err
    assert not Path("taken.c").exists()
