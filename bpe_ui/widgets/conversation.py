"""A conversation on the Real models page: its messages, and what each model is really sent."""

import json
from collections.abc import Sequence
from functools import partial

import streamlit as st

from bpe_core import InputError
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.chips import Chips
from bpe_core.errors import utf8
from bpe_ui.drawing import chats
from bpe_ui.state import params, session
from bpe_ui.widgets import controls, text_boxes, typed_text
from bpe_ui.widgets.messages import keyed

ROLES = ("system", "user", "assistant")
QUESTION = "How many tokens is a chat model sent for this conversation?"
MAX_MESSAGES = 20
MAX_CHARACTERS = 10_000  # of all the messages

Turns = list[list[str]]  # each is a role and its content, as links carry them


def read_turns(written: str) -> Turns | None:
    """None if this is not a conversation."""
    try:
        turns = json.loads(written)
        if 0 < len(turns) <= MAX_MESSAGES and all(role in ROLES for role, _ in turns):
            return [[role, utf8(content).decode()] for role, content in turns]
    except (ValueError, TypeError, RecursionError):
        pass
    return None


def _written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def editor() -> Turns:
    """A line for each message, with its role, its text and a button that removes it."""
    while (found := read_turns(session.text(params.CHAT))) is None:
        session.reject(params.CHAT)
    turns = found

    # A text and a click can arrive together. All callbacks change this one list, in any order.
    def change(turn: list[str], field: int, value: str) -> None:
        turn[field] = value
        session.edit(params.CHAT, _written(turns))

    def remove(turn: list[str]) -> None:
        turns[:] = [each for each in turns if each is not turn] or turns
        session.push(params.CHAT, _written(turns))

    def add(place: int) -> None:
        role = "assistant" if place and turns[place - 1][0] == "user" else "user"
        if len(turns) < MAX_MESSAGES:
            turns.insert(place, ["system" if place == 0 else role, ""])
        session.edit(params.CHAT, _written(turns))
        session.current().revision += 1

    is_full = len(turns) == MAX_MESSAGES
    for place, turn in enumerate(turns):
        (role, content), number = turn, place + 1
        before = "".join(f"{_written(each)}," for each in turns[:place])
        after = "".join(f",{_written(each)}" for each in turns[number:])
        with st.container(horizontal=True, vertical_alignment="top", key=f"message-{place}"):
            controls.menu(
                f"Role of message {number}",
                f"role-{place}",
                {each: each for each in ROLES},
                role,
                partial(change, turn, 0),
                label_visibility="collapsed",
                width=125,
            )
            text_boxes.box(
                f"text-of-message-{place}",
                content,
                partial(change, turn, 1),
                params.CHAT,
                f"Message {number}",
                rows=min(content.count("\n") + 1, 4),
                around=(f"[{before}[{_written(role)},", f"]{after}]"),
            )
            st.button(
                "Add above", key=f"above-{place}", on_click=add, args=(place,), disabled=is_full
            )
            if len(turns) > 1:
                st.button("Remove", key=f"remove-{place}", on_click=remove, args=(turn,))
            if number == len(turns):
                st.button(
                    "Add a message",
                    key="add-message",
                    icon=":material/add:",
                    on_click=add,
                    args=(number,),
                    disabled=is_full,
                )
    return turns


def chat_rows(tokenizers: Sequence[tuple[str, Tokenizer]]) -> typed_text.Draw:
    """The picture of a conversation. It is drawn again at each key, from the parameter's value."""
    rows = [chats.Row(title, each, Chips.of(each)) for title, each in tokenizers]

    def draw(written: str) -> typed_text.Parts:
        if (turns := read_turns(written)) is None:
            raise InputError("This is not a conversation. Reload the page.")
        if (length := sum(len(content) for _, content in turns)) > MAX_CHARACTERS:
            raise InputError(
                f"The messages have {length:,} characters, and the limit is {MAX_CHARACTERS:,}."
                " Shorten them, or count a file of chats with bpe-lab compare."
            )
        messages = [{"role": role, "content": content} for role, content in turns]
        return {"rows": keyed(chats.picture(rows, messages))}

    return draw
