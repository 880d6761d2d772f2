"""WordPiece training: BPE's loop, with ## pieces and another idea of the best pair."""

from dataclasses import replace
from typing import Self

from bpe_core.base.run import Training
from bpe_core.errors import InputError
from bpe_core.merging.chain import Chain
from bpe_core.merging.run import MergeRun, Ranking
from bpe_core.progress import Progress
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.token import Pair, Token
from bpe_core.wordpiece.encoder import WordPieceTokenizer
from bpe_core.wordpiece.scores import SCORES


class WordPieceRun(MergeRun):
    algorithm = "WordPiece"
    hashes = True

    @classmethod
    def trained(cls, training: Training, progress: Progress) -> Self:
        score = training.options.get("score", "ratio")
        return cls(training.corpus, training.convention, score).follow(training, progress)

    def __init__(self, corpus: Corpus, convention: Convention, score: str = "ratio") -> None:
        if score not in tuple(SCORES):
            raise InputError(f"There is no score {score!r}. Choose from {', '.join(SCORES)}.")
        # ## already marks where words begin, and an unknown word is [UNK] as a whole.
        boundary = convention.pipeline.boundary if convention.pipeline.leads_with_space else "none"
        pipeline = replace(convention.pipeline, boundary=boundary, byte_fallback=False)
        super().__init__(corpus, replace(convention, pipeline=pipeline))
        self.score = score

    def ranking(self, chain: Chain) -> Ranking:
        return SCORES[self.score](chain, self.convention)

    def build(self, tokens: list[Token], pairs: list[Pair]) -> WordPieceTokenizer:
        return WordPieceTokenizer(self.pipeline, tokens)
