"""Teach me, in order."""

from pathlib import Path

import streamlit as st

from bpe_ui import learn
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements.messages import draw
from bpe_ui.learn import glossary, myths, navigation, tour
from bpe_ui.render.markup import table
from bpe_ui.session import params
from bpe_ui.session.bound import widgets
from bpe_ui.toolbar import toolbar

toolbar.plain("Tokenizers in twenty minutes")
navigation.mount()


def misconceptions() -> None:
    draw(
        RESULTS.remember(
            "myths", lambda: table(["Often said", "In fact"], myths.refutations(), "prose")
        )
    )


def reference(heading: str) -> None:
    text = (Path(learn.__file__).parent / "reference.md").read_text(encoding="utf-8")
    st.container(key="reference").markdown(text.split(f"# {heading}\n")[1].split("\n# ")[0])


widgets.tabs(
    params.LEARN_TAB,
    {
        "tour": ("The tour", tour.show),
        "myths": ("Often said, and wrong", misconceptions),
        "formulas": ("Formulas", lambda: reference("Formulas")),
        "glossary": ("Glossary", lambda: draw(glossary.entries())),
        "history": ("History", lambda: reference("History")),
    },
)
