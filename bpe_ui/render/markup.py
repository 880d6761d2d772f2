"""The HTML of pages: the core's, and what only a page needs."""

from collections.abc import Iterable

from markupsafe import Markup

from bpe_core.pictures.markup import Child, h, joined, listed, listed_text, plural, table

__all__ = [
    "Child",
    "document",
    "figures",
    "h",
    "joined",
    "listed",
    "listed_text",
    "plural",
    "table",
]


def figures(values: Iterable[tuple[str, Child]]) -> Markup:
    """A row of large numbers, each with its name."""
    return h("dl.figures", (h("div", h("dt", name), h("dd", value)) for name, value in values))


def document(title: str, styles: str, *body: Child) -> str:
    """A whole page, to download."""
    meta = Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">')
    head = h("head", meta, h("title", title), h("style", Markup(styles)))
    return (
        f"<!doctype html>{h('html', head, h('body', h('main', h('h1', title), body)), lang='en')}"
    )
