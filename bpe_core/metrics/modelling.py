"""Does a larger vocabulary make a better model? An n-gram model's bits per byte, at many sizes."""

import os
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex

from bpe_core.algorithms.run import EncodedWords, Ints, Run
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.metrics.ngram import KneserNey
from bpe_core.metrics.round_trip import agreement
from bpe_core.progress import Progress, silent, tracked
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.sampling import even_sample

SHORT, LONG = 2, 5  # the orders of the two usual models
NEAR = 0.01  # a size is as good as the best if it needs at most this share more bits
REPAIR_BITS = 24  # to say where a repair goes and how long it is


class Modelled(NamedTuple):
    sizes: list[int]
    # By order, then by held-out text, then by size. None for a text with no running words.
    bits_per_byte: dict[int, list[list[float] | None]]
    fitted_bytes: int
    is_sampled: bool
    writers: list[KneserNey]  # the short model at each size, if they were asked for

    @property
    def array_bytes(self) -> int:
        return sum(array.nbytes for each in self.writers for grams in each.grams for array in grams)


class BestRange(NamedTuple):
    low: int
    high: int
    best: int
    bits: float


def best_range(sizes: Sequence[int], bits: Sequence[float]) -> BestRange:
    """The best size, and the unbroken range round it that is nearly as good."""
    low = high = best = int(np.argmin(bits))
    limit = bits[best] * (1 + NEAR)
    while low > 0 and bits[low - 1] <= limit:
        low -= 1
    while high + 1 < len(bits) and bits[high + 1] <= limit:
        high += 1
    return BestRange(sizes[low], sizes[high], sizes[best], bits[best])


def _words_in_order(text: str, pipeline: Pipeline) -> list[str]:
    segments = (part for part, is_special in pipeline.segments(text) if not is_special)
    return list(chain.from_iterable(map(pipeline.words, segments)))


def _written_out(numbers: Ints, words: EncodedWords) -> Ints:
    """A text's ids, from the numbers of its words."""
    lengths, ends = words.lengths[numbers], np.cumsum(words.lengths)[numbers]
    return words.ids[np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())]


@shared_regex_budget()
def model_sizes(
    run: Run,
    text: str,
    held_out: Sequence[Corpus],
    sizes: Sequence[int],
    orders: Sequence[int],
    with_writers: bool = False,
    progress: Progress = silent,
) -> Modelled:
    """Fit on `text` at each size, or at the nearest that the run holds."""
    sizes, sample = sorted(set(map(run.nearest, sizes))), even_sample(text, run.limits.model_text)
    if not (sample and any(corpus.text for corpus in held_out)):
        return Modelled(sizes, dict.fromkeys(orders, [None] * len(held_out)), 0, False, [])
    number_of: dict[str, int] = {}  # of each distinct word, in all the texts

    def numbered(text: str) -> tuple[Ints, Counter[str]]:
        words = _words_in_order(text, run.pipeline)
        counts = Counter(words)
        for word in counts:
            number_of.setdefault(word, len(number_of))
        return np.fromiter(map(number_of.__getitem__, words), np.int64, len(words)), counts

    fitted, _ = numbered(sample)
    smallest = run.sized(sizes[0])  # which loses the most
    measured: dict[int, tuple[Ints, int]] = {}  # by place in `held_out`: its words and its repairs
    for n, corpus in enumerate(held_out):
        numbers, counts = numbered(corpus.text)
        if len(numbers) and len(fitted):
            measured[n] = numbers, repair_bits(smallest, corpus.text, counts)
    encode = run.encoder_by_size([dict.fromkeys(number_of, 1)])

    def at(size: int) -> tuple[dict[tuple[int, int], float], KneserNey | None]:
        [words] = encode(size)
        model, bits = KneserNey(_written_out(fitted, words), size, max(orders)), {}
        for n, (numbers, repairs) in measured.items():
            ids = _written_out(numbers, words)
            for order in orders:
                bits[order, n] = (model.up_to(order).bits(ids) + repairs) / held_out[n].size
        return bits, model.up_to(SHORT) if with_writers else None

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 2)) as threads:  # more would cost memory
        jobs = [threads.submit(at, size) for size in sizes] if measured else []
        try:
            found = [job.result() for job in tracked(jobs, progress)]
        finally:
            threads.shutdown(cancel_futures=True)

    def curve(order: int, n: int) -> list[float] | None:
        return [bits[order, n] for bits, _ in found] if n in measured else None

    curves = {order: [curve(order, n) for n in range(len(held_out))] for order in orders}
    writers = [writer for _, writer in found if writer]
    return Modelled(sizes, curves, len(sample.encode()), len(sample) < len(text), writers)


def repair_bits(tokenizer: WordTokenizer, text: str, words: Counter[str]) -> int:
    """The bits needed to put back what the tokenizer loses, so that losing text never pays."""
    # What [UNK] loses.
    bits = sum(count * _unknown_bits(tokenizer, word) for word, count in words.items())

    # What normalising and splitting lose: inside each word, and of each gap between two.
    spaced = regex.findall(r"\S+", text)
    gaps = [f"a{gap}a" for gap in regex.findall(r"\s+", text)]
    pieces = Counter(spaced + gaps)
    return bits + sum(count * _changed_bits(tokenizer, piece) for piece, count in pieces.items())


def _unknown_bits(tokenizer: WordTokenizer, word: str) -> int:
    tokens = [tokenizer.tokens[id] for id in tokenizer.encode_word(word)]
    known = [token.content for token in tokens if token.kind != "unknown"]
    repairs = len(tokens) - len(known)
    lost_bytes = len(word.encode()) - sum(map(len, known))
    return REPAIR_BITS * repairs + 8 * lost_bytes


def _changed_bits(tokenizer: WordTokenizer, original: str) -> int:
    got = tokenizer.rejoin(tokenizer.words_as_tokens(original)).decode()
    if got == original:
        return 0
    # One repair replaces all that lies between the start and the end that still agree.
    same_start = agreement(original, got)
    same_end = agreement(original[::-1], got[::-1])
    changed = original[same_start : len(original) - same_end]
    return REPAIR_BITS + 8 * len(changed.encode())
