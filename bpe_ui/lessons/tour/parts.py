"""What a chapter is made of, and the pictures that chapters share. page.py shows them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import regex
from markupsafe import Markup

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined, plural, table
from bpe_core.text.token import UNKNOWN, Pair, Token
from bpe_ui.drawing.text import segmented
from bpe_ui.player.timeline import Timeline

_MARKED = regex.compile(r"(\*\*.+?\*\*|`.+?`|\{\w+\})")


@dataclass(frozen=True)
class Passage:
    heading: str
    words: Markup


@dataclass(frozen=True)
class Explanation(Passage):
    picture: Child


class Option(NamedTuple):
    label: str  # Markdown, with each token in backticks; never the reader's text
    is_right: bool
    reason: Markup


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


class Lesson(NamedTuple):
    parts: Sequence[Passage]
    remember: str


class Chapter(NamedTuple):
    title: str
    lesson: Callable[[], Lesson]


# The tour's sentences, with tokens drawn as chips.


def chip(spelling: str) -> Markup:
    """The token that the tour spells `ug`, `##g`, `est</w>` or `␣the`, in its usual colour."""
    if spelling == "[UNK]":
        return Chips([]).chip(UNKNOWN)
    content = spelling.removeprefix("##").removesuffix("</w>").replace("␣", " ")
    return Chips([]).chip(
        Token(content.encode(), spelling.startswith("##"), spelling.endswith("</w>"))
    )


def tokens_of(tokenizer: WordTokenizer, text: str) -> Markup:
    """The text's tokens, to stand in a sentence."""
    return joined(map(Chips.of(tokenizer).chip, tokenizer.encode(text)))


def with_commas(values: Iterable[int]) -> str:
    return ", ".join(map(str, values))


def render_sentence(template: str, **values: Child | int) -> Markup:
    """`**term**` is where a term is explained, backticks make a chip, and `{name}` is a value.

    Only the template is read for these marks, so a value may be the reader's own text.
    """

    def drawn(part: str) -> Child:
        if not _MARKED.fullmatch(part):
            return part
        if part.startswith("**"):
            return h("dfn", render_sentence(part[2:-2]))
        if part.startswith("`"):
            return chip(part[1:-1])
        value = values[part[1:-1]]
        return f"{value:,}" if isinstance(value, int) else value

    return joined(map(drawn, _MARKED.split(template)))


def paragraphs(*templates: str, **values: Child | int) -> Markup:
    return joined(h("p", render_sentence(template, **values)) for template in templates)


def label(*tokens: str, between: str = " ") -> str:
    """Tokens as the label of an option."""
    return between.join(f"`{token}`" for token in tokens)


def ways_to_cut(reasons: Mapping[str, str], right: list[str]) -> list[Option]:
    """An option for each way, which is written as tokens with spaces between them."""
    return [
        Option(label(*way.split()), way.split() == right, render_sentence(reason))
        for way, reason in reasons.items()
    ]


# Pictures that several chapters share.


class Slide(NamedTuple):
    caption: Child
    picture: Child


def slides(each: Iterable[Slide], *, listed: bool = True) -> Markup:
    """A picture that changes step by step, by frontend/tour/tour.js.

    All captions are listed, so that they can be read without a click. With `listed=False`, only
    the current one is shown.
    """
    captions, pictures = zip(*each, strict=True)

    def first_shown(tag: str, items: Sequence[Child]) -> Child:
        return (h(tag if at else f"{tag}.shown", item) for at, item in enumerate(items))

    controls = h(
        "div.turn",
        h("button", "Step back", type="button", data_slide=-1),
        h("button.onward", "Next step", type="button", data_slide=1),
        h("span.place", f"1 of {len(captions)}", role="status"),
    )
    return h(
        "div.slides",
        h("div.stack", first_shown("div", pictures)),
        controls if captions[1:] else None,
        h(
            "ol.captions" if listed else "div.captions.stack",
            first_shown("li" if listed else "p", captions),
        ),
    )


def titled(title: Child, *picture: Child) -> Markup:
    return h("div.titled", h("p.aside", title), picture)


def pieces(texts: Iterable[str], state: str = "") -> Markup:
    """Any strings, as if each were a token."""
    chips = Chips([Token(text.encode()) for text in texts])
    ids = range(len(chips.tokens))
    return h("div.chips", chips.row(ids, [chips.chip(id, state) for id in ids]))


def encoded(title: str, tokenizer: WordTokenizer, text: str) -> Markup:
    count = plural(len(tokenizer.encode(text)), "token")
    return titled(f"{title}: {count}", h("div.result", segmented(tokenizer, text)))


def numbered(chips: Chips, ids: Iterable[int], marked: Collection[int] = ()) -> Markup:
    """Tokens, each above its id."""
    drawn = (chips.with_id(id, chips.chip(id, "linked" if id in marked else "")) for id in ids)
    return h("div.chips", drawn)


