"""Moving between chapters, by the page's controls and by the browser's Back and Forward."""

import streamlit as st

from bpe_ui import frontend
from bpe_ui.lessons.tour import CHAPTERS
from bpe_ui.state import params, session
from bpe_ui.widgets.controls import component, select

TITLES = {str(number): f"{number}. {each.TITLE}" for number, each in enumerate(CHAPTERS, 1)}

_KEY = "tour-script"
_CHAPTER_CHANGES = "chapters turned to"  # each of them is a new entry in the browser's history
_TEXTS = "texts of the tour"  # what the reader typed, by chapter
_tour = component("lab_tour", "tour/tour.js")


def keep_text(chapter: str) -> None:
    if (text := session.raw(params.WORD)) is not None:
        session.current().memory.setdefault(_TEXTS, {})[chapter] = text


def recall_text() -> None:
    """All chapters use one parameter for their text. Give it the text of the open chapter."""
    texts = session.current().memory.get(_TEXTS, {})
    session.edit(params.WORD, texts.get(session.raw(params.CHAPTER) or params.CHAPTER.default))


def _chapter_changed() -> None:
    recall_text()
    current = session.current()
    current.memory[_CHAPTER_CHANGES] = current.memory.get(_CHAPTER_CHANGES, 0) + 1
    current.revision += 1


def go_to_chapter(number: int) -> None:
    session.put(params.CHAPTER, number)
    _chapter_changed()


def _history_moved() -> None:
    """The browser's Back or Forward button has gone to another address of the tour."""
    address = session.widget_value(_KEY).get("travel")
    if isinstance(address, dict):
        for parameter in params.CHAPTER, params.ANSWER, params.STEP:
            session.push(parameter, address.get(parameter.name))
        recall_text()


def mount() -> None:
    """The tour's styles and its script."""
    st.html(f"<style>{frontend.web_file('tour/tour.css')}</style>")
    data = {
        "chapter": session.choice(params.CHAPTER, options=TITLES),
        "turns": session.current().memory.get(_CHAPTER_CHANGES, 0),
    }
    _tour(key=_KEY, data=data, on_travel_change=_history_moved)


def chapter_controls() -> int:
    """Returns the chapter's number."""
    with st.container(horizontal=True, vertical_alignment="center", key="tour-controls"):
        number = int(
            select(
                "Chapter",
                params.CHAPTER,
                TITLES,
                then=_chapter_changed,
                label_visibility="collapsed",
                width=340,
            )
        )
        st.button("Previous", on_click=go_to_chapter, args=(number - 1,), disabled=number == 1)
        st.button(
            "Next chapter",
            on_click=go_to_chapter,
            args=(number + 1,),
            disabled=number == len(CHAPTERS),
        )
        st.progress(number / len(CHAPTERS))
    return number
