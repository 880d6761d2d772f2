"""Putting a reel on a page."""

from collections.abc import Callable

import regex
import streamlit as st

from bpe_ui.compute import cached
from bpe_ui.compute.keys import fingerprint
from bpe_ui.compute.lanes import long_work
from bpe_ui.elements import downloads, save_menu
from bpe_ui.elements.messages import aside, note_marks
from bpe_ui.player import cutting, routes, walkthrough
from bpe_ui.player.reel import Reel
from bpe_ui.player.reels.run_reel import RunReel
from bpe_ui.render import script
from bpe_ui.session import params, visits
from bpe_ui.session.parameter import Number, Text

_SCRIPT = script.joined("hosts/server.js")
_player = st.components.v2.component("lab_player", js=_SCRIPT, isolate_styles=False)


def play(
    reel: Reel,
    text: str = "",
    *,
    param: Number = params.STEP,
    start: int = 0,
    on_pick: Callable[[int, str], None] | None = None,
    demo_text: Text | None = None,
) -> int:
    """Returns the step that the browser last rested on.

    The player whose parameter is `step` is the page's main one, and hears keys from anywhere.
    """
    visits.visit().has_player = True
    slot, key = f"reel {param.name}", f"{visits.visit().page}-player-{param.name}"
    is_new = st.session_state.get(slot, [None])[0] != fingerprint(reel.key)
    if is_new:
        st.session_state[slot] = fingerprint(reel.key), routes.publish(reel), reel
    name, ticket, _ = st.session_state[slot]

    def rested() -> None:
        view = visits.widget_value(key).get("view") or {}
        if "text" in view:
            visits.put(demo_text or params.TEXT, view["text"])
        # A late word about the previous run, or from before the page set the step, is passed over.
        revision = visits.visit().revision
        if view.get("ticket") == ticket and view.get("revision", revision) == revision:
            visits.put(param, view["step"])
            for mode in (params.GUESS, params.PRESENT) if param is params.STEP else ():
                visits.put(mode, view[mode.name] or None)

    def picked() -> None:
        choice = regex.fullmatch(
            r"([0-9]+):([0-9]+-[0-9]+)", str(visits.widget_value(key).get("pick"))
        )
        if choice and on_pick:
            on_pick(int(choice[1]), choice[2])

    step = visits.number(param, start, range(reel.last + 1))
    view = {
        "step": step,
        "text": text,
        "guess": visits.flag(params.GUESS),
        "present": visits.flag(params.PRESENT),
    }
    data = {
        "ticket": ticket,
        "reel": name,
        "param": param.name,
        "revision": visits.visit().revision,
        "view": view,
        "textParam": (demo_text or params.TEXT).name,
        "isDemo": demo_text is not None,
        "canPick": bool(on_pick),
        "ready": routes.ready(reel, step, text) if is_new else None,
        "plotly": routes.PLOTLY_FILE,
    }
    _player(key=key, data=data, on_view_change=rested, on_pick_change=picked)
    note_marks(reel.used_marks())
    return step


def demonstrate(reel: Reel, step: Number, text: Text) -> None:
    """A reel that plays by itself, with a text of its own, and leaves the address alone."""
    play(reel, visits.text(text), param=step, demo_text=text)


def offer_walkthrough(reel: RunReel, title: str, step: int, text: str) -> None:
    def make() -> str:
        key, arguments = ("walkthrough", reel.key, title, step, text), (reel, title, step, text)
        with long_work(reel.is_heavy or reel.last > 300):  # a classroom example is short work
            return cached.compute(
                "Preparing the walkthrough…", key, walkthrough.build, *arguments, heavy=True
            )

    def fill() -> None:
        steps, reason = walkthrough.steps_kept(reel, step), cutting.why_fixed(reel.run)
        is_whole = len(steps) > reel.last
        aside(
            "One HTML file that plays this run with no server and no network. ",
            f"Its text is fixed, because {reason}."
            if reason
            else "Its reader can type a text, and see it cut at any step.",
            "" if is_whole else f" It holds steps {steps[0]:,} to {steps[-1]:,}.",
        )
        downloads.button("Download this walkthrough", "walkthrough.html", make)

    save_menu.offer("The walkthrough", fill)