def numbers(values: Iterable[int]) -> Markup:
    return h("p.raw", with_commas(values))


def marked(chips: Chips, ids: Sequence[int], pair: Pair | None = None, new: int = -1) -> Markup:
    """A row of tokens, with one pair underlined and one token outlined as new."""
    states = ["new" * (id == new) for id in ids]
    for at, neighbours in enumerate(pairwise(ids)):
        if neighbours == pair:
            states[at : at + 2] = "left", "right"
    return h("div.chips", chips.row(ids, list(map(chips.chip, ids, states))))


class SmallCorpus:
    """A small corpus after some merges, to count on by hand."""

    def __init__(self, run: MergeRun, merges: int) -> None:
        self.tokenizer = run.tokenizer(merges)
        self.chips = Chips(run.tokens, run.pipeline)
        self.words = [
            (self.tokenizer.encode_word(word), count) for word, count in run.words.items()
        ]
        self.ids = {self.chips.label(id): id for id in range(len(run.tokens))}

    def pair(self, spelling: str) -> Pair:
        left, right = spelling.split()
        return self.ids[left], self.ids[right]

    def shares(self, *tokens: int) -> list[int]:
        """What each word adds to the count of a token, or of a pair."""
        size = len(tokens)
        return [
            count * sum(tuple(ids[at : at + size]) == tokens for at in range(len(ids)))
            for ids, count in self.words
        ]

    def count(self, *tokens: int) -> int:
        return sum(self.shares(*tokens))

    def working(self, *tokens: int) -> str:
        """`10 + 5 + 5 = 20`, or `12` if one word gives it all."""
        terms = [str(share) for share in self.shares(*tokens) if share]
        total = self.count(*tokens)
        return f"{' + '.join(terms)} = {total}" if len(terms) > 1 else str(total)

    def score(self, pair: Pair) -> str:
        """WordPiece's score, with its working."""
        both, left, right = self.count(*pair), self.count(pair[0]), self.count(pair[1])
        return f"{both} / ({left} × {right}) = {Fraction(both, left * right)}"

    def options(
        self, remarks: Mapping[str, str], right: Pair, *, scored: bool = False
    ) -> list[Option]:
        """The pairs to choose from, by spelling. Each reason starts with a count, or a score."""
        options = []
        for spelling, remark in remarks.items():
            pair = self.pair(spelling)
            fact = f"scores {self.score(pair)}" if scored else f"occurs {self.working(*pair)} times"
            reason = joined(self.chips.pair(pair), f" {fact}. ", render_sentence(remark))
            options.append(Option(label(*spelling.split(), between=" + "), pair == right, reason))
        return options

    def picture(self, *counted: int, new: int = -1) -> Markup:
        """The words. The token or pair that is counted is marked, with what each word adds."""
        pair = (counted[0], counted[1]) if counted[1:] else None
        new = counted[0] if len(counted) == 1 else new
        shares = self.shares(*counted) if counted else [0] * len(self.words)
        rows = (
            [f"{count} ×", marked(self.chips, ids, pair, new), h("b", f"+ {share}" * bool(share))]
            for (ids, count), share in zip(self.words, shares, strict=True)
        )
        return table([], rows, "given")

    def counting(self, pair: Pair) -> Slide:
        caption = joined("Count ", self.chips.pair(pair), f": {self.working(*pair)}.")
        return Slide(caption, self.picture(*pair))


def merge_list(chips: Chips, pairs: Sequence[Pair], current: int = -1) -> Markup:
    def merge(rank: int, pair: Pair) -> Markup:
        tag = "span.current" if rank == current else "span"
        return h(tag, h("small", f"{rank + 1}."), chips.pair(pair))

    return h("div.merges", (merge(rank, pair) for rank, pair in enumerate(pairs)))


def bars(values: Mapping[str, float], unit: str, current: str = "") -> Markup:
    most = max(values.values())

    def bar(name: str, value: float) -> Markup:
        track = h("span.track", h("i", style=f"width:{value / most:.1%}"))
        tag = "div.current" if name == current else "div"
        return h(tag, h("span", name), track, h("span", f"{value:,} {unit}"))

    return h("div.bars", (bar(name, value) for name, value in values.items()))


def unknown_characters(tokenizer: WordTokenizer, text: str) -> list[str]:
    return [
        character
        for character in dict.fromkeys(text)
        if any(tokenizer.tokens[id].kind == "unknown" for id in tokenizer.encode(character))
    ]


def why_unknown(tokenizer: WordTokenizer, text: str) -> Child:
    """The characters that the tokenizer does not know, or None if it knows them all."""
    if missing := unknown_characters(tokenizer, text):
        return titled("The corpus never had these, so they are unknown:", pieces(missing))
    return None
