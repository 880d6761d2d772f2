"""BPE encoding: replay the merges on a word, earliest first."""

import copy
import heapq
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.bpe.saving import SavedBPE
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair, Token

NO_MERGE = 2**31
LONG_WORD = 48  # symbols; past this, a heap beats looking at every pair again


class Move(NamedTuple):
    """One turn of a replay. The first candidate, if there is one, is merged."""

    ids: list[int]
    candidates: list[tuple[int, int]]  # (rank, place), earliest first


class BPETokenizer(WordTokenizer):
    algorithm = "BPE"
    replays_merges = True
    # Only in the replica of another tool's file:
    takes_whole_words = False  # a word that is in the vocabulary skips the merges
    listed_merges = 0  # how many the file lists, if its history had to be recovered from them

    def __init__(
        self, pipeline: Pipeline, tokens: Sequence[Token], merges: Mapping[Pair, int]
    ) -> None:
        """`merges` gives the id that each pair makes, in the order in which they were learned."""
        super().__init__(pipeline, tokens)
        self.pairs, self.made = list(merges), list(merges.values())
        self.ranks = {pair: rank for rank, pair in enumerate(merges)}

    def saved(self) -> SavedBPE:
        return SavedBPE(
            self.pipeline, self.tokens, {pair: self.made[rank] for pair, rank in self.ranks.items()}
        )

    def until(self, step: int) -> "BPETokenizer":
        """The same vocabulary, using the first merges and nothing else."""
        earlier = copy.copy(self)
        earlier.ranks = dict(islice(self.ranks.items(), step))
        earlier.takes_whole_words = False
        earlier.alphabet = self.alphabet  # shared, or each copy would build its own
        return earlier

    def parts(self, id: int) -> tuple[Pair, int] | None:
        rank = self.rank_of_token.get(id)
        return None if rank is None else (self.pairs[rank], rank + 1)

    @cached_property
    def rank_of_token(self) -> dict[int, int]:
        return {id: rank for rank, id in reversed(list(enumerate(self.made)))}

    def whole(self, word: str) -> int | None:
        """The word's id, if it is taken whole and no merge runs."""
        return self.ids.get(Token(word.encode())) if self.takes_whole_words else None

    def cut(self, word: str) -> list[int]:
        if self.takes_whole_words and (id := self.whole(word)) is not None:
            return [id]
        return self.merged(self.alphabet.symbols(word))

    def merged(self, ids: list[int]) -> list[int]:
        """What the merges make of these symbols. The list is used up."""
        if len(ids) > LONG_WORD:
            self.join_all(ids)
            return [id for id in ids if id >= 0]
        rank_of = self.ranks.get
        ranks = [rank_of(pair, NO_MERGE) for pair in pairwise(ids)]
        # Of the merges that could apply, make the one that was learned first.
        while ranks and (rank := min(ranks)) != NO_MERGE:
            place = ranks.index(rank)
            ids[place] = new = self.made[rank]
            del ids[place + 1], ranks[place]
            # Only the pairs on either side of the new token have changed.
            if place > 0:
                ranks[place - 1] = rank_of((ids[place - 1], new), NO_MERGE)
            if place < len(ranks):
                ranks[place] = rank_of((new, ids[place + 1]), NO_MERGE)
        return ids

    def last_merge(self, symbols: list[int]) -> Pair | None:
        """The pair that finally joins these symbols into one token, if they do become one."""
        joins = self.join_all(symbols.copy())
        if not joins or len(joins) < len(symbols) - 1:
            return None
        middle, _ = joins[-1]
        return self.merged(symbols[:middle])[0], self.merged(symbols[middle:])[0]

    def join_all(self, ids: list[int]) -> list[tuple[int, int]]:
        """Merge in place in n log n time, leaving -1 where a token was absorbed.

        Returns each absorbed place with the id that absorbed it. No pair holds a -1.
        """
        rank_of = self.ranks.get
        heap = [(self.ranks[p], place) for place, p in enumerate(pairwise(ids)) if p in self.ranks]
        heapq.heapify(heap)
        ids.append(-1)  # the neighbour of both ends
        before = list(range(-1, len(ids)))  # each place's living neighbours
        after = list(range(1, len(ids) + 1))
        joins = []
        while heap:
            rank, place = heapq.heappop(heap)
            partner = after[place]
            if rank_of((ids[place], ids[partner])) != rank:
                continue  # an earlier merge took one of the two
            ids[place], ids[partner] = self.made[rank], -1
            after[place], before[after[partner]] = after[partner], place
            joins.append((partner, ids[place]))
            for left, right in (before[place], place), (place, after[place]):
                if (found := rank_of((ids[left], ids[right]))) is not None:
                    heapq.heappush(heap, (found, left))
        ids.pop()
        return joins

    def replay(self, word: str, skip: Callable[[], bool] = lambda: False) -> Iterator[Move]:
        """`cut`, slowly, showing each turn. A candidate is overlooked when `skip()` says so."""
        ids = self.alphabet.symbols(word)
        while True:
            known = [(self.ranks[p], i) for i, p in enumerate(pairwise(ids)) if p in self.ranks]
            candidates = sorted(candidate for candidate in known if not skip())
            yield Move(ids, candidates)
            if not candidates:
                return
            rank, place = candidates[0]
            ids = [*ids[:place], self.made[rank], *ids[place + 2 :]]

    def dropout(
        self, word: str, probability: float, seed: int, draws: int
    ) -> Counter[tuple[int, ...]]:
        """BPE-dropout (Provilkov et al. 2020): how often each segmentation comes."""
        dice = random.Random(seed)
        replays = (self.replay(word, lambda: dice.random() < probability) for _ in range(draws))
        return Counter(tuple([*moves][-1].ids) for moves in replays)
