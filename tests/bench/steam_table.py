"""Compares a model of pieces with CoolProp's BICUBIC table, for water and for carbon dioxide.

Both give temperature and density from pressure and enthalpy. docs/steam.md gives the method.
"""

import struct
import tempfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import CoolProp
import numpy as np
from CoolProp import CoolProp as configuration
from markdown_table import print_header, print_row, two_digits
from timing import best_cpu_nanoseconds, cores, with_cpu_seconds

import uat

LIQUID, BOILING, VAPOUR = range(3)
KELVIN, RELATIVE_DENSITY = 5e-3, 1e-4  # the goal, as in docs/examples/steam
SLOPE = "∂ρ/∂p"  # noqa: RUF001
NODES = 200  # of the table along each input, which is CoolProp's default
POINTS = 100_000  # at which errors are measured
TIMED_ROWS = 1000
SATURATION_ROWS = 1000  # of CoolProp's table, even in log p from the triple to the critical point


def phases(state, x):
    """Above the critical pressure, all is called vapour."""
    labels = np.full(len(x), VAPOUR)
    for row in np.flatnonzero(1e6 * x[:, 0] < state.p_critical()):
        state.update(CoolProp.PQ_INPUTS, 1e6 * x[row, 0], 0)
        boils = state.saturated_liquid_keyed_output(CoolProp.iHmass) / 1e3
        condenses = state.saturated_vapor_keyed_output(CoolProp.iHmass) / 1e3
        labels[row] = LIQUID + int(x[row, 1] > boils) + int(x[row, 1] > condenses)
    return labels


def is_boiling(state, x):
    """The labels for a box in which liquid turns into vapour smoothly, over the top of the dome."""
    return (phases(state, x) == BOILING).astype(int)


class Fluid(NamedTuple):
    box: tuple  # the lower and the upper corner, in MPa and kJ/kg
    labels: Callable
    critical_box: tuple = ()  # a small part, which few points of the whole box would fall in


FLUIDS = {
    "Water": Fluid(((0.1, 200), (20, 3600)), phases),
    "CO2": Fluid(((6, 250), (10, 450)), is_boiling, ((7.35, 310), (7.4, 355))),
}


def flash(state, pascals, joules):
    state.update(CoolProp.HmassP_INPUTS, joules, pascals)


def polished_flash(state, pascals, joules):
    """HEOS's flash, then Newton's method in density and temperature, where HEOS is explicit.

    The flash alone solves for density at a given temperature and pressure, which is singular at the
    critical point. Within 100 Pa of that of CO2 it may be wrong by several percent, or fail.
    """
    try:
        flash(state, pascals, joules)
        if state.phase() == CoolProp.iphase_twophase:
            return
        unknowns = np.array([state.rhomass(), state.T()])
    except ValueError:
        unknowns = np.array([state.rhomass_critical(), state.T_critical()])
    by_density, by_temperature = (CoolProp.iDmass, CoolProp.iT), (CoolProp.iT, CoolProp.iDmass)
    state.specify_phase(CoolProp.iphase_gas)  # any single phase: a step may enter the dome
    try:
        for _ in range(20):
            state.update(CoolProp.DmassT_INPUTS, *unknowns)
            jacobian = [
                [state.first_partial_deriv(of, *by) for by in (by_density, by_temperature)]
                for of in (CoolProp.iP, CoolProp.iHmass)
            ]
            step = np.linalg.solve(jacobian, [pascals - state.p(), joules - state.hmass()])
            if max(abs(step / unknowns)) < 1e-9:
                return
            unknowns += step
    finally:
        state.unspecify_phase()
    raise ArithmeticError(f"no state has {pascals} Pa and {joules} J/kg")


def values(state, x, update=flash):
    """The temperature and the density."""
    rows = []
    for megapascals, enthalpy in x.tolist():
        update(state, 1e6 * megapascals, 1e3 * enthalpy)
        rows.append((state.T(), state.rhomass()))
    return np.array(rows)


