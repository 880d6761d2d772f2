"""The three public trainers: they check their arguments and start a run."""

from collections.abc import Mapping
from dataclasses import replace

from bpe_core.base.run import size_error
from bpe_core.bpe.trainer import BPERun
from bpe_core.errors import InputError, check_whole
from bpe_core.limits import MAX_VOCAB_SIZE
from bpe_core.merging.run import MergeRun
from bpe_core.text.conventions import BERT, CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus, as_corpus
from bpe_core.text.pipeline import Pipeline
from bpe_core.unigram.trainer import UnigramRun
from bpe_core.wordpiece.trainer import WordPieceRun

Source = Corpus | str | Mapping[str, int]


def train_bpe(
    corpus: Source,
    merges: int | None = None,
    *,
    vocab_size: int | None = None,
    convention: str = "plain",
    pipeline: Pipeline | None = None,
    ties: str | None = None,
    min_count: int | None = None,
) -> BPERun:
    """Learn `merges` merges, or enough for `vocab_size` tokens, or all that the corpus has.

    `pipeline`, `ties` and `min_count` each replace that part of the convention.

    >>> train_bpe({"low": 5, "lot": 2}, merges=1).merges
    [Merge(left='l', right='o', count=7)]
    """
    if convention not in tuple(CONVENTIONS):
        raise InputError(
            f"There is no convention {convention!r}. Choose from {', '.join(CONVENTIONS)}."
        )
    if merges is not None and vocab_size is not None:
        raise InputError("merges and vocab_size both say where to stop. Give only one of them.")
    if merges is not None:
        check_whole("merges", merges, 0, MAX_VOCAB_SIZE)
    run = BPERun(as_corpus(corpus), _amended(CONVENTIONS[convention], pipeline, ties, min_count))
    if vocab_size is None:
        run.train(MAX_VOCAB_SIZE if merges is None else merges)
    else:
        _train_to(run, vocab_size)
    return run


def train_wordpiece(
    corpus: Source, vocab_size: int, *, pipeline: Pipeline | None = None, score: str = "ratio"
) -> WordPieceRun:
    """Learn exactly `vocab_size` tokens. `score` is "ratio", "likelihood" or "frequency"."""
    run = WordPieceRun(as_corpus(corpus), _amended(BERT, pipeline), score)
    _train_to(run, vocab_size)
    if vocab_size not in run.sizes:
        raise size_error(run.algorithm, vocab_size, run.sizes)
    return run


def train_unigram(
    corpus: Source, vocab_size: int, *, pipeline: Pipeline | None = None
) -> UnigramRun:
    """Prune down to exactly `vocab_size` tokens."""
    check_whole("vocab_size", vocab_size, 0, MAX_VOCAB_SIZE)
    run = UnigramRun(as_corpus(corpus), _amended(CONVENTIONS["sentencepiece"], pipeline).pipeline)
    if vocab_size not in run.supply:
        raise size_error(run.algorithm, vocab_size, run.supply)
    run.train(vocab_size)
    return run


def _amended(
    base: Convention,
    pipeline: Pipeline | None,
    ties: str | None = None,
    min_count: int | None = None,
) -> Convention:
    return replace(
        base,
        pipeline=base.pipeline if pipeline is None else pipeline,
        ties=base.ties if ties is None else ties,
        min_count=base.min_count if min_count is None else min_count,
    )


def _train_to(run: MergeRun, vocab_size: int) -> None:
    if check_whole("vocab_size", vocab_size, 0, MAX_VOCAB_SIZE) < run.smallest_size:
        run.train(MAX_VOCAB_SIZE)  # only training can tell where the range ends
        raise size_error(run.algorithm, vocab_size, run.sizes)
    run.train(vocab_size - run.smallest_size)
