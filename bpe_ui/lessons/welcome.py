"""The first screen, for a new visitor whose address has no parameters."""

import streamlit as st

from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.run import Training
from bpe_core.display.markup import h
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import HOME, samples
from bpe_ui.player.replays import WelcomeTimeline
from bpe_ui.server import cached
from bpe_ui.state import params, session
from bpe_ui.widgets import player
from bpe_ui.widgets.messages import aside, draw

CORPUS, MERGES = "speeches-1m", 8_000
_TRAIL = "from the first screen"  # in st.session_state: "here", "on the tour" or None


def return_from_tour() -> None:
    """Call this before every page. Back from the tour's start shows the first screen again."""
    current, trail = session.current(), st.session_state.get(_TRAIL)
    chapter = current.pages.get("learn", {}).get(params.CHAPTER.name, params.CHAPTER.default)
    if trail == "on the tour" and current.page == "" and chapter == params.CHAPTER.default:
        current.memory["welcome"] = True
    if current.is_welcome:
        st.session_state[_TRAIL] = "here"
    else:
        st.session_state[_TRAIL] = "on the tour" if trail and current.page == "learn" else None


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
            timeline = WelcomeTimeline(cached.run_as(BPERun, training), training)
        text = session.text(params.SENTENCE)
        player.play(timeline, text, param=params.INTRO, text_param=params.SENTENCE, is_demo=True)
        with st.container(horizontal=True, vertical_alignment="center", key="ways-on"):
            if st.button("Take the tour", type="primary", icon=":material/school:"):
                st.switch_page(HOME / "pages" / "learn.py")
            leave = session.current().leave_welcome
            st.button("Step through it by hand", on_click=leave, icon=":material/skip_next:")
            if st.button("Write your own", icon=":material/code:"):
                st.switch_page(HOME / "pages" / "write.py")
        aside(f"These merges were learned from {samples.SAMPLES[CORPUS].title}.")
