"""Moving between chapters, by the page's controls and by the browser's Back and Forward."""

from functools import cache
from pathlib import Path

import streamlit as st

from bpe_ui.learn.chapters import CHAPTERS
from bpe_ui.render import script
from bpe_ui.session import params, visits
from bpe_ui.session.bound import widgets

TITLES = {str(number): f"{number}. {each.title}" for number, each in enumerate(CHAPTERS, 1)}

_WEB = Path(__file__).parent / "web"
_KEY = "tour-script"
_TURNS = "chapters turned to"  # each of them is a new entry in the browser's history
_tour = st.components.v2.component(
    "lab_tour", js=script.joined("tour.js", _WEB), isolate_styles=False
)


@cache
def _styles() -> str:
    return f"<style>{(_WEB / 'tour.css').read_text(encoding='utf-8')}</style>"


def _turned() -> None:
    visit = visits.visit()
    visit.memory[_TURNS] = visit.memory.get(_TURNS, 0) + 1
    visit.revision += 1


def turn_to(number: int) -> None:
    visits.put(params.CHAPTER, number)
    _turned()


def _travelled() -> None:
    """Back or Forward has brought up another of the tour's addresses."""
    address = visits.widget_value(_KEY).get("travel")
    if isinstance(address, dict):
        for parameter in params.CHAPTER, params.ANSWER, params.STEP:
            visits.push(parameter, address.get(parameter.name))


def mount() -> None:
    """The tour's styles and its script."""
    st.html(_styles())
    data = {
        "chapter": visits.choice(params.CHAPTER, options=TITLES),
        "turns": visits.visit().memory.get(_TURNS, 0),
    }
    _tour(key=_KEY, data=data, on_travel_change=_travelled)


def controls() -> int:
    """Returns the chapter's number."""
    with st.container(horizontal=True, vertical_alignment="center", key="tour-controls"):
        number = int(
            widgets.select(
                "Chapter",
                params.CHAPTER,
                TITLES,
                then=_turned,
                label_visibility="collapsed",
                width=340,
            )
        )
        st.button("Previous", on_click=turn_to, args=(number - 1,), disabled=number == 1)
        st.button(
            "Next chapter", on_click=turn_to, args=(number + 1,), disabled=number == len(CHAPTERS)
        )
        st.progress(number / len(CHAPTERS))
    return number
