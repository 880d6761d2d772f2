"""Can I do it by hand?"""

from functools import partial

import streamlit as st

from bpe_core import InputError
from bpe_core.exercises import LEVELS, exercise, for_a_sheet
from bpe_core.exercises.own_words import OwnWords
from bpe_ui.compute.keys import fingerprint
from bpe_ui.elements import downloads, save_menu
from bpe_ui.elements.messages import aside, draw, note, problem
from bpe_ui.learn import worksheet
from bpe_ui.render.markup import h
from bpe_ui.session import params, visits
from bpe_ui.session.bound import widgets
from bpe_ui.toolbar import toolbar

KINDS = {
    "count": "Count a pair",
    "merge": "Find BPE's next merge",
    "segment": "Cut a word with BPE",
    "score": "Score a pair with WordPiece",
    "path": "Cut a word with Unigram",
}
LEVEL_NAMES = dict(zip(map(str, LEVELS), ("1 · Easy", "2 · Medium", "3 · Hard"), strict=True))
EASY_TO_GUESS = 1_000  # a seed under this

toolbar.plain("Can you do it by hand?")
kind, level = visits.choice(params.KIND), int(visits.choice(params.LEVEL))
seed = visits.number(params.SEED)
number = visits.number(params.NUMBER)
typed_words, words, fault = visits.text(params.WORDS), None, ""
try:
    words = OwnWords(typed_words) if typed_words.strip() else None
except InputError as error:
    fault = str(error)
task, name = exercise(kind, level, seed, number, words), f"{kind}-{level}-{seed}-{number}"
if words:
    name += f"-{fingerprint(words.counts)[:8]}"
first_tries: dict[str, bool] = visits.visit().memory.setdefault("first tries", {})

left, right = st.container(border=True).columns([2, 3], gap="medium")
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
            verdict = "✓ Right. " if is_right else "✕ Not right. "
            draw(
                h(
                    "p.note.good" if is_right else "p.note.problem",
                    h("b", verdict),
                    remark,
                    role="status",
                )
            )
            draw(worksheet.working(task))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Next exercise",
            on_click=visits.put,
            args=(params.NUMBER, number + 1),
            icon=":material/arrow_forward:",
        )
        if first_tries:
            aside(f"Right at the first try: {sum(first_tries.values())} of {len(first_tries)}.")

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    widgets.switch("Kind of exercise", params.KIND, KINDS, wrap=True)
    widgets.switch("Level", params.LEVEL, LEVEL_NAMES)


def worksheet_form() -> None:
    chosen = visits.text(params.SHEET_KINDS).split(",")
    kinds = [kind for kind in KINDS if kind in chosen]
    st.pills(
        "Kinds of exercise",
        KINDS,
        format_func=KINDS.__getitem__,
        selection_mode="multi",
        **widgets.bind(params.SHEET_KINDS, kinds),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        questions = widgets.number("Questions", params.QUESTIONS, 2 * len(kinds), width=130)
        is_homework = widgets.toggle("Leave the seed off the sheet", params.HOMEWORK)
    if is_homework and seed < EASY_TO_GUESS:
        note(f"A student could still guess the seed {seed}. Choose one of five or six digits.")
    if fault:
        raise InputError(f"There is no worksheet until your words are mended. {fault}")
    tasks = for_a_sheet(kinds, questions, level, seed, words)
    with st.container(horizontal=True):
        for label, file, shown_seed in (
            ("Worksheet", "worksheet", None if is_homework else seed),
            ("Answer key", "answer-key", seed),
        ):
            sheet = partial(worksheet.sheet, tasks, level, shown_seed, key=file == "answer-key")
            ending = "" if shown_seed is None else f"-{seed}"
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
    widgets.number("Seed", params.SEED, width=140)
    st.text_area(
        "Your own words, with or without counts",
        height="content",
        placeholder="low 5, lower 2, newest 6, widest 3",
        **widgets.bind(params.WORDS, typed_words),
    )
if fault:
    problem(f"{fault} Until then, the exercises use our words.")
save_menu.offer(f"A worksheet, at level {level}", worksheet_form)
