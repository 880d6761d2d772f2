"""Running calls in worker processes, a few at a time. worker.py is the program that they run.

Calls queue in two lanes, short and long, and long work never gets the last free worker. Work is
long if its caller says so with `long_work`, or once it has used SHORT seconds of CPU time.
"""

import io
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bpe_core import InputError
from bpe_core.child import Child

SHORT = 4.0  # seconds of CPU time, after which any task counts as long work
SPARES = 2  # idle workers at most: one that has just finished, and one started to replace it
MAX_WORK_TIME = 3.0  # seconds, after which a worker may hold much memory, and so is not reused

USUAL_MODULES = ["bpe_core.metrics.suitability", "bpe_core.checker.check", "bpe_ui.player.merges"]

_is_long = ContextVar("is_long", default=False)
_is_closing = threading.Event()
_keeps_spares = threading.Event()
_workers: set["Worker"] = set()  # those of every pool
_spares: list["Worker"] = []  # idle workers, ready for the next task
_lock = threading.Lock()


class WorkerDiedError(InputError):
    """Nothing was wrong with the input, so the same request may work next time."""


class _MakeWayError(Exception):
    pass


@contextmanager
def long_work(is_long: bool = True) -> Iterator[None]:
    """The tasks that this thread starts inside the block go in the long lane."""
    token = _is_long.set(is_long or _is_long.get())
    try:
        yield
    finally:
        _is_long.reset(token)


@dataclass(eq=False)
class Turn:
    """A task's entry in the queue."""

    is_long: bool = False
    is_cancelled: bool = False


class Lanes:
    """First come, first served, within each lane. A host with one worker has one for each."""

    def __init__(self, workers: int) -> None:
        self._total = max(workers, 2)
        self._limits = {False: workers, True: self._total - 1}  # workers at once, by `is_long`
        self._waiting: list[Turn] = []
        self._working: list[Turn] = []
        self._changed = threading.Condition()

    @contextmanager
    def entered(self, turn: Turn) -> Iterator[None]:
        with self._changed:
            self._waiting.append(turn)
            self._admit()
            self._changed.wait_for(lambda: turn not in self._waiting)
            if turn not in self._working:
                raise CancelledError
        try:
            yield
        finally:
            with self._changed:
                self._working.remove(turn)
                self._admit()

    def place(self, turn: Turn) -> int:
        """Its place in its lane's queue, from 1, or 0 if it is not waiting."""
        with self._changed:
            queue = [each for each in self._waiting if each.is_long == turn.is_long]
            return queue.index(turn) + 1 if turn in queue else 0

    def cancel(self, turn: Turn) -> None:
        with self._changed:
            turn.is_cancelled = True
            self._admit()

    def move_to_long_lane(self, turn: Turn) -> bool:
        """For a running task. If that lane has no room, the task must stop and queue again."""
        with self._changed:
            has_room = self._count(is_long=True) < self._limits[True]
            turn.is_long = True
            if has_room:
                self._admit()
            return has_room

    def _count(self, is_long: bool) -> int:
        return sum(each.is_long == is_long for each in self._working)

    def _admit(self) -> None:
        for turn in list(self._waiting):
            has_room = self._count(turn.is_long) < self._limits[turn.is_long]
            if turn.is_cancelled:
                self._waiting.remove(turn)
            elif has_room and len(self._working) < self._total:
                self._waiting.remove(turn)
                self._working.append(turn)
        self._changed.notify_all()


class Worker(Child):
    def __init__(self, *modules: str) -> None:
        super().__init__(Path(__file__).with_name("worker.py"), *modules, stderr=None)
        self.worked = 0.0  # seconds
        if sys.platform != "win32" and modules:  # nobody waits for a spare's imports
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + 10)
        _workers.add(self)
        if _is_closing.is_set():  # checked last, so that `end_all_workers` cannot miss this one
            self.process.kill()

    def close(self) -> None:
        super().close()
        _workers.discard(self)


