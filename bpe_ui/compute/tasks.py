"""A request to train. Nothing here imports Streamlit, so a worker starts quickly."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from bpe_core.base.run import Run, size_error
from bpe_core.bpe.trainer import BPERun
from bpe_core.limits import MAX_VOCAB_SIZE
from bpe_core.progress import Progress, silent
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.token import Pair
from bpe_core.unigram.trainer import UnigramRun
from bpe_core.wordpiece.trainer import WordPieceRun

ALGORITHMS = {"bpe": "BPE", "wordpiece": "WordPiece", "unigram": "Unigram"}


@dataclass(frozen=True)
class Training:
    """Everything that decides a run. With no `merges` or `size`, the run holds every size."""

    algorithm: str
    corpus: Corpus
    convention: Convention
    merges: int = MAX_VOCAB_SIZE
    size: int | None = None
    picks: tuple[tuple[int, Pair], ...] = ()
    score: str = "ratio"
    em: str = "bayes"
    seeds: Sequence[str] | None = None

    @property
    def is_heavy(self) -> bool:
        is_quick = self.algorithm == "bpe" and self.convention.pipeline.split not in (
            "none",
            "custom",
        )
        return self.corpus.stored > (150_000 if is_quick else 15_000)


def train(training: Training, progress: Progress = silent) -> tuple[Run, float]:
    """The run, and the seconds that it took."""
    start, size = time.perf_counter(), training.size
    corpus, convention = training.corpus, training.convention
    if training.algorithm == "unigram":
        unigram = UnigramRun(corpus, convention.pipeline, training.seeds)
        if size is not None and size not in unigram.supply:
            raise size_error(unigram.algorithm, size, unigram.supply)
        unigram.train(size or unigram.smallest_size, training.em, progress)
        return unigram, time.perf_counter() - start
    is_bpe = training.algorithm == "bpe"
    run = BPERun(corpus, convention) if is_bpe else WordPieceRun(corpus, convention, training.score)
    merges = training.merges if size is None else size - run.smallest_size
    run.train(merges, dict(training.picks), progress)
    return run, time.perf_counter() - start
