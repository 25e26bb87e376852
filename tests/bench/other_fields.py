"""Functions from fields besides surrogate modelling, with tolerances near 1e-4 of their range."""

import numpy as np
from problems import Problem
from scipy import special


def kepler(x):
    """The eccentric anomaly of an orbit, by Newton's method."""
    mean_anomaly, eccentricity = x.T
    angle = np.full(len(x), np.pi)
    for _ in range(30):
        angle -= (angle - eccentricity * np.sin(angle) - mean_anomaly) / (
            1 - eccentricity * np.cos(angle)
        )
    return angle


def turbulent_friction(reynolds, roughness):
    """A pipe's friction factor, by iterating Colebrook's equation."""
    inverse_root = 7.0
    for _ in range(40):
        inverse_root = -2 * np.log10(roughness / 3.7 + 2.51 * inverse_root / reynolds)
    return inverse_root**-2


def colebrook(x):
    """The friction factor from the decimal logarithms of Reynolds number and roughness."""
    return turbulent_friction(*10**x.T)


def black_scholes(x):
    """A European call with a strike of 1."""
    spot, volatility, years, rate = x.T
    spread = volatility * np.sqrt(years)
    centre = (np.log(spot) + rate * years) / spread
    discount = np.exp(-rate * years)
    return spot * special.ndtr(centre + spread / 2) - discount * special.ndtr(centre - spread / 2)


def robot_arm(x):
    """The height of the tip of three links, from their angles and their lengths."""
    return np.sum(x[:, 3:] * np.sin(np.cumsum(x[:, :3], axis=1)), axis=1)


OTHER_FIELDS = {
    "kepler": Problem(kepler, [(0, np.pi), (0, 0.9)], 3e-4),
    "colebrook": Problem(colebrook, [(3.6, 8), (-6, -1.3)], 7e-6),
    "black_scholes": Problem(black_scholes, [(0.7, 1.3), (0.1, 0.6), (0.1, 2), (0, 0.08)], 6e-5),
    "robot_arm": Problem(robot_arm, [(0, np.pi / 2)] * 3 + [(0.5, 1)] * 3, 4e-4),
}
