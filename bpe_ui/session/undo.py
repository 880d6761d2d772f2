"""When a change clears settings or tie choices, say so, and offer them back."""

import streamlit as st

from bpe_ui.elements.messages import draw
from bpe_ui.render.markup import h, listed, plural
from bpe_ui.session import params
from bpe_ui.session.visits import Earlier, Visit

_SETTINGS = [
    each.name for each in (params.CONVENTION, *params.SETTINGS, params.SPECIALS, params.MERGES)
]
_WORK = [*_SETTINGS, params.PICKS.name]
_OWN = "settings of the own corpus"


def follow(visit: Visit) -> None:
    """At the start of a run: compare with the previous one, to see what the visitor's click did."""
    if before := visit.before:
        was_own, is_own = (
            s.get(params.CORPUS.name) == "custom" for s in (before.shared, visit.shared)
        )
        if was_own and not is_own:
            visit.memory[_OWN] = _choices(before.shared)
        elif _cleared(before, visit):
            visit.undo = before
        elif visit.custom is not before.custom or _choices(visit.shared) != _choices(before.shared):
            visit.undo = None  # going back now would undo this newer work too
    visit.before = visit.now()


def return_to_own_corpus(visit: Visit) -> None:
    """After a look at a sample, the visitor's corpus has its own settings again."""
    if _OWN in visit.memory:
        others = {name: value for name, value in visit.shared.items() if name not in _WORK}
        visit.shared = others | visit.memory.pop(_OWN)


def _choices(shared: dict[str, str]) -> dict[str, str]:
    return {name: shared[name] for name in _WORK if name in shared}


def _cleared(earlier: Earlier, visit: Visit) -> list[str]:
    return [name for name in _WORK if name in earlier.shared and name not in visit.shared]


def offer(visit: Visit) -> None:
    place, earlier = st.empty(), visit.undo
    cleared = _cleared(earlier, visit) if earlier else []
    if not (earlier and (cleared or earlier.by_setup)):
        return
    lost = []
    if settings := sum(name in _SETTINGS for name in cleared):
        lost.append(f"{plural(settings, 'setting')} that you had changed")
    if params.PICKS.name in cleared:
        choices = earlier.shared[params.PICKS.name].count(":")
        lost.append("your tie choice" if choices == 1 else f"your {choices} tie choices")

    def undo() -> None:
        text = {name: visit.shared[name] for name in [params.TEXT.name] if name in visit.shared}
        visit.shared, visit.pages, visit.custom = (
            earlier.shared | text,
            earlier.pages,
            earlier.custom,
        )
        if earlier.by_setup:
            visit.shared = earlier.shared
        visit.before, visit.undo = visit.now(), None
        visit.revision += 1

    with place.container(horizontal=True, vertical_alignment="center", key="undo", width="content"):
        if earlier.by_setup:
            draw(h("p", "The setup file replaced your corpus, text and settings.", role="status"))
        else:
            draw(h("p", "That change cleared ", listed(lost), ".", role="status"))
        st.button("Undo", on_click=undo, type="primary")
        st.button("OK", on_click=setattr, args=(visit, "undo", None))
