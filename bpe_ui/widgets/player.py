"""Putting a timeline on a page."""

from collections.abc import Callable

import regex
import streamlit as st

from bpe_ui.player import encoder_data, routes, walkthrough
from bpe_ui.player.timeline import RunTimeline, Timeline
from bpe_ui.server import waiting
from bpe_ui.server.cache import fingerprint
from bpe_ui.server.workers import long_work
from bpe_ui.state import params, session
from bpe_ui.state.params import Number, Text
from bpe_ui.widgets import controls, downloads
from bpe_ui.widgets.messages import aside, note_marks

_player = controls.component("lab_player", "player/hosts/server.js")


def play(
    timeline: Timeline,
    text: str = "",
    *,
    param: Number = params.STEP,
    start: int = 0,
    on_pick: Callable[[int, str], None] | None = None,
    text_param: Text = params.TEXT,
    on_text: Callable[[], None] | None = None,
    is_demo: bool = False,
) -> int:
    """Show the player, and return the step at which the browser last stopped.

    The player whose parameter is `step` is the page's main one, and gets all key presses.
    With `on_text`, which is called after typing, the text belongs to this timeline alone.
    A demo plays by itself, and leaves the address alone.
    """
    step = session.number(param, start, range(timeline.last + 1))
    if not waiting.has_page():  # warming up
        routes.prepare(timeline, step, text)
        return step
    session.current().has_player = True
    slot, key = f"timeline {param.name}", f"{session.current().page}-player-{param.name}"
    is_new = st.session_state.get(slot, [None])[0] != fingerprint(timeline.key)
    if is_new:
        st.session_state[slot] = fingerprint(timeline.key), routes.publish(timeline), timeline
    name, ticket, _ = st.session_state[slot]

    def on_view_change() -> None:
        view = session.widget_value(key).get("view") or {}
        if "text" in view and (not on_text or view.get("ticket") == ticket):
            session.edit(text_param, view["text"])
            if on_text:
                on_text()
        # Ignore a late report about the previous timeline, or from before the page set the step.
        revision = session.current().revision
        if view.get("ticket") == ticket and view.get("revision", revision) == revision:
            session.put(param, view["step"])
            for mode in (params.GUESS, params.PRESENT) if param is params.STEP else ():
                session.put(mode, view[mode.name] or None)

    def on_pick_change() -> None:
        choice = regex.fullmatch(r"([0-9]{1,5});(.*)", str(session.widget_value(key).get("pick")))
        if choice and on_pick:
            on_pick(int(choice[1]), choice[2])

    view = {
        "step": step,
        "text": text,
        "guess": session.flag(params.GUESS),
        "present": session.flag(params.PRESENT),
    }
    data = {
        "ticket": ticket,
        "timeline": name,
        "param": param.name,
        "revision": session.current().revision,
        "view": view,
        "textParam": text_param.name,
        "isDemo": is_demo,
        "canPick": bool(on_pick),
        "ready": routes.ready(timeline, step, text) if is_new else None,
        "plotly": routes.PLOTLY_FILE,
    }
    _player(key=key, data=data, on_view_change=on_view_change, on_pick_change=on_pick_change)
    note_marks(timeline.used_marks())
    return step


def offer_walkthrough(timeline: RunTimeline, title: str, step: int, text: str) -> None:
    def make() -> str:
        key = "walkthrough", timeline.key, title, step, text
        arguments = timeline, title, step, text
        with long_work(timeline.is_heavy or timeline.last > 300):
            return waiting.compute(
                "Preparing the walkthrough…", key, walkthrough.build, *arguments, heavy=True
            )

    def fill() -> None:
        steps = walkthrough.steps_kept(timeline, step)
        reason = encoder_data.why_text_is_fixed(timeline.run)
        is_whole = len(steps) > timeline.last
        aside(
            "One HTML file that plays this run with no server and no network. ",
            f"Its text is fixed, because {reason}."
            if reason
            else "Its reader can type a text, and see it cut at any step.",
            "" if is_whole else f" It holds steps {steps[0]:,} to {steps[-1]:,}.",
        )
        downloads.button("Download this walkthrough", "walkthrough.html", make)

    downloads.add_to_save_menu("The walkthrough", fill)
