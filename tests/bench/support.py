"""How many new rows `uat_in_support` accepts, and how many far points of the box it refuses.

A point is far if it is more than a tenth of the box from every fitted row. The tables are in
UAT_DATA_DIR. Support hardly depends on the network, so the fits are small.
"""

import argparse

import numpy as np
from accuracy.real_tables import read
from markdown_table import print_header, print_row
from scipy.spatial import KDTree

import uat


def ring(rng):
    angle, radius = rng.uniform(0, 2 * np.pi, 2500), rng.uniform(0.7, 1, 2500)
    return np.c_[radius * np.cos(angle), radius * np.sin(angle)]


def spiral(rng):
    turn = rng.uniform(1, 12, 1250)
    return np.c_[turn * np.cos(turn), turn * np.sin(turn)] + rng.normal(0, 0.2, (1250, 2))


def shell(rng):
    x = rng.normal(size=(2500, 3))
    return x / np.linalg.norm(x, axis=1, keepdims=True)


def lorenz(rng):
    path = [rng.normal(size=3)]
    for _ in range(26000):
        x, y, z = path[-1]
        path.append(
            path[-1] + 0.005 * np.array([10 * (y - x), x * (28 - z) - y, x * y - 8 * z / 3])
        )
    return np.array(path[1000::10])


def sheet(rng):
    """A curved surface among 10 inputs."""
    return np.sin(rng.random((2500, 2)) @ rng.normal(0, 2, (2, 10)) + rng.uniform(0, 6, 10))


def table(path, inputs):
    return lambda rng: read(path, usecols=range(inputs))


SHAPES = {
    "ring": ring,
    "flamelet": table("simulations/flamelet.csv", 2),
    "concrete": table("uci/concrete.csv", 8),
    "spiral": spiral,
    "shell": shell,
    "lorenz": lorenz,
    "sheet": sheet,
    "normal": lambda rng: rng.normal(size=(250, 5)),
    "power-plant": table("uci/power-plant.csv", 4),
    "yacht": table("uci/yacht.csv", 6),
}


def measure(shape, seed):
    rng = np.random.default_rng(seed)
    rows = rng.permutation(shape(rng))
    x, new = np.split(rows, [len(rows) * 4 // 5])
    lower, width = x.min(axis=0), np.ptp(x, axis=0)
    unit = (x - lower) / width
    net = uat.fit(x, unit.sum(axis=1), hidden=[2], effort=0.05, threads=1)
    box = rng.random((5000, x.shape[1]))
    far = box[KDTree(unit).query(box)[0] > 0.1]
    return net.in_support(new).mean(), 1 - net.in_support(lower + width * far).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=5)
    splits = parser.parse_args().splits
    print_header("Means, and the worst split", "Rows", "New rows accepted", "Far points refused")
    for name, shape in SHAPES.items():
        results = np.array([measure(shape, seed) for seed in range(splits)])
        cells = [f"{shares.mean():.1%} ({shares.min():.1%})" for shares in results.T]
        print_row(name, *cells)


if __name__ == "__main__":
    main()
