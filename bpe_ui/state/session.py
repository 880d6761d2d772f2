"""The session of the page that is running: starting it, and its parameters' values."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar
from urllib.parse import urljoin
from weakref import WeakValueDictionary

import regex
import streamlit as st
from starlette.exceptions import HTTPException
from starlette.requests import Request

from bpe_core import InputError
from bpe_ui.server import streamlit_compat
from bpe_ui.state import links
from bpe_ui.state.contents import Session
from bpe_ui.state.params import CORPUS, SHARED, Choice, Number, Parameter, Switch, Text

T = TypeVar("T")
SEEN_COOKIE = "bpe_lab_seen"  # the browser sets it after the first screen
STATE_KEY = "visit"  # where the Session is in st.session_state

# A newer click stops a run at its next use of st.session_state, even inside a callback, and what
# the callback was recording is then lost. So callbacks use only `current` and `widget_value`,
# which cannot stop a run.
_by_id: WeakValueDictionary[str, "Session"] = WeakValueDictionary()
_in_background: ContextVar["Session"] = ContextVar("background session")


def current() -> Session:
    """The session of the page that this thread is running."""
    id = streamlit_compat.session_id()
    return _by_id[id] if id else _in_background.get()


@contextmanager
def in_background(page: str, link: Mapping[str, str]) -> Iterator[None]:
    """Give a thread that has no visitor the session that this link would start."""
    token = _in_background.set(Session())
    current().open(page, link, None)
    try:
        yield
    finally:
        _in_background.reset(token)


def widget_value(key: str) -> Any:
    return st.session_state.to_dict().get(key)


def of_request(request: Request) -> Session:
    """Only a visitor's own browser knows their session's ticket."""
    for each in list(_by_id.values()):
        if each.ticket == request.path_params["ticket"]:
            return each
    raise HTTPException(404, "The server no longer knows this visit. Reload the page.")


def begin(page: str) -> Session:
    """Start a run. Only a session's first run reads the address; later runs write it."""
    if STATE_KEY not in st.session_state:
        st.session_state[STATE_KEY] = _from_address(page)
    session: Session = st.session_state[STATE_KEY]
    id = streamlit_compat.session_id()
    assert id, "Only a page can begin a run."
    _by_id[id] = session
    session.has_player = session.has_live_picture = session.is_partial = False
    if page != session.page:
        session.page, session.corpus_shown, session.undos = page, "", []
        session.problems.clear()
        session.leave_welcome()
    return session


def _from_address(page: str) -> Session:
    new, link = Session(page=page), st.query_params.to_dict()
    new.is_embedded = bool(st.context.is_embedded)
    if not (page or link or new.is_embedded or SEEN_COOKIE in st.context.cookies):
        new.memory["welcome"] = True
    try:
        new.open(page, *links.read_link(link))
        new.arrived_with = link
    except InputError as error:
        new.notices.append(str(error))
    return new


def root() -> str:
    """The app's public address, with its last slash.

    Streamlit's guess is wrong in some frames, and under a path that ends like a page's name.
    The browser then sends the right one.
    """
    guess = (st.context.url or "").rstrip("/") + "/" * (not current().page)
    return current().root or urljoin(guess, ".")


def raw(parameter: Parameter) -> str | None:
    """The value as a link would carry it, or None while the default holds."""
    return current().store(parameter.name).get(parameter.name)


def put(parameter: Parameter, value: object) -> None:
    """Set a parameter, or with None go back to its default."""
    session, name = current(), parameter.name
    if value is None:
        session.store(name).pop(name, None)
    else:
        session.store(name)[name] = str(int(value) if isinstance(value, bool) else value)
    if parameter.keeps_corpus:
        keep_corpus()
    everywhere = [session.shared, *session.pages.values()]
    for store in everywhere if parameter.pages == SHARED else [session.store(name)]:
        for stale in parameter.resets:
            store.pop(stale, None)


def edit(parameter: Parameter, value: object) -> None:
    """`put`, for the visitor's own change to that very value, which needs no offer to undo it."""
    put(parameter, value)
    current().edited[current().place(parameter.name)] = raw(parameter)


def keep_corpus() -> None:
    """Make the page's own example the visitor's choice, so that other pages show it too."""
    if current().corpus_shown:
        current().shared[CORPUS.name] = current().corpus_shown


def push(parameter: Parameter, value: object) -> None:
    """`put`, for a value that the player or a text box must take over."""
    put(parameter, value)
    current().revision += 1


def reject(parameter: Parameter) -> None:
    """Drop a value that is not valid, and say so if it came from the link."""
    name = parameter.name
    value = current().store(name).pop(name)
    current().edited[current().place(name)] = None  # so that Undo is not offered for it
    if current().arrived_with.get(name) == value:
        current().notices.append(
            f"The link's {name}={value[:40]} is not valid, so the default is used."
        )


def _first(*values: T | None) -> T:
    return next(value for value in values if value is not None)


def text(parameter: Text, default: str | None = None) -> str:
    return _first(raw(parameter), default, parameter.default, "")


def choice(
    parameter: Parameter, default: str | None = None, options: Collection[str] | None = None
) -> str:
    """With no default here or in the declaration, the first option is taken."""
    if isinstance(parameter, Choice):
        options, default = _first(options, parameter.options), default or parameter.default
    assert options is not None
    if raw(parameter) is not None and raw(parameter) not in options:
        reject(parameter)
    return _first(raw(parameter), default, next(iter(options)))


def flag(parameter: Switch) -> bool:
    return choice(parameter, str(int(parameter.default)), ("0", "1")) == "1"


def number(parameter: Number, default: int | None = None, within: range | None = None) -> int:
    """A number out of range becomes the nearest in range, since ranges depend on the corpus."""
    if (value := raw(parameter)) is not None and not regex.fullmatch("[0-9]{1,13}", value):
        reject(parameter)
    asked = int(raw(parameter) or _first(default, parameter.default))
    low, high = bounds(parameter, within)
    return min(max(asked, low), high)


def bounds(parameter: Number, within: range | None = None) -> tuple[int, int]:
    return (within[0], within[-1]) if within else (parameter.low, parameter.high)
