"""WordPiece, made fast. textbook/wordpiece.py is the plain version."""

from bpe_core.base.algorithm import About, Algorithm
from bpe_core.text.conventions import BERT
from bpe_core.wordpiece.encoder import WordPieceTokenizer
from bpe_core.wordpiece.saving import SavedWordPiece
from bpe_core.wordpiece.trainer import WordPieceRun

ALGORITHM = Algorithm(
    trainer=WordPieceRun,
    encoder=WordPieceTokenizer,
    saved=SavedWordPiece,
    usual=BERT,
    options=("score",),
    ignores=("fallback",),
    for_end_marker="none",
    about=About(
        starts_from="Single symbols, with ## inside a word",
        chooses_by="Merging the pair with the best score",
        encodes_by="Longest match first",
        spaces="Dropped; ## marks no space",
        trade_off="Needs no merge list, but one gap makes a word unknown",
        usual_split="BERT",
    ),
)
