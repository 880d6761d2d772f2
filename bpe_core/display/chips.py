"""Tokens as chips and as labels."""

import unicodedata
import zlib
from collections.abc import Callable, Sequence
from importlib.resources import files
from itertools import groupby
from typing import Protocol

from markupsafe import Markup, escape

from bpe_core.display.labels import LONGEST, Labels, Part, glyph_groups, readable, text_parts
from bpe_core.display.markup import h, joined
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair, Token

HUES = 9  # chips.css has a class for each


class Vocabulary(Protocol):
    """What is drawn of a tokenizer. Its own class imports this module, so cannot be named here."""

    algorithm: str
    tokens: Sequence[Token]

    def spell(self, id: int) -> str: ...


def chips_css() -> str:
    return files("bpe_core.display").joinpath("chips.css").read_text(encoding="utf-8")


def direction_of(content: bytes) -> str | None:
    if content.isascii():
        return "ltr" if content.lower() != content.upper() else None
    kinds = (unicodedata.bidirectional(c) for c in content[:200].decode(errors="ignore"))
    return next(
        ("ltr" if kind == "L" else "rtl" for kind in kinds if kind in ("L", "R", "AL")), None
    )


def isolated(text: str) -> str:
    """For plain text. Right-to-left words would take in their neighbours: `a + b` reads `b + a`."""
    is_rtl = any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)
    return f"\u2068{text}\u2069" if is_rtl else text


def _parts(parts: Sequence[Part]) -> str:
    return "".join(escape(text) if literal else f"<i>{escape(text)}</i>" for text, literal in parts)


def visible(text: str) -> Markup:
    """Any text, with its invisible characters shown."""
    return h("bdi.raw", Markup(_parts(text_parts(text))))


def visible_bytes(content: bytes) -> Markup:
    return visible(content.decode(errors="surrogateescape"))


