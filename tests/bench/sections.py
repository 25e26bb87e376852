"""The benchmark's sections. Each takes the command line's settings and prints one table."""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
import peers
from accuracy import any_form
from timing import CPUS, best_nanoseconds, cores

import uat

ONE_ROW_SHAPES = ["2-16-1", "8-64-1", "8-64-64-1"]
SHAPES = [*ONE_ROW_SHAPES, "32-256-256-8", "128-1024-16"]
# Odd widths, few units that read many inputs, and square layers.
OTHER_SHAPES = ["3-20-20-1", "5-37-37-3", "100-17-1", "300-3-1", "512-512-512"]
IN_PIECES = ["any_franke", "any_wave", "any_kepler", "any_bubble", "any_pipe_friction"]


def in_each_precision(section):
    def run(settings):
        for dtype in settings.dtypes or ["float32", "float64"]:
            section(argparse.Namespace(**vars(settings), dtype=dtype))

    return run


@in_each_precision
@cores(1)
def batch(settings):
    multiply_add, sigmoid, _ = rates(settings)
    lines = []
    for shape in settings.shapes or SHAPES:
        weights, units = counts(shape)
        limit = sum(weights) * multiply_add + units * sigmoid
        ours, *peers_and_lead = against_peers(shape, settings.rows, settings)
        lines.append([shape, limit, ours, *peers_and_lead, Ratio(limit / ours)])
    print_table(
        f"Batches of {settings.rows:,} rows in {settings.dtype}, one core, ns a row",
        ["Widths", "limit", "uat", "ONNX Runtime", "JAX", "faster peer / uat", "limit / uat"],
        with_geometric_mean(lines),
    )
    print(f"\nGEMM runs at {2 / multiply_add:.0f} GFLOP/s, and a sigmoid takes {sigmoid:.3f} ns.")


def other_shapes(settings):
    batch(argparse.Namespace(**vars(settings) | {"shapes": settings.shapes or OTHER_SHAPES}))


@in_each_precision
@cores(1)
def sizes(settings):
    print_table(
        f"Batches of each size in {settings.dtype}, from Python, one core, ns a row",
        ["Widths", "Rows", "uat", "ONNX Runtime", "JAX", "faster peer / uat"],
        [
            [shape, f"{rows:,}", *against_peers(shape, rows, settings)]
            for shape in settings.shapes or ["8-64-64-1"]
            for rows in [4**power for power in range(8)]
        ],
    )


@in_each_precision
@cores(1)
def gradient(settings):
    multiply_add, _, sigmoid_with_slope = rates(settings)
    lines = []
    for shape in settings.shapes or SHAPES:
        weights, units = counts(shape)
        # Three products a layer, but none for the gradient of the inputs.
        limit = (3 * sum(weights) - weights[0]) * multiply_add + units * sigmoid_with_slope
        net, x, y = problem(shape, settings.rows, settings.dtype)
        ours, jax = race([partial(net.grad, x, y), peers.jax_grad(net, x, y)], x, settings)
        lines.append([shape, limit, ours, jax, Ratio(jax / ours)])
    print_table(
        f"Loss and gradient on {settings.rows:,} rows in {settings.dtype}, one core, ns a row",
        ["Widths", "limit", "uat", "JAX", "JAX / uat"],
        with_geometric_mean(lines),
    )


@cores(1)
def row_c(settings):
    print(run_program(settings, "bench_one_row", settings.repeats), end="", flush=True)


@in_each_precision
@cores(1)
def row_python(settings):
    lines = []
    for shape in settings.shapes or ONE_ROW_SHAPES:
        net, x, _ = problem(shape, 1, settings.dtype)
        calls = [partial(net.value_and_jacobian, x), partial(net, x[0].tolist())]
        others = best_nanoseconds(calls, settings.repeats)
        lines.append([shape, *against_peers(shape, 1, settings), *others])
    header = ["Widths", "uat", "ONNX Runtime", "JAX", "faster peer / uat"]
    header += ["uat with Jacobian", "uat on a list"]
    print_table(f"One row from Python in {settings.dtype}, ns", header, lines)


