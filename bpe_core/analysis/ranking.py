"""Which of several tokenizers suits a corpus, and which words each of them cuts worst."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import regex

from bpe_core.analysis.comparison import word_ids
from bpe_core.analysis.findings import Contest, Entry
from bpe_core.analysis.measures import remembering, stage, tracked, unknowns
from bpe_core.analysis.whole_corpus import Measurement, measured
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import one_time_limit

WORST_WORDS = 5
UNKNOWN_WORDS = 2  # of those, unless there are too few others
_WORD = regex.compile(r" ?\pL[\pL\pM]{0,39}")


class CutWord(NamedTuple):
    word: str
    times: int  # that it occurs in the corpus
    ids: tuple[int, ...]
    is_unknown: bool  # some or all of it has no token

    @property
    def extra_tokens(self) -> int:
        """What the corpus would save if this word were one token."""
        return self.times * (len(self.ids) - 1)


def _written_words(corpus: Corpus) -> Counter[str]:
    """Runs of letters, each with the space before it if it has one: that can change its cut."""
    words: Counter[str] = Counter()
    for part, count in corpus.parts.items():
        for word, times in Counter(_WORD.findall(part)).items():
            words[word] += times * count
    return words


def worst_words(tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent) -> list[CutWord]:
    cuts: Counter[tuple[str, tuple[int, ...]]] = Counter()
    for written, times in tracked(_written_words(corpus).items(), progress):
        cuts[written.lstrip(), tuple(word_ids(tokenizer, written))] += times
    words = [
        CutWord(word, times, ids, is_unknown=not ids or unknowns(tokenizer, ids) > 0)
        for (word, ids), times in cuts.items()
    ]
    unknown = sorted((w for w in words if w.is_unknown), key=lambda w: -w.times)
    costly = sorted(
        (w for w in words if w.extra_tokens and not w.is_unknown), key=lambda w: -w.extra_tokens
    )
    # Losing a word is worse than cutting it, but a few stray letters must not fill the list.
    room = max(UNKNOWN_WORDS, WORST_WORDS - len(costly))
    return (unknown[:room] + costly)[:WORST_WORDS]


@one_time_limit()
def assess(
    tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent
) -> tuple[Measurement, list[CutWord]]:
    """All the slow work for one row of a ranking."""
    tokenizer = remembering(tokenizer)
    return (
        measured(tokenizer, corpus, stage(progress, 0, 0.85)),
        worst_words(tokenizer, corpus, stage(progress, 0.85, 1)),
    )


@dataclass(frozen=True)
class Row:
    name: str
    tokenizer: Tokenizer
    measures: Measurement
    worst: list[CutWord]
    was_trained_on_it: bool = False  # as far as is known: a file does not say

    @property
    def entry(self) -> Entry:
        return Entry(self.name, self.measures.tokens, self.measures.lost)


class Ranking:
    """Fewest tokens first. Those that lose text come last, and have no place."""

    def __init__(self, rows: Iterable[Row]) -> None:
        def order(row: Row) -> tuple[float, int, float]:
            lost = row.measures.lost if row.entry.lost_text else 0
            return lost, row.measures.tokens, -row.measures.round_trips

        self.rows = sorted(rows, key=order)
        self.contest = Contest([row.entry for row in self.rows], more_is_better=False)

    def place(self, row: Row) -> int | None:
        """From 1. Equal counts share a place."""
        if row.entry.lost_text:
            return None
        return 1 + sum(entry.value < row.measures.tokens for entry in self.contest.ranked)

    @property
    def saving(self) -> float | None:
        """The share of the second's tokens that the winner saves, if there are both."""
        leaders, others = self.contest.leaders, self.contest.others
        return 1 - leaders[0].value / others[0].value if len(leaders) == 1 and others else None

    @property
    def best_exact(self) -> Row | None:
        """Changing capitals or spaces loses no text by our rule, but it can save tokens."""
        exact = (row for row in self.rows if self.place(row) and row.measures.round_trips == 1)
        return next(exact, None)
