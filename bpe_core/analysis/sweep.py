"""One run, measured at many vocabulary sizes, and what each size would cost a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bpe_core.analysis.bigram import Bigrams, kneser_ney_bits, repair_bits
from bpe_core.analysis.measures import Measures, Tally
from bpe_core.base.run import Run
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import one_time_limit


@dataclass(frozen=True)
class Point:
    size: int
    train: Measures
    held_out: Measures | None
    bits_per_byte: float | None

    @property
    def fairest(self) -> Measures:
        """On held-out text, if there is any."""
        return self.held_out or self.train


def nearest(points: Sequence[Point], size: int) -> Point:
    return min(points, key=lambda point: abs(point.size - size))


def best(points: Sequence[Point]) -> Point | None:
    measured = [point for point in points if point.bits_per_byte is not None]
    return min(measured, key=lambda point: point.bits_per_byte or 0, default=None)


def log_sizes(sizes: range, count: int = 32) -> list[int]:
    return sorted({round(size) for size in np.geomspace(sizes[0], sizes[-1], count)})


@one_time_limit()
def sweep(
    run: Run, train: Corpus, test: Corpus | None, sizes: Sequence[int], progress: Progress = silent
) -> list[Point]:
    """Measure at each size, or at the nearest that the run holds."""
    tallies = [Tally(corpus, run.pipeline) for corpus in (train, test) if corpus]
    tallies = [tally for tally in tallies if tally.words]
    sizes = sorted(set(map(run.nearest, sizes)))
    smallest = run.sized(sizes[0])
    cut = run.cutter([tally.words for tally in tallies])
    bigrams, repairs = [], 0
    if test and len(tallies) == 2 and train.text and test.text:
        bigrams = [Bigrams(tally, run.pipeline) for tally in tallies]
        repairs = repair_bits(smallest, tallies[1])  # the smallest vocabulary loses the most
    lost = [t.lost(smallest, each) for t, each in zip(tallies, cut(sizes[0]), strict=True)]
    points = []
    for size in sizes:
        cuts = cut(size)
        measures = [
            tally.measure(each, size, smallest.alphabet, share)
            for tally, each, share in zip(tallies, cuts, lost, strict=True)
        ]
        bits = None
        if test and bigrams:
            counted = bigrams[0].count(cuts[0]), bigrams[1].count(cuts[1])
            bits = (kneser_ney_bits(*counted, size) + repairs) / test.size
        points.append(Point(size, measures[0], measures[1] if measures[1:] else None, bits))
        progress(len(points) / len(sizes))
    return points


@dataclass(frozen=True)
class Cost:
    parameters: int
    memory: int  # bytes, at 16 bits a parameter
    context_bytes: float
    layers: float  # floating-point operations per byte of text
    attention: float
    output: float
    total: float


def cost(
    size: int, bytes_per_token: float, *, width: int, layers: int, context: int, tied: bool
) -> Cost:
    parameters = size * width * (1 if tied else 2)
    per_token = 24 * layers * width**2, 4 * layers * context * width, 2 * size * width
    dense, attention, output = (operations / bytes_per_token for operations in per_token)
    total = dense + attention + output
    return Cost(
        parameters, 2 * parameters, context * bytes_per_token, dense, attention, output, total
    )


class Cheapest(NamedTuple):
    size: int
    total: float


def cheapest(sizes: Sequence[int], costs: Sequence[Cost]) -> Cheapest:
    total, size = min(zip((each.total for each in costs), sizes, strict=True))
    return Cheapest(size, total)
