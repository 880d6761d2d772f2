"""What surrounds every page: the styles, the notices and the address bar."""

from collections.abc import Callable
from functools import cache

import streamlit as st

from bpe_ui import components, links, state
from bpe_ui.messages import explained, note
from bpe_ui.paths import web_file


@cache
def _styles() -> str:
    return f"<style>{''.join(map(web_file, ('tokens.css', 'player.css', 'app.css')))}</style>"


def show(path: str, title: str, page: Callable[[], None]) -> None:
    st.set_page_config(page_title=f"{title} · BPE Lab")
    st.html(_styles())
    visit = state.begin(path)
    notices = st.empty()
    with explained():
        page()
    if visit.notices:
        with notices:
            note(" ".join(visit.notices))
        visit.notices.clear()
    components.page(links.query(visit.address()))
