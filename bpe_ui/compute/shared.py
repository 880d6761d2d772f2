"""Work that all visitors share. It joins the cache to the pool, so that equal requests run once."""

import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import TypeVar, cast

from bpe_core.progress import Progress, silent
from bpe_ui.compute import memory, screens
from bpe_ui.compute.cache import Cache, Entry
from bpe_ui.compute.keys import fingerprint
from bpe_ui.compute.pool import Pool, Task

T = TypeVar("T")
GRACE = 1.0  # seconds that a job outlives its last waiter, who may only be rerunning the page
REPORT_EVERY = 0.15  # seconds between two reports of progress to a waiter
IN_MEMORY = 4  # objects take about this many times the bytes of their pickle


@dataclass
class Job:
    """One result, which any number of threads may be waiting for."""

    name: str
    task: Task | None  # None if a thread of this process makes the result
    future: Future[object] = field(default_factory=Future)
    waiters: int = 0
    shown_on: set[screens.Screen] = field(default_factory=set)
    left_at: float = 0.0  # when the last waiter left


class SharedWork:
    """A request gets the cached result, or else waits for an equal request, or else is run."""

    def __init__(self, budget: int, workers: int = 2, ceiling: int = 0) -> None:
        self.resize(budget, workers, ceiling)
        self._running: dict[str, Job] = {}
        # One lock for both, so that a finished job moves from running to cached in a single step.
        self._lock = threading.Lock()

    def resize(self, budget: int, workers: int = 2, ceiling: int = 0) -> None:
        """Only before any work is asked for."""
        self._cache = Cache(budget, ceiling)
        self._pool = Pool(workers)

    def remember(
        self, key: object, make: Callable[[], T], size: Callable[[T], int] | None = None
    ) -> T:
        """`make()`, in this thread, unless it is cached or another thread is already at it."""
        job, is_new = self._join(key)
        if is_new:
            try:
                value = make()
                self._finish(job, value, (size or _estimated_size)(value))
            except BaseException as error:  # or those who wait for it would wait for ever
                self._fail(job, error)
        elif not isinstance(job.future.exception(), Exception | None):
            return self.remember(key, make, size)  # the page that was making it has been stopped
        return cast(T, job.future.result())

    def in_worker(
        self,
        key: object,
        function: Callable[..., T],
        *arguments: object,
        progress: Progress = silent,
    ) -> T:
        """`function(*arguments, progress=...)` in a process. Leave by raising from `progress`."""
        task = Task(function, *arguments)
        job, is_new = self._join(key, task)
        if is_new:
            # In a thread of its own, because this caller may leave while others still wait.
            threading.Thread(target=self._work, args=(job, task), daemon=True).start()
        elif job.task and not task.turn.is_long:
            self._pool.lanes.hurry(job.task.turn)
        try:
            while not wait([job.future], timeout=REPORT_EVERY).done:
                progress(job.task.share if job.task else 0.0)
            return cast(T, job.future.result())
        finally:
            self._leave(job)

    def holds(self, key: object) -> bool:
        with self._lock:
            return fingerprint(key) in self._cache

    def place_in_queue(self, key: object) -> int:
        """From 1, or 0 if it is not waiting for a worker."""
        job = self._running.get(fingerprint(key))
        return self._pool.lanes.place(job.task.turn) if job and job.task else 0

    def keeps_all_of(self, screen: screens.Screen) -> bool:
        """Asked after a run, when it also lets go of what nobody is shown any more."""
        with self._lock:
            self._cache.trim()
            return not self._cache.has_lost(screen)

    def _join(self, key: object, task: Task | None = None) -> tuple[Job, bool]:
        """The job to wait for, and whether it is new, in which case the caller must get it done."""
        name, screen = fingerprint(key), screens.current()
        with self._lock:
            job = self._running.get(name) or Job(name, task)
            job.waiters += 1
            if name in self._cache:
                job.future.set_result(self._cache[name].value)
                if screen:
                    self._cache.hold(name, screen)
                return job, False
            if screen:
                job.shown_on.add(screen)
            is_new = name not in self._running
            self._running[name] = job
            return job, is_new

    def _work(self, job: Job, task: Task) -> None:
        try:
            result = self._pool.run(task)
            self._finish(job, result.value, IN_MEMORY * result.pickled_size)
        except Exception as error:
            self._fail(job, error)

    def _finish(self, job: Job, value: object, size: int) -> None:
        with self._lock:
            if self._retire(job):
                self._cache.put(job.name, Entry(value, size), job.shown_on)
        job.future.set_result(value)

    def _fail(self, job: Job, error: BaseException) -> None:
        """Errors are not cached, so the next request tries again."""
        with self._lock:
            self._retire(job)
        job.future.set_exception(error)

    def _leave(self, job: Job) -> None:
        with self._lock:
            job.waiters -= 1
            job.left_at = time.monotonic()
        if not job.future.done():
            timer = threading.Timer(GRACE * 1.1, self._drop_if_unwanted, (job,))
            timer.daemon = True
            timer.start()

    def _drop_if_unwanted(self, job: Job) -> None:
        with self._lock:
            is_unwanted = not job.waiters and time.monotonic() - job.left_at >= GRACE
            if is_unwanted and self._retire(job) and job.task:
                job.task.cancel()

    def _retire(self, job: Job) -> bool:
        """Take the job off the running list, if it is still there. Call it with the lock held."""
        # After a job is dropped, a newer one may be running under the same name.
        is_listed = self._running.get(job.name) is job
        if is_listed:
            del self._running[job.name]
        return is_listed


def _estimated_size(value: object) -> int:
    return IN_MEMORY * len(pickle.dumps(value))


# Frames have workers of their own, so that stepping never waits for someone's training.
FRAMES = SharedWork(budget=0)
RESULTS = SharedWork(budget=0)
TOKENIZERS = SharedWork(budget=0)  # from the hub, and from visitors' files


def fit(sizes: memory.Sizes) -> None:
    FRAMES.resize(sizes.frames * 10**6, sizes.frame_workers, sizes.frames_shown * 10**6)
    RESULTS.resize(sizes.results * 10**6, sizes.workers, sizes.results_shown * 10**6)
    TOKENIZERS.resize(sizes.tokenizers * 10**6, ceiling=sizes.tokenizers_shown * 10**6)


def is_all_kept(screen: screens.Screen) -> bool:
    kept = [work.keeps_all_of(screen) for work in (FRAMES, RESULTS, TOKENIZERS)]
    return all(kept)


fit(memory.USUAL)  # until the server starts, and reads its setting
