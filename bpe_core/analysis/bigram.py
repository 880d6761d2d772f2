"""Bits per byte under a bigram model of the tokens: a small stand-in for a language model."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import regex

from bpe_core.analysis.measures import Tally
from bpe_core.analysis.round_trip import agreement
from bpe_core.base.cuts import Cuts
from bpe_core.base.layout import NEVER, Floats, Ints, totals
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.text.custom_split import one_time_limit
from bpe_core.text.pipeline import Pipeline

DISCOUNT = 0.75
REPAIR_BITS = 24  # to say where a repair goes and how long it is


class Counted(NamedTuple):
    """The pairs of neighbouring tokens in a text."""

    keys: Ints  # left × NEVER + right, sorted
    counts: Floats
    first: int  # the text's first token, which has no left neighbour


class Bigrams:
    """Counts neighbouring tokens without writing the text out: inside words, then between."""

    @one_time_limit()
    def __init__(self, tally: Tally, pipeline: Pipeline) -> None:
        # Write the text as the numbers of its words.
        index = {word: i for i, word in enumerate(tally.words)}
        segments = (text for text, special in pipeline.segments(tally.corpus.text) if not special)
        order = np.array([index[word] for text in segments for word in pipeline.words(text)])
        self.first_word, self.counts = order[0], tally.counts

        # Count how often each word follows each other word.
        neighbours = order[:-1] * NEVER + order[1:]
        keys, self.between = np.unique(neighbours, return_counts=True)
        self.earlier, self.later = np.divmod(keys, NEVER)

    def count(self, cuts: Cuts) -> Counted:
        """The pairs of tokens when the words are cut in this way."""
        ids, ends = cuts.ids, np.cumsum(cuts.lengths)

        # Inside a word, each token but the last starts a pair, as often as the word occurs.
        not_last = np.delete(np.arange(len(ids)), ends - 1)
        inside = ids[not_last] * NEVER + ids[not_last + 1]
        inside_counts = np.repeat(self.counts, cuts.lengths)[not_last]

        # Between two words, the last token of one meets the first token of the next.
        firsts, lasts = ids[ends - cuts.lengths], ids[ends - 1]
        between = lasts[self.earlier] * NEVER + firsts[self.later]

        keys, group = np.unique(np.concatenate([inside, between]), return_inverse=True)
        counts = totals(group, np.concatenate([inside_counts, self.between]))
        return Counted(keys, counts, int(firsts[self.first_word]))


def kneser_ney_bits(train: Counted, test: Counted, size: int) -> float:
    """The bits that an interpolated Kneser-Ney model of `train` needs for `test`."""
    left, right = np.divmod(train.keys, NEVER)
    uses = np.bincount(left, train.counts, size)  # how often each token starts a pair
    followers = np.bincount(left, minlength=size)  # how many different tokens come after it
    leaders = np.bincount(right, minlength=size)  # and how many come before it

    # A token that follows many others is likely to follow a new one. Adding 1 gives all a chance.
    novelty = (leaders + 1) / (len(train.keys) + size)

    # Look up the test's pairs. The spare entry is for a search that runs off the end.
    found = np.searchsorted(train.keys, test.keys)
    is_seen = np.append(train.keys, -1)[found] == test.keys
    count = np.append(train.counts, 0)[found]

    # Each pair that was seen gives up DISCOUNT, and that is shared out by novelty.
    context, token = np.divmod(test.keys, NEVER)
    kept = np.where(is_seen, count - DISCOUNT, 0)
    shared_out = DISCOUNT * followers[context] * novelty[token]
    in_context = (kept + shared_out) / np.maximum(uses[context], 1)

    # After a token that training never saw, and at the very start, there is only novelty.
    probability = np.where(uses[context] > 0, in_context, novelty[token])
    return float(-(test.counts @ np.log2(probability)) - np.log2(novelty[test.first]))


@one_time_limit()
def repair_bits(tokenizer: WordTokenizer, tally: Tally) -> int:
    """The bits needed to put back what the tokenizer loses, so that losing text never pays."""
    # What [UNK] loses.
    bits = sum(count * _unknown_bits(tokenizer, word) for word, count in tally.words.items())

    # What normalising and splitting lose: inside each word, and of each gap between two.
    words = regex.findall(r"\S+", tally.corpus.text)
    gaps = [f"a{gap}a" for gap in regex.findall(r"\s+", tally.corpus.text)]
    pieces = Counter(words + gaps)
    return bits + sum(count * _changed_bits(tokenizer, piece) for piece, count in pieces.items())


def _unknown_bits(tokenizer: WordTokenizer, word: str) -> int:
    tokens = [tokenizer.tokens[id] for id in tokenizer.cut(word)]
    known = [token.content for token in tokens if token.kind != "unknown"]
    repairs = len(tokens) - len(known)
    lost_bytes = len(word.encode()) - sum(map(len, known))
    return REPAIR_BITS * repairs + 8 * lost_bytes


def _changed_bits(tokenizer: WordTokenizer, original: str) -> int:
    got = tokenizer.rejoin(tokenizer.uncut(original)).decode()
    if got == original:
        return 0
    # One repair replaces all that lies between the start and the end that still agree.
    same_start = agreement(original, got)
    same_end = agreement(original[::-1], got[::-1])
    changed = original[same_start : len(original) - same_end]
    return REPAIR_BITS + 8 * len(changed.encode())
