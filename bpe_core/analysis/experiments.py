"""The numbers behind the experiments."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import fmean

from bpe_core.analysis.comparison import in_context, word_cuts
from bpe_core.analysis.measures import ratio, unknowns
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.merging.run import MergeRun
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import one_time_limit

Parallel = Mapping[str, Sequence[str]]  # the same sentences in each language


def split_parallel(table: Parallel) -> tuple[Parallel, Parallel]:
    """Two sentences of every three to train on, and the third to measure on."""
    train = {
        name: [s for i, s in enumerate(column) if i % 3 != 2] for name, column in table.items()
    }
    return train, {name: column[2::3] for name, column in table.items()}


def language_mix(table: Parallel, favoured: str, percent: int) -> Corpus:
    """`percent` of the sentences are in one language; the others share the rest equally."""
    counts: Counter[str] = Counter()
    for name, column in table.items():
        for sentence in column:
            counts[sentence] += percent * (len(table) - 1) if name == favoured else 100 - percent
    return Corpus(counts=dict(+counts))


@one_time_limit()
def language_tokens(tokenizer: Tokenizer, table: Parallel) -> dict[str, int]:
    return {name: sum(len(tokenizer.encode(s)) for s in column) for name, column in table.items()}


def digit_groups(tokenizer: Tokenizer, number: int) -> tuple[int, ...]:
    """1984, cut as `19·84`, is (2, 2). A number with an unknown digit is ()."""
    if unknowns(tokenizer, tokenizer.encode(str(number))):
        return ()
    cuts = sorted(word_cuts(tokenizer, str(number)))
    return tuple(end - start for start, end in pairwise([0, *cuts, len(str(number))]))


@one_time_limit()
def fragmentation(tokenizer: Tokenizer, words: Sequence[str]) -> float:
    """Tokens per word."""
    return fmean(len(in_context(tokenizer, word)) for word in words)


@one_time_limit()
def long_tail(tokenizer: Tokenizer, words: Mapping[str, int]) -> dict[int, float]:
    """Tokens per word, for words seen 1, 2-3, 4-7, ... times, keyed by each band's lower end."""
    bands = defaultdict(list)
    for word, count in words.items():
        bands[1 << (count.bit_length() - 1)].append(word)
    return {
        low: fragmentation(tokenizer, band[:: 1 + len(band) // 400])
        for low, band in sorted(bands.items())
    }


@dataclass(frozen=True)
class MorphemeScore:
    cuts: int
    precision: float  # the share of cuts that fall on a morpheme boundary
    recall: float  # the share of morpheme boundaries that are cut
    chance: float  # the precision of as many cuts in each word, made at random


@one_time_limit()
def morpheme_score(tokenizer: Tokenizer, labelled: Sequence[str]) -> MorphemeScore:
    """`labelled` holds words such as `un-help-ful`."""
    cuts = hits = boundaries = 0
    lucky = 0.0
    for entry in labelled:
        morphemes = entry.split("-")
        word, true = "".join(morphemes), set(accumulate(map(len, morphemes[:-1])))
        made = word_cuts(tokenizer, word)
        cuts, hits, boundaries = cuts + len(made), hits + len(made & true), boundaries + len(true)
        lucky += len(made) * len(true) / (len(word) - 1)
    return MorphemeScore(cuts, ratio(hits, cuts), ratio(hits, boundaries), ratio(lucky, cuts))


def newcomers(run: MergeRun, baseline: MergeRun) -> list[int]:
    """The ids of the merged tokens whose text no token of the baseline has."""
    known = {token.content for token in baseline.tokens}
    return [
        id for id, t in enumerate(run.tokens) if id >= run.alphabet_size and t.content not in known
    ]


@dataclass(frozen=True)
class Packed:
    """Sizes in bytes."""

    data: float
    table: float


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
