"""The corpus as a linked list of tokens, whose pair counts stay right as merges are made.

The textbook recounts everything after a merge. But joining `b c` in `a b c d` changes only
its neighbours: `a b` becomes `a bc`, and `c d` becomes `bc d`.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from bpe_core.base.layout import GAP, NEVER, Ints, Layout, group_starts
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair, Token


class Chain:
    def __init__(self, layout: Layout, tokens: Sequence[Token], pipeline: Pipeline) -> None:
        """The corpus as it is cut when the vocabulary is `tokens`."""
        self.pipeline = pipeline
        self.tokens = list(tokens)
        self._spelled: list[str] = []
        self.origin, ids = layout.at(len(tokens))  # `origin` is each place's place in the layout
        weights = layout.weight_at(self.origin)
        self.id: list[int] = ids.tolist()  # the token at each place
        self.weight: list[int] = weights.tolist()  # how often the word there occurs
        self.joined_by = [NEVER] * len(ids)

        # Each place knows its two neighbours, so a merge can unlink one and move nothing.
        links = list(range(-1, len(ids) + 1))
        self.before, self.after = links[:-2], links[2:]

        self.places: dict[Pair, list[int]] = {}  # ascending; a merge leaves stale ones behind
        self.counts: dict[Pair, int] = {}
        self._index_pairs(ids, weights)

    def _index_pairs(self, ids: Ints, weights: Ints) -> None:
        """Find the places and the count of every pair."""
        left, right = ids[:-1], ids[1:]
        places = np.flatnonzero((left != GAP) & (right != GAP))

        # Sort the places by their pair, so that those of one pair form a group.
        keys = left[places] * NEVER + right[places]
        order = np.argsort(keys, kind="stable")
        places, starts = places[order], group_starts(keys[order])
        counts = np.add.reduceat(weights[places], starts).tolist()

        listed = places.tolist()
        bounds = [*starts.tolist(), len(listed)]
        for (start, stop), count in zip(pairwise(bounds), counts, strict=True):
            first = listed[start]
            pair = self.id[first], self.id[first + 1]
            self.places[pair] = listed[start:stop]
            self.counts[pair] = count

    @property
    def spelled(self) -> Sequence[str]:
        """Only some tie rules look at spellings, so a token is spelled when one of them asks."""
        if len(self._spelled) < len(self.tokens):
            self._spelled += map(self.pipeline.spell, self.tokens[len(self._spelled) :])
        return self._spelled

    def holds(self, place: int, pair: Pair) -> bool:
        """Does the pair still start at this place?"""
        return self.id[place] == pair[0] and self.id[self.after[place]] == pair[1]

    def first_place(self, pair: Pair) -> int:
        """Where the pair is seen first. The stale places before that one are dropped."""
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
                total += self.weight[place]
                taken = self.after[place]  # its right half cannot start another
        return total

    def merge(self, pair: Pair) -> tuple[int, Collection[Pair]]:
        """Replace `pair` from the left. Returns how many times, and the pairs that this made."""
        left, right = pair
        new = len(self.tokens)
        self.tokens.append(self.tokens[left].join(self.tokens[right]))

        # Local names, because the loop below is where training spends its time.
        id, before, after, weight = self.id, self.before, self.after, self.weight
        joined_by, counts, places = self.joined_by, self.counts, self.places
        # Where the pairs that this makes start, by the new token's neighbour.
        on_left: defaultdict[int, list[int]] = defaultdict(list)
        on_right: defaultdict[int, list[int]] = defaultdict(list)
        replaced = 0
        for place in places.pop(pair):
            partner = after[place]
            if id[place] != left or id[partner] != right:
                continue  # stale: an earlier merge took one of the two tokens
            previous, following = before[place], after[partner]
            on_left[id[previous]].append(previous)
            on_right[id[following]].append(place)

            # The new token takes the left place, and the right place leaves the list.
            id[place], id[partner] = new, GAP
            after[place], before[following] = following, place
            joined_by[partner] = new
            replaced += weight[place]

        # `c d` becomes `bc d`, and `a b` becomes `a bc`: each count moves once for all its places.
        on_left.pop(GAP, None)
        on_right.pop(GAP, None)
        moves = [((right, d), (new, d), at) for d, at in on_right.items()]
        moves += [((a, left), (a, new), at) for a, at in on_left.items()]
        for old, fresh, at in moves:
            moved = weight[at[0]] if len(at) == 1 else sum([weight[place] for place in at])
            counts[old] -= moved
            counts[fresh], places[fresh] = moved, at
        counts[pair] = 0
        return replaced, [fresh for _, fresh, _ in moves]
