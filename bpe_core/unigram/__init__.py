"""Unigram, made fast. textbook/unigram.py is the plain version."""

from bpe_core.base.algorithm import About, Algorithm
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.unigram.encoder import UnigramTokenizer
from bpe_core.unigram.saving import SavedUnigram
from bpe_core.unigram.trainer import UnigramRun

ALGORITHM = Algorithm(
    trainer=UnigramRun,
    encoder=UnigramTokenizer,
    saved=SavedUnigram,
    usual=CONVENTIONS["sentencepiece"],
    options=("seeds",),
    ignores=("merges", "ties", "min"),
    for_end_marker="metaspace",
    about=About(
        starts_from="Many substrings",
        chooses_by="Pruning the pieces that are missed least",
        encodes_by="The most probable path (Viterbi)",
        spaces="Become the symbol ▁",
        trade_off="Has probabilities and can sample, but trains slowly",
        usual_split="SentencePiece",
        scoring="Loss of likelihood on removal. Of tied pieces, the least used goes.",
    ),
)
