"""What the true counts say about a wrong list, whether or not a known mistake reproduces it."""

from collections.abc import Sequence
from typing import NamedTuple

from bpe_core.algorithms.chain import Chain
from bpe_core.checker.trial import Difference, PairFinder, TiedPairs
from bpe_core.student_lists.spelling import TokenPair

TABLE_ROWS = 5


class Evidence(NamedTuple):
    table: list[tuple[TokenPair, int]]  # the best pairs at the first difference, and the list's
    wrong_choices: int  # merges that are not the right one, given all those before them


def gather(chain: Chain, merges: Sequence[TokenPair], ties: str, first: Difference) -> Evidence:
    """Follow the whole list on the true counts, wrong merges and all."""
    finder, tied_pairs = PairFinder(chain), TiedPairs(chain)

    def count(merge: TokenPair | None) -> int:
        pair = finder.find(merge) if merge else None
        return chain.counts[pair] if pair else 0

    wrong_choices, table = 0, {}
    for rank, merge in enumerate(merges, 1):
        if rank == first.rank:
            best = [
                (chain.tokens[a], chain.tokens[b]) for a, b in tied_pairs.ranking.top(TABLE_ROWS)
            ]
            table = {each: count(each) for each in [first.expected, merge, *best] if each}
        pair = finder.find(merge)
        wrong_choices += pair is None or pair != tied_pairs.winner(ties)
        if pair:
            tied_pairs.merge(pair, [ties])
    return Evidence(sorted(table.items(), key=lambda row: -row[1]), wrong_choices)


def times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
