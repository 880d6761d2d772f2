"""Pictures that several chapters share."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.merging.run import MergeRun
from bpe_core.text.token import Pair, Token
from bpe_ui.learn.lesson import Option
from bpe_ui.learn.prose import label, say
from bpe_ui.render.chips import Chips, segmented
from bpe_ui.render.markup import Child, h, joined, plural, table


class Slide(NamedTuple):
    caption: Child
    picture: Child


def slides(each: Iterable[Slide], *, listed: bool = True) -> Markup:
    """A picture that changes step by step, by web/slides.js.

    Its captions are all listed, so that the working can be read without a click. Unlisted, only
    the current one shows.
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


def cut(title: str, tokenizer: WordTokenizer, text: str) -> Markup:
    count = plural(len(tokenizer.encode(text)), "token")
    return titled(f"{title}: {count}", h("div.result", segmented(tokenizer, text)))


def numbered(chips: Chips, ids: Iterable[int], marked: Collection[int] = ()) -> Markup:
    """Tokens, each above its id."""
    return h(
        "div.chips",
        (
            h("span.with-id", chips.chip(id, "linked" * (id in marked)), h("small", str(id)))
            for id in ids
        ),
    )


def numbers(values: Iterable[int]) -> Markup:
    return h("p.raw", ", ".join(map(str, values)))


def marked(chips: Chips, ids: Sequence[int], pair: Pair | None = None, new: int = -1) -> Markup:
    """A row of tokens, with one pair underlined and one token outlined as new."""
    states = ["new" * (id == new) for id in ids]
    for at, neighbours in enumerate(pairwise(ids)):
        if neighbours == pair:
            states[at : at + 2] = "left", "right"
    return h("div.chips", chips.row(ids, list(map(chips.chip, ids, states))))


class Board:
    """A small corpus after some merges, to count on by hand."""

    def __init__(self, run: MergeRun, merges: int) -> None:
        self.tokenizer = run.tokenizer(merges)
        self.chips = Chips(run.tokens, run.pipeline)
        self.words = [(self.tokenizer.cut(word), count) for word, count in run.words.items()]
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
        return f"{' + '.join(terms)} = " * (len(terms) > 1) + str(self.count(*tokens))

    def options(self, remarks: Mapping[str, str], right: Pair) -> list[Option]:
        """The pairs to choose from, by their spelling. Each reason starts with the pair's count."""
        options = []
        for spelling, remark in remarks.items():
            pair = self.pair(spelling)
            counted = {"pair": self.chips.pair(pair), "working": self.working(*pair)}
            reason = say("{pair} occurs {working} times. " + remark, **counted)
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
    return h(
        "div.merges",
        (
            h(
                "span.current" if rank == current else "span",
                h("small", f"{rank + 1}."),
                chips.pair(pair),
            )
            for rank, pair in enumerate(pairs)
        ),
    )


def bars(values: Mapping[str, int], unit: str, current: str = "") -> Markup:
    most = max(values.values())
    return h(
        "div.bars",
        (
            h(
                "div.current" if name == current else "div",
                h("span", name),
                h("span.track", h("i", style=f"width:{value / most:.1%}")),
                h("span", f"{value:,} {unit}"),
            )
            for name, value in values.items()
        ),
    )


def unknown_characters(tokenizer: WordTokenizer, text: str) -> list[str]:
    return [
        character
        for character in dict.fromkeys(text)
        if any(tokenizer.tokens[id].kind == "unknown" for id in tokenizer.encode(character))
    ]


def why_unknown(tokenizer: WordTokenizer, text: str) -> Child:
    """Says nothing if the tokenizer knows every character."""
    if missing := unknown_characters(tokenizer, text):
        return titled("The corpus never had these, so they are unknown:", pieces(missing))
    return None
