"""Ruling an attempt out without training on the whole corpus.

If an attempt gives the student's list, then the list alone gives every word's tokens at every
step. So the count of one pair at one step needs only the passages that hold that pair. A spot
check counts a few pairs in that way, and asks whether the list took the best of them. It can only
rule out: an attempt that passes is still trained in full.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from bpe_core.algorithms.chain import Chain
from bpe_core.checker.attempts import Attempt, MergesByReplace
from bpe_core.checker.incremental import Incremental
from bpe_core.checker.tie_rules import RULES
from bpe_core.checker.trial import Difference, PairFinder
from bpe_core.student_lists.spelling import MergeList, TokenPair
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import NORMALISERS
from bpe_core.text.token import Pair

# The first spot check takes the longest few of the last merges, since few passages hold those.
LAST, FEW = 40, 8
_BY_IDS = "smallest-ids", "greatest-ids", "smallest-values"
_AFTER_A_WORD = re.compile(r" (?<=[^\W_] )")  # every built-in split cuts before such a space


class Spot(NamedTuple):
    steps: tuple[int, ...]  # ascending
    rivals: tuple[TokenPair, ...] = ()  # besides the list's own pairs at those steps


class SpotChecks:
    def __init__(self, corpus: Corpus, merges: MergeList) -> None:
        self.corpus, self.merges = corpus, merges
        last = range(len(merges))[-LAST:]
        self.spots = [Spot(tuple(sorted(sorted(last, key=merges.length_of)[-FEW:])))]
        self._prepared: dict[object, list[bytes]] = {}
        self._samples: dict[object, dict[str, int]] = {}
        self._splits: dict[object, dict[str, int]] = {}
        self._passed: dict[object, list[str]] = {}

    def learn(self, difference: Difference) -> None:
        """Where one attempt failed, the next is likely to fail too."""
        rivals = (difference.expected,) if difference.expected else ()
        spot = Spot((difference.rank - 1,), rivals)
        if spot not in self.spots:
            self.spots.append(spot)
            self.spots.sort(key=lambda each: -each.steps[-1])  # a later one is quicker

    def passed(self, attempt: Attempt, rules: Sequence[str]) -> Sequence[str]:
        """The tie rules under which the attempt may still give the list."""
        if not _splits_by_passage(attempt, self.corpus.text):
            return rules
        for spot in self.spots:
            if rules:
                rules = self._check(attempt, spot, rules)
        return rules

    def _check(self, attempt: Attempt, spot: Spot, rules: Sequence[str]) -> list[str]:
        merges = self.merges.under(attempt.pipeline)
        watched = (*(merges[step] for step in spot.steps), *spot.rivals)
        words = self._words(attempt, watched)
        if not words:
            return []
        # Most mistakes leave these few words as they are, so most answers are known already.
        key = spot, attempt.training, tuple(words.items()), tuple(rules)
        if key not in self._passed:
            self._passed[key] = _best_at(attempt.chain(words), merges, spot.steps, watched, rules)
        return self._passed[key]

    def _words(self, attempt: Attempt, watched: tuple[TokenPair, ...]) -> Mapping[str, int]:
        """Every word that may hold a watched pair."""
        way = attempt.pipeline.normalise, attempt.deleted
        if way not in self._prepared:
            kept = map(attempt.without_deleted, self.passages) if attempt.deleted else self.passages
            self._prepared[way] = [*map(str.encode, map(NORMALISERS[way[0]], kept))]
        # Where the pipeline puts the leading space there itself, the passage need not have it.
        pipeline = attempt.pipeline
        adds_spaces = pipeline.boundary == "metaspace" or pipeline.drops_whitespace
        if (sought := (way, watched, adds_spaces)) not in self._samples:
            contents = (a.content + b.content for a, b in watched)
            if adds_spaces:
                contents = (content.removeprefix(b" ") for content in contents)
            holds = _holding(contents)
            held: Iterable[object] = map(holds, self._prepared[way])
            if pipeline.normalise != "none" and any(self._are_unsure):
                held = map(any, zip(held, self._are_unsure, strict=True))
            self._samples[sought] = dict(compress(self.passages.items(), held))
        if (key := (attempt.splitting, watched)) not in self._splits:
            words: Mapping[str, int] = self._samples[sought]
            if not self.corpus.split_by:
                words = attempt.split(self._unspaced(words, attempt))
            holds = _holding(a.content + b.content for a, b in watched)
            self._splits[key] = {word: n for word, n in words.items() if holds(word.encode())}
        return self._splits[key]

    def _unspaced(self, passages: Mapping[str, int], attempt: Attempt) -> Mapping[str, int]:
        """▁ puts a space before each text, so a passage must not bring its own as well."""
        if attempt.pipeline.boundary != "metaspace" or self.corpus.counts is not None:
            return passages
        unspaced: Counter[str] = Counter()
        for passage, count in passages.items():
            unspaced[passage.removeprefix(" ")] += count
        return unspaced

    @cached_property
    def _are_unsure(self) -> list[bool]:
        """Which passages may normalise in another way once cut: e and its accent, or a final Σ."""
        return ["Σ" in each or not unicodedata.is_normalized("NFC", each) for each in self.passages]

    @cached_property
    def passages(self) -> Mapping[str, int]:
        """The corpus in short stretches that each split as they do in the whole text."""
        if self.corpus.counts is not None:
            return self.corpus.counts
        first, *rest = _AFTER_A_WORD.split(self.corpus.text)
        passages = Counter({first: 1})
        passages.update({f" {passage}": count for passage, count in Counter(rest).items()})
        return passages


def _holding(contents: Iterable[bytes]) -> Callable[[bytes], object]:
    return re.compile(b"|".join(map(re.escape, contents))).search


def _splits_by_passage(attempt: Attempt, text: str) -> bool:
    pipeline = attempt.pipeline
    set_apart = (*pipeline.specials, *attempt.deleted)
    return not (
        pipeline.split in ("none", "custom")
        or (pipeline.boundary == "metaspace" and text.startswith(" "))
        or attempt.suffix
        or attempt.chunking
        or attempt.pieces.startswith("(?s)")  # it looks at a whole text
        or any(" " in each for each in set_apart)
        or any(each[-1].isalnum() for each in attempt.deleted)
    )


def _best_at(
    chain: Chain,
    merges: Sequence[TokenPair],
    steps: Sequence[int],
    watched: Collection[TokenPair],
    rules: Sequence[str],
) -> list[str]:
    """The rules under which the list's pair beats the other watched ones, at each of the steps."""
    finder, counts = PairFinder(chain), chain.counts
    # str.replace makes tokens by accident, and their ids depend on words that are not here.
    unsure = _BY_IDS if isinstance(chain, MergesByReplace) else ()
    for step, merge in enumerate(merges[: steps[-1] + 1]):
        pair = finder.find(merge)
        if step in steps:
            rivals = [rival for each in watched if (rival := finder.find(each))]
            if pair is None or any(counts[rival] > counts[pair] for rival in rivals):
                return []
            tied = [rival for rival in rivals if counts[rival] == counts[pair]]
            rules = [rule for rule in rules if rule in unsure or _first(chain, tied, rule) == pair]
        if isinstance(chain, Incremental):  # its words may hold a pair that it has lost count of
            chain.merge((chain.id_of(merge[0]), chain.id_of(merge[1])))
        elif pair:
            chain.merge(pair)
        elif isinstance(chain, MergesByReplace):  # it acts even where the pair is not
            chain.replace(*map(chain.name_of, merge))
    return list(rules)


def _first(chain: Chain, tied: Collection[Pair], rule: str) -> Pair:
    return min(tied, key=lambda pair: (RULES[rule].key(chain, pair), pair))
