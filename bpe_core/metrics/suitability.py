"""Which of several tokenizers suits a corpus, and which words each of them cuts worst."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

import regex

from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.labels import is_inside_character
from bpe_core.limits import LIBRARY, Limits
from bpe_core.metrics.comparison import word_ids
from bpe_core.metrics.measures import (
    UNSPACED,
    Measurement,
    is_unspaced,
    lines_of,
    lost_spaces,
    measure_with_round_trips,
    occurrences,
    unknowns,
    with_word_cache,
)
from bpe_core.metrics.verdicts import MOST_LOST, Contest, Contestant
from bpe_core.progress import Progress, silent, stage, tracked
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import shared_regex_budget

WORST_WORDS = 5
UNKNOWN_WORDS = 2  # of those, unless there are too few others
# A run of letters, with the space before it if it has one: that can change its tokens.
_WORD = regex.compile(rf"(?V1) ?[\pL--[{UNSPACED}]][[\pL\pM]--[{UNSPACED}]]{{0,39}}")


class EncodedWord(NamedTuple):
    word: str
    times: int  # that it occurs in the corpus
    ids: tuple[int, ...]
    is_unknown: bool  # some or all of it has no token

    @property
    def extra_tokens(self) -> int:
        """What the corpus would save if this word were one token."""
        return self.times * (len(self.ids) - 1)


def worst_words(
    tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent
) -> list[EncodedWord]:
    encodings: Counter[tuple[str, tuple[int, ...]]] = Counter()
    for written, times in tracked(occurrences(corpus, _WORD.findall).items(), progress):
        encodings[written.lstrip(), tuple(word_ids(tokenizer, written))] += times
    words = [
        EncodedWord(word, times, ids, is_unknown=not ids or unknowns(tokenizer, ids) > 0)
        for (word, ids), times in encodings.items()
    ]
    unknown = sorted((w for w in words if w.is_unknown), key=lambda w: -w.times)
    costly = sorted(
        (w for w in words if w.extra_tokens and not w.is_unknown), key=lambda w: -w.extra_tokens
    )
    return _worst(unknown, costly)


def _worst(unknown: list[EncodedWord], cut: list[EncodedWord]) -> list[EncodedWord]:
    # Losing a word is worse than cutting it, but a few stray letters must not fill the list.
    room = max(UNKNOWN_WORDS, WORST_WORDS - len(cut))
    return (unknown[:room] + cut)[:WORST_WORDS]


def split_characters(
    tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent
) -> list[EncodedWord]:
    """The characters that most often have a cut inside them, each with its commonest tokens."""
    is_inside = [bool(t.content) and is_inside_character(t.content[0]) for t in tokenizer.tokens]
    groups: Counter[tuple[int, ...]] = Counter()  # of tokens, with only such cuts between them
    for line, count in tracked(lines_of(corpus).items(), progress):
        ids = tokenizer.encode(line)
        starts = [at for at, id in enumerate(ids) if not is_inside[id]]
        for start, stop in pairwise([*starts, len(ids)]):
            if stop - start > 1:
                groups[tuple(ids[start:stop])] += count

    ways: dict[str, Counter[tuple[int, ...]]] = {}
    for group, count in groups.items():
        contents = [tokenizer.tokens[id].content for id in group]
        owners = [at for at, content in enumerate(contents) for _ in content]  # of each byte
        text = b"".join(contents).decode(errors="surrogateescape")
        edges = accumulate((len(c.encode(errors="surrogateescape")) for c in text), initial=0)
        for character, (start, stop) in zip(text, pairwise(edges), strict=True):
            if len(pieces := group[owners[start] : owners[stop - 1] + 1]) > 1:
                ways.setdefault(character, Counter())[pieces] += count
    split = [
        EncodedWord(character, found.total(), found.most_common(1)[0][0], is_unknown=False)
        for character, found in ways.items()
    ]

    unknown = [
        EncodedWord(character, times, alone, is_unknown=True)
        for character, times in Counter("".join(corpus.text.split())).most_common()
        if unknowns(tokenizer, alone := tuple(word_ids(tokenizer, character)))
    ]
    return _worst(unknown, sorted(split, key=lambda each: -each.times))


class Change(NamedTuple):
    """A character that does not come back from its tokens."""

    kind: Literal["capital", "accent", "unknown", "dropped", "spaces", "other"]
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
    for word, times in occurrences(corpus, str.split).items():
        for character in regex.findall(r".\pM{0,3}", word):
            characters[character] += times
    found: dict[str, Change] = {}
    for character, _ in characters.most_common():
        if change := _change(tokenizer, character):
            found.setdefault(change.kind, change)
    if lost_spaces(tokenizer, corpus):
        found["spaces"] = Change("spaces", " ", "")
    return list(found.values())


@shared_regex_budget()
def assess(
    tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent, limits: Limits = LIBRARY
) -> tuple[Measurement, list[EncodedWord], list[Change], list[EncodedWord] | None]:
    """All the slow work for one row of a ranking."""
    tokenizer = with_word_cache(tokenizer)
    measures = measure_with_round_trips(tokenizer, corpus, stage(progress, 0, 0.7), limits)
    worst = worst_words(tokenizer, corpus, stage(progress, 0.7, 0.85))
    changes = commonest_changes(tokenizer, corpus) if measures.lost > MOST_LOST else []
    if not is_unspaced(corpus):
        return measures, worst, changes, None
    return measures, worst, changes, split_characters(tokenizer, corpus, stage(progress, 0.85, 1))


@dataclass(frozen=True)
class RankedTokenizer:
    name: str
    tokenizer: Tokenizer
    measures: Measurement
    worst: list[EncodedWord]
    changes: Sequence[Change] = ()  # only if it loses text
    split_characters: list[EncodedWord] | None = None  # only for a script without spaces

    @property
    def examples(self) -> list[EncodedWord]:
        """What it cuts worst: words, or characters where spaces do not show the words."""
        return self.worst if self.split_characters is None else self.split_characters

    @property
    def entry(self) -> Contestant:
        return Contestant(self.name, self.measures.tokens, self.measures.lost)


class TokenizerRanking:
    """Fewest tokens first. Those that lose text come last, and have no place."""

    def __init__(self, rows: Iterable[RankedTokenizer]) -> None:
        def order(row: RankedTokenizer) -> tuple[float, int, float]:
            lost = row.measures.lost if row.entry.lost_text else 0
            return lost, row.measures.tokens, -row.measures.round_trips

        self.rows = sorted(rows, key=order)
        self.contest = Contest([row.entry for row in self.rows], more_is_better=False)

    def place(self, row: RankedTokenizer) -> int | None:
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
    def best_exact(self) -> RankedTokenizer | None:
        """A line end that becomes a space loses no text by our rule, but it can save tokens."""
        exact = (row for row in self.rows if self.place(row) and row.measures.round_trips == 1)
        return next(exact, None)
