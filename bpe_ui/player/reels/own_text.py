"""The visitor's text, as a reel shows it."""

from collections.abc import Callable, Iterator

from markupsafe import Markup

from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.text.token import Token
from bpe_ui.render.chips import segmented
from bpe_ui.render.markup import h, joined, plural


def own_text(tokenizer: Tokenizer, text: str, new: Token | None = None) -> Markup:
    total = h("span.total", plural(len(tokenizer.encode(text)), "token"))
    return joined(total, segmented(tokenizer, text, new))


def growing_text(
    text: str,
    steps: range,
    tokenizer_at: Callable[[int], WordTokenizer],
    made_at: Callable[[int], Token],
) -> Iterator[Markup]:
    """The text at each step. It is cut again only when the new token could be part of it."""
    tokenizer = tokenizer_at(steps[0])
    pipeline = tokenizer.pipeline
    words = (word for part, _ in pipeline.segments(text) for word in pipeline.words(part))
    content = "".join(words).encode()
    unchanged = own_text(tokenizer, text)
    for step in steps:
        if step and (new := made_at(step)).content in content:
            tokenizer = tokenizer_at(step)
            unchanged = own_text(tokenizer, text)
            yield own_text(tokenizer, text, new)
        else:
            yield unchanged
