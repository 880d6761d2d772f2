"""WordPiece, made fast: BPE's loop, with ## pieces and another score.

textbook/wordpiece.py is the plain version.
"""

from dataclasses import replace
from typing import Self

from bpe_core.algorithms.chain import Chain
from bpe_core.algorithms.merging import MergeRun, PairRanking
from bpe_core.algorithms.run import About, Algorithm, Training
from bpe_core.algorithms.wordpiece_encoding import WordPieceTokenizer
from bpe_core.algorithms.wordpiece_scores import SCORES
from bpe_core.errors import InputError
from bpe_core.limits import LIBRARY, Limits
from bpe_core.progress import Progress
from bpe_core.text.conventions import BERT, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.token import Pair, Token


class WordPieceRun(MergeRun):
    algorithm = "WordPiece"
    hashes = True

    @classmethod
    def trained(cls, training: Training, progress: Progress) -> Self:
        score = training.options.get("score", "ratio")
        run = cls(training.corpus, training.convention, score, training.limits)
        return run.train_to_target(training, progress)

    def __init__(
        self, corpus: Corpus, convention: Convention, score: str = "ratio", limits: Limits = LIBRARY
    ) -> None:
        if score not in tuple(SCORES):
            raise InputError(f"There is no score {score!r}. Choose from {', '.join(SCORES)}.")
        # ## already marks where words begin, and an unknown word is [UNK] as a whole.
        boundary = convention.pipeline.boundary if convention.pipeline.leads_with_space else "none"
        pipeline = replace(convention.pipeline, boundary=boundary, byte_fallback=False)
        super().__init__(
            corpus,
            replace(convention, pipeline=pipeline),
            replace(limits, symbols=limits.costly_symbols),
        )
        self.score = score

    def ranking(self, chain: Chain) -> PairRanking:
        return SCORES[self.score](chain, self.convention)

    def build(self, tokens: list[Token], pairs: list[Pair]) -> WordPieceTokenizer:
        return WordPieceTokenizer(self.pipeline, tokens)


ALGORITHM = Algorithm(
    trainer=WordPieceRun,
    encoder=WordPieceTokenizer,
    usual=BERT,
    options=("score",),
    ignores=("fallback",),
    for_end_marker="none",
    bounded_by=("costly_symbols",),
    about=About(
        starts_from="Single symbols, with ## inside a word",
        chooses_by="Merging the pair with the best score",
        encodes_by="Longest match first",
        spaces="Dropped; ## marks no space",
        trade_off="Needs no merge list, but one gap makes a word unknown",
        usual_split="BERT",
    ),
)
