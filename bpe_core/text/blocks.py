"""Cutting a long text into blocks, which give the same words one by one as the text does whole."""

from collections.abc import Iterable, Iterator
from itertools import islice

import regex

from bpe_core.errors import InputError
from bpe_core.text.pipeline import Pipeline, Segment

BLOCK = 8_000_000  # characters
MAX_UNCUT = 64_000_000  # characters with no safe place to cut, which must be held whole
AROUND = 16  # characters on each side of a cut, which decide if a built-in split cuts there too
TRIES = 200
# From the end backwards: where whitespace starts, or a line. A normaliser may delete a mark.
_CANDIDATES = regex.compile(r"(?r)(?<=[^\s\pM])(?=\s)|(?<=\n)(?=[^\s\pM])")


def blocks(
    pieces: Iterable[str], pipeline: Pipeline, size: int = BLOCK, most: int | None = MAX_UNCUT
) -> Iterator[Segment]:
    """The text that `pieces` make together, in blocks of about `size` characters."""
    held: list[str] = []
    length, due, is_first = 0, size, True
    for piece in (whole[at : at + size] for whole in pieces for at in range(0, len(whole), size)):
        held.append(piece)
        length += len(piece)
        if length < due:
            continue
        text = "".join(held)
        if cut := _last_safe_cut(text, pipeline):
            yield _block(text[:cut], is_first)
            is_first = False
        elif most and length > most:
            raise InputError(
                f"This split has no safe place to cut {most:,} characters of the text, so they"
                " cannot be counted in blocks. Choose a built-in split into words, or less text."
            )
        held = [text[cut:]]
        length = len(held[0])
        due = length + size
    if length:
        yield _block("".join(held), is_first)


def _block(text: str, is_first: bool) -> Segment:
    block = Segment(text)
    block.is_first, block.is_last = is_first, True
    return block


def _last_safe_cut(text: str, pipeline: Pipeline) -> int:
    """Or 0. A user's regex may look any distance ahead or behind, so no cut is safe for it."""
    if pipeline.has_unknown_regex:
        return 0
    longest = max(map(len, pipeline.cut_out), default=0)
    around = AROUND + longest

    def words(part: str, is_first: bool) -> list[str]:
        segments = pipeline.segments(_block(part, is_first))
        return [w for s, is_special in segments for w in ([s] if is_special else pipeline.words(s))]

    for found in islice(_CANDIDATES.finditer(text, 0, max(len(text) - around, 0)), TRIES):
        cut = found.start()
        near = text[max(cut - longest, 0) : cut + longest]
        if any(special in near for special in pipeline.cut_out):
            continue
        left, right = text[max(cut - around, 0) : cut], text[cut : cut + around]
        if words(left, True) + words(right, False) == words(left + right, True):
            return cut
    return 0
