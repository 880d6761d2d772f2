"""The corpus as a linked list of tokens, whose pair counts stay right as merges are made.

The textbook recounts everything after a merge. But joining `b c` in `a b c d` changes only
its neighbours: `a b` becomes `a bc`, and `c d` becomes `bc d`.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from bpe_core.base.layout import GAP, NEVER, Layout
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair, Token


class Chain:
    def __init__(self, layout: Layout, tokens: Sequence[Token], pipeline: Pipeline) -> None:
        """The corpus as it is cut when the vocabulary is `tokens`."""
        self.pipeline = pipeline
        self.tokens = list(tokens)
        self.spelled = [pipeline.spell(token) for token in tokens]
        self.origin, ids = layout.at(len(tokens))
        weights = np.append(layout.counts, 0)[layout.word_at(self.origin)]
        self.id: list[int] = ids.tolist()  # the token at each place
        self.weight: list[int] = weights.tolist()  # how often the word there occurs
        links = list(range(-1, len(ids) + 1))
        self.before, self.after = links[:-2], links[2:]
        self.joined_by = [NEVER] * len(ids)

        self.places: dict[Pair, list[int]] = {}  # ascending; a merge leaves stale ones behind
        self.counts: dict[Pair, int] = {}
        places = np.flatnonzero((ids[:-1] != GAP) & (ids[1:] != GAP))
        places = places[np.lexsort((ids[places + 1], ids[places]))]
        firsts = np.flatnonzero(np.diff(ids[places] * NEVER + ids[places + 1], prepend=-1))
        totals = np.add.reduceat(weights[places], firsts).tolist()
        listed, bounds = places.tolist(), [*firsts.tolist(), len(places)]
        for start, stop, total in zip(bounds, bounds[1:], totals, strict=False):
            pair = self.id[listed[start]], self.id[listed[start] + 1]
            self.places[pair], self.counts[pair] = listed[start:stop], total

    def holds(self, place: int, pair: Pair) -> bool:
        return self.id[place] == pair[0] and self.id[self.after[place]] == pair[1]

    def first_place(self, pair: Pair) -> int:
        places, stale = self.places[pair], 0
        while not self.holds(places[stale], pair):
            stale += 1
        del places[:stale]
        return places[0]

    def replacements(self, pair: Pair) -> int:
        """How many tokens a merge would save: `aaa` holds two `a a`, but has room for one."""
        total, taken = 0, None
        for place in self.places[pair]:
            if place != taken and self.holds(place, pair):
                total, taken = total + self.weight[place], self.after[place]
        return total

    def merge(self, pair: Pair) -> tuple[int, Collection[Pair]]:
        """Replace `pair` from the left. Returns how many times, and the pairs that this made."""
        left, right = pair
        new = len(self.tokens)
        self.tokens.append(self.tokens[left].join(self.tokens[right]))
        self.spelled.append(self.pipeline.spell(self.tokens[new]))
        id, before, after, counts = self.id, self.before, self.after, self.counts
        made: defaultdict[Pair, list[int]] = defaultdict(list)
        replaced = 0
        for place in self.places.pop(pair):
            partner = after[place]
            if id[place] != left or id[partner] != right:
                continue
            previous, following, weight = before[place], after[partner], self.weight[place]
            if (neighbour := id[previous]) != GAP:
                counts[neighbour, left] -= weight
                fresh = neighbour, new
                counts[fresh] = counts.get(fresh, 0) + weight
                made[fresh].append(previous)
            if (neighbour := id[following]) != GAP:
                counts[right, neighbour] -= weight
                fresh = new, neighbour
                counts[fresh] = counts.get(fresh, 0) + weight
                made[fresh].append(place)
            id[place], id[partner] = new, GAP
            after[place], before[following] = following, place
            self.joined_by[partner] = new
            replaced += weight
        counts[pair] = 0
        self.places.update(made)
        return replaced, made