def values_and_slope(state, x, update=flash):
    """The values, then the density's slope along pressure. They are NaN where it fails."""
    rows = np.full((len(x), 3), np.nan)
    for row, (megapascals, enthalpy) in zip(rows, x.tolist(), strict=True):
        try:
            update(state, 1e6 * megapascals, 1e3 * enthalpy)
            row[:2] = state.T(), state.rhomass()
            boiling = state.phase() == CoolProp.iphase_twophase
            slope = state.first_two_phase_deriv if boiling else state.first_partial_deriv
            row[2] = 1e6 * slope(CoolProp.iDmass, CoolProp.iP, CoolProp.iHmass)
        except ValueError:
            continue
    return np.where(np.isfinite(rows), rows, np.nan)


def needed_bytes(exact, box, folder, side):
    """The least of the table that gives the same answers in the box.

    That is a value, two slopes and a cross derivative of both outputs at each node of one phase in
    the cells that the box touches, and the pressure, temperature, two enthalpies and two densities
    in each row of the saturation table.
    """

    def covering(nodes, lower, upper):
        return nodes[np.searchsorted(nodes, lower, "right") - 1 : np.searchsorted(nodes, upper) + 1]

    # The file ends with the grid's limits, in J/mol and Pa, as four MessagePack doubles.
    packed = zlib.decompress(next(folder.glob("*/single_phase_logph.bin.z")).read_bytes())
    least_h, most_h, least_p, most_p = struct.unpack(">" + "xd" * 4, packed[-36:])
    if not np.allclose([least_p, most_p], [exact.p_triple(), exact.pmax()], rtol=0.01):
        raise ValueError("this CoolProp lays out its tables in another way")
    enthalpies = np.linspace(least_h, most_h, side) / exact.molar_mass() / 1e3
    pressures = np.geomspace(least_p, most_p, side) / 1e6
    axes = map(covering, (pressures, enthalpies), *box)
    nodes = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    saturation = np.geomspace(least_p, exact.p_critical(), SATURATION_ROWS) / 1e6
    rows = len(covering(saturation, box[0][0], box[1][0]))
    return 8 * (8 * np.sum(phases(exact, nodes) != BOILING) + 6 * rows)


def table_batch(table, x):
    """A call that evaluates the rows with no Python between them. They must be of one phase."""
    inputs = CoolProp.HmolarP_INPUTS, 1e3 * table.molar_mass() * x[:, 1], 1e6 * x[:, 0]
    outputs = np.array([CoolProp.iT, CoolProp.iDmolar], np.int32)
    results = np.empty((len(x), 2)), np.empty(len(x), np.int32)
    return partial(table.fast_evaluate, *inputs, outputs, *results)


def probes(box, count):
    """Uniform in the box, except that clipping puts a sixth of them on its edges."""
    unit = np.random.default_rng(0).uniform(-0.05, 1.05, (count, 2)).clip(0, 1)
    return box[0] + unit * np.subtract(box[1], box[0])


def errors_and_slopes(exact, table, net, x):
    """Two pairs, each of the table's and the model's. All errors but temperature's are relative."""
    truth, theirs = values_and_slope(exact, x, polished_flash), values_and_slope(table, x)
    if (failed := np.isnan(truth + theirs).any(axis=1)).any():
        raise ArithmeticError(f"CoolProp fails at {x[failed][0]}")
    ours = np.c_[net(x), net.jacobian(x)[:, 1, 0]]
    scale = np.c_[np.ones(len(x)), abs(truth[:, 1:])]
    return [abs(y - truth) / scale for y in (theirs, ours)], (theirs[:, 2], ours[:, 2])


def error_rows(errors, slopes):
    rows = {}
    for column, name in enumerate(["Temperature, K", "Density, relative", f"{SLOPE}, relative"]):
        rows[f"{name}: largest error"] = [each[:, column].max() for each in errors]
        rows[f"{name}: median error"] = [np.median(each[:, column]) for each in errors]
    rows[f"Points where {SLOPE} ≤ 0"] = [np.sum(each <= 0) for each in slopes]
    return rows


