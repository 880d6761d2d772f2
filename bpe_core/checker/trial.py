"""Training along the student's list, and asking at each merge which tie rules would take it too.

So one pass tries every tie rule, and it stops when the last of them has taken another pair.
"""

import heapq
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from bpe_core.algorithms.bpe import ByFrequency
from bpe_core.algorithms.chain import Chain
from bpe_core.checker.tie_rules import ANY, RULES
from bpe_core.student_lists.spelling import TokenPair
from bpe_core.text.conventions import Convention
from bpe_core.text.token import Pair, Token

TABLE_ROWS = 5


class Difference(NamedTuple):
    rank: int  # of the merge, from 1
    yours: TokenPair
    your_count: int
    expected: TokenPair | None  # None when training has ended
    expected_count: int


class Trial(NamedTuple):
    differences: dict[str, Difference]  # the first, for each rule that has one
    counts: list[int]  # of the list's merges, as far as the trial went


class Evidence(NamedTuple):
    """What the true counts say about a wrong list, whether or not a known mistake gives it."""

    table: list[tuple[TokenPair, int]]  # the best pairs at the first difference, and the list's
    wrong_choices: int  # merges that are not the right one, given all those before them


class PairFinder:
    """Finds the list's pairs in a chain, whose ids it does not share."""

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self.ids: dict[Token, int] = {}
        self.known = 0

    def find(self, merge: TokenPair) -> Pair | None:
        """The pair, if it occurs."""
        tokens = self.chain.tokens
        while self.known < len(tokens):
            self.ids[tokens[self.known]] = self.known
            self.known += 1
        pair = self.ids.get(merge[0], -1), self.ids.get(merge[1], -1)
        return pair if self.chain.counts.get(pair) else None

    def count(self, merge: TokenPair) -> int:
        pair = self.find(merge)
        return self.chain.counts[pair] if pair else 0


class TiedPairs:
    """The pairs that are tied for first place, in a heap for each rule."""

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self.ranking = ByFrequency(chain, Convention(chain.pipeline, "smallest-ids"))
        self.heaps: dict[str, list[tuple[Any, Pair]]] = {}
        self.most = self._highest_count()

    def _highest_count(self) -> int:
        best = self.ranking.best()
        return self.chain.counts[best] if best else 0

    def winner(self, rule: str) -> Pair | None:
        if rule == ANY or not self.most:
            return self.ranking.best()
        chain, key = self.chain, RULES[rule].key
        if rule not in self.heaps:
            self.heaps[rule] = sorted((key(chain, pair), pair) for pair in self.ranking.tied())
        heap = self.heaps[rule]
        while True:
            place, pair = heap[0]
            if chain.counts[pair] != self.most:
                heapq.heappop(heap)
            elif place != key(chain, pair):  # a mistake can move a pair and leave its count
                heapq.heapreplace(heap, (key(chain, pair), pair))
            else:
                return pair

    def merge(self, pair: Pair, rules: Collection[str]) -> None:
        replaced, made = self.chain.merge(pair)
        self.ranking.merged(pair, replaced, made)
        before, self.most = self.most, self._highest_count()
        self.heaps = {r: h for r, h in self.heaps.items() if r in rules and self.most == before}
        for rule, heap in self.heaps.items():
            for fresh in made:
                if self.chain.counts[fresh] == self.most:
                    heapq.heappush(heap, (RULES[rule].key(self.chain, fresh), fresh))


def halves(chain: Chain, pair: Pair) -> TokenPair:
    return chain.tokens[pair[0]], chain.tokens[pair[1]]


def train_along(chain: Chain, merges: Sequence[TokenPair], rules: Collection[str]) -> Trial:
    finder, tied_pairs = PairFinder(chain), TiedPairs(chain)
    differences: dict[str, Difference] = {}
    counts: list[int] = []
    for rank, merge in enumerate(merges, 1):
        pair = finder.find(merge)
        count = chain.counts[pair] if pair else 0
        for rule in rules:
            winner = pair if rule == ANY and count == tied_pairs.most else tied_pairs.winner(rule)
            if pair is None or winner != pair:
                expected = halves(chain, winner) if winner else None
                differences[rule] = Difference(rank, merge, count, expected, tied_pairs.most)
        rules = [rule for rule in rules if rule not in differences]
        if not (rules and pair):
            break
        counts.append(count)
        tied_pairs.merge(pair, rules)
    return Trial(differences, counts)


def gather(chain: Chain, merges: Sequence[TokenPair], ties: str, first: Difference) -> Evidence:
    """Follow the whole list on the true counts, wrong merges and all."""
    finder, tied_pairs = PairFinder(chain), TiedPairs(chain)
    wrong_choices, table = 0, {}
    for rank, merge in enumerate(merges, 1):
        if rank == first.rank:
            best = [halves(chain, pair) for pair in tied_pairs.ranking.top(TABLE_ROWS)]
            table = {each: finder.count(each) for each in [first.expected, merge, *best] if each}
        pair = finder.find(merge)
        wrong_choices += pair is None or pair != tied_pairs.winner(ties)
        if pair:
            tied_pairs.merge(pair, [ties])
    return Evidence(sorted(table.items(), key=lambda row: -row[1]), wrong_choices)
