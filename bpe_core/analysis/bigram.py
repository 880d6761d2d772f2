"""Bits per byte under a bigram model of the tokens: a small stand-in for a language model."""

from collections import Counter

import numpy as np
import regex

from bpe_core.analysis.measures import Tally
from bpe_core.analysis.round_trip import agreement
from bpe_core.base.cuts import Cuts
from bpe_core.base.layout import NEVER, Floats, Ints, totals
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.text.pipeline import Pipeline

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


def repair_bits(tokenizer: WordTokenizer, tally: Tally) -> int:
    """The bits needed to put back what the tokenizer loses, so that losing text never pays."""
    bits = 0
    for word, count in tally.words.items():
        tokens = [tokenizer.tokens[id] for id in tokenizer.cut(word)]
        known = [token.content for token in tokens if token.kind != "unknown"]
        lost = len(word.encode()) - sum(map(len, known))
        bits += count * (REPAIR_BITS * (len(tokens) - len(known)) + 8 * lost)

    def repair(original: str) -> int:
        got = tokenizer.rejoin(tokenizer.uncut(original)).decode()
        start, end = agreement(original, got), agreement(original[::-1], got[::-1])
        changed = original[start : max(start, len(original) - end)]
        return 0 if got == original else REPAIR_BITS + 8 * len(changed.encode())

    # What normalising and splitting lose: inside each word, and of each gap between two.
    text = tally.corpus.text
    pieces = Counter(
        regex.findall(r"\S+", text) + [f"a{gap}a" for gap in regex.findall(r"\s+", text)]
    )
    return bits + sum(count * repair(piece) for piece, count in pieces.items())
