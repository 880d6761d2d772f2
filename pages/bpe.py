"""Which pair does BPE merge next, and why?"""

from dataclasses import replace

import streamlit as st

from bpe_core.algorithms.bpe import BPERun
from bpe_core.display.markup import plural
from bpe_core.textbook import bpe
from bpe_ui.lessons import welcome
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.server import cached
from bpe_ui.state import params, session, settings
from bpe_ui.widgets import controls, exports, merge_tabs, player, toolbar


def step_through() -> None:
    current = toolbar.show("Which pair does BPE merge next?", "sennrich")
    training = replace(current.training("bpe"), merges=current.merges)
    above, stage = st.container(key="above-player"), st.container()
    below = st.container(horizontal=True, gap="medium")
    if picks := current.picks:
        label = f"Undo your {plural(len(picks), 'tie choice')}"
        below.button(
            label, on_click=session.edit, args=(params.PICKS, None), icon=":material/undo:"
        )
    with above:
        run = cached.run_as(BPERun, training)
        merge_tabs.warn_if_stopped_early(run, current.merges)

    timeline = MergeTimeline(run, training, has_settings=True)
    with stage:
        step = player.play(timeline, current.text, on_pick=settings.pick_tie)
    with below:
        st.link_button(
            "New to BPE? Take the tour", "learn", type="tertiary", icon=":material/school:"
        )

    exports.offer_steps(run, training, current, step)
    code = merge_tabs.textbook_panel(
        bpe,
        "This is all of BPE. The fast trainer behind this page is tested to give the same merges.",
    )
    controls.tabs(params.BPE_TAB, merge_tabs.panels(run, training, step) | code)


if session.current().is_welcome:
    welcome.show()
else:
    step_through()
