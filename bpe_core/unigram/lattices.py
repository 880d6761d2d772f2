"""The lattices of many words at once, as arrays, so that numpy can do Unigram's sums.

A node is a place between two symbols. An edge is a piece that leads from one node to another.
All words are advanced together, one position at a time.
"""

from itertools import pairwise

import numpy as np

from bpe_core.base.layout import Floats, Ints, group_starts, totals


def runs_of(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """For runs (5, 2) and (9, 3): the members 5 6 9 10 11, and their runs 0 0 1 1 1."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    members_before = np.cumsum(lengths) - lengths  # in all the earlier runs
    offset = np.arange(len(run)) - members_before[run]
    return starts[run] + offset, run


def renumbered(piece_at: Ints, kept: Ints, count: int) -> Ints:
    """Of `count` pieces, number those in `kept` by their place there, and strike out the rest."""
    numbers = np.full(count + 1, -1, np.int32)  # the spare entry takes -1 to -1
    numbers[kept] = np.arange(len(kept))
    return numbers[piece_at]


class Lattices:
    def __init__(self, piece_at: Ints, starts: Ints, lengths: Ints, *, whole: bool = True) -> None:
        """`piece_at[n - 1, place]` is the piece of n symbols that starts there, or -1.

        With `whole=False`, no word may be taken as a single piece.
        """
        # A word of n symbols has n + 1 nodes, and the words' nodes are numbered in one series.
        self.last = np.cumsum(lengths + 1) - 1  # each word's last node
        self.first = self.last - lengths

        # Every place where an edge could begin, with its word and its offset in that word.
        places, words = runs_of(starts, lengths)
        offsets = places - starts[words]

        # Collect the edges of one symbol, then those of two, and so on.
        edges = []
        for length, pieces in enumerate(piece_at, start=1):
            fits = offsets + length <= lengths[words]
            places, words, offsets = places[fits], words[fits], offsets[fits]
            found = pieces[places] >= 0
            if not whole:
                found &= length < lengths[words]
            begin = offsets[found]
            edges.append((words[found], begin, begin + length, pieces[places[found]]))
        self.word, begin, end, self.piece = map(np.concatenate, zip(*edges, strict=True))

        # The two nodes of each edge, and an order in which to cross the edges in each direction.
        self.source = self.first[self.word] + begin
        self.target = self.first[self.word] + end
        nodes = int(self.last[-1]) + 1
        self.forwards = _Sweep(nodes, end, self.source, self.target, self.piece)
        self.backwards = _Sweep(nodes, -begin, self.target, self.source, self.piece)

    def best(self, scores: Floats) -> Floats:
        """Viterbi: the log-probability of each word's best segmentation."""
        from_start = self.forwards.run(self.first, scores, np.maximum)
        return from_start[self.last]

    def on_best_paths(self, scores: Floats) -> Ints:
        """The pieces that some word's best segmentation uses."""
        shortfall, _ = self._through(scores, np.maximum)
        is_on_best = shortfall > -1e-9  # zero, but for rounding errors
        return np.unique(self.piece[is_on_best])

    def expected(self, scores: Floats, counts: Ints) -> tuple[Floats, float]:
        """Forward-backward: how often each piece is used, over all segmentations weighted by
        their probability, and the log-likelihood of the corpus."""
        log_share, total = self._through(scores, np.logaddexp)
        edge_uses = np.exp(log_share) * counts[self.word]
        used = totals(self.piece, edge_uses, len(scores))
        return used, float(total @ counts)

    def _through(self, scores: Floats, combine: np.ufunc) -> tuple[Floats, Floats]:
        """The score of the paths through each edge, relative to its word's; and each word's."""
        from_start = self.forwards.run(self.first, scores, combine)
        to_end = self.backwards.run(self.last, scores, combine)
        total = from_start[self.last]
        # Such a path reaches the edge, crosses it, and goes on to the end of the word.
        through = from_start[self.source] + scores[self.piece] + to_end[self.target]
        through -= total[self.word]
        return through, total


class _Sweep:
    """The edges in an order in which each starts from a node that is already finished."""

    def __init__(self, nodes: int, turn: Ints, source: Ints, target: Ints, piece: Ints) -> None:
        self.nodes = nodes
        order = np.argsort(turn * 2**32 + target)  # by turn, and within a turn by target
        self.source, self.target, self.piece = source[order], target[order], piece[order]
        bounds = [*group_starts(turn[order]).tolist(), len(order)]
        self.turns = [slice(start, stop) for start, stop in pairwise(bounds)]

    def run(self, origins: Ints, scores: Floats, combine: np.ufunc) -> Floats:
        """Score the paths from the origins to every node.

        Where paths meet, `np.maximum` keeps the best, and `np.logaddexp` adds their probabilities.
        """
        values = np.full(self.nodes, -np.inf)
        values[origins] = 0
        for turn in self.turns:
            # Cross this turn's edges, and combine those that arrive at the same node.
            arriving = values[self.source[turn]] + scores[self.piece[turn]]
            targets = self.target[turn]
            groups = group_starts(targets)
            values[targets[groups]] = combine.reduceat(arriving, groups)
        return values
