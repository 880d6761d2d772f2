"""The part of a large counts file that this host can train on."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from bpe_core.algorithms.run import Ints
from bpe_core.algorithms.seeds import MAX_PIECE
from bpe_core.corpus_files import arrow_rows
from bpe_core.corpus_files.arrow_rows import saved_record
from bpe_core.corpus_files.sources import Source
from bpe_core.errors import InputError
from bpe_core.limits import MAX_COUNT, Limits
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import PARTIAL, WordCounts
from bpe_core.text.counts_record import damaged, from_batches


def commonest(
    data: bytes, name: str, fit: Limits, read: Limits, progress: Progress = silent
) -> WordCounts:
    """The commonest words that BPE can train on within `fit`, in first-seen order.

    The file itself must be within `read`. Only the words that are kept become Python objects.
    """
    import pyarrow

    record = saved_record(Source(name, data)) or b""
    # One made-up row has the record checked before the long work starts.
    about_it = from_batches(record, [pyarrow.record_batch({"word": ["a"], "count": [1]})], name)
    # A batch that is left packed has a dictionary of its whole group, which is slow to filter.
    plain = pyarrow.schema({"word": pyarrow.string(), "count": pyarrow.int64()})
    packed = arrow_rows.batches(Source(name, data), read)
    try:
        batches = [batch.select(plain.names).cast(plain) for batch in packed]
    except (KeyError, pyarrow.ArrowException):
        raise damaged(name) from None
    progress(0.5)
    counts, sizes, lengths = _measured(batches, name)
    in_bytes = about_it.convention.pipeline.alphabet == "bytes"
    is_kept = _that_fit(counts, sizes if in_bytes else lengths, fit, ["symbols"])
    masks = np.split(is_kept, np.cumsum([len(batch) for batch in batches])[:-1])
    chosen = (batch.filter(mask) for batch, mask in zip(batches, masks, strict=True))
    kept = from_batches(record, chosen, name)
    return kept if is_kept.all() else _noted(kept, is_kept, sizes, counts)


def fitting(counts: WordCounts, limits: Limits, bounds: Sequence[str]) -> WordCounts | None:
    """The commonest words that keep within the limits of those names. None if all of them do."""
    sizes = np.fromiter(map(len, map(str.encode, counts)), int)
    lengths = np.fromiter(map(len, counts), int)
    times = np.fromiter(counts.parts.values(), np.int64)
    in_bytes = counts.convention.pipeline.alphabet == "bytes"
    is_kept = _that_fit(times, sizes if in_bytes else lengths, limits, bounds)
    if is_kept.all():
        return None
    kept = replace(counts, counts=dict(compress(counts.parts.items(), is_kept)))
    return _noted(kept, is_kept, sizes, times)


def _noted(kept: WordCounts, is_kept: Any, sizes: Ints, counts: Ints) -> WordCounts:
    covered = sizes * counts.astype(float)  # the bytes of text that each word stands for
    share = float(covered[is_kept].sum() / covered.sum())
    percent = min(int(share * 1_000), 999) / 10  # rounded down, since a part is never 100%
    note = (
        f"{PARTIAL} {len(kept):,} of its {len(counts):,} different words. They cover {percent:g}%"
        " of the text, so every figure here may differ from the whole text's."
    )
    return replace(kept.scaled(share), notes=(*kept.notes, note))


def _measured(batches: list[Any], name: str) -> tuple[Ints, Ints, Ints]:
    """Each word's count, its length in bytes, and its length in characters."""
    import pyarrow
    from pyarrow import compute

    parts = []
    try:
        for batch in batches:
            words = batch["word"]
            columns = batch["count"], compute.binary_length(words), compute.utf8_length(words)
            parts.append([each.cast(pyarrow.int64()).to_numpy() for each in columns])
        counts, sizes, lengths = map(np.concatenate, zip(*parts, strict=True))
        if min(counts.min(), sizes.min()) < 1 or counts.sum(dtype=float) > 1000 * MAX_COUNT:
            raise ValueError("a word is empty, or a count is out of range")
    except ValueError:  # which is also what a missing value or an empty file raises
        raise damaged(name) from None
    return counts, sizes, lengths


def _that_fit(counts: Ints, lengths: Ints, limits: Limits, bounds: Sequence[str]) -> Any:
    """Which words are kept. Of equally common words, the first seen go in first."""
    order = np.argsort(-counts, kind="stable")
    lengths = lengths[order]
    symbols = np.cumsum(lengths + 1)  # a gap follows each word
    # At most, Unigram's lattice has an edge for every substring that is short enough for a piece.
    longest = np.minimum(lengths, MAX_PIECE)
    edges = np.cumsum(longest * lengths - longest * (longest - 1) // 2)
    needed = {"symbols": symbols, "costly_symbols": symbols, "edges": edges}
    fits = np.all([needed[name] <= getattr(limits, name) for name in bounds], axis=0)
    if not fits.any():
        raise InputError(
            "Even the commonest of these words is too long to train on here."
            " Count the text again, with a split that makes shorter words."
        )
    is_kept = np.zeros(len(counts), bool)
    is_kept[order[fits]] = True
    return is_kept
