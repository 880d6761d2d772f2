"""Writes the tables of docs/links.md from the declarations: python -m scripts.link_tables"""

from itertools import groupby

from bpe_ui.paths import HOME
from bpe_ui.session import params
from bpe_ui.session.parameter import SHARED, Choice, Number, Parameter, Switch, Text

PAGE = HOME / "docs" / "links.md"
START, END = "<!-- Written by scripts/link_tables.py -->\n", "<!-- End of the tables -->\n"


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


def tables() -> str:
    lines = []
    for pages, group in groupby(sorted(params.ALL, key=_order), key=lambda each: each.pages):
        title = "All pages" if pages == SHARED else ", ".join(code(f"/{page}") for page in pages)
        lines += [
            "",
            f"## {title}",
            "",
            "| Parameter | Meaning | Values | Default |",
            "| --- " * 4 + "|",
        ]
        lines += [f"| {code(p.name)} | {p.meaning} | {values(p)} | {default(p)} |" for p in group]
    return "\n".join(lines) + "\n\n"


def _order(parameter: Parameter) -> int:
    """Parameters of the same pages stay together, where the first of them is declared."""
    return [each.pages for each in params.ALL].index(parameter.pages)


def updated(text: str) -> str:
    return text[: text.index(START)] + START + tables() + text[text.index(END) :]


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
