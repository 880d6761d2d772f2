"""BPE's one decision: the most frequent pair is merged next."""

import heapq
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Self

import numpy as np

from bpe_core.base.cuts import Cuts, Cutter
from bpe_core.base.layout import GAP, Layout, lay_out
from bpe_core.base.run import Training
from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.merging.chain import Chain
from bpe_core.merging.run import MergeRun, Ranking
from bpe_core.progress import Progress
from bpe_core.text.conventions import Convention
from bpe_core.text.ties import TIE_RULES
from bpe_core.text.token import Pair, Token


class ByFrequency(Ranking):
    """A heap of pairs, most frequent first, that is mended only when its top is out of date.

    That is safe because a merge only lowers the counts of the pairs that were already there.
    Most pairs are too rare ever to win, so the heap holds only those whose count reaches a floor.
    """

    def __init__(self, chain: Chain, convention: Convention) -> None:
        self.chain, self.min_count = chain, convention.min_count
        self.tie_key = TIE_RULES[convention.ties].key
        self.lower_floor(max(chain.counts.values(), default=0))

    def lower_floor(self, below: int) -> None:
        self.floor = floor = max(below // 3, self.min_count)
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
        return cls(training.corpus, training.convention).follow(training, progress)

    def ranking(self, chain: Chain) -> Ranking:
        return ByFrequency(chain, self.convention)

    def build(self, tokens: list[Token], pairs: list[Pair]) -> BPETokenizer:
        merges = {pair: self.alphabet_size + rank for rank, pair in enumerate(pairs)}
        return BPETokenizer(self.pipeline, tokens, merges)

    def cutter(self, word_lists: Sequence[Mapping[str, int]]) -> Cutter:
        """BPE cuts each word once: a smaller vocabulary only undoes the later merges."""
        tokenizer = self.build(self.tokens, self.pairs)
        layouts = [
            self.layout if list(words) == list(self.words) else _with_history(words, tokenizer)
            for words in word_lists
        ]

        def cut(layout: Layout, size: int) -> Cuts:
            _, ids = layout.at(size - len(self.pipeline.specials))
            gaps = np.flatnonzero(ids == GAP)
            return Cuts(ids[ids != GAP], lengths=np.diff(gaps) - 1)

        return lambda size: [cut(layout, size) for layout in layouts]


def _with_history(words: Mapping[str, int], tokenizer: BPETokenizer) -> Layout:
    """New words, laid out with the merge that erases each of their boundaries."""
    layout = lay_out(words, tokenizer.alphabet)
    if joins := tokenizer.join_all(layout.symbols.tolist()):
        places, ids = zip(*joins, strict=True)
        layout.joined_by[list(places)] = ids
    return layout
