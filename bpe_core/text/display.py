"""The one place where a token becomes something that a person can read."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from bpe_core.text.token import Token

LONGEST = 40  # characters; a longer token is shown by its two ends
_STAND_INS = {
    " ": "␣",
    "\n": "↵",
    "\t": "⇥",
    "\u200d": "‹ZWJ›",
    "\u200c": "‹ZWNJ›",
    "\xa0": "‹NBSP›",
}
_STAND_INS |= {"\r": "‹CR›", "\0": "‹NUL›", "\ufe0f": "‹VS16›"}


class Part(NamedTuple):
    text: str
    literal: bool  # the user's own characters, as against a marker or a stand-in


def _character(character: str, space: str) -> Part:
    if character == " ":
        return Part(space, False)
    if character in _STAND_INS:
        return Part(_STAND_INS[character], False)
    if "\udc80" <= character <= "\udcff":  # a byte that is not a whole character
        return Part(f"‹{ord(character) - 0xDC00:02X}›", False)
    if unicodedata.category(character) in ("Cc", "Cf", "Co", "Zs", "Zl", "Zp"):
        return Part(f"‹U+{ord(character):04X}›", False)
    return Part(character, True)


@lru_cache(maxsize=4096)
def _parts(content: bytes, space: str) -> tuple[Part, ...]:
    text = content.decode(errors="surrogateescape")
    if (word := text.removeprefix(" ")).isalnum():  # as most tokens are
        return (Part(word, True),) if word == text else (Part(space, False), Part(word, True))
    parts: list[Part] = []
    for literal, group in groupby((_character(c, space) for c in text), lambda part: part.literal):
        run = "".join(part.text for part in group)
        if literal and unicodedata.category(run[0]).startswith("M"):
            run = "◌" + run  # a combining mark needs something to sit on
        parts.append(Part(run if literal else run.replace("›‹", " "), literal))
    return tuple(parts)


def readable(token: Token, *, space: str = "␣", end: str = "</w>") -> list[Part]:
    """`b" caf\\xc3"` reads `␣caf‹C3›`: nothing is invisible, and nothing is mojibake."""
    if token.kind == "fallback":
        return [Part(f"‹{token.content[0]:02X}›", False)]
    if token.kind != "text":
        return [Part(token.content.decode(), False)]
    text = token.content.decode(errors="surrogateescape")
    if len(text) > LONGEST:
        head, tail = (t.encode(errors="surrogateescape") for t in (text[:20], text[-12:]))
        parts = [*_parts(head, space), Part("…", False), *_parts(tail, space)]
    else:
        parts = list(_parts(token.content, space))
    return [Part("##", False)] * token.continues + parts + [Part(end, False)] * token.ends


def glyph_groups(tokens: Iterable[Token]) -> Iterator[tuple[int, str]]:
    """Runs of tokens that share a character: how many, and the characters that they split."""
    run: list[bytes] = []
    for token in tokens:
        if run and not (token.content and 0x80 <= token.content[0] < 0xC0):
            yield len(run), _split_characters(run)
            run = []
        run.append(token.content)
    if run:
        yield len(run), _split_characters(run)


def _split_characters(run: list[bytes]) -> str:
    if len(run) == 1:
        return ""
    whole, cuts, offset = b"".join(run), set(), 0
    for content in run[:-1]:
        cuts.add(offset := offset + len(content))
    split, offset = [], 0
    for character in whole.decode(errors="surrogateescape"):
        size = len(character.encode(errors="surrogateescape"))
        if not cuts.isdisjoint(range(offset + 1, offset + size)):
            split.append(character)
        offset += size
    return "".join(split)
