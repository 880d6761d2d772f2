"""What surrounds the algorithm: the pipeline, the list of ids, and the merge table."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from bpe_core.base.tokenizer import Tokenizer
from bpe_core.merging.run import MergeRun
from bpe_core.text.token import Token


@dataclass(frozen=True)
class TwoLists:
    """The tokens that two runs learned, in order."""

    first: Sequence[Token]
    second: Sequence[Token]

    @property
    def shared(self) -> set[Token]:
        return set(self.first) & set(self.second)

    @property
    def parting(self) -> int | None:
        """The first merge, from 1, that differs or that only one of them makes."""
        pairs = enumerate(zip_longest(self.first, self.second), 1)
        return next((rank for rank, (one, other) in pairs if one != other), None)


def two_lists(first: MergeRun, second: MergeRun) -> TwoLists:
    return TwoLists(*(run.tokens[run.alphabet_size :] for run in (first, second)))


class Misreading(NamedTuple):
    ids: list[int]
    same: int  # of them stand for one token in both vocabularies
    size: int
    are_twins: bool  # the two vocabularies are equal


def misreading(right: Tokenizer, wrong: Tokenizer, text: str) -> Misreading:
    """The two must be of one size."""
    ids = right.encode(text)
    same = sum(right.tokens[id] == wrong.tokens[id] for id in ids)
    return Misreading(ids, same, right.vocab_size, list(right.tokens) == list(wrong.tokens))


@dataclass(frozen=True)
class Packed:
    """Sizes in bytes."""

    data: float
    table: float

    @property
    def total(self) -> float:
        return self.data + self.table


def packed_sizes(run: MergeRun) -> list[Packed]:
    """The corpus and its merge table after each merge, in codes of just enough whole bits.

    As in Gage's compressor, byte values that the data never uses are the first new codes.
    """
    used = len(set(run.layout.symbols.tolist())) - 1  # less the gap
    bits = [max(8, (used + step - 1).bit_length()) for step in range(len(run.lengths))]
    return [
        Packed(length * bits[step] / 8, 3 * step * bits[step] / 8)
        for step, length in enumerate(run.lengths)
    ]


def smallest_step(packed: Sequence[Packed]) -> int:
    """The earliest, if several tie."""
    return min(range(len(packed)), key=lambda step: packed[step].total)
