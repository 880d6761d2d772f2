"""Calls that each run in a process of their own, a few at a time. worker.py is the other end."""

# Why not a library? Streamlit puts the running page in `__main__`, and a worker must not import it.
# Measured on Linux with 2 cores:
# - multiprocessing's spawn, and Pebble 5.2 on top of it, run the page again in the worker.
# - loky 3.7 cannot kill one task of several, and its workers outlive a server that is killed.
# - Pebble's pool of loky processes hangs other tasks if a worker dies while sending its result.
# - One Pebble task for each loky process works. But it starts in 0.49 s against our 0.36 s, keeps
#   two more processes (21 MB), and still needs a pipe of ours to report progress.

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any, NamedTuple, cast

from bpe_core import InputError

# -P leaves the current folder off the path, where someone's tokenize.py would hide Python's own.
WORKER = [sys.executable, "-P", "-m", "bpe_ui.compute.worker"]
# Ctrl-C goes to a whole group of processes, and a worker that got it would print a traceback.
if sys.platform == "win32":
    _OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _OWN_GROUP: dict[str, Any] = {"process_group": 0}

_workers: set[subprocess.Popen[bytes]] = set()  # those of every pool
_is_closing = threading.Event()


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
        self._call = function, arguments
        self._is_cancelled = False
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def cancel(self) -> None:
        """Kill its worker. If it is still waiting for one, it will never start."""
        with self._lock:
            self._is_cancelled = True
            if self._process:
                self._process.kill()

    def perform(self) -> bytes:
        """Make the call in a new worker, and return the pickled result."""
        with self._lock:  # or a cancel could slip in between the check and the start
            if self._is_cancelled:
                raise CancelledError
            process = self._process = _start_worker()
        try:
            return self._converse(process)
        finally:
            _end_worker(process)

    def _converse(self, process: subprocess.Popen[bytes]) -> bytes:
        assert process.stdin and process.stdout
        _SnapshotPickler(process.stdin).dump(self._call)
        process.stdin.flush()  # it stays open: the worker ends when it closes, as at our death
        while True:
            match pickle.load(process.stdout):
                case "progress", share:
                    self.share = share
                case "refused", reason:
                    raise InputError(reason)
                case "result", pickled:
                    return cast(bytes, pickled)


class Pool:
    """Lets at most `workers` tasks run at once."""

    def __init__(self, workers: int) -> None:
        self._slots = threading.Semaphore(workers)

    def run(self, task: Task) -> Result:
        """Wait for a free slot, and then for the task's result.

        A task that is cancelled before it starts raises `CancelledError`. One whose worker ends
        early, even by being cancelled, raises `WorkerDiedError`.
        """
        try:
            with self._slots:
                pickled = task.perform()
            return Result(pickle.loads(pickled), len(pickled))
        except (OSError, EOFError, pickle.UnpicklingError) as error:  # the pipe broke off
            if _is_closing.is_set():
                raise WorkerDiedError(
                    "The server is being stopped. Try again when it has been started."
                ) from None
            raise WorkerDiedError(
                "The process that was doing this work stopped, perhaps for lack of memory. "
                "Try again, or use a smaller corpus."
            ) from error


def end_all_workers() -> None:
    """For a server that is stopping, which would otherwise wait until every task was done."""
    _is_closing.set()
    for process in _workers.copy():
        process.kill()


def _start_worker() -> subprocess.Popen[bytes]:
    # A pickle holds only the name of a function, so the worker must find the same modules as we do.
    paths = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"}
    process = subprocess.Popen(
        WORKER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env, **_OWN_GROUP
    )
    _workers.add(process)
    if _is_closing.is_set():  # checked last, so that `end_all_workers` cannot miss this one
        process.kill()
    return process


def _end_worker(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin and process.stdout
    process.kill()  # even after a result, which saves waiting for Python to free its objects
    process.wait()
    _workers.discard(process)
    for pipe in process.stdin, process.stdout:
        with contextlib.suppress(OSError):  # closing flushes, and the reader is gone
            pipe.close()