def critical_rows(errors, slopes):
    rows = error_rows(errors, slopes)
    titles = f"{SLOPE}, relative: largest error", f"Points where {SLOPE} ≤ 0"
    return {f"{title}, near the critical point": rows[title] for title in titles}


def nanoseconds(call, x):
    return best_cpu_nanoseconds(call) / len(x)


def time_rows(exact, table, net, x):
    mixed = x[:TIMED_ROWS]
    one_phase = mixed[phases(exact, mixed) != BOILING]
    batches = table_batch(table, one_phase), partial(net, one_phase)
    loops = partial(values, table, mixed), lambda: [net(row) for row in mixed]
    return {
        "ns a point, in a batch of one phase": [nanoseconds(call, one_phase) for call in batches],
        "ns a point, in a Python loop": [nanoseconds(call, mixed) for call in loops],
    }


def print_summary(name, fluid, exact, net, x):
    timed = x[:TIMED_ROWS]
    exact_time = nanoseconds(partial(values, exact, timed), timed)
    wrong = np.sum(net.region(x) != fluid.labels(exact, x))
    least_slope = net.jacobian_bounds(*fluid.box).low[1, 0]
    print(
        f"\n{name}: the equation of state takes {two_digits(exact_time)} ns a point. The model has "
        f"{net.report.pieces:,} pieces, from {two_digits(net.report.evaluations)} evaluations, and "
        f"gives {wrong} wrong phases. The proved lower limit of its {SLOPE} is {least_slope:.2g}."
    )


def compare(name, fluid, folder, side=NODES, points=POINTS):
    """The table's figure and the model's, for each row of the results.

    `folder` is an empty one for the table, which has `side` nodes along each input.
    """
    configuration.set_config_string(configuration.ALTERNATIVE_TABLES_DIRECTORY, f"{folder}/")
    configuration.set_config_int(configuration.TABULAR_NX, side)
    configuration.set_config_int(configuration.TABULAR_NY, side)
    exact = CoolProp.AbstractState("HEOS", name)
    table, table_seconds = with_cpu_seconds(lambda: CoolProp.AbstractState("BICUBIC&HEOS", name))
    net, seconds = with_cpu_seconds(
        lambda: uat.approximate(
            partial(values, exact, update=polished_flash),
            *fluid.box,
            [KELVIN, 0],
            relative=[0, RELATIVE_DENSITY],
            regions=partial(fluid.labels, exact),
            progress=False,
        )
    )

    x = probes(fluid.box, points)
    print_summary(name, fluid, exact, net, x)
    rows = error_rows(*errors_and_slopes(exact, table, net, x))
    if fluid.critical_box:
        near = probes(fluid.critical_box, points // 10)
        rows |= critical_rows(*errors_and_slopes(exact, table, net, near))
    on_disk = sum(path.stat().st_size for path in folder.glob("*/*"))
    needed, file = needed_bytes(exact, fluid.box, folder, side), len(net.to_bytes())
    rows["kB on disk"] = on_disk / 1e3, file / 1e3
    rows["kB that this box needs"] = needed / 1e3, file / 1e3
    rows["Seconds to build"] = table_seconds, seconds
    return rows | time_rows(exact, table, net, x)


def main():
    print(f"uat {uat.__version__} on {uat.build_info()['simd']}, CoolProp {CoolProp.__version__}")
    results = {}
    for name, fluid in FLUIDS.items():
        with tempfile.TemporaryDirectory() as folder, cores(1):
            results[name] = compare(name, fluid, Path(folder))
    columns = [f"{name}: {method}" for name in FLUIDS for method in ("table", "uat")]
    print_header("Beside CoolProp's table", "", *columns)
    for title in max(results.values(), key=len):
        pairs = (map(two_digits, it[title]) if title in it else ("", "") for it in results.values())
        print_row(title, *(cell for pair in pairs for cell in pair))


if __name__ == "__main__":
    main()
