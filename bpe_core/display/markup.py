"""HTML in which a plain string is always text. Only `Markup` passes through unescaped."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache

from markupsafe import Markup, escape

Child = str | Iterable["Child"] | None

_needs_escaping = re.compile("[&<>'\"]").search


def _html(children: Iterable[Child]) -> str:
    """A plain string, because making a `Markup` of each part would take most of the time."""
    parts: list[str] = []
    for child in children:
        if isinstance(child, str):
            is_safe = type(child) is Markup or not _needs_escaping(child)
            parts.append(child if is_safe else escape(child))
        elif child is not None:
            parts.append(_html(child))
    return "".join(parts)


def joined(*children: Child) -> Markup:
    return str.__new__(Markup, _html(children))


@lru_cache(maxsize=1024)
def _tags(selector: str) -> tuple[str, str]:
    """The opening tag, still open for attributes, and the closing one."""
    tag, *classes = selector.split(".")
    names = " ".join(classes)
    return f'<{tag} class="{escape(names)}"' if names else f"<{tag}", f"</{tag}>"


def h(selector: str, *children: Child, **attributes: object) -> Markup:
    """`h("span.chip.new", "a<b", data_id=3)`. An attribute that is None is left out."""
    opening, closing = _tags(selector)
    for name, value in attributes.items():
        if value is not None:
            text = value if type(value) is str and not _needs_escaping(value) else escape(value)
            opening += f' {name.replace("_", "-")}="{text}"'
    return str.__new__(Markup, f"{opening}>{_html(children)}{closing}")


def listed(items: Sequence[Child], more: int = 0) -> Markup:
    """`a, b and c`, or `a, b and 5 more`."""
    *rest, last = [*items, f"{more:,} more"] if more else items
    if not rest:
        return joined(last)
    return joined(rest[0], [(", ", item) for item in rest[1:]], " and ", last)


def listed_text(items: Sequence[str]) -> str:
    """`listed`, as plain text for a sentence that is escaped later."""
    return listed(items).unescape()


def with_code(text: str) -> Markup:
    """Backticks in our own sentences mark code."""
    parts = text.split("`")
    return joined(h("code", part) if place % 2 else part for place, part in enumerate(parts))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def table(head: Sequence[Child], rows: Iterable[Sequence[Child]], kind: str = "plain") -> Markup:
    """Each row's first cell is its header. It scrolls sideways on a narrow screen."""
    body = (
        h("tr", h("th", first, scope="row"), (h("td", c) for c in rest)) for first, *rest in rows
    )
    titles = (h("th", c, scope="col") if c else h("td") for c in head)
    top = h("thead", h("tr", titles)) if head else None
    return h("div.scroll", h(f"table.{kind}", top, h("tbody", body)), tabindex=0)


def plain_decimal(value: float, figures: int = 3) -> str:
    """Rounded to significant figures, and never with an exponent.

    >>> plain_decimal(3.6e-05)
    '0.000036'
    """
    return f"{Decimal(f'{value:.{figures}g}'):f}"


def figures(values: Iterable[tuple[str, Child]]) -> Markup:
    """A row of large numbers, each with its name."""
    return h("dl.figures", (h("div", h("dt", name), h("dd", value)) for name, value in values))


def document(title: str, styles: str, *body: Child) -> str:
    """A whole page, to download."""
    meta = Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">')
    maker = Markup('<meta name="generator" content="BPE Lab">')
    head = h("head", maker, meta, h("title", title), h("style", Markup(styles)))
    main = h("main", h("h1", title), body)
    return f"<!doctype html>{h('html', head, h('body', main), lang='en')}"
