"""The first screen, for a stranger who arrives with no link."""

import streamlit as st

from bpe_core.base.run import Training
from bpe_core.bpe.trainer import BPERun
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.elements.messages import aside, draw
from bpe_ui.paths import HOME
from bpe_ui.player import mount
from bpe_ui.player.reels.welcome import WelcomeReel
from bpe_ui.render.markup import h
from bpe_ui.session import params, visits

CORPUS, MERGES = "speeches-1m", 8_000


def show() -> None:
    with st.container(key="welcome"):
        st.title("Watch a language model's tokens being made", anchor=False)
        draw(
            h(
                "p.lead",
                "A language model does not read letters or words. It reads pieces of text, called ",
                h("b", "tokens"),
                ". Most models get theirs from ",
                h("b", "Byte Pair Encoding (BPE)"),
                ", which starts from single letters and keeps merging the two neighbours that occur"
                " together most often. Here you can watch it happen, one merge at a time.",
            )
        )
        training = Training("bpe", samples.load(CORPUS), CONVENTIONS["gpt2"], MERGES)
        with st.container(key="above-player"):
            reel = WelcomeReel(cached.run_as(BPERun, training), training)
        mount.demonstrate(reel, params.INTRO, params.SENTENCE)
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Take the tour", type="primary", icon=":material/school:"):
                st.switch_page(HOME / "pages" / "learn.py")
            leave = visits.visit().leave_welcome
            st.button("Step through it by hand", on_click=leave, icon=":material/skip_next:")
            aside(f"These merges were learned from {samples.SAMPLES[CORPUS].title}.")
