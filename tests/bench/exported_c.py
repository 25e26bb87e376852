"""Times one row of exported C beside the library, and beside an earlier build's export."""

import argparse
import ctypes
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from accuracy.builds import environment
from markdown_table import print_header, print_row

import uat
from uat._binding.library import lib

# The shapes of one_row.cc, then others.
CASES = {
    "one-row": ["2-16-1:sigmoid", "8-64-1:sigmoid", "8-64-64-1:sigmoid"],
    "shapes": [
        *("3-16-16-1:tanh", "3-20-20-1:tanh", "5-37-37-3:tanh", "1-7-1:tanh", "100-17-1:tanh"),
        *("4-32-210:tanh", "16-128-128-8:tanh"),
    ],
    "activations": [
        f"4-32-32-2:{name}"
        for name in ("relu", "leaky_relu", "elu", "softplus", "silu", "gelu", "sin")
    ],
}
NATIVE, PLAIN = "-O3 -march=native", "-O2"
ROWS = 64
# Short samples, so that the best of many has had the core to itself.
SAMPLE_NANOSECONDS = 2e5
EXPORT = """
import sys, uat
model, path, precision, jacobian = sys.argv[1:]
uat.load(model).to_c(path, "net", precision=precision, with_jacobian=jacobian == "True")
"""


class Rows(ctypes.Structure):
    _fields_ = [
        *((name, ctypes.c_int64) for name in ("count", "x_bytes", "y_bytes")),
        *((name, ctypes.c_void_p) for name in ("x", "y", "jacobian")),
    ]


def compiled(compiler, flags, source):
    library = source.with_name(f"{source.stem}{flags.split()[0]}.so")
    command = [*compiler.split(), *flags.split(), "-shared", "-fPIC", source, "-o", library, "-lm"]
    subprocess.run(command, check=True)
    return ctypes.CDLL(str(library))


def load_timer(folder):
    source = folder / "timer.c"
    source.write_text(Path(__file__).with_name("exported_c_timer.c").read_text())
    timer = compiled("cc", PLAIN, source).nanoseconds
    timer.argtypes = [ctypes.c_void_p, ctypes.c_void_p, Rows, ctypes.c_int64]
    timer.restype = ctypes.c_double
    return timer


def network(case, scaled):
    if case.endswith(".safetensors"):
        return uat.load(case)
    shape, _, activation = case.partition(":")
    widths = [int(width) for width in shape.split("-")]
    net = uat.Network(widths, activation or "sigmoid", output_bias=True)
    rng = np.random.default_rng(0)
    net.parameters = net.parameters + rng.uniform(-0.05, 0.05, net.parameters.size)
    net.domain = [-1] * widths[0], [1] * widths[0]
    if scaled:
        net.input_scaling = rng.normal(size=widths[0]), rng.uniform(1, 2, widths[0])
        net.output_scaling = rng.normal(size=widths[-1]), rng.uniform(1, 2, widths[-1])
    return net


def contenders(net, settings, folder):
    """Pairs of a function and its model: the library, the export twice, and any earlier one."""
    name = "net_jacobian" if settings.jacobian else "net"
    call = "uat_jacobian" if settings.jacobian else "uat_apply"
    call += "" if settings.precision == "double" else "_f32"
    source = folder / "new.c"
    net.to_c(source, "net", precision=settings.precision, with_jacobian=settings.jacobian)
    functions = [compiled(settings.compiler, flags, source)[name] for flags in (NATIVE, PLAIN)]
    if settings.earlier:
        model, source = folder / "net.safetensors", folder / "old.c"
        net.save(model)
        arguments = [
            model,
            source,
            settings.precision.removesuffix("_only"),
            str(settings.jacobian),
        ]
        command = [sys.executable, "-c", EXPORT, *arguments]
        subprocess.run(command, env=environment(settings.earlier), check=True)
        functions.append(compiled(settings.compiler, PLAIN, source)[name])
    return [(getattr(lib, call), net._model), *((function, None) for function in functions)]


def best_times(net, settings, timer, folder):
    dtype = np.float64 if settings.precision == "double" else np.float32
    lower, upper = net.domain
    x = np.random.default_rng(1).uniform(lower, upper, (ROWS, len(lower))).astype(dtype)
    y, jacobian = net(x), net.jacobian(x[-1])
    expected = y.copy(), jacobian.copy()
    slopes = jacobian.ctypes.data if settings.jacobian else None
    rows = Rows(ROWS, x.strides[0], y.strides[0], x.ctypes.data, y.ctypes.data, slopes)
    samples = []
    for function, model in contenders(net, settings, folder):
        y[:] = np.nan
        if settings.jacobian:
            jacobian[:] = np.nan
        timer(function, model, rows, ROWS)
        for actual, wanted in zip((y, jacobian), expected, strict=True):
            tolerance = np.finfo(dtype).eps ** 0.5 * np.nanmax(abs(wanted))
            np.testing.assert_allclose(actual, wanted, rtol=0, atol=tolerance)
        first = min(timer(function, model, rows, ROWS) for _ in range(3))
        samples.append((function, model, rows, max(ROWS, int(SAMPLE_NANOSECONDS / first))))
    # The contenders take turns, so that a noisy spell falls on all alike.
    return np.min([[timer(*sample) for sample in samples] for _ in range(settings.repeats)], axis=0)


def parse_settings(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", help=f"any of {', '.join(CASES)}, as in 5-37-3:tanh, or a model file")
    add("--earlier", metavar="FOLDER[:LIBRARY]", help="a build of uat, such as one of 1.0")
    add("--precision", choices=["double", "float", "float_only"], default="float")
    add("--jacobian", action="store_true", help="time the value with its Jacobian")
    add("--scaled", action="store_true", help="give the networks scalings, as a fit does")
    add("--compiler", default="cc", help="may have flags, as in 'clang -std=c99'")
    add("--repeats", type=int, default=500, help="samples of each contender")
    return parser.parse_args(arguments)


def main(arguments=None):
    settings = parse_settings(arguments)
    columns = ["Network", "Library", f"`{NATIVE}`", f"`{PLAIN}`"]
    columns += [f"Earlier, `{PLAIN}`"] * bool(settings.earlier) + [f"`{NATIVE}` / library"]
    columns += [f"Earlier / now, `{PLAIN}`"] * bool(settings.earlier)
    print_header(f"Nanoseconds for one row in {settings.precision}", *columns)
    with tempfile.TemporaryDirectory() as scratch:
        timer = load_timer(Path(scratch))
        for group in settings.cases or ["one-row"]:
            for case in CASES.get(group, [group]):
                folder = Path(tempfile.mkdtemp(dir=scratch))
                times = best_times(network(case, settings.scaled), settings, timer, folder)
                ratios = [times[1] / times[0], *(times[3:] / times[2])]
                print_row(case, *(f"{t:.1f}" for t in times), *(f"{r:.2f}" for r in ratios))


if __name__ == "__main__":
    main()
