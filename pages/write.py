"""Write your own BPE, step by step."""

import re
import time
from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import suppress
from typing import Any

import streamlit as st

from bpe_core import InputError
from bpe_core.corpus_files.decoding import decode
from bpe_core.display.markup import h, plural, with_code
from bpe_ui.lab import marking, sandbox
from bpe_ui.lab.cases import Call, cases, right_answer
from bpe_ui.lab.marking import Verdict, plain
from bpe_ui.lab.pictures import call_table, verdict_box
from bpe_ui.lab.steps import NAMES, Cell, as_file, from_file, steps
from bpe_ui.lessons.lab_rewards import Reward, reward
from bpe_ui.server import waiting
from bpe_ui.server.cache import fingerprint
from bpe_ui.server.disk_cache import chosen_folder
from bpe_ui.state import params, session
from bpe_ui.state.contents import File, LabRun
from bpe_ui.widgets import controls, downloads, editor, toolbar, uploads
from bpe_ui.widgets.messages import aside, draw, explained

MAX_TEXT = 200  # characters

state, ties = session.current(), session.choice(params.LAB_TIES)
every, code = steps(ties), editor.code()
passed: dict[str, str] = state.memory.setdefault("lab steps passed", {})  # the code that did
hints_seen: dict[str, int] = state.memory.setdefault("lab hints", {})
build = sandbox.building(chosen_folder())  # while the learner reads and types


def has_passed(name: str) -> bool:
    return passed.get(name) == fingerprint([code.get(name), ties])


def open_file(files: list[File]) -> None:
    editor.replace(opened := from_file(decode(files[0].data, files[0].name), files[0].name))
    for name in opened:
        passed.pop(name, None)
    st.toast(f"Your file is open, with code for {plural(len(opened), 'step')}.")


def files_menu() -> None:
    with st.popover("Your file", icon=":material/description:"):
        aside("Your code is kept in this browser. To hand it in or move it, download it.")
        downloads.button("Download my_bpe.py", "my_bpe.py", lambda: as_file(code, ties))
        uploads.uploader("Open a .py file", "code", open_file, 1)
        downloads.button(
            "An empty starter file", "starter.py", lambda: as_file({}, ties), type="tertiary"
        )


def show_lesson() -> None:
    examples = cases(step.name)[: len(step.functions)]
    tables = [call_table(c, {f"{c.function} →": right_answer(c, ties)}) for c in examples]
    if step.name in NAMES[:2]:  # until the learner knows what chips stand for
        in_python = f"{examples[0]} == {plain(right_answer(examples[0], ties))}"
        tables.append(h("p.aside", "In Python: ", h("code", in_python)))
    paragraphs = (h("p", with_code(each)) for each in step.text.split("\n\n"))
    draw(h("div.lesson", paragraphs, h("div.card", h("b", "An example"), tables)))
    if not session.flag(params.HINTS):
        return
    seen = hints_seen.get(step.name, 0)
    for number, hint in enumerate(step.hints[:seen], 1):
        draw(h("p.note", h("b", f"Hint {number}. "), with_code(hint)))
    if seen > len(step.hints):
        st.code(step.solution, wrap_lines=True)
    else:
        label = "Show a hint" if seen < len(step.hints) else "Show the solution"
        st.button(label, key="hint", on_click=hints_seen.update, args=({step.name: seen + 1},))


def compiled() -> str:
    with waiting.progress_bar("Building the Python that runs your code. This happens once…") as bar:
        start = time.monotonic()
        while not wait([build], 0.2).done:
            bar(1 - 0.9 ** (time.monotonic() - start))
    return build.result()


def marked(name: str, source: dict[str, str], shown: Sequence[Call] = ()) -> Verdict:
    cells = [Cell(n, f"step {i}", 1, source[n]) for i, n in enumerate(NAMES, 1) if n in source]
    verdict = marking.mark(build.result() if build.done() else compiled(), name, cells, ties, shown)
    passed[name] = fingerprint([source.get(name), ties]) if verdict.passed else ""
    return verdict


def verdict_of(run: LabRun, prize: Reward) -> Verdict:
    key = fingerprint([run.at, ties, repr(prize.calls)])
    if st.session_state.get("verdict", [None])[0] != key:
        st.session_state["verdict"] = key, marked(run.step, run.code, prize.calls)
    verdict: Verdict = st.session_state["verdict"][1]
    return verdict


def mark_brought_code() -> None:
    """Code that comes from an earlier visit or from a file gets its ticks back."""
    if not build.done():
        return
    run = state.lab_run
    brought = [name for name in code if name not in passed and not (run and run.step == name)]
    with suppress(InputError):  # Run will say what is wrong
        for name in brought:
            marked(name, code)


def show_verdict(run: LabRun) -> None:
    text = session.text(params.LAB_TEXT)[:MAX_TEXT]
    text = text if text.strip() else str(params.LAB_TEXT.default)
    prize = reward(step.name, text, ties)
    verdict = verdict_of(run, prize)
    earlier = NAMES[: NAMES.index(step.name)]
    called = set(re.findall(r"(\w+)\(", run.code.get(step.name, "")))
    used = [n for n in earlier if n in run.code and called & {*every[n].functions}]
    doubtful = [every[n].title for n in used if not has_passed(n)]
    remarks = []
    if run.code != code:
        remarks.append("You have changed your code since this run.")
    if verdict.call and doubtful:
        remarks.append(f"It calls your code from “{doubtful[0]}”, which has not passed yet.")
    if verdict.passed and all(map(has_passed, NAMES[:-1])):
        remarks.append("You have written a working tokenizer. Download it under “Your file”.")
    draw(verdict_box(verdict, (h("p", h("b", each)) for each in remarks)))
    if not verdict.passed:
        return
    if later := NAMES[len(earlier) + 1 :]:
        st.button("Next step", on_click=session.put, args=(params.TASK, later[0]), type="primary")
    with below:
        if not has_player:  # which has a box of its own
            controls.line("Your own text", params.LAB_TEXT, max_chars=MAX_TEXT, live=True)
        prize.show(*verdict.shown)


toolbar.show_without_corpus("Write your own BPE", files_menu)
mark_brought_code()
labels = {n: f"{'✓' if has_passed(n) else i} {every[n].title}" for i, n in enumerate(NAMES, 1)}
with st.container(horizontal=True, key="lab-steps", gap="small"):
    step = every[session.choice(params.TASK)]
    for name, label in labels.items():
        kind: Any = "primary" if name == step.name else "secondary"
        st.button(
            label, key=f"task-{name}", on_click=session.put, args=(params.TASK, name), type=kind
        )
left, right = st.columns([5, 7], gap="medium")
with left:
    show_lesson()
has_player = step.name in ("train", "fast")
work = right.container(key="lab-work")
with work:
    editor.show(step.name, step.starter)
verdict_row = work.container(horizontal=True, vertical_alignment="center")
below = st.container() if has_player else work.container(key="lab-reward")
with verdict_row, explained():
    if (run := state.lab_run) and run.step == step.name:
        show_verdict(run)
    elif not all(map(has_passed, NAMES[: NAMES.index(step.name)])):
        aside("You can skip a step. Then our version of its function is used.")
st.html(h("span", data_ran=run and run.at))  # tells the editor that its run is over
