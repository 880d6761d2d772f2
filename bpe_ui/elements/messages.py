"""Putting our HTML and our messages on a page. Streamlit's own would read them as Markdown."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st

from bpe_core import InputError
from bpe_ui.compute.pool import WorkerDiedError
from bpe_ui.render.markup import Child, h, joined
from bpe_ui.render.prose import marks

_explained: ContextVar[set[str]] = ContextVar("the marks that this page has explained")


def forget_marks() -> None:
    _explained.set(set())


def note_marks(kinds: Iterable[str]) -> None:
    _explained.get(set()).update(kinds)


def draw(*children: Child) -> None:
    """The first picture of a page to use a mark gets a key to it."""
    picture = joined(*children)
    found = marks.found_in(picture)
    st.html(h("div.lab", picture, marks.key(found, _explained.get(set()))))
    note_marks(found)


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
