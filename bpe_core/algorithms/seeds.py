"""The pieces that Unigram starts from: the alphabet, and the substrings that repeat."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from bpe_core.algorithms.run import GAP, NEVER, Floats, Ints, WordArrays, totals
from bpe_core.text.token import Token

MAX_PIECE = 16  # symbols
MAX_SEEDS = 200_000


class Pieces(NamedTuple):
    """Substrings of the corpus, numbered from 0. The alphabet comes first."""

    example: Ints  # for each piece beyond the alphabet, a place in the layout where it stands
    length: Ints  # in symbols
    counts: Floats
    piece_at: Ints  # [n - 1, place] is the piece of n symbols that starts there, or -1


def find_seeds(
    layout: WordArrays, alphabet: Sequence[Token], only: Collection[str] | None = None
) -> tuple[list[Token], Pieces]:
    """Every seed's token, and where the seeds stand. `only` names the substrings to allow."""
    base = len(alphabet)
    example, length, counts, piece_at = _repeats(layout, base)

    # The best substrings are those that cover the most text.
    coverage = counts[base:] * length[base:]
    best = base + np.argsort(-coverage, kind="stable")[:MAX_SEEDS]

    # Read each one's content from its example.
    units = [alphabet[id].content for id in layout.symbols.tolist()]
    starts, stops = example[best], example[best] + length[best]
    spans = zip(best.tolist(), starts.tolist(), stops.tolist(), strict=True)
    contents = {id: b"".join(units[start:stop]) for id, start, stop in spans}
    if only is not None:
        allowed = {piece.encode() for piece in only}
        contents = {id: content for id, content in contents.items() if content in allowed}

    tokens = [*alphabet, *map(Token, contents.values())]
    kept = np.array([*range(base), *contents])
    numbers = numbering(kept, len(counts))
    for row in piece_at:  # in place, since this is the largest array of the training
        row[:] = numbers[row]
    return tokens, Pieces(example[kept], length[kept], counts[kept], piece_at)


def _repeats(layout: WordArrays, alphabet_size: int) -> Pieces:
    """Find the substrings that repeat, by growing those that repeat by one more symbol."""
    symbols = layout.symbols
    weights = layout.weight_at(np.arange(len(symbols)))
    places = np.flatnonzero(symbols != GAP)  # where a piece of the present length starts

    # The pieces of one symbol are the alphabet.
    piece_at = np.full((MAX_PIECE, len(symbols)), -1, np.int32)
    piece_at[0] = symbols
    examples = [np.zeros(alphabet_size, int)]
    lengths = [np.ones(alphabet_size, int)]
    counts = [totals(symbols[places], weights[places], alphabet_size)]

    for length in range(2, MAX_PIECE + 1):
        # Grow each piece by the symbol after it, unless its word ends there.
        can_grow = symbols[places + length - 1] != GAP
        places = places[can_grow]
        shorter = piece_at[length - 2, places].astype(np.int64)
        keys = shorter * NEVER + symbols[places + length - 1]

        # Equal keys are equal substrings. Count each, and note those that repeat.
        _, substring = np.unique(keys, return_inverse=True)
        count = totals(substring, weights[places])
        example = np.empty(len(count), int)
        example[substring] = places
        repeats = count >= 2
        found_before = sum(map(len, counts))
        examples.append(example[repeats])
        lengths.append(np.full(repeats.sum(), length))
        counts.append(count[repeats])

        # Give them the next numbers. Only they can grow into something that repeats.
        ids = found_before + np.cumsum(repeats) - 1
        goes_on = repeats[substring]
        places = places[goes_on]
        piece_at[length - 1, places] = ids[substring[goes_on]]
    return Pieces(
        np.concatenate(examples), np.concatenate(lengths), np.concatenate(counts), piece_at
    )


def numbering(kept: Ints, count: int) -> Ints:
    """Of `count` pieces, number those in `kept` by their place there, and the rest -1."""
    numbers = np.full(count + 1, -1, np.int32)  # the spare entry takes -1 to -1
    numbers[kept] = np.arange(len(kept))
    return numbers
