"""Whose turn it is to have a worker. Long work never gets the last one."""

import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

_is_long = ContextVar("is_long", default=False)


@contextmanager
def long_work(is_long: bool = True) -> Iterator[None]:
    """What this thread asks of a worker meanwhile leaves a worker free for short work.

    Someone who asks for the same result as short work joins the job, and takes it out of the queue.
    """
    token = _is_long.set(is_long or _is_long.get())
    try:
        yield
    finally:
        _is_long.reset(token)


def is_long_work() -> bool:
    return _is_long.get()


@dataclass(eq=False)
class Turn:
    is_long: bool = False
    has_overrun: bool = False  # it was asked for as short work, and proved to be long
    is_cancelled: bool = False


class Lanes:
    """First come, first served, within each lane. A host with one worker has one for each."""

    def __init__(self, workers: int) -> None:
        self._total = max(workers, 2)
        self._widths = {False: workers, True: self._total - 1}  # by `is_long`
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
        """In its lane's queue, from 1. It is 0 for one that is not waiting."""
        with self._changed:
            queue = [each for each in self._waiting if each.is_long == turn.is_long]
            return queue.index(turn) + 1 if turn in queue else 0

    def cancel(self, turn: Turn) -> None:
        with self._changed:
            turn.is_cancelled = True
            self._admit()

    def hurry(self, turn: Turn) -> None:
        """Move it to the short lane, unless it has started or is known to be long."""
        with self._changed:
            if not (turn.has_overrun or turn in self._working):
                turn.is_long = False
                self._admit()

    def overrun(self, turn: Turn) -> bool:
        """Move it to the long lane. If that has no room, it must stop and queue again."""
        with self._changed:
            has_room = self._count(is_long=True) < self._widths[True]
            turn.is_long = turn.has_overrun = True
            if has_room:
                self._admit()
            return has_room

    def _count(self, is_long: bool) -> int:
        return sum(each.is_long == is_long for each in self._working)

    def _admit(self) -> None:
        for turn in list(self._waiting):
            has_room = self._count(turn.is_long) < self._widths[turn.is_long]
            if turn.is_cancelled:
                self._waiting.remove(turn)
            elif has_room and len(self._working) < self._total:
                self._waiting.remove(turn)
                self._working.append(turn)
        self._changed.notify_all()
