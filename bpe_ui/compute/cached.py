"""Asking for shared work from a page, with a progress bar while it lasts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from bpe_core import load_tokenizer
from bpe_core.analysis.held_out import hold_out
from bpe_core.base.run import Run
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.progress import Progress
from bpe_core.text.corpus import Corpus
from bpe_ui.compute import tasks
from bpe_ui.compute.shared import JOBS, digest
from bpe_ui.compute.tasks import ALGORITHMS, Training

T = TypeVar("T")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Each update is also a moment at which Streamlit can stop a page that nobody is watching."""
    place = st.empty()

    def update(share: float) -> None:
        place.progress(min(max(share, 0.0), 1.0), label)

    try:
        yield update
    finally:
        place.empty()


def compute(
    label: str, key: object, function: Callable[..., T], *arguments: object, heavy: bool
) -> T:
    with progress_bar(label) as progress:
        if heavy:
            return JOBS.in_worker(key, function, *arguments, progress=progress)
        return JOBS.remember(key, lambda: function(*arguments))


def timed_run(training: Training) -> tuple[Run, float]:
    label = f"Training {ALGORITHMS[training.algorithm]}…"
    return compute(label, training, tasks.train, training, heavy=training.is_heavy)


def run(training: Training) -> Run:
    return timed_run(training)[0]


def run_as(kind: type[T], training: Training) -> T:
    result = run(training)
    assert isinstance(result, kind)
    return result


def sized(training: Training, size: int) -> WordTokenizer:
    """Kept, because a tokenizer builds its look-up tables when it is first used."""
    trained = run(training)
    return JOBS.remember(
        ("sized", training, size), lambda: trained.sized(size), lambda _: 700 * size
    )


def opened(data: bytes, name: str) -> WordTokenizer:
    return JOBS.remember(
        ("opened", digest(data)), lambda: load_tokenizer(data, name), lambda _: 30 * len(data)
    )


def held_out(corpus: Corpus) -> tuple[Corpus, Corpus | None]:
    return JOBS.remember(
        ("held out", corpus), lambda: hold_out(corpus), lambda _: 4 * corpus.stored
    )
