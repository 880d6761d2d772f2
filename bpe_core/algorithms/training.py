"""The table of algorithms, the one way to start a run, and the three public trainers."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from bpe_core.algorithms import bpe, unigram, wordpiece
from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.run import Run, Training, size_error
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.algorithms.wordpiece import WordPieceRun
from bpe_core.errors import InputError, check_whole
from bpe_core.limits import LIBRARY
from bpe_core.progress import Progress, silent
from bpe_core.text.conventions import BERT, CONVENTIONS, Convention, named_convention
from bpe_core.text.corpus import Corpus, CorpusLike, WordCounts, as_corpus
from bpe_core.text.pipeline import Pipeline

# A key is also the algorithm's name in links, and the name of its file in pages/.
ALGORITHMS = {
    "bpe": bpe.ALGORITHM,
    "wordpiece": wordpiece.ALGORITHM,
    "unigram": unigram.ALGORITHM,
}


def train(training: Training, progress: Progress = silent) -> Run:
    start = time.thread_time()  # this thread's alone, so a busy server does not add to it
    run = ALGORITHMS[training.algorithm].trainer.trained(training, progress)
    run.seconds = time.thread_time() - start
    return run.with_text(training.corpus) if training.limits == LIBRARY else run


def train_bpe(
    corpus: CorpusLike,
    merges: int | None = None,
    *,
    vocab_size: int | None = None,
    convention: str | None = None,
    pipeline: Pipeline | None = None,
    ties: str | None = None,
    min_count: int | None = None,
    specials: Sequence[str] | None = None,
) -> BPERun:
    """Learn `merges` merges, or enough for `vocab_size` tokens, or all that the corpus has.

    By default the convention is gpt2 for running text, and plain for word counts.
    `pipeline`, `ties`, `min_count` and `specials` each replace that part of the convention.

    >>> train_bpe({"low": 5, "lot": 2}, merges=1).merges
    [Merge(left='l', right='o', count=7)]
    """
    corpus = as_corpus(corpus)
    rules = convention_for(
        corpus, convention, pipeline, ties=ties, min_count=min_count, specials=specials
    )
    merges, size = where_to_stop(merges, vocab_size)
    merges = LIBRARY.vocab_size if merges is None else merges
    return cast(BPERun, train(Training("bpe", corpus, rules, merges, size)))


def train_wordpiece(
    corpus: CorpusLike,
    vocab_size: int,
    *,
    pipeline: Pipeline | None = None,
    score: str = "ratio",
    specials: Sequence[str] | None = None,
) -> WordPieceRun:
    """Learn exactly `vocab_size` tokens. `score` is "ratio", "likelihood" or "frequency"."""
    size, rules = _whole("vocab_size", vocab_size), BERT.amended(specials, pipeline=pipeline)
    run = train(
        Training("wordpiece", as_corpus(corpus), rules, size=size, options={"score": score})
    )
    if size not in run.sizes:
        raise size_error(run.algorithm, size, run.sizes)
    return cast(WordPieceRun, run)


def train_unigram(
    corpus: CorpusLike,
    vocab_size: int,
    *,
    pipeline: Pipeline | None = None,
    specials: Sequence[str] | None = None,
) -> UnigramRun:
    """Prune down to exactly `vocab_size` tokens."""
    size = _whole("vocab_size", vocab_size)
    rules = unigram.ALGORITHM.usual.amended(specials, pipeline=pipeline)
    return cast(UnigramRun, train(Training("unigram", as_corpus(corpus), rules, size=size)))


def convention_for(
    corpus: Corpus, name: str | None, pipeline: Pipeline | None = None, **parts: Any
) -> Convention:
    """With no name and no pipeline, the one that keeps all of this corpus."""
    if name is not None or pipeline is not None:
        return named_convention(name, pipeline=pipeline, **parts)
    usual = CONVENTIONS["gpt2" if corpus.counts is None else "plain"]
    if isinstance(corpus, WordCounts):  # its words are never split again
        is_plain = replace(corpus.split_by, specials=()) == usual.pipeline
        theirs = corpus.convention.pipeline.specials
        usual = usual.amended(specials=theirs) if is_plain else corpus.convention
    return usual.amended(**parts)


def where_to_stop(merges: int | None, vocab_size: int | None) -> tuple[int | None, int | None]:
    if merges is not None and vocab_size is not None:
        raise InputError("merges and vocab_size both say where to stop. Give only one of them.")
    return (
        None if merges is None else _whole("merges", merges),
        None if vocab_size is None else _whole("vocab_size", vocab_size),
    )


def _whole(name: str, value: object) -> int:
    return check_whole(name, value, 0, LIBRARY.vocab_size)
