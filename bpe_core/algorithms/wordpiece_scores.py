"""Three ways in which WordPiece can decide which pair to merge."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from bpe_core.algorithms.bpe import ByFrequency
from bpe_core.algorithms.chain import Chain
from bpe_core.algorithms.merging import PairRanking
from bpe_core.algorithms.run import GAP, Floats, Ints, totals
from bpe_core.text.conventions import TIE_RULES, Convention
from bpe_core.text.token import Pair

Order = tuple[Any, Pair]  # (tie key, pair): of pairs that tie, the smallest wins


class ByRatio(PairRanking):
    """The teaching score: count(ab) / (count(a) × count(b)).

    A merge makes a and b rarer, which raises the score of every other pair that holds one, so
    a heap will not do. Each pair has a slot in some arrays: floats score many slots at once,
    and exact numbers settle the close ones.
    """

    def __init__(self, chain: Chain, convention: Convention) -> None:
        self.chain, self.min_count = chain, convention.min_count
        self.tie_key = TIE_RULES[convention.ties].key
        ids, weights = np.array(chain.id), np.array(chain.weight)
        is_token = ids != GAP
        # Of each token, with room for those to come: no run has more merges than places.
        self.frequency = totals(ids[is_token], weights[is_token], len(chain.tokens) + len(ids))
        self.total = int(self.frequency.sum())
        self.rebuild()

    def rebuild(self) -> None:
        """Give each live pair a slot, with room for the pairs to come."""
        live = [pair for pair, count in self.chain.counts.items() if count >= self.min_count]
        capacity = len(live) * 5 // 4 + 64
        self.slots: dict[Pair, int] = {}
        self.order = _Orders(self)
        self.sides = np.full((2, capacity), -1, np.int32)  # -1 in an empty slot
        self.left, self.right = self.sides
        self.count = np.zeros(capacity)
        self.scores = np.full(capacity, -np.inf)
        self.record(live)
        self.rescore(np.arange(len(live)))

    def record(self, pairs: Collection[Pair]) -> None:
        """Bring the pairs' slots up to date, and empty those of pairs that are too rare."""
        slots, counts = self.slots, self.chain.counts
        for pair in pairs:
            slot = slots.setdefault(pair, len(slots))
            self.order.pop(slot, None)
            if counts[pair] >= self.min_count:
                self.left[slot], self.right[slot] = pair
                self.count[slot] = self.times(pair)
            else:
                self.left[slot] = self.right[slot] = -1
                self.scores[slot] = -np.inf

    def merged(self, pair: Pair, replaced: int, made: Collection[Pair]) -> None:
        left, right = pair
        new = len(self.chain.tokens) - 1

        # Each replacement turned two tokens into one.
        self.frequency[left] -= replaced
        self.frequency[right] -= replaced
        self.frequency[new] = replaced
        self.total -= replaced
        if len(self.slots) + len(made) > len(self.left):  # the slots may run out
            self.rebuild()
            return

        # Each pair that was made took its count from an old one: `a bc` from `a b`, and so on.
        sources = [(a, left) if b == new else (right, b) for a, b in made]
        lowered = [old for old in sources if old in self.slots]
        self.record({pair, *made, *lowered})

        # Three tokens have new counts, so every pair that holds one of them has a new score.
        sides = self.sides[:, : len(self.slots)]
        holds = (sides == left) | (sides == right) | (sides == new)
        self.rescore(*np.nonzero(holds[0] | holds[1]))

    def times(self, pair: Pair) -> int:
        """The count of a pair that its score is worked out from."""
        return self.chain.counts[pair]

    def counts_of(self, slots: Ints) -> tuple[Floats, Floats, Floats]:
        """All that a score depends on: the counts of the pair and of its two parts."""
        return (
            self.count[slots],
            self.frequency[self.left[slots]],
            self.frequency[self.right[slots]],
        )

    def rescore(self, slots: Ints) -> None:
        count, left, right = self.counts_of(slots)
        self.scores[slots] = count / (left * right)

    def approximate(self, limit: int) -> tuple[Ints | None, Floats, float]:
        """Which slots could be among the `limit` best (None for all), their scores, and a margin
        that is well above the rounding errors of those."""
        return None, self.scores, float(self.scores.max()) * 1e-12

    def exact(self, count: float, left: float, right: float) -> Fraction | Decimal:
        return Fraction(int(count), int(left) * int(right))

    def contenders(self, limit: int) -> Ints:
        """The `limit` best slots by their floats, and any that are too close to those to tell."""
        slots, scores, margin = self.approximate(limit)
        bar = scores.max() if limit == 1 else np.sort(scores)[-limit:][0]
        # If there are fewer pairs than that, take them all.
        [best] = np.nonzero(scores > bar if bar == -np.inf else scores >= bar - margin)
        return best if slots is None else slots[best]

    def tiers(self, limit: int) -> list[list[Order]]:
        """The `order` of the best pairs, at least `limit` of them, in groups of exact equals."""
        slots = self.contenders(limit)
        if len(slots) < 2:
            return [[self.order[slot]] for slot in slots.tolist()]

        # Thousands may tie, but on only a few different sets of counts. Score each set once.
        tiers: defaultdict[Fraction | Decimal, list[Order]] = defaultdict(list)
        order_of = self.order.__getitem__  # with map, faster than a comprehension
        count, left, right = self.counts_of(slots)
        while len(slots):
            alike = (count == count[0]) & (left == left[0]) & (right == right[0])
            if not tiers and alike.all():  # then there is nothing to compare
                return [[*map(order_of, slots.tolist())]]
            score = self.exact(count[0], left[0], right[0])
            tiers[score] += map(order_of, slots[alike].tolist())
            rest = ~alike
            slots, count, left, right = slots[rest], count[rest], left[rest], right[rest]
        return [tiers[score] for score in sorted(tiers, reverse=True)]

    def best(self) -> Pair | None:
        tiers = self.tiers(1)
        if not tiers:
            return None
        _, winner = min(tiers[0])
        return winner

    def tied(self) -> list[Pair]:
        tiers = self.tiers(1)
        return [pair for _, pair in tiers[0]] if tiers else []

    def top(self, limit: int) -> list[Pair]:
        ranked: list[Pair] = []
        for tier in self.tiers(limit):
            ranked += [pair for _, pair in heapq.nsmallest(limit, tier)]
        return ranked[:limit]

    def score(self, pair: Pair) -> float:
        return float(self.exact(self.times(pair), *self.parts(pair)))

    def parts(self, pair: Pair) -> tuple[float, float]:
        return self.frequency[pair[0]], self.frequency[pair[1]]


