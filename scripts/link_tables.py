"""Writes the tables of docs/links.md from the declarations: python -m scripts.link_tables"""

from itertools import groupby

from bpe_ui import HOME
from bpe_ui.state import params
from bpe_ui.state.params import SHARED, Choice, Number, Parameter, Switch, Text

PAGE = HOME / "docs" / "links.md"
START, END = "<!-- Written by scripts/link_tables.py -->\n", "<!-- End of the tables -->\n"
# The heading of a table that several pages share, by the name of its first parameter.
TOPICS = {
    "corpus": "Corpus, tokenizer and text",
    "step": "The player",
    "guess": "Guessing",
    "present": "Presenting",
    "word": "The word to explain",
    "find": "How a word is encoded",
    "search": "Merge history and merge trees",
}


def code(value: object) -> str:
    return "`" + str(value).replace("|", r"\|") + "`"


def values(parameter: Parameter) -> str:
    match parameter:
        case Switch():
            return "`0`, `1`"
        case Number():
            is_open = parameter.high == Number.high
            return f"{parameter.low:,} " + ("or more" if is_open else f"to {parameter.high:,}")
        case Choice(options=options) if options:
            return ", ".join(map(code, options))
        case Text(is_typed=True):
            return "Typed text"
    return ""


def default(parameter: Parameter) -> str:
    value = getattr(parameter, "default", None)
    return "" if value in (None, "") else code(int(value) if isinstance(value, bool) else value)


def heading(first: Parameter) -> str:
    paths = ", ".join(code(f"/{page}") for page in first.pages)
    if first.name not in TOPICS:
        return f"### The page {paths}"
    return f"### {TOPICS[first.name]}\n\nOn {'every page' if first.pages == SHARED else paths}."


def tables() -> str:
    lines = []
    for _, group in groupby(sorted(params.ALL, key=_order), key=lambda each: each.pages):
        rows = list(group)
        lines += ["", heading(rows[0]), ""]
        lines += ["| Parameter | Meaning | Values | Default |", "| --- | --- | --- | --- |"]
        lines += [f"| {code(p.name)} | {p.meaning} | {values(p)} | {default(p)} |" for p in rows]
    return "\n".join(lines) + "\n\n"


def _order(parameter: Parameter) -> int:
    """Parameters of the same pages stay together, where the first of them is declared."""
    return [each.pages for each in params.ALL].index(parameter.pages)


def updated(text: str) -> str:
    return text[: text.index(START)] + START + tables() + text[text.index(END) :]


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
