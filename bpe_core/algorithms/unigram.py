"""Unigram, made fast: start with too many pieces, fit their probabilities, and prune.

textbook/unigram.py is the plain version.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from bpe_core.algorithms.lattices import Lattices
from bpe_core.algorithms.run import About, Algorithm, Floats, Ints, Run, Training, size_error
from bpe_core.algorithms.seeds import find_seeds, numbering
from bpe_core.algorithms.unigram_encoding import MAX_WORD, UnigramTokenizer
from bpe_core.errors import InputError
from bpe_core.limits import LIBRARY, Limits
from bpe_core.progress import Progress, silent
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import END_MARKED, Pipeline

KEEP = 0.75  # of the pieces, at each round
RARE = 0.5  # a piece that is expected less often than this goes first
COST_DECIMALS = 9  # costs that agree so far are tied: the rest is rounding error
SMALL = 150  # up to this many seeds, of a few short words, go one at a time with exact losses


@dataclass(frozen=True)
class Round:
    """Fit, then rank. The next round keeps the first so many of these pieces."""

    ids: Ints  # the alphabet, then the other pieces, highest cost first
    before: Floats  # log-probabilities before EM
    after: Floats
    cost: Floats  # nats that losing each piece would add to the loss; infinite for the alphabet
    loss: float  # minus the log-probability of the corpus, segmented by Viterbi
    used: Floats  # how often each piece is expected to be used; with no EM, how often it occurs


def digamma(x: Floats) -> Floats:
    """ψ(x), by stepping up to where its asymptotic series is accurate."""
    far = x + 6
    series = np.log(far) - 1 / (2 * far) - 1 / (12 * far**2) + 1 / (120 * far**4)
    # Step back down: ψ(x) = ψ(x + 1) − 1/x.
    steps = np.sum([1 / (x + step) for step in range(6)], axis=0)
    return series - steps  # type: ignore[no-any-return]


class UnigramRun(Run):
    algorithm = "Unigram"
    em = "bayes"  # how the probabilities are refitted

    @classmethod
    def trained(cls, training: Training, progress: Progress) -> Self:
        run = cls(
            training.corpus,
            training.convention.pipeline,
            training.options.get("seeds"),
            training.limits,
        )
        size = run.smallest_size if training.size is None else training.size
        if size not in run.supply:
            raise size_error(run.algorithm, size, run.supply)
        run.train(size, training.options.get("em", "bayes"), progress)
        return run

    def __init__(
        self,
        corpus: Corpus,
        pipeline: Pipeline,
        seeds: Collection[str] | None = None,
        limits: Limits = LIBRARY,
    ) -> None:
        """`seeds` limits the first pieces to a published example's."""
        if pipeline.boundary in END_MARKED:
            pipeline = replace(pipeline, boundary="metaspace")  # a piece has no end marker
        super().__init__(corpus, pipeline, replace(limits, symbols=limits.costly_symbols))
        self.rounds: list[Round] = []
        self.tokens, pieces = find_seeds(self.layout, self.tokens, only=seeds)
        self.example, self.length, self.seed_counts, self.piece_at = pieces
        edges = np.count_nonzero(self.piece_at >= 0)
        if edges > limits.edges:
            raise InputError(
                f"Unigram's lattices for this corpus have {edges:,} edges, and the limit is "
                f"{limits.edges:,}. Choose a split that makes shorter words, or use a part of it."
            )
        # Exact costs encode the whole corpus again for each piece, so they need a small one.
        lengths = np.diff(self.layout.starts)
        few_seeds = len(self.tokens) - self.alphabet_size <= SMALL
        few_short_words = len(lengths) <= SMALL and lengths.max() <= 32
        self.exact = bool(few_seeds and few_short_words)

    @property
    def array_bytes(self) -> int:
        parts = (part for each in (self, *self.rounds) for part in vars(each).values())
        arrays = {id(part): part.nbytes for part in parts if isinstance(part, np.ndarray)}
        return super().array_bytes + sum(arrays.values())

    @property
    def supply(self) -> range:
        """The sizes that training can end at."""
        seeded = len(self.tokens) + len(self.pipeline.specials)
        return range(self.smallest_size, min(seeded, self.limits.vocab_size) + 1)

    def train(self, vocab_size: int, em: str = "bayes", progress: Progress = silent) -> None:
        """`em` is "bayes" (SentencePiece's), "plain" (maximum likelihood) or "none"."""
        self.em = em
        target = vocab_size - len(self.pipeline.specials)
        starts, lengths, counts = self.word_parts()

        # At first every seed is in, and its probability is its share of the seeds' counts.
        ids, words = np.arange(len(self.tokens)), Lattices(self.piece_at, starts, lengths)
        used = self.seed_counts
        with np.errstate(divide="ignore"):  # a symbol that is never seen scores minus infinity
            scores = np.log(used / used.sum())

        while True:
            # Fit the scores with two passes of EM.
            before = scores
            if em != "none":
                for _ in range(2):
                    used, _ = words.expected(scores, counts)
                    scores = self.fit(used, em)

            # Find how much the loss would rise without each piece.
            loss = -float(words.best(scores) @ counts)
            if self.exact:
                cost = self.costs(words, counts, scores, loss)
            else:
                cost = self.estimates(ids, scores, used)
            cost[: self.alphabet_size] = np.inf  # the alphabet is never pruned

            order = _highest_cost_first(cost, used)
            self.rounds.append(
                Round(ids[order], before[order], scores[order], cost[order], loss, used[order])
            )
            if len(ids) <= target:
                break

            # Prune the pieces that cost least.
            keep = order[: self.next_size(used, target)]
            words.renumber(numbering(keep, len(ids)))
            ids, scores, used = ids[keep], scores[keep], used[keep]

            # A round removes a share of the pieces, so progress goes by the logarithm.
            seeded = len(self.tokens)
            progress(np.log(seeded / len(ids)) / np.log(seeded / target))
        del self.piece_at  # large, and of no more use

    def next_size(self, used: Floats, target: int) -> int:
        """How many pieces go on to the next round, given how often each is used in this one."""
        if self.exact:
            return len(used) - 1
        prunable = used[self.alphabet_size :]
        share = int(len(prunable) * KEEP)
        common = int((prunable >= RARE).sum())
        return max(target, self.alphabet_size + min(share, common))

    def word_parts(self) -> tuple[Ints, Ints, Ints]:
        """The start, length and count of each word, or of each part of a long one."""
        starts = self.layout.starts[:-1]
        lengths = np.diff(self.layout.starts) - 1  # without the GAP
        parts = (lengths + MAX_WORD - 1) // MAX_WORD  # rounded up
        word = np.repeat(np.arange(len(parts)), parts)  # of each part
        parts_before = np.cumsum(parts) - parts  # in all the earlier words
        offset = (np.arange(len(word)) - parts_before[word]) * MAX_WORD
        length = np.minimum(lengths[word] - offset, MAX_WORD)
        return starts[word] + offset, length, self.layout.counts[word]

    def fit(self, used: Floats, em: str) -> Floats:
        """The M step: from expected counts to log-probabilities."""
        if em == "plain":
            above_zero = np.maximum(used, 1e-300)  # zero has no logarithm
            return np.log(above_zero / used.sum())  # type: ignore[no-any-return]
        # exp ψ(c) is about c − ½, which lowers rare pieces most. The floors keep each one usable.
        in_alphabet = np.arange(len(used)) < self.alphabet_size
        floor = np.where(in_alphabet, RARE, RARE / 5)
        return digamma(np.maximum(used, floor)) - digamma(used.sum(keepdims=True))

    def costs(self, words: Lattices, counts: Ints, scores: Floats, loss: float) -> Floats:
        """Take each piece away in turn, and encode the whole corpus again."""
        cost = np.zeros(len(scores))
        used = np.unique(words.best_paths(scores).ids)  # losing any other piece costs nothing
        for piece in used[used >= self.alphabet_size]:
            without = scores.copy()
            without[piece] = -np.inf
            loss_without = -float(words.best(without) @ counts)
            cost[piece] = loss_without - loss
        return cost

    def estimates(self, ids: Ints, scores: Floats, used: Floats) -> Floats:
        """Suppose that each use of a piece is replaced by its own second-best segmentation."""
        cost = np.zeros(len(ids))  # and a rare piece's stays 0
        is_common = used[self.alphabet_size :] >= RARE
        common = self.alphabet_size + np.flatnonzero(is_common)
        if len(common):
            # Segment each piece as if it were a word that may not be taken whole.
            starts, lengths = self.example[ids[common]], self.length[ids[common]]
            pieces = Lattices(self.piece_at, starts, lengths, whole=False)
            pieces.renumber(numbering(ids, len(self.tokens)))
            second_best = pieces.best(scores)
            # The floor keeps every common piece ahead of the rare ones.
            cost_of_a_use = np.maximum(scores[common] - second_best, 1e-6)
            cost[common] = used[common] * cost_of_a_use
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
        """The pieces with the highest costs, from the last round that had enough.

        Scores are rounded to 1/8192. Their sums are then exact and survive JSON, so that every
        library breaks a tie between two segmentations as we do.
        """
        size = vocab_size - len(self.pipeline.specials)
        last = next(round for round in reversed(self.rounds) if len(round.ids) >= size)
        scores = last.after[:size]
        # A symbol that training never saw is still usable, as the least likely piece.
        least_likely = scores[np.isfinite(scores)].min()
        scores = np.maximum(scores, max(least_likely, -50))
        if rounded:
            scores = np.round(scores * 8192) / 8192
        tokens = [self.tokens[id] for id in last.ids[:size].tolist()]
        return UnigramTokenizer(self.pipeline, tokens, scores.tolist())


