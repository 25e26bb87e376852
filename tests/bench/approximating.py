"""Prints what an approximation costs, and what Jacobians gain.

The sections are for docs/approximating.md, docs/any-form.md and docs/derivatives.md.
"""

import argparse

import numpy as np
from accuracy.catalogue import CASES
from accuracy.measure import measure
from markdown_table import print_header, print_row, two_digits
from problems import STANDARD
from scipy.stats import qmc

import uat

# Cases of the accuracy benchmark.
PLAIN = ["fast_sine", "runge", "franke", "ishigami", "black_scholes", "otl_circuit", "borehole"]
PLAIN += ["wing_weight"]
ANY_FORM = {
    "any_gamma": "The incomplete gamma function",
    "any_elliptic": "An elliptic integral",
    "any_spectrum": "A spectrum of 50 outputs",
    "any_plume": "A chimney's plume",
    "any_piston": "A piston's cycle",
    "any_wing_weight": "A wing's weight",
    "any_pipe_friction": "Pipe friction, with a jump",
    "any_triple_point": "Three regions that meet",
    "any_dome": "A curved border",
    "any_disc": "Not finite outside a circle",
    "any_envelope": "Curved kinks with no labels",
}
DESIGNS, DESIGN_POINTS, TEST_POINTS = 5, 60, 20_000


def measured(names):
    """Yields each case with its figures, and then prints how true the reports were."""
    optimism = 0
    for name in names:
        figures = measure(CASES[name], seed=0, effort=1)
        optimism = max(optimism, figures["optimism"])
        yield CASES[name], figures
    print(f"\nThe true error was at most {optimism:.2f} times the reported one.")


def goal(case, figures):
    tolerance = np.format_float_scientific(case.source.tolerance, trim="-", exp_digits=1)
    return tolerance if figures["met"] else f"{tolerance}, **missed**"


def plain():
    columns = "Function", "Inputs", "Tolerance", "Evaluations", "Parameters", "Seconds"
    print_header("One plain network", *columns)
    for case, figures in measured(PLAIN):
        print_row(
            *(case.name, len(case.source.sides), goal(case, figures)),
            *(f"{figures[count]:,}" for count in ("evaluations", "parameters")),
            two_digits(figures["cpu_seconds"]),
        )


def any_form():
    columns = "Function", "Inputs", "Goal", "Error", "Evaluations", "Pieces", "kB", "Seconds"
    print_header('With form="any". A star marks a case that is held back from tuning.', *columns)
    for case, figures in measured(ANY_FORM):
        print_row(
            ANY_FORM[case.name] + ("*" if case.held_back else ""),
            *(len(case.source.sides), goal(case, figures)),
            two_digits(max(figures["max_error_by_output"])),
            *(two_digits(figures["evaluations"]), f"{figures['pieces'] or 1:,}"),
            *(two_digits(figures["file_bytes"] / 1e3), two_digits(figures["cpu_seconds"])),
        )


def jacobians():
    problem = STANDARD["borehole"]
    inputs = len(problem.sides)
    test_x = np.random.default_rng(1).uniform(*problem.box, (TEST_POINTS, inputs))

    def test_rmse(x, **options):
        net = uat.fit(x, problem.function(x), progress=False, **options)
        return np.sqrt(np.mean((net(test_x)[:, 0] - problem.function(test_x)) ** 2))

    title = f"Test RMSE of the default fit to {DESIGN_POINTS} Latin-hypercube points of borehole"
    print_header(title, "Design", "Values alone", "With Jacobians")
    errors = []
    for design in range(DESIGNS):
        x = qmc.scale(qmc.LatinHypercube(inputs, rng=design).random(DESIGN_POINTS), *problem.box)
        errors.append((test_rmse(x), test_rmse(x, jacobians=problem.jacobians(x))))
        print_row(design, *map(two_digits, errors[-1]))
    print_row("Median", *map(two_digits, np.median(errors, axis=0)))


SECTIONS = {"plain": plain, "any": any_form, "jacobians": jacobians}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", choices=SECTIONS)
    section = SECTIONS[parser.parse_args().section]
    print(f"uat {uat.__version__} on {uat.build_info()['simd']}")
    section()


if __name__ == "__main__":
    main()
