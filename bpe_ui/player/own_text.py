"""The visitor's text, as a reel shows it."""

from collections.abc import Callable, Iterator, Sequence

from markupsafe import Markup

from bpe_core.token import Token
from bpe_core.tokenizer import Tokenizer, WordTokenizer
from bpe_ui.chips import Chips
from bpe_ui.markup import h, joined, plural


def own_text(tokenizer: Tokenizer, ids: Sequence[int], new: Token | None = None) -> Markup:
    chips = Chips.of(tokenizer)
    drawn = [chips.chip(id, "new" if tokenizer.tokens[id] == new else "") for id in ids]
    return joined(h("span.total", plural(len(ids), "token")), h("div.chips", chips.row(ids, drawn)))


def growing_text(
    text: str,
    steps: range,
    tokenizer_at: Callable[[int], WordTokenizer],
    made_at: Callable[[int], Token],
) -> Iterator[Markup]:
    """The text at each step. It is cut again only when the new token could be part of it."""
    tokenizer = tokenizer_at(steps[0])
    ids = tokenizer.encode(text)
    pipeline = tokenizer.pipeline
    content = "".join(
        w for part, _ in pipeline.segments(text) for w in pipeline.words(part)
    ).encode()
    unchanged = own_text(tokenizer, ids)
    for step in steps:
        if step and (new := made_at(step)).content in content:
            tokenizer = tokenizer_at(step)
            ids = tokenizer.encode(text)
            unchanged = own_text(tokenizer, ids)
            yield own_text(tokenizer, ids, new)
        else:
            yield unchanged
