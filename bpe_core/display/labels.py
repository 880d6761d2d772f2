"""The one place where a token becomes something that a person can read."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

import regex

from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import UNKNOWN, Token

LONGEST = 40  # characters; a longer token is shown by its two ends
HEAD, TAIL = 20, 12
STAND_INS = {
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
INVISIBLE = ("Cc", "Cf", "Co", "Zs", "Zl", "Zp")  # control, format, private use and separators
_LIKE_A_STAND_IN = r"[␣▁↵⇥]+|‹(?:[0-9A-F]{2}|U\+[0-9A-F]+|ZWN?J|NBSP|CR|NUL|VS16)›|◌\p{M}"

Outline = tuple[str, bool, bool]  # what is shown of a token: its text, ## and end marker


class Part(NamedTuple):
    text: str
    literal: bool  # the user's own characters, as against a marker or a stand-in


def _character(character: str, space: str) -> Part:
    if character == " ":
        return Part(space, False)
    if character in STAND_INS:
        return Part(STAND_INS[character], False)
    if "\udc80" <= character <= "\udcff":  # a byte that is not a whole character
        return Part(f"‹{ord(character) - 0xDC00:02X}›", False)
    if unicodedata.category(character) in INVISIBLE:
        return Part(f"‹U+{ord(character):04X}›", False)
    return Part(character, True)


@lru_cache(maxsize=4096)
def _parts(content: bytes, space: str) -> tuple[Part, ...]:
    return text_parts(content.decode(errors="surrogateescape"), space)


def text_parts(text: str, space: str = "␣") -> tuple[Part, ...]:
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
        head = text[:HEAD].encode(errors="surrogateescape")
        tail = text[-TAIL:].encode(errors="surrogateescape")
        parts = [*_parts(head, space), Part("…", False), *_parts(tail, space)]
    else:
        parts = list(_parts(token.content, space))
    if token.continues:
        parts.insert(0, Part("##", False))
    if token.ends:
        parts.append(Part(end, False))
    return parts


class Labels:
    """Plain text for each token of a vocabulary, and never the same for two different tokens.

    Plain text has no italics to set a mark apart, so text that looks like one says so.

    >>> labels = Labels([])
    >>> labels.of(Token(b" a")), labels.of(Token("␣a".encode()))
    ('␣a', '‹typed ␣›a')

    A token's own space is never shown as a space, so no token can pass for what is added.
    """

    def __init__(
        self,
        tokens: Sequence[Token],
        *,
        space: str = "␣",
        end: str = "</w>",
        specials: Collection[str] = (),
    ) -> None:
        self.tokens, self.space, self.end, self.specials = tokens, space, end, specials
        self._alike: dict[Outline, dict[int, dict[Token, int]]] = {}  # by length, and numbered

    @cached_property
    def _named(self) -> set[bytes]:
        """What the unknown and special tokens are called."""
        names = {token.content for token in self.tokens if token.kind in ("unknown", "special")}
        return names | {UNKNOWN.content} | {name.encode() for name in self.specials}

    @cached_property
    def _mimic(self) -> regex.Pattern[str]:
        """Finds text that looks like a mark. In a vocabulary with no ## pieces, ## is just text."""
        marks = [_LIKE_A_STAND_IN]
        if not self.tokens or any(token.continues for token in self.tokens):
            marks.append(r"\A##")
        if not self.tokens or any(token.ends for token in self.tokens):
            marks.append(rf"{regex.escape(self.end)}\Z")
        return regex.compile(f"({'|'.join(marks)})")

    @cached_property
    def _lone_bytes(self) -> set[Token]:
        return {t for t in self.tokens if len(t.content) == 1 and not t.content.isascii()}

    @cached_property
    def _by_ends(self) -> dict[tuple[bytes, bytes], list[Token]]:
        groups: dict[tuple[bytes, bytes], list[Token]] = {}
        for token in self.tokens:
            if len(token.content) > HEAD + TAIL:
                groups.setdefault((token.content[:HEAD], token.content[-TAIL:]), []).append(token)
        return groups

    def _shown(self, token: Token) -> str:
        return "".join([part.text for part in readable(token, space=self.space, end=self.end)])

    def of(self, token: Token) -> str:
        shown = self._shown(token)
        if token.kind == "fallback":
            return f"{shown} (fallback)" if Token(token.content) in self._lone_bytes else shown
        if token.kind == "special":
            is_unknown = token.content == UNKNOWN.content and UNKNOWN in self.tokens
            return f"{shown} (special)" if is_unknown or self._mimic.search(shown) else shown
        if token.kind == "unknown":
            return shown
        if token == Token(token.content) and token.content in self._named:
            return f"‹typed {shown}›"
        return self._with_typed_marks(token, shown) + self.told_apart(token)

    def _with_typed_marks(self, token: Token, shown: str) -> str:
        text = _shortened(token.content.decode(errors="surrogateescape"))
        stretches = self._mimic.split(text)  # ordinary text and typed marks take turns
        if len(stretches) == 1:
            return shown
        body = "".join(
            f"‹typed {stretch}›"
            if place % 2
            else self._shown(Token(stretch.encode(errors="surrogateescape")))
            for place, stretch in enumerate(stretches)
        )
        return ("##" if token.continues else "") + body + (self.end if token.ends else "")

    def told_apart(self, token: Token) -> str:
        """What to add to a long token whose two ends are another's too: ` (64 characters)`."""
        if len(token.content) <= HEAD + TAIL or token.kind != "text":
            return ""
        # Tokens that share their outer bytes are sorted once, when the first is asked about.
        for each in *self._by_ends.pop((token.content[:HEAD], token.content[-TAIL:]), ()), token:
            outline, length = _outline(each)
            as_long = self._alike.setdefault(outline, {}).setdefault(length, {})
            as_long.setdefault(each, len(as_long) + 1)
        if len(as_long) > 1:
            return f" ({length:,} characters, no. {as_long[token]})"
        return f" ({length:,} characters)" if len(self._alike[outline]) > 1 else ""


def labels_under(pipeline: Pipeline) -> Labels:
    """For tokens that belong to no vocabulary."""
    return Labels(
        [], space="▁" if pipeline.boundary == "metaspace" else "␣", end=pipeline.end_marker
    )


def text_table(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """Rows as lines, with their columns lined up: on the left, but for those in `right`."""
    from tqdm.utils import disp_len  # a Han character is two columns wide

    widths = [max(map(disp_len, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - disp_len(cell))
        return gap + cell if column in right else cell + gap

    return ["  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in rows]


def indented_table(rows: Sequence[Sequence[str]]) -> list[str]:
    return [f"  {line}" for line in text_table(rows)]


def _outline(token: Token) -> tuple[Outline, int]:
    """All that is shown of a token, and its length in characters."""
    text = token.content.decode(errors="surrogateescape")
    return (_shortened(text), token.continues, token.ends), len(text)


def _shortened(text: str) -> str:
    return f"{text[:HEAD]}…{text[-TAIL:]}" if len(text) > LONGEST else text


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
