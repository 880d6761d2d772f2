"""WordPiece training: BPE's loop, with ## pieces and another idea of the best pair."""

import heapq
from collections.abc import Collection
from dataclasses import replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache

import numpy as np

from bpe_core.bpe_trainer import ByFrequency
from bpe_core.chain import Chain
from bpe_core.conventions import TIE_RULES, Convention
from bpe_core.corpus import Corpus
from bpe_core.errors import MAX_VOCAB_SIZE, InputError
from bpe_core.layout import GAP, Floats, Ints, totals
from bpe_core.merge_run import MergeRun, Ranking
from bpe_core.token import Pair, Token
from bpe_core.wordpiece_encoder import WordPieceTokenizer


class ByRatio(Ranking):
    """The teaching score: count(ab) / (count(a) × count(b)).

    A merge makes a and b rarer, which raises the score of every other pair that holds one, so
    a heap will not do. Floats score all pairs at once, and exact numbers settle the close ones.
    """

    def __init__(self, chain: Chain, convention: Convention) -> None:
        self.chain, self.min_count = chain, convention.min_count
        self.tie_key = TIE_RULES[convention.ties].key
        ids, weights = np.array(chain.id), np.array(chain.weight)
        self.frequency = totals(ids[ids != GAP], weights[ids != GAP], MAX_VOCAB_SIZE)
        self.total = int(self.frequency.sum())
        self.rebuild()

    def rebuild(self) -> None:
        """Give each live pair a slot in the arrays, with room for the pairs to come."""
        live = [pair for pair, count in self.chain.counts.items() if count >= self.min_count]
        self.pairs: list[Pair] = []
        self.slots: dict[Pair, int] = {}
        self.left, self.right = np.zeros((2, len(live) * 5 // 4 + 1024), np.int64)
        self.count = np.zeros(len(self.left))
        for pair in live:
            self.record(pair)

    def record(self, pair: Pair) -> None:
        slot = self.slots.setdefault(pair, len(self.pairs))
        if slot == len(self.pairs):
            self.pairs.append(pair)
            self.left[slot], self.right[slot] = pair
        self.count[slot] = self.times(pair) if self.chain.counts[pair] >= self.min_count else 0

    def merged(self, pair: Pair, replaced: int, made: Collection[Pair]) -> None:
        (left, right), new = pair, len(self.chain.tokens) - 1
        self.frequency[left] -= replaced
        self.frequency[right] -= replaced
        self.frequency[new] = replaced
        self.total -= replaced
        if len(self.pairs) + len(made) > len(self.left):
            return self.rebuild()
        lowered = [(a, left) if b == new else (right, b) for a, b in made]
        for changed in {pair, *made, *(old for old in lowered if old in self.slots)}:
            self.record(changed)
        return None

    def times(self, pair: Pair) -> int:
        return self.chain.counts[pair]

    def approximate(self, count: Floats, left: Ints, right: Ints) -> Floats:
        """Scores of pairs, with a relative error far below `margin`."""
        return count / np.maximum(self.frequency[left] * self.frequency[right], 1)

    def margin(self, score: float) -> float:
        return score * 1e-9

    def exact(self, pair: Pair) -> Fraction | Decimal:
        left, right = (int(self.frequency[id]) for id in pair)
        return _ratio(self.chain.counts[pair], left * right)

    def contenders(self, limit: int) -> list[Pair]:
        """The `limit` best pairs, and any that floats cannot tell from them."""
        count = self.count[: len(self.pairs)]
        if not count.any():
            return []
        scores = self.approximate(count, self.left[: len(count)], self.right[: len(count)])
        scores[count == 0] = -np.inf
        limit = min(limit, int(np.count_nonzero(count)))
        bar = scores.max() if limit == 1 else np.partition(scores, -limit)[-limit]
        return [self.pairs[s] for s in np.flatnonzero(scores >= bar - self.margin(bar)).tolist()]

    def order(self, pair: Pair) -> tuple[object, ...]:
        return self.tie_key(self.chain, pair), pair

    def best(self) -> Pair | None:
        return min(self.tied(), key=self.order, default=None)

    def tied(self) -> list[Pair]:
        close = self.contenders(1)
        if len(close) < 2:
            return close
        scores = [self.exact(pair) for pair in close]
        most = max({id(score): score for score in scores}.values())
        return [p for p, score in zip(close, scores, strict=True) if score is most or score == most]

    def top(self, limit: int) -> list[Pair]:
        close = self.contenders(limit)
        return heapq.nsmallest(limit, close, key=lambda p: (-self.exact(p), *self.order(p)))

    def score(self, pair: Pair) -> float:
        return float(self.exact(pair))


class ByLikelihood(ByRatio):
    """The gain, in nats, in the corpus's log-likelihood: Σ c log c − N log N over token counts."""

    def times(self, pair: Pair) -> int:
        count = self.chain.counts[pair]
        return self.chain.replacements(pair) if count and pair[0] == pair[1] else count

    def approximate(self, count: Floats, left: Ints, right: Ints) -> Floats:
        own = _xlogx(self.frequency[: len(self.chain.tokens)])
        first = self.frequency[left] - count
        same = np.flatnonzero(left == right)
        second = self.frequency[right] - count
        second[same] -= count[same]
        gain = _xlogx(first) - own[left] + _xlogx(second) - own[right]
        gain[same] = _xlogx(second[same]) - own[left[same]]
        total = np.array([float(self.total)])
        return gain + _xlogx(count) - _xlogx(total - count) + _xlogx(total)

    def margin(self, score: float) -> float:
        return self.total * 1e-12  # the terms are near N log N, however small their sum

    def exact(self, pair: Pair) -> Fraction | Decimal:
        parts = tuple(sorted(int(self.frequency[id]) for id in set(pair)))
        return _gain(int(self.count[self.slots[pair]]), parts, self.total)


_ratio = lru_cache(maxsize=4096)(Fraction)


def _xlogx(x: Floats) -> Floats:
    return x * np.log(np.maximum(x, 1))


@lru_cache(maxsize=4096)
def _exact_xlogx(x: int) -> Decimal:
    digits = Context(prec=60)
    return digits.multiply(x, digits.ln(max(x, 1)))


@lru_cache(maxsize=4096)
def _gain(times: int, parts: tuple[int, ...], total: int) -> Decimal:
    """Worked to 60 digits and rounded to 30 places, so that equal gains compare equal."""
    f, used = _exact_xlogx, times * 2 // len(parts)
    with localcontext(prec=60):
        gain = f(times) + sum(f(c - used) - f(c) for c in parts) - f(total - times) + f(total)
        return round(gain, 30)


SCORES: dict[str, type[ByRatio | ByFrequency]] = {
    "ratio": ByRatio,
    "likelihood": ByLikelihood,
    "frequency": ByFrequency,
}


class WordPieceRun(MergeRun):
    algorithm = "WordPiece"
    hashes = True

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
