"""A key to the marks that a picture uses, in a few words each."""

from collections.abc import Collection

import regex
from markupsafe import Markup

from bpe_ui.render.markup import h

# Chips put whatever is not the user's own text in italics, so the marks can be found there.
_CHIP = regex.compile(r'<span class="chip ([^"]*)"[^>]*>(.*?)</span>')
_ITALIC = regex.compile(r"<i>([^<]*)</i>")
MARKS = {
    "space": ("␣", "is a space"),
    "metaspace": ("▁", "is a space, and starts a word"),
    "line": ("↵", "is a line break"),
    "tab": ("⇥", "is a tab"),
    "continues": ("^##$", "means that the piece continues a word"),
    "byte": (
        r"(?<=[‹ ])[0-9A-F]{2}(?=[ ›])",
        "is one byte of a character that takes several bytes",
    ),
    "invisible": (
        r"(?<=[‹ ])(?:U\+[0-9A-F]+|[G-Z][A-Z0-9]+|CR)(?=[ ›])",
        "is an invisible character",
    ),
}
_STAND_INS = regex.compile(r"##|…|(?:[␣▁↵⇥]|‹[^›]*›)+")

Marks = dict[str, tuple[str, str]]  # by kind: an example, and what it means


def found_in(html: str) -> Marks:
    marks: Marks = {}
    for text in dict.fromkeys(_ITALIC.findall(html)):
        for kind, (pattern, meaning) in MARKS.items():
            if kind not in marks and (match := regex.search(pattern, text)):
                is_code = kind in ("byte", "invisible")
                marks[kind] = f"‹{match[0]}›" if is_code else match[0], meaning
    for classes, inside in dict.fromkeys(_CHIP.findall(html)):
        if not inside.endswith("</i>") or "special" in classes:
            continue
        last = Markup(_ITALIC.findall(inside)[-1]).unescape()
        if "unknown" in classes:
            marks.setdefault("unknown", (last, "stands for text that the vocabulary cannot spell"))
        elif not _STAND_INS.fullmatch(last):
            marks.setdefault("end", (last, "marks the end of a word"))
    return marks


def key(marks: Marks, explained: Collection[str] = ()) -> Markup:
    entries = [
        h("span", h("b", example), f" {meaning}. ")
        for kind, (example, meaning) in marks.items()
        if kind not in explained
    ]
    return h("p.key", entries) if entries else Markup()
