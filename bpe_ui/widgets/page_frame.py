"""What surrounds every page: the styles, the saved session, the notices and the address bar."""

from collections.abc import Callable
from functools import cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpe_core.display.markup import h
from bpe_core.text.custom_split import shared_regex_budget
from bpe_ui.frontend import tokens_css, web_file
from bpe_ui.server import shared, streamlit_compat
from bpe_ui.state import restoring, session
from bpe_ui.state.contents import Session
from bpe_ui.widgets import downloads, embedding, text_boxes, undo
from bpe_ui.widgets.messages import draw, explained, forget_marks

MISHAP = "Something went wrong in BPE Lab itself. Your work is safe."
TOO_LARGE = (
    "The server has no room to keep everything on this page, so each change will be slow. "
    "Choose a smaller corpus or fewer tokenizers, or try again when the server is less busy."
)


@cache
def _styles(is_embedded: bool) -> str:
    alone = web_file("embedded.css") if is_embedded else ""
    return (
        f"<style>{tokens_css()}{web_file('player/player.css')}{web_file('app.css')}{alone}</style>"
    )


def _start_again() -> None:
    with st.popover(
        "Start again", icon=":material/restart_alt:", type="tertiary", key="start-again"
    ):
        draw(
            h("p", "This clears your text, code, corpus, uploads and settings from this browser."),
            h("p.aside", "On a shared computer, do it before you leave."),
            h("button.primary", "Clear my work", data_start_again=""),
        )


def _warn_once_if_cache_is_full(current: Session, requests: shared.Requests) -> None:
    """If a result has already left its cache, the next run will have to compute it again."""
    is_full = not shared.are_all_cached(requests)
    if is_full and not current.warned_cache_full:
        current.notices.append(TOO_LARGE)
    current.warned_cache_full = is_full


def _own_up(place: DeltaGenerator, current: Session) -> None:
    """After an error of ours. The session is whole, so the page can simply run again."""
    with place.container(
        horizontal=True, vertical_alignment="center", key="mishap", width="content"
    ):
        draw(h("p", MISHAP, role="alert"))
        st.button("Try again", key="try-again", type="primary")
        st.button("Use the defaults", on_click=current.open, args=(current.page, {}, None))


class PageError(Exception):
    """An error that the page has already owned up to. It is raised only to be logged."""


def on_error(error: Exception) -> bool:
    """In place of Streamlit's error screen. After an error in a callback, no page was drawn."""
    if isinstance(error, PageError):
        return True
    current = session.current()
    if current.has_failed:  # the frame itself fails, so another run would too
        current.has_failed = False
        st.html(h("p", MISHAP, " Reload this page.", role="alert"))
    else:
        current.has_failed = True
        streamlit_compat.run_again()
    return True


@shared_regex_budget()
def show(path: str, title: str, page: Callable[[], None]) -> None:
    st.set_page_config(page_title=f"{title} · BPE Lab")
    current = session.begin(path)
    st.html(_styles(current.is_embedded))
    forget_marks()
    downloads.open_save_menu(None)
    embedding.embed_form(None)
    undo.track_changes(current)
    restoring.keep_in_browser(current)
    undo.offer(current)
    with st.empty():
        if not (current.is_welcome or current.is_embedded):
            _start_again()
    mishap, has_failed, current.has_failed = st.empty(), current.has_failed, False
    if has_failed:
        _own_up(mishap, current)
    try:
        _show_content(current, title, page)
    except Exception as error:
        if not has_failed:
            _own_up(mishap, current)
        raise PageError(f"{type(error).__name__}: {error}") from error


def _show_content(current: Session, title: str, page: Callable[[], None]) -> None:
    notices, remembered = st.empty(), repr(current.memory)
    with shared.recording_requests() as requests, explained():
        page()
    _warn_once_if_cache_is_full(current, requests)
    if repr(current.memory) != remembered:
        st.rerun()  # the page recorded some work, which the browser's copy must have too
    if current.notices:
        with notices:
            draw(h("p.note.notice", " ".join(current.notices), role="status"))
        current.notices.clear()
    embedding.embedded_notice(title)
    text_boxes.page()
    downloads.deliver()
