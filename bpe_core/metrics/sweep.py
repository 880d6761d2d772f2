"""One run, measured on held-out text at many vocabulary sizes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bpe_core.algorithms.run import Run
from bpe_core.errors import InputError, check_type, check_whole
from bpe_core.metrics.measures import (
    Measurement,
    Measures,
    Tally,
    blocks_of,
    check_measurable,
    exact_round_trips,
    rounded,
)
from bpe_core.metrics.modelling import LONG, model_sizes
from bpe_core.metrics.ngram import ORDERS
from bpe_core.progress import Progress, silent, tracked
from bpe_core.text.corpus import Corpus, CorpusLike, as_corpus
from bpe_core.text.custom_split import shared_regex_budget

if TYPE_CHECKING:
    from pandas import DataFrame


MIN_TEXT = 2_000  # characters
MIN_WORDS = 100  # distinct, in a table of counts


def hold_out(corpus: Corpus) -> tuple[Corpus, Corpus | None]:
    """Nine tenths and one tenth; or all and None, when the corpus is too small to split."""
    if corpus.counts is not None:
        if len(corpus.counts) < MIN_WORDS:
            return corpus, None
        # Each occurrence is held out with probability 0.1. RandomState's stream never changes.
        counts = np.array(list(corpus.counts.values()))
        held = np.random.RandomState(0).binomial(np.minimum(counts, 2**31 - 1), 0.1)
        train, test = (
            {word: n for word, n in zip(corpus.counts, share.tolist(), strict=True) if n}
            for share in (counts - held, held)
        )
        return corpus.with_counts(train), corpus.with_counts(test)
    if len(corpus.text) < MIN_TEXT:
        return corpus, None
    # Every tenth block, so that both parts span the whole text.
    blocks = blocks_of(corpus.text)
    rest = "".join(text for index, text in enumerate(blocks) if index % 10 != 9)
    return Corpus(rest, name=corpus.name), Corpus("".join(blocks[9::10]), name=corpus.name)


@dataclass(frozen=True)
class Point:
    size: int
    train: Measures
    held_out: Measures | None = None

    @property
    def fairest(self) -> Measures:
        """On held-out text, if there is any."""
        return self.held_out or self.train


def nearest(points: Sequence[Point], size: int) -> Point:
    return min(points, key=lambda point: abs(point.size - size))


def log_sizes(sizes: range, count: int = 32) -> list[int]:
    return sorted({round(size) for size in np.geomspace(sizes[0], sizes[-1], count)})


@shared_regex_budget()
def measure_sizes(
    run: Run,
    train: Corpus,
    test: Corpus | None,
    sizes: Sequence[int],
    is_its_corpus: bool = False,
    progress: Progress = silent,
) -> list[Point]:
    """Measure at each size, or at the nearest that the run holds."""
    tallies = [Tally(train, run.pipeline, run.words if is_its_corpus else None)]
    if test and (held_out := Tally(test, run.pipeline)).words:
        tallies.append(held_out)
    sizes = sorted(set(map(run.nearest, sizes)))
    smallest = run.sized(sizes[0])
    encode = run.encoder_by_size([tally.words for tally in tallies])
    points: list[Point] = []
    before: Sequence[Measures | None] = [None] * len(tallies)
    for size in tracked(sizes, progress):
        measures = [
            tally.measure(smallest, words, size, like)
            for tally, words, like in zip(tallies, encode(size), before, strict=True)
        ]
        points.append(Point(size, *measures))
        before = measures
    return points


@dataclass(frozen=True, repr=False, eq=False)
class SweepRow(Measurement):
    bits_per_byte: float | None  # None where there is no running text to fit or to measure on

    def __eq__(self, other: object) -> bool:
        """It equals what `measure` gives at that size."""
        return isinstance(other, Measurement) and vars(other).items() <= vars(self).items()

    __hash__ = Measurement.__hash__


class Sweep(list[SweepRow]):
    """One row for each vocabulary size, smallest first. It shows itself as a table."""

    notes: tuple[str, ...] = ()

    def _table(self) -> "DataFrame":
        from pandas import DataFrame  # slow to import, and only showing needs it

        return DataFrame(self)

    def __repr__(self) -> str:
        return "\n".join([self._table().to_string(index=False, float_format=rounded), *self.notes])

    def _repr_html_(self) -> str:
        table = self._table().to_html(index=False, float_format=rounded, border=0)
        return table + " ".join(self.notes)


@shared_regex_budget()
def sweep(
    run: Run, held_out: CorpusLike, *, sizes: Iterable[int] | None = None, order: int = LONG
) -> Sweep:
    """`measure` at each of `sizes`, or at up to 32 sizes spread over all that the run holds.

    `bits_per_byte` is that of an n-gram model of this `order`, fitted on the run's own text.
    """
    order = check_whole("order", order, ORDERS[0], ORDERS[-1])
    if not isinstance(run, Run):
        raise InputError(
            f"A {type(run).__name__} cannot be swept. "
            "Give what train_bpe, train_wordpiece or train_unigram returns."
        )
    sizes = log_sizes(run.sizes) if sizes is None else sizes
    check_type("sizes", sizes, Iterable)
    sizes = sorted({check_whole("A size", size, run.sizes[0], run.sizes[-1]) for size in sizes})
    if not sizes:
        raise InputError("sizes is empty. Give some vocabulary sizes, or leave it out.")
    corpus, largest = as_corpus(held_out), run.sized(sizes[-1])
    check_measurable(largest, corpus, run.limits)
    round_trips = exact_round_trips(largest, corpus)  # the same at every size
    points = measure_sizes(run, corpus, None, sizes)
    [bits] = model_sizes(run, run.text, [corpus], sizes, [order]).bits_per_byte[order]
    rows = Sweep()
    for n, point in enumerate(points):
        figures = vars(Measurement.of(point.train, round_trips))
        rows.append(SweepRow(**figures, bits_per_byte=bits[n] if bits else None))
    if bits and run.is_text_sampled:
        rows.notes = (f"The model was fitted on an even sample of {len(run.text):,} characters.",)
    return rows
