"""A small language model: it predicts a token from counts of the few tokens before it.

This is interpolated Kneser-Ney. With h a context, and h′ that context less its first token:

    P(w)     = (c(w) + 1) / (Σ c + V)
    P(w | h) = (max(c(hw) − D, 0) + D × followers(h) × P(w | h′)) / Σ c(h·)

At the model's own order, c counts how often an n-gram occurs. At each lower order, it counts the
different tokens that were seen before it. A context that was never seen gives P(w | h′).
"""

import copy
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bpe_core.algorithms.run import Floats, Ints, group_starts

DISCOUNT = 0.75
ORDERS = range(2, 7)


class Grams(NamedTuple):
    """The different k-grams of a text. A k-gram's number is its place in these arrays."""

    keys: Ints  # sorted: the number of its first k − 1 tokens × V + its last token
    occurrences: Ints
    leaders: Ints  # how many different tokens were seen before it


class KneserNey:
    def __init__(self, ids: Ints, vocab_size: int, order: int) -> None:
        self.vocab_size = vocab_size
        self.grams: list[Grams] = []  # of one token, of two, and so on
        keys, counts = np.arange(vocab_size), np.bincount(ids, minlength=vocab_size)
        numbers = ids  # of the k-gram that starts at each place
        for k in range(1, order):
            # Number each longer gram from the shorter one that it starts with.
            longer = numbers[:-1] * vocab_size + ids[k:]
            longer_keys, longer_numbers, longer_counts = _numbered(longer)

            # Each different longer gram is one leader for the shorter gram that it ends with.
            endings = np.empty(len(longer_keys), np.int64)
            endings[longer_numbers] = numbers[1:]
            self.grams.append(Grams(keys, counts, np.bincount(endings, minlength=len(keys))))
            keys, numbers, counts = longer_keys, longer_numbers, longer_counts
        self.grams.append(Grams(keys, counts, counts))

    def up_to(self, order: int) -> "KneserNey":
        """The model of a lower order, for which nothing need be counted again."""
        lower = copy.copy(self)
        lower.grams = self.grams[:order]
        return lower

    def _counts(self, k: int) -> Ints:
        grams = self.grams[k - 1]
        return grams.occurrences if k == len(self.grams) else grams.leaders

    def _with_no_context(self) -> Floats:
        counts = self._counts(1)
        return np.asarray((counts + 1) / (counts.sum() + self.vocab_size))

    def probabilities(self, ids: Ints) -> Floats:
        """Of each token of a text, given those before it."""
        found = self._with_no_context()[ids]
        places, contexts = np.arange(1, len(ids)), ids[:-1]
        for k in range(2, len(self.grams) + 1):
            keys, counts = self.grams[k - 1].keys, self._counts(k)
            if not len(keys):
                break
            of_context, size = keys // self.vocab_size, len(self.grams[k - 2].keys)
            total = np.bincount(of_context, counts, size)[contexts]
            followers = np.bincount(of_context, counts > 0, size)[contexts]

            wanted = contexts * self.vocab_size + ids[places]
            numbers = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            is_seen = keys[numbers] == wanted
            found[places] = _mixed(counts[numbers] * is_seen, followers, total, found[places])

            # A k-gram that was seen is the longer context of the token after it.
            goes_on = is_seen & (places + 1 < len(ids))
            places, contexts = places[goes_on] + 1, numbers[goes_on]
        return found

    def bits(self, ids: Ints) -> float:
        """What it needs to write this text down. A model that predicts better needs fewer."""
        return float(-np.log2(self.probabilities(ids)).sum())

    def next_token(self, before: Sequence[int]) -> Floats:
        """The probability of each id."""
        found = self._with_no_context()
        for k in range(2, min(len(self.grams), len(before) + 1) + 1):
            if (context := self._number(before[1 - k :])) is None:
                break
            keys, first = self.grams[k - 1].keys, context * self.vocab_size
            start, stop = np.searchsorted(keys, [first, first + self.vocab_size])
            counts = np.zeros(self.vocab_size)
            counts[keys[start:stop] - first] = self._counts(k)[start:stop]
            found = _mixed(counts, np.count_nonzero(counts), counts.sum(), found)
        return found

    def _number(self, gram: Sequence[int]) -> int | None:
        number = 0
        for id, grams in zip(gram, self.grams, strict=False):
            key = number * self.vocab_size + id
            number = int(np.searchsorted(grams.keys, key))
            if key not in grams.keys[number : number + 1]:
                return None
        return number

    def write(self, start: Sequence[int], count: int, seed: int) -> list[int]:
        """Goes on from `start`, drawing each token by its probability."""
        ids = list(start)
        for chance in np.random.RandomState(seed).random_sample(count):
            sums = np.cumsum(self.next_token(ids))
            ids.append(int(np.searchsorted(sums, chance * sums[-1])))
        return ids[len(start) :]


def _mixed(count: Any, followers: Any, total: Any, lower: Floats) -> Floats:
    """Each follower gives up DISCOUNT, which is shared out as the shorter context would."""
    kept, shared_out = np.maximum(count, DISCOUNT) - DISCOUNT, DISCOUNT * lower * followers
    return np.where(total, (kept + shared_out) / np.maximum(total, 1), lower)


def _numbered(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """The different keys in order, each key's place among them, and how often each occurs."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        return np.unique(keys, return_inverse=True, return_counts=True)
    # That is several times slower than sorting each key together with its place in the text.
    both = np.sort(keys << bits | np.arange(len(keys)))
    starts = group_starts(both >> bits)
    counts, numbers = np.diff(starts, append=len(keys)), np.empty(len(keys), np.int64)
    numbers[both & (2**bits - 1)] = np.repeat(np.arange(len(starts)), counts)
    return both[starts] >> bits, numbers, counts
