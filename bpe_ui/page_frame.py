"""What surrounds every page: the styles, the notices and the address bar."""

from collections.abc import Callable
from functools import cache

import streamlit as st

from bpe_core.text.custom_split import one_time_limit
from bpe_ui.elements.messages import explained, note
from bpe_ui.paths import player_css, web_file
from bpe_ui.session import components, links, visits


@cache
def _styles() -> str:
    return f"<style>{web_file('tokens.css')}{player_css()}{web_file('app.css')}</style>"


@one_time_limit()
def show(path: str, title: str, page: Callable[[], None]) -> None:
    st.set_page_config(page_title=f"{title} · BPE Lab")
    st.html(_styles())
    visit = visits.begin(path)
    notices = st.empty()
    with explained():
        page()
    if visit.notices:
        with notices:
            note(" ".join(visit.notices))
        visit.notices.clear()
    components.page(links.query(visit.address()))
