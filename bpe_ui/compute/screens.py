"""What one visitor is looking at, so that the caches can keep it meanwhile."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

IDLE = 600  # seconds without a run, after which a tab gives way if another needs its room

_drawing: ContextVar["Screen | None"] = ContextVar("the screen being drawn", default=None)


class Screen:
    """It shows whatever has been asked for since the start of its last whole run."""

    def __init__(self, is_open: Callable[[], bool] = lambda: True) -> None:
        self.is_open = is_open
        self.run = 0
        self.shown_since = 0  # what only earlier runs asked for is no longer shown
        self._drawn_at = time.monotonic()

    @property
    def is_idle(self) -> bool:
        return time.monotonic() - self._drawn_at > IDLE

    @contextmanager
    def drawing(self, keeps: int = 0) -> Iterator[None]:
        """A whole run replaces all but `keeps` earlier runs. One cut short replaces none."""
        run = self.run = self.run + 1
        with self.adding():
            yield
        self.shown_since = max(self.shown_since, run - keeps)

    @contextmanager
    def adding(self) -> Iterator[None]:
        self._drawn_at = time.monotonic()
        token = _drawing.set(self)
        try:
            yield
        finally:
            _drawing.reset(token)


def current() -> Screen | None:
    return _drawing.get()
