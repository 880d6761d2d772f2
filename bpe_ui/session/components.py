"""Two small browser components: the page's own script, and a text box that reports as you type."""

import streamlit as st

from bpe_core.errors import check_size
from bpe_core.limits import MAX_TEXT_BYTES
from bpe_ui.paths import web_file
from bpe_ui.session import params, visits

_page = st.components.v2.component("lab_page", js=web_file("page.js"), isolate_styles=False)
_text_box = st.components.v2.component("lab_text", js=web_file("text_box.js"), isolate_styles=False)


def page(query: str) -> None:
    _page(key="lab-page", data={"query": query, "page": visits.visit().page})


def text_box(label: str, text: str, rows: int = 2) -> str:
    """Edits the shared `text`. Over the limit, the text stays in the box and is refused."""
    key = f"{visits.visit().page}-text-box"

    def typed() -> None:
        if report := st.session_state[key].get("typed"):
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
