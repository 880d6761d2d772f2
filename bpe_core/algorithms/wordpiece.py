"""WordPiece, made fast. textbook/wordpiece.py is the plain version."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from bpe_core.algorithms.bpe import ByFrequency
from bpe_core.algorithms.chain import Chain
from bpe_core.algorithms.merging import MergeRun, PairRanking
from bpe_core.algorithms.run import GAP, About, Algorithm, Floats, Ints, Training, totals
from bpe_core.algorithms.saved import Json, Names, Saved
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.errors import InputError
from bpe_core.limits import LIBRARY, MAX_WORDPIECE_WORD, Limits
from bpe_core.progress import Progress
from bpe_core.text.conventions import BERT, TIE_RULES, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair, Token


@dataclass(frozen=True)
class SavedWordPiece(Saved):
    """Its tokens alone: encoding never looks at the merges."""

    algorithm = "WordPiece"
    marks_continuations = True

    @classmethod
    def from_record(cls, pipeline: Pipeline, tokens: list[Token], record: Json) -> Self:
        if not any(token.kind == "unknown" for token in tokens):
            raise ValueError("WordPiece needs an unknown token.")
        return cls(pipeline, tokens)

    def to_model(self, names: Names) -> Json:
        return {
            "type": "WordPiece",
            "unk_token": names.by_id[names.unknown],
            "continuing_subword_prefix": names.prefix,
            "max_input_chars_per_word": MAX_WORDPIECE_WORD,
            "vocab": names.vocab,
        }


# Encoding: take the longest piece that fits, then go on from its end.


class PieceSearch(NamedTuple):
    """The search for one piece."""

    rejected: list[Token]  # longest first
    found: int | None


class WordPieceTokenizer(WordTokenizer):
    algorithm = "WordPiece"

    def __init__(self, pipeline: Pipeline, tokens: Sequence[Token]) -> None:
        super().__init__(pipeline, tokens)
        self.unknown = next(id for id, token in enumerate(tokens) if token.kind == "unknown")
        # Bytes can spell any word, so there is no reason to give up. A file names its own limit.
        self.longest_word = math.inf if pipeline.alphabet == "bytes" else MAX_WORDPIECE_WORD

    def saved(self) -> SavedWordPiece:
        return SavedWordPiece(self.pipeline, self.tokens)

    @cached_property
    def pieces(self) -> tuple[dict[bytes, int], dict[bytes, int]]:
        """The pieces that start a word, and the ## pieces."""
        tables: tuple[dict[bytes, int], dict[bytes, int]] = {}, {}
        for id, token in enumerate(self.tokens):
            if token.kind == "text":
                tables[token.continues][token.content] = id
        return tables

    @cached_property
    def longest_piece(self) -> int:
        return max(len(token.content) for token in self.tokens)

    def reaches(self, token: Token) -> bool:
        """The longest match in a piece's own text is that piece."""
        return not self.too_long(token.content.decode(errors="ignore"))

    def too_long(self, word: str) -> bool:
        return len(word.encode() if self.pipeline.alphabet == "bytes" else word) > self.longest_word

    def encode_word(self, word: str) -> list[int]:
        if self.too_long(word):
            return [self.unknown]
        starting, continuing = self.pieces
        text, start = word.encode(), 0
        ids: list[int] = []
        while start < len(text):
            pieces = continuing if ids else starting
            # Shorten what is left of the word until it is a piece.
            end = min(len(text), start + self.longest_piece)
            while end > start and text[start:end] not in pieces:
                end -= 1
            if end == start:
                return [self.unknown]  # one part with no piece makes the whole word unknown
            ids.append(pieces[text[start:end]])
            start = end
        return ids

    def trace(self, word: str) -> Iterator[PieceSearch]:
        """`encode_word`, showing every prefix that it tries."""
        by_bytes = self.pipeline.alphabet == "bytes"
        units = [bytes([b]) for b in word.encode()] if by_bytes else [c.encode() for c in word]
        start = 0
        while start < len(units) and not self.too_long(word):
            rejected: list[Token] = []
            for end in range(len(units), start, -1):
                piece = Token(b"".join(units[start:end]), continues=start > 0)
                if (id := self.pieces[piece.continues].get(piece.content)) is not None:
                    yield PieceSearch(rejected, id)
                    start = end
                    break
                rejected.append(piece)
            else:
                yield PieceSearch(rejected, None)
                return

    @property
    def restores_spaces(self) -> bool:
        return self.pipeline.drops_whitespace  # with no other marker, ## shows where words begin

    def apart(self, left: Token, right: Token) -> bool:
        return not right.continues and not self.pipeline.leads_with_space


# The scores: three ways to decide which pair is the best one to merge.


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


# Training: BPE's loop, with ## pieces and one of those scores.


class WordPieceRun(MergeRun):
    algorithm = "WordPiece"
    hashes = True

    @classmethod
    def trained(cls, training: Training, progress: Progress) -> Self:
        score = training.options.get("score", "ratio")
        run = cls(training.corpus, training.convention, score, training.limits)
        return run.train_to_target(training, progress)

    def __init__(
        self, corpus: Corpus, convention: Convention, score: str = "ratio", limits: Limits = LIBRARY
    ) -> None:
        if score not in tuple(SCORES):
            raise InputError(f"There is no score {score!r}. Choose from {', '.join(SCORES)}.")
        # ## already marks where words begin, and an unknown word is [UNK] as a whole.
        boundary = convention.pipeline.boundary if convention.pipeline.leads_with_space else "none"
        pipeline = replace(convention.pipeline, boundary=boundary, byte_fallback=False)
        super().__init__(
            corpus,
            replace(convention, pipeline=pipeline),
            replace(limits, symbols=limits.costly_symbols),
        )
        self.score = score

    def ranking(self, chain: Chain) -> PairRanking:
        return SCORES[self.score](chain, self.convention)

    def build(self, tokens: list[Token], pairs: list[Pair]) -> WordPieceTokenizer:
        return WordPieceTokenizer(self.pipeline, tokens)


ALGORITHM = Algorithm(
    trainer=WordPieceRun,
    encoder=WordPieceTokenizer,
    saved=SavedWordPiece,
    usual=BERT,
    options=("score",),
    ignores=("fallback",),
    for_end_marker="none",
    bounded_by=("costly_symbols",),
    about=About(
        starts_from="Single symbols, with ## inside a word",
        chooses_by="Merging the pair with the best score",
        encodes_by="Longest match first",
        spaces="Dropped; ## marks no space",
        trade_off="Needs no merge list, but one gap makes a word unknown",
        usual_split="BERT",
    ),
)
