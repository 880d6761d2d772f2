"""Putting our HTML and our messages on a page. Streamlit's own would read them as Markdown."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st
from markupsafe import Markup

from bpe_core import InputError
from bpe_ui.compute.pool import WorkerDiedError
from bpe_ui.render.markup import Child, h, joined
from bpe_ui.render.prose import marks

_explained: ContextVar[set[str]] = ContextVar("the marks that this page has explained")


class NothingYetError(InputError):
    """The page cannot go on until the visitor gives it something. They have made no mistake."""


def forget_marks() -> None:
    _explained.set(set())


def note_marks(kinds: Iterable[str]) -> None:
    _explained.get(set()).update(kinds)


def explained_marks() -> frozenset[str]:
    return frozenset(_explained.get(set()))


def keyed(*children: Child) -> Markup:
    """The first picture of a page to use a mark gets a key to it."""
    picture = joined(*children)
    found = marks.found_in(picture)
    key = marks.key(found, explained_marks())
    note_marks(found)
    return h("div.lab", picture, key)


def draw(*children: Child) -> None:
    st.html(keyed(*children))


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
    except NothingYetError as error:
        note(str(error))
    except InputError as error:
        problem(error)
        if isinstance(error, WorkerDiedError):
            st.button("Try again", key=f"retry-{id(error)}")
