"""Settings of the Python process that keep one visitor's work from stalling the others."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


@asynccontextmanager
async def tuned(app: object) -> AsyncIterator[None]:
    # A page run hands over the interpreter's lock dozens of times. By default, each time could
    # cost it 5 ms of waiting for a busy thread.
    sys.setswitchinterval(0.0005)
    # Collections stop every thread. They need not look at the libraries, or come so often.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    yield
