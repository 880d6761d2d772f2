"""Lining up the cuts that several tokenizers make in one text."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

from bpe_core.text.token import Token


class Column(NamedTuple):
    """The tokens between two boundaries that every row shares."""

    spans: list[range]  # for each row, which of its tokens
    agreed: bool


def _ink(content: bytes) -> bytes:
    """Tokenizers differ in what they do with spaces and case, so neither is used to align."""
    return b"".join(content.split()).lower()


def starts(tokens: Sequence[Token], text: str) -> list[int]:
    """Where each token starts, counted in the text's bytes other than spaces."""
    inks = [b"" if token.kind == "unknown" else _ink(token.content) for token in tokens]
    offsets = list(accumulate(map(len, inks), initial=0))[:-1]
    ours, original = b"".join(inks), _ink(text.encode())
    if ours == original:
        return offsets
    # A normaliser or an [UNK] changed the text: find each byte's place by what still matches.
    begins, ends = [len(original)] * (len(ours) + 1), [0] * (len(ours) + 1)
    for _, a, a_end, b, b_end in SequenceMatcher(None, ours, original, False).get_opcodes():
        for offset in range(a, a_end):
            begins[offset] = min(b + offset - a, max(b, b_end - 1))
            ends[offset + 1] = min(begins[offset] + 1, b_end)
    return [(begins if ink else ends)[offset] for ink, offset in zip(inks, offsets, strict=True)]


def align(rows: Sequence[Sequence[Token]], text: str) -> list[Column]:
    places = [list(accumulate(starts(row, text), max)) for row in rows]
    inside = {at for at, byte in enumerate(_ink(text.encode())) if 0x80 <= byte < 0xC0}
    shared = sorted(set.intersection(*map(set, places)) - {0} - inside)  # characters stay whole
    bounds = [[0, *map(row.index, shared), len(row)] for row in places]
    columns = []
    for spans in zip(*([range(*ends) for ends in pairwise(row)] for row in bounds), strict=True):
        cuts = {
            frozenset(row[span.start : span.stop]) for row, span in zip(places, spans, strict=True)
        }
        if any(spans):
            columns.append(Column(list(spans), len(cuts) == 1))
    return columns


def inner_cuts(tokens: Sequence[Token], word: str) -> set[int]:
    """`un·help·ful` is cut at {2, 6}."""
    return set(starts(tokens, word)) - {0, len(_ink(word.encode()))}
