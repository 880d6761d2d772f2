"""BPE, WordPiece and Unigram, with every step of their training kept.

What `__all__` names is public and stays. Everything else is private.
"""

from bpe_core.analysis.whole_corpus import measure, sweep
from bpe_core.checking import check_merges
from bpe_core.errors import InputError
from bpe_core.loading import load_tokenizer
from bpe_core.reading import read_corpus
from bpe_core.text.pipeline import Pipeline
from bpe_core.training import train_bpe, train_unigram, train_wordpiece

__all__ = [
    "InputError",
    "Pipeline",
    "check_merges",
    "load_tokenizer",
    "measure",
    "read_corpus",
    "sweep",
    "train_bpe",
    "train_unigram",
    "train_wordpiece",
]