@contextmanager
def keeping_spares() -> Iterator[None]:
    """Inside the block, a task finds a worker that has already started and done its imports."""
    with _lock:
        _keeps_spares.set()
        _replace_spare()
    try:
        yield
    finally:
        with _lock:
            _keeps_spares.clear()
            while _spares:
                _spares.pop().close()


def take() -> Worker:
    with _lock:
        while _spares and not _spares[-1].is_alive:  # killed while it waited
            _spares.pop().close()
        worker = _spares.pop() if _spares else Worker()
        _replace_spare()
    return worker


def give_back(worker: Worker) -> None:
    """Keep a worker that has finished its call as a spare, or else end it."""
    with _lock:
        if _keeps_spares.is_set() and worker.worked < MAX_WORK_TIME and len(_spares) < SPARES:
            _spares.append(worker)
            return
    worker.close()


def end_all_workers() -> None:
    """For a server that is stopping, which would otherwise wait until every task was done."""
    _is_closing.set()
    for worker in _workers.copy():
        worker.process.kill()


def _replace_spare() -> None:
    if _keeps_spares.is_set() and not _spares:
        _spares.append(Worker(*USUAL_MODULES))


class _SnapshotPickler(pickle.Pickler):
    """Copies each object's attributes first, since another thread may add one while we pickle."""

    def reducer_override(self, value: Any) -> Any:
        if callable(value) or not getattr(value, "__dict__", None):
            return NotImplemented
        parts = value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        return tuple(part.copy() if part is vars(value) else part for part in parts)


def snapshot(value: object) -> bytes:
    file = io.BytesIO()
    _SnapshotPickler(file).dump(value)
    return file.getvalue()


class Task:
    """The call `function(*arguments)`. Any thread may watch it or cancel it."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self.share = 0.0  # the last progress that the function reported
        self.turn = Turn(_is_long.get())
        self._call = function, *arguments
        self._lanes: Lanes | None = None
        self._worker: Worker | None = None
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
        with self._lock:  # or a cancel could come between the check and the start
            if self.turn.is_cancelled:
                raise CancelledError
            worker = self._worker = take()
        pickled, start = None, time.monotonic()
        try:
            pickled = self._call_worker(worker, lanes)
            return pickled
        finally:
            with self._lock:  # a late cancel must not kill another task's worker
                self._worker = None
            worker.worked += time.monotonic() - start
            if pickled is None or self.turn.is_cancelled:
                worker.close()
            else:
                give_back(worker)

    def _call_worker(self, worker: Worker, lanes: Lanes) -> bytes | None:
        """None if the task proved to be long, and has to make way for short work."""

        def told(news: tuple[str, float]) -> None:
            kind, value = news
            if kind == "progress":
                self.share = value
            elif value > SHORT and not (self.turn.is_long or lanes.move_to_long_lane(self.turn)):
                raise _MakeWayError

        try:
            answer: bytes | str = worker.ask(*self._call, told=told, pickler=_SnapshotPickler)
        except _MakeWayError:
            return None
        if isinstance(answer, str):
            raise InputError(answer)
        return answer


class Pool:
    """Lets a few tasks run at once."""

    def __init__(self, workers: int) -> None:
        self.lanes = Lanes(workers)

    def run(self, task: Task) -> bytes:
        """Wait for a free worker, and then for the task's pickled result.

        A task that is cancelled before it starts raises `CancelledError`. One whose worker ends
        early, even by being cancelled, raises `WorkerDiedError`.
        """
        try:
            return task.perform(self.lanes)
        except (OSError, EOFError) as error:
            if _is_closing.is_set():
                raise WorkerDiedError(
                    "The server is being stopped. Try again when it has been started."
                ) from None
            raise WorkerDiedError(
                "The process that was doing this work stopped, perhaps for lack of memory. "
                "Try again, or use a smaller corpus."
            ) from error
