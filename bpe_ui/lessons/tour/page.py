"""One chapter on the page."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from bpe_core.display.markup import Child, h, joined
from bpe_ui.lessons.tour import CHAPTERS, reference
from bpe_ui.lessons.tour.navigation import chapter_controls, go_to_chapter, keep_text, recall_text
from bpe_ui.lessons.tour.parts import Explanation, OwnText, Passage, Playing, Question, sentence
from bpe_ui.lessons.tour.pictures import slides
from bpe_ui.player.timeline import OWN_TEXT
from bpe_ui.state import params, session
from bpe_ui.widgets import player, presenting
from bpe_ui.widgets.controls import bind
from bpe_ui.widgets.messages import draw, explained

MAX_OWN_TEXT = 120  # characters of the reader's own text


def _heading_and_text(passage: Passage, kind: str = "", below: Child = None) -> Markup:
    kicker = h("span.kicker", kind) if kind else None
    return h("div.telling", kicker, h("h3", passage.heading), passage.words, below)


def _figure(picture: Child) -> Markup:
    return h("div.figure", picture)


def _show_question(question: Question) -> None:
    places = [str(place) for place in range(len(question.options))]
    chosen = session.choice(params.ANSWER, options=["", *places])
    with st.container(key="tour-question"):
        draw(h("div.passage", _heading_and_text(question, "Work it out"), _figure(question.data)))
        with st.container(horizontal=True, key="tour-options"):
            for place, option in zip(places, question.options, strict=True):
                st.button(
                    option.label,
                    key=f"tour-option-{place}",
                    on_click=session.put,
                    args=(params.ANSWER, place),
                    type="primary" if place == chosen else "secondary",
                )
        if not chosen:
            draw(h("p.aside.verdict", "Choose an answer. You can try as often as you like."))
            return
        option = question.options[int(chosen)]
        kind, verdict = ("good", "✓ Right. ") if option.is_right else ("problem", "✕ Not quite. ")
        draw(h(f"p.note.verdict.{kind}", h("b", verdict), sentence(option.reason), role="status"))


def _link_to_full_page(link: str) -> None:
    st.link_button(
        "Open this on the full page", link, type="tertiary", icon=":material/open_in_new:"
    )


def _typed_in(number: int) -> None:
    keep_text(str(number))
    recall_text()  # a click on “Next chapter” may have arrived together with the text


def _show_own_text(own: OwnText, number: int) -> None:
    keep_text(str(number))  # it may have come in a link
    text = session.text(params.WORD, own.default)[:MAX_OWN_TEXT]
    with st.container(key="tour-own"):
        left, right = st.columns([5, 6], gap="large")
        with left:
            draw(_heading_and_text(own, "Try your own"))
            bound = bind(params.WORD, text, partial(_typed_in, number), f"-{number}")
            st.text_input("Text to cut", live=True, max_chars=MAX_OWN_TEXT, **bound)
        with right, explained():
            if text.strip():
                draw(_figure(own.picture(text)))
                _link_to_full_page(own.link(text))
            else:
                draw(_figure(h("p.aside", "Type some text, and its tokens will appear here.")))


def _show_player(playing: Playing, number: int) -> None:
    keep_text(str(number))
    with st.container(key="tour-playing"):
        draw(_heading_and_text(playing, "Try your own"))
        text = session.text(params.WORD, session.text(params.TEXT, playing.default))
        typed = partial(_typed_in, number)
        step = player.play(playing.timeline, text, text_param=params.WORD, on_text=typed)
        _link_to_full_page(playing.link(step, text[:OWN_TEXT]))


def _show_summary(parts: list[Passage], number: int) -> None:
    remember = sentence(CHAPTERS[number - 1].REMEMBER)
    terms = reference.used_in(joined(part.words for part in parts).striptags())
    draw(
        h("div.remember.telling", h("h3", "What to remember"), h("p", remember)),
        h("details.terms", h("summary", "Look up this chapter's words"), reference.entries(terms)),
    )
    if number < len(CHAPTERS):
        st.button(
            f"Next chapter: {CHAPTERS[number].TITLE}",
            key="tour-onward",
            on_click=go_to_chapter,
            args=(number + 1,),
            type="primary",
        )
    else:
        with st.container(horizontal=True):
            st.link_button("Now write your own BPE", "write", type="primary")
            st.link_button("Or practise by hand", "practice")


def _show_part(part: Passage, number: int) -> None:
    match part:
        case Explanation():
            picture = _figure(slides(part.slides, listed=part.lists_captions))
            draw(h("div.passage", _heading_and_text(part, below=part.below), picture))
        case Question():
            _show_question(part)
        case OwnText():
            _show_own_text(part, number)
        case Playing():
            _show_player(part, number)


def show() -> None:
    with st.container(key="tour"):
        number = chapter_controls()
        chapter = CHAPTERS[number - 1]
        parts = list(chapter.parts())
        has_player = any(isinstance(part, Playing) for part in parts)
        with st.container() if has_player else presenting.stage():
            st.header(chapter.TITLE, anchor=False)
            for part in parts:
                _show_part(part, number)
        _show_summary(parts, number)
