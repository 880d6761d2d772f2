"""Can I do it by hand?"""

from functools import partial

import streamlit as st

from bpe_core.exercises import LEVELS, exercise
from bpe_ui.elements import downloads
from bpe_ui.elements.messages import aside, draw, note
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

toolbar.plain("Can you do it by hand?")
kind, level = visits.choice(params.KIND), int(visits.choice(params.LEVEL))
seed = visits.number(params.SEED)
number = visits.number(params.NUMBER)
task, name = exercise(kind, level, seed, number), f"{kind}-{level}-{seed}-{number}"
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

st.subheader("Print exercises for a class", anchor=False)
aside(
    f"A worksheet has {worksheet.EACH} exercises of each kind, at this level. The seed is a number"
    " that picks the exercises, here and on paper: the same seed gives everyone the same ones."
)
with st.container(horizontal=True, vertical_alignment="bottom"):
    widgets.number("Seed", params.SEED, width=140)
    for label, file, is_key in (
        ("Worksheet", "worksheet", False),
        ("Answer key", "answer-key", True),
    ):
        sheet = partial(worksheet.sheet, level, seed, key=is_key)
        downloads.button(
            label, f"{file}-{level}-{seed}.html", sheet, key=file, icon=":material/print:"
        )