def _highest_cost_first(cost: Floats, used: Floats) -> Ints:
    """The order of the pieces by cost, and by use where costs tie."""
    rounded = np.round(cost, COST_DECIMALS)
    # Rounded too, or the processor's last bit would decide. The alphabet stays in its own order.
    digits, power = np.frexp(used)
    tie_break = np.where(cost < np.inf, np.ldexp(np.round(digits, COST_DECIMALS), power), 0)
    return np.lexsort((-tie_break, -rounded))  # lexsort sorts by its last key first


class Pruning(NamedTuple):
    ids: list[int]  # the pieces that go, highest cost first
    cost: float  # of the first of them, if no other probability changed
    tied: int  # pieces that stay, though they cost the same
    as_rare: int  # those of them that are used no more often, either
    change: float  # in the loss by the next round, between the two losses as they are shown


def pruning(run: UnigramRun, step: int) -> Pruning | None:
    """None in the last round, which prunes nothing."""
    if step == run.last_step:
        return None
    now, then = run.rounds[step : step + 2]
    kept = len(then.ids)
    costs = np.round(now.cost, COST_DECIMALS)
    is_tied = costs[:kept] == costs[kept]
    is_as_rare = is_tied & np.isclose(now.used[:kept], now.used[kept], rtol=1e-9, atol=0)
    change = round(round(then.loss, 2) - round(now.loss, 2), 2)
    cost = max(float(costs[kept]), 0.0)
    return Pruning(now.ids[kept:].tolist(), cost, int(is_tied.sum()), int(is_as_rare.sum()), change)


def total_probability(run: UnigramRun, step: int) -> float:
    """Only a refit by plain counts always makes it 1."""
    return float(np.exp(run.rounds[step].after).sum())


def unknown_score(run: UnigramRun, step: int) -> float | None:
    """The log-probability that training gave [UNK], if the vocabulary has one."""
    has_unknown = run.tokens[0].kind == "unknown"  # the alphabet keeps its order in every round
    return float(run.rounds[step].after[0]) if has_unknown else None


ALGORITHM = Algorithm(
    trainer=UnigramRun,
    encoder=UnigramTokenizer,
    usual=CONVENTIONS["sentencepiece"],
    options=("seeds",),
    ignores=("merges", "ties", "min"),
    for_end_marker="metaspace",
    bounded_by=("costly_symbols", "edges"),
    about=About(
        starts_from="Many substrings",
        chooses_by="Pruning the pieces that are missed least",
        encodes_by="The most probable path (Viterbi)",
        spaces="Become the symbol ▁",
        trade_off="Has probabilities and can sample, but trains slowly",
        usual_split="SentencePiece",
        scoring="Loss of likelihood on removal. Of tied pieces, the least used goes.",
    ),
)
