"""The lattices of many words at once, as arrays, so that numpy can do Unigram's sums.

A node is a place between two symbols. An edge is a piece that leads from one node to another.
All words advance together, one position in each turn. The longest come first, so those that are
still going are always the first so many.
"""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from bpe_core.algorithms.run import EncodedWords, Floats, Ints, totals


class Turn(NamedTuple):
    """The edges that end at one position, shortest first."""

    nodes: slice  # at that position, one for each word that is still going
    source: Ints  # each edge's node
    word: Ints
    piece: Ints

    def best(self, arriving: Floats) -> Floats:
        best = np.full(self.nodes.stop - self.nodes.start, -np.inf)
        np.maximum.at(best, self.word, arriving)
        return best


class Lattices:
    def __init__(self, piece_at: Ints, starts: Ints, lengths: Ints, *, whole: bool = True) -> None:
        """`piece_at[n - 1, place]` is the piece of n symbols that starts there, or -1.

        With `whole=False`, no word may be taken as a single piece.
        """
        order = np.argsort(-lengths, kind="stable")
        going = np.bincount(lengths)[::-1].cumsum()[::-1].tolist()  # words at each position
        first = [0, *accumulate(going)]  # the first node at each position
        self.nodes, self.words = first[-1], len(lengths)
        self.last = np.array(first)[lengths] + np.argsort(order)  # each word's last node
        starts, lengths = starts[order], lengths[order]

        self.turns = []
        for end, count in enumerate(going[1:], start=1):
            edges = []
            for length in range(1, min(end, len(piece_at)) + 1):
                pieces = piece_at[length - 1].take(starts[:count] + (end - length))
                is_edge = pieces >= 0
                if length == end and not whole:
                    is_edge &= lengths[:count] > end
                words = np.flatnonzero(is_edge)
                edges.append((first[end - length] + words, words, pieces[words]))
            columns = (np.concatenate(each, dtype=np.int32) for each in zip(*edges, strict=True))
            self.turns.append(Turn(slice(first[end], first[end + 1]), *columns))

    def renumber(self, numbers: Ints) -> None:
        """Give each piece its new number, and take away the edges of those that get -1."""
        for place, (nodes, source, word, piece) in enumerate(self.turns):
            piece = numbers.take(piece)
            kept = np.flatnonzero(piece >= 0)
            self.turns[place] = Turn(nodes, source.take(kept), word.take(kept), piece.take(kept))

    def _viterbi(self, scores: Floats) -> Floats:
        values = np.zeros(self.nodes)
        for turn in self.turns:
            values[turn.nodes] = turn.best(values.take(turn.source) + scores.take(turn.piece))
        return values

    def best(self, scores: Floats) -> Floats:
        """The log-probability of each word's best segmentation."""
        return np.asarray(self._viterbi(scores)[self.last])

    def best_paths(self, scores: Floats) -> EncodedWords:
        """Each word's best segmentation. Where two ways to a node tie, the longer piece wins."""
        values = self._viterbi(scores)
        came_from, came_by = np.zeros((2, self.nodes), np.int32)
        for nodes, source, word, piece in self.turns:
            is_best = values.take(source) + scores.take(piece) == values[nodes].take(word)
            targets = word[is_best]  # of several, the last assignment stays
            came_from[nodes][targets], came_by[nodes][targets] = source[is_best], piece[is_best]

        # Walk back from all the ends at once.
        words, nodes_now, steps = np.arange(self.words), self.last, []
        while len(words):
            steps.append((words, came_by[nodes_now]))
            nodes_now = came_from[nodes_now]
            goes_on = nodes_now >= self.words
            words, nodes_now = words[goes_on], nodes_now[goes_on]
        words, pieces = map(np.concatenate, zip(*reversed(steps), strict=True))
        return EncodedWords(pieces[np.argsort(words, kind="stable")], np.bincount(words))

    def expected(self, scores: Floats, counts: Ints) -> tuple[Floats, float]:
        """Forward-backward: how often each piece is used, over all segmentations weighted by
        their probability, and the log-likelihood of the corpus."""
        # Forward: the log-probability of reaching each node, and each edge's share in that.
        values, shares = np.zeros(self.nodes), []
        for turn in self.turns:
            share = values.take(turn.source) + scores.take(turn.piece)
            best = turn.best(share)
            share = np.exp(share - best.take(turn.word))  # against the best, or it would underflow
            total = totals(turn.word, share)
            values[turn.nodes] = best + np.log(total)
            shares.append(share / total.take(turn.word))

        # Backward: each word's count flows from its end, and divides by those shares.
        through, used = np.zeros(self.nodes), np.zeros(len(scores))
        through[self.last] = counts
        for turn in reversed(self.turns):
            flow = through[turn.nodes].take(turn.word) * shares.pop()
            np.add.at(through, turn.source, flow)
            np.add.at(used, turn.piece, flow)
        return used, float(values[self.last] @ counts)
