"""BPE, made fast: the most frequent pair is merged next. The loop itself is in merging.py.

textbook/bpe.py is the plain version.
"""

import heapq
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Self

import numpy as np

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.chain import Chain
from bpe_core.algorithms.merging import MergeRun, PairRanking
from bpe_core.algorithms.run import (
    GAP,
    About,
    Algorithm,
    EncodeAtSize,
    EncodedWords,
    Training,
    WordArrays,
    word_arrays,
)
from bpe_core.progress import Progress
from bpe_core.text.conventions import CONVENTIONS, TIE_RULES, Convention, TieKey
from bpe_core.text.token import Pair, Token


class ByFrequency(PairRanking):
    """A heap of pairs, most frequent first, that is updated only when its top is out of date.

    That is safe because a merge only lowers the counts of the pairs that were already there.
    Most pairs are too rare ever to win, so the heap holds only those whose count reaches a floor.
    """

    def __init__(self, chain: Chain, convention: Convention, tie_key: TieKey | None = None) -> None:
        self.chain, self.min_count = chain, convention.min_count
        self.tie_key = tie_key or TIE_RULES[convention.ties].key
        self.lower_floor(max(chain.counts.values(), default=0))

    def lower_floor(self, below: int) -> None:
        chain = self.chain
        has_left_pairs_out = chain.floor > self.min_count
        if has_left_pairs_out and below <= chain.floor:
            chain.index_pairs(max(chain.floor // 4, self.min_count))
        self.floor = floor = max(below // 3, self.min_count, chain.floor)
        self.heap = [
            self.entry(pair) for pair, count in self.chain.counts.items() if count >= floor
        ]
        heapq.heapify(self.heap)

    def entry(self, pair: Pair) -> tuple[int, Any, Pair]:
        return -self.chain.counts[pair], self.tie_key(self.chain, pair), pair

    def best(self) -> Pair | None:
        while not (pair := self.best_in_heap()) and self.floor > self.min_count:
            self.lower_floor(self.floor)
        return pair

    def best_in_heap(self) -> Pair | None:
        heap, counts = self.heap, self.chain.counts
        while heap:
            negated, _, pair = heap[0]
            count = counts[pair]
            if count == -negated:
                return pair
            if count >= self.floor:
                heapq.heapreplace(heap, self.entry(pair))
            else:
                heapq.heappop(heap)
        return None

    def merged(self, pair: Pair, replaced: int, made: Collection[Pair]) -> None:
        counts, floor = self.chain.counts, self.floor
        for fresh in made:
            if counts[fresh] >= floor:
                heapq.heappush(self.heap, self.entry(fresh))

    def top(self, limit: int) -> list[Pair]:
        taken: list[tuple[int, Any, Pair]] = []
        while len(taken) < limit and self.best_in_heap():
            taken.append(heapq.heappop(self.heap))
        if len(taken) < limit and self.floor > self.min_count:
            self.lower_floor(self.floor)
            return self.top(limit)
        for entry in taken:
            heapq.heappush(self.heap, entry)
        return [pair for _, _, pair in taken]

    def tied(self) -> list[Pair]:
        """Entries of the highest count hang together at the top, so the rest need no look."""
        best = self.best()
        heap, counts = self.heap, self.chain.counts
        if best is None:
            return []
        most, places = counts[best], [0]
        for place in places:
            for child in 2 * place + 1, 2 * place + 2:
                if child < len(heap) and heap[child][0] == -most:
                    places.append(child)
        return [heap[place][2] for place in places if counts[heap[place][2]] == most]

    def score(self, pair: Pair) -> float:
        return self.chain.counts[pair]


class BPERun(MergeRun):
    algorithm = "BPE"

    @classmethod
    def trained(cls, training: Training, progress: Progress) -> Self:
        run = cls(training.corpus, training.convention, training.limits)
        return run.train_to_target(training, progress)

    def ranking(self, chain: Chain) -> PairRanking:
        return ByFrequency(chain, self.convention, self.tie_key)

    def build(self, tokens: list[Token], pairs: list[Pair]) -> BPETokenizer:
        merges = {pair: self.alphabet_size + rank for rank, pair in enumerate(pairs)}
        return BPETokenizer(self.pipeline, tokens, merges)

    def encoder_by_size(self, word_lists: Sequence[Mapping[str, int]]) -> EncodeAtSize:
        """BPE encodes each word once: a smaller vocabulary only undoes the later merges."""
        tokenizer = self.build(self.tokens, self.pairs)

        def with_history(words: Mapping[str, int]) -> WordArrays:
            """New words, laid out with the merge that erases each of their boundaries."""
            layout = word_arrays(words, self.spell)
            if joins := tokenizer.join_all(layout.symbols.tolist()):
                places, ids = zip(*joins, strict=True)
                layout.joined_by[list(places)] = ids
            return layout

        layouts = [
            self.layout if list(words) == list(self.words) else with_history(words)
            for words in word_lists
        ]

        def encode(layout: WordArrays, size: int) -> EncodedWords:
            _, ids = layout.at(self.alphabet_size + size - self.smallest_size)
            gaps = np.flatnonzero(ids == GAP)
            return EncodedWords(ids[ids != GAP], lengths=np.diff(gaps) - 1)

        return lambda size: [encode(layout, size) for layout in layouts]


ALGORITHM = Algorithm(
    trainer=BPERun,
    encoder=BPETokenizer,
    usual=CONVENTIONS["gpt2"],
    options=("picks",),
    is_quick=True,
    about=About(
        starts_from="Single symbols",
        chooses_by="Merging the most frequent pair",
        encodes_by="Replaying the merges in order",
        spaces="Lead the next word (Ġ)",
        trade_off="Simple and fast, but greedy",
    ),
)
