"""HTML in which a plain string is always text. Only `Markup` passes through unescaped."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

Child = str | Iterable["Child"] | None


def joined(*children: Child) -> Markup:
    parts = (escape(c) if isinstance(c, str) else joined(*c) for c in children if c is not None)
    return Markup("".join(parts))


def h(selector: str, *children: Child, **attributes: object) -> Markup:
    """`h("span.chip.new", "a<b", data_id=3)`. An attribute that is None is left out."""
    tag, *classes = selector.split(".")
    named = {"class": " ".join(classes) or None} | attributes
    spelled = "".join(
        f' {name.replace("_", "-")}="{escape(value)}"'
        for name, value in named.items()
        if value is not None
    )
    return Markup(f"<{tag}{spelled}>{joined(*children)}</{tag}>")


def listed(items: Sequence[Child], more: int = 0) -> Markup:
    """`a, b and c`, or `a, b and 5 more`."""
    *rest, last = [*items, f"{more:,} more"] if more else items
    return joined(Markup(", ").join(map(joined, rest)), " and " * bool(rest), last)


def listed_text(items: Sequence[str]) -> str:
    """`listed`, as plain text for a sentence that is escaped later."""
    return listed(items).unescape()


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def table(head: Sequence[Child], rows: Iterable[Sequence[Child]], kind: str = "plain") -> Markup:
    """Each row's first cell is its header. It scrolls sideways on a narrow screen."""
    body = (
        h("tr", h("th", first, scope="row"), (h("td", c) for c in rest)) for first, *rest in rows
    )
    top = (
        h("thead", h("tr", (h("th", c, scope="col") if c else h("td") for c in head)))
        if head
        else None
    )
    return h("div.scroll", h(f"table.{kind}", top, h("tbody", body)), tabindex=0)
