"""Several tokenizers' cuts of one text, in columns between the boundaries that they share."""

from collections.abc import Sequence

from markupsafe import Markup

from bpe_core.analysis.alignment import Column, align
from bpe_core.base.tokenizer import Tokenizer
from bpe_ui.render.chips import Chips, direction_of
from bpe_ui.render.markup import h, plural

ALIGNED = 600  # characters; aligning text that a normaliser has changed is quadratic
PHONE_LINE, PROJECTOR_LINE = 32, 100  # characters; a wider column gets a line to itself


def aligned(
    tokenizers: Sequence[tuple[str, Tokenizer]],
    text: str,
    *,
    ids: bool = False,
    chips: Sequence[Chips] = (),
) -> Markup:
    """The browser wraps the columns. Each cell holds its row's name, to show beside any line.

    To draw many texts, pass the same `chips` each time: new ones read their whole vocabulary.
    """
    text = text[:ALIGNED]
    names = [name for name, _ in tokenizers]
    cuts = [tokenizer.encode(text) for _, tokenizer in tokenizers]
    rows = list(zip(chips or [Chips.of(each) for _, each in tokenizers], cuts, strict=True))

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
    return h("div", h("p.names", totals), grid, data_picture="The aligned rows")
