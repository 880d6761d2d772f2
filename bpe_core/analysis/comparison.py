"""Several tokenizers, trained on one corpus and measured on one text."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import regex

from bpe_core.analysis.alignment import inner_cuts
from bpe_core.analysis.measures import Measures, bare, exact_round_trips, measure
from bpe_core.base.run import Run
from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import one_time_limit

COMMON_WORDS = 2_000  # that are searched for disagreements
LONG_PIECE = 12  # bytes; longer pieces are counted with these


@dataclass(frozen=True)
class Comparison:
    measures: list[Measures]
    round_trips: list[float]
    overlap: list[list[float]]  # the share of the row's pieces that the column also has
    only: list[list[bytes]]  # the pieces that no other has, in id order
    lengths: list[Counter[int]]  # of pieces, in bytes
    disputed: list[str]


def common_sizes(runs: Sequence[Run]) -> range:
    """The sizes that lie above every alphabet, and within what each run can supply."""
    return range(max(run.sizes[0] for run in runs), min(run.sizes[-1] for run in runs) + 1)


def common_step(runs: Iterable[Run], asked: int) -> int:
    """A step that every run reaches. In place of 0, one at which they differ."""
    last = min(run.last_step for run in runs)
    if asked:
        return min(asked, last)
    return last if last > 50 else (last + 1) // 2  # short runs all end in whole words


def in_context(tokenizer: Tokenizer, word: str) -> list[int]:
    """A word's ids as it stands inside a sentence, after a space."""
    return word_ids(tokenizer, " " + word)


def word_ids(tokenizer: Tokenizer, written: str) -> list[int]:
    ids = tokenizer.encode(written)
    while len(ids) > 1 and tokenizer.tokens[ids[0]].content == b" ":
        ids = ids[1:]  # a token that is only the space is no part of the word
    return ids


def word_cuts(tokenizer: Tokenizer, word: str) -> set[int]:
    return inner_cuts([tokenizer.tokens[id] for id in in_context(tokenizer, word)], word)


def letter_words(corpus: Corpus) -> Counter[str]:
    words: Counter[str] = Counter()
    for part, count in corpus.parts.items():
        found = Counter(regex.findall(r"\pL[\pL\pM]{0,39}", part))
        words.update({word: times * count for word, times in found.items()})
    return words


@one_time_limit()
def disputed(tokenizers: Sequence[Tokenizer], words: Mapping[str, int], most: int) -> list[str]:
    """The words with the most cuts that some make and others do not; commoner words first."""

    def disagreement(word: str) -> tuple[int, int]:
        cuts = [word_cuts(tokenizer, word) for tokenizer in tokenizers]
        return len(set.union(*cuts) - set.intersection(*cuts)), words[word]

    scores = {word: disagreement(word) for word in words}
    return sorted((w for w in words if scores[w][0]), key=scores.__getitem__, reverse=True)[:most]


@one_time_limit()
def compare(
    tokenizers: Sequence[WordTokenizer], train: Corpus, test: Corpus, progress: Progress = silent
) -> Comparison:
    pieces = [bare(tokenizer.tokens) for tokenizer in tokenizers]
    measures = []
    for tokenizer in tokenizers:
        measures.append(measure(tokenizer, test))
        progress(len(measures) / (len(tokenizers) + 1))
    return Comparison(
        measures,
        [exact_round_trips(tokenizer, test) for tokenizer in tokenizers],
        [
            [len(row.keys() & column.keys()) / max(len(row), 1) for column in pieces]
            for row in pieces
        ],
        [[p for p in own if sum(p in other for other in pieces) == 1] for own in pieces],
        [Counter(min(len(piece), LONG_PIECE) for piece in own) for own in pieces],
        disputed(tokenizers, dict(letter_words(train).most_common(COMMON_WORDS)), 8),
    )
