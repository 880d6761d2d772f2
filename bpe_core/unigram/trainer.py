"""Unigram training: start with too many pieces, fit their probabilities, and prune."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bpe_core.base.layout import GAP, NEVER, Floats, Ints
from bpe_core.base.run import Run, Training, size_error
from bpe_core.errors import InputError
from bpe_core.limits import MAX_VOCAB_SIZE
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import END_MARKED, Pipeline
from bpe_core.text.token import Token
from bpe_core.unigram.encoder import UnigramTokenizer
from bpe_core.unigram.lattices import Lattices, runs_of

MAX_PIECE = 16  # symbols
MAX_SEEDS = 200_000
MAX_EDGES = 5_000_000  # keeps training under 1 GB
MAX_WORD = 128  # longer words are trained on in parts, which keeps the sweeps short
KEEP = 0.75  # of the pieces, at each round
RARE = 0.5  # a piece that is expected less often than this goes first
SMALL = 150  # up to this many seeds, of a few short words, go one at a time with exact losses


@dataclass(frozen=True)
class Round:
    """Fit, then rank. The next round keeps the first so many of these pieces."""

    ids: Ints  # the alphabet, then the other pieces, dearest to lose first
    before: Floats  # log-probabilities before EM
    after: Floats
    cost: Floats  # nats that losing each piece would add to the loss; infinite for the alphabet
    loss: float  # minus the log-probability of the corpus, cut by Viterbi


def digamma(x: Floats) -> Floats:
    """ψ(x), by stepping up to where its asymptotic series is accurate."""
    far = x + 6
    series = np.log(far) - 1 / (2 * far) - 1 / (12 * far**2) + 1 / (120 * far**4)
    return series - np.sum([1 / (x + step) for step in range(6)], axis=0)  # type: ignore[no-any-return]


class UnigramRun(Run):
    algorithm = "Unigram"

    @classmethod
    def trained(cls, training: Training, progress: Progress) -> Self:
        run = cls(training.corpus, training.convention.pipeline, training.options.get("seeds"))
        size = run.smallest_size if training.size is None else training.size
        if size not in run.supply:
            raise size_error(run.algorithm, size, run.supply)
        run.train(size, training.options.get("em", "bayes"), progress)
        return run

    def __init__(
        self, corpus: Corpus, pipeline: Pipeline, seeds: Collection[str] | None = None
    ) -> None:
        """`seeds` limits the first pieces to a published example's."""
        if pipeline.boundary in END_MARKED:
            pipeline = replace(pipeline, boundary="metaspace")  # a piece has no end marker
        super().__init__(corpus, pipeline)
        self.rounds: list[Round] = []
        self.seed(seeds)
        if (edges := np.count_nonzero(self.piece_at >= 0)) > MAX_EDGES:
            raise InputError(
                f"Unigram's lattices for this corpus have {edges:,} edges, and the limit is "
                f"{MAX_EDGES:,}. Choose a split that makes shorter words, or use a part of it."
            )
        lengths = np.diff(self.layout.starts)
        is_small = len(self.tokens) - self.alphabet_size <= SMALL and len(lengths) <= SMALL
        self.exact = bool(is_small and lengths.max() <= 32)

    def seed(self, only: Collection[str] | None) -> None:
        """Find the substrings that repeat, by growing those that repeat by one more symbol."""
        symbols, base = self.layout.symbols, self.alphabet_size
        places = np.flatnonzero(symbols != GAP)
        weights = np.append(self.layout.counts, 0)[self.layout.word_at(np.arange(len(symbols)))]
        self.piece_at: Ints = np.full((MAX_PIECE, len(symbols)), -1, np.int32)
        self.piece_at[0] = symbols
        found = [
            (
                np.zeros(base, int),
                np.ones(base, int),
                np.bincount(symbols[places], weights[places], base),
            )
        ]
        for length in range(2, MAX_PIECE + 1):
            places = places[symbols[places + length - 1] != GAP]
            keys = self.piece_at[length - 2, places].astype(np.int64) * NEVER
            _, first, group = np.unique(
                keys + symbols[places + length - 1], return_index=True, return_inverse=True
            )
            counts = np.bincount(group, weights[places])
            repeats = counts >= 2
            ids = sum(len(column) for column, _, _ in found) + np.cumsum(repeats) - 1
            found.append((places[first[repeats]], np.full(repeats.sum(), length), counts[repeats]))
            places, group = places[repeats[group]], group[repeats[group]]
            self.piece_at[length - 1, places] = ids[group]
        example, lengths, counts = (np.concatenate(column) for column in zip(*found, strict=True))

        best = base + np.argsort(-(counts * lengths)[base:], kind="stable")[:MAX_SEEDS]
        units = [self.tokens[id].content for id in symbols.tolist()]
        spans = zip(best.tolist(), example[best].tolist(), lengths[best].tolist(), strict=True)
        pieces = {id: b"".join(units[start : start + length]) for id, start, length in spans}
        if only is not None:
            allowed = {piece.encode() for piece in only}
            pieces = {id: content for id, content in pieces.items() if content in allowed}
        self.tokens += map(Token, pieces.values())
        kept = np.array([*range(base), *pieces])
        self.example, self.length, self.seed_counts = example[kept], lengths[kept], counts[kept]
        self.piece_at = _renumbered(self.piece_at, kept, len(counts))

    @property
    def supply(self) -> range:
        """The sizes that training can end at."""
        seeded = len(self.tokens) + len(self.pipeline.specials)
        return range(self.smallest_size, min(seeded, MAX_VOCAB_SIZE) + 1)

    def train(self, vocab_size: int, em: str = "bayes", progress: Progress = silent) -> None:
        """`em` is "bayes" (SentencePiece's), "plain" (maximum likelihood) or "none"."""
        base, target = self.alphabet_size, vocab_size - len(self.pipeline.specials)
        starts, lengths, counts = self.stretches()
        ids, piece_at = np.arange(len(self.tokens)), self.piece_at
        used = self.seed_counts
        with np.errstate(divide="ignore"):
            scores = np.log(used / used.sum())
        while True:
            words = Lattices(piece_at, starts, lengths)
            before = scores
            for _ in range(0 if em == "none" else 2):
                used, _ = words.expected(scores, counts)
                scores = self.fit(used, em)
            loss = -float(words.best(scores) @ counts)
            cost = (
                self.costs(words, counts, scores, loss)
                if self.exact
                else self.estimates(piece_at, ids, scores, used)
            )
            cost[:base] = np.inf  # the alphabet is never pruned
            order = np.lexsort((-used * (cost < np.inf), -np.round(cost, 9)))
            self.rounds.append(Round(ids[order], before[order], scores[order], cost[order], loss))
            if len(ids) <= target:
                break
            spare = min(int((len(ids) - base) * KEEP), int((used[base:] >= RARE).sum()))
            keep = order[: len(ids) - 1 if self.exact else max(target, base + spare)]
            piece_at = _renumbered(piece_at, keep, len(ids))
            ids, scores, used = ids[keep], scores[keep], used[keep]
            progress(np.log(len(self.tokens) / len(ids)) / np.log(len(self.tokens) / target))
        del self.piece_at  # large, and of no more use

    def stretches(self) -> tuple[Ints, Ints, Ints]:
        """The start, length and count of each word, or of each part of a long one."""
        starts, lengths = self.layout.starts[:-1], np.diff(self.layout.starts) - 1
        part, word = runs_of(np.zeros_like(starts), -(-lengths // MAX_WORD))
        rest = np.minimum(lengths[word] - part * MAX_WORD, MAX_WORD)
        return starts[word] + part * MAX_WORD, rest, self.layout.counts[word]

    def fit(self, used: Floats, em: str) -> Floats:
        """The M step: from expected counts to log-probabilities."""
        if em == "plain":
            return np.log(np.maximum(used, 1e-300) / used.sum())  # type: ignore[no-any-return]
        # exp ψ(c) is about c − ½, which starves rare pieces. The floors keep each one usable.
        floor = np.where(np.arange(len(used)) < self.alphabet_size, RARE, RARE / 5)
        return digamma(np.maximum(used, floor)) - digamma(used.sum(keepdims=True))

    def costs(self, words: Lattices, counts: Ints, scores: Floats, loss: float) -> Floats:
        """Take each piece away in turn, and cut the whole corpus again."""
        cost = np.zeros(len(scores))
        used = words.on_best_paths(scores)  # no other would be missed
        for piece in used[used >= self.alphabet_size]:
            without = np.where(np.arange(len(scores)) == piece, -np.inf, scores)
            cost[piece] = -float(words.best(without) @ counts) - loss
        return cost

    def estimates(self, piece_at: Ints, ids: Ints, scores: Floats, used: Floats) -> Floats:
        """Suppose that each use of a piece gives way to the piece's own second-best cut."""
        cost = np.zeros(len(ids))
        common = self.alphabet_size + np.flatnonzero(used[self.alphabet_size :] >= RARE)
        if len(common):
            spans = self.example[ids[common]], self.length[ids[common]]
            second_best = Lattices(piece_at, *spans, whole=False).best(scores)
            cost[common] = used[common] * np.maximum(scores[common] - second_best, 1e-6)
        return cost

    @property
    def last_step(self) -> int:
        return len(self.rounds) - 1

    @property
    def sizes(self) -> range:
        return range(self.size_at(self.last_step), self.supply.stop)

    def size_at(self, step: int) -> int:
        return len(self.rounds[step].ids) + len(self.pipeline.specials)

    def sized(self, vocab_size: int, *, rounded: bool = True) -> UnigramTokenizer:
        """The dearest pieces of the last round that had enough.

        Scores are rounded to 1/8192. Their sums are then exact and survive JSON, so that every
        library breaks a tie between two segmentations as we do.
        """
        size = vocab_size - len(self.pipeline.specials)
        last = next(round for round in reversed(self.rounds) if len(round.ids) >= size)
        scores = last.after[:size]
        # A symbol that training never saw is still usable, as the least likely piece.
        scores = np.maximum(scores, max(scores[np.isfinite(scores)].min(), -50))
        if rounded:
            scores = np.round(scores * 8192) / 8192
        tokens = [self.tokens[id] for id in last.ids[:size].tolist()]
        return UnigramTokenizer(self.pipeline, tokens, scores.tolist())


def _renumbered(piece_at: Ints, kept: Ints, count: int) -> Ints:
    """Number the pieces by their place in `kept`, and strike out the rest."""
    numbers = np.full(count + 1, -1, np.int32)  # the spare entry takes -1 to -1
    numbers[kept] = np.arange(len(kept))
    return numbers[piece_at]
