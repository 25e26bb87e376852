"""Replaces CoolProp's water, steam and their mixture by one model, and measures its error.

python make_model.py steam.safetensors
"""

import sys

import CoolProp
import numpy as np

import uat

LOWER, UPPER = [0.1, 200], [20, 3600]  # MPa, kJ/kg
LIQUID, BOILING, VAPOUR = range(3)

water = CoolProp.AbstractState("HEOS", "Water")


def properties(x):
    """The temperature in K and the density in kg/m^3, for rows of pressure and enthalpy."""
    values = []
    for megapascals, enthalpy in x.tolist():
        water.update(CoolProp.HmassP_INPUTS, 1e3 * enthalpy, 1e6 * megapascals)
        values.append((water.T(), water.rhomass()))
    return np.array(values)


def phase(x):
    """The label of each row. The properties are smooth within a phase, and kinked between two."""
    labels = []
    for megapascals, enthalpy in x.tolist():
        water.update(CoolProp.PQ_INPUTS, 1e6 * megapascals, 0)
        if 1e3 * enthalpy <= water.saturated_liquid_keyed_output(CoolProp.iHmass):
            labels.append(LIQUID)
        elif 1e3 * enthalpy <= water.saturated_vapor_keyed_output(CoolProp.iHmass):
            labels.append(BOILING)
        else:
            labels.append(VAPOUR)
    return np.array(labels)


def main(path):
    # The goal is 5 mK in temperature, and one part in 10,000 of the density.
    net = uat.approximate(properties, LOWER, UPPER, [5e-3, 0], relative=[0, 1e-4], regions=phase)
    net.input_names = ["pressure_MPa", "enthalpy_kJ_per_kg"]
    net.output_names = ["temperature_K", "density_kg_per_m3"]
    net.save(path)
    print(net.report)

    # Points that uat has not seen. Clipping puts a sixth of them on the edges.
    unit = np.random.default_rng(0).uniform(-0.05, 1.05, (5000, 2)).clip(0, 1)
    x = LOWER + unit * np.subtract(UPPER, LOWER)
    ours, theirs = net(x), properties(x)
    print(f"\nOn {len(x):,} other points:")
    print(f"largest error in temperature: {abs(ours - theirs)[:, 0].max():.2g} K")
    print(f"largest relative error in density: {abs(ours / theirs - 1)[:, 1].max():.2g}")
    print(f"wrong phases: {np.sum(net.region(x) != phase(x))}")


if __name__ == "__main__":
    main(*sys.argv[1:] or ["steam.safetensors"])
