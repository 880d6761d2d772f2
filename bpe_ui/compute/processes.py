"""Starting and ending workers, and keeping some ready. worker.py is the other end."""

# Why not a library? Streamlit puts the running page in `__main__`, and a worker must not import it.
# Measured on Linux with 2 cores:
# - multiprocessing's spawn, and Pebble 5.2 on top of it, run the page again in the worker.
# - loky 3.7 cannot kill one task of several, and its workers outlive a server that is killed.
# - Pebble's pool of loky processes hangs other tasks if a worker dies while sending its result.
# - One Pebble task for each loky process works. But it starts in 0.49 s against our 0.36 s, keeps
#   two more processes (21 MB), and still needs a pipe of ours to report progress.

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# -P leaves the current folder off the path, where someone's tokenize.py would hide Python's own.
WORKER = [sys.executable, "-P", "-m", "bpe_ui.compute.worker"]
USUAL_MODULES = ["bpe_core.analysis.ranking", "bpe_core.checking", "bpe_ui.player.reels.merges"]
SPARES = 2  # at most: one that has just finished, and the one that was started to replace it
WORN_OUT = 3.0  # seconds of work, after which a worker may hold much memory, and is not kept
# Ctrl-C goes to a whole group of processes, and a worker that got it would print a traceback.
if sys.platform == "win32":
    _OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _OWN_GROUP: dict[str, Any] = {"process_group": 0}

is_closing = threading.Event()
_keeps_spares = threading.Event()
_workers: set["Worker"] = set()  # those of every pool
_spares: list["Worker"] = []
_lock = threading.Lock()


class Worker:
    def __init__(self, *modules: str) -> None:
        # A pickle holds only a function's name, so the worker must find the same modules as we do.
        paths = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"}
        self.process = subprocess.Popen(
            [*WORKER, *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=env,
            **_OWN_GROUP,
        )
        assert self.process.stdin and self.process.stdout
        self.calls, self.answers = self.process.stdin, self.process.stdout
        self.worked = 0.0  # seconds
        if sys.platform != "win32" and modules:  # nobody waits for a spare's imports
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + 10)
        _workers.add(self)
        if is_closing.is_set():  # checked last, so that `end_all_workers` cannot miss this one
            self.process.kill()

    def end(self) -> None:
        self.process.kill()  # which saves waiting for Python to free its objects
        self.process.wait()
        _workers.discard(self)
        for pipe in self.calls, self.answers:
            with contextlib.suppress(OSError):  # closing flushes, and the reader is gone
                pipe.close()


@contextlib.contextmanager
def kept_warm() -> Iterator[None]:
    """Meanwhile, a task finds a worker that has already started and done its imports."""
    with _lock:
        _keeps_spares.set()
        _replace_spare()
    try:
        yield
    finally:
        with _lock:
            _keeps_spares.clear()
            while _spares:
                _spares.pop().end()


def take() -> Worker:
    with _lock:
        while _spares and _spares[-1].process.poll() is not None:  # killed while it waited
            _spares.pop().end()
        worker = _spares.pop() if _spares else Worker()
        _replace_spare()
    return worker


def give_back(worker: Worker) -> None:
    """Only one that has answered its call."""
    with _lock:
        if _keeps_spares.is_set() and worker.worked < WORN_OUT and len(_spares) < SPARES:
            _spares.append(worker)
            return
    worker.end()


def end_all_workers() -> None:
    """For a server that is stopping, which would otherwise wait until every task was done."""
    is_closing.set()
    for worker in _workers.copy():
        worker.process.kill()


def _replace_spare() -> None:
    if _keeps_spares.is_set() and not _spares:
        _spares.append(Worker(*USUAL_MODULES))
