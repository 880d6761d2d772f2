"""Which of several tokenizers suits a corpus, and which words each of them cuts worst."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import regex

from bpe_core.analysis.comparison import word_ids
from bpe_core.analysis.findings import MOST_LOST, Contest, Entry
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


class Change(NamedTuple):
    """A character that does not come back from its tokens."""

    kind: Literal["capital", "accent", "unknown", "dropped", "other"]
    before: str
    after: str


def _change(tokenizer: Tokenizer, before: str) -> Change | None:
    ids = tokenizer.encode(before)
    after = tokenizer.decode(ids).strip()
    if unknowns(tokenizer, ids):
        return Change("unknown", before, after)
    if after == before:
        return None
    if not after:
        return Change("dropped", before, after)
    if after == before.lower():
        return Change("capital", before, after)
    unaccented = regex.sub(r"\pM", "", unicodedata.normalize("NFD", before))
    return Change("accent" if after.lower() == unaccented.lower() else "other", before, after)


def commonest_changes(tokenizer: Tokenizer, corpus: Corpus) -> list[Change]:
    """For each kind of change, the corpus's commonest character that suffers it when alone."""
    characters: Counter[str] = Counter()
    for part, count in corpus.parts.items():
        for word, times in Counter(part.split()).items():
            for character in regex.findall(r".\pM{0,3}", word):
                characters[character] += times * count
    found: dict[str, Change] = {}
    for character, _ in characters.most_common():
        if change := _change(tokenizer, character):
            found.setdefault(change.kind, change)
    return list(found.values())


@one_time_limit()
def assess(
    tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent
) -> tuple[Measurement, list[CutWord], list[Change]]:
    """All the slow work for one row of a ranking."""
    tokenizer = remembering(tokenizer)
    measures = measured(tokenizer, corpus, stage(progress, 0, 0.85))
    return (
        measures,
        worst_words(tokenizer, corpus, stage(progress, 0.85, 1)),
        commonest_changes(tokenizer, corpus) if measures.lost > MOST_LOST else [],
    )


@dataclass(frozen=True)
class Row:
    name: str
    tokenizer: Tokenizer
    measures: Measurement
    worst: list[CutWord]
    changes: Sequence[Change] = ()  # only if it loses text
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
        """Changing spaces loses no text by our rule, but it can save tokens."""
        exact = (row for row in self.rows if self.place(row) and row.measures.round_trips == 1)
        return next(exact, None)
