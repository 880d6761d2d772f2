"""One visitor's choices and files, as the raw strings that a link carries."""

import copy
import secrets
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urljoin
from weakref import WeakValueDictionary

import regex
import streamlit as st

from bpe_core import InputError
from bpe_core.text.corpus import Corpus
from bpe_ui.server import streamlit_compat
from bpe_ui.server.cache import digest
from bpe_ui.state import links
from bpe_ui.state.params import (
    CORPUS,
    DATA,
    SHARED,
    TYPED_NAMES,
    Choice,
    Number,
    Parameter,
    Switch,
    Text,
    is_shared,
)

T = TypeVar("T")
Place = tuple[str, str]  # of one thing in a session: "shared", "/page", "files"…, and its name
Snapshot = dict[Place, Any]
OWN_CORPUS = "corpus", "own"
SEEN_COOKIE = "bpe_lab_seen"  # the browser sets it after the first screen
STATE_KEY = "visit"  # where the Session is in st.session_state

# A newer click stops a run at its next use of st.session_state, even inside a callback, and what
# the callback was recording is then lost. So callbacks use only `current` and `widget_value`,
# which cannot stop a run.
_by_id: WeakValueDictionary[str, "Session"] = WeakValueDictionary()
_in_background: ContextVar["Session"] = ContextVar("background session")


@dataclass(frozen=True)
class File:
    """A file that a visitor uploaded."""

    data: bytes = field(repr=False)
    name: str

    @cached_property
    def digest(self) -> str:
        return digest(self.data).hex()


class Widget(NamedTuple):
    key: str
    first_value: Any


class Undo(NamedTuple):
    lost: list[str]  # in words
    restores: Snapshot


class LabRun(NamedTuple):
    at: int  # by the browser's clock
    step: str
    code: dict[str, str]


