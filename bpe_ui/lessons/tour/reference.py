"""The formulas, the history and the glossary, from reference.md."""

from collections.abc import Iterable
from pathlib import Path

import regex
from markupsafe import Markup

from bpe_core.display.markup import h

_TEXT = Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
SECTIONS = dict(regex.findall(r"(?ms)^# (\w+)\n(.*?)(?=\n^# |\Z)", _TEXT))
TERMS = dict(regex.findall(r"(?m)^- (.+?): (.+)", SECTIONS["Glossary"]))


def used_in(text: str) -> list[str]:
    def occurs(term: str) -> bool:
        whole = rf"\b{regex.escape(term)}s?\b" if term[0].isalpha() else regex.escape(term)
        return bool(regex.search(whole, text, regex.IGNORECASE))

    return list(filter(occurs, TERMS))


def entries(terms: Iterable[str] = TERMS) -> Markup:
    return h("dl.glossary", (h("div", h("dt", term), h("dd", TERMS[term])) for term in terms))
