"""The tour's sentences, with tokens drawn as chips."""

import regex
from markupsafe import Markup

from bpe_core.text.token import UNKNOWN, Token
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import Child, h, joined

_MARKED = regex.compile(r"(\*\*.+?\*\*|`.+?`|\{\w+\})")


def chip(spelling: str) -> Markup:
    """The token that the tour spells `ug`, `##g`, `est</w>` or `␣the`, in its usual colour."""
    if spelling == "[UNK]":
        return Chips([]).chip(UNKNOWN)
    content = spelling.removeprefix("##").removesuffix("</w>").replace("␣", " ")
    return Chips([]).chip(
        Token(content.encode(), spelling.startswith("##"), spelling.endswith("</w>"))
    )


def say(template: str, **values: Child | int) -> Markup:
    """`**term**` is where a term is explained, backticks make a chip, and `{name}` is a value.

    Only the template is read for these marks, so a value may be the reader's own text.
    """

    def drawn(part: str) -> Child:
        if not _MARKED.fullmatch(part):
            return part
        if part.startswith("**"):
            return h("dfn", say(part[2:-2]))
        if part.startswith("`"):
            return chip(part[1:-1])
        value = values[part[1:-1]]
        return f"{value:,}" if isinstance(value, int) else value

    return joined(map(drawn, _MARKED.split(template)))


def paragraphs(*templates: str, **values: Child | int) -> Markup:
    return joined(h("p", say(template, **values)) for template in templates)


def label(*tokens: str, between: str = " ") -> str:
    """Tokens as the label of an option."""
    return between.join(f"`{token}`" for token in tokens)
