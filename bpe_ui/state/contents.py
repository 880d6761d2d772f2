"""What one visitor's session holds. Its parameters are the raw strings that a link carries."""

import copy
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from bpe_core.text.corpus import Corpus
from bpe_ui.server.cache import digest
from bpe_ui.state.params import CORPUS, DATA, TYPED_NAMES, is_shared

Place = tuple[str, str]  # of one thing in a session: "shared", "/page", "files"…, and its name
Snapshot = dict[Place, Any]
OWN_CORPUS = "corpus", "own"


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
    # See widgets/typed_text.py.
    paint: Callable[[str], Mapping[str, str]] | None = None
    has_live_picture: bool = False  # this run has put one on the page

    # See widgets/downloads.py.
    clicked: set[str] = field(default_factory=set)
    pending: dict[str, Callable[[], bytes | str]] = field(default_factory=dict)  # by file name
    ready: dict[str, tuple[str, bytes | str]] = field(default_factory=dict)  # names and contents

    # See widgets/undo.py.
    before: Snapshot | None = None  # at the start of the previous run
    edited: Snapshot = field(default_factory=dict)  # what the visitor has set by hand since then
    undos: list[Undo] = field(default_factory=list)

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
