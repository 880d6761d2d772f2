"""Byte Pair Encoding, made fast. textbook/bpe.py is the plain version."""

from bpe_core.base.algorithm import About, Algorithm
from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.bpe.saving import SavedBPE
from bpe_core.bpe.trainer import BPERun
from bpe_core.text.conventions import CONVENTIONS

ALGORITHM = Algorithm(
    trainer=BPERun,
    encoder=BPETokenizer,
    saved=SavedBPE,
    usual=CONVENTIONS["gpt2"],
    options=("picks",),
    is_quick=True,
    about=About(
        starts_from="Single symbols",
        chooses_by="Merging the most frequent pair",
        encodes_by="Replaying the merges in order",
        spaces="Lead the next word (Ġ)",
        trade_off="Simple and fast, but greedy",
    ),
)