@cores(1)
def pieces(settings):
    problems = {case.name: case.source for case in any_form.CASES}
    lines = []
    for name in IN_PIECES:
        case = problems[name]
        net = uat.approximate(
            case.function, *case.box, case.tolerance, progress=False, **case.options
        )
        with tempfile.NamedTemporaryFile() as file:
            net.save(file.name)
            text = run_program(settings, "bench_pieces", file.name, settings.repeats)
        ours, plain = np.loadtxt(text.splitlines())
        units, row, jacobian, batch = ours
        more_units, *slower = ours / plain
        ratios = map(Ratio, [slower[0], slower[1], slower[2] / more_units])
        lines.append([name, f"{net.piece_count:,}", f"{units:.0f}", row, jacobian, batch, *ratios])
    header = ["Function", "pieces", "units", "one row", "Jacobian", "batch"]
    header += ["one row / plain", "Jacobian / plain", "a batch's unit / plain"]
    print_table("Models of pieces from C in float64, at random rows, ns a row", header, lines)
    _, row, jacobian, batch = plain
    print(f"\nThe plain 2-16-16-1 takes {row:.1f}, {jacobian:.1f} and {batch:.1f} ns.")


@in_each_precision
@cores(2)
def threads(settings):
    if len(CPUS) < 2:
        print("\nTwo threads are not measured, for there is one CPU.")
        return

    def on(count, call):
        uat.set_num_threads(count)
        return call()

    lines = []
    for shape in settings.shapes or SHAPES:
        net, x, y = problem(shape, settings.rows, settings.dtype)
        for name, call in {"apply": partial(net, x), "grad": partial(net.grad, x, y)}.items():
            calls = [partial(on, 1, call), partial(on, 2, call)]
            if len({peers.flatten(call()).tobytes() for call in calls}) > 1:
                raise AssertionError(f"two threads changed the bits of {name} on {shape}")
            one, two = race(calls, x, settings)
            lines.append([shape, name, one, two, Ratio(one / two)])
    print_table(
        f"Two threads, with the same bits, on {settings.rows:,} rows in {settings.dtype}, ns a row",
        ["Widths", "Call", "one thread", "two threads", "one / two"],
        lines,
    )


def memory(settings):
    def megabytes(call, rows, count):
        with cores(count):
            return int(run_program(settings, "bench_memory", call, rows)) * 1024 / 1e6

    print_table(
        "Working memory for 8-64-64-1 in float32, MB",
        ["Call", "Rows", "one core", "two cores"],
        [
            [call, f"{rows:,}", megabytes(call, rows, 1), megabytes(call, rows, 2)]
            for call in ["apply", "grad"]
            for rows in [10_000, 1_000_000]
        ],
    )


@cores(1)
def saturated(settings):
    """Numbers near or below float's smallest normal one, 1.2e-38, which slow some CPUs."""
    net, x, y = problem("8-64-64-1", settings.rows, "float32")
    *hidden, last = net.layers

    def with_biases(*biases):
        return uat.Network.from_layers([*[(w, np.resize(biases, len(b))) for w, b in hidden], last])

    tiny_weights = uat.Network.from_layers([(w * 1e-37, b * 1e-37) for w, b in net.layers])
    # exp(-45) is normal but its square is not, exp(-95) is subnormal, and exp(-1e4) is 0.
    cases = {
        "ordinary": (net, x),
        **{f"biases of ±{z:,}": (with_biases(z, -z), x) for z in [45, 95, 10_000]},
        "biases of -85": (with_biases(-85), x),
        "inputs of 1e-40": (net, x * np.float32(1e-40)),
        "weights times 1e-37": (tiny_weights, x),
    }
    calls = {
        "one row": lambda net, x: net(x[0]),
        "batch": lambda net, x: net(x),
        "Jacobians": lambda net, x: net.jacobian(x),
        "gradient": lambda net, x: net.grad(x, y),
    }
    columns = []
    for call in calls.values():
        times = best_nanoseconds(
            [partial(call, *case) for case in cases.values()], settings.repeats
        )
        columns.append([Ratio(time / times[0]) for time in times])
    print_table(
        "Very small numbers: 8-64-64-1 in float32 from Python, one core, time / ordinary time",
        ["Case", *calls],
        list(zip(cases, *columns, strict=True))[1:],
    )


