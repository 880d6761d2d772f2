"""The pictures that the tour's chapters share."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

from markupsafe import Markup

from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, plural
from bpe_core.text.token import Pair, Token
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.tour.parts import Slide, sentence


def slides(each: Iterable[Slide], *, listed: bool = True) -> Markup:
    """A picture that changes step by step, by frontend/tour/tour.js.

    All captions are listed, so that they can be read without a click. With `listed=False`, only
    the current one is shown.
    """
    written, pictures = zip(*each, strict=True)
    captions = [sentence(caption) if isinstance(caption, str) else caption for caption in written]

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


def with_commas(values: Iterable[int]) -> str:
    return ", ".join(map(str, values))


def raw(text: str) -> Markup:
    return h("p.raw", text)


def numbers(values: Iterable[int]) -> Markup:
    return raw(with_commas(values))


def marked(chips: Chips, ids: Sequence[int], pair: Pair | None = None, new: int = -1) -> Markup:
    """A row of tokens, with one pair underlined and one token outlined as new."""
    states = ["new" * (id == new) for id in ids]
    for at, neighbours in enumerate(pairwise(ids)):
        if neighbours == pair:
            states[at : at + 2] = "left", "right"
    return h("div.chips", chips.row(ids, list(map(chips.chip, ids, states))))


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


def why_unknown(tokenizer: WordTokenizer, text: str) -> Child:
    """The characters that the tokenizer does not know, or None if it knows them all."""
    unknown = tokenizer.alphabet.unknown
    if missing := [each for each in dict.fromkeys(text) if unknown in tokenizer.encode(each)]:
        return titled("The corpus never had these, so they are unknown:", pieces(missing))
    return None
