"""Teach me, in order."""

from functools import partial
from pathlib import Path
from typing import Literal

import regex
import streamlit as st

from bpe_ui import learn
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements.messages import draw
from bpe_ui.learn import myths
from bpe_ui.learn.chapters import CHAPTERS
from bpe_ui.render.markup import h, table
from bpe_ui.session import params, visits
from bpe_ui.session.bound import widgets
from bpe_ui.toolbar import toolbar

toolbar.plain("Tokenizers in twenty minutes")


def turn_to(number: int) -> None:
    visits.push(params.CHAPTER, number)


def tour() -> None:
    titles = {
        str(number): f"{number}. {chapter.title}" for number, chapter in enumerate(CHAPTERS, 1)
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        number = int(
            widgets.select(
                "Chapter",
                params.CHAPTER,
                titles,
                label_visibility="collapsed",
                width=340,
            )
        )
        st.button("Previous", on_click=turn_to, args=(number - 1,), disabled=number == 1)
        st.button("Next", on_click=turn_to, args=(number + 1,), disabled=number == len(CHAPTERS))
        st.progress(number / len(CHAPTERS))
    chapter = CHAPTERS[number - 1]
    lesson = chapter.lesson()
    left, right = st.columns(2, gap="large")
    with left:
        st.header(chapter.title, anchor=False)
        st.container(key="chapter-text").markdown(chapter.text)
    guess = visits.choice(params.ANSWER, options=["", *map(str, range(len(lesson.options)))])
    with right, st.container(border=True):
        if not guess:
            draw(lesson.given)
        draw(h("p", h("b", "Predict. "), lesson.question))
        with st.container(horizontal=True):
            for index, option in enumerate(lesson.options):
                label = regex.sub(r"[#+<]", r"\\\g<0>", option)
                kind: Literal["primary", "secondary"] = (
                    "primary" if guess == str(index) else "secondary"
                )
                st.button(label, on_click=visits.put, args=(params.ANSWER, index), type=kind)
        if not guess:
            return
        is_right = lesson.options[int(guess)] == lesson.answer
        verdict = "✓ Right." if is_right else f"Not quite. The answer: {lesson.answer}."
        draw(
            h(
                "p.note.good" if is_right else "p.note",
                h("b", verdict),
                " ",
                lesson.because,
                role="status",
            )
        )
    lesson.picture()
    with st.container(horizontal=True, vertical_alignment="center"):
        if number < len(CHAPTERS):
            st.button("Next chapter", on_click=turn_to, args=(number + 1,), type="primary")
        else:
            st.link_button("Now practise", "practice", type="primary")
        st.link_button(
            "Open this on the full page",
            chapter.link,
            type="tertiary",
            icon=":material/open_in_new:",
        )


def misconceptions() -> None:
    draw(
        RESULTS.remember(
            "myths",
            lambda: table(
                ["Often said", "What is so, worked out just now"], myths.refutations(), "prose"
            ),
        )
    )


def reference(heading: str) -> None:
    text = (Path(learn.__file__).parent / "reference.md").read_text(encoding="utf-8")
    st.markdown(text.split(f"# {heading}\n")[1].split("\n# ")[0])


widgets.tabs(
    params.LEARN_TAB,
    {"tour": ("The tour", tour), "myths": ("Often said, and wrong", misconceptions)}
    | {
        heading.lower(): (heading, partial(reference, heading))
        for heading in ("Formulas", "Glossary", "History")
    },
)
