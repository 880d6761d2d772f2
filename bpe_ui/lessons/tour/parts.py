"""What a chapter is made of. page.py shows it.

In the tour's own sentences, `**term**` is where a term is explained, and backticks make a chip.
The reader's text is never put in one.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex
from markupsafe import Markup

from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined
from bpe_core.text.token import UNKNOWN, Token
from bpe_ui.player.timeline import Timeline

Slide = tuple[Child, Child]  # a caption, which may be a sentence with marks, and its picture


@dataclass(frozen=True)
class Passage:
    heading: str
    text: str  # with a blank line between paragraphs

    @property
    def words(self) -> Markup:
        return joined(h("p", sentence(each)) for each in self.text.split("\n\n"))


@dataclass(frozen=True)
class Explanation(Passage):
    slides: Sequence[Slide]
    lists_captions: bool = True
    below: Child = None  # the text


class Option(NamedTuple):
    label: str  # Markdown, with each token in backticks
    is_right: bool
    reason: str


@dataclass(frozen=True)
class Question(Passage):
    data: Child  # all that is needed to work the answer out
    options: Sequence[Option]  # links store an index into this, so never remove one


@dataclass(frozen=True)
class OwnText(Passage):
    """A box to type in. The picture and the link to the full page are made from its text."""

    default: str
    picture: Callable[[str], Child]
    link: Callable[[str], str]


@dataclass(frozen=True)
class Playing(Passage):
    """The player, with its own text box. The link to the full page has its step and text."""

    timeline: Timeline
    default: str
    link: Callable[[int, str], str]


Parts = Iterator[Passage]


def chip(spelling: str) -> Markup:
    """What the tour spells `ug`, `##g`, `est</w>`, `␣the`, `‹F0›` or `u + g`, in its colour."""
    if " + " in spelling:
        left, right = map(_token, spelling.split(" + "))
        return Chips([]).pair((left, right))
    return Chips([]).chip(_token(spelling))


def _token(spelling: str) -> Token:
    if spelling == "[UNK]":
        return UNKNOWN
    if spelling.startswith("‹"):
        return Token(bytes.fromhex(spelling[1:-1]))
    content = spelling.removeprefix("##").removesuffix("</w>").replace("␣", " ")
    return Token(content.encode(), spelling.startswith("##"), spelling.endswith("</w>"))


def sentence(text: str) -> Markup:
    def drawn(part: str) -> Child:
        if part.startswith("**"):
            return h("dfn", sentence(part[2:-2]))
        return chip(part[1:-1]) if part.startswith("`") else part

    return joined(map(drawn, regex.split(r"(\*\*.+?\*\*|`.+?`)", " ".join(text.split()))))


def label(*tokens: str, between: str = "") -> str:
    return between.join(f"`{token}`" for token in tokens)


def tokens_of(tokenizer: WordTokenizer, text: str) -> str:
    """The text's tokens, to stand in a sentence."""
    return label(*map(Chips.of(tokenizer).label, tokenizer.encode(text)))


def ways_to_cut(reasons: Mapping[str, str], right: list[str]) -> list[Option]:
    """An option for each way, which is written as tokens with spaces between them."""
    return [
        Option(label(*way.split(), between=" "), way.split() == right, reason)
        for way, reason in reasons.items()
    ]
