"""Gives uat and the classical methods the same goals. docs/rivals.md gives the method."""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from accuracy.catalogue import CASES
from accuracy.measure import probes_in_domain
from interpolators import Surrogate, ladders
from markdown_table import print_header, print_row, two_digits
from problems import STANDARD
from threadpoolctl import threadpool_limits
from timing import best_cpu_nanoseconds, cores, with_cpu_seconds

import uat

PROBLEMS = {"sine": replace(STANDARD["sine"], options={"form": "any"})} | {
    name: CASES[f"any_{name}"].source
    for name in ("franke", "black_scholes", "borehole", "bubble", "crease")
}
PROBES = 20_000
BATCH_ROWS = 1000


class Attempt(NamedTuple):
    surrogate: Surrogate
    seconds: float


class Result(NamedTuple):
    error: float
    evaluations: int
    numbers: int
    nanoseconds: float  # for each point
    seconds: float


def largest_error(surrogate, x, y):
    batches = np.array_split(x, 1 + len(x) // BATCH_ROWS)
    return abs(np.concatenate([surrogate.evaluate(batch).ravel() for batch in batches]) - y).max()


def search(problem, options, seconds):
    """uat's best model, when it meets the goal, gives up, or has had its CPU time."""
    start = time.process_time()
    try:
        net = uat.approximate(
            *(problem.function, *problem.box, problem.tolerance),
            progress=lambda *_: time.process_time() - start > seconds,
            **options,
        )
    except uat.ToleranceNotMet as missed:
        net = missed.network
    surrogate = Surrogate(net, net.report.evaluations, net.report.parameter_count)
    return Attempt(surrogate, time.process_time() - start)


def climb(build, sizes, x, y, tolerance, seconds):
    """The first size that meets the tolerance, or else the best on the first batch of the points.

    Each size takes about twice as long as the last, so it stops at one that takes half the time.
    """
    errors = {}
    for size in sizes:
        attempt = Attempt(*with_cpu_seconds(partial(build, size)))
        surrogate = attempt.surrogate
        if surrogate is None:
            continue
        errors[attempt] = largest_error(surrogate, x[:BATCH_ROWS], y[:BATCH_ROWS])
        if errors[attempt] <= tolerance and largest_error(surrogate, x, y) <= tolerance:
            return attempt
        if attempt.seconds > seconds / 2:
            break
    return min(errors, key=errors.get)


def result_of(attempt, x, y):
    surrogate = attempt.surrogate
    batch = partial(surrogate.evaluate, x[:BATCH_ROWS])
    return Result(
        error=largest_error(surrogate, x, y),
        evaluations=surrogate.evaluations,
        numbers=surrogate.numbers,
        nanoseconds=best_cpu_nanoseconds(batch) / BATCH_ROWS,
        seconds=attempt.seconds,
    )


def results(problem, seconds):
    """Yields each method that applies, with its result."""
    x, y = probes_in_domain(problem, PROBES)
    y, inputs = y.ravel(), x.shape[1]
    for method, options in {"uat, plain": {}, 'uat, `form="any"`': problem.options}.items():
        yield method, result_of(search(problem, options, seconds), x, y)

    middle, half = problem.box.mean(axis=0), np.ptp(problem.box, axis=0) / 2
    on_cube = ((x - middle) / half).clip(-1, 1)
    for method, (build, sizes) in ladders(inputs, problem.tolerance).items():
        sized = partial(build, lambda unit: problem.function(middle + half * unit), inputs)
        attempt = climb(sized, sizes, on_cube, y, problem.tolerance, seconds)
        yield method, result_of(attempt, on_cube, y)


def compare(problems, seconds):
    """Prints the costs as they are measured, and then the errors."""
    columns = "Function", "Method", "Evaluations", "Numbers stored", "ns a point"
    print_header("The methods that met the goal", *columns, "Seconds to build")
    errors = defaultdict(dict)
    for name, problem in problems.items():
        errors["The goal"][name] = two_digits(problem.tolerance)
        for method, result in results(problem, seconds):
            met, error = result.error <= problem.tolerance, two_digits(result.error)
            errors[method][name] = f"**{error}**" if met else error
            if met:
                print_row(
                    *(name, method),
                    *map(two_digits, (result.evaluations, result.numbers, result.nanoseconds)),
                    two_digits(result.seconds) if result.seconds >= 0.01 else "under 0.01",
                )
    print_header("The largest error, in bold where it meets the goal", "", *problems)
    for method, cells in errors.items():
        print_row(method, *(cells.get(name, "") for name in problems))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--function", choices=PROBLEMS, dest="functions", action="append")
    parser.add_argument("--seconds", type=float, default=30, help="of CPU time, for each method")
    settings = parser.parse_args()
    print(f"uat {uat.__version__} on {uat.build_info()['simd']}")
    with cores(1), threadpool_limits(1):
        compare({name: PROBLEMS[name] for name in settings.functions or PROBLEMS}, settings.seconds)


if __name__ == "__main__":
    main()
