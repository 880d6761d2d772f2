"""Can I do it by hand?"""

from functools import partial

import streamlit as st

from bpe_core import InputError
from bpe_core.display.markup import h
from bpe_ui.lessons import worksheet
from bpe_ui.lessons.exercises import LEVELS, exercise, for_a_sheet
from bpe_ui.lessons.word_lists import OwnWords
from bpe_ui.server.cache import fingerprint
from bpe_ui.state import links, params, session
from bpe_ui.widgets import controls, downloads, presenting, toolbar
from bpe_ui.widgets.messages import aside, draw, note, problem

KINDS = {
    "count": "Count a pair",
    "merge": "Find BPE's next merge",
    "segment": "Cut a word with BPE",
    "score": "Score a pair with WordPiece",
    "path": "Cut a word with Unigram",
}
LEVEL_NAMES = dict(zip(map(str, LEVELS), ("1 · Easy", "2 · Medium", "3 · Hard"), strict=True))
EASY_TO_GUESS = 1_000  # a seed under this

toolbar.show_without_corpus("Can you do it by hand?")
kind, level = session.choice(params.KIND), int(session.choice(params.LEVEL))
seed = session.number(params.SEED)
number = session.number(params.NUMBER)
typed_words, words, words_error = session.text(params.WORDS), None, ""
try:
    words = OwnWords(typed_words) if typed_words.strip() else None
except InputError as error:
    words_error = str(error)
of_words = f"-words-{fingerprint(words.counts)[:8]}" if words else ""  # ends each name
task, name = exercise(kind, level, seed, number, words), f"{kind}-{level}-{seed}-{number}{of_words}"

# Other typed text stays out of the address. Without these words, it would give other exercises.
fits_address = len(links.query({params.WORDS.name: typed_words})) <= links.MAX_LINK
if words and fits_address:
    session.current().arrived_with[params.WORDS.name] = typed_words
first_tries: dict[str, bool] = session.current().memory.setdefault("first tries", {})

left, right = presenting.stage().container(border=True).columns([2, 3], gap="medium")
with left:
    draw(h("p.aside", h("b", f"Exercise {number} · {KINDS[kind]}")), worksheet.given(task))
with right:
    draw(
        h("p.large", h("b", task.question)),
        worksheet.method(task, is_open=level == 1 and number == 1),
    )
    with (
        st.form(f"form-{name}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        answer = st.text_input(task.hint, key=f"answer-{name}", max_chars=60, autocomplete="off")
        st.form_submit_button("Check", type="primary")
    if answer.strip():
        is_right, remark = task.mark(answer)
        if is_right is None:
            note(remark)
        else:
            first_tries.setdefault(name, is_right)
            tone, verdict = ("good", "✓ Right. ") if is_right else ("problem", "✕ Not right. ")
            draw(h(f"p.note.{tone}", h("b", verdict), remark, role="status"))
            draw(worksheet.working(task))
    with st.container(horizontal=True, vertical_alignment="center", key="ways-on"):
        st.button(
            "Next exercise",
            on_click=session.put,
            args=(params.NUMBER, number + 1),
            icon=":material/arrow_forward:",
        )
        if first_tries:
            aside(f"Right at the first try: {sum(first_tries.values())} of {len(first_tries)}.")

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    controls.switch("Kind of exercise", params.KIND, KINDS, wrap=True)
    controls.switch("Level", params.LEVEL, LEVEL_NAMES)


def worksheet_form() -> None:
    chosen = session.text(params.SHEET_KINDS).split(",")
    kinds = [kind for kind in KINDS if kind in chosen]
    st.pills(
        "Kinds of exercise",
        KINDS,
        format_func=KINDS.__getitem__,
        selection_mode="multi",
        **controls.bind(params.SHEET_KINDS, kinds),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        questions = controls.number("Questions", params.QUESTIONS, 2 * len(kinds), width=130)
        is_homework = controls.toggle("Leave the seed off the sheet", params.HOMEWORK)
    if is_homework and seed < EASY_TO_GUESS:
        note(f"A student could still guess the seed {seed}. Choose one of five or six digits.")
    if words_error:
        raise InputError(f"There is no worksheet until your words are mended. {words_error}")
    tasks = for_a_sheet(kinds, questions, level, seed, words)
    with st.container(horizontal=True):
        for label, file, shown_seed in (
            ("Worksheet", "worksheet", None if is_homework else seed),
            ("Answer key", "answer-key", seed),
        ):
            sheet = partial(worksheet.sheet, tasks, level, shown_seed, key=file == "answer-key")
            ending = of_words if shown_seed is None else f"-{seed}{of_words}"
            downloads.button(
                label, f"{file}-{level}{ending}.html", sheet, key=file, icon=":material/print:"
            )
    if is_homework:
        aside("This page's link holds the seed too, so keep it from the class.")


st.subheader("For a teacher", anchor=False)
aside(
    "The seed is a number that picks the exercises: the same seed and words give everyone the same"
    " ones. A printable worksheet and its key are under “Share & save”."
)
with st.container(horizontal=True, vertical_alignment="bottom"):
    controls.number("Seed", params.SEED, width=140)
    st.text_area(
        "Your own words, with or without counts",
        height="content",
        placeholder="low 5, lower 2, newest 6, widest 3",
        **controls.bind(params.WORDS, typed_words),
    )
if words_error:
    problem(f"{words_error} Until then, the exercises use our words.")
elif words and not fits_address:
    note(
        "These words are too long for this page's address. To get the same exercises again,"
        " download the setup from “Share & save”."
    )
downloads.add_to_save_menu(f"A worksheet, at level {level}", worksheet_form)
