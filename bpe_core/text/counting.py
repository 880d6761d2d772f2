"""Counting the words of a stream of text, in blocks and on all cores."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain

from bpe_core.errors import InputError
from bpe_core.text import blocks
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus, WordCounts, added_up, as_corpus
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.sampling import Pieces, in_blocks

MOST_WORKERS = 16  # one process reads the files, and it cannot keep more than this busy


def count_pieces(
    pieces: Pieces,
    convention: Convention,
    name: str,
    executor: Executor | None = None,
) -> WordCounts:
    parts = map(as_corpus, in_blocks(pieces, convention.pipeline.for_counting, blocks.BLOCK))
    first = next(parts, Corpus())
    convention = replace(convention, pipeline=first.fitted(convention.pipeline))
    pipeline, workers = convention.pipeline.for_counting, min(os.cpu_count() or 1, MOST_WORKERS)
    ahead = 2 * (MOST_WORKERS if executor else workers)
    with contextlib.ExitStack() as stack:
        # A lone short block is not worth starting processes for.
        if not executor and len(first.text) >= blocks.BLOCK // 2:
            executor = stack.enter_context(_processes(workers))
        counted = _in_order(chain([first], parts), pipeline, executor, ahead, name)
        total = added_up(stack.enter_context(contextlib.closing(counted)), pipeline)
    return replace(total, convention=convention)


@contextlib.contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent)
    try:
        # From a thread, which Ctrl-C cannot stop: a pool that is half started never ends.
        with ThreadPoolExecutor(1) as starter:
            starter.submit(_start, pool).result()
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Ctrl-C reaches every process, and only the parent acts on it. However it ends, so do we."""

    def end_with(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()


def _start(pool: Executor) -> None:
    if sys.platform != "win32":  # the workers inherit this, so they are deaf from the first instant
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    pool.submit(int)


def _in_order(
    parts: Iterator[Corpus], pipeline: Pipeline, executor: Executor | None, ahead: int, name: str
) -> Generator[WordCounts, None, None]:
    """Each part's counts. Only `ahead` parts are read before their turn, to bound the memory."""
    waiting: deque[Future[WordCounts]] = deque()
    try:
        for part in parts:
            if executor and not part.split_by:
                waiting.append(executor.submit(part.counted, pipeline))
            while len(waiting) > (0 if part.split_by else ahead):
                yield waiting.popleft().result()
            if part.split_by or not executor:
                yield part.counted(pipeline)
        yield from (job.result() for job in waiting)
    except InputError:
        raise
    except Exception as error:  # each kind of executor has errors of its own
        raise InputError(
            f"A worker stopped while it counted {name} ({type(error).__name__}). It may have run"
            " out of memory, so close other programs and try again. In a script, call count_words"
            ' under `if __name__ == "__main__":`.'
        ) from error
    finally:
        for job in waiting:
            job.cancel()
