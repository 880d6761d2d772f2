"""Settings of the Python process that keep a busy server quick and small, and let it stop."""

import ctypes
import gc
import logging
import platform
import signal
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import FrameType

from bpe_ui.compute import memory, shared
from bpe_ui.compute.processes import end_all_workers, kept_warm

M_ARENA_MAX = -8  # from glibc's malloc.h


@asynccontextmanager
async def tuned(app: object) -> AsyncIterator[None]:
    shared.fit(memory.sizes())  # not on import: a host's secrets reach the environment only now
    # A page run hands over the interpreter's lock dozens of times. By default, each time could
    # cost it 5 ms of waiting for a busy thread.
    sys.setswitchinterval(0.0005)
    # Collections stop every thread. They need not look at the libraries, or come so often.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    # Page runs are threads. With a heap each, what one frees is of no use to the next.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    if threading.current_thread() is threading.main_thread():  # no other may handle signals
        _end_workers_at(signal.SIGINT)
        _end_workers_at(signal.SIGTERM)
    with kept_warm():
        yield


def _end_workers_at(kind: signal.Signals) -> None:
    """The web server stops only when its requests are answered, and they may wait for workers."""
    stop_server = signal.getsignal(kind)
    if not callable(stop_server):
        return

    def stop(number: int, frame: FrameType | None) -> None:
        logging.disable(logging.ERROR)  # or Streamlit prints a traceback for each job cut short
        end_all_workers()
        stop_server(number, frame)

    signal.signal(kind, stop)
