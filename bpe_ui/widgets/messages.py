"""HTML and messages on a page. st.info and st.error would read a user's text as Markdown."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st
from markupsafe import Markup

from bpe_core import InputError
from bpe_core.display.markup import Child, h, joined
from bpe_ui.drawing import legends
from bpe_ui.server import waiting
from bpe_ui.server.workers import WorkerDiedError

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
    """Wrap a picture, and add a key for each mark (such as ␣) that the page has not explained."""
    picture = joined(*children)
    found = legends.marks_in(picture)
    key = legends.marks_key(found, explained_marks())
    note_marks(found)
    return h("div.lab", picture, key)


def draw(*children: Child) -> None:
    st.html(keyed(*children))


def finding(*children: Child) -> None:
    """The computed sentence beside a picture."""
    draw(h("p.finding", *children))


def paragraph(*children: Child) -> None:
    draw(h("p", *children))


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
            st.button("Try again", key=f"retry-{id(error)}", on_click=waiting.cancelled().clear)
