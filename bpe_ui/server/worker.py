"""The child of workers.py. It makes calls, and tells of their progress and their CPU time."""

import gc
import importlib
import inspect
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from functools import partial

from bpe_core import InputError
from bpe_core.child import Tell
from bpe_core.text.custom_split import shared_regex_budget


def start(*modules: str) -> None:
    """A spare imports these while it waits."""
    if sys.platform != "win32" and not modules:  # a spare was started at low priority
        os.nice(10)  # visitors' clicks come first
    gc.disable()  # training makes no reference cycles, so collecting between calls is enough
    for module in modules:
        importlib.import_module(module)
    gc.freeze()


@shared_regex_budget()
def answer(tell: Tell, function: Callable[..., object], *arguments: object) -> bytes | str:
    """The pickled result, or why the input is refused. A function may take a `progress`."""
    done, started = threading.Event(), time.process_time()

    def report_cpu_time() -> None:
        """Not clock time, which on a busy host would make any task look long."""
        while not done.wait(0.25):
            tell(("cpu time", time.process_time() - started))

    if "progress" in inspect.signature(function).parameters:
        function = partial(function, progress=lambda share: tell(("progress", share)))
    reporter = threading.Thread(target=report_cpu_time, daemon=True)
    reporter.start()
    try:
        return pickle.dumps(function(*arguments))
    except InputError as error:
        return str(error)
    finally:
        done.set()
        reporter.join()  # or its last report could be taken for the next task's
        threading.Timer(0.05, gc.collect).start()  # once the answer is on its way
