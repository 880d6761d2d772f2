"""Settings of the Python process that keep a busy server quick and small."""

import ctypes
import gc
import platform
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

M_ARENA_MAX = -8  # from glibc's malloc.h


@asynccontextmanager
async def tuned(app: object) -> AsyncIterator[None]:
    # A page run hands over the interpreter's lock dozens of times. By default, each time could
    # cost it 5 ms of waiting for a busy thread.
    sys.setswitchinterval(0.0005)
    # Collections stop every thread. They need not look at the libraries, or come so often.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    # Page runs are threads. With a heap each, what one frees is of no use to the next.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    yield
