"""Each rank samples its own strip of a surface, and together they fit one network to all of it.

    mpirun -n 3 python -m mpi4py fit.py surface.safetensors

The best network so far is kept in the file, so a run that was killed goes on from there.
"""

import sys
from pathlib import Path

import numpy as np
from mpi4py import MPI

import uat

comm = MPI.COMM_WORLD
path = Path(sys.argv[1])

rng = np.random.default_rng(comm.rank)
x = rng.uniform([comm.rank / comm.size, 0], [(comm.rank + 1) / comm.size, 1], (200, 2))
y = np.sin(3 * x[:, 0]) * np.exp(-x[:, 1])


def save(progress):
    if comm.rank == 0:
        progress.network().save(path)


# One rank reads the file, so that all are sure to start from the same network.
start = comm.bcast(uat.load(path) if comm.rank == 0 and path.exists() else None)
layers = {"hidden": [10]} if start is None else {"start": start}
net = uat.fit(x, y, comm=comm, optimizer="lm", iterations=30, progress=save, **layers)

if comm.rank == 0:
    net.save(path)
    print(f"{comm.size} ranks, {net.report.rows} rows, RMSE {net.report.training_rmse:.2g}")