class Chips:
    """Draws the tokens of one vocabulary."""

    def __init__(self, tokens: Sequence[Token], pipeline: Pipeline | None = None) -> None:
        self.tokens = tokens
        self.space = "▁" if pipeline and pipeline.boundary == "metaspace" else "␣"
        self.end = pipeline.end_marker if pipeline else "</w>"
        specials = pipeline.specials if pipeline else ()
        self.distinct = Labels(tokens, space=self.space, end=self.end, specials=specials)
        self.labels: dict[int | Token, str] = {}
        self._chips: dict[tuple[int | Token, str], Markup] = {}
        self._pairs: dict[Pair | tuple[Token, Token], Markup] = {}
        self._pair_labels: dict[Pair, str] = {}
        self.spell: Callable[[int], str] | None = None  # set to show the spelling used in files

    @staticmethod
    def of(tokenizer: Vocabulary, *, spelled: bool = False) -> "Chips":
        chips = Chips(tokenizer.tokens, getattr(tokenizer, "pipeline", None))  # only ours have one
        chips.spell = tokenizer.spell if spelled else None
        return chips

    def parts(self, token: int | Token) -> list[Part]:
        if isinstance(token, int):
            token = Token(self.spell(token).encode()) if self.spell else self.tokens[token]
        return readable(token, space=self.space, end=self.end)

    def label(self, token: int | Token) -> str:
        """Plain text for a table, a chart or a download. Different tokens never share one."""
        if token not in self.labels:
            self.labels[token] = self._label(token)
        return self.labels[token]

    def _label(self, token: int | Token) -> str:
        if not isinstance(token, int):
            return self.distinct.of(token)
        label = self.distinct.of(self.tokens[token])
        if not self.spell:
            return label
        # A file's spelling is shown as it is, so only an id can tell two such tokens apart.
        spelling = "".join(part.text for part in self.parts(token))
        unspelled = "".join(part.text for part in self.parts(self.tokens[token]))
        is_clear = label == unspelled and len(self.spell(token)) <= LONGEST
        return spelling if is_clear else f"{spelling} (id {token})"

    def pair_label(self, pair: Pair) -> str:
        if pair not in self._pair_labels:
            self._pair_labels[pair] = " + ".join(isolated(self.label(id)) for id in pair)
        return self._pair_labels[pair]

    def chip(self, token: int | Token, state: str = "", **attributes: object) -> Markup:
        """A token's colour comes from its content, so it is the same on every page."""
        if attributes:
            return self._chip(token, state, attributes)
        if (token, state) not in self._chips:
            self._chips[token, state] = self._chip(token, state, {})
        return self._chips[token, state]

    def _chip(self, token: int | Token, state: str, attributes: dict[str, object]) -> Markup:
        parts = self.parts(token)
        token = self.tokens[token] if isinstance(token, int) else token
        if token.kind not in ("text", "fallback"):
            kind: str = token.kind
        elif len(token.content.decode(errors="surrogateescape")) + token.ends <= 1:
            kind = "symbol"
        else:
            kind = f"hue{zlib.crc32(token.content + b'.' * token.ends) % HUES}"
        is_rtl = not token.content.isascii() and direction_of(token.content) == "rtl"
        inside = _parts(parts)
        if len(token.content) > LONGEST and (difference := self.distinct.told_apart(token)):
            inside += str(h("small", difference))
        if attributes or is_rtl:
            selector = f"span.chip.{kind}.{state}" if state else f"span.chip.{kind}"
            return h(selector, Markup(inside), dir="rtl" if is_rtl else None, **attributes)
        return Markup(f'<span class="chip {kind} {state}">{inside}</span>')  # the hot path

    def with_id(self, id: int, drawn: Markup | None = None) -> Markup:
        return h("span.with-id", drawn or self.chip(id), h("small", str(id)))

    def pair(self, pair: Pair | tuple[Token, Token]) -> Markup:
        if pair not in self._pairs:
            left, right = map(self.chip, pair)
            self._pairs[pair] = h("span.sum", left, " + ", right, dir="ltr")
        return self._pairs[pair]

    def row(self, ids: Sequence[int], drawn: Sequence[Markup] | None = None) -> Markup:
        """Running text: a split character is drawn over its bytes, and lines and direction kept."""
        drawn = drawn or [self.chip(id) for id in ids]
        tokens = [self.tokens[id] for id in ids]
        whole = b"".join([token.content for token in tokens])
        if whole and whole.isascii() and b"\n" not in whole:  # most rows: one line, left to right
            return h("span.run", Markup("".join(drawn)), dir="ltr")
        directions: list[str | None] = []
        groups: list[str] = []
        end = 0
        for count, glyph in glyph_groups(tokens):
            start, end = end, end + count
            html = "".join(drawn[start:end])
            if glyph:
                html = str(h("span.glyph", h("b", visible(glyph)), h("span", Markup(html))))
            content = b"".join(t.content for t in tokens[start:end] if t.kind != "unknown")
            is_break = b"\n" in content
            directions.append("ltr" if is_break else direction_of(content))
            groups.append(f"{html}<br>" if is_break else html)
        runs = groupby(zip(_resolved(directions), groups, strict=True), key=lambda item: item[0])
        return joined(
            h("span.run", Markup("".join(html for _, html in run)), dir=d) for d, run in runs
        )

    def text(self, ids: Sequence[int]) -> Markup:
        return h("div.chips", self.row(ids))

    def tree(
        self, id: int, parts: Callable[[int], tuple[Pair, int] | None], depth: int = 0
    ) -> Markup:
        """`parts` gives the pair that made a token and that merge's rank, counted from 1."""
        made = parts(id)
        if made is None:
            return h("div.tree", self.chip(id))
        label = h("span.rank", f"merge {made[1]:,}")
        if depth == 9:
            return h("div.tree", self.chip(id), label, "…")
        branches = (self.tree(part, parts, depth + 1) for part in made[0])
        return h("div.tree", self.chip(id), label, h("div.branches", branches))


def _resolved(directions: list[str | None]) -> list[str]:
    """A neutral group runs right to left only between two that do, or at such a text's edge."""
    strong = [(index, direction) for index, direction in enumerate(directions) if direction]
    outer = strong[0][1] if strong and len({d for _, d in strong}) == 1 else "ltr"
    resolved: list[str] = []
    previous = outer
    for index, direction in [*strong, (len(directions), outer)]:
        resolved += [direction if direction == previous else "ltr"] * (index - len(resolved))
        resolved.append(previous := direction)
    return resolved[:-1]
