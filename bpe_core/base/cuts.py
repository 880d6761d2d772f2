"""The cuts of many words, in two flat arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from bpe_core.base.layout import Ints


@dataclass(frozen=True)
class Cuts:
    """The ids of many words, one word after another."""

    ids: Ints
    lengths: Ints

    @staticmethod
    def of(cuts: Sequence[Sequence[int]]) -> "Cuts":
        ids = np.fromiter(chain.from_iterable(cuts), np.int64)
        return Cuts(ids, np.fromiter(map(len, cuts), np.int64))

    def usage(self, counts: Ints, size: int) -> Ints:
        return np.bincount(self.ids, np.repeat(counts, self.lengths), size).astype(np.int64)


Cutter = Callable[[int], list[Cuts]]  # from a vocabulary size to the cuts of some lists of words
