"""WordPiece training: BPE's loop, with ## pieces and another idea of the best pair."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import Any, Self

import numpy as np

from bpe_core.base.layout import GAP, Floats, Ints, totals
from bpe_core.base.run import Training
from bpe_core.bpe.trainer import ByFrequency
from bpe_core.errors import InputError
from bpe_core.limits import MAX_VOCAB_SIZE
from bpe_core.merging.chain import Chain
from bpe_core.merging.run import MergeRun, Ranking
from bpe_core.progress import Progress
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.ties import TIE_RULES
from bpe_core.text.token import Pair, Token
from bpe_core.wordpiece.encoder import WordPieceTokenizer


class ByRatio(Ranking):
    """The teaching score: count(ab) / (count(a) × count(b)).

    A merge makes a and b rarer, which raises the score of every other pair that holds one, so
    a heap will not do. Each pair has a slot in some arrays: floats score many slots at once,
    and exact numbers settle the close ones.
    """

    def __init__(self, chain: Chain, convention: Convention) -> None:
        self.chain, self.min_count = chain, convention.min_count
        self.tie_key = TIE_RULES[convention.ties].key
        ids, weights = np.array(chain.id), np.array(chain.weight)
        self.frequency = totals(ids[ids != GAP], weights[ids != GAP], MAX_VOCAB_SIZE)
        self.total = int(self.frequency.sum())
        self.rebuild()

    def rebuild(self) -> None:
        """Give each live pair a slot, with room for the pairs to come."""
        live = [pair for pair, count in self.chain.counts.items() if count >= self.min_count]
        room = len(live) * 5 // 4 + 64
        self.slots: dict[Pair, int] = {}
        self.order: list[Any] = [None] * room  # each slot's (tie key, pair)
        self.left, self.right = np.full((2, room), -1, np.int32)
        self.count, self.merit = np.zeros(room), np.full(room, -np.inf)
        self.rescore(np.array([self.record(pair) for pair in live], int))

    def record(self, pair: Pair) -> int:
        slot = self.slots.setdefault(pair, len(self.slots))
        if self.chain.counts[pair] >= self.min_count:
            self.count[slot], (self.left[slot], self.right[slot]) = self.times(pair), pair
            self.order[slot] = self.tie_key(self.chain, pair), pair
        else:
            self.left[slot], self.right[slot], self.merit[slot] = -1, -1, -np.inf
        return slot

    def merged(self, pair: Pair, replaced: int, made: Collection[Pair]) -> None:
        (left, right), new = pair, len(self.chain.tokens) - 1
        self.frequency[left] -= replaced
        self.frequency[right] -= replaced
        self.frequency[new] = replaced
        self.total -= replaced
        if len(self.slots) + len(made) > len(self.left):
            return self.rebuild()
        lowered = [(a, left) if b == new else (right, b) for a, b in made]
        for changed in {pair, *made, *(old for old in lowered if old in self.slots)}:
            self.record(changed)
        holds = [side == id for side in (self.left, self.right) for id in (left, right, new)]
        return self.rescore(np.flatnonzero(np.any(holds, axis=0)))

    def times(self, pair: Pair) -> int:
        return self.chain.counts[pair]

    def facts(self, slots: Ints) -> tuple[Floats, Floats, Floats]:
        """All that a score depends on: the counts of the pair and of its two parts."""
        return (
            self.count[slots],
            self.frequency[self.left[slots]],
            self.frequency[self.right[slots]],
        )

    def rescore(self, slots: Ints) -> None:
        count, left, right = self.facts(slots)
        self.merit[slots] = count / (left * right)

    def approximate(self) -> tuple[Floats, float]:
        """Every slot's score, and a margin that is well above their rounding errors."""
        return self.merit, float(self.merit.max()) * 1e-12

    def exact(self, count: float, left: float, right: float) -> Fraction | Decimal:
        return Fraction(int(count), int(left) * int(right))

    def tiers(self, limit: int) -> list[list[Any]]:
        """The `order` of the best pairs, at least `limit` of them, in groups of exact equals."""
        scores, margin = self.approximate()
        bar = scores.max() if limit == 1 else np.sort(scores)[-limit:][0]
        slots = np.flatnonzero(scores >= bar - margin if bar > -np.inf else scores > bar)
        if len(slots) < 2:
            return [[self.order[slot]] for slot in slots]
        tiers: defaultdict[Fraction | Decimal, list[Any]] = defaultdict(list)
        count, left, right = self.facts(slots)
        while len(slots):  # thousands may tie, but on only a few different sets of counts
            alike = (count == count[0]) & (left == left[0]) & (right == right[0])
            tiers[self.exact(count[0], left[0], right[0])] += map(
                self.order.__getitem__, slots[alike].tolist()
            )
            slots, count, left, right = (column[~alike] for column in (slots, count, left, right))
        return [tiers[score] for score in sorted(tiers, reverse=True)]

    def best(self) -> Pair | None:
        return next((min(tier)[1] for tier in self.tiers(1)), None)

    def tied(self) -> list[Pair]:
        return [pair for tier in self.tiers(1)[:1] for _, pair in tier]

    def top(self, limit: int) -> list[Pair]:
        return [p for tier in self.tiers(limit) for _, p in heapq.nsmallest(limit, tier)][:limit]

    def score(self, pair: Pair) -> float:
        return float(self.exact(self.times(pair), *self.parts(pair)))

    def parts(self, pair: Pair) -> tuple[float, float]:
        return self.frequency[pair[0]], self.frequency[pair[1]]


