"""Exported C in float_only, run on an emulated Cortex-M4."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import uat
from c_compilers import WARNINGS, run
from exported_networks import assert_matches, rows_for, scaled_network
from model_files import write
from piece_models import sample_parts
from test_format_support import FILE, rows_like_the_files
from test_pieces_to_c import with_cuts_alone

BOARD = Path(__file__).parent / "cortex_m4"
COMPILER = ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard"]
COMPILER += ["-mfpu=fpv4-sp-d16", "-std=c99", "--specs=nano.specs", *WARNINGS]
LINKING = ["-nostartfiles", "-T", BOARD / "board.ld", "-Wl,--gc-sections", "-lm"]
EMULATOR = ["qemu-system-arm", "-machine", "netduinoplus2", "-nodefaults", "-display", "none"]
EMULATOR += ["-chardev", "stdio,id=out", "-semihosting-config", "enable=on,chardev=out"]
# Arm's names for arithmetic in double and conversions to it.
DOUBLE_HELPER = re.compile(r"__aeabi_(?:c?d\w+|\w+2d)\b")

pytestmark = pytest.mark.skipif(
    not (shutil.which(COMPILER[0]) and shutil.which(EMULATOR[0])),
    reason="needs gcc-arm-none-eabi, libnewlib-arm-none-eabi and qemu-system-arm",
)

PROGRAM = """
#include <math.h>
#include "net.h"
void run(void);
void print(float value);
static const float rows[][net_INPUTS] = {%s};
void run(void) {
  for (unsigned row = 0; row < sizeof rows / sizeof *rows; ++row) {
    const float* const x = rows[row];
    float y[net_OUTPUTS];
    net(x, y);
    for (int j = 0; j < net_OUTPUTS; ++j) print(y[j]);
    print((float)net_in_domain(x));
    %s
  }
}
"""


def firmware(net, x, folder, optimisation="-Os", more="", precision="float_only", **options):
    """A program that prints each row's outputs, whether it is in the domain, and then `more`."""
    net.to_c(
        folder / "net.c", precision=precision, with_header=True, with_domain_check=True, **options
    )
    literals = np.where(np.isnan(x), "NAN", np.char.mod("%.9ef", x))
    rows = ", ".join("{" + ", ".join(row) + "}" for row in literals)
    (folder / "main.c").write_text(PROGRAM % (rows, more))
    sources = folder / "main.c", folder / "net.c", BOARD / "board.c"
    run(*COMPILER, optimisation, *sources, *LINKING, "-o", folder / "net.elf")
    return folder / "net.elf"


def printed(program, rows):
    command = [*EMULATOR, "-kernel", program]
    result = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True, timeout=60
    )
    return np.uint32([int(line, 16) for line in result.stdout.split()]).view("f4").reshape(rows, -1)


def double_helpers(program):
    return DOUBLE_HELPER.findall(run("arm-none-eabi-nm", program))


def flash_bytes(program):
    code, data = run("arm-none-eabi-size", program).splitlines()[1].split()[:2]
    return int(code) + int(data)


@pytest.mark.parametrize("optimisation", ["-Os", "-O2"])
def test_a_small_model_matches_the_library_in_8_kb_with_no_double(optimisation, rng, tmp_path):
    net = uat.Network([3, 16, 16, 1], "tanh", output_bias=True)
    net.parameters = rng.normal(0, 0.4, net.parameters.size)
    net.input_scaling, net.output_scaling = ([300, 1e5, 0], [20, 3e3, 0.1]), (1.2, 0.3)
    net.domain = [270, 9.5e4, -0.2], [330, 1.05e5, 0.2]
    x = np.float32(rng.normal([300, 1e5, 0], [20, 3e3, 0.1], (32, 3)))
    program = firmware(net, x, tmp_path, optimisation)
    y, inside = printed(program, len(x)).T
    assert_allclose(y, net(x)[:, 0], rtol=0, atol=1e-6)
    assert list(inside) == list(net.in_domain(x))
    assert set(inside) == {0, 1}
    print(f"{flash_bytes(program):,} bytes of flash; error {abs(y - net(x)[:, 0]).max():.1e}")
    assert flash_bytes(program) < 8000  # with the rows and the start-up code
    assert not double_helpers(program)


def test_float_has_the_helpers_that_float_only_avoids(tmp_path):
    net = scaled_network([2, 3, 1])
    assert double_helpers(firmware(net, rows_for(net), tmp_path, precision="float"))


def test_pieces_and_their_jacobian_need_no_double(rng, tmp_path):
    net = uat.Network.from_bytes(write(*with_cuts_alone(*sample_parts(activation="gelu"))))
    x = np.float32(rng.uniform(0.4, 2.1, (30, 3)))
    more = (
        "float slopes[6]; net_jacobian(x, y, slopes); for (int j = 0; j < 6; ++j) print(slopes[j]);"
    )
    program = firmware(net, x, tmp_path, more=more, with_jacobian=True)
    expected = np.column_stack([net(x), net.in_domain(x), net.jacobian(x).reshape(len(x), -1)])
    assert_allclose(printed(program, len(x)), expected, 1e-5, 1e-5)
    assert not double_helpers(program)


def test_an_encoding_with_error_bars_and_support_needs_no_double(rng, tmp_path):
    net, x = uat.load(FILE)._by_index(), np.float32(rows_like_the_files(rng, 30))
    x[::2] = rng.permuted(x[::2], axis=0)
    more = """float high[2];
        net_interval(x, 0.9f, y, high); print(high[0]); print(high[1]);
        net_std(x, y); print(y[0]); print(y[1]);
        print((float)net_in_support(x));"""
    program = firmware(net, x, tmp_path, more=more, with_error_bars=True, with_support=True)
    parts = net(x), net.in_domain(x), net.interval(x, 0.9)[1], net.std(x), net.in_support(x)
    assert_matches(printed(program, len(x)), np.column_stack(parts), np.float32)
    assert not double_helpers(program)
