"""What the same meaning costs in each language."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bpe_core.analysis.findings import Contest, Entry
from bpe_core.analysis.measures import lost_share, ratio, unknowns
from bpe_core.base.run import Run
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import one_time_limit

Parallel = Mapping[str, Sequence[str]]  # the same passages in each language


def split_parallel(table: Parallel) -> tuple[Parallel, Parallel]:
    """Two passages of every three to train on, and the third to measure on."""
    train = {
        name: [s for i, s in enumerate(column) if i % 3 != 2] for name, column in table.items()
    }
    return train, {name: column[2::3] for name, column in table.items()}


def base_language(table: Parallel) -> str:
    """English, or else the first."""
    return next((name for name in table if name.lower() in ("english", "en")), next(iter(table)))


def language_mix(table: Parallel, favoured: str, percent: int) -> Corpus:
    """`percent` of the passages are in one language; the others share the rest equally."""
    counts: Counter[str] = Counter()
    for name, column in table.items():
        for passage in column:
            counts[passage] += percent * (len(table) - 1) if name == favoured else 100 - percent
    return Corpus(counts=dict(+counts))


@dataclass(frozen=True)
class Parity:
    base: str
    tokens: dict[str, int]
    unknown: dict[str, float]  # shares of those tokens
    lost: dict[str, float]  # shares of the text

    def entry(self, name: str) -> Entry:
        """Its tokens, relative to the base language's."""
        return Entry(name, ratio(self.tokens[name], self.tokens[self.base]), self.lost[name])

    @property
    def entries(self) -> list[Entry]:
        """The cheapest first."""
        return [self.entry(name) for name in sorted(self.tokens, key=self.tokens.__getitem__)]

    @property
    def has_fair_base(self) -> bool:
        """If the base language's text is lost, no ratio means anything."""
        return not self.entry(self.base).lost_text

    @property
    def most_costly(self) -> Contest:
        others = [entry for entry in self.entries if entry.name != self.base]
        return Contest(others, more_is_better=True, decimals=1)


@one_time_limit()
def parity(tokenizer: Tokenizer, table: Parallel) -> Parity:
    ids = {
        name: [id for passage in column for id in tokenizer.encode(passage)]
        for name, column in table.items()
    }
    return Parity(
        base_language(table),
        {name: len(ids[name]) for name in table},
        {name: ratio(unknowns(tokenizer, ids[name]), len(ids[name])) for name in table},
        {name: lost_share(tokenizer, " ".join(table[name]), ids[name]) for name in table},
    )


class Sharing(NamedTuple):
    """What one language pays for sharing its merges with others."""

    merges: int
    alone: int  # tokens
    shared: int
    merges_to_match: int | None  # that the shared run needs to do as well, if it ever does


@one_time_limit()
def sharing(alone: Run, shared: Run, passages: Sequence[str]) -> Sharing:
    def tokens(run: Run, step: int) -> int:
        tokenizer = run.tokenizer(step)
        return sum(len(tokenizer.encode(passage)) for passage in passages)

    merges, steps = alone.last_step, range(shared.last_step + 1)
    goal = tokens(alone, merges)
    # A merge never makes a text longer, so the first step that is good enough can be bisected.
    enough = bisect_left(steps, True, key=lambda step: tokens(shared, step) <= goal)
    return Sharing(merges, goal, tokens(shared, merges), enough if enough in steps else None)
