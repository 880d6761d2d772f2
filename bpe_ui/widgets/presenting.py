"""In front of a class: a page's main picture on the whole screen, and answers that wait.

A page whose main picture is the player needs neither, since the player has both itself.
frontend/presenting.js sets the size of the type, and listens for the keys.
"""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpe_ui.state import params, session
from bpe_ui.widgets.messages import finding


def is_on(*, has_player: bool = False) -> bool:
    return session.flag(params.PRESENT) and not (has_player and session.raw(params.STEP))


def stage(*, has_player: bool = False) -> DeltaGenerator:
    """The place for the page's main picture, with the button that presents it.

    If the page also has a player, a link with a step presents that, since the player made it.
    """
    place, was_on = st.container(key="stage"), is_on(has_player=has_player)

    def switch() -> None:
        session.put(params.PRESENT, None if was_on else True)
        if has_player:
            session.put(params.STEP, None)

    place.button(
        "Leave" if was_on else "Present",
        key="leave-present" if was_on else "present",
        icon=":material/fullscreen_exit:" if was_on else ":material/fullscreen:",
        type="tertiary",
        on_click=switch,
    )
    return place


def hides_answer(question: str) -> bool:
    """Is the class still guessing? Then this has drawn the question, in place of the answer."""
    if not session.flag(params.GUESS):
        return False
    with st.container(horizontal=True, vertical_alignment="center"):
        finding(question)
        st.button(
            "Show the answer", type="primary", on_click=session.push, args=(params.GUESS, None)
        )
    return True
