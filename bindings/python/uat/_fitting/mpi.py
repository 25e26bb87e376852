"""The ranks of a fit. The library keeps them in step during its call, and this does around it."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, TypeVar

import numpy as np

from uat._binding.data import DataHandle
from uat._binding.library import lib
from uat._binding.options import OptionsHandle
from uat._binding.signatures import SUM_CALLBACK
from uat._fitting.progress import ProgressOption, Watcher
from uat._optional import require

_T = TypeVar("_T")

# MPI counts are ints, and some transports count a message's bytes in one too.
_MOST_VALUES = 1 << 27
# An exception reaches every rank as the first of these that it is, or else as a RuntimeError.
_KINDS = (KeyboardInterrupt, SystemExit, MemoryError, TypeError, ValueError, OSError)


class Alone:
    """A fit in one process, which has nobody to agree with."""

    def first(self, value: _T | None) -> _T | None:
        """The value of the lowest rank that has one."""
        return next((other for other in self.gather(value) if other is not None), None)

    def gather(self, value: _T) -> list[_T]:
        """Each rank's value."""
        return [value]

    @contextlib.contextmanager
    def together(self, **results: object) -> Iterator[None]:
        """If the block raises on any rank, all raise alike, with the results as attributes."""
        yield

    def watcher(self, progress: ProgressOption, options: OptionsHandle) -> Watcher:
        return Watcher(progress, options)

    def join(self, data: DataHandle) -> None:
        """Makes the data this rank's shard."""


class Ranks(Alone):
    """A fit across a communicator. All ranks call its methods in the same order."""

    def __init__(self, comm: Any) -> None:
        self._mpi = require("mpi4py.MPI", "mpi")
        if not isinstance(comm, self._mpi.Intracomm):
            raise TypeError(f"comm must be an mpi4py Intracomm, not {type(comm).__name__}")
        if not comm:
            raise ValueError("comm is COMM_NULL; a rank outside the communicator must not call fit")
        self._comm = comm
        self._rank, self._size = comm.Get_rank(), comm.Get_size()
        self._sum_callback = SUM_CALLBACK(self._sum)
        self._sum_failure: BaseException | None = None
        self._signalled: BaseException | None = None

    def gather(self, value: _T) -> list[_T]:
        return list(self._comm.allgather(value))

    @contextlib.contextmanager
    def together(self, **results: object) -> Iterator[None]:
        cause: BaseException | None = None
        try:
            yield
        except BaseException as exception:
            cause = exception
        failure = self.first(None if cause is None else _portable(cause, self._rank))
        if failure is not None:
            vars(failure).update(results)
            raise failure from cause

    def watcher(self, progress: ProgressOption, options: OptionsHandle) -> Watcher:
        is_shown_elsewhere = self._rank > 0 and (progress is None or progress is True)
        return _RankWatcher(False if is_shown_elsewhere else progress, options, self._raise_signal)

    def join(self, data: DataHandle) -> None:
        lib.uat_data_set_ranks(data, self._rank, self._size, self._sum_callback, None)

    @contextlib.contextmanager
    def uninterrupted(self) -> Iterator[None]:
        """Holds back what signal handlers raise, Ctrl-C included, until the fit can be cancelled.

        Raised anywhere else, it would skip a collective and leave the other ranks waiting: on entry
        to the sum's callback, say, where no `try` reaches and ctypes drops it.
        """
        with contextlib.ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():  # handlers run only there
                for number in signal.valid_signals():
                    if callable(handler := signal.getsignal(number)):
                        stack.callback(signal.signal, number, handler)
                        signal.signal(number, functools.partial(self._hold_signal, handler))
            try:
                yield
            except RuntimeError as error:
                error.__cause__ = self._sum_failure or error.__cause__
                raise
        self._raise_signal()

    def _hold_signal(
        self, handler: Callable[..., object], number: int, frame: FrameType | None
    ) -> None:
        try:
            handler(number, frame)
        except BaseException as exception:
            self._signalled = self._signalled or exception

    def _raise_signal(self) -> None:
        exception, self._signalled = self._signalled, None
        if exception is not None:
            raise exception

    def _sum(self, _user: object, values: Any, count: int) -> bool:
        mpi = self._mpi
        try:
            address = ctypes.addressof(values.contents)
            whole = np.asarray((ctypes.c_double * count).from_address(address))
            for first in range(0, count, _MOST_VALUES):
                piece = whole[first : first + _MOST_VALUES]
                self._comm.Allreduce(mpi.IN_PLACE, [piece, mpi.DOUBLE], mpi.SUM)
        except BaseException as exception:  # ctypes would drop it
            self._sum_failure = exception
            return True
        return False


def _portable(exception: BaseException, rank: int) -> BaseException:
    """An exception that names the rank, and that any rank can unpickle."""
    for kind in _KINDS:
        if isinstance(exception, kind):
            return kind(f"on rank {rank}: {str(exception) or kind.__name__}")
    return RuntimeError(f"on rank {rank}: {exception!r}")


class _RankWatcher(Watcher):
    """Also stops for a signal's exception that was held back."""

    def __init__(
        self, progress: ProgressOption, options: OptionsHandle, raise_signal: Callable[[], None]
    ) -> None:
        super().__init__(progress, options)
        self._raise_signal = raise_signal

    def reraise(self, **results: object) -> None:
        super().reraise(**results)
        self._raise_signal()

    def _tell(self, handle: int) -> bool:
        self._raise_signal()
        return super()._tell(handle)


@contextlib.contextmanager
def ranks_of(comm: object) -> Iterator[Alone]:
    if comm is None:
        yield Alone()
        return
    ranks = Ranks(comm)
    with ranks.uninterrupted():
        yield ranks
