"""Can I do it by hand?"""

from functools import partial

import streamlit as st

from bpe_core.exercises import LEVELS, exercise
from bpe_ui.elements import downloads
from bpe_ui.elements.messages import aside, draw, note
from bpe_ui.learn import worksheet
from bpe_ui.render.markup import h
from bpe_ui.session import params, visits, widgets
from bpe_ui.toolbar import toolbar

KINDS = {
    "count": "Count a pair",
    "merge": "Next merge",
    "segment": "Cut a word",
    "score": "WordPiece score",
    "path": "Unigram path",
}

toolbar.plain("Can you do it by hand?")
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    kind = widgets.switch("Exercise", params.KIND, KINDS, wrap=True)
    level = int(widgets.switch("Level", params.LEVEL, {str(level): str(level) for level in LEVELS}))
    seed = widgets.number(
        "Seed",
        params.SEED,
        width=140,
        help="The same seed gives everyone the same exercises.",
    )
number = visits.number(params.NUMBER)
task, name = exercise(kind, level, seed, number), f"{kind}-{level}-{seed}-{number}"
first_tries: dict[str, bool] = visits.visit().memory.setdefault("first tries", {})

left, right = st.container(border=True).columns([2, 3], gap="large")
with left:
    draw(worksheet.given(task))
with right:
    draw(h("p.large", h("b", f"{number}. "), task.question))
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

st.header("For a class", anchor=False)
aside(
    f"{worksheet.EACH} exercises of each kind, for this level and seed. Open the file, and"
    " print it."
)
with st.container(horizontal=True):
    for label, file, is_key in (
        ("Worksheet", "worksheet", False),
        ("Answer key", "answer-key", True),
    ):
        sheet = partial(worksheet.sheet, level, seed, key=is_key)
        downloads.button(
            label, f"{file}-{level}-{seed}.html", sheet, key=file, icon=":material/print:"
        )
