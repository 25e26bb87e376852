"""Ranks that are threads, behind a communicator that checks that they keep in step."""

import copy
import threading

import numpy as np
import pytest

pytest.importorskip("mpi4py").rc.initialize = False  # only its types are wanted
MPI = pytest.importorskip("mpi4py.MPI")

SECONDS = 30  # a rank that waits for longer has hung


class ThreadComm(MPI.Intracomm):
    def join(self, index, offers, barrier):
        self.index, self.offers, self.barrier = index, offers, barrier
        self.sums = []  # the number of values in each
        self.before_collective = lambda: None
        return self

    def __bool__(self):
        return True

    def Get_rank(self):
        return self.index

    def Get_size(self):
        return len(self.offers)

    def allgather(self, value):
        return copy.deepcopy(self._exchange("gather", value))

    def Allreduce(self, _in_place, message, _sum):
        values = np.frombuffer(message[0])
        self.sums.append(values.size)
        values[:] = sum(self._exchange(values.size, values.copy()))

    def _exchange(self, kind, value):
        self.before_collective()
        self.offers[self.index] = kind, value
        self.barrier.wait()
        kinds, values = zip(*self.offers, strict=True)
        self.barrier.wait()
        assert len(set(kinds)) == 1, f"the ranks are out of step: {kinds}"
        return list(values)


def on_ranks(count, work):
    """What work(rank, comm) returns or raises on each rank. Rank 0 is this thread."""
    offers, results = [None] * count, [None] * count
    barrier = threading.Barrier(count, timeout=SECONDS)

    def run(rank):
        try:
            results[rank] = work(rank, ThreadComm().join(rank, offers, barrier))
        except BaseException as exception:
            results[rank] = exception

    others = [threading.Thread(target=run, args=[rank], daemon=True) for rank in range(1, count)]
    for thread in others:
        thread.start()
    run(0)
    for thread in others:
        thread.join(2 * SECONDS)
    assert not barrier.broken, f"a rank hung: {results}"
    return results


def the_network(results):
    """Checks that every rank would save the same file."""
    for result in results:
        if isinstance(result, BaseException):
            raise result
    assert len({network.to_bytes() for network in results}) == 1
    return results[0]


def the_exception(results, kind, text):
    assert [type(result) for result in results] == [kind] * len(results), results
    assert len(set(map(str, results))) == 1
    assert text in str(results[0])
