"""The child of regex_guard.py. It imports only engine.py from BPE Lab, to start quickly."""

import contextlib
import runpy
from functools import lru_cache
from pathlib import Path
from time import process_time
from typing import Any

engine = runpy.run_path(str(Path(__file__).with_name("engine.py")))
engine["use_one_thread"]()
compiled = lru_cache(maxsize=16)(lambda document: engine["Engine"](engine["parse"](document)))


def answer(_: object, document: str, method: str, argument: Any, options: dict[str, bool]) -> float:
    """The seconds of CPU time that the call takes."""
    call, started = getattr(compiled(document), method), process_time()
    with contextlib.suppress(Exception):  # the real call will report the same error
        call(argument, **options)
    return process_time() - started