@dataclass
class Session:
    # What the browser keeps a copy of. See restoring.py.
    id: str = field(default_factory=secrets.token_urlsafe)
    page: str = ""
    shared: dict[str, str] = field(default_factory=dict)
    pages: dict[str, dict[str, str]] = field(default_factory=dict)
    arrived_with: dict[str, str] = field(default_factory=dict)
    custom: Corpus | None = None
    files: dict[str, list[File]] = field(default_factory=dict)  # uploads, by their use
    memory: dict[str, Any] = field(default_factory=dict)  # other work, as JSON: drafts, scores

    # What lasts only as long as this server's session.
    ticket: str = field(default_factory=secrets.token_urlsafe)  # names it in the browser's requests
    inbox: dict[str, bytes] = field(default_factory=dict)  # what those requests brought
    arriving: dict[int, bytearray] = field(default_factory=dict)  # what they are still bringing
    widgets: dict[str, Widget] = field(default_factory=dict)  # see `controls._widget`
    warned_cache_full: bool = False  # the visitor has been told that this page does not fit
    root: str = ""  # the app's public address, if the browser had to correct `root()`
    is_embedded: bool = False  # the player is shown alone, in someone else's page
    has_player: bool = False  # this run has put one on the page
    corpus_shown: str = ""  # the sample that this page shows, whether chosen or its default
    notices: list[str] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)  # why an upload was refused, by its use
    refused: list[str] = field(default_factory=list)  # the names in a corpus that was refused
    too_many_words: File | None = None  # a counts file, of which a part is on offer
    uploads: int = 0  # how many there have been
    edit: int = 0  # the browser's number for the newest typed text that has arrived
    revision: int = 0  # goes up when Python sets a value that the player or a text box holds
    lab_run: LabRun | None = None  # see widgets/editor.py
    has_failed: bool = False  # the last click met an error of ours, which the page must own up to
    is_partial: bool = False  # this page works on a part of the corpus's words
    # See widgets/undo.py.
    before: Snapshot | None = None  # at the start of the previous run
    edited: Snapshot = field(default_factory=dict)  # what the visitor has set by hand since then
    undos: list["Undo"] = field(default_factory=list)

    @property
    def is_welcome(self) -> bool:
        """Is a newcomer still on the first screen?"""
        return bool(self.memory.get("welcome"))

    @property
    def own_corpus(self) -> Corpus | None:
        """The visitor's corpus, if it is the one on this page."""
        return self.custom if self.params().get(CORPUS.name) == "custom" else None

    def leave_welcome(self) -> None:
        self.memory.pop("welcome", None)

    def store(self, name: str) -> dict[str, str]:
        return self.shared if is_shared(name, self.page) else self.pages.setdefault(self.page, {})

    def open(self, page: str, params: Mapping[str, str], corpus: Corpus | None) -> None:
        self.page, self.shared, self.pages, self.arrived_with = page, {}, {}, {}
        self.custom = corpus or self.custom
        self.corpus_shown = ""
        self.revision += 1
        for name, value in params.items():
            self.store(name)[name] = value

    def place(self, name: str) -> Place:
        return "shared" if is_shared(name, self.page) else f"/{self.page}", name

    def _stores(self) -> dict[str, dict[str, Any]]:
        pages = {f"/{page}": values for page, values in self.pages.items()}
        return {"shared": self.shared, "files": self.files, "memory": self.memory, **pages}

    def now(self) -> Snapshot:
        stores = self._stores() | {"memory": copy.deepcopy(self.memory)}
        stores["files"] = {use: list(files) for use, files in self.files.items()}
        found = {(kind, name): store[name] for kind, store in stores.items() for name in store}
        return found | {OWN_CORPUS: self.custom}

    def restore(self, snapshot: Snapshot) -> None:
        """None takes a thing away. What the snapshot leaves out stays as it is."""
        for (kind, name), value in snapshot.items():
            if (kind, name) == OWN_CORPUS:
                self.custom = value
            elif value is None:
                self._stores().get(kind, {}).pop(name, None)
            elif kind.startswith("/"):
                self.pages.setdefault(kind[1:], {})[name] = value
            else:
                self._stores()[kind][name] = value
        self.revision += 1

    def params(self) -> dict[str, str]:
        own = self.pages.get(self.page, {})
        if not self.corpus_shown:
            return dict(own)
        shared = {name: value for name, value in self.shared.items() if is_shared(name, self.page)}
        return shared | {"corpus": self.corpus_shown} | own

    def address(self) -> dict[str, str]:
        """What the address bar shows: typed text only while it is the link's own."""
        params = self.params()
        shown = {
            name: value
            for name, value in params.items()
            if name not in TYPED_NAMES or self.arrived_with.get(name) == value
        }
        if params.get(CORPUS.name) == "custom" and DATA.name in self.arrived_with:
            shown[DATA.name] = self.arrived_with[DATA.name]
        return shown


def current() -> Session:
    """The session of the page that this thread is running."""
    id = streamlit_compat.session_id()
    return _by_id[id] if id else _in_background.get()


@contextmanager
def in_background() -> Iterator[None]:
    """Give a thread that runs no page a new session, in which every parameter has its default."""
    token = _in_background.set(Session())
    try:
        yield
    finally:
        _in_background.reset(token)


def widget_value(key: str) -> Any:
    return st.session_state.to_dict().get(key)


def with_ticket(ticket: str) -> Session | None:
    return next((each for each in list(_by_id.values()) if each.ticket == ticket), None)


def begin(page: str) -> Session:
    """Start a run. Only a session's first run reads the address; later runs write it."""
    if STATE_KEY not in st.session_state:
        st.session_state[STATE_KEY] = _from_address(page)
    session: Session = st.session_state[STATE_KEY]
    id = streamlit_compat.session_id()
    assert id, "Only a page can begin a run."
    _by_id[id] = session
    session.has_player = session.is_partial = False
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


# Reading and writing parameters. params.py declares them.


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
