"""Several tokenizers' cuts of one text, in columns between the boundaries that they share."""

from collections.abc import Sequence

from markupsafe import Markup

from bpe_core.analysis.alignment import Column, align
from bpe_core.base.tokenizer import Tokenizer
from bpe_ui.render.chips import Chips, direction_of
from bpe_ui.render.markup import h, plural

ALIGNED = 600  # characters; aligning text that a normaliser has changed is quadratic
LINE = 130  # the width of a line on a projector, in characters


def aligned(tokenizers: Sequence[tuple[str, Tokenizer]], text: str, *, ids: bool = False) -> Markup:
    text = text[:ALIGNED]
    rows = [(Chips.of(tokenizer), tokenizer.encode(text)) for _, tokenizer in tokenizers]

    def cells(column: Column) -> list[tuple[Chips, list[int]]]:
        spans = zip(rows, column.spans, strict=True)
        return [(chips, row[span.start : span.stop]) for (chips, row), span in spans]

    def cell(chips: Chips, part: list[int]) -> Markup:
        return h("div.cell", chips.row(part, [*map(chips.with_id, part)] if ids else None))

    lines: list[list[Markup]] = [[]]
    used = 0.0
    for column in align([[chips.tokens[id] for id in row] for chips, row in rows], text):
        width = 1 + max(sum(len(c.label(id)) + 1.5 for id in part) for c, part in cells(column))
        if lines[-1] and used + width > LINE:
            lines.append([])
            used = 0
        used += width
        kind, flag = ("div.column", "") if column.agreed else ("div.column.disputed", "≠")
        lines[-1].append(h(kind, h("div.flag", flag), (cell(*each) for each in cells(column))))

    names = (
        h("div.cell", h("b", name), h("small", plural(len(row), "token")))
        for (name, _), (_, row) in zip(tokenizers, rows, strict=True)
    )
    head = h("div.column.names", h("div.flag"), names)
    grids = (h("div.aligned", head, line, style=f"--rows:{len(rows) + 1}") for line in lines)
    label = "Aligned tokens"
    return h(
        "div.scroll",
        grids,
        tabindex=0,
        dir=direction_of(text.encode()),
        role="group",
        aria_label=label,
    )
