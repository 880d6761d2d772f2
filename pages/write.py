"""Write your own BPE, step by step."""

import time
from concurrent.futures import wait
from typing import Any

import streamlit as st

from bpe_core.corpus_files.decoding import decode
from bpe_core.display.markup import h, with_code
from bpe_ui.lab import marking, sandbox
from bpe_ui.lab.cases import cases, right_answer
from bpe_ui.lab.marking import Verdict
from bpe_ui.lab.pictures import call_table, verdict_box
from bpe_ui.lab.steps import NAMES, Cell, as_file, from_file, steps
from bpe_ui.lessons.lab_rewards import Reward, reward
from bpe_ui.server import cached
from bpe_ui.server.cache import fingerprint
from bpe_ui.server.disk_cache import chosen_folder
from bpe_ui.state import params, session
from bpe_ui.state.session import File
from bpe_ui.widgets import controls, downloads, editor, toolbar, uploads
from bpe_ui.widgets.messages import aside, draw, explained, problem

MAX_TEXT = 200  # characters

state, ties = session.current(), session.choice(params.LAB_TIES)
every, code = steps(ties), editor.code()
passed: dict[str, str] = state.memory.setdefault("lab steps passed", {})  # the code that did
hints_seen: dict[str, int] = state.memory.setdefault("lab hints", {})
build = sandbox.building(chosen_folder())  # while the learner reads and types


def has_passed(name: str) -> bool:
    return passed.get(name) == fingerprint([code.get(name), ties])


def open_file(files: list[File]) -> None:
    editor.replace(from_file(decode(files[0].data, files[0].name), files[0].name))


def files_menu() -> None:
    with st.popover("Your file", icon=":material/description:"):
        aside("Your code is kept in this browser. To hand it in or move it, download it.")
        downloads.button("Download my_bpe.py", "my_bpe.py", lambda: as_file(code, ties))
        uploads.uploader("Open a .py file", "code", open_file, 1)
        if "code" in state.problems:
            problem(state.problems["code"])
        downloads.button(
            "An empty starter file", "starter.py", lambda: as_file({}, ties), type="tertiary"
        )


def show_lesson() -> None:
    examples = cases(step.name)[: len(step.functions)]
    tables = (call_table(c, {f"{c.function} →": right_answer(c, ties)}) for c in examples)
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
    with cached.progress_bar("Building the Python that runs your code. This happens once…") as bar:
        start = time.monotonic()
        while not wait([build], 0.2).done:
            bar(1 - 0.9 ** (time.monotonic() - start))
    return build.result()


def verdict_of(run: editor.Run, prize: Reward) -> Verdict:
    key = fingerprint([run.at, ties, repr(prize.calls)])
    if st.session_state.get("verdict", [None])[0] != key:
        cells = [
            Cell(n, f"step {NAMES.index(n) + 1}", 1, run.code[n]) for n in NAMES if n in run.code
        ]
        st.session_state["verdict"] = (
            key,
            marking.mark(compiled(), run.step, cells, ties, prize.calls),
        )
    verdict: Verdict = st.session_state["verdict"][1]
    return verdict


def show_verdict(run: editor.Run) -> None:
    text = session.text(params.LAB_TEXT)[:MAX_TEXT]
    text = text if text.strip() else str(params.LAB_TEXT.default)
    prize = reward(step.name, text, ties)
    verdict = verdict_of(run, prize)
    if verdict.passed:
        passed[step.name] = fingerprint([run.code.get(step.name), ties])
    else:
        passed.pop(step.name, None)
    earlier = NAMES[: NAMES.index(step.name)]
    doubtful = [every[n].title for n in earlier if n in run.code and not has_passed(n)]
    remarks = ["You have changed your code since this run."] * (run.code != code)
    if verdict.call and doubtful:
        remarks.append(f"It may use your code from “{doubtful[0]}”, which has not passed yet.")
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
    if (run := editor.last_run()) and run.step == step.name:
        show_verdict(run)
    elif step.name != NAMES[0]:
        aside("Ours stand in for any earlier function that you have not written.")
st.html(h("span", data_ran=run and run.at))  # tells the editor that its run is over
