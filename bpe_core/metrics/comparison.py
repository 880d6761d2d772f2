"""Several tokenizers side by side: where their tokens differ on one text."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import regex

from bpe_core.algorithms.run import Run
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.display.labels import is_inside_character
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
from bpe_core.text.token import Token


class Column(NamedTuple):
    """The tokens between two boundaries that every row shares."""

    spans: list[range]  # for each row, which of its tokens
    agreed: bool


def _comparable(content: bytes) -> bytes:
    """Tokenizers differ in what they do with spaces and case, so neither is used to align."""
    return b"".join(content.split()).lower()


def starts(tokens: Sequence[Token], text: str) -> list[int]:
    """Where each token starts, counted in the text's bytes other than spaces."""
    contents = [b"" if token.kind == "unknown" else _comparable(token.content) for token in tokens]
    offsets = list(accumulate(map(len, contents), initial=0))[:-1]
    ours, original = b"".join(contents), _comparable(text.encode())
    if ours == original:
        return offsets

    # A normaliser or an [UNK] changed the text. A token starts where its first byte is in the
    # text. One that is only a space or [UNK] starts where the byte before it ends.
    begins, ends = _matched(ours, original)
    return [
        begins[at] if content else ends[at] for content, at in zip(contents, offsets, strict=True)
    ]


def _matched(ours: bytes, original: bytes) -> tuple[list[int], list[int]]:
    """For each offset in `ours`: where in `original` its byte begins, and the one before ends."""
    begins = [len(original)] * (len(ours) + 1)
    ends = [0] * (len(ours) + 1)
    blocks = SequenceMatcher(None, ours, original, autojunk=False).get_opcodes()
    for _, our_start, our_stop, start, stop in blocks:
        # Match byte for byte. If our block is the longer, its extra bytes share the last place.
        last = max(start, stop - 1)
        for offset in range(our_start, our_stop):
            begins[offset] = min(start + offset - our_start, last)
            ends[offset + 1] = min(begins[offset] + 1, stop)
    return begins, ends


def align(rows: Sequence[Sequence[Token]], text: str) -> list[Column]:
    """Set several tokenizers' tokens in columns, so that each column holds the same text."""
    # Where each row's tokens start. The running maximum keeps them from going backwards.
    places = [list(accumulate(starts(row, text), max)) for row in rows]

    # A new column starts wherever every row has a cut, but characters stay whole.
    in_every_row = set.intersection(*map(set, places))
    inside = {at for at, byte in enumerate(_comparable(text.encode())) if is_inside_character(byte)}
    shared = sorted(in_every_row - inside - {0})

    columns = []
    spans_by_row = [_spans(row, shared) for row in places]
    for spans in zip(*spans_by_row, strict=True):
        cuts = [row[span.start : span.stop] for row, span in zip(places, spans, strict=True)]
        agreed = all(set(cut) == set(cuts[0]) for cut in cuts)
        is_as_many = len(set(map(len, spans))) == 1  # a token that is only a space adds no cut
        if any(spans):
            columns.append(Column(list(spans), agreed and is_as_many))
    return columns


def _spans(places: list[int], shared: list[int]) -> list[range]:
    """Which of a row's tokens fall in each column."""
    firsts = [places.index(place) for place in shared]
    return [range(start, stop) for start, stop in pairwise([0, *firsts, len(places)])]


# Several tokenizers, trained on one corpus and measured on one text.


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
    edges = {0, len(_comparable(word.encode()))}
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
