"""Bits per byte under a bigram model of the tokens: a small stand-in for a language model."""

from collections import Counter

import numpy as np
import regex

from bpe_core.analysis.measures import Cuts, Tally
from bpe_core.layout import NEVER, Floats, Ints, totals
from bpe_core.pipeline import Pipeline
from bpe_core.tokenizer import Tokenizer

DISCOUNT = 0.75
REPAIR_BITS = 24  # to say where a repair goes and how long it is


class Bigrams:
    """Counts neighbouring tokens without writing the text out: inside words, then between."""

    def __init__(self, tally: Tally, pipeline: Pipeline) -> None:
        index = {word: i for i, word in enumerate(tally.words)}
        segments = (text for text, special in pipeline.segments(tally.corpus.text) if not special)
        order = np.array([index[word] for text in segments for word in pipeline.words(text)])
        keys, self.between = np.unique(order[:-1] * NEVER + order[1:], return_counts=True)
        self.earlier, self.later = np.divmod(keys, NEVER)
        self.first_word, self.counts = order[0], tally.counts

    def count(self, cuts: Cuts) -> tuple[Ints, Floats, int]:
        """Sorted keys (left × NEVER + right), their counts, and the text's first token."""
        ids, ends = cuts.ids, np.cumsum(cuts.lengths)
        firsts, lasts = ids[ends - cuts.lengths], ids[ends - 1]
        inside = np.delete(np.arange(len(ids)), ends - 1)
        left = np.concatenate([ids[inside], lasts[self.earlier]])
        right = np.concatenate([ids[inside + 1], firsts[self.later]])
        weights = np.concatenate([np.repeat(self.counts, cuts.lengths)[inside], self.between])
        keys, group = np.unique(left * NEVER + right, return_inverse=True)
        return keys, totals(group, weights), int(firsts[self.first_word])


def kneser_ney_bits(
    train: tuple[Ints, Floats, int], test: tuple[Ints, Floats, int], size: int
) -> float:
    """The bits that an interpolated Kneser-Ney model of `train` needs for `test`."""
    (keys, counts, _), (asked, times, first) = train, test
    left, right = np.divmod(keys, NEVER)
    uses, followers = np.bincount(left, counts, size), np.bincount(left, minlength=size)
    novelty = (np.bincount(right, minlength=size) + 1) / (len(keys) + size)
    context, token = np.divmod(asked, NEVER)
    found = np.searchsorted(keys, asked)
    seen = np.where(np.append(keys, -1)[found] == asked, np.append(counts, 0)[found] - DISCOUNT, 0)
    known = (seen + DISCOUNT * followers[context] * novelty[token]) / np.maximum(uses[context], 1)
    probability = np.where(uses[context] > 0, known, novelty[token])
    return float(-(times @ np.log2(probability)) - np.log2(novelty[first]))


def repair_bits(tokenizer: Tokenizer, text: str) -> int:
    """The bits needed to put back what the tokenizer loses, so that losing text never pays."""

    def restored(original: str) -> str:
        return tokenizer.decode(tokenizer.encode(original))

    def repair(original: str, got: str) -> int:
        if original == got:
            return 0
        start, end = _agreement(original, got), _agreement(original[::-1], got[::-1])
        return REPAIR_BITS + 8 * len(original[start : max(start, len(original) - end)].encode())

    words, gaps = Counter(regex.findall(r"\S+", text)), Counter(regex.findall(r"\s+", text))
    decoded = {word: restored(word) for word in words}
    bits = sum(count * repair(word, decoded[word]) for word, count in words.items())
    word = next((word for word in words if decoded[word] == word), "a")
    kept = restored(word)
    return bits + sum(
        count * repair(kept + gap + kept, restored(word + gap + word))
        for gap, count in gaps.items()
    )


def _agreement(a: str, b: str) -> int:
    differences = (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differences, min(len(a), len(b)))
