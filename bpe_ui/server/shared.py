"""Work that all visitors share, so that equal requests are computed only once.

A request looks in the memory cache, then among the running jobs, then in the disk cache. Only if
all three fail is its result computed, in the caller's thread or in a worker process.
"""

import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar, cast

from bpe_core.algorithms.run import Run
from bpe_core.progress import Progress, silent
from bpe_ui.server import limits
from bpe_ui.server.cache import Cache, CacheItem, fingerprint
from bpe_ui.server.disk_cache import DiskCache
from bpe_ui.server.workers import Pool, Task, snapshot

T = TypeVar("T")
GRACE = 1.0  # seconds that a job goes on with nobody waiting, since the page may only be rerunning
REPORT_EVERY = 0.15  # seconds between two reports of progress
# Objects take about this many times the bytes of their pickle. A run's are nearly all tiny.
PER_PICKLED_BYTE, PER_PICKLED_BYTE_OF_A_RUN = 4, 8

Requests = list[tuple[Cache, str]]  # the name of each result that was handed out, with its cache
_requests: ContextVar[Requests | None] = ContextVar("requests", default=None)


@dataclass
class Job:
    """One result, which any number of threads may be waiting for."""

    key: object
    name: str  # the key's fingerprint
    task: Task | None  # None if a thread of this process computes the result
    future: Future[object] = field(default_factory=Future)
    waiters: int = 0
    left_at: float = 0.0  # when the last waiter left


class SharedWork:
    """A cache of `budget` bytes, and the workers that fill it."""

    def __init__(self, budget: int, workers: int = 2, disk: DiskCache | None = None) -> None:
        self.configure(budget, workers, disk)
        self._running: dict[str, Job] = {}
        # One lock for both, so that a finished job moves from running to cached in a single step.
        self._lock = threading.Lock()

    def configure(self, budget: int, workers: int = 2, disk: DiskCache | None = None) -> None:
        """Call it only while no work is running. It empties the memory cache."""
        self._cache, self._pool, self._disk = Cache(budget), Pool(workers), disk or DiskCache()

    def remember(
        self, key: object, make: Callable[[], T], size: Callable[[T], int] | None = None
    ) -> T:
        """`make()`, in this thread, unless it is cached or another thread is computing it."""
        job, is_new = self._join(key)
        if is_new:
            try:
                stored = self._disk.read(key, job.name)
                value = pickle.loads(stored) if stored else make()
                if not stored and self._disk.accepts(key):
                    # Pickle it before it is shared, while no visitor's text can have got into it.
                    stored = snapshot(value)
                    self._disk.write(key, job.name, stored)
                self._finish(job, value, size(value) if size else _estimated_size(value, stored))
            except BaseException as error:  # or the other waiters would wait for ever
                self._fail(job, error)
        elif not isinstance(job.future.exception(), Exception | None):
            return self.remember(key, make, size)  # Streamlit stopped the page that was making it
        return cast(T, self._result(job))

    def in_worker(
        self,
        key: object,
        function: Callable[..., T],
        *arguments: object,
        progress: Progress = silent,
    ) -> T:
        """`function(*arguments)` in a worker. To give up, raise in `progress`."""
        task = Task(function, *arguments)
        job, is_new = self._join(key, task)
        if is_new:
            # In a thread of its own, because this caller may leave while others still wait.
            threading.Thread(target=self._work, args=(job, task), daemon=True).start()
        try:
            while not wait([job.future], timeout=REPORT_EVERY).done:
                progress(job.task.share if job.task else 0.0)
            return cast(T, self._result(job))
        finally:
            self._leave(job)

    def holds(self, key: object) -> bool:
        """Is the result in memory?"""
        with self._lock:
            return fingerprint(key) in self._cache

    def place_in_queue(self, key: object) -> int:
        """From 1, or 0 if it is not waiting for a worker."""
        job = self._running.get(fingerprint(key))
        return self._pool.lanes.place(job.task.turn) if job and job.task else 0

    def _join(self, key: object, task: Task | None = None) -> tuple[Job, bool]:
        """The job to wait for, and whether it is new, in which case the caller must get it done."""
        name = fingerprint(key)
        with self._lock:
            job = self._running.get(name) or Job(key, name, task)
            job.waiters += 1
            if name in self._cache:
                job.future.set_result(self._cache[name].value)
                return job, False
            is_new = name not in self._running
            self._running[name] = job
            return job, is_new

    def _result(self, job: Job) -> object:
        value = job.future.result()  # first, since work that fails is not meant to be cached
        if (requests := _requests.get()) is not None:
            requests.append((self._cache, job.name))
        return value

    def _work(self, job: Job, task: Task) -> None:
        try:
            stored = self._disk.read(job.key, job.name)
            pickled = stored or self._pool.run(task)
            value = pickle.loads(pickled)
            if not stored:
                self._disk.write(job.key, job.name, pickled)
            self._finish(job, value, _estimated_size(value, pickled))
        except Exception as error:
            self._fail(job, error)

    def _finish(self, job: Job, value: object, size: int) -> None:
        with self._lock:
            if self._unlist(job):
                self._cache.put(job.name, CacheItem(value, size))
        job.future.set_result(value)

    def _fail(self, job: Job, error: BaseException) -> None:
        """Errors are not cached, so the next request tries again."""
        with self._lock:
            self._unlist(job)
        job.future.set_exception(error)

    def _leave(self, job: Job) -> None:
        with self._lock:
            job.waiters -= 1
            job.left_at = time.monotonic()
        if not job.future.done():
            timer = threading.Timer(GRACE * 1.1, self._cancel_if_unwanted, (job,))
            timer.daemon = True
            timer.start()

    def _cancel_if_unwanted(self, job: Job) -> None:
        with self._lock:
            is_unwanted = not job.waiters and time.monotonic() - job.left_at >= GRACE
            if is_unwanted and self._unlist(job) and job.task:
                job.task.cancel()

    def _unlist(self, job: Job) -> bool:
        """Take the job off the running list, if it is still there. Call it with the lock held."""
        # After a job is cancelled, a newer one may be running under the same name.
        is_listed = self._running.get(job.name) is job
        if is_listed:
            del self._running[job.name]
        return is_listed


def _estimated_size(value: object, pickled: bytes | None) -> int:
    if isinstance(value, str | bytes):
        return sys.getsizeof(value)
    size = len(pickled or snapshot(value))
    arrays = getattr(value, "array_bytes", 0)  # they take no more room than their pickle
    times = PER_PICKLED_BYTE_OF_A_RUN if isinstance(value, Run) else PER_PICKLED_BYTE
    return arrays + times * (size - arrays)


@contextmanager
def recording_requests() -> Iterator[Requests]:
    """List the results that this thread gets inside the block, for `are_all_cached`."""
    requests: Requests = []
    token = _requests.set(requests)
    try:
        yield requests
    finally:
        _requests.reset(token)


def are_all_cached(requests: Requests) -> bool:
    return all(name in cache for cache, name in requests)


RESULTS = SharedWork(budget=0)  # runs and measures
FRAMES = SharedWork(budget=0)  # with its own workers, so that stepping never waits for a training
TOKENIZERS = SharedWork(budget=0)  # from the hub, and from visitors' files


def configure(sizes: limits.Sizes, disk: DiskCache | None = None) -> None:
    RESULTS.configure(sizes.results * 10**6, sizes.workers, disk)
    FRAMES.configure(sizes.frames * 10**6, sizes.frame_workers, disk)
    TOKENIZERS.configure(sizes.tokenizers * 10**6)


configure(limits.USUAL)  # until the server starts, and reads its settings
