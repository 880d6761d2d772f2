"""One chapter on the page."""

import streamlit as st
from markupsafe import Markup

from bpe_ui.elements.messages import draw, explained
from bpe_ui.learn import glossary, navigation
from bpe_ui.learn.chapters import CHAPTERS
from bpe_ui.learn.lesson import Explanation, Lesson, OwnText, Passage, Playing, Question
from bpe_ui.player import mount
from bpe_ui.render.markup import Child, h, joined
from bpe_ui.session import params, visits
from bpe_ui.session.bound import widgets

LONGEST = 120  # characters of the reader's own text


def _words(passage: Passage, kind: str = "") -> Markup:
    kicker = h("span.kicker", kind) if kind else None
    return h("div.telling", kicker, h("h3", passage.heading), passage.words)


def _figure(picture: Child) -> Markup:
    return h("div.figure", picture)


def _ask(question: Question) -> None:
    places = [str(place) for place in range(len(question.options))]
    chosen = visits.choice(params.ANSWER, options=["", *places])
    with st.container(key="tour-question"):
        draw(h("div.passage", _words(question, "Work it out"), _figure(question.data)))
        with st.container(horizontal=True, key="tour-options"):
            for place, option in zip(places, question.options, strict=True):
                st.button(
                    option.label,
                    key=f"tour-option-{place}",
                    on_click=visits.put,
                    args=(params.ANSWER, place),
                    type="primary" if place == chosen else "secondary",
                )
        if not chosen:
            draw(h("p.aside.verdict", "Choose an answer. You can try as often as you like."))
            return
        option = question.options[int(chosen)]
        kind, verdict = ("good", "✓ Right. ") if option.is_right else ("problem", "✕ Not quite. ")
        draw(h(f"p.note.verdict.{kind}", h("b", verdict), option.reason, role="status"))


def _full_page(link: str) -> None:
    st.link_button(
        "Open this on the full page", link, type="tertiary", icon=":material/open_in_new:"
    )


def _try(own: OwnText, number: int) -> None:
    with st.container(key="tour-own"):
        left, right = st.columns([5, 6], gap="large")
        with left:
            draw(_words(own, "Try your own"))
            text = widgets.line(
                "Text to cut", params.WORD, own.default, f"-{number}", live=True, max_chars=LONGEST
            )
        with right, explained():
            if text.strip():
                draw(_figure(own.picture(text)))
                _full_page(own.link(text))
            else:
                draw(_figure(h("p.aside", "Type some text, and its tokens will appear here.")))


def _play(playing: Playing) -> None:
    with st.container(key="tour-playing"):
        draw(_words(playing, "Try your own"))
        _full_page(playing.link(mount.play(playing.reel, playing.text)))


def _end(lesson: Lesson, number: int) -> None:
    terms = glossary.used_in(joined(part.words for part in lesson.parts).striptags())
    draw(
        h("div.remember.telling", h("h3", "What to remember"), h("p", lesson.remember)),
        h("details.terms", h("summary", "Look up this chapter's words"), glossary.entries(terms)),
    )
    if number < len(CHAPTERS):
        st.button(
            f"Next chapter: {CHAPTERS[number].title}",
            key="tour-onward",
            on_click=navigation.turn_to,
            args=(number + 1,),
            type="primary",
        )
    else:
        st.link_button("Now practise", "practice", type="primary")


def show() -> None:
    with st.container(key="tour"):
        number = navigation.controls()
        chapter = CHAPTERS[number - 1]
        st.header(chapter.title, anchor=False)
        lesson = chapter.lesson()
        for part in lesson.parts:
            match part:
                case Explanation():
                    draw(h("div.passage", _words(part), _figure(part.picture)))
                case Question():
                    _ask(part)
                case OwnText():
                    _try(part, number)
                case Playing():
                    _play(part)
        _end(lesson, number)
