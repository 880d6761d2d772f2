"""Putting a text's picture on a page, in places that web/live/painter.js can paint again."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpe_ui.elements.messages import explained_marks
from bpe_ui.live.routes import Draw, Easel
from bpe_ui.render.markup import h


@dataclass
class _State:
    edit: int = 0  # the browser's number for the text that this run has
    easel: Easel | None = None
    is_shown: bool = False  # by this run


def _state() -> _State:
    state: _State = st.session_state.setdefault("live picture", _State())
    return state


def follow(edit: int) -> None:
    """The page's text box says which of its edits this run is about."""
    _state().edit = edit


def show(draw: Draw, text: str, **places: DeltaGenerator) -> None:
    """`draw` is called again at each key, outside any run, so it must not use Streamlit."""
    state, explained = _state(), explained_marks()
    parts = draw(text)
    easel = state.easel = state.easel or Easel(draw)
    easel.draw, easel.explained, state.is_shown = draw, explained, True
    for name, place in places.items():
        place.html(
            h("div", parts[name], data_live=name, data_ticket=easel.ticket, data_edit=state.edit)
        )


def finish() -> None:
    """A page with no such picture lets go of the last one's tokenizers."""
    state = _state()
    if not state.is_shown:
        state.easel = None
    state.is_shown = False
