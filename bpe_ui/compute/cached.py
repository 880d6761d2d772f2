"""Asking for shared work from a page, with a progress bar while it lasts."""

from collections.abc import Callable
from typing import TypeVar

from bpe_core import Pipeline
from bpe_core.analysis import measures
from bpe_core.analysis.held_out import hold_out
from bpe_core.base.layout import Ints
from bpe_core.base.run import Run, Training
from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.text.corpus import Corpus
from bpe_core.training import ALGORITHMS, train
from bpe_ui.compute import waiting
from bpe_ui.compute.keys import fingerprint
from bpe_ui.compute.lanes import long_work
from bpe_ui.compute.shared import RESULTS

T = TypeVar("T")
LARGE = 2_000_000  # bytes of a corpus on which any work is long


def compute(
    label: str, key: object, function: Callable[..., T], *arguments: object, heavy: bool
) -> T:
    job = fingerprint(key) if heavy else ""
    with waiting.progress_bar(label, job, lambda: RESULTS.place_in_queue(key)) as progress:
        if not heavy:
            return RESULTS.remember(key, lambda: function(*arguments))
        if waiting.has_page() and job in waiting.cancelled() and not RESULTS.holds(key):
            raise waiting.WorkCancelledError(f"You cancelled this work: {label.rstrip('…')}.", job)
        with long_work(any(map(_is_large, arguments))):
            return RESULTS.in_worker(key, function, *arguments, progress=progress)


def _is_large(argument: object) -> bool:
    corpus = argument.corpus if isinstance(argument, Training) else argument
    return isinstance(corpus, Corpus) and corpus.stored > LARGE


def is_heavy(training: Training) -> bool:
    """Is it worth starting a process for?"""
    has_long_words = training.convention.pipeline.split in ("none", "custom")
    is_quick = ALGORITHMS[training.algorithm].is_quick and not has_long_words
    return training.corpus.stored > (150_000 if is_quick else 15_000)


def run(training: Training) -> Run:
    label = f"Training {ALGORITHMS[training.algorithm].title}…"
    return compute(label, training, train, training, heavy=is_heavy(training))


def run_as(kind: type[T], training: Training) -> T:
    result = run(training)
    assert isinstance(result, kind)
    return result


def sized(training: Training, size: int) -> WordTokenizer:
    """Kept, because a tokenizer builds its look-up tables when it is first used."""
    trained = run(training)
    return RESULTS.remember(
        ("sized", training, size), lambda: trained.sized(size), lambda _: 700 * size
    )


def size_in_memory(tokenizer: Tokenizer) -> int:
    """Of one that was opened from a file, with its replica. A file's own size says little."""
    return 1_500 * tokenizer.vocab_size + 10 * sum(len(token.content) for token in tokenizer.tokens)


def held_out(corpus: Corpus) -> tuple[Corpus, Corpus | None]:
    return RESULTS.remember(
        ("held out", corpus), lambda: hold_out(corpus), lambda _: 4 * corpus.stored
    )


def known_words(corpus: Corpus) -> set[str]:
    return RESULTS.remember(("known", corpus), lambda: measures.known_words(corpus))


def known_under(pipeline: Pipeline, corpus: Corpus) -> set[str]:
    def make() -> set[str]:
        return {*map(pipeline.normalised, known_words(corpus)), *pipeline.specials}

    return RESULTS.remember(("known", corpus, pipeline.normalise, pipeline.specials), make)


def usage(training: Training, size: int) -> Ints:
    """How often each token of that vocabulary is used in its corpus."""
    tokenizer, words = sized(training, size), run(training).words
    return RESULTS.remember(("usage", training, size), lambda: measures.usage(tokenizer, words))
