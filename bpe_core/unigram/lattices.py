"""The lattices of many words at once, as arrays, so that numpy can do Unigram's sums.

A node is a place between two symbols. An edge is a piece that leads from one node to another.
All words are advanced together, one position at a time.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from bpe_core.base.layout import Floats, Ints, totals


def runs_of(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """For runs (5, 2) and (9, 3): the members 5 6 9 10 11, and their runs 0 0 1 1 1."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return np.arange(len(run)) + (starts - np.cumsum(lengths) + lengths)[run], run


class Lattices:
    def __init__(self, piece_at: Ints, starts: Ints, lengths: Ints, *, whole: bool = True) -> None:
        """`piece_at[n - 1, place]` is the piece of n symbols that starts there, or -1.

        With `whole=False`, no word may be taken as a single piece.
        """
        self.last = np.cumsum(lengths + 1) - 1  # each word's last node
        self.first = self.last - lengths
        places, words = runs_of(starts, lengths)
        offsets = places - starts[words]
        edges = []
        for length, pieces in enumerate(piece_at, start=1):
            fits = offsets + length <= lengths[words]
            places, words, offsets = places[fits], words[fits], offsets[fits]
            found = (pieces[places] >= 0) & (whole | (lengths[words] > length))
            edges.append(
                (words[found], offsets[found], offsets[found] + length, pieces[places[found]])
            )
        self.word, begin, end, self.piece = (np.concatenate(c) for c in zip(*edges, strict=True))
        self.source, self.target = self.first[self.word] + begin, self.first[self.word] + end
        self.forwards = _Sweep(end, self.source, self.target, self.piece)
        self.backwards = _Sweep(-begin, self.target, self.source, self.piece)

    def best(self, scores: Floats) -> Floats:
        """Viterbi: the log-probability of each word's best segmentation."""
        return self.forwards.run(self.first, self.last, scores, np.maximum)[self.last]

    def on_best_paths(self, scores: Floats) -> Ints:
        """The pieces that some word's best segmentation uses."""
        shortfall, _ = self._through(scores, np.maximum)
        return np.unique(self.piece[shortfall > -1e-9])

    def _through(self, scores: Floats, combine: np.ufunc) -> tuple[Floats, Floats]:
        """The score of the paths through each edge, relative to its word's; and each word's."""
        alpha = self.forwards.run(self.first, self.last, scores, combine)
        beta = self.backwards.run(self.last, self.last, scores, combine)
        total = alpha[self.last]
        return alpha[self.source] + scores[self.piece] + beta[self.target] - total[self.word], total

    def expected(self, scores: Floats, counts: Ints) -> tuple[Floats, float]:
        """Forward-backward: how often each piece is used, over all segmentations weighted by
        their probability, and the log-likelihood of the corpus."""
        share, total = self._through(scores, np.logaddexp)
        used = totals(self.piece, np.exp(share) * counts[self.word], len(scores))
        return used, float(total @ counts)


class _Sweep:
    """The edges in an order in which each starts from a node that is already finished."""

    def __init__(self, turn: Ints, source: Ints, target: Ints, piece: Ints) -> None:
        order = np.argsort(turn * 2**32 + target)
        self.source, self.target, self.piece = source[order], target[order], piece[order]
        self.bounds = [*np.flatnonzero(np.diff(turn[order], prepend=2**31)).tolist(), len(order)]

    def turns(self) -> Iterator[slice]:
        return (slice(start, stop) for start, stop in pairwise(self.bounds))

    def run(self, origins: Ints, last: Ints, scores: Floats, combine: np.ufunc) -> Floats:
        values = np.full(last[-1] + 1, -np.inf)
        values[origins] = 0
        for turn in self.turns():
            targets = self.target[turn]
            groups = np.flatnonzero(np.diff(targets, prepend=-1))
            arriving = values[self.source[turn]] + scores[self.piece[turn]]
            values[targets[groups]] = combine.reduceat(arriving, groups)
        return values
