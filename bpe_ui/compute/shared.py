"""Work that all visitors share: done once, kept in a bounded cache, and in a worker if heavy."""

import contextlib
import dataclasses
import hashlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from bpe_core import InputError
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import Corpus

T = TypeVar("T")
GRACE = 1.0  # seconds that a job outlives its last waiter, who may only be rerunning the page
IN_MEMORY = 4  # objects take about this many times the bytes of their pickle
WORKER = [sys.executable, "-P", "-m", "bpe_ui.compute.worker"]


def digest(data: bytes) -> bytes:
    """Stands for a file in a key."""
    return hashlib.sha256(data).digest()


def fingerprint(value: object) -> str:
    """A key that is equal exactly when the values are."""

    def plain(value: object) -> object:
        if isinstance(value, Corpus):
            return value.digest
        if dataclasses.is_dataclass(value):
            return [plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
        if isinstance(value, Mapping):
            return plain(list(value.items()))
        if isinstance(value, tuple | list):
            return [plain(item) for item in value]
        if value is None or isinstance(value, str | bytes | int | float):
            return value
        raise TypeError(f"A {type(value).__name__} cannot be part of a key.")

    return hashlib.sha256(ascii(plain(value)).encode()).hexdigest()


@dataclasses.dataclass
class Job:
    future: Future[Any] = dataclasses.field(default_factory=Future)
    share: float = 0.0
    waiters: int = 0
    left_at: float = 0.0  # when the last waiter left
    process: subprocess.Popen[bytes] | None = None


class Jobs:
    def __init__(self, budget: int, workers: int = 2) -> None:
        self.cache: LRUCache[str, tuple[Any, int]] = LRUCache(budget, getsizeof=lambda e: e[1])
        self.running: dict[str, Job] = {}
        self.lock = threading.Lock()
        self.slots = threading.Semaphore(workers)

    def remember(
        self, key: object, make: Callable[[], T], size: Callable[[T], int] | None = None
    ) -> T:
        """`make()`, in this thread, unless it is cached or another thread is already at it."""
        name = fingerprint(key)
        job, is_new = self._join(name)
        if is_new:
            try:
                value = make()
                self._finish(
                    name, job, value, size(value) if size else IN_MEMORY * len(pickle.dumps(value))
                )
            except BaseException as error:  # or those who wait for it would wait for ever
                self._fail(name, job, error)
        return cast(T, job.future.result())

    def in_worker(
        self,
        key: object,
        function: Callable[..., T],
        *arguments: object,
        progress: Progress = silent,
    ) -> T:
        """`function(*arguments, progress=...)` in a process. Leave by raising from `progress`."""
        name = fingerprint(key)
        job, is_new = self._join(name)
        if is_new:
            call = function, arguments
            threading.Thread(target=self._work, args=(name, job, call), daemon=True).start()
        try:
            while not wait([job.future], timeout=0.15).done:
                progress(job.share)
            return cast(T, job.future.result())
        finally:
            with self.lock:
                job.waiters -= 1
                job.left_at = time.monotonic()
            if not job.future.done():
                timer = threading.Timer(GRACE * 1.1, self._drop_if_unwanted, (name, job))
                timer.daemon = True
                timer.start()

    def holds(self, key: object) -> bool:
        with self.lock:
            return fingerprint(key) in self.cache

    def _join(self, name: str) -> tuple[Job, bool]:
        with self.lock:
            job = self.running.get(name) or Job()
            job.waiters += 1
            if name in self.cache:
                job.future.set_result(self.cache[name][0])
                return job, False
            is_new = name not in self.running
            self.running[name] = job
            return job, is_new

    def _finish(self, name: str, job: Job, value: object, size: int) -> None:
        with self.lock:
            if self.running.get(name) is job:
                del self.running[name]
                self.cache[name] = value, min(size + 500, int(self.cache.maxsize))
        job.future.set_result(value)

    def _fail(self, name: str, job: Job, error: BaseException) -> None:
        with self.lock:
            if self.running.get(name) is job:
                del self.running[name]
        job.future.set_exception(error)

    def _drop_if_unwanted(self, name: str, job: Job) -> None:
        with self.lock:
            unwanted = not job.waiters and time.monotonic() - job.left_at >= GRACE
            if unwanted and self.running.get(name) is job:
                del self.running[name]
                if job.process:
                    job.process.kill()

    def _work(self, name: str, job: Job, call: object) -> None:
        try:
            with self.slots:
                with self.lock:
                    if self.running.get(name) is not job:
                        return  # dropped while it waited for a slot
                    job.process = _start_worker()
                data = _converse(job.process, job, call)
            self._finish(name, job, pickle.loads(data), IN_MEMORY * len(data))
        except (OSError, EOFError, pickle.UnpicklingError):
            message = (
                "The process that was doing this work stopped, perhaps for lack of memory. "
                "Try again, or use a smaller corpus."
            )
            self._fail(name, job, WorkerDiedError(message))
        except Exception as error:
            self._fail(name, job, error)


class WorkerDiedError(InputError):
    """Nothing was wrong with the input, so the same request may work next time."""


def _start_worker() -> subprocess.Popen[bytes]:
    # Not multiprocessing: it imports __main__ again, and Streamlit keeps replacing that.
    paths = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(WORKER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)


def _converse(process: subprocess.Popen[bytes], job: Job, call: object) -> bytes:
    assert process.stdin and process.stdout
    try:
        pickle.dump(call, process.stdin)
        process.stdin.close()
        while (message := pickle.load(process.stdout))[0] == "progress":
            job.share = message[1]
    finally:
        process.kill()
        process.wait()
        for pipe in process.stdin, process.stdout:
            with contextlib.suppress(OSError):
                pipe.close()
    if message[0] == "refused":
        raise InputError(message[1])
    return cast(bytes, message[1])


# Frames have workers of their own, so that stepping never waits for someone's training.
FRAMES = Jobs(budget=60_000_000)
JOBS = Jobs(budget=200_000_000, workers=max(2, min(4, os.cpu_count() or 1)))
