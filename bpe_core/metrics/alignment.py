"""Several tokenizers side by side: where their tokens differ on one text."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

from bpe_core.display.labels import is_inside_character
from bpe_core.text.token import Token


class Column(NamedTuple):
    """The tokens between two boundaries that every row shares."""

    spans: list[range]  # for each row, which of its tokens
    agreed: bool


def comparable(content: bytes) -> bytes:
    """Tokenizers differ in what they do with spaces and case, so neither is used to align."""
    return b"".join(content.split()).lower()


def starts(tokens: Sequence[Token], text: str) -> list[int]:
    """Where each token starts, counted in the text's bytes other than spaces."""
    contents = [b"" if token.kind == "unknown" else comparable(token.content) for token in tokens]
    offsets = list(accumulate(map(len, contents), initial=0))[:-1]
    ours, original = b"".join(contents), comparable(text.encode())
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
    inside = {at for at, byte in enumerate(comparable(text.encode())) if is_inside_character(byte)}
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
