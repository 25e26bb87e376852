"""Fits a ring alone and in sorted shards, and prints the support's tensors from each fit."""

import json
import struct

import numpy as np
from mpi4py import MPI

import uat

rng = np.random.default_rng(0)
angle = np.sort(rng.uniform(0, 2 * np.pi, 9000))
x = np.c_[np.cos(angle), np.sin(angle), angle > 2, angle > 4]
x[:, :2] *= rng.uniform(0.8, 1, (len(x), 1))
x[::1000, :2] *= 3  # too rare for a sample to hold them all
x[:50, 0] = np.nan
y = np.nansum(x, axis=1)


def support(rows, comm):
    options = {"categories": {2: [0, 1], 3: [0, 1]}, "missing": [0], "hidden": [2], "iterations": 2}
    data = uat.fit(x[rows], y[rows], comm=comm, **options).to_bytes()
    start = 8 + struct.unpack_from("<Q", data)[0]
    return {
        name: data[start:][slice(*entry["data_offsets"])].hex()
        for name, entry in json.loads(data[8:start]).items()
        if name.startswith("optional.support.")
    }


world = MPI.COMM_WORLD
shards = world.gather(support(slice(*[0, 2000, 2000, 9000][world.rank : world.rank + 2]), world))
if world.rank == 0:
    print(json.dumps([support(slice(None), None), *shards]))
