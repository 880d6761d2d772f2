"""The one place where a token becomes something that a person can read."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, groupby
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
    "\r": "‹CR›",
    "\0": "‹NUL›",
    "\ufe0f": "‹VS16›",
}
_INVISIBLE = ("Cc", "Cf", "Co", "Zs", "Zl", "Zp")  # control, format, private use and separators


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
    if unicodedata.category(character) in _INVISIBLE:
        return Part(f"‹U+{ord(character):04X}›", False)
    return Part(character, True)


@lru_cache(maxsize=4096)
def _parts(content: bytes, space: str) -> tuple[Part, ...]:
    text = content.decode(errors="surrogateescape")

    # Most tokens are letters and digits, perhaps after a space.
    if text.isalnum():
        return (Part(text, True),)
    if text.startswith(" ") and text[1:].isalnum():
        return Part(space, False), Part(text[1:], True)

    # Otherwise read each character, and join the neighbours that are of one kind.
    characters = [_character(character, space) for character in text]
    parts: list[Part] = []
    for literal, group in groupby(characters, lambda part: part.literal):
        run = "".join(part.text for part in group)
        if not literal:
            run = run.replace("›‹", " ")  # ‹E2›‹82› reads ‹E2 82›
        elif unicodedata.category(run[0]).startswith("M"):
            run = "◌" + run  # a combining mark needs something to sit on
        parts.append(Part(run, literal))
    return tuple(parts)


def readable(token: Token, *, space: str = "␣", end: str = "</w>") -> list[Part]:
    """`b" caf\\xc3"` reads `␣caf‹C3›`: nothing is invisible, and nothing is mojibake."""
    if token.kind == "fallback":
        return [Part(f"‹{token.content[0]:02X}›", False)]
    if token.kind != "text":
        return [Part(token.content.decode(), False)]
    text = token.content.decode(errors="surrogateescape")
    if len(text) > LONGEST:
        head = text[:20].encode(errors="surrogateescape")
        tail = text[-12:].encode(errors="surrogateescape")
        parts = [*_parts(head, space), Part("…", False), *_parts(tail, space)]
    else:
        parts = list(_parts(token.content, space))
    if token.continues:
        parts.insert(0, Part("##", False))
    if token.ends:
        parts.append(Part(end, False))
    return parts


def is_inside_character(byte: int) -> bool:
    """In UTF-8, every byte of a character but its first has the form 10xxxxxx."""
    return 0x80 <= byte < 0xC0


def glyph_groups(tokens: Iterable[Token]) -> Iterator[tuple[int, str]]:
    """Runs of tokens that share a character: how many, and the characters that they split."""
    run: list[bytes] = []
    for token in tokens:
        shares_a_character = token.content and is_inside_character(token.content[0])
        if run and not shares_a_character:
            yield len(run), _split_characters(run)
            run = []
        run.append(token.content)
    if run:
        yield len(run), _split_characters(run)


def _split_characters(run: list[bytes]) -> str:
    """The characters that have a boundary between two tokens inside them."""
    if len(run) == 1:
        return ""
    cuts = set(accumulate(len(content) for content in run[:-1]))  # counted in bytes
    split, start = [], 0
    for character in b"".join(run).decode(errors="surrogateescape"):
        end = start + len(character.encode(errors="surrogateescape"))
        if not cuts.isdisjoint(range(start + 1, end)):
            split.append(character)
        start = end
    return "".join(split)
