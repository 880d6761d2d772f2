"""Encoding with BPE: replay the merges on a word, earliest first."""

import copy
import heapq
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple, Self

from bpe_core.algorithms.saved import Json, Names
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.text.pipeline import SUPERWORDS, Pipeline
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
    # Only in the replay encoder of another tool's file:
    takes_whole_words = False  # a word that is in the vocabulary skips the merges
    listed_merges = 0  # how many the file lists, if its history had to be recovered from them

    def __init__(
        self, pipeline: Pipeline, tokens: Sequence[Token], merges: Mapping[Pair, int]
    ) -> None:
        """`merges` gives the id that each pair makes, in the order in which they were learned."""
        super().__init__(pipeline, tokens)
        self.pairs, self.made = list(merges), list(merges.values())
        self.ranks = {pair: rank for rank, pair in enumerate(merges)}

    @property
    def made_by_pair(self) -> dict[Pair, int]:
        return {pair: self.made[rank] for pair, rank in self.ranks.items()}

    def until(self, step: int) -> "BPETokenizer":
        """The same vocabulary, using the first merges and nothing else."""
        earlier = copy.copy(self)
        earlier.ranks = dict(islice(self.ranks.items(), step))
        earlier.takes_whole_words = False
        earlier.alphabet = self.alphabet  # shared, or each copy would build its own
        return earlier

    def with_merges(self, merges: Mapping[Pair, int]) -> "BPETokenizer":
        tokens = list(self.tokens)
        for (left, right), id in merges.items():
            if id == len(tokens):
                tokens.append(tokens[left].join(tokens[right]))
        old = {pair: id for pair, id in self.made_by_pair.items() if pair not in merges}
        later = BPETokenizer(self.pipeline, tokens, {**old, **merges})
        later.alphabet, later.takes_whole_words = self.alphabet, self.takes_whole_words
        later.ids = self.ids | {tokens[id]: id for id in merges.values()}
        return later

    def with_characters(self, characters: Sequence[str]) -> "BPETokenizer":
        tokens = [*self.tokens, *(Token(character.encode()) for character in characters)]
        return BPETokenizer(self.pipeline, tokens, self.made_by_pair)

    def with_superwords(self) -> "BPETokenizer":
        looser = replace(self.pipeline, split="custom", pattern=SUPERWORDS, digits=False)
        return BPETokenizer(looser, self.tokens, self.made_by_pair)

    def reaches(self, token: Token) -> bool:
        if self.takes_whole_words:
            return True
        return [self.tokens[id] for id in self.merged(self.alphabet.symbols_of(token))] == [token]

    def parts(self, id: int) -> tuple[Pair, int] | None:
        rank = self.rank_of_token.get(id)
        return None if rank is None else (self.pairs[rank], rank + 1)

    @cached_property
    def rank_of_token(self) -> dict[int, int]:
        return {id: rank for rank, id in reversed(list(enumerate(self.made)))}

    def whole(self, word: str) -> int | None:
        """The word's id, if it is taken whole and no merge runs."""
        return self.ids.get(Token(word.encode())) if self.takes_whole_words else None

    def encode_word(self, word: str) -> list[int]:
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
        before = list(range(-1, len(ids)))  # each place's neighbours that are left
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
        """`encode_word`, showing each turn. A candidate is overlooked when `skip()` says so."""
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
        generator = random.Random(seed)
        replays = (
            self.replay(word, lambda: generator.random() < probability) for _ in range(draws)
        )
        return Counter(tuple([*moves][-1].ids) for moves in replays)

    def to_record(self) -> Json:
        return {"merges": list(self.ranks)}

    @classmethod
    def from_record(cls, pipeline: Pipeline, tokens: list[Token], record: Json) -> Self:
        ids = {token: id for id, token in enumerate(tokens)}
        merges = {(a, b): ids[tokens[a].join(tokens[b])] for a, b in record["merges"]}
        return cls(pipeline, tokens, merges)

    def to_model(self, names: Names) -> Json:
        by_bytes = self.pipeline.alphabet == "bytes"
        return {
            "type": "BPE",
            "dropout": None,
            "unk_token": None if by_bytes else names.by_id[names.unknown],
            "continuing_subword_prefix": None,
            "end_of_word_suffix": names.suffix if self.pipeline.boundary == "glued" else None,
            "fuse_unk": False,
            "byte_fallback": self.pipeline.byte_fallback and not by_bytes,
            "vocab": names.vocab,
            "merges": [[names.by_id[left], names.by_id[right]] for left, right in self.ranks],
        }
