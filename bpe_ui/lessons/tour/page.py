"""One chapter on the page, and moving between chapters."""

from functools import cache, partial

import streamlit as st
from markupsafe import Markup

from bpe_core.display.markup import Child, h, joined
from bpe_ui import frontend
from bpe_ui.lessons.tour import CHAPTERS, reference
from bpe_ui.lessons.tour.parts import Explanation, Lesson, OwnText, Passage, Playing, Question
from bpe_ui.player.timeline import OWN_TEXT
from bpe_ui.state import params, session
from bpe_ui.widgets import player, presenting
from bpe_ui.widgets.controls import bind, select
from bpe_ui.widgets.messages import draw, explained

TITLES = {str(number): f"{number}. {each.title}" for number, each in enumerate(CHAPTERS, 1)}

_KEY = "tour-script"
_CHAPTER_CHANGES = "chapters turned to"  # each of them is a new entry in the browser's history
_TEXTS = "texts of the tour"  # what the reader typed, by chapter
_tour = st.components.v2.component(
    "lab_tour", js=frontend.bundle("tour.js", frontend.WEB / "tour"), isolate_styles=False
)

MAX_OWN_TEXT = 120  # characters of the reader's own text


# Moving between chapters, by the page's controls and by the browser's Back and Forward.


@cache
def _styles() -> str:
    return f"<style>{frontend.web_file('tour/tour.css')}</style>"


def _keep_text(chapter: str) -> None:
    if (text := session.raw(params.WORD)) is not None:
        session.current().memory.setdefault(_TEXTS, {})[chapter] = text


def _recall_text() -> None:
    """All chapters use one parameter for their text. Give it the text of the open chapter."""
    texts = session.current().memory.get(_TEXTS, {})
    session.edit(params.WORD, texts.get(session.raw(params.CHAPTER) or params.CHAPTER.default))


def _chapter_changed() -> None:
    _recall_text()
    current = session.current()
    current.memory[_CHAPTER_CHANGES] = current.memory.get(_CHAPTER_CHANGES, 0) + 1
    current.revision += 1


def go_to_chapter(number: int) -> None:
    session.put(params.CHAPTER, number)
    _chapter_changed()


def _history_moved() -> None:
    """The browser's Back or Forward button has gone to another address of the tour."""
    address = session.widget_value(_KEY).get("travel")
    if isinstance(address, dict):
        for parameter in params.CHAPTER, params.ANSWER, params.STEP:
            session.push(parameter, address.get(parameter.name))
        _recall_text()


def mount() -> None:
    """The tour's styles and its script."""
    st.html(_styles())
    data = {
        "chapter": session.choice(params.CHAPTER, options=TITLES),
        "turns": session.current().memory.get(_CHAPTER_CHANGES, 0),
    }
    _tour(key=_KEY, data=data, on_travel_change=_history_moved)


def chapter_controls() -> int:
    """Returns the chapter's number."""
    with st.container(horizontal=True, vertical_alignment="center", key="tour-controls"):
        number = int(
            select(
                "Chapter",
                params.CHAPTER,
                TITLES,
                then=_chapter_changed,
                label_visibility="collapsed",
                width=340,
            )
        )
        st.button("Previous", on_click=go_to_chapter, args=(number - 1,), disabled=number == 1)
        st.button(
            "Next chapter",
            on_click=go_to_chapter,
            args=(number + 1,),
            disabled=number == len(CHAPTERS),
        )
        st.progress(number / len(CHAPTERS))
    return number


# One chapter on the page.


def _heading_and_text(passage: Passage, kind: str = "") -> Markup:
    kicker = h("span.kicker", kind) if kind else None
    return h("div.telling", kicker, h("h3", passage.heading), passage.words)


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
        draw(h(f"p.note.verdict.{kind}", h("b", verdict), option.reason, role="status"))


def _link_to_full_page(link: str) -> None:
    st.link_button(
        "Open this on the full page", link, type="tertiary", icon=":material/open_in_new:"
    )


def _typed_in(number: int) -> None:
    _keep_text(str(number))
    _recall_text()  # a click on “Next chapter” may have arrived together with the text


def _show_own_text(own: OwnText, number: int) -> None:
    _keep_text(str(number))  # it may have come in a link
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
    _keep_text(str(number))
    with st.container(key="tour-playing"):
        draw(_heading_and_text(playing, "Try your own"))
        text = session.text(params.WORD, session.text(params.TEXT, playing.default))
        typed = partial(_typed_in, number)
        step = player.play(playing.timeline, text, text_param=params.WORD, on_text=typed)
        _link_to_full_page(playing.link(step, text[:OWN_TEXT]))


def _show_summary(lesson: Lesson, number: int) -> None:
    terms = reference.used_in(joined(part.words for part in lesson.parts).striptags())
    draw(
        h("div.remember.telling", h("h3", "What to remember"), h("p", lesson.remember)),
        h("details.terms", h("summary", "Look up this chapter's words"), reference.entries(terms)),
    )
    if number < len(CHAPTERS):
        st.button(
            f"Next chapter: {CHAPTERS[number].title}",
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
            draw(h("div.passage", _heading_and_text(part), _figure(part.picture)))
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
        lesson = chapter.lesson()
        has_player = any(isinstance(part, Playing) for part in lesson.parts)
        with st.container() if has_player else presenting.stage():
            st.header(chapter.title, anchor=False)
            for part in lesson.parts:
                _show_part(part, number)
        _show_summary(lesson, number)
