"""How single words are cut: rare ones, and ones whose morphemes are known."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations
from math import dist
from typing import NamedTuple

from bpe_core.analysis.comparison import common_sizes, in_context, word_cuts
from bpe_core.analysis.findings import Contest, Entry
from bpe_core.analysis.measures import lost_share, ratio
from bpe_core.base.run import Run
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.text.custom_split import one_time_limit

BAND_WORDS = 400  # the most that are measured in one band
STANDARD_ERRORS = 1.96  # luck stays within this many, 19 times in 20


@one_time_limit()
def fragmentation(tokenizer: Tokenizer, words: Sequence[str], name: str = "") -> Entry:
    """Tokens per word."""
    ids = [id for word in words for id in in_context(tokenizer, word)]
    return Entry(name, ratio(len(ids), len(words)), lost_share(tokenizer, " ".join(words), ids))


@one_time_limit()
def long_tail(tokenizer: Tokenizer, words: Mapping[str, int]) -> dict[int, Entry]:
    """Tokens per word, for words seen 1, 2-3, 4-7, ... times, keyed by each band's lower end."""
    bands = defaultdict(list)
    for word, count in words.items():
        bands[1 << (count.bit_length() - 1)].append(word)
    return {
        low: fragmentation(tokenizer, band[:: 1 + len(band) // BAND_WORDS])
        for low, band in sorted(bands.items())
    }


class WordScore(NamedTuple):
    cuts: int
    hits: int  # cuts that fall on a morpheme boundary
    boundaries: int
    lucky: float  # the hits to expect from as many cuts made at random


@dataclass(frozen=True)
class MorphemeScore:
    words: list[WordScore]
    lost: float = 0.0

    @property
    def cuts(self) -> int:
        return sum(word.cuts for word in self.words)

    @property
    def hits(self) -> int:
        return sum(word.hits for word in self.words)

    @property
    def precision(self) -> float:
        """The share of cuts that fall on a morpheme boundary."""
        return ratio(self.hits, self.cuts)

    @property
    def recall(self) -> float:
        """The share of morpheme boundaries that are cut."""
        return ratio(self.hits, sum(word.boundaries for word in self.words))

    @property
    def chance(self) -> float:
        """The precision of as many cuts in each word, made at random."""
        return ratio(sum(word.lucky for word in self.words), self.cuts)

    @property
    def lead(self) -> int:
        """Over chance, in points: the difference of the two percentages as they are shown."""
        return round(100 * self.precision) - round(100 * self.chance)

    @property
    def pulls(self) -> list[float]:
        """How far each word moves the lead, in points. Their squares add up to its variance."""
        lead, cuts = self.precision - self.chance, self.cuts
        return [100 * ratio(w.hits - w.lucky - lead * w.cuts, cuts) for w in self.words]


@one_time_limit()
def morpheme_score(tokenizer: Tokenizer, labelled: Sequence[str]) -> MorphemeScore:
    """`labelled` holds words such as `un-help-ful`."""
    words, scores = [entry.replace("-", "") for entry in labelled], []
    for entry, word in zip(labelled, words, strict=True):
        true = set(accumulate(map(len, entry.split("-")[:-1])))
        made = word_cuts(tokenizer, word)
        lucky = ratio(len(made) * len(true), len(word) - 1)
        scores.append(WordScore(len(made), len(made & true), len(true), lucky))
    return MorphemeScore(scores, fragmentation(tokenizer, words).lost)


def morpheme_contest(scores: Mapping[str, MorphemeScore]) -> Contest:
    """Leads over chance. The noise is the widest gap that the choice of words could explain."""
    entries = [Entry(name, score.lead, score.lost) for name, score in scores.items()]
    contest = Contest(entries, more_is_better=True)
    # All cut the same words, so a gap's standard error comes from word-by-word differences.
    pulls = [scores[entry.name].pulls for entry in contest.ranked]
    error = max((dist(one, other) for one, other in combinations(pulls, 2)), default=0)
    return replace(contest, noise=round(STANDARD_ERRORS * error))


def fair_sizes(runs: Sequence[Run], wanted: int) -> list[int]:
    """One size for all, near the wanted one. If they share none, each one's nearest."""
    if common := common_sizes(runs):
        wanted = min(max(wanted, common[0]), common[-1])
    return [run.nearest(wanted) for run in runs]
