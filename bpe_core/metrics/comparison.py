"""Several tokenizers, trained on one corpus and measured on one text."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from bpe_core.algorithms.run import Run
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.metrics.alignment import comparable, starts
from bpe_core.metrics.measures import (
    Measures,
    bare_contents,
    blocks_of,
    exact_round_trips,
    measure_corpus,
    occurrences,
    with_word_cache,
)
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import shared_regex_budget

COMMON_WORDS = 2_000  # that are searched for disagreements
LONG_PIECE = 12  # bytes; longer pieces are counted with these
RESAMPLES = 1_000
STANDARD_ERRORS = 1.96  # chance stays within this many, 19 times in 20


@dataclass(frozen=True)
class Comparison:
    measures: list[Measures]
    margins: list[list[float]]  # the gap in bytes per token that chance could put between two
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
    """`un·help·ful` is cut at {2, 6}."""
    tokens = [tokenizer.tokens[id] for id in in_context(tokenizer, word)]
    edges = {0, len(comparable(word.encode()))}
    return set(starts(tokens, word)) - edges


def letter_words(corpus: Corpus) -> Counter[str]:
    return occurrences(corpus, regex.compile(r"\pL[\pL\pM]{0,39}").findall)


@shared_regex_budget()
def disputed(tokenizers: Sequence[Tokenizer], words: Mapping[str, int], most: int) -> list[str]:
    """The words with the most cuts that some make and others do not; commoner words first."""

    def disagreement(word: str) -> tuple[int, int]:
        cuts = [word_cuts(tokenizer, word) for tokenizer in tokenizers]
        return len(set.union(*cuts) - set.intersection(*cuts)), words[word]

    scores = {word: disagreement(word) for word in words}
    return sorted((w for w in words if scores[w][0]), key=scores.__getitem__, reverse=True)[:most]


@shared_regex_budget()
def margins(tokenizers: Sequence[Tokenizer], test: Corpus) -> list[list[float]]:
    """How far each gap in bytes per token could move on another sample of such text.

    This is the paired bootstrap: draw the text's blocks again and again, with replacement, and
    give every tokenizer the same draws. For a table of counts, draw the words' occurrences.
    """
    # A block is its bytes, then its tokens under each tokenizer. Equal ones are counted together.
    blocks: Counter[tuple[int, ...]] = Counter()
    for block, count in (test.counts or Counter(blocks_of(test.text))).items():
        blocks[len(block.encode()), *(len(each.encode(block)) for each in tokenizers)] += count
    if not blocks:
        return [[0.0] * len(tokenizers) for _ in tokenizers]

    shares = [count / blocks.total() for count in blocks.values()]
    draws = np.random.default_rng(0).multinomial(blocks.total(), shares, RESAMPLES)
    size, *tokens = (draws @ np.array(list(blocks), float)).T
    rates = [size / np.maximum(each, 1) for each in tokens]
    return [[STANDARD_ERRORS * float(np.std(one - other)) for other in rates] for one in rates]


@shared_regex_budget()
def compare(
    tokenizers: Sequence[WordTokenizer], train: Corpus, test: Corpus, progress: Progress = silent
) -> Comparison:
    tokenizers = [with_word_cache(tokenizer) for tokenizer in tokenizers]
    pieces = [bare_contents(tokenizer.tokens) for tokenizer in tokenizers]
    measures = []
    for tokenizer in tokenizers:
        measures.append(measure_corpus(tokenizer, test))
        progress(len(measures) / (len(tokenizers) + 1))
    return Comparison(
        measures,
        margins(tokenizers, test),
        [exact_round_trips(tokenizer, test) for tokenizer in tokenizers],
        [
            [len(row.keys() & column.keys()) / max(len(row), 1) for column in pieces]
            for row in pieces
        ],
        [[p for p in own if sum(p in other for other in pieces) == 1] for own in pieces],
        [Counter(min(len(piece), LONG_PIECE) for piece in own) for own in pieces],
        disputed(tokenizers, dict(letter_words(train).most_common(COMMON_WORDS)), 8),
    )