class ByLikelihood(ByRatio):
    """The gain, in nats, in the corpus's log-likelihood: Σ c log c − N log N over token counts."""

    def times(self, pair: Pair) -> int:
        return self.chain.replacements(pair) if pair[0] == pair[1] else self.chain.counts[pair]

    def facts(self, slots: Ints) -> tuple[Floats, Floats, Floats]:
        """A token that is paired with itself has no second part, which is written as 0."""
        count, left, right = super().facts(slots)
        return count, left, right * (self.left[slots] != self.right[slots])

    def parts(self, pair: Pair) -> tuple[float, float]:
        return self.frequency[pair[0]], self.frequency[pair[1]] * (pair[0] != pair[1])

    def rescore(self, slots: Ints) -> None:
        f, (count, left, right) = _xlogx, self.facts(slots)
        left_after, right_after = left - count * np.where(right, 1, 2), right - count * (right > 0)
        self.merit[slots] = f(count) + f(left_after) - f(left) + f(right_after) - f(right)

    def approximate(self) -> tuple[Floats, float]:
        # N changes with every merge, so its term is not kept. It also sets the size of the errors.
        shrinking = self.total * math.log(self.total) - _xlogx(self.total - self.count)
        return self.merit + shrinking, self.total * 1e-12

    def exact(self, count: float, left: float, right: float) -> Fraction | Decimal:
        """Worked to 60 digits and rounded to 30 places, so that equal gains compare equal."""
        f, n, parts = _exact_xlogx, int(count), [int(part) for part in (left, right) if part]
        with localcontext(prec=60):
            lost = sum(f(part) - f(part - n * 2 // len(parts)) for part in parts)
            return round(f(n) - lost + f(self.total) - f(self.total - n), 30)


def _xlogx(x: Floats) -> Floats:
    return x * np.log(np.maximum(x, 1))


@lru_cache(maxsize=4096)
def _exact_xlogx(x: int) -> Decimal:
    digits = Context(prec=60)
    return digits.multiply(x, digits.ln(max(x, 1)))


SCORES: dict[str, type[ByRatio | ByFrequency]] = {
    "ratio": ByRatio,
    "likelihood": ByLikelihood,
    "frequency": ByFrequency,
}


class WordPieceRun(MergeRun):
    algorithm = "WordPiece"
    hashes = True

    @classmethod
    def trained(cls, training: Training, progress: Progress) -> Self:
        score = training.options.get("score", "ratio")
        return cls(training.corpus, training.convention, score).follow(training, progress)

    def __init__(self, corpus: Corpus, convention: Convention, score: str = "ratio") -> None:
        if score not in tuple(SCORES):
            raise InputError(f"There is no score {score!r}. Choose from {', '.join(SCORES)}.")
        # ## already marks where words begin, and an unknown word is [UNK] as a whole.
        boundary = convention.pipeline.boundary if convention.pipeline.leads_with_space else "none"
        pipeline = replace(convention.pipeline, boundary=boundary, byte_fallback=False)
        super().__init__(corpus, replace(convention, pipeline=pipeline))
        self.score = score

    def ranking(self, chain: Chain) -> Ranking:
        return SCORES[self.score](chain, self.convention)

    def build(self, tokens: list[Token], pairs: list[Pair]) -> WordPieceTokenizer:
        return WordPieceTokenizer(self.pipeline, tokens)
