"""Putting a reel on a page."""

from collections.abc import Callable

import regex
import streamlit as st

from bpe_ui.compute.shared import fingerprint
from bpe_ui.player import routes, script, walkthrough
from bpe_ui.player.reel import Reel
from bpe_ui.session import visits

_SCRIPT = script.joined("hosts/server.js")
_player = st.components.v2.component("lab_player", js=_SCRIPT, isolate_styles=False)


def play(
    reel: Reel,
    text: str = "",
    *,
    param: str = "step",
    start: int = 0,
    on_pick: Callable[[int, str], None] | None = None,
) -> int:
    """Returns the step that the browser last rested on.

    The player whose parameter is `step` is the page's main one, and hears keys from anywhere.
    """
    slot, key = f"reel {param}", f"{visits.visit().page}-player-{param}"
    if st.session_state.get(slot, [None])[0] != fingerprint(reel.key):
        st.session_state[slot] = fingerprint(reel.key), routes.publish(reel), reel
    ticket = st.session_state[slot][1]

    def rested() -> None:
        view = st.session_state[key].get("view") or {}
        if "text" in view:
            visits.put("text", view["text"])
        if view.get("ticket") == ticket:  # and not a late word about the previous run
            visits.put(param, view["step"])
            for mode in ("guess", "present") if param == "step" else ():
                visits.put(mode, view[mode] or None)

    def picked() -> None:
        choice = regex.fullmatch(
            r"([0-9]+):([0-9]+-[0-9]+)", str(st.session_state[key].get("pick"))
        )
        if choice and on_pick:
            on_pick(int(choice[1]), choice[2])

    step = visits.number(param, start, 0, reel.last)
    view = {
        "step": step,
        "text": text,
        "guess": visits.flag("guess"),
        "present": visits.flag("present"),
    }
    data = {
        "ticket": ticket,
        "param": param,
        "revision": visits.visit().revision,
        "view": view,
        "canPick": bool(on_pick),
    }
    _player(key=key, data=data, on_view_change=rested, on_pick_change=picked)
    return step


def offer_walkthrough(reel: Reel, title: str, step: int, text: str) -> None:
    steps = walkthrough.steps_kept(reel, step)
    is_whole = len(steps) > reel.last
    st.download_button(
        "Download this walkthrough"
        + ("" if is_whole else f" (steps {steps[0]:,} to {steps[-1]:,})"),
        lambda: walkthrough.page(reel, title, step, text),
        "walkthrough.html",
        "text/html",
        on_click="ignore",
        icon=":material/download:",
        type="tertiary",
        help=(
            "One HTML file that plays this run with no server and no network."
            " Thousands of steps can take a minute to prepare."
        ),
    )
