"""Small default fits, with error bars and a support. Each is made once, so change only copies."""

import functools

import numpy as np
import pandas as pd

import uat

QUICK = {"hidden": [3], "effort": 0.02}


def ring_table(rows, seed=0):
    """Two outputs on a ring of radius 0.8 to 1, with noise of deviation 0.1 and 1."""
    rng = np.random.default_rng(seed)
    angle, radius = rng.uniform(0, 2 * np.pi, rows), rng.uniform(0.8, 1, rows)
    x = pd.DataFrame({"east": radius * np.cos(angle), "north": radius * np.sin(angle)})
    return x, pd.DataFrame({"depth": x.east, "flow": 10 * x.north}) + rng.normal(
        0, [0.1, 1], x.shape
    )


@functools.cache
def ring():
    return uat.fit(*ring_table(400), **QUICK)


def stretches_table():
    """One input, on 0 to 1 and on 4 to 5."""
    rng = np.random.default_rng(0)
    x = rng.random(120) + 4 * (np.arange(120) % 2)
    return x, x + rng.normal(0, 0.1, 120)


@functools.cache
def stretches():
    return uat.fit(*stretches_table(), **QUICK)


@functools.cache
def metals():
    """Brass has loads of 0 to 1, and steel of 4 to 5. Some loads are missing."""
    load, wear = stretches_table()
    x = {
        "metal": np.where(load < 2, "brass", "steel"),
        "load": np.where(load % 1 < 0.1, np.nan, load),
    }
    return uat.fit(x, wear, missing="load", **QUICK)


@functools.cache
def approximation():
    return uat.approximate(np.sin, 0, 2, 1e-3)
