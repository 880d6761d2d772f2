"""The results that several pages use. Each is computed once, for all visitors."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from bpe_core import Pipeline
from bpe_core.algorithms.run import Ints, Run, Training
from bpe_core.algorithms.seeds import MAX_PIECE
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.algorithms.training import ALGORITHMS, train
from bpe_core.metrics import measures, whole_words
from bpe_core.metrics.modelling import LONG, SHORT, Modelled, model_sizes
from bpe_core.metrics.sweep import Point, hold_out, measure_sizes
from bpe_core.metrics.vocabularies import unreachable_tokens
from bpe_core.text.corpus import Corpus, WordCounts
from bpe_ui.server import commonest, limits
from bpe_ui.server.shared import RESULTS
from bpe_ui.server.waiting import compute

T = TypeVar("T")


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
