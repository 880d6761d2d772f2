"""The distinct words of a corpus in one flat array, with the merge that erased each boundary.

That is the whole history of a run: to see an earlier step, put the later boundaries back.

    symbols    l    o    w    GAP
    joined_by  -    15   16   -      at 16 tokens: lo w; at 17 tokens: low
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bpe_core.errors import InputError
from bpe_core.limits import MAX_SYMBOLS
from bpe_core.text.alphabet import Alphabet

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]

GAP = -1  # stands before and after each word, so that no pair spans two
NEVER = 2**31  # above every id, so `left * NEVER + right` is one number for a pair of ids


@dataclass(frozen=True)
class Layout:
    symbols: Ints
    joined_by: Ints  # the id of the token that joined this symbol to the one before it
    starts: Ints  # where each word starts, and where one more would
    counts: Ints  # how often each word occurs

    def at(self, size: int, start: int = 0, stop: int | None = None) -> tuple[Ints, Ints]:
        """Where each token starts, and its id, when the vocabulary has `size` tokens."""
        symbols, joined_by = self.symbols[start:stop], self.joined_by[start:stop]
        # A token starts wherever the merge that erases the boundary is still to come.
        is_start = joined_by >= size
        places = np.flatnonzero(is_start)
        # Ids grow with time, so a token's id is the largest one that was made inside it.
        made_here = np.where(is_start, symbols, joined_by)
        ids = np.maximum.reduceat(made_here, places)
        return places + start, ids

    def word_at(self, places: Ints) -> Ints:
        """The word that each place is in. The opening GAP goes with the first word."""
        words_begun = np.searchsorted(self.starts, places, side="right")
        return np.maximum(words_begun - 1, 0)

    def weight_at(self, places: Ints) -> Ints:
        """How often the word at each place occurs."""
        return self.counts[self.word_at(places)]


def group_starts(keys: Ints) -> Ints:
    """Where each group of equal keys starts: 7 7 7 2 9 9 gives 0 3 4."""
    is_start = np.ones(len(keys), bool)
    is_start[1:] = keys[1:] != keys[:-1]
    return np.flatnonzero(is_start)


def totals(groups: Ints, weights: Ints | Floats, size: int = 0) -> Floats:
    """The sum of the weights in each group."""
    return np.asarray(np.bincount(groups, weights, size), np.float64)


def check_words(words: Mapping[str, int], alphabet: str) -> None:
    if not words:
        raise InputError("The corpus has no words to learn from. Type or upload some text.")
    joined = "".join(words)
    units = joined.encode() if alphabet == "bytes" else joined
    size = len(units) + len(words)  # a GAP follows each word
    if size > MAX_SYMBOLS:
        raise InputError(
            f"The distinct words of this corpus hold {size:,} symbols, and the limit is"
            f" {MAX_SYMBOLS:,}. Choose a split that makes shorter words, or use a part of the"
            " corpus."
        )


def lay_out(words: Mapping[str, int], alphabet: Alphabet) -> Layout:
    spelled = [[*alphabet.symbols(word), GAP] for word in words]
    symbols = np.fromiter(chain([GAP], *spelled), np.int64)
    starts = np.flatnonzero(symbols == GAP) + 1
    counts = np.fromiter(words.values(), np.int64)
    joined_by = np.full(len(symbols), NEVER)  # nothing is merged yet
    return Layout(symbols, joined_by, starts, counts)
