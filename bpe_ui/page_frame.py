"""What surrounds every page: the styles, the kept visit, the notices and the address bar."""

from collections.abc import Callable
from functools import cache

import streamlit as st

from bpe_core.text.custom_split import one_time_limit
from bpe_ui.compute import shared, waiting
from bpe_ui.elements import downloads, save_menu
from bpe_ui.elements.messages import draw, explained, forget_marks
from bpe_ui.paths import player_css, tokens_css, web_file
from bpe_ui.render.markup import h
from bpe_ui.session import keeping, undo, visits
from bpe_ui.session.bound import components
from bpe_ui.toolbar import embed

TOO_LARGE = (
    "The server has no room to keep everything on this page, so each change will be slow. "
    "Choose a smaller corpus or fewer tokenizers, or try again when the server is less busy."
)


@cache
def _styles(is_embedded: bool) -> str:
    alone = web_file("embedded.css") if is_embedded else ""
    return f"<style>{tokens_css()}{player_css()}{web_file('app.css')}{alone}</style>"


def _start_again() -> None:
    with st.popover(
        "Start again", icon=":material/restart_alt:", type="tertiary", key="start-again"
    ):
        draw(
            h("p", "This clears your text, corpus, uploads and settings from this browser."),
            h("p.aside", "On a shared computer, do it before you leave."),
            h("button.primary", "Clear my work", data_start_again=""),
        )


def _resume_if_asked() -> None:
    """`explained` puts a “Try again” button under work that was cancelled."""
    if any(
        key.startswith("retry-") and st.session_state.get(key) for key in map(str, st.session_state)
    ):
        waiting.cancelled().clear()


def _say_once_if_too_large(visit: visits.Visit) -> None:
    is_too_large = not shared.is_all_kept(visit.screen)
    if is_too_large and not visit.is_too_large:
        visit.notices.append(TOO_LARGE)
    visit.is_too_large = is_too_large


@one_time_limit()
def show(path: str, title: str, page: Callable[[], None]) -> None:
    st.set_page_config(page_title=f"{title} · BPE Lab")
    visit = visits.begin(path)
    st.html(_styles(visit.is_embedded))
    forget_marks()
    save_menu.open_in(None)
    embed.open_in(None)
    undo.follow(visit)
    keeping.keep(visit)
    undo.offer(visit)
    with st.empty():
        if not (visit.is_welcome or visit.is_embedded):
            _start_again()
    notices, remembered = st.empty(), repr(visit.memory)
    _resume_if_asked()
    with visit.screen.drawing(), explained():
        page()
    _say_once_if_too_large(visit)
    if repr(visit.memory) != remembered:
        st.rerun()  # the page recorded some work, which the browser's copy must have too
    if visit.notices:
        with notices:
            draw(h("p.note.notice", " ".join(visit.notices), role="status"))
        visit.notices.clear()
    embed.finish(title)
    components.page()
    downloads.deliver()