class _Orders(dict[int, Order]):
    """Each slot's Order. Most pairs never tie for first place, so it is found when it is needed."""

    def __init__(self, ranking: ByRatio) -> None:
        self.ranking = ranking

    def __missing__(self, slot: int) -> Order:
        ranking = self.ranking
        pair = int(ranking.left[slot]), int(ranking.right[slot])
        self[slot] = ranking.tie_key(ranking.chain, pair), pair
        return self[slot]


class ByLikelihood(ByRatio):
    """The gain, in nats, in the corpus's log-likelihood: Σ c log c − N log N over token counts."""

    def times(self, pair: Pair) -> int:
        return self.chain.replacements(pair) if pair[0] == pair[1] else self.chain.counts[pair]

    def counts_of(self, slots: Ints) -> tuple[Floats, Floats, Floats]:
        """A token that is paired with itself has no second part, which is written as 0."""
        count, left, right = super().counts_of(slots)
        is_double = self.left[slots] == self.right[slots]
        return count, left, np.where(is_double, 0, right)

    def parts(self, pair: Pair) -> tuple[float, float]:
        left, right = super().parts(pair)
        is_double = pair[0] == pair[1]
        return left, 0.0 if is_double else right

    def rescore(self, slots: Ints) -> None:
        """The change in Σ c log c: the new token's term comes, and its parts' terms shrink."""
        count, left, right = self.counts_of(slots)
        is_double = right == 0  # then both halves come out of the left token's count
        left_after = left - np.where(is_double, 2 * count, count)
        right_after = np.where(is_double, 0, right - count)
        terms = _xlogx(np.array([count, left_after, right_after, left, right]))
        self.scores[slots] = terms[0] + terms[1] + terms[2] - terms[3] - terms[4]

    def approximate(self, limit: int) -> tuple[Ints | None, Floats, float]:
        # N changes with every merge, so its term is not kept. It also sets the size of the errors.
        total, margin = self.total, self.total * 1e-12
        # Logarithms are slow. N log N falls by c (log N + 1), less at most c² / N, and that is
        # enough to rule out nearly every pair.
        bounds = self.scores + self.count * (math.log(total) + 1)
        top = bounds.argmax()
        bar = bounds[top] - self.count[top] ** 2 / total - 2 * margin if limit == 1 else -np.inf
        [slots] = np.nonzero(bounds >= bar)
        shrinking = total * math.log(total) - _xlogx(total - self.count[slots])
        return slots, self.scores[slots] + shrinking, margin

    def exact(self, count: float, left: float, right: float) -> Fraction | Decimal:
        """Worked to 60 digits and rounded to 30 places, so that equal gains compare equal."""
        times = int(count)
        with localcontext(prec=60):
            if right:
                lost = _exact_fall(int(left), times) + _exact_fall(int(right), times)
            else:
                lost = _exact_fall(int(left), 2 * times)
            shrinking = _exact_fall(self.total, times)
            return round(_exact_xlogx(times) - lost + shrinking, 30)


def _xlogx(x: Floats) -> Floats:
    """x log x, which is taken to be 0 at 0."""
    return x * np.log(np.maximum(x, 1))


@lru_cache(maxsize=4096)
def _exact_xlogx(x: int) -> Decimal:
    digits = Context(prec=60)
    return digits.multiply(x, digits.ln(max(x, 1)))


def _exact_fall(x: int, by: int) -> Decimal:
    """How much x log x falls when x falls by so much."""
    return _exact_xlogx(x) - _exact_xlogx(x - by)


SCORES: dict[str, type[ByRatio | ByFrequency]] = {
    "ratio": ByRatio,
    "likelihood": ByLikelihood,
    "frequency": ByFrequency,
}
