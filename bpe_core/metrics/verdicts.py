"""Which tokenizer leads, by how much, and whether that is fair. Pages only word the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bpe_core.algorithms.run import Run

MOST_LOST = 0.01  # a tokenizer that loses a larger share of a text only looks short
ALPHABET_HANDICAP = 0.05  # of the vocabulary


class Contestant(NamedTuple):
    name: str
    value: float
    lost: float = 0.0  # the share of the text that it lost

    @property
    def lost_text(self) -> bool:
        return self.lost > MOST_LOST


@dataclass(frozen=True)
class Contest:
    """One measure of several tokenizers. One that lost the text cannot win."""

    entries: Sequence[Contestant]
    more_is_better: bool
    decimals: int = 0  # as shown: values that read the same are tied
    noise: float = 0.0  # a lead that is no larger than this decides nothing

    @property
    def left_out(self) -> list[Contestant]:
        return [entry for entry in self.entries if entry.lost_text]

    @property
    def ranked(self) -> list[Contestant]:
        fair = [entry for entry in self.entries if not entry.lost_text]
        return sorted(fair, key=lambda entry: entry.value, reverse=self.more_is_better)

    @property
    def leaders(self) -> list[Contestant]:
        """The best, with all that cannot be told apart from it."""
        ranked = self.ranked
        return [entry for entry in ranked if self.gap(ranked[0], entry) <= self.noise]

    @property
    def others(self) -> list[Contestant]:
        return self.ranked[len(self.leaders) :]

    def gap(self, one: Contestant, other: Contestant) -> float:
        """Between the values as they are shown, so that a reader's own subtraction agrees."""
        shown = round(one.value, self.decimals), round(other.value, self.decimals)
        return round(abs(shown[0] - shown[1]), self.decimals)

    def with_margins(self, margins: Sequence[Sequence[float]]) -> "Contest":
        """`margins[i][j]` is the gap that chance could put between entries i and j."""
        if len(self.ranked) < 2:
            return self
        best, *rest = self.ranked
        row = margins[self.entries.index(best)]
        margin = {entry: round(row[self.entries.index(entry)], self.decimals) for entry in rest}
        close = [margin[entry] for entry in rest if self.gap(best, entry) <= margin[entry]]
        return replace(self, noise=max(close, default=margin[rest[0]]))


class AlphabetHandicap(NamedTuple):
    """One algorithm's alphabet leaves it fewer places for learned tokens than another has."""

    name: str
    alphabet: int
    rival: str
    rivals_alphabet: int
    size: int


def alphabet_handicaps(runs: Sequence[Run], size: int) -> list[AlphabetHandicap]:
    least = min(runs, key=lambda run: run.alphabet_size)
    return [
        AlphabetHandicap(
            run.algorithm, run.alphabet_size, least.algorithm, least.alphabet_size, size
        )
        for run in runs
        if run.alphabet_size - least.alphabet_size > ALPHABET_HANDICAP * size
    ]
