"""Small browser components: the page's own script, and boxes for text."""

from collections.abc import Callable

import streamlit as st

from bpe_core.errors import check_size
from bpe_core.limits import MAX_CORPUS_BYTES, MAX_TEXT_BYTES
from bpe_ui.paths import WEB
from bpe_ui.render import script
from bpe_ui.session import params, visits

DRAFT = "draft"  # a typed corpus's name in the visit's inbox

_page, _text_box, _corpus_box = (
    st.components.v2.component(name, js=script.joined(file, WEB), isolate_styles=False)
    for name, file in (
        ("lab_page", "page.js"),
        ("lab_text", "text_box.js"),
        ("lab_corpus", "corpus_box.js"),
    )
)


def page(query: str) -> None:
    _page(
        key="lab-page", data={"query": query, "page": visits.visit().page, "limit": MAX_TEXT_BYTES}
    )


def corpus_box(label: str, use: Callable[[], None]) -> None:
    """Its draft stays in the browser. When `use` is called, the text is in the visit's inbox."""
    data = {
        "label": label,
        "ticket": visits.visit().ticket,
        "name": DRAFT,
        "limit": MAX_CORPUS_BYTES,
    }
    _corpus_box(key="corpus-box", data=data, on_sent_change=use)


def text_box(label: str, text: str, rows: int = 2) -> str:
    """Edits the shared `text`."""
    key = f"{visits.visit().page}-text-box"

    def typed() -> None:
        if report := visits.widget_value(key).get("typed"):
            visits.put(params.TEXT, report["text"])

    _text_box(
        key=key,
        data={
            "label": label,
            "text": text,
            "rows": rows,
            "revision": [visits.visit().revision, visits.visit().corpus_shown],
        },
        on_typed_change=typed,
    )
    check_size("The text", len(text.encode()), MAX_TEXT_BYTES, "Shorten it.")
    return text
