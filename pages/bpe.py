"""Which pair does BPE merge next, and why?"""

from dataclasses import replace

import streamlit as st

from bpe_core.bpe.trainer import BPERun
from bpe_core.textbook import bpe
from bpe_ui.compute import cached
from bpe_ui.panels import handout, merge_tabs, textbook, welcome
from bpe_ui.player import mount, walkthrough
from bpe_ui.player.reels.merges import MergeReel
from bpe_ui.render.markup import plural
from bpe_ui.session import params, tie_choices, visits
from bpe_ui.session.bound import widgets
from bpe_ui.toolbar import toolbar


def step_through() -> None:
    current = toolbar.show("Which pair does BPE merge next?", "sennrich")
    training = replace(current.training("bpe"), merges=current.merges)
    above, stage = st.container(key="above-player"), st.container()
    below = st.container(horizontal=True, gap="medium")
    if picks := current.picks:
        label = f"Undo your {plural(len(picks), 'tie choice')}"
        below.button(label, on_click=visits.put, args=(params.PICKS, None), icon=":material/undo:")
    with above:
        run = cached.run_as(BPERun, training)
        merge_tabs.shortfall(run, current.merges)

    reel = MergeReel(run, training, has_settings=True)
    with stage:
        step = mount.play(reel, current.text, on_pick=tie_choices.pick)
    with below:
        st.link_button(
            "New to BPE? Take the tour", "learn", type="tertiary", icon=":material/school:"
        )
    title = f"BPE on {current.sample.title}"
    mount.offer_walkthrough(walkthrough.reel_of(run, training), title, step, current.text)

    handout.offer(run, training, current.sample.title)
    code = textbook.panel(
        bpe,
        "This is all of BPE. The fast trainer behind this page is tested to give the same merges.",
    )
    widgets.tabs(params.BPE_TAB, merge_tabs.panels(run, training, step) | code)


if visits.visit().is_welcome:
    welcome.show()
else:
    step_through()
