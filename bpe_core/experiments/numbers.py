"""How numbers are cut."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from bpe_core.analysis.comparison import in_context, word_cuts
from bpe_core.analysis.measures import lost_share
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.text.custom_split import one_time_limit

Shape = tuple[int, ...]  # the digits in each token
LOST: Shape = ()
FOUR_DIGITS = range(1_000, 10_000)
ADDITION = 1976, 4829, 1976 + 4829


def digit_groups(tokenizer: Tokenizer, number: int) -> Shape:
    """1984, cut as `19·84`, is (2, 2). A number with a digit that no token holds is LOST."""
    digits = str(number)
    if lost_share(tokenizer, digits, in_context(tokenizer, digits)):
        return LOST
    cuts = sorted(word_cuts(tokenizer, digits))
    return tuple(end - start for start, end in pairwise([0, *cuts, len(digits)]))


@dataclass(frozen=True)
class NumberCuts:
    shapes: list[Shape]  # of 0 to 9,999

    @property
    def ways(self) -> Counter[Shape]:
        """Of the four-digit numbers that are not lost."""
        return Counter(self.shapes[n] for n in FOUR_DIGITS if self.shapes[n] != LOST)

    @property
    def commonest(self) -> list[Shape]:
        ways = self.ways
        return [shape for shape in ways if ways[shape] == max(ways.values())]

    @property
    def lost(self) -> int:
        return len(FOUR_DIGITS) - self.ways.total()

    @property
    def addition(self) -> set[Shape]:
        return {self.shapes[n] for n in ADDITION}


@one_time_limit()
def number_cuts(tokenizer: Tokenizer) -> NumberCuts:
    return NumberCuts([digit_groups(tokenizer, n) for n in range(FOUR_DIGITS.stop)])
