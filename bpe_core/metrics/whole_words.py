"""The baseline for subwords: a vocabulary of whole words."""

import regex

from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline


def whole_words(text: str) -> list[str]:
    return regex.findall(r"[\w\pM]+|\S", text)


def words_under(pipeline: Pipeline, text: str, *, specials: bool = True) -> list[str]:
    """Whole words, with the help that a tokenizer has: its normaliser and its special tokens."""
    words = []
    for part, is_special in pipeline.segments(text, specials=specials):
        words += [part] if is_special else whole_words(pipeline.normalised(part))
    return words


def known_words(corpus: Corpus) -> set[str]:
    return {word for part in corpus.parts for word in whole_words(part)}
