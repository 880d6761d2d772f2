"""A trainer that updates its counts as students' fast ones do, with a switch for each usual bug.

It keeps each word as a list, a table of pair counts, and an index from a pair to its words. After
a merge it visits only the words in the index, and changes only the counts beside each occurrence.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum
from itertools import groupby, pairwise, repeat

from bpe_core.algorithms.chain import Chain
from bpe_core.algorithms.run import GAP, NEVER, WordArrays
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair, Token

_LOWER = "To merge `b + c` in `a b c d`, subtract the word's count from `(a, b)` and `(c, d)`."
_CHECK_ENTRY = (
    "After each pop, compare the entry's count with your table's. If they differ, drop the entry."
    " Push a new one whenever a count changes, also when it falls."
)
_RECOUNT_WORD = (
    "Subtract all the pairs of the old word, merge it from the left, and add all the pairs of the"
    " new word."
)
_MERGE_ALL = "Go on through the word after a merge, and merge every occurrence."


class Bug(Enum):
    NEITHER_LOWERED = (
        "stale-counts",
        "the counts of the pairs beside a merge are never lowered",
        _LOWER,
    )
    LEFT_NOT_LOWERED = (
        "stale-counts",
        "the count of the pair to the left of a merge is not lowered",
        _LOWER,
    )
    RIGHT_NOT_LOWERED = (
        "stale-counts",
        "the count of the pair to the right of a merge is not lowered",
        _LOWER,
    )
    STALE_ENTRY_TAKEN = (
        "stale-heap",
        "a heap entry is taken although its pair's count has fallen since",
        _CHECK_ENTRY,
    )
    STALE_ENTRY_TAKEN_EVEN_IF_GONE = (
        "stale-heap",
        "the top of the heap is taken with no look at its pair's present count",
        _CHECK_ENTRY,
    )
    LOWERED_NOT_PUSHED = (
        "stale-heap",
        "a pair whose count has fallen is never pushed onto the heap again",
        _CHECK_ENTRY,
    )
    NEW_PAIRS_NOT_INDEXED = (
        "stale-index",
        "new pairs are not added to the index from pairs to words",
        "After a merge, add the word to the index under each pair that holds the new token.",
    )
    WORD_DROPPED_FROM_INDEX = (
        "stale-index",
        "a word leaves a pair's index although it still holds that pair in another place",
        "Remove a word from a pair's index only if the pair is nowhere in the new word.",
    )
    FREQUENCY_IGNORED = (
        "update-weights",
        "the update after a merge changes each count by 1, however often the word occurs",
        "In the update, add and subtract the word's count, and not 1.",
    )
    ABAB_UPDATED_TWICE = (
        "update-overlaps",
        "the neighbours are read from the old word, so that in abab the middle is updated twice",
        _RECOUNT_WORD,
    )
    AAA_UPDATED_TWICE = (
        "update-overlaps",
        "the counts are updated for overlapping occurrences, so that aaa is updated twice",
        _RECOUNT_WORD,
    )
    COUNTED_ONCE_A_WORD = (
        "once-per-word",
        "a pair is counted once in a word, however often the word holds it",
        "Count from a list of the word's pairs, and not from a set.",
    )
    FIRST_OCCURRENCE_ONLY = (
        "once-per-word",
        "only a pair's first occurrence in each word is merged",
        _MERGE_ALL,
    )
    FIRST_OCCURRENCE_AT_A_TIME = (
        "once-per-word",
        "each merge takes only a pair's first occurrence in each word, so the pair can win again",
        _MERGE_ALL,
    )

    def __init__(self, cause: str, does: str, cure: str) -> None:
        self.cause, self.does, self.cure = cause, does, cure


class Incremental(Chain):
    """`counts` holds what the trainer goes by when it chooses, which a bug can make untrue."""

    def __init__(
        self, layout: WordArrays, tokens: Sequence[Token], pipeline: Pipeline, bug: Bug | None
    ) -> None:
        super().__init__(layout, tokens, pipeline)
        self.bug = bug
        # Worked out once, since looking up an Enum's member is slow in the loops below.
        self.once_a_word = bug is Bug.COUNTED_ONCE_A_WORD
        self.recounts_word = self.once_a_word or bug is Bug.FIRST_OCCURRENCE_AT_A_TIME
        self.updates_overlaps = bug is Bug.AAA_UPDATED_TWICE
        self.uses_old_word = self.updates_overlaps or bug is Bug.ABAB_UPDATED_TWICE
        self.lowers_left = bug not in (Bug.LEFT_NOT_LOWERED, Bug.NEITHER_LOWERED)
        self.lowers_right = bug not in (Bug.RIGHT_NOT_LOWERED, Bug.NEITHER_LOWERED)

        self.ids = {token: id for id, token in enumerate(tokens)}
        self.words = [list(ids) for is_gap, ids in groupby(self.id, GAP.__eq__) if not is_gap]
        self.frequencies: list[int] = layout.counts.tolist()
        self.table: defaultdict[Pair, int] = defaultdict(int)
        self.index: defaultdict[Pair, set[int]] = defaultdict(set)
        for number, word in enumerate(self.words):
            for pair in self.pairs_in(word):
                self.table[pair] += self.frequencies[number]
                self.index[pair].add(number)
        self.counts = dict(self.table)
        self.heap_entries = defaultdict(list, {pair: [n] for pair, n in self.table.items()})

    def pairs_in(self, word: list[int]) -> Iterable[Pair]:
        return set(pairwise(word)) if self.once_a_word else pairwise(word)

    def first_place(self, pair: Pair) -> int:
        for number in sorted(self.index[pair]):
            if places := self.occurrences(self.words[number], pair):
                before = self.words[number][: places[0]]
                return number * NEVER + sum(len(self.tokens[id].content) for id in before)
        return NEVER * NEVER

    def occurrences(self, word: list[int], pair: Pair, *, overlapping: bool = False) -> list[int]:
        left, right = pair
        places: list[int] = []
        place = -1
        for _ in range(word.count(left) - (word[-1] == left)):
            place = word.index(left, place + 1)
            if word[place + 1] == right and (overlapping or place - 1 not in places[-1:]):
                places.append(place)
        return places

    def id_of(self, token: Token) -> int:
        """A bug can make one token twice, and it then keeps its first id."""
        if token not in self.ids:
            self.ids[token] = len(self.tokens)
            self.tokens.append(token)
        return self.ids[token]

    def merge(self, pair: Pair) -> tuple[int, Collection[Pair]]:
        bug, new = self.bug, self.id_of(self.tokens[pair[0]].join(self.tokens[pair[1]]))
        first_only = bug in (Bug.FIRST_OCCURRENCE_ONLY, Bug.FIRST_OCCURRENCE_AT_A_TIME)
        ignores_frequency = bug is Bug.FREQUENCY_IGNORED
        drops_words = bug is Bug.WORD_DROPPED_FROM_INDEX
        indexes_new_pairs = bug is not Bug.NEW_PAIRS_NOT_INDEXED
        changes: defaultdict[Pair, int] = defaultdict(int)
        replaced = 0
        for number in self.index.pop(pair, ()):
            old, frequency = self.words[number], self.frequencies[number]
            places = self.occurrences(old, pair)
            if not places:  # earlier merges took them all
                continue
            if first_only:
                places = places[:1]
            word = self.words[number] = old.copy()
            for place in reversed(places):
                word[place : place + 2] = [new]
            replaced += frequency * len(places)

            weight = 1 if ignores_frequency else frequency
            for changed, by in self.updates(old, word, pair, places, new):
                changes[changed] += by * weight
                if by < 0 and drops_words:
                    self.index[changed].discard(number)
            if indexes_new_pairs:
                for found in pairwise(word):
                    if new in found or found == pair:
                        self.index[found].add(number)

        for changed, by in changes.items():
            self.table[changed] += by
        if bug is not Bug.FIRST_OCCURRENCE_AT_A_TIME:
            self.table[pair] = 0
        if self.heap_entries[pair]:
            self.heap_entries[pair].remove(max(self.heap_entries[pair]))
        for changed in {pair, *changes}:
            self.counts[changed] = self.count_that_it_goes_by(changed, changes[changed])
        return replaced, [changed for changed, by in changes.items() if by > 0]

    def updates(
        self, old: list[int], word: list[int], pair: Pair, places: list[int], new: int
    ) -> Iterator[tuple[Pair, int]]:
        """How merging in one word changes the table: each pair, with 1 or -1."""
        if self.recounts_word:
            yield from zip(self.pairs_in(old), repeat(-1))
            yield from zip(self.pairs_in(word), repeat(1))
            return
        if self.updates_overlaps:
            places = self.occurrences(old, pair, overlapping=True)
        for place in places:
            if place > 0:
                # In `a b a b`, the second occurrence has the new token on its left.
                follows_another = place - 2 in places and not self.uses_old_word
                before = new if follows_another else old[place - 1]
                yield (before, new), 1
                if self.lowers_left:
                    yield (before, pair[0]), -1
            if place + 2 < len(old):
                yield (new, old[place + 2]), 1
                if self.lowers_right:
                    yield (pair[1], old[place + 2]), -1

    def count_that_it_goes_by(self, pair: Pair, change: int) -> int:
        """The table's count, unless the trainer chooses from a heap that it keeps badly."""
        count, entries = self.table[pair], self.heap_entries[pair]
        if change and count > 0:
            entries.append(count)
        match self.bug:
            case Bug.STALE_ENTRY_TAKEN:
                return max(entries, default=0) if count > 0 else 0
            case Bug.STALE_ENTRY_TAKEN_EVEN_IF_GONE:
                return max(entries, default=0)
            case Bug.LOWERED_NOT_PUSHED if change <= 0:
                return min(count, self.counts.get(pair, 0)) if change == 0 else 0
        return count
