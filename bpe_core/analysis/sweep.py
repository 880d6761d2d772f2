"""One run, measured at many vocabulary sizes, and what each size would cost a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import singledispatch
from itertools import chain

import numpy as np

from bpe_core.analysis.bigram import Bigrams, kneser_ney_bits, repair_bits
from bpe_core.analysis.measures import Cuts, Measures, Tally
from bpe_core.base.layout import GAP, lay_out
from bpe_core.base.run import Run
from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.bpe.trainer import BPERun
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import Corpus


@dataclass(frozen=True)
class Point:
    size: int
    train: Measures
    held_out: Measures | None
    bits_per_byte: float | None


def log_sizes(sizes: range, count: int = 32) -> list[int]:
    return sorted({round(size) for size in np.geomspace(sizes[0], sizes[-1], count)})


@singledispatch
def cutter(run: Run, tallies: Sequence[Tally]) -> Callable[[int], list[Cuts]]:
    """A function from a vocabulary size to the cuts of each tally's words."""

    def cut(size: int) -> list[Cuts]:
        tokenizer = run.sized(size)
        cuts = {word: tokenizer.cut(word) for word in set(chain(*(t.words for t in tallies)))}
        return [Cuts.of([cuts[word] for word in tally.words]) for tally in tallies]

    return cut


@cutter.register
def _(run: BPERun, tallies: Sequence[Tally]) -> Callable[[int], list[Cuts]]:
    """BPE cuts each word once: a smaller vocabulary only undoes the later merges."""
    tokenizer = run.sized(run.sizes[-1])
    assert isinstance(tokenizer, BPETokenizer)
    layouts = []
    for tally in tallies:
        is_trained_on = list(tally.words) == list(run.words)
        layouts.append(run.layout if is_trained_on else lay_out(tally.words, tokenizer.alphabet))
        if not is_trained_on and (joins := tokenizer.join_all(layouts[-1].symbols.tolist())):
            places, ids = zip(*joins, strict=True)
            layouts[-1].joined_by[list(places)] = ids

    def cut(size: int) -> list[Cuts]:
        states = (layout.at(size - len(run.pipeline.specials))[1] for layout in layouts)
        return [Cuts(ids[ids != GAP], np.diff(np.flatnonzero(ids == GAP)) - 1) for ids in states]

    return cut


def sweep(
    run: Run, train: Corpus, test: Corpus | None, sizes: Sequence[int], progress: Progress = silent
) -> list[Point]:
    """Measure at each size, or at the nearest that the run holds."""
    tallies = [Tally(corpus, run.pipeline) for corpus in (train, test) if corpus]
    tallies = [tally for tally in tallies if tally.words]
    sizes = sorted(set(map(run.nearest, sizes)))
    smallest = run.sized(sizes[0])
    cut = cutter(run, tallies)
    bigrams, repairs = [], 0
    if test and len(tallies) == 2 and train.text and test.text:
        bigrams = [Bigrams(tally, run.pipeline) for tally in tallies]
        repairs = repair_bits(smallest, tallies[1])  # the smallest vocabulary loses the most
    points = []
    for size in sizes:
        cuts = cut(size)
        measures = [
            t.measure(c, size, smallest.alphabet.unknown)
            for t, c in zip(tallies, cuts, strict=True)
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
    attention: float  # floating-point operations per byte of text
    output: float


def cost(
    size: int, bytes_per_token: float, *, width: int, layers: int, context: int, tied: bool
) -> Cost:
    parameters = size * width * (1 if tied else 2)
    return Cost(
        parameters,
        2 * parameters,
        context * bytes_per_token,
        4 * layers * context * width / bytes_per_token,
        2 * size * width / bytes_per_token,
    )
