"""Putting our HTML and our messages on a page. Streamlit's own would read them as Markdown."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from bpe_core import InputError
from bpe_ui.compute.pool import WorkerDiedError
from bpe_ui.render.markup import Child, h


def draw(*children: Child) -> None:
    st.html(h("div.lab", *children))


def finding(*children: Child) -> None:
    """The computed sentence beside a picture."""
    draw(h("p.finding", *children))


def aside(*children: Child) -> None:
    draw(h("p.aside", *children))


def note(*children: Child) -> None:
    draw(h("p.note", *children, role="status"))


def problem(error: InputError | str) -> None:
    draw(h("p.note.problem", str(error), role="alert"))


@contextmanager
def explained() -> Iterator[None]:
    """Bad input ends this part of the page with its message, and the rest carries on."""
    try:
        yield
    except InputError as error:
        problem(error)
        if isinstance(error, WorkerDiedError):
            st.button("Try again", key=f"retry-{id(error)}")
