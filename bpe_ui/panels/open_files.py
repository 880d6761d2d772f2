"""The box that opens a visitor's tokenizer files, and the list of what is open."""

from collections.abc import Callable, Sequence

import streamlit as st

from bpe_core import InputError
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.opening.splits import TITLES, Opened
from bpe_ui.elements.messages import aside, explained, problem
from bpe_ui.render.markup import h, plural
from bpe_ui.session import own_files, visits
from bpe_ui.session.bound import uploads
from bpe_ui.session.file import File

FORMATS = (
    "BPE Lab opens a tokenizer.json, a merges.txt with or without its vocab.json, subword-nmt "
    "codes,"
    " tiktoken ranks, BERT's vocab.txt, a SentencePiece .model and its own exports."
)


def box(label: str, slots: Sequence[str], then: Callable[[str], None] = lambda slot: None) -> None:
    """`then` is told of each slot that an upload fills."""

    def accept(files: list[File]) -> None:
        filled, problems = own_files.add(files, slots)
        for slot in filled:
            then(slot)
        if problems:
            more = [f"{plural(len(problems) - 2, 'more file')} could not be opened either."]
            before = own_files.kept(slots[0]) if len(slots) == 1 and not filled else None
            still_open = [f"{before.title} is still open."] if before else []
            raise InputError(" ".join(problems[:2] + more * (len(problems) > 2) + still_open))

    uploads.uploader(label, slots[0], accept, MAX_FILE_BYTES // 1_000_000, several=True)


def refusal(slots: Sequence[str]) -> None:
    if message := visits.visit().problems.get(slots[0]):
        problem(message)


def entry(slot: str, title: str, then: Callable[[str], None] = lambda slot: None) -> None:
    """An open tokenizer, with what was assumed about it. `then` is told when it is closed."""
    own = own_files.kept(slot)
    assert own

    def close() -> None:
        own_files.close(slot)
        visits.visit().problems.clear()
        then(slot)

    facts, menu, button = st.columns([8, 4, 2], vertical_alignment="center")
    with facts, explained():  # a file that no longer opens must still have its button
        opened = own.open()
        aside("Open now: ", h("b", title), _facts(opened))
        if opened.splits:
            with menu:
                _split_menu(slot, opened)
    label = "Close this file" if len(own.files) == 1 else "Close these files"
    button.button(label, key=f"close-{slot}", on_click=close, type="tertiary")


def _facts(opened: Opened) -> list[str]:
    tokenizer = opened.tokenizer
    size = plural(tokenizer.vocab_size, "token")
    return [f", {tokenizer.algorithm} with {size}.", *(f" {note}" for note in tokenizer.notes)]


def _split_menu(slot: str, opened: Opened) -> None:
    key = f"split-{slot}-{opened.splits[0]}"
    if st.session_state.get(key) != opened.split:
        st.session_state[key] = opened.split
    st.selectbox(
        "Split into words",
        opened.splits,
        format_func=TITLES.__getitem__,
        key=key,
        on_change=lambda: own_files.choose_split(slot, visits.widget_value(key)),
    )