def avx2(settings):
    """The target is chosen when the library loads, so this takes a process of its own."""
    if "avx2" not in uat.build_info()["simd_targets"] or uat.build_info()["simd"] == "avx2":
        return
    print("\n## With uat held to AVX2, and its peers not\n", flush=True)
    flags = [f"--{name}={getattr(settings, name)}" for name in ("programs", "rows", "repeats")]
    flags += [f"--dtype={dtype}" for dtype in settings.dtypes or []]
    flags += [f"--shape={shape}" for shape in settings.shapes or []]
    command = [sys.executable, sys.argv[0], "batch", "gradient", "row-c", "pieces", *flags]
    subprocess.run(command, env=os.environ | {"UAT_SIMD": "avx2"}, check=True)


def rates(settings):
    """Nanoseconds for a multiply-add of GEMM, a sigmoid, and a sigmoid with its slope."""
    text = run_program(settings, "bench_rates", settings.dtype, settings.repeats)
    return map(float, text.split())


def counts(shape):
    """Each layer's weights, and all the hidden units."""
    widths = [int(width) for width in shape.split("-")]
    return [left * right for left, right in itertools.pairwise(widths)], sum(widths[1:-1])


def problem(shape, rows, dtype):
    """A sigmoid network with no zero parameter, and normal inputs and targets for it."""
    rng = np.random.default_rng(0)
    net = uat.Network([int(width) for width in shape.split("-")], activation="sigmoid")
    net.parameters = net.parameters + rng.normal(0, 0.01, net.parameters.size)
    x = rng.standard_normal((rows, net.widths[0]), dtype)
    return net, x, rng.standard_normal((rows, net.widths[-1]), dtype)


def against_peers(shape, rows, settings):
    net, x, _ = problem(shape, rows, settings.dtype)
    calls = [lambda: net(x), peers.onnx_apply(net, x), peers.jax_apply(net, x)]
    ours, *theirs = race(calls, x, settings)
    return [ours, *theirs, Ratio(min(theirs) / ours)]


def race(calls, x, settings):
    """Checks that the calls agree, and gives each one's best time for a row."""
    expected, *others = [peers.flatten(call()) for call in calls]
    tolerance = 1000 * np.finfo(x.dtype).eps * max(1, abs(expected).max())
    for other in others:
        np.testing.assert_allclose(other, expected, rtol=0, atol=tolerance, equal_nan=False)
    return [time / len(x) for time in best_nanoseconds(calls, settings.repeats)]


def run_program(settings, name, *arguments):
    return subprocess.check_output([settings.programs / name, *map(str, arguments)], text=True)


class Ratio(float):
    """A figure that is printed to two decimals."""


def with_geometric_mean(lines):
    """Adds a line with the mean of each column of ratios."""
    _, *columns = zip(*lines, strict=True)
    means = [
        Ratio(statistics.geometric_mean(it)) if isinstance(it[0], Ratio) else "" for it in columns
    ]
    return [*lines, ["geometric mean", *means]]


def print_table(title, header, lines):
    def show(cell):
        if isinstance(cell, str):
            return cell
        return f"{cell:,.{2 if isinstance(cell, Ratio) else 1 if cell < 100 else 0}f}"

    print(f"\n### {title}\n")
    for line in [header, ["---", *["---:"] * (len(header) - 1)], *lines]:
        print("|", " | ".join(map(show, line)), "|", flush=True)
