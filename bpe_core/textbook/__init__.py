"""Start here: BPE, WordPiece and Unigram, each in one plain file.

Read bpe.py first, then wordpiece.py, then unigram.py. Each needs only the standard library, so
you can copy it and change it. They are slow, and the tests hold the fast code to their answers.

The names below are BPE's.
"""

from bpe_core.textbook.bpe import Pair, Word, count_pairs, encode, merge, train

__all__ = ["Pair", "Word", "count_pairs", "encode", "merge", "train"]
