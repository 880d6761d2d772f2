"""One rule: whatever replaces or removes something that the visitor typed or chose can be undone.

No control has to ask for this. Each run starts by comparing the session with that of the run
before. Work that has gone was lost, unless the visitor changed that very thing: `session.edit`.
"""

from collections.abc import Iterator
from typing import Any

import streamlit as st

from bpe_core.display.markup import h, listed, plural
from bpe_ui.state import params
from bpe_ui.state.contents import OWN_CORPUS, Place, Session, Snapshot, Undo
from bpe_ui.widgets import editor
from bpe_ui.widgets.messages import draw

_SETTINGS = [
    ("shared", each.name)
    for each in (params.CONVENTION, *params.SETTINGS, params.SPECIALS, params.MERGES)
]
_PICKS, _CORPUS = ("shared", params.PICKS.name), ("shared", params.CORPUS.name)
_MODELS, _TABLE = ("/models", params.MODELS.name), ("memory", "table")
_CODE = "memory", editor.CODE
_OF_THE_RUN = [*_SETTINGS, _PICKS]
_OWN_SETTINGS = "settings of the own corpus"  # a key of `Session.memory`
MAX_UNDOS = 5  # each may hold a corpus


def _work(place: Place, value: Any) -> set[object]:
    """The pieces of work in a value. Most values, such as a step or a tab, hold none."""
    kind, name = place
    if not value:
        return set()
    if place == _PICKS:
        return {pick.split(":")[0] for pick in value.split(",") if pick}  # their steps
    if place == _MODELS:
        return set(value.split(","))
    if place == _TABLE:
        return {repr(value["rows"])} if value.get("is_edited") else set()
    if place == _CODE:
        return set(value["code"].values())
    if place == OWN_CORPUS:
        return {value.digest}
    if kind == "files":
        return {file.digest for file in value}
    is_typed = kind != "memory" and name in params.TYPED_NAMES
    return {value} if is_typed or place in _SETTINGS else set()


def _in_words(lost: dict[Place, int], now: Snapshot) -> Iterator[str]:
    if OWN_CORPUS in lost:
        yield "your corpus"
    if any(kind == "files" and name != params.CORPUS.name for kind, name in lost):
        yield "an uploaded file"
    elif _MODELS in lost:
        yield "your choice of models"
    if _CODE in lost:
        yield "a part of your code"
    if ("/models", params.CHAT.name) in lost:
        yield "a part of your conversation"
    elif _TABLE in lost or any(name in params.TYPED_NAMES for _, name in lost):
        yield "what you had typed"
    if settings := sum(place in lost for place in _SETTINGS):
        yield f"{plural(settings, 'setting')} that you had changed"
    if count := lost.get(_PICKS):
        choice = "later tie choice" if now.get(_PICKS) else "tie choice"
        yield f"your {choice if count == 1 else plural(count, choice)}"


def track_changes(state: Session) -> None:
    """At the start of a run: see what the visitor's click did."""
    before, edited, now = state.before, state.edited, state.now()
    state.before, state.edited = now, {}
    if before is None:
        return
    changed = {place for place in before | now if before.get(place) != now.get(place)}
    gone = {at: _work(at, was) - _work(at, now.get(at)) for at, was in (before | edited).items()}
    lost = {place: len(pieces) for place, pieces in gone.items() if pieces}
    if before.get(_CORPUS) == "custom" != now.get(_CORPUS):  # they wait for its return
        state.memory[_OWN_SETTINGS] = {at[1]: before[at] for at in _OF_THE_RUN if at in before}
        lost = {place: count for place, count in lost.items() if place not in _OF_THE_RUN}

    if words := list(_in_words(lost, now)):
        # What was typed just before the click stays, or comes back.
        typed = {
            at: value for at, value in edited.items() if at[1] in params.TYPED_NAMES or at == _CODE
        }
        restores = {place: before.get(place) for place in changed} | typed
        state.undos = [*state.undos, Undo(words, restores)][-MAX_UNDOS:]
    elif any(_would_lose(undo, changed, now) for undo in state.undos):
        state.undos = []


def _would_lose(undo: Undo, changed: set[Place], now: Snapshot) -> bool:
    """Would going back undo newer work too, or bring tie choices into another run?"""
    is_another_run = _PICKS in undo.restores and changed & {*_OF_THE_RUN, _CORPUS, OWN_CORPUS}
    return bool(is_another_run) or any(_work(at, now.get(at)) for at in changed & {*undo.restores})


def return_to_own_corpus(state: Session) -> None:
    """After a look at a sample, the visitor's corpus has its own settings again."""
    if _OWN_SETTINGS in state.memory:
        kept = state.memory.pop(_OWN_SETTINGS)
        state.restore({place: kept.get(place[1]) for place in _OF_THE_RUN})


def offer(state: Session) -> None:
    place = st.empty()
    if not state.undos:
        return
    last = state.undos[-1]

    def undo() -> None:
        if state.undos and state.undos[-1] is last:  # a double click undoes one change
            state.restore(state.undos.pop().restores)
            state.before, state.edited = state.now(), {}

    with place.container(horizontal=True, vertical_alignment="center", key="undo", width="content"):
        draw(h("p", "That change cleared ", listed(last.lost), ".", role="status"))
        st.button("Undo", on_click=undo, type="primary")
        st.button("OK", on_click=state.undos.clear)
