"""One visitor's choices, as the raw strings that a link carries. params.py declares them."""

import copy
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urljoin
from weakref import WeakValueDictionary

import regex
import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bpe_core import InputError
from bpe_core.text.corpus import Corpus
from bpe_ui.compute.screens import Screen
from bpe_ui.session import links
from bpe_ui.session.file import File
from bpe_ui.session.parameter import SHARED, Choice, Number, Parameter, Switch, Text
from bpe_ui.session.params import CORPUS, DATA, SHARED_NAMES, TYPED_NAMES

T = TypeVar("T")
SEEN_COOKIE = "bpe_lab_seen"  # web/keeping/cookie.js sets it after the first screen


class Earlier(NamedTuple):
    """A visit's choices at some moment."""

    shared: dict[str, str]
    pages: dict[str, dict[str, str]]
    custom: Corpus | None
    by_setup: bool = False  # a setup file replaced them all, the text too


@dataclass
class Visit:
    # What the browser keeps a copy of. See keeping.py.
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
    screen: Screen = field(default_factory=Screen)  # the caches keep what it shows
    is_too_large: bool = False  # they could not, and the visitor has been told
    root: str = ""  # the app's public address, if the browser had to correct `root()`
    is_embedded: bool = False  # the player is shown alone, in someone else's page
    has_player: bool = False  # this run has put one on the page
    corpus_shown: str = ""  # the sample that this page shows, whether chosen or its default
    notices: list[str] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)  # why an upload was refused, by its use
    uploads: int = 0  # how many there have been
    revision: int = 0  # raised when Python changes what a browser component owns
    before: Earlier | None = None  # at the start of the previous run
    undo: Earlier | None = None  # before a change that cleared some work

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
        return self.shared if name in SHARED_NAMES else self.pages.setdefault(self.page, {})

    def open(self, page: str, params: Mapping[str, str], corpus: Corpus | None) -> None:
        self.page, self.shared, self.pages, self.arrived_with = page, {}, {}, {}
        self.custom = corpus or self.custom
        self.corpus_shown = ""
        self.revision += 1
        for name, value in params.items():
            self.store(name)[name] = value

    def now(self) -> Earlier:
        return Earlier(dict(self.shared), copy.deepcopy(self.pages), self.custom)

    def params(self) -> dict[str, str]:
        corpus = {"corpus": self.corpus_shown} if self.corpus_shown else {}
        return (self.shared if corpus else {}) | corpus | self.pages.get(self.page, {})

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


# A newer click stops a run at its next use of st.session_state, even inside a callback, and what
# the callback was recording is then lost. So callbacks use only `visit` and `widget_value`.
_by_session: WeakValueDictionary[str, Visit] = WeakValueDictionary()


def _session() -> str:
    context = get_script_run_ctx()
    assert context, "A visit can only be read from its own page."
    return context.session_id


def visit() -> Visit:
    return _by_session[_session()]


def widget_value(key: str) -> Any:
    return st.session_state.to_dict().get(key)


def with_ticket(ticket: str) -> Visit | None:
    return next((each for each in list(_by_session.values()) if each.ticket == ticket), None)


def begin(page: str) -> Visit:
    """Only a visit's first run reads the address; after that, the address follows the visit."""
    if "visit" not in st.session_state:
        st.session_state["visit"] = _from_address(page)
    current: Visit = st.session_state["visit"]
    _by_session[_session()] = current
    if runtime.exists():  # a session outlives its tab, for two minutes or much longer
        current.screen.is_open = partial(runtime.get_instance().is_active_session, _session())
    current.has_player = False
    if page != current.page:
        current.page, current.corpus_shown, current.undo = page, "", None
        current.problems.clear()
        current.leave_welcome()
    return current


def _from_address(page: str) -> Visit:
    new, link = Visit(page=page), st.query_params.to_dict()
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
    web/page.js then sends the right one.
    """
    guess = (st.context.url or "").rstrip("/") + "/" * (not visit().page)
    return visit().root or urljoin(guess, ".")


def raw(parameter: Parameter) -> str | None:
    """The value as a link would carry it, or None while the default holds."""
    return visit().store(parameter.name).get(parameter.name)


def put(parameter: Parameter, value: object) -> None:
    """Set a parameter, or with None go back to its default."""
    current, name = visit(), parameter.name
    if value is None:
        current.store(name).pop(name, None)
    else:
        current.store(name)[name] = str(int(value) if isinstance(value, bool) else value)
    if parameter.keeps_corpus:
        keep_corpus()
    is_shared = parameter.pages == SHARED
    for store in [current.shared, *current.pages.values()] if is_shared else [current.store(name)]:
        for stale in parameter.resets:
            store.pop(stale, None)


def keep_corpus() -> None:
    """Make the page's own example the visitor's choice, so that other pages show it too."""
    if visit().corpus_shown:
        visit().shared[CORPUS.name] = visit().corpus_shown


def push(parameter: Parameter, value: object) -> None:
    """`put`, for a value that the player or a text box must take over."""
    put(parameter, value)
    visit().revision += 1


def reject(parameter: Parameter) -> None:
    name = parameter.name
    value = visit().store(name).pop(name)
    visit().before = None  # a bad value is no work to offer back
    if visit().arrived_with.get(name) == value:
        visit().notices.append(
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
    """Out of range is no fault, since ranges move with the corpus: the nearest is taken."""
    if (value := raw(parameter)) is not None and not regex.fullmatch("[0-9]{1,13}", value):
        reject(parameter)
    asked = int(raw(parameter) or _first(default, parameter.default))
    low, high = bounds(parameter, within)
    return min(max(asked, low), high)


def bounds(parameter: Number, within: range | None = None) -> tuple[int, int]:
    return (within[0], within[-1]) if within else (parameter.low, parameter.high)
