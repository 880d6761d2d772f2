"""Calls that each run in a worker process, a few at a time."""

import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any, NamedTuple, cast

from bpe_core import InputError
from bpe_ui.compute import processes
from bpe_ui.compute.lanes import Lanes, Turn, is_long_work

SHORT = 4.0  # seconds of the processor, after which any task counts as long work


class WorkerDiedError(InputError):
    """Nothing was wrong with the input, so the same request may work next time."""


class Result(NamedTuple):
    value: object
    pickled_size: int


class _SnapshotPickler(pickle.Pickler):
    """Arguments are shared, and another visitor's thread may fill a cached property meanwhile."""

    def reducer_override(self, value: Any) -> Any:
        if callable(value) or not getattr(value, "__dict__", None):
            return NotImplemented
        parts = value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        return tuple(part.copy() if part is vars(value) else part for part in parts)


class Task:
    """The call `function(*arguments, progress=...)`. Any thread may watch it or cancel it."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self.share = 0.0  # the last progress that the function reported
        self.turn = Turn(is_long_work())
        self._call = function, arguments
        self._lanes: Lanes | None = None
        self._worker: processes.Worker | None = None
        self._lock = threading.Lock()

    def cancel(self) -> None:
        """Kill its worker. If it is still waiting for one, it will never start."""
        with self._lock:
            self.turn.is_cancelled = True
            if self._lanes:
                self._lanes.cancel(self.turn)
            if self._worker:
                self._worker.process.kill()

    def perform(self, lanes: Lanes) -> bytes:
        """Wait for a turn, make the call in a worker, and return the pickled result."""
        self._lanes, pickled = lanes, None
        while pickled is None:
            self.share = 0.0
            with lanes.entered(self.turn):
                pickled = self._attempt(lanes)
        return pickled

    def _attempt(self, lanes: Lanes) -> bytes | None:
        with self._lock:  # or a cancel could slip in between the check and the start
            if self.turn.is_cancelled:
                raise CancelledError
            worker = self._worker = processes.take()
        pickled, start = None, time.monotonic()
        try:
            pickled = self._converse(worker, lanes)
            return pickled
        finally:
            with self._lock:  # a late cancel must not kill another task's worker
                self._worker = None
            worker.worked += time.monotonic() - start
            if pickled is None or self.turn.is_cancelled:
                worker.end()
            else:
                processes.give_back(worker)

    def _converse(self, worker: processes.Worker, lanes: Lanes) -> bytes | None:
        """None if the task proved to be long, and has to make way for short work."""
        _SnapshotPickler(worker.calls).dump(self._call)
        worker.calls.flush()  # it stays open: the worker ends when it closes, as at our death
        while True:
            match pickle.load(worker.answers):
                case "progress", share:
                    self.share = share
                case "effort", seconds if seconds > SHORT and not self.turn.is_long:
                    if not lanes.overrun(self.turn):
                        return None
                case "refused", reason:
                    raise InputError(reason)
                case "result", pickled:
                    return cast(bytes, pickled)


class Pool:
    """Lets a few tasks run at once."""

    def __init__(self, workers: int) -> None:
        self.lanes = Lanes(workers)

    def run(self, task: Task) -> Result:
        """Wait for a free worker, and then for the task's result.

        A task that is cancelled before it starts raises `CancelledError`. One whose worker ends
        early, even by being cancelled, raises `WorkerDiedError`.
        """
        try:
            pickled = task.perform(self.lanes)
            return Result(pickle.loads(pickled), len(pickled))
        except (OSError, EOFError, pickle.UnpicklingError) as error:  # the pipe broke off
            if processes.is_closing.is_set():
                raise WorkerDiedError(
                    "The server is being stopped. Try again when it has been started."
                ) from None
            raise WorkerDiedError(
                "The process that was doing this work stopped, perhaps for lack of memory. "
                "Try again, or use a smaller corpus."
            ) from error
