"""BPE, WordPiece and Unigram, with every step of their training kept.

What `__all__` names is public and stays. Everything else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bpe_core.algorithms.training import train_bpe, train_unigram, train_wordpiece
from bpe_core.errors import InputError
from bpe_core.text.pipeline import Pipeline

if TYPE_CHECKING:
    from bpe_core.algorithms.extending import extend_bpe
    from bpe_core.checker.check import check_merges
    from bpe_core.checker.encoders import check_ids
    from bpe_core.checker.trainers import check_trainer
    from bpe_core.corpus_files.read import count_words, read_corpus
    from bpe_core.metrics.measures import measure
    from bpe_core.metrics.sweep import sweep
    from bpe_core.metrics.vocabularies import unreachable_tokens
    from bpe_core.tokenizer_files.load import load_tokenizer

__all__ = [
    "InputError",
    "Pipeline",
    "check_ids",
    "check_merges",
    "check_trainer",
    "count_words",
    "extend_bpe",
    "load_tokenizer",
    "measure",
    "read_corpus",
    "sweep",
    "train_bpe",
    "train_unigram",
    "train_wordpiece",
    "unreachable_tokens",
]

# Training needs none of these, so each is imported when it is first asked for.
_LAZY = {
    "check_ids": "checker.encoders",
    "check_merges": "checker.check",
    "check_trainer": "checker.trainers",
    "count_words": "corpus_files.read",
    "extend_bpe": "algorithms.extending",
    "load_tokenizer": "tokenizer_files.load",
    "measure": "metrics.measures",
    "read_corpus": "corpus_files.read",
    "sweep": "metrics.sweep",
    "unreachable_tokens": "metrics.vocabularies",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'bpe_core' has no attribute {name!r}")
    return getattr(import_module(f"bpe_core.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
