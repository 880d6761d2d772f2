"""Small browser components: the page's own script, and boxes for text."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import regex

from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.errors import InputError, check_size, utf8
from bpe_core.student_lists.ids import as_data
from bpe_ui.drawing.captions import TEXT_TITLE
from bpe_ui.server.limits import LIMITS, MAX_TEXT_BYTES
from bpe_ui.state import links, params, session
from bpe_ui.state.params import Parameter
from bpe_ui.state.settings import use_a_corpus_that_knows
from bpe_ui.widgets import controls

DRAFT = "draft"  # a typed corpus's key in the session's inbox

_page = controls.component("lab_page", "page.js")
_text_box = controls.component("lab_text", "text_box.js")
_corpus_box = controls.component("lab_corpus", "corpus_box.js")
_menu = controls.component("lab_menu", "menu.js")


def page() -> None:
    current = session.current()
    if not current.has_live_picture:
        current.paint = None  # which frees its tokenizers

    def remedy() -> None:
        use_a_corpus_that_knows(session.widget_value("lab-page")["remedy"]["text"])

    def located() -> None:
        current.root = str(session.widget_value("lab-page")["root"]["address"])

    data = {
        "root": session.root(),
        "query": "" if current.is_welcome else links.query(current.address()),
        "page": current.page,
        "limit": MAX_TEXT_BYTES,
        "isWelcome": current.is_welcome,
        "hasCorpus": bool(current.corpus_shown),
    }
    _page(key="lab-page", data=data, on_remedy_change=remedy, on_root_change=located)


def menu(
    label: str,
    parameter: Parameter,
    groups: Mapping[str, Mapping[str, str]],
    value: str,
    then: Callable[[], None],
) -> None:
    """A menu with headings, which Streamlit's own lacks."""
    key = f"{parameter.name}-menu"

    def chosen() -> None:
        session.edit(parameter, session.widget_value(key)["chosen"]["value"])
        then()

    data = {"label": label, "groups": groups, "value": value}
    _menu(key=key, data=data, on_chosen_change=chosen, width=330)


def corpus_box(label: str, use: Callable[[], None], cure: str) -> None:
    """The draft stays in the browser. When `use` is called, it is in the session's inbox."""
    data = {
        "label": label,
        "ticket": session.current().ticket,
        "name": DRAFT,
        "limit": LIMITS.corpus_bytes,
        "cure": cure,  # for a text over the limit
    }
    _corpus_box(key="corpus-box", data=data, on_sent_change=use)


def text_box(
    text: str, rows: int = 2, parameter: Parameter = params.TEXT, label: str = TEXT_TITLE
) -> str:
    key = f"{session.current().page}-text-box"
    box(key, text, partial(session.edit, parameter), parameter, label, rows)
    check_size("The text", len(text.encode()), MAX_TEXT_BYTES, "Shorten it.")
    return text


def box(
    key: str,
    text: str,
    keep: Callable[[str], None],
    parameter: Parameter,
    label: str,
    rows: int,
    around: tuple[str, str] | None = None,
) -> None:
    """A box that gives `keep` what is typed.

    If the parameter is JSON, and the text only one string in it, `around` is the rest of it.
    """

    def typed() -> None:
        if report := session.widget_value(key).get("typed"):
            keep(report["text"])
            session.current().edit = max(session.current().edit, report.get("edit", 0))

    report = (session.widget_value(key) or {}).get("typed") or {}
    data = {
        "label": label,
        "param": parameter.name,
        "text": text,
        "around": around,
        "edit": report.get("edit", 0),
        "rows": rows,
        "revision": [session.current().revision, session.current().corpus_shown],
    }
    _text_box(key=key, data=data, on_typed_change=typed)


def read_ids(text: str, tokenizer: Tokenizer) -> list[int]:
    """Ids as people paste them: `[1, 2]`, `1 2` or `tensor([1, 2])`."""
    check_size("The list of ids", len(utf8(text)), MAX_TEXT_BYTES, "Paste fewer ids.")
    data = as_data(text, "The list of ids")
    fields: list[Any] = data if isinstance(data, list) else [data]
    if not all(type(field) is int for field in fields):
        bad = next(
            (each for each in fields if not regex.fullmatch(r"[\d,;\[\]()]+", str(each))), text
        )
        raise InputError(
            f"{str(bad)[:20]!r} is not an id. Paste whole numbers, with spaces or commas between."
        )
    ids = tokenizer.checked(fields)
    size = sum(len(tokenizer.tokens[id].content) for id in ids)
    check_size("The text of these ids", size, LIMITS.corpus_bytes, "Paste fewer ids.")
    return ids
