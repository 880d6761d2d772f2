"""Asking for shared work from a page or a request, with a progress bar while it lasts."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar, cast

import streamlit as st
from anyio import CapacityLimiter, from_thread, to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request

from bpe_core import InputError, Pipeline
from bpe_core.algorithms.run import Ints, Run, Training
from bpe_core.algorithms.seeds import MAX_PIECE
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.algorithms.training import ALGORITHMS, train
from bpe_core.metrics import measures, whole_words
from bpe_core.metrics.modelling import LONG, SHORT, Modelled, model_sizes
from bpe_core.metrics.sweep import Point, hold_out, measure_sizes
from bpe_core.metrics.vocabularies import unreachable_tokens
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import Corpus, WordCounts
from bpe_ui.server import commonest, limits, streamlit_compat
from bpe_ui.server.cache import fingerprint
from bpe_ui.server.shared import RESULTS
from bpe_ui.server.workers import WorkerDiedError, long_work

T = TypeVar("T")
CANCEL_AFTER = 1.0  # seconds of waiting before the Cancel button appears
LARGE = 2_000_000  # bytes; any work on a larger corpus goes in the long lane

# Requests wait for workers in threads of their own, or they could use up the web server's.
_waiting_threads = CapacityLimiter(200)


class WorkCancelledError(WorkerDiedError):
    """The visitor pressed Cancel."""

    def __init__(self, message: str, job: str = "") -> None:
        super().__init__(message)
        self.job = job


def cancelled() -> set[str]:
    """The jobs that this visitor has cancelled. A rerun skips them, until “Try again”."""
    return cast(set[str], st.session_state.setdefault("cancelled work", set()))


def has_page() -> bool:
    return streamlit_compat.session_id() is not None


def in_queue(place: int) -> str:
    turn = "You are next." if place == 1 else f"You are number {place}."
    return f"The server is busy with other work, so this is in a queue. {turn}"


@contextmanager
def progress_bar(
    label: str, job: str = "", place_in_queue: Callable[[], int] = lambda: 0
) -> Iterator[Progress]:
    """Show progress on the page. Given the name of a `job`, it also shows a Cancel button.

    Each update gives Streamlit a chance to stop the run, if the visitor has clicked or left.
    """
    if not has_page():  # as for work in the background
        yield silent
        return
    place, start = st.empty(), time.monotonic()
    row = bar = None
    can_cancel = False

    def update(share: float) -> None:
        nonlocal row, bar, can_cancel
        if row is None or bar is None:
            row = place.container(horizontal=True, vertical_alignment="bottom")
            bar = row.empty()
        number = place_in_queue()
        bar.progress(min(max(share, 0.0), 1.0), f"{label} {in_queue(number)}" if number else label)
        if job and not can_cancel and time.monotonic() - start >= CANCEL_AFTER:
            can_cancel, key = True, f"cancel-{secrets.token_hex(4)}"
            row.button("Cancel", key=key, on_click=cancelled().add, args=(job,))

    try:
        yield update
    finally:
        place.empty()


async def posted_text(request: Request, most: int) -> str:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > most:
            raise HTTPException(413, "Your text is too long. Shorten it.")
    return data.decode(errors="replace")


async def while_connected(request: Request, work: Callable[[Progress], T]) -> T:
    """`work(progress)` in a thread. It is given up if the browser hangs up."""

    def leave_if_gone(share: float) -> None:
        if from_thread.run(request.is_disconnected):
            raise InputError("The request was given up.")

    return await to_thread.run_sync(work, leave_if_gone, limiter=_waiting_threads)


def compute(
    label: str, key: object, function: Callable[..., T], *arguments: object, heavy: bool
) -> T:
    """`function(*arguments)`, cached under `key`. Heavy work runs in a worker process."""
    job = fingerprint(key) if heavy else ""
    with progress_bar(label, job, lambda: RESULTS.place_in_queue(key)) as progress:
        if not heavy:
            return RESULTS.remember(key, lambda: function(*arguments))
        if has_page() and job in cancelled() and not RESULTS.holds(key):
            raise WorkCancelledError(f"You cancelled this work: {label.rstrip('…')}.", job)
        with long_work(any(map(_is_large, arguments))):
            return RESULTS.in_worker(key, function, *arguments, progress=progress)


def _is_large(argument: object) -> bool:
    corpus = argument.corpus if isinstance(argument, Training) else argument
    return isinstance(corpus, Corpus) and corpus.stored > LARGE


# The results that several pages use.


def is_heavy(training: Training) -> bool:
    """Is it worth starting a process for?"""
    has_long_words = training.convention.pipeline.split in ("none", "custom")
    is_quick = ALGORITHMS[training.algorithm].is_quick and not has_long_words
    return training.corpus.stored > (150_000 if is_quick else 15_000)


def run(training: Training) -> Run:
    limited = replace(training, limits=limits.for_training())
    label = f"Training {ALGORITHMS[training.algorithm].title}…"
    return compute(label, training, train, limited, heavy=is_heavy(training))


def words_that_fit(counts: WordCounts, algorithms: Iterable[str]) -> WordCounts:
    """All of them, unless one of these algorithms has room only for the commonest."""
    bounds = sorted({bound for name in algorithms for bound in ALGORITHMS[name].bounded_by})
    allowed = limits.for_training()
    if counts.stored < allowed.edges // MAX_PIECE:  # too few to reach any limit
        return counts
    key = "fitting", counts, counts.name, counts.notes, bounds
    call = commonest.fitting, counts, allowed, bounds
    return compute("Choosing the commonest words…", key, *call, heavy=False) or counts


def run_as(kind: type[T], training: Training) -> T:
    result = run(training)
    assert isinstance(result, kind)
    return result


def sized(training: Training, size: int) -> WordTokenizer:
    """The tokenizer of that size. It is cached, because its first use builds look-up tables."""
    trained = run(training)
    return RESULTS.remember(
        ("sized", training, size), lambda: trained.sized(size), lambda _: 700 * size
    )


def size_in_memory(tokenizer: Tokenizer) -> int:
    """The bytes that a loaded tokenizer takes with its replay encoder: far more than its file."""
    return 1_500 * tokenizer.vocab_size + 10 * sum(len(token.content) for token in tokenizer.tokens)


def unreachable(key: object, tokenizer: Tokenizer) -> list[int]:
    """`key` identifies the tokenizer. Every token is encoded, so a real model takes seconds."""
    label, heavy = "Looking for unreachable tokens…", tokenizer.vocab_size > 20_000
    return compute(label, ("unreachable", key), unreachable_tokens, tokenizer, heavy=heavy)


def held_out(corpus: Corpus) -> tuple[Corpus, Corpus | None]:
    return RESULTS.remember(
        ("held out", corpus), lambda: hold_out(corpus), lambda _: 4 * corpus.stored
    )


def _is_slow_to_measure(training: Training, *texts: Corpus | None) -> bool:
    size = sum(text.stored for text in texts if text)
    return size > (150_000 if ALGORITHMS[training.algorithm].is_quick else 10_000)


def sweep(training: Training, held: Corpus | None, sizes: Sequence[int]) -> list[Point]:
    heavy = _is_slow_to_measure(training, training.corpus, held)
    label = f"Measuring {ALGORITHMS[training.algorithm].title} at {len(sizes)} sizes…"
    call = measure_sizes, run(training), training.corpus, held, sizes, True
    return compute(label, ("sweep", training, held, sizes), *call, heavy=heavy)


def sweep_of(training: Training, part: Corpus, sizes: Sequence[int]) -> list[Point]:
    """On one more held-out text, as each point's `train`."""
    heavy = _is_slow_to_measure(training, part)
    call = measure_sizes, run(training), part, None, sizes
    return compute("Measuring…", ("sweep", training, part, sizes, 1), *call, heavy=heavy)


def models(training: Training, held: Sequence[Corpus], sizes: Sequence[int]) -> Modelled:
    heavy = _is_slow_to_measure(training, training.corpus, *held)
    call = model_sizes, run(training), training.corpus.text, held, sizes, (SHORT, LONG), True
    label = f"Fitting a language model at {len(sizes)} sizes…"
    return compute(label, ("models", training, held, sizes), *call, heavy=heavy)


def known_words(corpus: Corpus) -> set[str]:
    return RESULTS.remember(("known", corpus), lambda: whole_words.known_words(corpus))


def known_under(pipeline: Pipeline, corpus: Corpus) -> set[str]:
    def make() -> set[str]:
        return {*map(pipeline.normalised, known_words(corpus)), *pipeline.specials}

    return RESULTS.remember(("known", corpus, pipeline.normalise, pipeline.specials), make)


def usage(training: Training, size: int) -> Ints:
    """How often each token of that vocabulary is used in its corpus."""
    tokenizer, words = sized(training, size), run(training).words
    return RESULTS.remember(("usage", training, size), lambda: measures.usage(tokenizer, words))
