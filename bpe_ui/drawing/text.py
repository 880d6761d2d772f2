"""A text as chips: for one tokenizer, or for several, lined up in columns."""

import math
from collections.abc import Sequence
from itertools import accumulate

from markupsafe import Markup

from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.display.chips import Chips, direction_of
from bpe_core.display.markup import h, plural
from bpe_core.metrics.alignment import Column, align
from bpe_core.metrics.comparison import in_context
from bpe_core.metrics.measures import lost_ignoring_case
from bpe_core.metrics.verdicts import Contestant
from bpe_core.text.token import Token
from bpe_ui.drawing.verdicts import LOST_KEY, marked

ALIGNED = 600  # characters; aligning text that a normaliser has changed is quadratic
PHONE_LINE, PROJECTOR_LINE = 32, 100  # characters; a wider column gets a line to itself


def word_starts(tokenizer: Tokenizer, text: str, *, specials: bool = True) -> set[int]:
    """Which tokens begin a word, where no token shows the space before it."""
    if not isinstance(tokenizer, WordTokenizer):
        return set()
    pipeline = tokenizer.pipeline
    if not pipeline.drops_whitespace or pipeline.leads_with_space:
        return set()
    lengths = []
    for part, is_special in pipeline.segments(text, specials=specials):
        if is_special:
            lengths.append(1)
        else:
            lengths += [len(tokenizer.encode_word(word)) for word in pipeline.words(part)]
    return set(accumulate(lengths))


def segmented(
    tokenizer: Tokenizer, text: str, new: Token | None = None, first_added: float = math.inf
) -> Markup:
    """`new` is the token that was just made. Ids from `first_added` on were added to a base,
    and then every token is shown with its id."""
    chips, ids, starts = Chips.of(tokenizer), tokenizer.encode(text), word_starts(tokenizer, text)
    drawn = []
    for place, id in enumerate(ids):
        state = "new" * (tokenizer.tokens[id] == new) + " added" * (id >= first_added)
        drawn.append(chips.chip(id, state + " starts" * (place in starts)))
    if first_added < math.inf:
        drawn = [*map(chips.with_id, ids, drawn)]
    return h("div.chips", chips.row(ids, drawn))


def word_chips(tokenizer: Tokenizer, word: str) -> Markup:
    """A word as it is cut inside a sentence."""
    return Chips.of(tokenizer).text(in_context(tokenizer, word))


def aligned(
    tokenizers: Sequence[tuple[str, Tokenizer]],
    text: str,
    *,
    ids: bool = False,
    chips: Sequence[Chips] = (),
) -> Markup:
    """One row for each tokenizer, in columns between the token boundaries that all share.

    The browser wraps the columns, so every cell carries its row's name in case it starts a line.
    To draw many texts, pass the same `chips` each time: new ones read their whole vocabulary.
    """
    text, rest = text[:ALIGNED], text[ALIGNED:]
    encodings = [tokenizer.encode(text) for _, tokenizer in tokenizers]
    entries = [
        Contestant(name, len(row), lost_ignoring_case(tokenizer, text, row))
        for (name, tokenizer), row in zip(tokenizers, encodings, strict=True)
    ]
    names = [marked(entry.name, entry) for entry in entries]
    rows = list(zip(chips or [Chips.of(each) for _, each in tokenizers], encodings, strict=True))

    def cell(name: str, chips: Chips, part: list[int]) -> Markup:
        tokens = chips.row(part, [*map(chips.with_id, part)] if ids else None)
        return h("div.cell", h("div", tokens), data_name=name)

    def drawn(column: Column) -> Markup:
        spans = zip(rows, column.spans, strict=True)
        parts = [(chips, row[span.start : span.stop]) for (chips, row), span in spans]
        width = max(sum(len(chips.label(id)) + 1.5 for id in part) for chips, part in parts)
        size = ".long" if width > PROJECTOR_LINE else ".wide" if width > PHONE_LINE else ""
        kind, flag = ("div.column", "") if column.agreed else ("div.column.disputed", "≠")
        cells = (cell(name, *part) for name, part in zip(names, parts, strict=True))
        return h(kind + size, h("div.flag", flag), cells)

    columns = align([[chips.tokens[id] for id in row] for chips, row in rows], text)
    totals = (
        h("span", h("b", name), " ", h("small", plural(len(row), "token")))
        for name, (_, row) in zip(names, rows, strict=True)
    )
    sizes = f"--rows:{len(rows)};--longest-name:{max(map(len, names))}"
    grid = h(
        "div.scroll",
        h("div.aligned", map(drawn, columns), style=sizes),
        tabindex=0,
        dir=direction_of(text.encode()),
        role="group",
        aria_label="Aligned tokens",
    )
    key = h(
        "p.key",
        "≠ marks a stretch that they cut differently.",
        f" {LOST_KEY}" * any(entry.lost_text for entry in entries),
        f" The rows show and count the first {ALIGNED} characters only." * bool(rest),
    )
    return h("div", h("p.names", totals), grid, key, data_picture="The aligned rows")
